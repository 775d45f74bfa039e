"""What is known of a library's Chroma index, so that it can be judged without being opened.

It is a file of its own, so that a search never waits for a writer of the library.
"""

import os
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from workstation.store.database import DamagedFile, Migration, connect, transaction

_MIGRATIONS = (
    Migration(
        "ledger",
        """CREATE TABLE ledger (name TEXT, server TEXT, epoch TEXT, upto INTEGER, writes INTEGER, dirty INTEGER,
                                files TEXT);
           INSERT INTO ledger VALUES ('', '', '', 0, 0, 0, '');""",
    ),
    Migration("notice a library that was restored", "ALTER TABLE ledger ADD COLUMN revision INTEGER DEFAULT 0"),
)


@dataclass(frozen=True, slots=True)
class Record:
    name: str
    """Of the collection, and of its folder. Empty if there is none."""
    server: str
    epoch: str
    upto: int = 0
    """Chroma holds the vectors with ids up to this one."""
    writes: int = 0
    """By this count other processes know to reopen."""
    dirty: bool = False
    """Committed before each write, and cleared after it."""
    files: str = ""
    """The size and time of each of Chroma's files, as they were when its lock was last released."""
    revision: int = 0
    """The library's, at the last write."""


class Ledger:
    def __init__(self, path: Path) -> None:
        try:
            self._connection = connect(path, _MIGRATIONS)
        except DamagedFile:
            for suffix in ("", "-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            self._connection = connect(path, _MIGRATIONS)
        # The dirty mark must be on the disk before Chroma writes, even if the power fails.
        self._connection.execute("PRAGMA synchronous = FULL")

    def read(self) -> Record:
        with transaction(self._connection, write=False):
            return Record(*self._connection.execute("SELECT * FROM ledger").fetchone())

    def write(self, record: Record) -> None:
        with transaction(self._connection):
            self._connection.execute("DELETE FROM ledger")
            self._connection.execute("INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(record))

    def close(self) -> None:
        self._connection.close()


def seal(index: Path) -> str:
    """The value for `Record.files`. On the way it makes private the files that Chroma has created for all to read."""
    lines = []
    for folder, _, names in os.walk(index):
        for name in names:
            with suppress(OSError):
                info = os.stat(path := os.path.join(folder, name))
                lines.append(f"{name} {info.st_size} {info.st_mtime_ns}")
                if info.st_mode & 0o077:
                    os.chmod(path, 0o600)
                    os.chmod(folder, 0o700)
    return "\n".join(sorted(lines))
