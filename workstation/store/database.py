"""Opens the SQLite files: private, migrated, and safe to share between threads and processes."""

import errno
import os
import sqlite3
import stat
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from workstation.core.errors import WorkstationError

BUSY_SECONDS = 120.0
"""How long to wait for another writer. The longest write, compacting a library after `remove`, takes less."""

_FULL = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}


class StorageError(WorkstationError):
    """The disk or a file on it stands in the way. What was committed before is intact."""


class DamagedFile(StorageError):
    """A file is not the SQLite database that it should be."""


@dataclass(frozen=True, slots=True)
class Migration:
    """One step of a schema. Its number is its position, so released steps are never edited or reordered."""

    name: str
    sql: str


class Connection(sqlite3.Connection):
    """Threads may share it: `transaction` lets one in at a time."""

    path: Path
    lock: threading.RLock
    is_read_only = False


def connect(path: Path, migrations: Sequence[Migration]) -> Connection:
    """Opens or creates the file, in autocommit mode, and applies the migrations that it lacks."""
    with storage_errors(path):
        if path.exists() and not is_writable(path):
            return _connect_to_read(path, migrations)
        private_folder(path.parent)
        if not path.exists():
            # SQLite gives the journal the permissions of this file. Closing a descriptor drops the process's
            # POSIX locks on a file, so one that already exists is left alone.
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        connection = _open(path)
        try:
            version = _version(connection, migrations)
            _configure(connection)
            if version < len(migrations):
                _migrate(connection, migrations)
        except BaseException:
            connection.close()
            raise
    return connection


def is_writable(path: Path) -> bool:
    """Whether the file can be written or made, with its journal beside it."""
    folder = next(one for one in path.parents if one.exists())
    return os.access(folder, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))


def _connect_to_read(path: Path, migrations: Sequence[Migration]) -> Connection:
    # With no log beside it nobody has it open, and SQLite must be told so, or it would try to make one.
    has_log = path.with_name(f"{path.name}-wal").exists()
    connection = _open(path, read_only_uri(path) + "&immutable=1" * (not has_log))
    connection.is_read_only = True
    try:
        if _version(connection, migrations) < len(migrations):
            raise _cannot_write(path, "it is of an earlier format, and cannot be written to bring it up to date")
    except BaseException:
        connection.close()
        raise
    return connection


def read_only_uri(path: PurePath) -> str:
    """SQLite takes no host in an address, so that of a Windows share goes into its path."""
    uri = path.as_uri()
    return f"{uri if uri.startswith('file:///') else uri.replace('file:', 'file://', 1)}?mode=ro"


def connect_in_memory(migrations: Sequence[Migration]) -> Connection:
    """A database that leaves nothing on the disk, and ends with its connection."""
    connection = _open(Path(":memory:"))
    _configure(connection)
    _migrate(connection, migrations)
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection, *, write: bool = True) -> Iterator[sqlite3.Connection]:
    """All or nothing. With `write=False` it is a consistent snapshot that blocks no writer. It may be nested."""
    assert isinstance(connection, Connection), "open the file with connect()"
    with connection.lock, storage_errors(connection.path):
        if connection.in_transaction:
            yield connection
            return
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield connection
            connection.commit()
        except BaseException:
            connection.rollback()
            raise


def compact(connection: Connection) -> bool:
    """Rewrites the file without its deleted data. False if a reader kept old pages alive in the journal."""
    with connection.lock, storage_errors(connection.path):
        connection.execute("VACUUM")
        return empty_journal(connection)


