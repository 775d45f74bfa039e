"""Word and PowerPoint files from before 2007, converted by LibreOffice when it is installed."""

import io
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import olefile

from ingest.blocks import Parsed, Source
from ingest.document import Unreadable
from ingest.formats.registry import BY_NAME
from ingest.formats.sniff import NEEDS_PASSWORD

_USUAL_PLACES = (
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# The conversion gives up before the pool would, because only here can LibreOffice's own processes be ended.
_SHARE_OF_TIME = 0.8
# A fresh profile that runs no macros and follows no links in the document.
_PROFILE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item></oor:items>"""


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, ("soffice", "libreoffice", *_USUAL_PLACES))), None)


def read(source: Source) -> Parsed:
    with olefile.OleFileIO(io.BytesIO(source.data)) as file:
        is_word = file.exists("WordDocument")
        if is_word and file.openstream("WordDocument").read(12)[11] & 1:
            raise Unreadable(NEEDS_PASSWORD)
    modern = "docx" if is_word else "pptx"
    if not (program := find_libreoffice()):
        raise Unreadable(f"is in an old Office format; install LibreOffice, or save it as .{modern}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "profile" / "user").mkdir(parents=True)
        (folder / "profile" / "user" / "registrymodifications.xcu").write_text(_PROFILE)
        (original := folder / f"file.{modern[:3]}").write_bytes(source.data)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [
            program,
            profile,
            "--headless",
            "--norestore",
            "--convert-to",
            modern,
            "--outdir",
            name,
            str(original),
        ]
        _run(command, _SHARE_OF_TIME * source.limits.seconds)
        if not (converted := original.with_suffix(f".{modern}")).exists():
            raise Unreadable(f"could not be converted by LibreOffice; open it and save it as .{modern}")
        return BY_NAME[modern].reader()(replace(source, data=converted.read_bytes()))


def _run(command: list[str], seconds: float) -> None:
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired as error:
            raise Unreadable(f"was not converted by LibreOffice within {seconds:g} seconds") from error
        finally:
            if process.poll() is None and sys.platform != "win32":
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
