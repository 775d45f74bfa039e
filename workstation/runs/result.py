"""A finished run: the answer, the report and everything behind them."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from workstation.core.claims import Claim, Conflict, Evidence
from workstation.core.documents import Document, Passage
from workstation.runs.budget import Usage
from workstation.runs.metrics import Metrics
from workstation.runs.plan import Topic
from workstation.runs.stopping import StopReason
from workstation.runs.table import Table
from workstation.sources.log import Exchange
from workstation.sources.source import RETRIEVED

RunStatus = Literal["answered", "partial", "not_found"]


@dataclass(frozen=True, slots=True)
class Source:
    """A page, or a document without pages, that the run read and kept."""

    n: int
    document: Document
    page: int | None
    place: str
    """Where its most useful passage is, in words."""
    cited: bool
    superseded_by: str | None = None

    def holds(self, passage: Passage) -> bool:
        return source_key(passage) == (self.document.id, self.page)

    def to_json(self) -> dict[str, Any]:
        document, meta = self.document, self.document.meta
        return {
            "n": self.n,
            "path": document.path,
            "url": document.url,
            "title": meta.title,
            "page": self.page,
            "date": meta.date,
            "cited": self.cited,
            "superseded_by": self.superseded_by,
            "place": self.place,
            "authors": list(meta.authors),
            "date_source": meta.date_source,
            "version": document.version,
            "retrieved": meta.fields.get(RETRIEVED),
        }


def source_key(passage: Passage) -> tuple[str, int | None]:
    return passage.document.id, passage.place.page


def number_of(sources: tuple[Source, ...], evidence: Evidence) -> int:
    return next(source.n for source in sources if source.holds(evidence.passage))


def evidence_json(sources: tuple[Source, ...], evidence: Evidence) -> dict[str, Any]:
    return {
        "source": number_of(sources, evidence),
        "quote": evidence.quote,
        "stance": evidence.stance,
        "place": str(evidence.place),
        "start": evidence.start,
        "end": evidence.end,
        "origin": evidence.origin,
    }


@dataclass(frozen=True, slots=True)
class Line:
    """One statement of a report. All its strings are plain text: each export escapes them in its own way."""

    text: str
    evidence: tuple[Evidence, ...] = ()
    label: str = ""
    """Shown in bold before the text, or in a table's first column."""
    quoted: bool = False
    note: str = ""
    """Shown after the citations, such as "2 origins"."""


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    lines: tuple[Line, ...]
    style: Literal["paragraphs", "bullets", "table", "prose"] = "bullets"
    """The lines of `prose` are the sentences of one paragraph."""
    columns: tuple[str, ...] = ()
    """For a table: the heading over the labels, and one over each column of texts."""

    @property
    def rows(self) -> list[tuple[Line, ...]]:
        """A table's lines go row by row, and each has its row's label."""
        width = max(len(self.columns) - 1, 1)
        return [self.lines[start : start + width] for start in range(0, len(self.lines), width)]


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    question: str
    status: RunStatus
    answer: str | None
    report: str
    """Markdown: the sections, then the references."""
    sections: tuple[Section, ...]
    stop_reason: StopReason
    metrics: Metrics
    topics: tuple[Topic, ...]
    claims: tuple[Claim, ...]
    conflicts: tuple[Conflict, ...]
    sources: tuple[Source, ...]
    """The most useful first."""
    usage: Usage
    started: str = ""
    """ISO 8601."""
    model: str | None = None
    notices: tuple[str, ...] = ()
    provenance: dict[str, Any] = field(default_factory=dict, hash=False)
    requests: tuple[Exchange, ...] = ()
    """Every request to a source."""
    closest: tuple[Evidence, ...] = ()
    """For what has no sure answer: the quotations that came nearest."""
    table: Table | None = None
    """If the run asked its questions of each document."""
    asked: str = ""
    """A follow-up as the user typed it, where `question` is its rewriting."""

    def citations(self, evidence: tuple[Evidence, ...]) -> list[int]:
        return citations(self.sources, evidence)

    def to_json(self) -> dict[str, Any]:
        return {
            "run": self.id,
            "question": self.question,
            "asked": self.asked or self.question,
            "status": self.status,
            "answer": self.answer,
            "closest": [evidence_json(self.sources, evidence) for evidence in self.closest],
            "report": self.report,
            "stop_reason": self.stop_reason,
            "metrics": asdict(self.metrics),
            "topics": [asdict(topic) for topic in self.topics],
            "claims": [self._claim_json(claim) for claim in self.claims],
            "conflicts": [self._conflict_json(conflict) for conflict in self.conflicts],
            "sources": [source.to_json() for source in self.sources],
            "usage": asdict(self.usage),
            "started": self.started,
            "model": self.model,
            "notices": list(self.notices),
            "provenance": self.provenance,
            "requests": [asdict(request) for request in self.requests],
            **(self.table.to_json() if self.table else {}),
        }

    def _claim_json(self, claim: Claim) -> dict[str, Any]:
        return {
            "text": claim.text,
            "certainty": claim.certainty,
            "strength": round(claim.strength, 3),
            "origins": claim.origins,
            "evidence": [evidence_json(self.sources, evidence) for evidence in claim.evidence],
            "answer": claim.answer,
            "outdated": claim.outdated,
            "notes": list(claim.notes),
            "inferred": bool(claim.steps),
            "steps": list(claim.steps),
        }

    def _conflict_json(self, conflict: Conflict) -> dict[str, Any]:
        sides = [
            {"statement": side.statement, "sources": self.citations(side.evidence), "origins": side.origins}
            for side in conflict.sides
        ]
        return {"kind": conflict.kind, "sides": sides, "preferred": conflict.preferred, "reason": conflict.reason}


def citations(sources: tuple[Source, ...], evidence: tuple[Evidence, ...]) -> list[int]:
    return sorted({number_of(sources, one) for one in evidence})
