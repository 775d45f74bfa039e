"""What a file really is. Names lie: exports called .xls are HTML or text, and a .doc is often RTF or a .docx."""

import io
import re

from ingest.blocks import Source, Unpacked
from ingest.decode import decode
from ingest.document import Unreadable
from ingest.formats.registry import BY_NAME, Format
from ingest.limits import describe_size

NEEDS_PASSWORD = "needs a password; save a copy without one"
SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")
_PDF, _ZIP, _COMPOUND, _RTF, _PNG, _JPEG = SIGNATURES
_EMPTY_ZIP = b"PK\x05\x06"
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table|meta|head|body)\b", re.I)
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|\?mso-application|(?:\w+:)?Workbook\b)|\xff\xfe<\x00\?\x00x")
_MIME = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:mime-version|date|message-id|content-type|from):[^\n\t]*\n", re.I)
_MAILBOX = re.compile(rb"From(?: [^\n]*)?\r?\n[!-9;-~]+:")
_MAIL_HEADERS = re.compile(rb"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*+){3,}+")
_ONLY_IN_MAIL = re.compile(rb"^(?:message-id|received|return-path|mime-version|delivered-to):", re.I | re.M)
# Text to a program, but no document: keys and certificates, Thunderbird's indexes, and PostScript.
_NOT_FOR_READING = (b"-----BEGIN ", b"PuTTY-User-Key", b"// <!-- <mdb:mork", b"%!PS")
_ZIP_PARTS = {
    "docx": r"word/document\d*\.xml",
    "xlsx": r"xl/workbook\.(?:xml|bin)",
    "pptx": r"ppt/presentation\.xml",
    "opendocument": r"content\.xml",
    "epub": r"META-INF/container\.xml",
}
_STREAMS = {"WordDocument": "doc", "PowerPoint Document": "ppt", "Workbook": "xls", "Book": "xls"}
PEEK_BYTES = 8192


def true_format(source: Source, claimed: Format | None) -> Format | None:
    """Also refuses what is locked, or unpacks to more than the limit."""
    start, name = source.data[:1024], claimed.name if claimed else None
    if start.startswith(_PDF):
        return BY_NAME["pdf"]
    if start.startswith((_ZIP, _EMPTY_ZIP)):
        return _zipped(source, name)
    if start.startswith(_COMPOUND):
        return _compound(source.data)
    if start.startswith(_RTF):
        return BY_NAME["rtf"]
    if start.startswith((_PNG, _JPEG)):
        return BY_NAME["image"]
    if name in (None, "xls", "doc", "rtf") and _HTML.match(start):
        return BY_NAME["html"]
    if name in (None, "xls", "doc") and _XML.match(start):
        return BY_NAME["xml"]
    if name in ("xls", "doc") and _MIME.match(start):
        return BY_NAME["eml"]
    if name == "xls" and not re.match(rb"\x09[\x00\x02\x04\x08]", start):
        return BY_NAME["csv"]
    if name == "rtf":
        return BY_NAME["text"]
    if name in _ZIP_PARTS or name in ("doc", "ppt", "msg", "zip") or (name == "pdf" and _PDF not in start):
        kind = "a web page" if _HTML.match(start) else "something else, or is damaged"
        raise Unreadable(f"is named as {name}, but holds {kind}")
    return claimed or text_format(source.data[:PEEK_BYTES])


def text_format(start: bytes) -> Format | None:
    """For a file whose name says nothing, by its first bytes. None if it is not text for people."""
    if _MAILBOX.match(start):
        return BY_NAME["mbox"]
    if (headers := _MAIL_HEADERS.match(start)) and _ONLY_IN_MAIL.search(headers[0]):
        return BY_NAME["eml"]
    if start.lstrip().startswith(_NOT_FOR_READING) or b"PRIVATE KEY-----" in start:
        return None
    try:
        text = decode(start)
    except Unreadable:
        return None
    if "\x00" in text:
        return None
    return BY_NAME["transcript" if text.startswith("WEBVTT") else "text"]


def _zipped(source: Source, claimed: str | None) -> Format:
    import zipfile

    try:
        members = zipfile.ZipFile(io.BytesIO(source.data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise Unreadable("is damaged or was cut short; copy it again") from error
    names = [member.filename for member in members]
    found = next((name for name, part in _ZIP_PARTS.items() if any(map(re.compile(part).fullmatch, names))), "zip")
    if found == "opendocument" and claimed == "zip" and "mimetype" not in names:
        found = "zip"
    if found == "zip" and claimed in _ZIP_PARTS:
        raise Unreadable(f"is named as {claimed}, but its main part is missing")
    if "xl/workbook.bin" in names:
        raise Unreadable("is a binary workbook; save it as .xlsx")
    limits, unpacked = source.limits, source.unpacked or Unpacked()
    limit = min(limits.unpacked_bytes, limits.archive_bytes) if found == "zip" else limits.unpacked_bytes
    # zipfile never gives more than the size that a member states, so the sum can be trusted.
    if (size := unpacked.size + sum(member.file_size for member in members)) > limit:
        raise Unreadable(f"unpacks to {describe_size(size)}, over the limit of {describe_size(limit)}")
    if found != "zip" and any(member.flag_bits & 1 for member in members):
        raise Unreadable(NEEDS_PASSWORD)
    unpacked.size = size
    return BY_NAME[found]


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
