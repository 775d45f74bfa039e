import os
import sqlite3
import threading
from contextlib import closing

import pytest

from workstation.core.errors import WorkstationError
from workstation.store.database import DamagedFile, Migration, StorageError, connect, transaction

FIRST = Migration("notes", "CREATE TABLE notes (text TEXT DEFAULT 'a; b'); -- a comment; with a semicolon\n")
SECOND = Migration("pages", "ALTER TABLE notes ADD COLUMN page INTEGER DEFAULT 1")


def test_a_later_migration_keeps_the_rows(tmp_path):
    with closing(connect(tmp_path / "a.db", [FIRST])) as old:
        old.execute("INSERT INTO notes DEFAULT VALUES")
    with closing(connect(tmp_path / "a.db", [FIRST, SECOND])) as new:
        assert new.execute("SELECT * FROM notes").fetchall() == [("a; b", 1)]


def test_a_migration_that_fails_changes_nothing(tmp_path):
    connect(tmp_path / "a.db", [FIRST]).close()
    with pytest.raises(sqlite3.OperationalError):
        connect(tmp_path / "a.db", [FIRST, Migration("broken", "CREATE TABLE half (a); NONSENSE")])
    with closing(connect(tmp_path / "a.db", [FIRST])) as connection:
        assert connection.execute("SELECT name FROM sqlite_master").fetchall() == [("notes",)]


def test_a_newer_file_is_refused_untouched(tmp_path):
    path = tmp_path / "a.db"
    connect(path, [FIRST, SECOND]).close()
    before = path.read_bytes(), path.stat().st_mtime_ns
    with pytest.raises(WorkstationError, match=r"newer version.*Upgrade"):
        connect(path, [FIRST])
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert os.listdir(tmp_path) == ["a.db"]


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    (tmp_path / "a.db").write_bytes(b"not a database, " * 100)
    with pytest.raises(DamagedFile, match=r"a\.db is damaged"):
        connect(tmp_path / "a.db", [FIRST])
    assert (tmp_path / "a.db").read_bytes() == b"not a database, " * 100


def test_a_file_where_a_folder_should_be_is_explained(tmp_path):
    (tmp_path / "home").write_text("a file")
    with pytest.raises(StorageError, match="WORKSTATION_HOME"):
        connect(tmp_path / "home" / "libraries" / "a.db", [FIRST])


def test_a_full_disk_is_explained_and_rolled_back(tmp_path):
    with closing(connect(tmp_path / "a.db", [FIRST])) as connection:
        connection.execute("PRAGMA max_page_count = 5")
        with pytest.raises(StorageError, match=r"is full.*Free some space"), transaction(connection):
            connection.executemany("INSERT INTO notes VALUES (?)", [("small",), ("large" * 100_000,)])
        assert connection.execute("SELECT count(*) FROM notes").fetchone() == (0,)


def test_threads_create_the_file_together_and_share_connections(tmp_path):
    def count_up(connection):
        for _ in range(50):
            with transaction(connection):
                (rows,) = connection.execute("SELECT count(*) FROM notes").fetchone()
                connection.execute("INSERT INTO notes VALUES (?)", (rows,))

    def open_and_share():
        with closing(connect(tmp_path / "a.db", [FIRST])) as connection:
            run_all([threading.Thread(target=count_up, args=(connection,)) for _ in range(2)])

    def run_all(threads):
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    run_all([threading.Thread(target=open_and_share) for _ in range(3)])
    with closing(connect(tmp_path / "a.db", [FIRST])) as connection:
        assert connection.execute("SELECT count(DISTINCT text) FROM notes").fetchone() == (300,)
