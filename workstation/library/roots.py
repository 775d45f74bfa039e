"""The files and folders that a library follows, and the places inside them that it leaves out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from workstation.library.paths import UNDER, bounds
from workstation.library.walk import volume_of
from workstation.store.database import transaction


@dataclass(frozen=True, slots=True)
class Root:
    path: str
    is_folder: bool
    vectors: bool
    """False if it was added with `--no-vectors`."""
    volume: str


def read_roots(connection: Connection) -> list[Root]:
    with transaction(connection, write=False):
        rows = connection.execute("SELECT path, is_folder, vectors, volume FROM roots ORDER BY path").fetchall()
    return [Root(os.fsdecode(path), bool(folder), bool(vectors), volume) for path, folder, vectors, volume in rows]


def read_excluded(connection: Connection) -> set[str]:
    with transaction(connection, write=False):
        return {os.fsdecode(path) for (path,) in connection.execute("SELECT path FROM excluded")}


def follow(connection: Connection, paths: Sequence[str], *, vectors: bool) -> None:
    with transaction(connection):
        for path in paths:
            stored, is_folder = os.fsencode(path), os.path.isdir(path)
            connection.execute(
                "INSERT INTO roots VALUES (?, ?, ?, ?) ON CONFLICT (path) DO UPDATE SET is_folder = excluded.is_folder",
                (stored, is_folder, vectors, volume_of(path)),
            )
            connection.execute(f"UPDATE roots SET vectors = ? WHERE {UNDER}", (vectors, *bounds(path)))
            connection.execute("DELETE FROM excluded WHERE path = ?", (stored,))


def want_all_vectors(connection: Connection) -> None:
    with transaction(connection):
        connection.execute("UPDATE roots SET vectors = 1")
