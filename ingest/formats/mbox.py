"""A mailbox. Each message becomes a document of its own, named by its subject."""

import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser

from ingest.blocks import Attachment, Parsed, Source
from ingest.document import Unreadable
from ingest.formats.mail import header

# The time tells a separator from a paragraph that begins with "From" and was not escaped. Thunderbird also writes
# the word alone.
_SEPARATOR = re.compile(rb"^From(?: \S* .*\d:\d\d.*| -? ?\r?| \S+@\S+ ?\r?)\n(?=[!-9;-~]+:)", re.M)
_ESCAPED = re.compile(rb"^>(>*From )", re.M)
_HEADER_BYTES = 65536
# Thunderbird keeps a deleted message in the file until the folder is compacted.
_DELETED_FLAGS = {"X-Mozilla-Status": 0x8, "X-Mozilla-Status2": 0x200000}


def read(source: Source) -> Parsed:
    _, *messages = _SEPARATOR.split(source.data.removeprefix(b"\xef\xbb\xbf"))
    if not messages:
        raise Unreadable("is not a mailbox: no message begins with a “From ” line")
    return Parsed((), attachments=_attachments(messages))


def _attachments(messages: list[bytes]) -> Iterator[Attachment]:
    for data in messages:
        headers = BytesHeaderParser().parsebytes(data[:_HEADER_BYTES])
        if not _is_deleted(headers):
            yield Attachment(header(headers, "Subject") or "no subject", _ESCAPED.sub(rb"\1", data), "message/rfc822")


def _is_deleted(headers: Message) -> bool:
    statuses = ((header(headers, name), flag) for name, flag in _DELETED_FLAGS.items())
    is_flagged = any(re.fullmatch("[0-9a-fA-F]+", status) and int(status, 16) & flag for status, flag in statuses)
    return is_flagged or bool(re.fullmatch("[AFT]*D[AFT]*", header(headers, "X-Status")))
