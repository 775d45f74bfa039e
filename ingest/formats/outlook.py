"""Outlook's .msg files (MS-OXMSG), turned into the mail that they stand for."""

import io
import struct
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import format_datetime

import olefile

from ingest.blocks import Parsed, Source
from ingest.decode import decode, one_line
from ingest.document import Unreadable
from ingest.formats.mail import read_message

_SUBJECT, _HEADERS, _BODY, _RTF_BODY, _HTML_BODY = "0037", "007D", "1000", "1009", "1013"
_SENDER_NAME, _SENDER_SMTP, _SENDER_ADDRESS = "0C1A", "5D01", "0C1F"
_OTHER_HEADERS = {"To": "0E04", "Cc": "0E03", "Subject": _SUBJECT, "Message-ID": "1035", "In-Reply-To": "1042"}
_LONG_NAME, _SHORT_NAME, _CONTENT, _CONTENT_ID = "3707", "3704", "3701", "3712"
_SUBMITTED, _DELIVERED, _CODE_PAGE = 0x0039, 0x0E06, 0x3FFD
# MS-OXRTFCP starts its dictionary with this text.
_RTF_DICTIONARY = (
    b"{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern "
    b"\\fscript \\fdecor MS Sans "
    b"SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0\\green0\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u"
    b"\\tab\\tx"
)
_WINDOW = 4096


def read(source: Source) -> Parsed:
    with olefile.OleFileIO(io.BytesIO(source.data)) as file:
        return read_message(_message(_Storage(file, ""), source.limits.nesting))


class _Storage:
    """The properties of one message or attachment."""

    def __init__(self, file: olefile.OleFileIO, prefix: str) -> None:
        self._file, self._prefix = file, prefix
        # The fixed-size properties follow a header, which is longer for the outermost message.
        table = self._stream("__properties_version1.0")[24 if prefix else 32 :]
        entries = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = {name: value for _, name, _, value in entries}

    def binary(self, name: str) -> bytes:
        return self._stream(f"__substg1.0_{name}0102")

    def text(self, name: str) -> str:
        wide = self._stream(f"__substg1.0_{name}001F").decode("utf-16-le", "replace")
        narrow = self._stream(f"__substg1.0_{name}001E").rstrip(b"\x00")
        return wide.rstrip("\x00") or decode(narrow, f"cp{self.numbers.get(_CODE_PAGE, 1252) & 0xFFFF}")

    def inner(self, start: str) -> list["_Storage"]:
        paths = sorted("/".join(path) for path in self._file.listdir(streams=False, storages=True))
        own = (path for path in paths if path.startswith(self._prefix + start) and "/" not in path[len(self._prefix) :])
        return [_Storage(self._file, f"{path}/") for path in own]

    def _stream(self, name: str) -> bytes:
        return (
            bytes(self._file.openstream(self._prefix + name).read()) if self._file.exists(self._prefix + name) else b""
        )


def _message(storage: _Storage, nesting: int) -> EmailMessage:
    if nesting < 0:
        raise Unreadable("has mails nested too deeply inside each other")
    message = EmailMessage()
    address = storage.text(_SENDER_SMTP) or storage.text(_SENDER_ADDRESS)
    sender = f"{storage.text(_SENDER_NAME)} <{address}>" if "@" in address else storage.text(_SENDER_NAME)
    headers = {"From": sender, "Date": _date(storage)} | {name: storage.text(at) for name, at in _OTHER_HEADERS.items()}
    for name, value in headers.items():
        # Set raw, because Outlook's lists of display names are not addresses that `email` would accept.
        message.set_raw(name, one_line(value).encode().decode("ascii", "surrogateescape"))
    body = storage.text(_BODY)
    markup = "" if body.strip() else storage.text(_HTML_BODY) or decode(storage.binary(_HTML_BODY))
    message.set_content(markup or body or _rtf_body(storage.binary(_RTF_BODY)), "html" if markup else "plain")
    for attached in storage.inner("__attach_version1.0_"):
        name = one_line(attached.text(_LONG_NAME) or attached.text(_SHORT_NAME)) or "attachment"
        is_logo = attached.text(_CONTENT_ID) and name.lower().endswith((".png", ".jpg", ".jpeg", ".gif"))
        if embedded := attached.inner(f"__substg1.0_{_CONTENT}000D"):
            message.add_attachment(_message(embedded[0], nesting - 1))
        elif not is_logo:
            message.add_attachment(attached.binary(_CONTENT), "application", "octet-stream", filename=name)
    return message


def _date(storage: _Storage) -> str:
    """The original header has the sender's time zone, and so the sender's day."""
    if written := HeaderParser().parsestr(storage.text(_HEADERS).lstrip())["Date"]:
        return str(written)
    ticks = storage.numbers.get(_SUBMITTED) or storage.numbers.get(_DELIVERED)
    return format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)) if ticks else ""


def _rtf_body(packed: bytes) -> str:
    from ingest.formats.rtf import rtf_text

    return rtf_text(unpack_rtf(packed)) if packed else ""


def unpack_rtf(packed: bytes) -> bytes:
    if packed[8:12] == b"MELA":
        return packed[16:]
    output = bytearray(_RTF_DICTIONARY)
    stream = io.BytesIO(packed[16:])
    while flags := stream.read(1):
        for bit in range(8):
            if not flags[0] >> bit & 1:
                output += stream.read(1)
                continue
            offset, length = divmod(int.from_bytes(stream.read(2), "big"), 16)
            distance = (len(output) - offset) % _WINDOW
            if distance == 0:
                return bytes(output[len(_RTF_DICTIONARY) :])
            for _ in range(length + 2):
                output.append(output[-distance] if distance <= len(output) else 0)
    return bytes(output[len(_RTF_DICTIONARY) :])
