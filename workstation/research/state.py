"""All that a run knows so far, as frozen values. A cycle makes a new `State`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workstation.core.claims import Evidence, Finding
from workstation.core.documents import Hit, Passage
from workstation.core.settings.research import Depth
from workstation.evidence.outcome import Outcome
from workstation.research.scope import Scope
from workstation.roles.protocols import Step
from workstation.runs.plan import ROOT, Move, Query, Topic
from workstation.text.questions import Question
from workstation.text.sentences import Sentence


@dataclass(frozen=True, slots=True)
class Lead:
    """A name from the evidence that the question does not contain."""

    name: str
    path: tuple[Sentence, ...]
    """The sentences that led to it, its own last."""
    strength: float


@dataclass(frozen=True, slots=True)
class Work:
    """One step of the plan, and what has been done about it."""

    topic: Topic
    step: Step
    question: Question
    scope: Scope
    pending: tuple[Query, ...] = ()
    sent: tuple[Query, ...] = ()
    hits: tuple[Hit, ...] = ()
    """The best first. A score is the relevance to this step."""
    useful: frozenset[str] = frozenset()
    """The passages whose sentences are weighed, by id."""
    leads: tuple[Lead, ...] = ()
    via: Mapping[str, Lead] = field(default_factory=dict)
    """The lead that brought a passage, by the passage's id."""
    unread: bool = False
    read: frozenset[tuple[str, int]] = frozenset()
    """The sentences that a Reader has seen."""
    witnessed: frozenset[tuple[str, int]] = frozenset()
    """The best sentence of each source that has been read alone."""
    bridged: tuple[Passage, ...] = ()
    """Both ends of the likeliest chains, or the tables that give a figure."""
    findings: tuple[Finding, ...] = ()
    outcome: Outcome | None = None
    reserve: Outcome | None = None
    """A doubtful answer, for when the run ends with no better one."""
    closest: tuple[Evidence, ...] = ()
    growing: bool = False
    """The last search added to a list or a survey."""

    @property
    def id(self) -> str:
        return self.topic.id

    @property
    def is_busy(self) -> bool:
        return self.topic.status != "irrelevant" and (bool(self.pending) or self.unread)

    @property
    def gathers(self) -> bool:
        return self.step.form in ("list", "survey")

    def tried(self, move: Move) -> bool:
        return any(query.move == move for query in self.sent)

    def shown(self, **changes: Any) -> "Work":
        return replace(self, topic=replace(self.topic, **changes))


@dataclass(frozen=True, slots=True)
class State:
    depth: Depth
    works: tuple[Work, ...] = ()
    gains: tuple[int, ...] = ()
    """The new claims and leads of each cycle so far."""
    told: frozenset[object] = frozenset()
    """The claims and conflicts that have had their event."""
    liked: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()
    typed: tuple[tuple[str, str], ...] = ()
    """What the user typed to add a topic, and that topic's id."""

    def __getitem__(self, topic: str) -> Work:
        return self.works[int(topic[1:])]

    @property
    def root(self) -> Work:
        return self[ROOT]

    @property
    def topics(self) -> tuple[Topic, ...]:
        return tuple(work.topic for work in self.works)

    @property
    def asked(self) -> list[Work]:
        """The user's own questions. Two that came as one count as two."""
        own = (work for work in self.works if work.topic.author == "user" and work.topic.status != "irrelevant")
        return [work for work in own if work.step.join != "each"]

    def put(self, *changed: Work) -> "State":
        """With these in the place of their earlier selves, or at the end."""
        works = {work.id: work for work in (*self.works, *changed)}
        return replace(self, works=tuple(works.values()))

    def parts(self, work: Work) -> list[Work]:
        """What its step is made of. A question that the user adds stands for itself."""
        return [one for one in self.works if one.topic.parent == work.id and one.topic.author != "user"]

    def below(self, work: Work) -> Iterator[Work]:
        for part in self.parts(work):
            yield part
            yield from self.below(part)

    def pool_of(self, work: Work) -> Work:
        """All the topics of a survey feed the statements that its root holds."""
        is_aspect = work.step.form == "survey" and work.topic.author != "user"
        return self[str(work.topic.parent)] if is_aspect else work
