"""What a source is, and what it gives."""

import threading
import time
from dataclasses import dataclass, field, replace
from typing import Protocol

from ingest import document as parsed
from workstation.core.documents import Document, Passage
from workstation.core.errors import Cancelled

RETRIEVED = "retrieved"
"""The field of a document's metadata that says when it was fetched, in ISO 8601."""
SITE = "source site"
"""Documents that share this field of their metadata are one origin."""


class SourceFailed(Exception):
    """A source or a page gave nothing usable. The message is a predicate, such as "did not answer in time"."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A document from outside the library, as it was when a run read it."""

    document: Document
    text: str
    spans: tuple[parsed.Passage, ...]

    @property
    def retrieved(self) -> str:
        return self.document.meta.fields.get(RETRIEVED, "")

    def passages(self) -> list[Passage]:
        return [
            Passage(self.document, one.start, one.end, one.text, one.place, one.role, one.table, one.caption)
            for one in self.spans
        ]


@dataclass(frozen=True, slots=True)
class Found:
    snapshots: tuple[Snapshot, ...] = ()
    skipped: tuple[str, ...] = ()
    """The results that could not be read, each with its reason."""


@dataclass(frozen=True, slots=True)
class Deadline:
    at: float
    """By `time.monotonic`."""
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def left(self) -> float:
        return self.at - time.monotonic()

    @property
    def over(self) -> bool:
        return self.left <= 0 or self.stopping.is_set()

    def within(self, seconds: float) -> "Deadline":
        return replace(self, at=min(self.at, time.monotonic() + seconds))

    def check(self) -> None:
        if self.stopping.is_set():
            raise Cancelled("Stopped.")
        if self.left <= 0:
            raise SourceFailed("did not answer in time")


def in_seconds(seconds: float, stopping: threading.Event | None = None) -> Deadline:
    return Deadline(time.monotonic() + seconds, stopping or threading.Event())


class Source(Protocol):
    """Anything that a query can be put to. What it finds goes on a shelf, which is where the loop reads."""

    def search(self, query: str, deadline: Deadline, *, private: bool) -> Found:
        """Raises `SourceFailed`. A `private` query, and what it finds, must not be left in a cache."""

    def remember(self, found: Found) -> None:
        """What it gave before the run was resumed, which it need not fetch again."""
