"""Paths as plain strings: a sync handles too many of them for `pathlib`."""

import os
from collections.abc import Collection
from pathlib import Path


def canonical(path: str | Path) -> str:
    """One spelling for each place. A link to a file keeps its own name, as it does inside a folder."""
    path = os.path.expanduser(path)
    if os.path.isdir(path):
        return os.path.realpath(path)
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def spellings(path: str | Path) -> list[str]:
    """The names that a library may know a place by: behind a link in a followed folder, it has the link's name."""
    parts = Path(os.path.abspath(os.path.expanduser(path))).parts
    through_links = (os.path.join(os.path.realpath(Path(*parts[:n])), *parts[n:]) for n in range(len(parts), 0, -1))
    return list(dict.fromkeys([canonical(path), *through_links]))


def is_under(path: str, top: str) -> bool:
    """True also for `top` itself."""
    return path == top or path.startswith(os.path.join(top, ""))


def is_under_any(path: str, tops: Collection[str]) -> bool:
    while tops:
        if path in tops:
            return True
        path, name = os.path.split(path)
        if not name:
            break
    return False


UNDER = "(path = ? OR (path >= ? AND path < ?))"
"""SQL for `is_under`, which the index on paths can answer. `bounds` gives its values."""


def bounds(top: str) -> tuple[bytes, bytes, bytes]:
    prefix = os.fsencode(os.path.join(top, ""))
    return os.fsencode(top), prefix, prefix[:-1] + bytes([prefix[-1] + 1])
