"""What the loop may ask of a body of documents."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from workstation.core.documents import Document, Hit, Passage

if TYPE_CHECKING:
    from workstation.core.scorers import Vectors


class Shelf(Protocol):
    """A library's view is one; `library.view.View` documents each method."""

    def search(
        self, query: str, *, vector: Vectors | None = None, documents: Sequence[str] = (), limit: int = 20
    ) -> list[Hit]: ...

    def containing(self, phrase: str, *, limit: int | None = 50, documents: Sequence[str] = ()) -> list[Passage]: ...

    def count(self, phrase: str) -> int: ...

    def named(self, name: str, *, limit: int = 20) -> list[Document]: ...

    def documents(self) -> list[Document]: ...

    def document(self, document_id: str) -> Document: ...

    def passages(self, document_id: str) -> list[Passage]: ...

    def text(self, document_id: str) -> str: ...

    def warnings_of(self, document_id: str) -> tuple[str, ...]: ...

    def size(self) -> int: ...
