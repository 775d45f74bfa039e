"""Claims, their evidence and their conflicts: what `evidence` makes and the report shows."""

from dataclasses import dataclass, replace
from typing import Literal

from ingest.document import Place
from workstation.core.documents import Passage

Stance = Literal["supports", "contradicts", "neutral"]
Certainty = Literal["high", "medium", "low"]
Verdict = Literal["supported", "contradicted", "disputed", "not_found"]

CERTAINTY_VALUE: dict[Certainty, float] = {"high": 0.95, "medium": 0.7, "low": 0.4}


@dataclass(frozen=True, slots=True)
class Evidence:
    """A quotation: `start` and `end` are offsets into the document's text, inside the passage."""

    passage: Passage
    start: int
    end: int
    stance: Stance = "supports"
    origin: str = ""
    """Shared by copies, exports, forwards and quotations of one text. Empty until reconciled."""

    @property
    def quote(self) -> str:
        return self.passage.text[self.start - self.passage.start : self.end - self.passage.start]

    @property
    def place(self) -> Place:
        """The passage's; but in a table, that of the quoted row."""
        passage, at = self.passage, self.passage.place
        above = passage.text.count("\n", 0, self.start - passage.start) if passage.role == "table" else 0
        return replace(at, row=at.row and at.row + above, line=at.line and at.line + above)


@dataclass(frozen=True, slots=True)
class Finding:
    """What one passage says on a topic, before it is set against the others."""

    evidence: Evidence
    statement: str
    """The quotation, with what it needs to stand alone: whose, which year, what "it" is."""
    answer: str | None
    """The few words that answer the topic's question. None in a survey."""
    strength: float
    """From 0 to 1: how likely it is that this does answer the topic."""
    right: float | None = None
    """The chance that the answer is right, where a Reader or a Judge gave it."""


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    evidence: tuple[Evidence, ...]
    """The best supporting quotation comes first."""
    answer: str | None = None
    origins: int = 1
    agreement: float = 1.0
    certainty: Certainty = "medium"
    strength: float = 0.0
    notes: tuple[str, ...] = ()
    """Warnings for the reader, such as an old figure, a hedge, or a language that was not checked."""
    outdated: bool = False
    steps: tuple[str, ...] = ()
    """The working, for a claim that is inferred from others."""


@dataclass(frozen=True, slots=True)
class Side:
    statement: str
    """The short point on which the sides differ, such as "412 staff"."""
    evidence: tuple[Evidence, ...]
    origins: int


@dataclass(frozen=True, slots=True)
class Conflict:
    kind: Literal["disagreement", "changed_over_time"]
    sides: tuple[Side, ...]
    preferred: int | None
    reason: str


@dataclass(frozen=True, slots=True)
class Successor:
    """What replaced a document."""

    name: str
    """The successor's path or URL; or, when it is not among the sources, what it is called."""
    document_id: str | None
    reason: str
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Assessment:
    """All the findings on one topic, set against each other."""

    claims: tuple[Claim, ...] = ()
    """The preferred claim comes first."""
    conflicts: tuple[Conflict, ...] = ()
