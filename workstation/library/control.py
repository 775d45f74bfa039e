"""Pausing and stopping indexing, taking turns between processes, and measuring the pace."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from workstation.core.errors import Cancelled
from workstation.core.progress import OnProgress, Progress, ignore_progress
from workstation.store.database import storage_errors

CHROMA_LOCK = "chroma.lock"
POLL_SECONDS = 0.02
RATE_WINDOW_SECONDS = 60.0
"""The rate is that of the last minute, so that a pause or a sleeping laptop is soon forgotten."""


class Control:
    """Steers indexing from another thread. It takes effect between files, and between batches of passages."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._running = threading.Event()
        self._running.set()

    @property
    def paused(self) -> bool:
        return not self._running.is_set()

    def pause(self) -> None:
        if not self.cancelled.is_set():
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def cancel(self) -> None:
        self.cancelled.set()
        self._running.set()

    def checkpoint(self) -> None:
        """Waits while paused, and raises `Cancelled` once cancelled."""
        while not self.cancelled.is_set() and not self._running.wait(0.5):
            pass
        if self.cancelled.is_set():
            raise Cancelled("Indexing was stopped.", "The next add or sync goes on where it was.")


@dataclass(frozen=True, slots=True)
class Job:
    """Who watches and who steers a piece of indexing."""

    on_progress: OnProgress = ignore_progress
    control: Control = field(default_factory=Control)
    cores: int = 0
    """0 is all of them, up to 8."""
    on_renames: Callable[[Mapping[str, str]], None] = lambda renamed: None
    """Told of each new path with its old one, before the library forgets that."""


class Meter:
    """Reports one stage of a job, and is the place where the job pauses or stops."""

    def __init__(self, job: Job, stage: str, total: int, unit: str) -> None:
        self._job, self._stage, self._total, self._unit = job, stage, total, unit
        self._done = 0
        self._samples = deque([(time.monotonic(), 0)])
        self.advance(0)

    def advance(self, count: int = 1, detail: str = "") -> None:
        self._done += count
        now = time.monotonic()
        self._samples.append((now, self._done))
        while len(self._samples) > 2 and now - self._samples[1][0] > RATE_WINDOW_SECONDS:
            self._samples.popleft()
        then, done_then = self._samples[0]
        rate = (self._done - done_then) / (now - then) if self._done > done_then and now > then else None
        total = max(self._total, self._done)
        self._job.on_progress(Progress(self._stage, self._done, total, self._unit, detail, rate))
        self._job.control.checkpoint()


@contextmanager
def try_lock(path: Path, seconds: float) -> Iterator[bool]:
    """Yields whether the lock was had in time. The system frees it when its process dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, mode=0o600)
    try:
        with storage_errors(path):
            lock.acquire(timeout=seconds, poll_interval=POLL_SECONDS)
        held = True
    except Timeout:
        held = False
    try:
        yield held
    finally:
        lock.release()


@contextmanager
def take_turn(path: Path, job: Job) -> Iterator[None]:
    """Holds the lock, saying so if it has to wait for it."""
    while True:
        with try_lock(path, 0.5) as held:
            if held:
                yield
                return
        job.on_progress(Progress("Waiting", detail="other indexing of this library is under way"))
        job.control.checkpoint()