def empty_journal(connection: Connection) -> bool:
    """Moves the write-ahead log into the file, so that deleted rows do not linger there."""
    with connection.lock, storage_errors(connection.path):
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def private_folder(folder: Path) -> None:
    """Creates a folder, and the missing ones above it, for their owner only."""
    if not folder.is_dir():
        private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def close_to_others(folder: Path) -> None:
    """Makes a folder private that the user may have created, unless it is plainly meant for more than this program."""
    with storage_errors(folder):
        private_folder(folder)
    mode = folder.stat().st_mode
    if mode & 0o077 and not mode & stat.S_ISVTX and folder.resolve() != Path(os.path.expanduser("~")).resolve():
        # Someone else's folder, or a drive without permissions. What is created in it is private all the same.
        with suppress(OSError):
            folder.chmod(0o700)


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Puts the failures of the disk into words. Mistakes in SQL are bugs, and pass through."""
    try:
        yield
    except sqlite3.Error as error:
        if (explained := _explain(getattr(error, "sqlite_errorcode", 0) & 0xFF, path)) is None:
            raise
        raise explained from error
    except OSError as error:
        if error.errno in _FULL:
            raise _disk_full(path) from error
        if error.errno in (errno.EACCES, errno.EROFS, errno.EEXIST, errno.ENOTDIR, errno.EPERM):
            raise _cannot_write(Path(error.filename or path), error.strerror or "") from error
        raise


def _explain(code: int, path: Path) -> StorageError | None:
    if code == sqlite3.SQLITE_FULL:
        return _disk_full(path)
    if code == sqlite3.SQLITE_IOERR:
        # A quota or a size limit reaches SQLite as a plain write error.
        return StorageError(
            f"Cannot write {path}: the disk is full or failing.",
            "Free some space and run the command again; it goes on where it stopped.",
        )
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return DamagedFile(f"{path} is damaged.", "Restore it from a backup, or move it away to start afresh.")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return StorageError(f"Another program keeps {path} locked.", "Try again when it has finished.")
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return _cannot_write(path, "it cannot be opened for writing")
    return None


def _disk_full(path: Path) -> StorageError:
    return StorageError(
        f"The disk that holds {path} is full.",
        "Free some space and run the command again; it goes on where it stopped.",
    )


def _cannot_write(path: Path, cause: str) -> StorageError:
    return StorageError(
        f"Cannot use {path}: {cause.lower()}.", "Check its permissions, or set WORKSTATION_HOME to another folder."
    )


def _open(path: Path, uri: str = "") -> Connection:
    # Python's statement cache is not safe when threads share a connection.
    connection = sqlite3.connect(
        uri or path,
        BUSY_SECONDS,
        uri=bool(uri),
        isolation_level=None,
        check_same_thread=False,
        factory=Connection,
        cached_statements=0,
    )
    connection.path, connection.lock = path, threading.RLock()
    # SQLite's own `lower` knows only ASCII.
    connection.create_function("casefold", 1, str.casefold, deterministic=True)
    return connection


def _version(connection: Connection, migrations: Sequence[Migration]) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise WorkstationError(
            f"{connection.path} was written by a newer version of the workstation "
            f"(format {version}; this one reads up to {len(migrations)}), and was left untouched.",
            "Upgrade the workstation.",
        )
    return version


def _configure(connection: Connection) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            # Where the file system cannot share memory, SQLite keeps its rollback journal and says so.
            mode = connection.execute("PRAGMA journal_mode = WAL").fetchone()[0]
            break
        except sqlite3.OperationalError as error:
            # This is the one statement that does not wait by itself when two processes create the file together.
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    # With a write-ahead log, NORMAL may lose the last commits in a power cut, but never damages the file.
    connection.execute(f"PRAGMA synchronous = {'NORMAL' if mode == 'wal' else 'FULL'}")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_size_limit = 16777216")


def _migrate(connection: Connection, migrations: Sequence[Migration]) -> None:
    with transaction(connection):
        # Asked again under the write lock: another process may have just done the work.
        for migration in migrations[_version(connection, migrations) :]:
            for statement in _statements(migration.sql):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit, and a migration must be all or nothing."""
    pending = ""
    for piece in script.split(";"):
        pending += piece + ";"
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""
    if pending:
        yield pending
