"""All that the screen knows of one run, built from its events."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from workstation.api import types as t
from workstation.core.errors import WorkstationError

Phase = Literal["preparing", "planning", "review", "searching", "writing", "finished", "unfinished"]
_NOT_LOGGED = (
    t.PlanChanged | t.Nearest | t.ClaimFound | t.ConflictFound | t.Outlined | t.SectionWritten | t.TablePlanned
) | (t.RowDone | t.Finished)


@dataclass(frozen=True, slots=True)
class Citation:
    """A quotation, with what a reader should know about it."""

    evidence: t.Evidence
    number: int | None = None
    copies: tuple[str, ...] | None = None
    """The other documents of its origin. None if origins have not been worked out, as for a search hit."""
    warnings: tuple[str, ...] = ()
    run: str | None = None


@dataclass
class RunState:
    question: str
    steering: t.Steering = field(default_factory=t.Steering)
    phase: Phase = "preparing"
    id: str | None = None
    depth: str = ""
    targets: t.Metrics | None = None
    topics: tuple[t.Topic, ...] = ()
    in_hand: tuple[str, ...] = ()
    cycle: int = 0
    cycles: list[t.CycleEnded] = field(default_factory=list)
    log: list[t.Event] = field(default_factory=list)
    findings: list[t.Claim | t.Conflict] = field(default_factory=list)
    nearest: tuple[t.Evidence, ...] = ()
    """What is being read, or came closest to an answer."""
    documents: dict[str, t.Document] = field(default_factory=dict)
    """Those that the run has read, by id."""
    ratings: dict[str, Literal["liked", "excluded"]] = field(default_factory=dict)
    outline: tuple[str, ...] = ()
    """The headings of a report that is being written."""
    sections: list[t.Section] = field(default_factory=list)
    asked: str = ""
    """A follow-up as it was typed, where `question` is its rewriting."""
    earlier: tuple[t.Run, ...] = ()
    """The runs that it follows up."""
    columns: tuple[str, ...] = ()
    """If it is a table."""
    rows: list[t.Row] = field(default_factory=list)
    run: t.Run | None = None
    changed: dict[str, str] = field(default_factory=dict)
    """Cited files that are no longer as the run read them."""
    stopped: t.Stopped | None = None
    error: WorkstationError | None = None
    progress: t.Progress | None = None
    waiting: list[str] = field(default_factory=list)
    """Steering commands that the loop has yet to take up, in words."""
    goes_on_at: float | None = None
    """When a proposed plan is taken as approved."""
    hosts: tuple[str, ...] = ()
    """The outside hosts that the run may contact."""
    revision: int = 0
    _left: t.Limits | None = None
    _left_at: float = 0.0

    @property
    def live(self) -> bool:
        return self.phase not in ("finished", "unfinished")

    @property
    def steerable(self) -> bool:
        return self.phase in ("planning", "review", "searching") and not self.steering.stopping.is_set()

    @property
    def paused(self) -> bool:
        return self.phase == "searching" and self.steering.paused

    @property
    def metrics(self) -> t.Metrics:
        return self.run.metrics if self.run else self.cycles[-1].metrics if self.cycles else t.Metrics()

    @property
    def left(self) -> t.Limits | None:
        """The loop tells the budget once a cycle. In between, the time runs down here."""
        if self._left is None or self.phase != "searching" or self.paused:
            return self._left
        return replace(self._left, seconds=max(self._left.seconds - (time.monotonic() - self._left_at), 0))

    def mark_time(self) -> None:
        """Call before the clock stops or starts."""
        self._left, self._left_at = self.left, time.monotonic()

    def apply(self, event: t.Event) -> None:
        self.revision += 1
        match event:
            case t.Started():
                self.id, self.question, self.depth, self.targets = event.run, event.question, event.depth, event.targets
                self.phase, self.progress, self._left = "planning", None, event.limits
                self.hosts, self.asked = event.hosts, event.asked
            case t.PlanChanged(topics):
                self.topics = topics
            case t.PlanProposed():
                self.phase = "review"
            case t.CycleStarted(number, topics):
                self.mark_time()
                self.phase, self.cycle, self.in_hand = "searching", number, topics
            case t.Searched():
                self.documents.update((one.id, one) for one in event.documents)
            case t.Nearest(_, evidence):
                self.nearest = evidence
            case t.ClaimFound(_, claim):
                self.findings.append(claim)
                self.documents.update((one.passage.document.id, one.passage.document) for one in claim.evidence)
            case t.ConflictFound(_, conflict):
                self.findings.append(conflict)
            case t.Steered():
                del self.waiting[:1]
            case t.CycleEnded():
                self.cycles.append(event)
                self.in_hand, self._left, self._left_at = (), event.left, time.monotonic()
            case t.Stopped():
                self.phase, self.stopped, self.in_hand = "writing", event, ()
            case t.Outlined(headings):
                self.outline = headings
            case t.SectionWritten(_, t.Section() as section):
                self.sections.append(section)
            case t.TablePlanned(columns, rows):
                self.phase, self.columns = "searching", columns
                self.progress = t.Progress("Asking", 0, rows, "documents")
            case t.RowDone(row):
                self.rows.append(row)
                self.progress = event.progress
            case t.Finished(run):
                self.phase, self.run, self.topics, self.sections = "finished", run, run.topics, list(run.sections)
                self.id, self.findings, self.nearest = run.id, [*run.conflicts, *run.claims], run.closest
        if not isinstance(event, _NOT_LOGGED):
            self.log.append(event)

    def break_off(self, error: WorkstationError | None = None) -> None:
        self.phase, self.error, self.in_hand, self.goes_on_at = "unfinished", error, (), None
        self.revision += 1

    def source_of(self, evidence: t.Evidence) -> t.Source | None:
        return next((one for one in self.run.sources if one.holds(evidence.passage)), None) if self.run else None

    def all_evidence(self) -> Iterator[t.Evidence]:
        for section in self.sections:
            yield from (one for line in section.lines for one in line.evidence)
        for finding in self.findings:
            for part in finding.sides if isinstance(finding, t.Conflict) else (finding,):
                yield from part.evidence

    def citation(self, evidence: t.Evidence) -> Citation:
        document, source, warnings = evidence.passage.document, self.source_of(evidence), []
        if source and source.superseded_by:
            warnings.append(f"Superseded by {source.superseded_by}")
        if change := self.changed.get(document.path or ""):
            warnings.append(f"The file {change}")
        same = (one.passage.document for one in self.all_evidence() if one.origin == evidence.origin)
        copies = tuple({one.id: one.name for one in same if one.id != document.id}.values())
        return Citation(
            evidence, source.n if source else None, copies if evidence.origin else None, tuple(warnings), self.id
        )
