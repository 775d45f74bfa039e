"""Many files, read in worker processes, so that one that hangs or crashes its parser costs only itself.

The workers are plain subprocesses. `multiprocessing` would import the caller's `__main__` again, and cannot start
while Textual holds stderr.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from ingest.document import Document, Unreadable
from ingest.formats.registry import format_by_name
from ingest.formats.sniff import SIGNATURES
from ingest.limits import DEFAULT_LIMITS, Limits
from ingest.read import read_file

Outcome = list[Document] | Unreadable

# Starting a worker takes as long as reading a few hundred notes. These readers are Python alone, and cannot crash.
_IN_PROCESS_FORMATS = ("text", "markdown", "rst")
_IN_PROCESS_BYTES = 32 * 1024
# Enough to keep the other workers busy beside one long file, and few enough to bound the memory held.
_AHEAD_PER_WORKER = 4
_WORKER_COMMAND = (sys.executable, "-P", "-m", "ingest.worker")


def read_files(
    paths: Iterable[Path], *, workers: int, limits: Limits = DEFAULT_LIMITS
) -> Generator[tuple[Path, Outcome], None, None]:
    """Each path with its documents or its refusal, in the order given. Closing the generator ends the workers."""
    crew = [_Worker(limits) for _ in range(max(1, workers))]
    # Last in, first out: a worker that is already running is used before another is started.
    idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
    for worker in crew:
        idle.put(worker)

    def read_in_worker(path: Path) -> Outcome:
        worker = idle.get()
        try:
            return worker.read(path)
        finally:
            idle.put(worker)

    def finish(path: Path, future: Future[Outcome] | None) -> tuple[Path, Outcome]:
        return path, future.result() if future else _read_here(path, limits)

    threads = ThreadPoolExecutor(len(crew), "ingest")
    pending: deque[tuple[Path, Future[Outcome] | None]] = deque()
    try:
        for path in paths:
            pending.append((path, None if _is_light(path) else threads.submit(read_in_worker, path)))
            if len(pending) >= _AHEAD_PER_WORKER * len(crew):
                yield finish(*pending.popleft())
        while pending:
            yield finish(*pending.popleft())
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in crew:
            worker.dismiss()
        threads.shutdown()
        for worker in crew:
            worker.reap()


def _is_light(path: Path) -> bool:
    format = format_by_name(path.name)
    if format is None or format.name not in _IN_PROCESS_FORMATS:
        return False
    try:
        if not path.is_file() or path.stat().st_size > _IN_PROCESS_BYTES:
            return False
        with path.open("rb") as file:
            # A PDF or an Office file under such a name goes to its real parser.
            return not file.read(8).startswith(SIGNATURES)
    except OSError:
        return True


def _read_here(path: Path, limits: Limits) -> Outcome:
    try:
        return read_file(path, limits=limits)
    except Unreadable as error:
        return error


class _Worker:
    """One process, started when it is first needed and again after it has died."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._dismissed = False
        self._deadline = 0.0

    def read(self, path: Path) -> Outcome:
        with self._lock:
            if self._dismissed:
                return Unreadable("was not read: reading was stopped")
            process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        self._deadline = time.monotonic() + self._limits.seconds
        done = threading.Event()
        watchdog = threading.Thread(target=self._watch, args=(process, done), daemon=True)
        watchdog.start()
        outcome: Outcome | None = None
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump((path.absolute(), self._limits), process.stdin)
            process.stdin.flush()
            while (outcome := pickle.load(process.stdout)) is None:
                self._deadline = time.monotonic() + self._limits.seconds
        done.set()
        watchdog.join()
        late = time.monotonic() >= self._deadline
        if outcome is None or late:
            self.reap()
        if outcome is not None:
            return outcome
        if late:
            return Unreadable(f"was given up after {self._limits.seconds:g} seconds without progress")
        return Unreadable(f"crashed its parser (exit status {process.returncode}); it is probably damaged")

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            if self._process:
                self._process.kill()

    def reap(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
            process.wait()

    def _watch(self, process: subprocess.Popen[bytes], done: threading.Event) -> None:
        while not done.wait(max(0.0, self._deadline - time.monotonic())):
            if time.monotonic() >= self._deadline:
                process.kill()
                return


def _start() -> subprocess.Popen[bytes]:
    # The worker must find this very package, also when a script put it on `sys.path` by hand.
    search = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), *sys.path]))
    return subprocess.Popen(
        _WORKER_COMMAND,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": search, "OPENBLAS_NUM_THREADS": "1"},
    )
