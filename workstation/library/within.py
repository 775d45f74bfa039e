"""`--in PATH`: finds who holds the path, or reads it into the cache."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from workstation.core.errors import WorkstationError
from workstation.core.scorers import Scorers
from workstation.library import embedding, sync
from workstation.library.cache import Cache
from workstation.library.control import Job, try_lock
from workstation.library.library import Library, read_state
from workstation.library.paths import is_under, is_under_any
from workstation.library.plan import make_plan
from workstation.library.roots import follow, read_excluded, read_roots
from workstation.library.sync import Changes


def from_holder(holders: Iterable[Library], path: str, home: Path, job: Job) -> tuple[Library, Changes] | None:
    """The first library that follows `path` and is current there, or can be made so without waiting."""
    for library in holders:
        if not _holds(library, path):
            continue
        plan = make_plan(library, [path], home, "nothing", job)
        if plan.is_current:
            return library, sync.summarise(library, plan, Changes())
        with try_lock(library.folder / sync.CATALOGUE_LOCK, 0) as held:
            if held and read_state(library.writer).revision == plan.revision:
                return library, sync.carry_out(library, plan, job)
    return None


def into_cache(cache: Cache, path: str, home: Path, job: Job) -> tuple[Library, Changes]:
    library = cache.open(path)
    follow(library.writer, [path], vectors=True)
    return library, sync.update(library, [path], home, job, "skipped")


def embed_if_small(library: Library, path: str, encoders: Callable[[], Scorers], job: Job) -> None:
    """A large folder is searched by keyword at once. `add` gives it vectors."""
    if embedding.count_passages(library.writer, path) <= library.settings.embed_within_up_to:
        embedding.adopt_embedder(library.writer, encoders())
        embedding.embed_under(library, [path], encoders(), job)


def require_documents(library: Library, path: str, changes: Changes, cache: Cache) -> None:
    if not embedding.count_passages(library.reader, path):
        cache.delete(path)
        raise _nothing_to_read(path, changes)


def _nothing_to_read(path: str, changes: Changes) -> WorkstationError:
    unread = changes.skipped + changes.warnings
    if not unread:
        return WorkstationError(f"There are no documents in {path}.", "Give a folder that holds some.")
    if not os.path.isdir(path):
        return WorkstationError(f"{path} {unread[0].reason}.", "Give another file or folder.")
    causes = "; ".join(f"{os.path.basename(note.path)} {note.reason}" for note in unread[:3])
    more = f"; and {len(unread) - 3} more" if len(unread) > 3 else ""
    return WorkstationError(f"Nothing in {path} could be read: {causes}{more}.", "Give another file or folder.")


def _holds(library: Library, path: str) -> bool:
    connection = library.reader
    if not any(is_under(path, root.path) for root in read_roots(connection)):
        return False
    # A folder that the library ignores must not join it by this road.
    return not is_under_any(path, read_excluded(connection)) and bool(embedding.documents_under(connection, [path]))
