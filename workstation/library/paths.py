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
