"""A shelf of the snapshots that one run holds, searched in memory."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ingest.document import NOT_EVIDENCE
from workstation.core.documents import Document, Hit, Passage
from workstation.library.fusion import fuse
from workstation.library.words import fold, fold_name, query_terms, tokens
from workstation.sources.source import Snapshot

if TYPE_CHECKING:
    from workstation.core.scorers import Scorers, Vectors

NOMINEES = 20
"""So many passages are embedded for one search, at most: about half a second on two cores."""


class Held:
    """Has the methods of `Shelf`. For one thread at a time."""

    def __init__(self, scorers: Scorers) -> None:
        self._scorers = scorers
        self._snapshots: dict[str, Snapshot] = {}
        self._passages: list[Passage] = []
        self._folded: list[str] = []
        self._whole: dict[str, str] = {}
        self._labels: dict[str, list[str]] = {}
        self._vectors: dict[int, Vectors] = {}
        self._index = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE words USING fts5(body, context, content='', tokenize='porter ascii')")

    def __contains__(self, document_id: str) -> bool:
        return document_id in self._snapshots

    def add(self, snapshots: Iterable[Snapshot], *, searchable: bool = True) -> list[Document]:
        """Returns those that are new."""
        new = []
        for snapshot in snapshots:
            if (document := snapshot.document).id in self:
                continue
            new.append(document)
            self._snapshots[document.id] = snapshot
            name = fold_name(document.name) if document.path else ""
            label = f"{fold(document.meta.title)} {name} {fold(' '.join(document.meta.authors))}"
            self._labels[document.id], self._whole[document.id] = label.split(), f" {label} | {fold(snapshot.text)} "
            evidence = (passage for passage in snapshot.passages() if passage.role not in NOT_EVIDENCE)
            for passage in evidence if searchable else ():
                row = len(self._passages), fold(passage.text), fold(passage.context)
                self._index.execute("INSERT INTO words (rowid, body, context) VALUES (?, ?, ?)", row)
                self._passages.append(passage)
                self._folded.append(f" {row[1]} ")
        return new

    def search(
        self, query: str, *, vector: Vectors | None = None, documents: Sequence[str] = (), limit: int = 20
    ) -> list[Hit]:
        """Keywords nominate, and meaning helps to order. Where they find few, the newest passages fill up."""
        allowed = set(self._within(documents))
        if not allowed:
            return []
        match = " OR ".join(f'"{term.words}"' for term in query_terms(query))
        rows = self._index.execute("SELECT rowid, -rank FROM words WHERE words MATCH ?", (match,)) if match else ()
        words = {number: score for number, score in rows if number in allowed}
        nominees = sorted(allowed, key=lambda number: (-words.get(number, 0.0), -number))[: max(NOMINEES, limit)]
        if vector is None:
            vector = self._scorers.embed([query], query=True)[0]
        if new := [number for number in nominees[:NOMINEES] if number not in self._vectors]:
            made = self._scorers.embed([self._passages[number].in_context for number in new])
            self._vectors.update(zip(new, made, strict=True))
        cosines = {number: float(self._vectors[number] @ vector.reshape(-1)) for number in nominees[:NOMINEES]}
        scores = fuse({number: words[number] for number in nominees if number in words}, cosines)
        best = sorted(scores, key=lambda number: (-scores[number], number))[:limit]
        return [Hit(self._passages[number], scores[number]) for number in best]

    def containing(self, phrase: str, *, limit: int | None = 50, documents: Sequence[str] = ()) -> list[Passage]:
        words = fold(phrase)
        found = [number for number in self._within(documents) if words and f" {words} " in self._folded[number]]
        return [self._passages[number] for number in found[:limit]]

    def count(self, phrase: str) -> int:
        words = fold(phrase)
        return sum(f" {words} " in whole for whole in self._whole.values()) if words else 0

    def named(self, name: str, *, limit: int = 20) -> list[Document]:
        words = set(tokens(name))
        found = [id_ for id_, label in self._labels.items() if words and words <= set(label)]
        return [self.document(id_) for id_ in sorted(found, key=lambda id_: len(self._labels[id_]))[:limit]]

    def documents(self) -> list[Document]:
        return [snapshot.document for snapshot in self._snapshots.values()]

    def document(self, document_id: str) -> Document:
        return self._snapshots[document_id].document

    def passages(self, document_id: str) -> list[Passage]:
        return self._snapshots[document_id].passages() if document_id in self else []

    def text(self, document_id: str) -> str:
        return self._snapshots[document_id].text if document_id in self else ""

    def warnings_of(self, document_id: str) -> tuple[str, ...]:
        """Only a library keeps them."""
        return ()

    def size(self) -> int:
        return len(self._snapshots)

    def close(self) -> None:
        self._index.close()

    def _within(self, documents: Sequence[str]) -> list[int]:
        wanted = set(documents)
        return [number for number, one in enumerate(self._passages) if not wanted or one.document.id in wanted]
