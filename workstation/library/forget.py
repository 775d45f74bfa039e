"""Takes files out of a library, and their text out of its file."""

import os
from collections.abc import Sequence
from contextlib import suppress

from workstation.core.progress import Progress
from workstation.library import catalogue
from workstation.library.control import Job, Meter, take_turn
from workstation.library.library import Library, read_state
from workstation.library.paths import UNDER, bounds, is_under
from workstation.library.roots import read_roots
from workstation.library.sync import CATALOGUE_LOCK
from workstation.store.database import StorageError, compact, transaction


def files_under(library: Library, top: str) -> list[str]:
    with transaction(library.reader, write=False) as connection:
        rows = connection.execute(f"SELECT path FROM files WHERE {UNDER} ORDER BY path", bounds(top)).fetchall()
    return [os.fsdecode(path) for (path,) in rows]


def follows(library: Library, top: str) -> bool:
    """Whether `top` lies in one of the library's roots, or holds one."""
    return any(is_under(top, root.path) or is_under(root.path, top) for root in read_roots(library.reader))


def knows(library: Library, top: str) -> bool:
    """Whether the library has any record at or under `top`."""
    with transaction(library.reader, write=False) as connection:
        return any(
            connection.execute(f"SELECT 1 FROM {table} WHERE {UNDER}", bounds(top)).fetchone()
            for table in ("files", "roots", "excluded", "unreachable")
        )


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
                if any(is_under(top, root.path) for root in roots):
                    connection.execute("INSERT OR IGNORE INTO excluded VALUES (?)", (os.fsencode(top),))
            for path in paths:
                catalogue.drop_file(connection, path)
                meter.advance()
            connection.execute("UPDATE state SET needs_scrub = 1, revision = revision + 1")
    scrub(library, job)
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


def from_index(library: Library, job: Job) -> None:
    """Chroma holds no text, and searches pass over its leftover vectors, so a failure here can wait for a sync."""
    if read_state(library.writer).embedder:
        with suppress(StorageError):
            library.index.catch_up(library.writer, job)
