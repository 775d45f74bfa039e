"""The library and a run's snapshots, as one shelf."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, TypeVar

from workstation.core.documents import Document, Hit, Passage
from workstation.sources.held import Held
from workstation.sources.shelf import Shelf

if TYPE_CHECKING:
    from workstation.core.scorers import Vectors

Item = TypeVar("Item")


class Joined:
    """Has the methods of `Shelf`. Scores of two shelves cannot be compared, so their results take turns."""

    def __init__(self, library: Shelf | None, held: Held) -> None:
        self._library, self._held = library, held
        self._shelves: list[Shelf] = [held] if library is None else [library, held]

    def search(
        self, query: str, *, vector: Vectors | None = None, documents: Sequence[str] = (), limit: int = 20
    ) -> list[Hit]:
        found = (shelf.search(query, vector=vector, documents=own, limit=limit) for shelf, own in self._each(documents))
        return _in_turn(found)[:limit]

    def containing(self, phrase: str, *, limit: int | None = 50, documents: Sequence[str] = ()) -> list[Passage]:
        found = (shelf.containing(phrase, limit=limit, documents=own) for shelf, own in self._each(documents))
        return _in_turn(found)[:limit]

    def count(self, phrase: str) -> int:
        return sum(shelf.count(phrase) for shelf in self._shelves)

    def named(self, name: str, *, limit: int = 20) -> list[Document]:
        return _in_turn(shelf.named(name, limit=limit) for shelf in self._shelves)[:limit]

    def documents(self) -> list[Document]:
        return [document for shelf in self._shelves for document in shelf.documents()]

    def document(self, document_id: str) -> Document:
        return self._holder(document_id).document(document_id)

    def passages(self, document_id: str) -> list[Passage]:
        return self._holder(document_id).passages(document_id)

    def text(self, document_id: str) -> str:
        return self._holder(document_id).text(document_id)

    def warnings_of(self, document_id: str) -> tuple[str, ...]:
        return self._holder(document_id).warnings_of(document_id)

    def size(self) -> int:
        return sum(shelf.size() for shelf in self._shelves)

    def _holder(self, document_id: str) -> Shelf:
        return self._held if self._library is None or document_id in self._held else self._library

    def _each(self, documents: Sequence[str]) -> list[tuple[Shelf, list[str]]]:
        """The shelves that have any of these documents, each with its own. None means all."""
        shares = ((shelf, [id_ for id_ in documents if self._holder(id_) is shelf]) for shelf in self._shelves)
        return [(shelf, own) for shelf, own in shares if own or not documents]


def _in_turn(lists: Iterable[list[Item]]) -> list[Item]:
    return [item for rank in zip_longest(*lists) for item in rank if item is not None]
