"""The work on one topic: what was searched, read and concluded."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from workstation.core.claims import Assessment, Claim, Conflict, Finding
from workstation.core.documents import Hit, Passage
from workstation.evidence.timeline import date_of
from workstation.evidence.times import find_times
from workstation.research.comparisons import Comparison
from workstation.research.descriptions import Description
from workstation.research.formulas import Figure, Formula
from workstation.research.plan import Query, Topic
from workstation.research.question import YEAR, Question
from workstation.research.scope import Scope


@dataclass(frozen=True, slots=True)
class Lead:
    """A name from the evidence that the question does not contain."""

    name: str
    finding: Finding
    """Where it was seen."""
    strength: float


@dataclass(frozen=True, slots=True)
class Part:
    """What one topic adds to a conclusion."""

    topic: str
    title: str
    claims: tuple[Claim, ...]
    conflicts: tuple[Conflict, ...] = ()


@dataclass(frozen=True, slots=True)
class Conclusion:
    answer: str | None
    strength: float
    parts: tuple[Part, ...]
    steps: tuple[str, ...] = ()
    """The working, when the answer is inferred from several parts."""
    complete: bool = True

    @property
    def claims(self) -> list[Claim]:
        return [claim for part in self.parts for claim in part.claims]

    def when(self) -> tuple[int, int, int] | None:
        """The answer as a year, month and day, with 0 for a part that is not known."""
        # "On 12 March", in a dated document, is the last such day before it was written.
        written = date_of(self.parts[-1].claims[0].evidence[0].passage.document) or ""
        for time in find_times(self.answer or ""):
            if time.year or (time.month and written):
                year = time.year or int(written[:4]) - (f"{time.month:02}" > (written[5:7] or "12"))
                return year, time.month or 0, time.day or 0
        return None


@dataclass(eq=False)
class Track:
    topic: Topic
    question: Question
    scope: Scope
    hops: int = 1

    # What the planner knows of it
    description: Description | None = None
    """The part of the parent's question that this topic is to put a name to."""
    lead: Lead | None = None
    """The earlier answer that it was filled in with."""
    comparison: Comparison | None = None
    formula: Formula | None = None
    figure: Figure | None = None
    is_statement: bool = False
    """It is tested by its parent, and has no answer of its own to read."""
    later_steps: tuple[str, ...] = ()
    """Questions that wait for this topic's answer, which takes the place of `#`."""

    # Searching
    sent: list[Query] = field(default_factory=list)
    suggested: list[Query] = field(default_factory=list)
    hits: dict[str, Hit] = field(default_factory=dict)
    """By passage id. A score is the relevance to this topic."""
    unread: list[Passage] = field(default_factory=list)
    read: set[str] = field(default_factory=set)
    leads: dict[str, Lead] = field(default_factory=dict)
    """The leads that its own queries followed, by name."""
    via: dict[str, Lead] = field(default_factory=dict)
    """The lead that brought a passage, by the passage's id."""

    # Reading
    read_plainly: list[Passage] = field(default_factory=list)
    """The passages that were read by themselves, and not together with a lead's."""
    findings: list[Finding] = field(default_factory=list)
    assessment: Assessment = field(default_factory=Assessment)
    inferred: Conclusion | None = None
    """An answer that no single passage gives: from two passages read together, or from a table's rows."""
    openings: set[str] = field(default_factory=set)
    """In a survey: the passages with which its key documents begin."""
    growing: bool = False
    """The last search added to a list or survey."""
    closed: bool = False
    """The user or the model said that it needs no more searches."""

    @property
    def id(self) -> str:
        return self.topic.id

    @property
    def wording(self) -> str:
        """The topic as a query. Inside the documents that a name chose, that name tells no page from another."""
        text = self.question.text
        if self.scope.strict:
            for name in self.scope.names:
                text = re.sub(rf"(?:\b(?:for|of) )?{re.escape(name)}(?:['’]s?)?", "", text)
            text = YEAR.sub(lambda year: year[2] or f"20{year[1]}", re.sub(r"\((?:in|as) [^()]*\)", "", text))
        return " ".join(text.split())

    def update(self, **changes: Any) -> None:
        self.topic = replace(self.topic, **changes)

    def tried(self, move: str) -> bool:
        return any(query.move == move for query in self.sent)

    def ranked(self) -> list[Hit]:
        return sorted(self.hits.values(), key=lambda hit: -hit.score)

    def part(self) -> Part:
        return Part(self.id, self.topic.text, self.assessment.claims, self.assessment.conflicts)
