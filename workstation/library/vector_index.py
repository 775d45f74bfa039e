"""Keeps Chroma in step with the vectors in SQLite, and never trusts an index that may be damaged.

Chroma has no lock, its readers write, and opening a damaged index can crash the process. So every call is made
under one exclusive lock, and a ledger beside the index records:

- a dirty mark, committed before each write and cleared after it;
- a count of writes, by which other processes know to reopen;
- the size and time of each of Chroma's files, as they were when the lock was last released.

An index with the mark set, or with other files than those recorded, is not opened: a new one is built beside it.
The ledger is a file of its own, so that a search never waits for a writer of the library.
"""

from __future__ import annotations

import atexit
import os
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from workstation.library.chroma import ChromaFailed, Collection
from workstation.library.control import POLL_SECONDS, Job, Meter, take_turn, try_lock
from workstation.library.library import State, read_state
from workstation.library.records import id_list
from workstation.store import database
from workstation.store.database import DamagedFile, Migration, StorageError, private_folder, transaction

if TYPE_CHECKING:
    from workstation.core.scorers import Vectors

BATCH = 2000
"""Vectors a write: about a second under the lock, and far below Chroma's limit of 5,461."""
WAIT_SECONDS_A_VECTOR = 1e-5
"""A search waits for the lock about as long as it would take to load the stored vectors and compare them itself."""
RETRY_SERVER_SECONDS = 60.0
"""After a server has failed, searches leave it alone for this long, so that each does not wait for it in turn."""

_MIGRATIONS = (
    Migration(
        "ledger",
        """CREATE TABLE ledger (name TEXT, server TEXT, epoch TEXT, upto INTEGER, writes INTEGER, dirty INTEGER,
                                files TEXT);
           INSERT INTO ledger VALUES ('', '', '', 0, 0, 0, '');""",
    ),
)


@dataclass(frozen=True, slots=True)
class _Ledger:
    name: str
    server: str
    epoch: str
    upto: int
    """Chroma holds the vectors with ids up to this one."""
    writes: int
    dirty: bool
    files: str


