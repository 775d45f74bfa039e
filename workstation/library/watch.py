"""Says when a library's folders may have changed."""

import os
import time
from collections.abc import Collection, Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from workstation.library.control import Control
from workstation.library.ignore import IGNORE_FILE, is_ignored
from workstation.library.library import Library
from workstation.library.paths import is_under, is_under_any
from workstation.library.roots import read_roots

RESCAN_SECONDS = 60.0
"""Network drives send no events. A sync that finds nothing costs little."""
BLIND_RESCAN_SECONDS = 10.0
"""While there are no events to be had at all."""
_QUIET_MILLISECONDS = 300  # An editor's save is several events in quick succession.
_TICK_MILLISECONDS = 1000


def wakings(library: Library, home: Path, control: Control) -> Generator[None, None, None]:
    """Yields once the watch is set up, then whenever a sync is due, until `control` is cancelled."""
    from watchfiles import watch

    own = {os.path.realpath(home / name) for name in ("libraries", "cache")}
    while not control.cancelled.is_set():
        watched, due = _watchable(library), 0.0
        # It fails when the system has run out of watches, or a folder has just gone.
        with suppress(OSError, RuntimeError):
            ticks = watch(
                *watched,
                watch_filter=None,
                step=_QUIET_MILLISECONDS,
                rust_timeout=_TICK_MILLISECONDS,
                yield_on_timeout=True,
                stop_event=control.cancelled,
                ignore_permission_denied=True,
            )
            for events in ticks:
                if _watchable(library) != watched:
                    break
                paths = (path for _, path in events if not is_under_any(path, own))
                if time.monotonic() > due or _matters(paths, watched, library.settings.ignore):
                    yield
                    due = time.monotonic() + RESCAN_SECONDS
            continue
        yield
        control.cancelled.wait(BLIND_RESCAN_SECONDS)


def _watchable(library: Library) -> dict[str, int]:
    """With each one's inode: a watch does not follow a file that an editor replaces, or a drive that comes back."""
    found = {}
    for root in read_roots(library.reader):
        with suppress(OSError):
            found[root.path] = os.stat(root.path).st_ino
    return found


def _matters(paths: Iterable[str], roots: Collection[str], patterns: Sequence[str]) -> bool:
    return any(
        os.path.basename(path) == IGNORE_FILE or (is_under(path, root) and not is_ignored(path, root, patterns))
        for path in paths
        for root in roots
    )
