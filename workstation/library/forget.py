"""Takes files out of a library, and their text out of its file."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from workstation.core.progress import Progress
from workstation.library import catalogue
from workstation.library.cache import Cache
from workstation.library.control import Job, Meter, take_turn
from workstation.library.library import Library, read_state
from workstation.library.paths import UNDER, bounds, is_under, spellings
from workstation.library.roots import read_roots
from workstation.library.sync import CATALOGUE_LOCK
from workstation.store.database import StorageError, compact, transaction


def files_under(library: Library, top: str) -> list[str]:
    with transaction(library.reader, write=False) as connection:
        rows = connection.execute(f"SELECT path FROM files WHERE {UNDER} ORDER BY path", bounds(top)).fetchall()
    return [os.fsdecode(path) for (path,) in rows]


def known_as(library: Library, path: str | Path) -> str | None:
    """The library's name for a place that it has a record of, or that lies in one of its folders."""
    names = spellings(path)
    with transaction(library.reader, write=False) as connection:
        for name in names:
            for table in ("files", "roots", "excluded", "unreachable"):
                if connection.execute(f"SELECT 1 FROM {table} WHERE {UNDER}", bounds(name)).fetchone():
                    return name
    # A file that was deleted and synced has no record, but traces of its text may remain to be erased.
    roots = read_roots(library.reader)
    return next((name for name in names if any(is_under(name, root.path) for root in roots)), None)


def caches_holding(cache: Cache, top: str) -> list[str]:
    return [path for path in cache.overlapping(top) if is_under(path, top) or files_under(cache.open(path), top)]


def forget(library: Library, tops: Sequence[str], job: Job) -> list[str]:
    """Returns the files that went. One inside a followed folder is left out from now on."""
    with take_turn(library.folder / CATALOGUE_LOCK, job):
        paths = list(dict.fromkeys(path for top in tops for path in files_under(library, top)))
        meter = Meter(job, "Removing", len(paths), "files")
        with transaction(library.writer) as connection:
            for top in tops:
                for table in ("roots", "excluded", "unreachable"):
                    connection.execute(f"DELETE FROM {table} WHERE {UNDER}", bounds(top))
            roots = read_roots(connection)
            for top in tops:
                if (os.path.lexists(top) or files_under(library, top)) and any(is_under(top, r.path) for r in roots):
                    connection.execute("INSERT OR IGNORE INTO excluded VALUES (?)", (os.fsencode(top),))
            for path in paths:
                catalogue.drop_file(connection, path)
                meter.advance()
            connection.execute("UPDATE state SET needs_scrub = 1, revision = revision + 1")
    scrub(library, job)
    if read_state(library.writer).embedder:
        # Chroma holds no text, and searches pass over its leftover vectors, so a failure here can wait for a sync.
        with suppress(StorageError):
            library.index.catch_up(library.writer, job)
    return paths


def scrub(library: Library, job: Job) -> None:
    """Finishes a removal, also one that was interrupted."""
    if not read_state(library.writer).needs_scrub:
        return
    with take_turn(library.folder / CATALOGUE_LOCK, job):
        job.on_progress(Progress("Erasing", detail="rewriting the library without the removed text"))
        # FTS5 only marks a word as deleted, until its index is merged.
        with transaction(library.writer) as connection:
            for table in ("passage_words", "document_words"):
                connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        if not compact(library.writer):
            raise StorageError(
                "The files are removed, but another program is reading the library and keeps their text on the disk.",
                "Close it, and run: workstation sync",
            )
        with transaction(library.writer) as connection:
            connection.execute("UPDATE state SET needs_scrub = 0")
