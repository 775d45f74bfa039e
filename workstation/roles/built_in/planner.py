"""The built-in Planner. Examples tell it the kind of question, and grammar where the question's parts are.

Its models cannot plan, so it has rules for chains, comparisons and formulas.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast, get_args

from workstation.core.scorers import Scorers
from workstation.roles.built_in.chains import find_chain
from workstation.roles.built_in.comparisons import find_comparison
from workstation.roles.built_in.follow_up import in_full
from workstation.roles.built_in.formulas import find_calculation, find_definition
from workstation.roles.built_in.kinds import kinds_of
from workstation.roles.built_in.listings import find_listing
from workstation.roles.built_in.shapes import plan_survey
from workstation.roles.protocols import Form, Step, Turn
from workstation.text.language import language_of
from workstation.text.questions import AUXILIARY, MASK, NAME, WH, Question
from workstation.text.times import periods_in
from workstation.text.words import STOP_WORDS, fold, word_spans

MOST_QUESTIONS = 4
AN_AUTHOR = 0.85

# A second question opens with a question word, or with a verb before its subject.
_NEXT_QUESTION = re.compile(
    rf"(?<=\?) +(?:(?:and|also),? )?(?=.*\?)"
    rf"|,? (?:and|also|plus),? (?=(?:{WH}|{AUXILIARY} (?:i|we|you|it|they|there))\b.* )",
    re.I,
)
# A choice between two names at its end makes a question neither closed nor a list, whatever it is like otherwise.
_CHOICE = re.compile(rf"[,:] (?:the )?{NAME},? or (?:the )?{NAME}\W*$")
_ASKS = re.compile(rf"(?i)\b{WH}\b|(?:^|[,.] ){AUXILIARY}\b")


class BuiltInPlanner:
    def __init__(self, scorers: Scorers, parse: Callable[[str], Question]) -> None:
        self._scorers, self._parse = scorers, parse

    def plan(self, question: Question) -> Step:
        if settled := find_definition(question) or find_listing(question, self._scorers):
            return settled
        whole, texts = self._one(question), _questions_in(question)
        if whole.form == "survey" or len(texts) == 1:
            return whole
        subject = _subject_of(self._parse(texts[0]))
        parts = (replace(self._one(self._parse(text)), setting=subject * bool(n)) for n, text in enumerate(texts))
        return Step(question.whole, parts=tuple(parts), join="each")

    def reword(self, question: str) -> list[str]:
        """Without a language model, other words come from the sources."""
        return []

    def restate(self, text: str, thread: Sequence[Turn], *, goes_on: bool) -> str:
        return in_full(text, thread, self._scorers, goes_on=goes_on) if language_of(text) == "en" else text

    def kinds(self, question: Question) -> list[str]:
        return kinds_of(question, self._scorers)

    def _one(self, question: Question) -> Step:
        kinds = self.kinds(question)
        is_choice = bool(_CHOICE.search(question.masked))
        form = "fact" if is_choice else cast(Form, next(kind for kind in kinds if kind in get_args(Form)))
        # What is to be worked out has one result, however many figures go into it.
        form = "fact" if form == "list" and kinds[0] in ("compare", "calculate") else form
        worked = find_comparison(question) if "compare" in kinds[:2] or is_choice else None
        worked = worked or (find_calculation(question) if "calculate" in kinds[:2] else None)
        if worked:
            parts = (replace(part, indirect=self.kinds(self._parse(part.text))[0] == "chain") for part in worked.parts)
            return replace(worked, form="yes_no" if form == "yes_no" else "fact", parts=tuple(parts))
        if form == "list" and self._asks_for_writings(question):
            return Step(question.whole, "documents")
        if form == "survey":
            return plan_survey(question, self._scorers)
        # An order to list things describes them as a chain does its link.
        if kinds[0] == "chain" and (form != "list" or _ASKS.search(question.masked)):
            return find_chain(question) or Step(question.whole, indirect=True)
        # A question that only may be a chain must start from a name.
        chain = find_chain(question) if kinds[:2] == ["fact", "chain"] and question.named else None
        return chain or Step(question.whole, form)

    def _asks_for_writings(self, question: Question) -> bool:
        """By its form, a list of what somebody drafted is like one of what they visited."""
        pairs = [(question.text, f"{name} is an author.") for name in question.named]
        return any(one.entails >= AN_AUTHOR for one in self._scorers.entail(pairs))


def _questions_in(question: Question) -> list[str]:
    text = masked = question.whole
    for name in question.named:
        masked = masked.replace(name, MASK * len(name))
    texts, start = [], 0
    for joint in _NEXT_QUESTION.finditer(masked):
        # "Which town?" only says what the question before it wants.
        rest = masked[joint.end() :]
        if _ASKS.search(masked[start : joint.start()]) and _ASKS.search(rest) and len(rest.split()) > 2:
            texts.append(text[start : joint.start()].rstrip("?") + "?")
            start = joint.end()
    return [*texts, text[start:]] if len(texts) < MOST_QUESTIONS else [text]


def _subject_of(question: Question) -> str:
    """What a second question may leave unsaid. Its period is its own."""
    spans = (span for word, *span in word_spans(question.text) if fold(word) not in STOP_WORDS)
    times = periods_in(question.masked)
    return " ".join(question.text[a:b] for a, b in spans if not any(t.start <= a < t.end for t in times))
