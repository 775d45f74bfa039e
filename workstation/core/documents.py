"""Stored documents and passages, as every layer above the library sees them."""

from dataclasses import dataclass, field
from pathlib import Path

from ingest.document import Metadata, Place, Role


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    """Unique among all that one run can read."""
    version: str
    """SHA-256 of the file's bytes."""
    meta: Metadata
    path: str | None = None
    """Absolute. An attachment has its mail's path."""
    url: str | None = None
    part: str | None = None
    private: bool = True

    @property
    def location(self) -> str:
        return self.path or self.url or self.meta.title

    @property
    def name(self) -> str:
        return Path(self.path).name if self.path else self.location


@dataclass(frozen=True, slots=True)
class Passage:
    """A span of a document's stored text; `ingest.document.Passage` explains the fields."""

    document: Document
    start: int
    end: int
    text: str
    place: Place = field(default_factory=Place)
    role: Role = "body"
    table: int | None = None
    caption: str = ""

    @property
    def id(self) -> str:
        return f"{self.document.id}@{self.start}"

    @property
    def context(self) -> str:
        """What the passage is about but may not say: the title, the nearest headings and a table's caption."""
        parts = (self.document.meta.title, self.place.sheet, *self.place.headings[-2:], self.caption)
        return ". ".join(dict.fromkeys(part for part in parts if part))

    @property
    def in_context(self) -> str:
        """The text that the embedder and the reranker read."""
        return f"{self.context}. {self.text}" if self.context else self.text


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    score: float
    """Higher is better. Comparable within one search only."""


@dataclass(frozen=True, slots=True)
class Filters:
    """Which documents a search may use. Different fields must all hold; within a field, any value may."""

    paths: tuple[str, ...] = ()
    """Files, folders or glob patterns."""
    types: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    documents: tuple[str, ...] = ()
    """Document ids."""
