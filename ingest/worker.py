"""The process that `ingest.pool` starts: paths come in on stdin, documents go out on stdout, both pickled."""

import faulthandler
import gc
import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ingest.document import Unreadable
from ingest.limits import Limits
from ingest.read import read_file

# The pool stops a worker that hangs. This later alarm is for one that hangs after the pool's process has died.
_GRACE_SECONDS = 10
_STD_INPUT_HANDLE = -10
# A page makes thousands of small objects and no cycles. At the default of 700, collecting took 3% of the time.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a parser prints must not land among the pickles.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.SimpleQueue[tuple[Path, Limits]] = queue.SimpleQueue()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    threading.Thread(target=_listen, args=(_take_stdin(), requests), daemon=True).start()
    while True:
        _serve(*requests.get(), replies)


def _take_stdin() -> BinaryIO:
    """On Windows, loading a library such as numpy waits for ever while another thread reads standard input."""
    pipe = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        ctypes.windll.kernel32.SetStdHandle(_STD_INPUT_HANDLE, ctypes.c_void_p(msvcrt.get_osfhandle(0)))
    return pipe


def _listen(pipe: BinaryIO, requests: queue.SimpleQueue[tuple[Path, Limits]]) -> None:
    """The pipe closes when the parent ends, however it ends."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _serve(path: Path, limits: Limits, replies: BinaryIO) -> None:
    def send(message: object) -> None:
        pickle.dump(message, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()

    def progress() -> None:
        faulthandler.dump_traceback_later(limits.seconds + _GRACE_SECONDS, exit=True)
        send(None)

    _limit_memory(limits.memory_bytes)
    progress()
    try:
        send(read_file(path, limits=limits, progress=progress))
    except Unreadable as error:
        send(Unreadable(str(error)))
    except MemoryError:
        send(Unreadable("needs more memory than one file may use"))
    faulthandler.cancel_dump_traceback_later()


def _limit_memory(size: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a stricter limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1]))


if __name__ == "__main__":
    main()
