"""Remembers the encoders' results: always in memory, and in a file if the settings name one."""

import hashlib
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from workstation.core.errors import SettingsError

FORMAT = 1
# About 35 MB when all are vectors, and more than a deep run scores.
MEMORY_ENTRIES = 20_000
_KEYS_A_QUERY = 500
_BUSY_SECONDS = 60


def cache_key(model: str, texts: Sequence[str]) -> bytes:
    digest = hashlib.blake2b(digest_size=16)
    for part in (model, *texts):
        encoded = part.encode(errors="surrogatepass")
        digest.update(len(encoded).to_bytes(8) + encoded)
    return digest.digest()


class ScoreCache:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._memory: OrderedDict[bytes, bytes] = OrderedDict()
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        with self._lock:
            found = {key: self._memory[key] for key in keys if key in self._memory}
            missing = [key for key in keys if key not in found] if self._path else []
            for start in range(0, len(missing), _KEYS_A_QUERY):
                some = missing[start : start + _KEYS_A_QUERY]
                with self._file() as file:
                    marks = ",".join("?" * len(some))
                    found.update(file.execute(f"SELECT key, value FROM scores WHERE key IN ({marks})", some))
            self._remember(found)
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        with self._lock:
            self._remember(values)
            if self._path:
                with self._file() as file, file:
                    file.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", values.items())

    def forget(self) -> None:
        with self._lock:
            self._memory.clear()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _remember(self, values: Mapping[bytes, bytes]) -> None:
        for key, value in values.items():
            self._memory[key] = value
            self._memory.move_to_end(key)
        while len(self._memory) > MEMORY_ENTRIES:
            self._memory.popitem(last=False)

    @contextmanager
    def _file(self) -> Iterator[sqlite3.Connection]:
        assert self._path
        try:
            self._connection = self._connection or _open(self._path)
            yield self._connection
        except (sqlite3.DatabaseError, OSError) as error:
            raise SettingsError(
                f"Cannot use {self._path} as the score cache: {error}.", "Name another file in models.score_cache."
            ) from error


def _open(path: Path) -> sqlite3.Connection:
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
    try:
        # SQLite does not wait for its turn when it switches a file to WAL.
        with FileLock(f"{path}.lock"):
            tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            if tables not in ([], ["scores"]) or connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise sqlite3.DatabaseError("it holds other data, or is from a newer version")
            if not tables:
                connection.execute("PRAGMA journal_mode = WAL")
                connection.execute(f"PRAGMA user_version = {FORMAT}")
                connection.execute("CREATE TABLE scores (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
        connection.execute("PRAGMA synchronous = NORMAL")
    except sqlite3.DatabaseError:
        connection.close()
        raise
    return connection
