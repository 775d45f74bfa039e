"""Apart from the readers, so that finding a folder unchanged does not import them."""

from ingest.formats.registry import format_by_name

VERSION = 3
"""Raised whenever the same file would give other text or passages, so that libraries read it again."""

_UNCHANGED_SINCE = {"text": 2, "json": 2, "code": 2}
"""The formats that later versions read no differently. Take one out when its reader changes."""


def version_for(name: str) -> int:
    """The version that last changed how a file of this name is read."""
    format = format_by_name(name)
    return _UNCHANGED_SINCE.get(format.name, VERSION) if format else VERSION