class VectorIndex:
    def __init__(self, library_folder: Path, server: str | None) -> None:
        self._folder = library_folder / "chroma"
        self._lock = library_folder / "chroma.lock"
        self._server = server or ""
        self._collection: Collection | None = None
        self._opened_at = ("", 0)
        self._server_failed_at = -RETRY_SERVER_SECONDS
        path = library_folder / "chroma-ledger.db"
        try:
            self._ledger = database.connect(path, _MIGRATIONS)
        except DamagedFile:
            for suffix in ("", "-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            self._ledger = database.connect(path, _MIGRATIONS)
        # The dirty mark must be on the disk before Chroma writes, even if the power fails.
        self._ledger.execute("PRAGMA synchronous = FULL")

    def is_current(self, connection: Connection) -> bool:
        """Whether there is nothing to write. This does not open Chroma."""
        state, ledger = read_state(connection), self._read()
        if not state.last_vector:
            return not ledger.name
        return self._is_sound(ledger, state) and ledger.upto >= state.last_vector and not _retired(connection)

    def catch_up(self, connection: Connection, job: Job, *, whole_batches: bool = False) -> None:
        """Writes what Chroma lacks, rebuilding it if need be. The lock is released between batches."""
        if whole_batches and read_state(connection).last_vector - self._read().upto < BATCH:
            return
        if self._server and self._read().name:
            self._check_server(connection, job)
        meter, failures = None, 0
        while not self.is_current(connection):
            try:
                with take_turn(self._lock, job), _signals_deferred(), database.storage_errors(self._folder):
                    written, left = self._write_batch(connection)
            except ChromaFailed as error:
                # The mark is still set, so the next round starts a new index.
                if (failures := failures + 1) > 1 or self._server:
                    raise self._failure(error) from error
                continue
            if not whole_batches:
                meter = meter or Meter(job, "Indexing vectors", written + left, "vectors")
                meter.advance(written)
            if left:
                # Waiting searches look at the lock only now and then, and would never find it free.
                time.sleep(2 * POLL_SECONDS)

    def nearest(self, state: State, vector: Vectors, limit: int) -> tuple[dict[int, float], int] | None:
        """Near vectors with their cosines, and the highest id that Chroma knows. None if it cannot serve now."""
        if time.monotonic() - self._server_failed_at < RETRY_SERVER_SECONDS:
            return None
        with suppress(StorageError), try_lock(self._lock, min(2.0, state.last_vector * WAIT_SECONDS_A_VECTOR)) as held:
            if not held or not self._is_sound(ledger := self._read(), state):
                return None
            try:
                with _signals_deferred():
                    found = self._open(ledger).nearest(vector, limit)
                    self._record_files(ledger)
                return found, ledger.upto
            except ChromaFailed:
                self._close_collection()
                if self._server:
                    self._server_failed_at = time.monotonic()
                else:
                    self._write(replace(ledger, dirty=True))
        return None

    def distrust(self) -> None:
        """Has the index rebuilt: it gave an answer that the stored vectors contradict."""
        with suppress(StorageError), try_lock(self._lock, 1.0) as held:
            if held:
                self._write(replace(self._read(), dirty=True))

    def close(self) -> None:
        if self._collection is not None:
            with suppress(StorageError), take_turn(self._lock, Job()):
                ledger = self._read()
                untouched = self._files(ledger.name) == ledger.files
                self._close_collection()
                if untouched:
                    self._record_files(ledger)
        self._ledger.close()

    def _write_batch(self, connection: Connection) -> tuple[int, int]:
        from workstation.library.nearest import to_matrix

        ledger = self._read()
        with transaction(connection, write=False):
            state, retired = read_state(connection), _retired(connection)
            fresh = not self._is_sound(ledger, state)
            upto = 0 if fresh else ledger.upto
            query = "SELECT id, float16 FROM vectors WHERE id > ? ORDER BY id LIMIT ?"
            rows = connection.execute(query, (upto, BATCH)).fetchall()
            upto = rows[-1][0] if rows else upto
            left = connection.execute("SELECT count(*) FROM vectors WHERE id > ?", (upto,)).fetchone()[0]
        if fresh or not state.last_vector:
            ledger = self._discard(state, ledger)
        if state.last_vector:
            self._write(replace(ledger, dirty=True))
            try:
                collection = self._open(ledger, create=fresh)
                if fresh and self._server:
                    collection.drop_others(_prefix(state))
                if retired and not fresh:
                    collection.delete(retired)
                if rows:
                    collection.add([number for number, _ in rows], to_matrix([blob for _, blob in rows]))
            except ChromaFailed:
                self._close_collection()
                if self._server and not fresh:
                    # A server looks after its own files, and the batch can safely be sent again.
                    self._write(ledger)
                raise
            ledger = replace(ledger, upto=upto, writes=ledger.writes + 1, files=self._files(ledger.name))
            self._opened_at = (ledger.name, ledger.writes)
        self._write(ledger)
        with transaction(connection):
            connection.execute(f"DELETE FROM retired_vectors WHERE id IN ({id_list(retired)})")
        return len(rows), left

    def _discard(self, state: State, ledger: _Ledger) -> _Ledger:
        """Deletes the old index, unopened, and names the next."""
        self._close_collection()
        if self._folder.is_dir():
            # Windows keeps files that another process has open; they go at the next rebuild.
            shutil.rmtree(self._folder, ignore_errors=True)
        else:
            self._folder.unlink(missing_ok=True)
        if self._server and ledger.name and not state.last_vector:
            self._open(ledger, create=True).drop_others(_prefix(state), and_this=True)
            self._close_collection()
        name = _prefix(state) + secrets.token_hex(4) if state.last_vector else ""
        return _Ledger(name, self._server, state.epoch, 0, 0, False, "")

    def _check_server(self, connection: Connection, job: Job) -> None:
        """A server's files cannot be looked at, but it can be asked whether it still has everything."""
        with take_turn(self._lock, job):
            if not self._is_sound(ledger := self._read(), read_state(connection)):
                return
            try:
                self._close_collection()
                held = self._open(ledger, create=True).count()
            except ChromaFailed as error:
                raise self._failure(error) from error
            with transaction(connection, write=False):
                query = "SELECT count(*) FROM vectors WHERE id <= ?"
                if held < connection.execute(query, (ledger.upto,)).fetchone()[0]:
                    self._write(replace(ledger, dirty=True))

    def _is_sound(self, ledger: _Ledger, state: State) -> bool:
        return (
            bool(ledger.name)
            and not ledger.dirty
            and (ledger.server, ledger.epoch) == (self._server, state.epoch)
            and ledger.files == self._files(ledger.name)
        )

    def _open(self, ledger: _Ledger, *, create: bool = False) -> Collection:
        if self._collection is None or self._opened_at != (ledger.name, ledger.writes):
            self._close_collection()
            if not self._server:
                private_folder(self._folder / ledger.name)
            self._collection = Collection(self._server or self._folder / ledger.name, ledger.name, create=create)
            self._opened_at = (ledger.name, ledger.writes)
            atexit.register(self.close)
        return self._collection

    def _close_collection(self) -> None:
        collection, self._collection = self._collection, None
        if collection is not None:
            atexit.unregister(self.close)
            collection.close()

    def _files(self, name: str) -> str:
        lines = []
        for folder, _, names in os.walk(self._folder / name) if name and not self._server else ():
            for file in names:
                with suppress(FileNotFoundError):
                    info = os.stat(path := os.path.join(folder, file))
                    if info.st_mode & 0o077:
                        os.chmod(path, 0o600)
                        os.chmod(folder, 0o700)
                    lines.append(f"{file} {info.st_size} {info.st_mtime_ns}")
        return "\n".join(sorted(lines))

    def _record_files(self, ledger: _Ledger) -> None:
        if (files := self._files(ledger.name)) != ledger.files:
            self._write(replace(ledger, files=files))

    def _read(self) -> _Ledger:
        with transaction(self._ledger, write=False):
            return _Ledger(*self._ledger.execute("SELECT * FROM ledger").fetchone())

    def _write(self, ledger: _Ledger) -> None:
        with transaction(self._ledger):
            self._ledger.execute("DELETE FROM ledger")
            self._ledger.execute("INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(ledger))

    def _failure(self, error: ChromaFailed) -> StorageError:
        safe = "The text and the vectors are stored, and can be searched."
        if self._server:
            message = f"The Chroma server at {self._server} failed: {str(error).rstrip('.')}. {safe}"
            return StorageError(message, "Start it, or correct library.chroma_url, and run: workstation sync")
        message = f"Chroma cannot write its index in {self._folder}: {str(error).rstrip('.')}. {safe}"
        return StorageError(message, "If the disk is full, free some space. Then run: workstation sync")


def _prefix(state: State) -> str:
    return f"workstation-{state.identity}-"


def _retired(connection: Connection) -> list[int]:
    with transaction(connection, write=False):
        return [number for (number,) in connection.execute("SELECT id FROM retired_vectors LIMIT ?", (BATCH,))]


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Ctrl-C or a polite kill waits for the batch, which saves a rebuild."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, frame: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
