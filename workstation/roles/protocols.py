"""What each role is asked, and the values that pass between the roles and the loop."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from workstation.core.claims import Stance
from workstation.text.questions import Question
from workstation.text.sentences import Sentence
from workstation.text.times import Time

Form = Literal["fact", "yes_no", "account", "list", "documents", "survey"]
"""What an answer looks like: a few words; yes or no; a reason or a procedure; items; files; many statements."""

Shape = Literal["synthesis", "summary", "whole", "history", "comparison"]
"""What kind of report a survey is. A `summary` is of something named, and a `whole` of all that there is to read."""

Listing = Literal["author", "all", "count", "newest", "oldest", "mentions", "mention_count", "pages"]
"""What a step of the form `documents` asks of the catalogue."""
LISTS: tuple[Listing, ...] = ("author", "all", "mentions")

Join = Literal["each", "last", "earliest", "latest", "least", "most", "same", "formula", "interval"]
"""How the answers to a step's parts make its own. Code does it."""

Stage = Literal["proposal", "decision", "reversal", "action", "open", "fact"]
"""How far a sentence says that a matter has come. An `action` is something that someone is to do."""

# Chosen on the tuning claims: the lowest value at which under one unsupported claim in ten passes.
SUPPORTED = 0.53
CONTRADICTED = 0.4

EARLIER_ANSWER = re.compile(r"#(\d)\b")


@dataclass(frozen=True, slots=True)
class Step:
    """One thing to find out. A plan is the question's own step, with the steps that it is made of."""

    text: str
    """In a part, `#1` stands for the answer to the first part."""
    form: Form = "fact"
    parts: tuple["Step", ...] = ()
    join: Join | None = None
    formula: str = ""
    """Arithmetic over `s1`, `s2`…, the parts' answers. For an interval, its unit."""
    label: str = ""
    """What a part stands for: an option, a figure, a survey's dimension."""
    setting: str = ""
    """Words that the text leans on, and that a search needs too."""
    indirect: bool = False
    """It describes something that it does not name, so one passage is unlikely to answer it."""
    by_model: bool = False
    shape: Shape = "synthesis"
    subject: str = ""
    """What a survey is about, without the words that only ask for a report. For a listing, the words to look for."""
    options: tuple[str, ...] = ()
    """What a comparison sets side by side, and the `aspects` in which it does, as far as the question says."""
    aspects: tuple[str, ...] = ()
    listing: Listing = "author"


@dataclass(frozen=True, slots=True)
class Turn:
    """An earlier question of a conversation."""

    asked: str
    question: str
    """What was `asked`, standing alone."""
    answer: str | None
    time: Time | None = None
    """What "the year before" counts from."""


@dataclass(frozen=True, slots=True)
class Pick:
    """What a Reader or a Judge makes of some sentences. No ids means "not stated here"."""

    ids: tuple[int, ...] = ()
    """Positions among the sentences, the most telling first."""
    answer: str | None = None
    sureness: float = 0.0
    """From 0 to 1: how likely it is that the sentences do answer the question."""
    loose: bool = False
    """The answer's words are much less sure than its sentence."""
    by_model: bool = field(default=False, compare=False)
    signs: Mapping[str, float] = field(default_factory=dict, compare=False)
    """What the role has seen that bears on whether its answer is right."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """The chances that a premise supports a statement, and that it contradicts it."""

    supports: float = 0.0
    contradicts: float = 0.0
    ids: tuple[int, ...] = ()
    """Where the premise is sentences, the positions of those that do."""
    correction: tuple[str, str] | None = None
    """A figure or date that the statement has wrong, and the premise's own."""

    @property
    def stance(self) -> Stance:
        if self.supports >= max(SUPPORTED, self.contradicts):
            return "supports"
        return "contradicts" if self.contradicts >= CONTRADICTED else "neutral"


@dataclass(frozen=True, slots=True)
class Draft:
    """A written sentence, and the positions of the sentences that it rests on."""

    text: str
    ids: tuple[int, ...]


class Planner(Protocol):
    def plan(self, question: Question) -> Step: ...

    def reword(self, question: str) -> list[str]:
        """Queries in other words, for a step that found no answer."""

    def restate(self, text: str, thread: Sequence[Turn], *, goes_on: bool) -> str:
        """A follow-up as a question that stands alone. `goes_on` is the sources' word on whether the subject stays."""


class Reader(Protocol):
    def read(self, question: str, sentences: Sequence[Sentence], form: Form = "fact") -> Pick:
        """The sentences come the likeliest first."""

    def capacity(self) -> int:
        """How many words it is best given in the time that there is."""


class Judge(Protocol):
    def decide(self, question: str, sentences: Sequence[Sentence]) -> Pick:
        """The answer to a closed question is "Yes" or "No"."""

    def rule(self, statement: str, premise: str) -> Ruling:
        """For two short texts, such as a written sentence and its source."""

    def verify(self, statement: str, sentences: Sequence[Sentence]) -> Ruling:
        """For a user's claim, and the best sentences of one document, the most telling first."""

    def asserts(self, sentence: str) -> bool:
        """Whether there is anything to check, and not only an opinion or a transition."""

    def stage(self, sentence: str) -> Stage: ...


class Writer(Protocol):
    def write(self, question: str, sentences: Sequence[Sentence], most: int, *, answers: bool = True) -> list[Draft]:
        """An answer, or else a mere summing-up, in the question's language. It has yet to be checked."""

    def mend(self, draft: Draft, sentence: Sentence) -> str | None:
        """A draft that failed its check, said again from the one sentence that is nearest to it."""

    def head(self, question: str, sentences: Sequence[Sentence]) -> str | None:
        """A few words for what the sentences have in common, in the question's language. It has yet to be checked."""
