"""Everything that one run knows so far. The loop and the operations work on this."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np

from workstation.core.claims import Stance, Successor
from workstation.core.documents import Document, Passage
from workstation.core.scorers import Scorers
from workstation.core.settings.load import Settings
from workstation.core.settings.research import Depth, ResearchSettings
from workstation.evidence.context import Context
from workstation.evidence.succession import find_successors
from workstation.evidence.words import STOP_WORDS, plain_words, stem
from workstation.research.budget import Budget, limits_for
from workstation.research.events import Event, Notice
from workstation.research.journal import Journal
from workstation.research.plan import ROOT, Author, Operation, Query, Topic
from workstation.research.question import Question, parse_question
from workstation.research.scope import Scope, find_scope, is_title_of
from workstation.research.steering import Steering
from workstation.research.track import Track
from workstation.research.vectors import Compass, Vector
from workstation.sources.shelf import Shelf


@dataclass(eq=False)
class Inquiry:
    text: str
    shelf: Shelf
    scorers: Scorers
    all_settings: Settings
    journal: Journal = field(default_factory=Journal)
    steering: Steering = field(default_factory=Steering)
    today: date = field(default_factory=date.today)
    earlier: Sequence[Passage] = ()
    """The evidence of the run that this one follows up."""
    private: bool = True
    """Whether the shelf holds private documents."""
    judge: Callable[[str, str], Stance | None] | None = None

    def __post_init__(self) -> None:
        self.settings: ResearchSettings = self.all_settings.research
        self.depth: Depth = self.settings.depth
        self.budget = Budget(limits_for(self.settings, self.depth))
        self.compass = Compass(self.settings)
        self.tracks: dict[str, Track] = {}
        self.typed: dict[str, Track] = {}
        """The topics that the user added, by the very words."""
        self.successors: dict[str, Successor] = {}
        self.liked: set[str] = set()
        self.excluded: set[str] = set()
        self.used: set[str] = set()
        """The documents that gave a claim."""
        self.gains: list[int] = []
        self.notices: list[str] = []
        self._dated: set[str] = set()
        self._events: list[Event] = []
        self._rarity: dict[str, float] = {}
        self._texts: dict[str, str] = {}

    @property
    def root(self) -> Track:
        return self.tracks[ROOT]

    @property
    def topics(self) -> tuple[Topic, ...]:
        return tuple(track.topic for track in self.tracks.values())

    @property
    def queries(self) -> list[Query]:
        return [query for track in self.tracks.values() for query in track.sent]

    def add(
        self,
        question: Question,
        parent: Track | None,
        operation: Operation = "look_up",
        *,
        author: Author = "planner",
        private: bool = False,
        label: str = "",
        scope: Scope | None = None,
        **known: Any,
    ) -> Track:
        """A new topic. It is private if it, or anything above it, was shaped by a private document."""
        private = (private and self.private) or (parent.topic.private if parent else bool(self.earlier))
        topic = Topic(
            f"t{len(self.tracks)}",
            question.text,
            operation,
            parent.id if parent else None,
            "open",
            author,
            private,
            label,
        )
        track = Track(topic, question, scope or find_scope(question, self.shelf), **known)
        self.tracks[track.id] = track
        return track

    def children(self, track: Track) -> list[Track]:
        return [
            one for one in self.tracks.values() if one.topic.parent == track.id and one.topic.status != "irrelevant"
        ]

    def below(self, track: Track) -> Iterator[Track]:
        for child in self.children(track):
            yield child
            yield from self.below(child)

    def drop(self, track: Track) -> None:
        for one in (*self.below(track), track):
            one.update(status="irrelevant")

    def parse(self, text: str) -> Question:
        return parse_question(text, lambda name: any(is_title_of(name, one) for one in self.shelf.named(name, limit=5)))

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vector:
        return self.scorers.embed(texts, query=query) if texts else np.zeros((0, 0), np.float32)

    def weights(self, text: str) -> dict[str, float]:
        """The text's content words, each weighted by its rarity on the shelf."""
        words = [word for word in plain_words(text) if word not in STOP_WORDS]
        for word in words:
            if word not in self._rarity:
                self._rarity[word] = math.log(1 + (self.shelf.size() + 1) / (self.shelf.count(word) + 1))
        return {stem(word): self._rarity[word] for word in words}

    def text_of(self, document: Document) -> str:
        if document.id not in self._texts:
            self._texts[document.id] = self.shelf.text(document.id)
        return self._texts[document.id]

    def context(self) -> Context:
        return Context(self.scorers, self.all_settings.evidence, self.text_of, self.successors, self.today, self.judge)

    def find_successors(self, documents: Sequence[Document]) -> None:
        if fresh := [document for document in documents if document.id not in self._dated]:
            self._dated.update(document.id for document in fresh)
            found = find_successors(fresh, self.shelf)
            self.successors.update({old: new for old, new in found.items() if self._may_replace(new, old)})

    def _may_replace(self, successor: Successor, old: str) -> bool:
        """A page from outside cannot declare one of the user's files out of date."""
        is_outside = successor.document_id is not None and self.shelf.document(successor.document_id).path is None
        return not is_outside or self.shelf.document(old).path is None

    def latest(self, document_id: str) -> str:
        """The end of a document's chain of successors."""
        seen = {document_id}
        while (successor := self.successors.get(document_id)) and successor.document_id not in (None, *seen):
            document_id = str(successor.document_id)
            seen.add(document_id)
        return document_id

    def emit(self, event: Event) -> None:
        self._events.append(event)

    def notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
            self.emit(Notice(text))

    def drain(self) -> Iterator[Event]:
        while self._events:
            yield self._events.pop(0)


def share(weights: dict[str, float], words: Collection[str]) -> float:
    """How much of the weight lies on these words."""
    return sum(weight for word, weight in weights.items() if word in words) / (sum(weights.values()) or 1)
