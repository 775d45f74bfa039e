"""Says when a library's folders may have changed."""

import os
import time
from collections.abc import Generator
from pathlib import Path

from workstation.library.control import Control
from workstation.library.library import Library
from workstation.library.paths import is_under, is_under_any
from workstation.library.roots import read_roots
from workstation.library.walk import IGNORE_FILE, ignorer

RESCAN_SECONDS = 60.0
"""Network drives send no events, nor does anything behind a link. A sync that finds nothing costs little."""
_QUIET_MILLISECONDS = 300  # An editor's save is several events in quick succession.
_TICK_MILLISECONDS = 1000


def wakings(library: Library, home: Path, control: Control) -> Generator[None, None, None]:
    """Yields once the watch is set up, then whenever a sync is due, until `control` is cancelled."""
    from watchfiles import watch

    poll = False
    while not control.cancelled.is_set():
        watched = _watchable(library)
        due = 0.0
        try:
            for events in watch(
                *(watched or [library.folder]),
                watch_filter=_Relevant(library, home),
                step=_QUIET_MILLISECONDS,
                rust_timeout=_TICK_MILLISECONDS,
                yield_on_timeout=True,
                stop_event=control.cancelled,
                ignore_permission_denied=True,
                force_polling=poll or None,
                poll_delay_ms=5000,
            ):
                if _watchable(library) != watched:
                    break
                if events or time.monotonic() > due:
                    yield
                    due = time.monotonic() + RESCAN_SECONDS
        except FileNotFoundError:
            control.cancelled.wait(_TICK_MILLISECONDS / 1000)
        except (OSError, RuntimeError):
            # The system has run out of watches, or cannot name a file.
            if poll:
                while not control.cancelled.is_set():
                    yield
                    control.cancelled.wait(RESCAN_SECONDS)
            poll = True


def _watchable(library: Library) -> dict[str, int]:
    """With each folder's inode, since a watch does not follow a folder that is replaced."""
    found = {}
    for root in read_roots(library.reader):
        # Editors replace a file when they save it, which would end a watch on the file itself.
        folder = root.path if root.is_folder else os.path.dirname(root.path)
        try:
            found[folder] = os.stat(folder).st_ino
        except OSError:
            continue
    return found


class _Relevant:
    def __init__(self, library: Library, home: Path) -> None:
        roots = read_roots(library.reader)
        self._own = {os.path.realpath(home / name) for name in ("libraries", "cache")}
        self._files = {root.path for root in roots if not root.is_folder}
        self._folders = {root.path: ignorer(root.path, library.settings.ignore) for root in roots if root.is_folder}

    def __call__(self, change: object, path: str) -> bool:
        if is_under_any(path, self._own):
            return False
        if path in self._files or os.path.basename(path) == IGNORE_FILE:
            return True
        return any(is_under(path, root) and not self._ignored(root, path) for root in self._folders)

    def _ignored(self, root: str, path: str) -> bool:
        is_folder = os.path.isdir(path)
        while len(path) > len(root):
            if self._folders[root](path, os.path.basename(path), is_folder):
                return True
            path, is_folder = os.path.dirname(path), True
        return False
