"""`add` and `sync` from end to end: keywords first, so that the library can be searched while vectors follow."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from workstation.core.scorers import Scorers
from workstation.library import embedding, sync
from workstation.library.control import Job
from workstation.library.forget import scrub
from workstation.library.library import Library, read_state
from workstation.library.plan import Retry
from workstation.library.roots import read_roots
from workstation.library.sync import Changes
from workstation.store.database import StorageError


def index(
    library: Library, tops: Sequence[str], home: Path, encoders: Callable[[], Scorers] | None, retry: Retry, job: Job
) -> Changes:
    """Without `encoders` it stops at the keyword index."""
    if read_state(library.writer).embedder:
        library.index.notice_rollback(library.writer)
    scrub(library, job)
    changes = sync.update(library, tops, home, job, retry)
    if encoders:
        add_vectors(library, encoders, job, changes)
    changes.missing_vectors = embedding.count_waiting(library.writer)
    return changes


def add_vectors(library: Library, encoders: Callable[[], Scorers], job: Job, changes: Changes) -> None:
    connection = library.writer
    wanted = [root.path for root in read_roots(connection) if root.vectors]
    if wanted and embedding.adopt_embedder(connection, encoders()):
        changes.notices.append("The embedder has changed, so the vectors were made again from the stored text.")
    keeping_up = True

    def keep_up() -> None:
        # If Chroma fails, the embedding is still worth finishing. The last write, below, reports the fault.
        nonlocal keeping_up
        if keeping_up:
            keeping_up = False
            with suppress(StorageError):
                library.index.catch_up(connection, job, whole_batches=True)
                keeping_up = True

    if wanted:
        changes.embedded += embedding.embed_under(library, wanted, encoders(), job, keep_up)
    if read_state(connection).embedder:
        library.index.catch_up(connection, job)
