"""Apple Mail's messages: a line with the mail's length, the mail, and a list of properties."""

import email
import re

from ingest.blocks import Parsed, Source
from ingest.document import Unreadable
from ingest.formats.mail import read_message

_FLAGS = re.compile(rb"<key>flags</key>\s*<integer>(\d+)")
_DELETED = 0x2


def read(source: Source) -> Parsed:
    length, _, rest = source.data.partition(b"\n")
    if not length.strip().isdigit():
        raise Unreadable("is not an Apple Mail message: it does not begin with its length")
    # The stated length is wrong once a tool has changed the line ends, so the properties' own start counts for more.
    end = rest.rfind(b"<?xml")
    end = end if end >= 0 and b"<plist" in rest[end:] else int(length)
    if (flags := _FLAGS.search(rest, end)) and int(flags[1]) & _DELETED:
        raise Unreadable("is a message that was deleted")
    return read_message(email.message_from_bytes(rest[:end]), source)
