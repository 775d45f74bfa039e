"""Keeps Chroma in step with the vectors in SQLite, and never trusts an index that may be damaged.

Chroma has no lock, its readers write, and opening a damaged index can crash the process. So every call is made
under one exclusive lock, and is recorded in the ledger. An index that was left in mid-write, or whose files are not
as recorded, is never opened again: a new one is built.
"""

from __future__ import annotations

import atexit
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from workstation.library.chroma import ChromaFailed, Collection
from workstation.library.control import CHROMA_LOCK, POLL_SECONDS, Job, Meter, take_turn, try_lock
from workstation.library.ledger import Ledger, Record, seal
from workstation.library.library import State, read_state
from workstation.library.records import id_list
from workstation.store.database import StorageError, private_folder, storage_errors, transaction

if TYPE_CHECKING:
    from workstation.core.scorers import Vectors

BATCH = 2000
"""Vectors a write: about a second under the lock, and far below Chroma's limit of 5,461."""
WAIT_SECONDS_A_VECTOR = 1e-5
"""A search waits for the lock about as long as it would take to load the stored vectors and compare them itself."""
RETRY_SERVER_SECONDS = 60.0
"""After a server has failed, searches leave it alone for this long, so that each does not wait for it in turn."""


@dataclass
class _Client:
    collection: Collection | None = None
    opened_at: tuple[str, int] = ("", 0)


# One for each index in this process. Chroma shares its state between clients, so a second would keep the first stale.
_CLIENTS: dict[Path, _Client] = {}


