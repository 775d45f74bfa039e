"""Fetches the pages that a source's results name."""

import threading
from collections.abc import Callable, Mapping
from functools import partial

from workstation.core.plain import one_line
from workstation.sources.gate import Call, Gate, Permit
from workstation.sources.parallel import side_by_side
from workstation.sources.reading import read_page
from workstation.sources.source import Deadline, Found, Snapshot, SourceFailed
from workstation.sources.wire import MEGABYTE

# A search ends this long before its deadline, so that one slow page does not take the others with it.
HANDING_IN_SECONDS = 0.25

Reader = Callable[[Deadline], list[Snapshot]]


class _Once:
    def __init__(self, known: list[Snapshot] | None = None) -> None:
        self._lock = threading.Lock()
        self._outcome: list[Snapshot] | SourceFailed | None = known

    def get(self, reader: Reader, deadline: Deadline) -> list[Snapshot]:
        with self._lock:
            if self._outcome is None:
                try:
                    self._outcome = reader(deadline)
                except SourceFailed as failure:
                    self._outcome = failure
        if isinstance(self._outcome, SourceFailed):
            raise self._outcome
        return self._outcome


class Pages:
    """One source's pages in one run. Each is fetched once, however many queries find it."""

    def __init__(self, gate: Gate, permit: Permit, *, private: bool) -> None:
        self._gate, self._permit, self._private = gate, permit, private
        self._read: dict[str, _Once] = {}

    def fetch(self, url: str, deadline: Deadline, *, private: bool, is_result: bool = True) -> list[Snapshot]:
        private = private or self._private
        unpacked = int(self._gate.settings.unpacked_megabytes * MEGABYTE)
        read = partial(read_page, deadline=deadline, private=private, unpacked_bytes=unpacked)
        return self._gate.fetch(Call(url, is_page=is_result, private=private), self._permit, deadline, read)

    def remember(self, found: Found) -> None:
        for url in filter(None, (one.document.url for one in found.snapshots)):
            self._read.setdefault(url, _Once([one for one in found.snapshots if one.document.url == url]))

    def gather(self, readers: Mapping[str, Reader], deadline: Deadline) -> Found:
        """`readers` are by URL, the best result first."""
        deadline = deadline.within(deadline.left - HANDING_IN_SECONDS)
        tasks = [partial(self._read.setdefault(url, _Once()).get, reader, deadline) for url, reader in readers.items()]
        snapshots: list[Snapshot] = []
        skipped = []
        for url, outcome in zip(readers, side_by_side(tasks, deadline), strict=True):
            if isinstance(outcome, SourceFailed):
                skipped.append(f"{one_line(url)[:120]} {outcome}")
            else:
                snapshots += outcome
        return Found(tuple(snapshots), tuple(skipped))
