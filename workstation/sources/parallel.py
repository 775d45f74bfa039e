"""Work on the network, side by side and under a deadline."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

from workstation.sources.source import Deadline, SourceFailed

Value = TypeVar("Value")

THREADS = 8
POLL_SECONDS = 0.02


def side_by_side(tasks: Sequence[Callable[[], Value]], deadline: Deadline) -> list[Value | SourceFailed]:
    """Each task's result or failure, in the order given. Raises `Cancelled`, and any error that is a bug.

    A name look-up cannot be interrupted, so a late task is left behind. That is why these are daemon threads: a
    `ThreadPoolExecutor` would keep the program from ending.
    """
    futures: list[Future[Value]] = [Future() for _ in tasks]
    waiting = deque(zip(tasks, futures, strict=True))

    def work() -> None:
        while not deadline.over:
            try:
                task, future = waiting.popleft()
            except IndexError:
                return
            try:
                future.set_result(task())
            except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
                future.set_exception(error)

    for _ in range(min(THREADS, len(tasks))):
        threading.Thread(target=work, name="source", daemon=True).start()
    while wait(futures, POLL_SECONDS).not_done and not deadline.over:
        pass
    return [_outcome(future, deadline) for future in futures]


def sleep(seconds: float, deadline: Deadline) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        deadline.check()
        deadline.stopping.wait(min(left, deadline.left))


def _outcome(future: Future[Value], deadline: Deadline) -> Value | SourceFailed:
    try:
        if not future.done():
            deadline.check()
        return future.result()
    except SourceFailed as failure:
        return failure