class VectorIndex:
    def __init__(self, library_folder: Path, server: str | None, ca_file: str = "") -> None:
        self._ca_file = ca_file
        self._folder = library_folder / "chroma"
        self._lock = library_folder / CHROMA_LOCK
        self._server = server or ""
        self._client = _CLIENTS.setdefault(self._folder.resolve(), _Client())
        self._server_failed_at = -RETRY_SERVER_SECONDS
        self._ledger = Ledger(library_folder / "chroma-ledger.db")

    def is_current(self, connection: Connection) -> bool:
        """Whether there is nothing to write. This does not open Chroma."""
        state, record = read_state(connection), self._ledger.read()
        if not state.last_vector:
            return not record.name
        return self._is_sound(record, state) and record.upto >= state.last_vector and not _retired(connection)

    def catch_up(self, connection: Connection, job: Job, *, whole_batches: bool = False) -> None:
        """Writes what Chroma lacks, rebuilding it if need be. The lock is released between batches."""
        if whole_batches and read_state(connection).last_vector - self._ledger.read().upto < BATCH:
            return
        if self._server and self._ledger.read().name:
            self._check_server(connection, job)
        meter, failures = None, 0
        while not self.is_current(connection):
            try:
                with take_turn(self._lock, job), _signals_deferred(), storage_errors(self._folder):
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
            if not held or not self._is_sound(record := self._ledger.read(), state):
                return None
            try:
                with _signals_deferred():
                    found = self._open(record).nearest(vector, limit)
                    self._record_files(record)
                return found, record.upto
            except ChromaFailed:
                self._close_collection()
                if self._server:
                    self._server_failed_at = time.monotonic()
                else:
                    self._ledger.write(replace(record, dirty=True))
        return None

    def distrust(self) -> None:
        """Has the index rebuilt: it gave an answer that the stored vectors contradict."""
        with suppress(StorageError), take_turn(self._lock, Job()):
            self._ledger.write(replace(self._ledger.read(), dirty=True))

    def notice_rollback(self, connection: Connection) -> None:
        """A library that is older than its index, after a restore or a power cut, would use its ids a second time."""
        record = self._ledger.read()
        with transaction(connection, write=False):
            (issued,) = connection.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'vectors'").fetchone()
            older = issued < record.upto or read_state(connection).revision < record.revision
        if older:
            self.distrust()

    def close(self) -> None:
        atexit.unregister(self.close)
        if self._client.collection is not None:
            with suppress(StorageError), take_turn(self._lock, Job()):
                record = self._ledger.read()
                untouched = self._files(record.name) == record.files
                self._close_collection()
                if untouched:
                    self._record_files(record)
        self._ledger.close()

    def _write_batch(self, connection: Connection) -> tuple[int, int]:
        from workstation.library.nearest import to_matrix

        record = self._ledger.read()
        with transaction(connection, write=False):
            state, retired = read_state(connection), _retired(connection)
            fresh = not self._is_sound(record, state)
            upto = 0 if fresh else record.upto
            query = "SELECT id, float16 FROM vectors WHERE id > ? ORDER BY id LIMIT ?"
            rows = connection.execute(query, (upto, BATCH)).fetchall()
            upto = rows[-1][0] if rows else upto
            left = connection.execute("SELECT count(*) FROM vectors WHERE id > ?", (upto,)).fetchone()[0]
        if fresh or not state.last_vector:
            record = self._discard(state, record)
        if state.last_vector:
            self._ledger.write(replace(record, dirty=True))
            try:
                collection = self._open(record, create=fresh)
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
                    self._ledger.write(record)
                raise
            files = self._files(record.name)
            record = replace(record, upto=upto, writes=record.writes + 1, files=files, revision=state.revision)
            self._client.opened_at = (record.name, record.writes)
        self._ledger.write(record)
        with transaction(connection):
            connection.execute(f"DELETE FROM retired_vectors WHERE id IN ({id_list(retired)})")
        return len(rows), left

    def _discard(self, state: State, record: Record) -> Record:
        """Deletes the old index, unopened, and names the next."""
        self._close_collection()
        if self._folder.is_dir():
            # Windows keeps files that another process has open; they go at the next rebuild.
            shutil.rmtree(self._folder, ignore_errors=True)
        else:
            self._folder.unlink(missing_ok=True)
        if self._server and record.name and not state.last_vector:
            self._open(record, create=True).drop_others(_prefix(state), and_this=True)
            self._close_collection()
        name = _prefix(state) + secrets.token_hex(4) if state.last_vector else ""
        return Record(name, self._server, state.epoch)

    def _check_server(self, connection: Connection, job: Job) -> None:
        """A server's files cannot be looked at, but it can be asked whether it still has everything."""
        with take_turn(self._lock, job):
            if not self._is_sound(record := self._ledger.read(), read_state(connection)):
                return
            try:
                self._close_collection()
                held = self._open(record, create=True).count()
            except ChromaFailed as error:
                raise self._failure(error) from error
            with transaction(connection, write=False):
                query = "SELECT count(*) FROM vectors WHERE id <= ?"
                if held < connection.execute(query, (record.upto,)).fetchone()[0]:
                    self._ledger.write(replace(record, dirty=True))

    def _is_sound(self, record: Record, state: State) -> bool:
        return (
            bool(record.name)
            and not record.dirty
            and (record.server, record.epoch) == (self._server, state.epoch)
            and record.revision <= state.revision
            and record.files == self._files(record.name)
        )

    def _open(self, record: Record, *, create: bool = False) -> Collection:
        if self._client.collection is None or self._client.opened_at != (record.name, record.writes):
            self._close_collection()
            if not self._server:
                private_folder(self._folder / record.name)
            self._client.collection = Collection(
                self._server or self._folder / record.name, record.name, create=create, ca_file=self._ca_file
            )
            self._client.opened_at = (record.name, record.writes)
            # Closing touches Chroma's files, which must be recorded even if a script forgets to close.
            atexit.unregister(self.close)
            atexit.register(self.close)
        return self._client.collection

    def _close_collection(self) -> None:
        collection, self._client.collection = self._client.collection, None
        if collection is not None:
            collection.close()

    def _files(self, name: str) -> str:
        return seal(self._folder / name) if name and not self._server else ""

    def _record_files(self, record: Record) -> None:
        if (files := self._files(record.name)) != record.files:
            self._ledger.write(replace(record, files=files))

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
