"""Public replies, kept for a while so that the next run need not ask again."""

import hashlib
import threading
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

from workstation.store.database import Connection, DamagedFile, Migration, connect, transaction

FILE = "web-cache.sqlite3"
MIGRATIONS = (
    Migration(
        "replies",
        """
        CREATE TABLE replies (
            key TEXT PRIMARY KEY, fetched REAL NOT NULL, url TEXT NOT NULL, media_type TEXT NOT NULL, body BLOB NOT NULL
        );
        CREATE INDEX replies_by_age ON replies (fetched);
        """,
    ),
)


@dataclass(frozen=True, slots=True)
class Reply:
    url: str
    """After any redirects."""
    media_type: str
    body: bytes
    fetched: float
    private: bool = False
    """It came by way of a host on the user's own network, other than the source's."""
    storable: bool = True


class Cache:
    def __init__(self, path: Path, hours: float) -> None:
        self._path, self._seconds = path, hours * 3600
        self._open: Connection | None = None
        self._lock = threading.Lock()

    def get(self, key: object) -> Reply | None:
        if not self._path.exists():
            return None
        sql = "SELECT url, media_type, body, fetched FROM replies WHERE key = ? AND fetched > ?"
        with self._lock, transaction(self._connection(), write=False) as db:
            row = db.execute(sql, (_digest(key), time.time() - self._seconds)).fetchone()
        return Reply(row[0], row[1], zlib.decompress(row[2]), row[3], storable=False) if row else None

    def put(self, key: object, reply: Reply) -> None:
        if self._seconds and reply.storable and not reply.private:
            row = (_digest(key), reply.fetched, reply.url, reply.media_type, zlib.compress(reply.body, 1))
            with self._lock, transaction(self._connection()) as db:
                db.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?)", row)

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open.close()
                self._open = None

    def _connection(self) -> Connection:
        if self._open is None:
            try:
                self._open = connect(self._path, MIGRATIONS)
            except DamagedFile:
                self._path.unlink()
                self._open = connect(self._path, MIGRATIONS)
            with transaction(self._open) as db:
                db.execute("DELETE FROM replies WHERE fetched <= ?", (time.time() - self._seconds,))
        return self._open


def _digest(key: object) -> str:
    return hashlib.sha256(ascii(key).encode()).hexdigest()
