"""Zip archives. Each file inside is a document of its own, unpacked in memory when its turn comes."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator

from ingest.blocks import Attachment, Parsed, Source, Unpacked
from ingest.document import Unreadable
from ingest.formats.sniff import NEEDS_PASSWORD

_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "node_modules", "__pycache__")
_UTF8_NAME = 0x800


def read(source: Source) -> Parsed:
    limits, unpacked = source.limits, source.unpacked or Unpacked()
    if source.archives >= limits.archive_depth:
        raise Unreadable(f"is nested more than {limits.archive_depth} archives deep; unpack it")
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    members = [member for member in archive.infolist() if not member.is_dir() and not _is_clutter(_name(member))]
    if unpacked.files + len(members) > limits.archive_files:
        raise Unreadable(f"holds more than the limit of {limits.archive_files:,} files; unpack it")
    unpacked.files += len(members)
    return Parsed((), attachments=_files(archive, members))


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if name.isascii() or member.flag_bits & _UTF8_NAME:
        return name
    # macOS writes UTF-8 without saying so.
    stored = name.encode("cp437", "replace").decode("utf-8", "replace")
    return name if "\ufffd" in stored else stored


def _is_clutter(name: str) -> bool:
    steps = (step for step in name.split("/") if step not in (".", ".."))
    return any(step in _CLUTTER or step.startswith((".", "~$")) for step in steps)


def _files(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]) -> Iterator[Attachment]:
    for member in members:
        name = _name(member)
        if member.flag_bits & 1:
            yield Attachment(name, b"", refusal=NEEDS_PASSWORD)
            continue
        try:
            with archive.open(member) as file:
                data = file.read(member.file_size)
        except NotImplementedError:
            yield Attachment(name, b"", refusal="is packed by a method that cannot be read; unpack it")
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError):
            yield Attachment(name, b"", refusal="is damaged inside the archive")
        else:
            yield Attachment(name, data)
