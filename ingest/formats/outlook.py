"""Outlook's .msg files (MS-OXMSG), turned into the mail that they stand for."""

import email
import io
import re
import struct
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import format_datetime

import olefile
from compressed_rtf import decompress

from ingest.blocks import Parsed, Source
from ingest.decode import decode, one_line
from ingest.document import Unreadable
from ingest.formats.mail import LOST_IN_PLAIN_TEXT, read_message
from ingest.formats.rtf import rtf_text

_SUBJECT, _HEADERS, _BODY, _RTF_BODY, _HTML_BODY = "0037", "007D", "1000", "1009", "1013"
_SENDER_NAME, _SENDER_SMTP, _SENDER_ADDRESS = "0C1A", "5D01", "0C1F"
_OTHER_HEADERS = {"To": "0E04", "Cc": "0E03", "Subject": _SUBJECT, "Message-ID": "1035", "In-Reply-To": "1042"}
_LONG_NAME, _SHORT_NAME, _CONTENT, _CONTENT_ID = "3707", "3704", "3701", "3712"
_SUBMITTED, _DELIVERED, _CODE_PAGE = 0x0039, 0x0E06, 0x3FFD
_MESSAGE_CLASS, _MEDIA_TYPE = "001A", "370E"
_RTF_MARKS = re.compile(rb"\\(?:strike|striked1|deleted|super)\b")


def read(source: Source) -> Parsed:
    with olefile.OleFileIO(io.BytesIO(source.data)) as file:
        return read_message(_message(_Storage(file, ""), source, source.limits.nesting), source)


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


def _message(storage: _Storage, source: Source, nesting: int) -> EmailMessage:
    if nesting < 0:
        raise Unreadable("has mails nested too deeply inside each other")
    message = EmailMessage()
    address = storage.text(_SENDER_SMTP) or storage.text(_SENDER_ADDRESS)
    sender = f"{storage.text(_SENDER_NAME)} <{address}>" if "@" in address else storage.text(_SENDER_NAME)
    headers = {"From": sender, "Date": _date(storage)} | {name: storage.text(at) for name, at in _OTHER_HEADERS.items()}
    for name, value in headers.items():
        # Set raw, because Outlook's lists of display names are not addresses that `email` would accept.
        message.set_raw(name, one_line(value).encode().decode("ascii", "surrogateescape"))
    attachments = storage.inner("__attach_version1.0_")
    is_secured = "smime" in storage.text(_MESSAGE_CLASS).lower()
    is_secured = is_secured or any(one.text(_MEDIA_TYPE).startswith("multipart/signed") for one in attachments)
    if is_secured and len(attachments) == 1 and _add_signed(message, attachments.pop(), source):
        return message
    _set_body(message, storage, source)
    for attached in attachments:
        name = one_line(attached.text(_LONG_NAME) or attached.text(_SHORT_NAME)) or "attachment"
        is_logo = attached.text(_CONTENT_ID) and name.lower().endswith((".png", ".jpg", ".jpeg", ".gif"))
        if embedded := attached.inner(f"__substg1.0_{_CONTENT}000D"):
            message.add_attachment(_message(embedded[0], source, nesting - 1))
        elif not is_logo:
            message.add_attachment(attached.binary(_CONTENT), "application", "octet-stream", filename=name)
    return message


def _date(storage: _Storage) -> str:
    """The original header has the sender's time zone, and so the sender's day."""
    if written := HeaderParser().parsestr(storage.text(_HEADERS).lstrip())["Date"]:
        return str(written)
    ticks = storage.numbers.get(_SUBMITTED) or storage.numbers.get(_DELIVERED)
    return format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)) if ticks else ""


def _set_body(message: EmailMessage, storage: _Storage, source: Source) -> None:
    """The plain body, unless another has what that loses."""
    body = storage.text(_BODY).strip()
    markup = storage.text(_HTML_BODY) or decode(storage.binary(_HTML_BODY))
    if markup and (not body or LOST_IN_PLAIN_TEXT.search(markup.encode())):
        message.set_content(markup, "html")
        return
    if packed := storage.binary(_RTF_BODY):
        try:
            rich = decompress(packed)
        except Exception:  # noqa: BLE001 (the library raises nothing narrower)
            source.warn("has a formatted body that is damaged, and was left out")
        else:
            body = rtf_text(rich, source) if not body or _RTF_MARKS.search(rich) else body
    message.set_content(body)


def _add_signed(message: EmailMessage, attached: _Storage, source: Source) -> bool:
    """A signed mail keeps its body and attachments in one MIME entity (MS-OXOSMIME). False if that is sealed."""
    entity = email.message_from_bytes(attached.binary(_CONTENT))
    if not entity.is_multipart() or entity.get_content_subtype() == "encrypted":
        source.warn("has a sealed or encrypted part (smime.p7m) that was not read; save a readable copy")
        return False
    message["Content-Type"] = "multipart/mixed"
    message.set_payload([entity])
    return True
