"""A mailbox. Each message becomes a document of its own, named by its subject."""

import re
from email.parser import BytesHeaderParser

from ingest.blocks import Attachment, Parsed, Source
from ingest.document import Unreadable
from ingest.formats.mail import header

# The time tells a separator from a paragraph that begins with "From" and was not escaped.
_SEPARATOR = re.compile(rb"^From \S* .*\d:\d\d.*\n(?=[!-9;-~]+:)", re.M)
_ESCAPED = re.compile(rb"^>(>*From )", re.M)
_HEADER_BYTES = 65536


def read(source: Source) -> Parsed:
    _, *messages = _SEPARATOR.split(source.data.removeprefix(b"\xef\xbb\xbf"))
    if not messages:
        raise Unreadable("is not a mailbox: no message begins with a “From ” line")
    return Parsed((), attachments=[_message(data) for data in messages])


def _message(data: bytes) -> Attachment:
    subject = header(BytesHeaderParser().parsebytes(data[:_HEADER_BYTES]), "Subject")
    return Attachment(subject or "no subject", _ESCAPED.sub(rb"\1", data), "message/rfc822")
