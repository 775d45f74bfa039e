"""What a run tells its consumers: the TUI, the command line, the stored trace and the API."""

from dataclasses import dataclass
from typing import Literal

from workstation.core.claims import Claim, Conflict, Evidence
from workstation.core.documents import Document
from workstation.core.progress import Progress
from workstation.core.settings.research import Depth
from workstation.runs.budget import Limits
from workstation.runs.metrics import Metrics
from workstation.runs.plan import Query, Topic
from workstation.runs.result import Run, Section
from workstation.runs.stopping import StopReason
from workstation.runs.table import Row


@dataclass(frozen=True, slots=True)
class Started:
    run: str
    question: str
    depth: Depth
    targets: Metrics
    limits: Limits
    model: str | None
    hosts: tuple[str, ...] = ()
    """Where its sources are. Empty if it contacts none."""
    asked: str = ""
    """A follow-up as the user typed it, where `question` is its rewriting."""


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the reader of the report should know, such as vectors that were incomplete."""

    text: str


@dataclass(frozen=True, slots=True)
class PlanChanged:
    topics: tuple[Topic, ...]


@dataclass(frozen=True, slots=True)
class PlanProposed:
    """The run now waits for `Steering.go_on`. Edits meanwhile come back as `PlanChanged`."""


@dataclass(frozen=True, slots=True)
class CycleStarted:
    number: int
    topics: tuple[str, ...]
    """The ids of the topics in hand, by falling priority."""


@dataclass(frozen=True, slots=True)
class Searched:
    query: Query
    hits: int
    useful: int
    """The hits that were new to the topic and passed the relevance filter."""
    source: str = "library"
    documents: tuple[Document, ...] = ()
    """Those of the useful hits, the best first."""


@dataclass(frozen=True, slots=True)
class Nearest:
    """The sentences that came nearest to a topic. They are about to be read, and may or may not answer it."""

    topic: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class ApprovalNeeded:
    """A query with words from private documents waits for `Steering.approve` or `Steering.refuse`."""

    text: str
    """All that would be sent."""
    topic: str
    hosts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ApprovalAnswered:
    text: str
    approved: bool


@dataclass(frozen=True, slots=True)
class ClaimFound:
    topic: str
    claim: Claim


@dataclass(frozen=True, slots=True)
class ConflictFound:
    topic: str
    conflict: Conflict


@dataclass(frozen=True, slots=True)
class ModelCalled:
    task: Literal["plan", "review", "judge", "answer", "summary"]
    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    fallback: str | None = None
    """Why the built-in logic was used instead."""


@dataclass(frozen=True, slots=True)
class Steered:
    text: str


@dataclass(frozen=True, slots=True)
class CycleEnded:
    number: int
    summary: str
    metrics: Metrics
    without_sources: int
    """The topics that the coverage leaves out."""
    gap: str
    """What is still missing, in words."""
    limits: Limits
    left: Limits


@dataclass(frozen=True, slots=True)
class Stopped:
    reason: StopReason
    detail: str


@dataclass(frozen=True, slots=True)
class Outlined:
    """The headings of a long report, before any of it is written."""

    headings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SectionWritten:
    markdown: str
    section: Section | None
    """None for the references."""


@dataclass(frozen=True, slots=True)
class TablePlanned:
    columns: tuple[str, ...]
    rows: int
    new_cells: int
    """The others are known from before."""


@dataclass(frozen=True, slots=True)
class RowDone:
    row: Row
    """Its cells get their typed values once the whole column is known."""
    done: int
    total: int
    seconds_left: float | None

    @property
    def progress(self) -> Progress:
        rate = (self.total - self.done) / self.seconds_left if self.seconds_left else None
        return Progress("Asking", self.done, self.total, "documents", rate=rate)


@dataclass(frozen=True, slots=True)
class Finished:
    run: Run


Event = (
    Started
    | Notice
    | PlanChanged
    | PlanProposed
    | CycleStarted
    | Searched
    | Nearest
    | ApprovalNeeded
    | ApprovalAnswered
    | ClaimFound
    | ConflictFound
    | ModelCalled
    | Steered
    | CycleEnded
    | Stopped
    | Outlined
    | SectionWritten
    | TablePlanned
    | RowDone
    | Finished
)
