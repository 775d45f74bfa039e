"""Lists the files under a folder, without opening any of them."""

import os
import stat
import time
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from workstation.library.ignore import IGNORE_FILE, rules_above

PLACEHOLDER = "is stored in the cloud only; download it to have it indexed"
_MACOS_DATALESS = 0x40000000
_WINDOWS_NOT_LOCAL = 0x1000 | 0x40000 | 0x400000  # offline, recall on open, recall on data access
_INLINE_BYTES = 4096  # Some file systems keep a file this small in its directory entry, using no blocks.

SETTLE_NS = 2_000_000_000
"""FAT keeps times to two seconds. A file younger than that could change again and keep its stamp."""
UNSETTLED = "?"
"""Begins the stamp of such a file, which is then compared by content."""


class Seen(NamedTuple):
    size: int
    stamp: str
    """Changes whenever the content may have."""
    device: str
    """That of the file's folder."""


@dataclass
class Listing:
    files: dict[str, Seen] = field(default_factory=dict)
    unreachable: dict[str, str] = field(default_factory=dict)
    """Files and folders that cannot be looked at now, with the reason. What is known of them is kept."""


def stamp_of(info: os.stat_result) -> str:
    # The change time catches an edit that restores the modification time, as some copying tools do.
    return f"{info.st_size} {info.st_mtime_ns} {info.st_ctime_ns}"


def volume_of(folder: str) -> str:
    """Differs between a mounted drive and the empty folder that it leaves behind."""
    info = os.stat(folder)
    return f"{info.st_dev} {info.st_ino}"


def walk(start: str, root: str, patterns: Sequence[str], leave_out: Collection[str], listing: Listing) -> None:
    """Adds what is at or under `start` to `listing`. Ignore patterns are relative to `root`."""
    settled = time.time_ns() - SETTLE_NS
    if not os.path.isdir(start):
        try:
            _note_file(listing, start, os.stat(start), os.stat(os.path.dirname(start)), settled)
        except OSError as error:
            if os.path.lexists(start) or not isinstance(error, FileNotFoundError | NotADirectoryError):
                listing.unreachable[start] = explain(error)
        return
    visited: set[object] = set()
    # Links wait at the back, so that a folder that can be reached in two ways goes by its real name.
    folders = deque([(start, rules_above(start, root, patterns))])
    while folders:
        folder, rules = folders.pop()
        try:
            info = os.stat(folder)
            identity = (info.st_dev, info.st_ino) if info.st_ino else os.path.realpath(folder)
            if identity in visited:
                continue
            visited.add(identity)
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=attrgetter("name"))
        except OSError as error:
            listing.unreachable[folder] = explain(error)
            continue
        if any(entry.name == IGNORE_FILE for entry in entries):
            rules = rules.entering(folder)
        for entry in entries:
            path, name = entry.path, entry.name
            try:
                is_folder = entry.is_dir()
                if name.endswith(".icloud") and name.startswith("."):
                    name = name[1 : -len(".icloud")]
                    path = os.path.join(folder, name)
                    if path not in leave_out and not rules.ignore(path, name, False):
                        listing.unreachable[path] = PLACEHOLDER
                elif path in leave_out or rules.ignore(path, name, is_folder):
                    continue
                elif not is_folder:
                    _note_file(listing, path, entry.stat(), info, settled)
                elif not entry.is_symlink():
                    folders.append((path, rules))
                elif not os.path.join(folder, "").startswith(os.path.join(os.path.realpath(path), "")):
                    # A link to a folder above is a loop, and following it would also leave the root.
                    folders.appendleft((path, rules))
            except OSError as error:
                # In a folder that may be listed and not entered, nothing seems to exist.
                if os.path.lexists(path) or not isinstance(error, FileNotFoundError):
                    listing.unreachable[path] = explain(error)


def explain(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "is missing, or is a link to something that is"
    return f"cannot be opened: {(error.strerror or str(error)).lower()}"


def is_placeholder(info: os.stat_result, folder: os.stat_result) -> bool:
    """Whether reading the file would download it."""
    if (attributes := getattr(info, "st_file_attributes", None)) is not None:
        return bool(attributes & _WINDOWS_NOT_LOCAL)
    if (flags := getattr(info, "st_flags", None)) is not None:
        return bool(flags & _MACOS_DATALESS)
    # Elsewhere the only sign is a size without blocks, which counts only if this file system reports blocks at all.
    return info.st_blocks == 0 and info.st_size > _INLINE_BYTES and folder.st_blocks > 0


def _note_file(listing: Listing, path: str, info: os.stat_result, folder: os.stat_result, settled: int) -> None:
    if not stat.S_ISREG(info.st_mode):
        listing.unreachable[path] = "is not an ordinary file"
    elif is_placeholder(info, folder):
        listing.unreachable[path] = PLACEHOLDER
    else:
        fresh = settled < info.st_mtime_ns < settled + 2 * SETTLE_NS
        listing.files[path] = Seen(info.st_size, UNSETTLED * fresh + stamp_of(info), str(folder.st_dev))
