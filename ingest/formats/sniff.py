"""What a file really is. Names lie: exports called .xls are HTML or text, and a .doc is often RTF or a .docx."""

import io
import re

from ingest.blocks import Source
from ingest.document import Unreadable
from ingest.formats.registry import BY_NAME, Format
from ingest.limits import describe_size

NEEDS_PASSWORD = "needs a password; save a copy without one"
SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")
_PDF, _ZIP, _COMPOUND, _RTF, _PNG, _JPEG = SIGNATURES
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table|meta|head|body)\b", re.I)
_ZIP_PARTS = {"word": "docx", "xl": "xlsx", "ppt": "pptx", "content.xml": "opendocument", "META-INF": "epub"}
_STREAMS = {"WordDocument": "doc", "PowerPoint Document": "ppt", "Workbook": "xls", "Book": "xls"}
_ZIPPED = frozenset(_ZIP_PARTS.values())


def true_format(source: Source, claimed: Format | None) -> Format | None:
    """Also refuses what is locked, or unpacks to more than the limit."""
    start, name = source.data[:1024], claimed.name if claimed else None
    if start.startswith(_PDF):
        return BY_NAME["pdf"]
    if start.startswith(_ZIP):
        return _zipped(source)
    if start.startswith(_COMPOUND):
        return _compound(source.data)
    if start.startswith(_RTF):
        return BY_NAME["rtf"]
    if start.startswith((_PNG, _JPEG)):
        return BY_NAME["image"]
    if name in (None, "xls", "doc", "rtf") and _HTML.match(start):
        return BY_NAME["html"]
    if name == "doc" and start.lstrip().lower().startswith((b"mime-version", b"date:", b"message-id")):
        return BY_NAME["eml"]
    if name == "xls" and not start.startswith((b"\x09", b"<?xml")):
        return BY_NAME["csv"]
    if name == "rtf":
        return BY_NAME["text"]
    if name in _ZIPPED or name in ("doc", "ppt", "msg") or (name == "pdf" and _PDF not in start):
        kind = "a web page" if _HTML.match(start) else "something else, or is damaged"
        raise Unreadable(f"is named as {name}, but holds {kind}")
    return claimed


def _zipped(source: Source) -> Format:
    import zipfile

    try:
        members = zipfile.ZipFile(io.BytesIO(source.data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise Unreadable("is damaged or was cut short; copy it again") from error
    tops = {member.filename.partition("/")[0] for member in members}
    found = next((BY_NAME[name] for part, name in _ZIP_PARTS.items() if part in tops), None)
    if found is None:
        raise Unreadable("is a zip archive, not a document; unpack it")
    # zipfile never gives more than the size that a member states, so the sum can be trusted.
    if (size := sum(member.file_size for member in members)) > source.limits.unpacked_bytes:
        limit = describe_size(source.limits.unpacked_bytes)
        raise Unreadable(f"unpacks to {describe_size(size)}, over the limit of {limit}")
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable(NEEDS_PASSWORD)
    return found


def _compound(data: bytes) -> Format | None:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            streams = {path[0] for path in file.listdir()}
    except (OSError, ValueError, IndexError) as error:
        raise Unreadable("is damaged or was cut short; copy it again") from error
    if streams & {"EncryptedPackage", "EncryptedSummary"}:
        raise Unreadable(NEEDS_PASSWORD)
    if "__properties_version1.0" in streams:
        return BY_NAME["msg"]
    return next((BY_NAME[name] for stream, name in _STREAMS.items() if stream in streams), None)
