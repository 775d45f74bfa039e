"""One library on disk: a folder with its SQLite file, its locks and its Chroma index."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from workstation.core.settings.library import LibrarySettings
from workstation.library.schema import MIGRATIONS
from workstation.store import database

if TYPE_CHECKING:
    from workstation.library.vector_index import VectorIndex

FILE = "library.db"


@dataclass(frozen=True, slots=True)
class State:
    identity: str
    revision: int
    embedder: str | None
    epoch: str
    references_applied: str
    needs_scrub: bool
    last_vector: int


def read_state(connection: Connection) -> State:
    with database.transaction(connection, write=False):
        row = connection.execute(
            "SELECT identity, revision, embedder, epoch, references_applied, needs_scrub,"
            " (SELECT coalesce(max(id), 0) FROM vectors) FROM state"
        ).fetchone()
    return State(*row)


class Library:
    """Opens the library in `folder`, or creates it. A cache has no Chroma index."""

    def __init__(self, folder: Path, settings: LibrarySettings, *, is_cache: bool = False, ca_file: str = "") -> None:
        self.folder = folder
        self.settings = settings
        self.is_cache = is_cache
        self._ca_file = ca_file
        self.writer = database.connect(folder / FILE, MIGRATIONS)
        # A connection of its own, so that a search never waits for this process's indexing.
        self.reader = self.writer if is_cache else database.connect(folder / FILE, MIGRATIONS)
        # A cache lives as long as the views of it, and they are never closed.
        self._closers = [weakref.finalize(self, connection.close) for connection in (self.reader, self.writer)]

    @cached_property
    def index(self) -> VectorIndex:
        from workstation.library.vector_index import VectorIndex

        return VectorIndex(self.folder, self.settings.chroma_url, self._ca_file)

    def close(self) -> None:
        if "index" in vars(self):
            self.index.close()
        with self.writer.lock, self.reader.lock:
            for close in self._closers:
                close()
