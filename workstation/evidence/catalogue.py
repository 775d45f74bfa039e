"""What `succession` may ask of a body of documents. A library's view is one."""

from typing import Protocol

from workstation.core.documents import Document, Passage


class Catalogue(Protocol):
    def containing(self, phrase: str, *, limit: int | None = 50) -> list[Passage]: ...

    def named(self, name: str, *, limit: int = 20) -> list[Document]: ...

    def document(self, document_id: str) -> Document: ...

    def passages(self, document_id: str) -> list[Passage]: ...

    def text(self, document_id: str) -> str: ...
