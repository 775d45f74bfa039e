"""Gives vectors to the passages that wait for one. Each batch is one transaction."""

from collections.abc import Callable, Sequence
from sqlite3 import Connection

from workstation.core.scorers import Scorers
from workstation.library.control import Job, Meter, take_turn
from workstation.library.library import Library, read_state
from workstation.library.paths import UNDER, bounds
from workstation.library.records import PASSAGE_COLUMNS, id_list, load_documents, to_passage
from workstation.library.schema import ORDINAL_BITS
from workstation.store.database import transaction

BATCH = 256
"""Enough for the encoder to group passages of like length; a few seconds' work, so a pause or a kill costs little."""


def count_waiting(connection: Connection) -> int:
    with transaction(connection, write=False):
        count: int = connection.execute("SELECT count(*) FROM embeddings WHERE vector IS NULL").fetchone()[0]
    return count


def documents_under(connection: Connection, tops: Sequence[str]) -> set[int]:
    query = f"SELECT documents.id FROM files JOIN documents ON file = files.id WHERE {UNDER}"
    with transaction(connection, write=False):
        return {number for top in tops for (number,) in connection.execute(query, bounds(top))}


def count_passages(connection: Connection, top: str) -> int:
    query = f"SELECT total(passages) FROM files JOIN documents ON file = files.id WHERE {UNDER}"
    with transaction(connection, write=False):
        return int(connection.execute(query, bounds(top)).fetchone()[0])


def adopt_embedder(connection: Connection, encoders: Scorers) -> bool:
    """Drops the vectors of any other embedder. True if there were some."""
    state, embedder = read_state(connection), encoders.embedder_id
    if state.embedder == embedder:
        return False
    if state.last_vector:
        # Hours of work must not be dropped for a model that then turns out to be missing.
        encoders.embed(["Is the new embedder there?"])
    with transaction(connection):
        state = read_state(connection)
        if state.embedder == embedder:
            return False
        connection.execute("UPDATE embeddings SET vector = NULL WHERE vector IS NOT NULL")
        connection.execute("DELETE FROM vectors")
        connection.execute("DELETE FROM retired_vectors")
        connection.execute("UPDATE state SET embedder = ?, epoch = lower(hex(randomblob(8)))", (embedder,))
    return state.last_vector > 0


def waiting_under(connection: Connection, tops: Sequence[str]) -> list[int]:
    """One passage for each vector that is missing, prose first."""
    if not count_waiting(connection):
        return []
    with transaction(connection, write=False):
        wanted = documents_under(connection, tops)
        first: dict[bytes, int] = {}
        query = "SELECT passage, key FROM embeddings WHERE vector IS NULL ORDER BY turn, passage"
        for passage, key in connection.execute(query):
            if passage >> ORDINAL_BITS in wanted:
                first.setdefault(key, passage)
    return list(first.values())


def embed_under(
    library: Library, tops: Sequence[str], encoders: Scorers, job: Job, after_batch: Callable[[], None] = lambda: None
) -> int:
    """Embeds what waits at and under `tops`, and returns how many passages that took."""
    connection, done = library.writer, 0
    if not waiting_under(connection, tops):
        return 0
    with take_turn(library.folder / "embedding.lock", job):
        adopt_embedder(connection, encoders)
        waiting = waiting_under(connection, tops)
        meter = Meter(job, "Embedding", len(waiting), "passages")
        for start in range(0, len(waiting), BATCH):
            batch = waiting[start : start + BATCH]
            count, name = _embed_batch(connection, batch, encoders)
            done += count
            after_batch()
            meter.advance(len(batch), name)
    return done


def _embed_batch(connection: Connection, batch: Sequence[int], encoders: Scorers) -> tuple[int, str]:
    with transaction(connection, write=False):
        rows = connection.execute(
            f"SELECT key, {PASSAGE_COLUMNS} FROM embeddings JOIN passages ON id = passage"
            f" WHERE passage IN ({id_list(batch)})"
        ).fetchall()
        documents = load_documents(connection, "", {row[1] >> ORDINAL_BITS for row in rows})
    if not rows:
        return 0, ""
    passages = [to_passage(row[1:], documents) for row in rows]
    vectors = encoders.embed([passage.in_context for passage in passages]).astype("<f2")
    with transaction(connection):
        # While the encoder worked, another process may have removed a file or changed the embedder.
        if read_state(connection).embedder != encoders.embedder_id:
            return 0, ""
        for (key, *_), vector in zip(rows, vectors, strict=True):
            if connection.execute("SELECT 1 FROM embeddings WHERE key = ? AND vector IS NULL", (key,)).fetchone():
                stored = connection.execute("INSERT INTO vectors (key, float16) VALUES (?, ?)", (key, vector.tobytes()))
                query = "UPDATE embeddings SET vector = ? WHERE key = ? AND vector IS NULL"
                connection.execute(query, (stored.lastrowid, key))
    return len(rows), passages[-1].document.name
