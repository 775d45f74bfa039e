"""Hands a document to the system's viewer, and only if that cannot run it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from workstation.core.errors import WorkstationError
from workstation.core.viewable import VIEWABLE

# Some desktops choose the program by a file's first bytes, whatever its name.
_PROGRAM_STARTS = (b"#!", b"\x7felf", b"mz", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"[desktop entry]", b"<")
_LAUNCH_SECONDS = 3


def is_viewable(path: Path) -> bool:
    """A link is judged by what it leads to."""
    try:
        real = path.resolve(strict=True)
        if real.suffix.lower() not in VIEWABLE or not real.is_file():
            return False
        with real.open("rb") as file:
            start = file.read(256)
    except OSError as error:
        fix = "It may have been moved or deleted. The quotation is kept with the run."
        raise WorkstationError(f"Cannot open {path}: {error.strerror}.", fix) from error
    return not start.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith(_PROGRAM_STARTS)


def open_file(path: Path) -> bool:
    """False, with nothing opened, for a file that might run."""
    if viewable := is_viewable(path):
        launch(str(path.resolve()))
    return viewable


def launch(target: str) -> None:
    """`target` is an absolute path or a web address, so no program takes it for an option."""
    if sys.platform == "win32":
        os.startfile(target)
        return
    program = shutil.which("open" if sys.platform == "darwin" else "xdg-open")
    fix = f"Open it yourself: {target}"
    if not program:
        raise WorkstationError("This machine has no program for opening files (xdg-open).", fix)
    quiet = subprocess.DEVNULL
    viewer = subprocess.Popen([program, target], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        if viewer.wait(_LAUNCH_SECONDS):
            raise WorkstationError("The system found no viewer for this file.", fix)
    except subprocess.TimeoutExpired:
        # Some openers stay until the viewer is closed.
        return
