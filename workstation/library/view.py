"""A read-only view of a library, or of the part of it that filters or `--in` leave."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from workstation.core.documents import Document, Filters, Hit, Passage
from workstation.library.embedding import documents_under
from workstation.library.fusion import fuse
from workstation.library.keyword import Keywords
from workstation.library.library import Library, State, read_state
from workstation.library.records import PASSAGE_COLUMNS, id_list, load_documents, load_warnings, to_passage
from workstation.library.schema import ORDINAL_BITS, passage_range
from workstation.library.scope import NO_FILTERS, Scope, passes
from workstation.library.words import fold, query_terms, tokens
from workstation.store.database import transaction

if TYPE_CHECKING:
    from workstation.core.scorers import Scorers, Vectors
    from workstation.library.nearest import Nearest
    from workstation.library.sync import Note

CANDIDATES = 50
"""Each of the two searches nominates at least this many passages, and each nominee gets both scores."""
EMBED_ON_DEMAND = 8
"""Keyword hits without a vector that one search embeds: a fraction of a second, less than reranking them takes."""
RERANKED = 20
"""Twice what a search shows, and under a second on two cores."""
_REMEMBERED_VECTORS = 20_000


class View:
    """Safe to share between threads. It follows the library as other threads and processes change it."""

    def __init__(
        self,
        library: Library,
        encoders: Callable[[], Scorers],
        *,
        within: str | None = None,
        filters: Filters = NO_FILTERS,
        skipped: Sequence[Note] = (),
        warnings: Sequence[Note] = (),
    ) -> None:
        self.skipped, self.warnings = tuple(skipped), tuple(warnings)
        """What was not read, and what was read in part: under `--in`, files; in a library, unfinished folders."""
        self._library, self._connection, self._encoders = library, library.reader, encoders
        self._within, self._filters = within, filters
        self._state = read_state(self._connection)
        self._in_memory: dict[int, Vectors] = {}
        self._met: dict[int, Document] = {}
        self._nearest: Nearest | None = None
        self._listed: list[Document] | None = None
        self._scope = Scope()
        with transaction(self._connection, write=False):
            self._start_afresh(read_state(self._connection))

    def search(
        self, query: str, *, vector: Vectors | None = None, documents: Sequence[str] = (), limit: int = 20
    ) -> list[Hit]:
        """Keywords and meaning, fused and not reranked. `vector` stands in for the query's own embedding."""
        encoders = self._encoders()
        if vector is None:
            vector = encoders.embed([query], query=True)[0]
        vector = vector.reshape(-1).astype("float32")
        vector /= float(vector @ vector) ** 0.5 or 1.0
        wanted = max(CANDIDATES, 2 * limit)
        with self._snapshot() as state:
            scope = self._narrowed(documents)
            words = self._keywords.scores(query_terms(query), scope)
            nominees = _best(words, wanted)
            cosines: dict[int, float] = {}
            if state.last_vector and state.embedder == encoders.embedder_id:
                nearest = self._vectors()
                cosines = nearest.cosines(vector, {*nominees, *nearest.search(vector, scope, wanted)})
            lacking = [passage for passage in nominees[:EMBED_ON_DEMAND] if passage not in cosines]
            texts = self._load(lacking)
        # Outside the snapshot, so that other threads can search while the encoder works.
        cosines |= {passage: float(found @ vector) for passage, found in self._embed(texts, encoders).items()}
        return self._hits(fuse({id_: words[id_] for id_ in (*nominees, *cosines) if id_ in words}, cosines), limit)

    def search_reranked(self, query: str, *, limit: int = 10) -> list[Hit]:
        """The best of `search` in the reranker's order, with its scores put between 0 and 1."""
        hits = self.search(query, limit=max(limit, RERANKED))
        logits = self._encoders().rerank(query, [hit.passage.in_context for hit in hits]) if hits else []
        ranked = sorted(zip(logits, hits, strict=True), key=lambda pair: -pair[0])
        return [Hit(hit.passage, (1 + math.tanh(logit / 2)) / 2) for logit, hit in ranked[:limit]]

    def search_keywords(self, query: str, *, limit: int = 20, prefix: bool = False) -> list[Hit]:
        """Needs no model. With `prefix` the last word may be unfinished, for searching as one types."""
        with self._snapshot():
            words = self._keywords.scores(query_terms(query), self._scope, prefix=prefix and query[-1:].isalnum())
            return self._hits(fuse({id_: words[id_] for id_ in _best(words, max(CANDIDATES, 2 * limit))}, {}), limit)

    def containing(self, phrase: str, *, limit: int | None = 50, documents: Sequence[str] = ()) -> list[Passage]:
        """Passages of evidence with exactly these words, whatever their case, accents and punctuation."""
        if not (words := fold(phrase)):
            return []
        with self._snapshot():
            ids = self._keywords.containing(words, self._narrowed(documents), limit)
            passages = self._load(ids)
        return [passages[id_] for id_ in ids]

    def count(self, phrase: str) -> int:
        """How many documents hold the phrase anywhere: in their text, title, file name or authors."""
        if not (words := fold(phrase)):
            return 0
        with self._snapshot():
            if words not in self._counts:
                self._counts[words] = len(self._keywords.holders(words, self._scope))
            return self._counts[words]

    def named(self, name: str, *, limit: int = 20) -> list[Document]:
        """Documents whose title, file name or authors hold all the words of `name`, the closest first."""
        if not (words := tokens(name)):
            return []
        with self._snapshot():
            numbers = self._keywords.named(words, self._scope, limit)
            self._meet(numbers)
            return [self._documents[number] for number in numbers]

    def documents(self) -> list[Document]:
        """In the order of their paths."""
        with self._snapshot():
            if self._listed is None:
                found = load_documents(self._connection, self._state.identity, self._scope.documents)
                self._documents |= found
                self._met |= found
                self._listed = [found[number] for number in sorted(found, key=lambda n: (found[n].location, n))]
            return list(self._listed)

    def document(self, document_id: str) -> Document:
        """Raises `KeyError` for an id that this view has never held."""
        with self._snapshot():
            number = self._number(document_id)
            if number in self._scope:
                self._meet([number])
            if number not in self._met:
                raise KeyError(document_id)
            return self._met[number]

    def passages(self, document_id: str) -> list[Passage]:
        """All of them, in order. A document whose file has meanwhile changed or gone has none."""
        with self._snapshot():
            if (number := self._number(document_id)) not in self._scope:
                return []
            self._meet([number])
            query = f"SELECT {PASSAGE_COLUMNS} FROM passages WHERE id BETWEEN ? AND ?"
            return [to_passage(row, self._documents) for row in self._connection.execute(query, passage_range(number))]

    def text(self, document_id: str) -> str:
        """What the passages' offsets point into. Empty if the file has meanwhile changed or gone."""
        with self._snapshot():
            number = self._number(document_id)
            row = self._connection.execute("SELECT text FROM texts WHERE document = ?", (number,)).fetchone()
            return str(row[0]) if row and number in self._scope else ""

    def warnings_of(self, document_id: str) -> tuple[str, ...]:
        """What could not be read in the document's file. In a mailbox, only what concerns its own message."""
        with self._snapshot():
            number = self._number(document_id)
            row = self._connection.execute(
                "SELECT note, part, (SELECT json_extract(meta, '$.format') FROM documents WHERE file = files.id"
                " ORDER BY id LIMIT 1) FROM documents JOIN files ON files.id = file WHERE documents.id = ?",
                (number,),
            ).fetchone()
            if row is None or number not in self._scope:
                return ()
        note, part, format = row
        if format != "mbox" or not part:
            return load_warnings(note)
        message = part.partition(" › ")[0]
        return tuple(one for one in load_warnings(note) if one.startswith((f"{message}: ", f"{message} › ")))

    def only(self, document: Document) -> View:
        """A view of this one document."""
        return View(self._library, self._encoders, filters=Filters(documents=(document.id,)))

    def pages(self, document_id: str) -> int | None:
        """The number of its last page or slide that has text. None where there are no pages."""
        last = self.passages(document_id)[-1:]
        return last[0].place.page or last[0].place.slide if last else None

    def size(self) -> int:
        """The number of documents."""
        with self._snapshot():
            if self._scope.documents is not None:
                return len(self._scope.documents)
            return int(self._connection.execute("SELECT count(*) FROM documents").fetchone()[0])

    def missing_vectors(self) -> int:
        """Passages that only keywords can find for now."""
        with self._snapshot() as state:
            query = f"SELECT count(*) FROM embeddings WHERE {self._scope.holds_passage('passage')}"
            if state.last_vector and state.embedder == self._encoders().embedder_id:
                query += " AND vector IS NULL"
            return int(self._connection.execute(query).fetchone()[0])

    @contextmanager
    def _snapshot(self) -> Iterator[State]:
        with transaction(self._connection, write=False):
            state = read_state(self._connection)
            if state != self._state:
                self._nearest = None
                if state.revision != self._state.revision:
                    self._start_afresh(state)
                self._state = state
            yield state

    def _start_afresh(self, state: State) -> None:
        self._state = state
        self._keywords = Keywords(self._connection)
        self._counts: dict[str, int] = {}
        self._documents: dict[int, Document] = {}
        self._listed = None
        numbers = None if self._within is None else documents_under(self._connection, [self._within])
        if chosen := set(map(self._number, self._filters.documents)):
            numbers = chosen if numbers is None else chosen.intersection(numbers)
        if self._filters != NO_FILTERS:
            found = load_documents(self._connection, state.identity, numbers)
            numbers = {number for number, document in found.items() if passes(document, self._filters)}
        everything = self._connection.execute("SELECT count(*) FROM documents").fetchone()[0]
        self._scope = Scope(None if numbers is None or len(numbers) == everything else frozenset(numbers))

    def _vectors(self) -> Nearest:
        from workstation.library.nearest import Nearest

        self._nearest = self._nearest or Nearest(self._library, self._state)
        return self._nearest

    def _number(self, document_id: str) -> int:
        """0, which no document has, for an id from elsewhere."""
        identity, _, number = document_id.partition("-")
        return int(number) if identity == self._state.identity and number.isdecimal() else 0

    def _narrowed(self, documents: Sequence[str]) -> Scope:
        return self._scope.narrowed(filter(None, map(self._number, documents))) if documents else self._scope

    def _meet(self, numbers: Collection[int]) -> None:
        if new := [number for number in numbers if number not in self._documents]:
            found = load_documents(self._connection, self._state.identity, new)
            self._documents |= found
            self._met |= found

    def _load(self, ids: Collection[int]) -> dict[int, Passage]:
        rows = self._connection.execute(
            f"SELECT {PASSAGE_COLUMNS} FROM passages WHERE id IN ({id_list(ids)})"
        ).fetchall()
        self._meet({row[0] >> ORDINAL_BITS for row in rows})
        return {row[0]: to_passage(row, self._documents) for row in rows}

    def _embed(self, passages: dict[int, Passage], encoders: Scorers) -> dict[int, Vectors]:
        if len(self._in_memory) > _REMEMBERED_VECTORS:
            self._in_memory = {}
        known = self._in_memory
        if new := [id_ for id_ in passages if id_ not in known]:
            known.update(zip(new, encoders.embed([passages[id_].in_context for id_ in new]), strict=True))
        return {id_: known[id_] for id_ in passages}

    def _hits(self, scores: dict[int, float], limit: int) -> list[Hit]:
        if not (best := _best(scores, limit)):
            return []
        # Ties go by path and not by id, which depends on the order in which the files were added.
        with self._snapshot():
            passages = self._load([id_ for id_, score in scores.items() if score >= scores[best[-1]]])
        order = sorted(passages, key=lambda id_: (-scores[id_], passages[id_].document.location, id_))
        return [Hit(passages[id_], scores[id_]) for id_ in order[:limit]]


def _best(scores: dict[int, float], limit: int) -> list[int]:
    return [-negated for _, negated in heapq.nlargest(limit, ((score, -id_) for id_, score in scores.items()))]
