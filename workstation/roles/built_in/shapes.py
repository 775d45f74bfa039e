"""Plans a survey: examples tell which kind of report is wanted, and grammar what it is to be about."""

import re
from typing import cast

from workstation.core.scorers import Scorers
from workstation.roles.built_in.kinds import learnt
from workstation.roles.protocols import Shape, Step
from workstation.text.questions import MASK, NAME, Question, without_length
from workstation.text.words import STOP_WORDS, word_spans

DIMENSIONS = {
    "What it is": "definition and overview",
    "How it works": "how it is done, the method and the measures",
    "Why": "reasons and causes",
    "Examples": "examples and cases",
    "Limits and problems": "problems, risks and limitations",
    "Recent developments": "latest changes and plans",
}
# In words. Anything longer is a clause.
LONGEST_OPTION = 7

_ASPECTS = re.compile(
    rf"(?i),? (?:on|by|regarding|in terms of|with (?:regard|respect) to|as (?:to|regards)) ([^{MASK}]+)$"
)
_AND = re.compile(r"(?i),? (?:and|or) |, ")
_AGAINST = re.compile(r"(?i),? (?:and|or|vs\.?|versus|with|against|(?:compared? )?to|(?:differ\w* )?from) |, ")
_FILE = re.compile(r"\S+\.\w{2,4}\b")


def plan_survey(question: Question, scorers: Scorers) -> Step:
    kinds = learnt("shapes.toml", scorers)
    text = without_length(question.text).rstrip(".?! ")
    masked = _FILE.sub(lambda file: MASK * len(file[0]), without_length(question.masked))[: len(text)]
    asking = kinds.words_of(*kinds.names)
    skeleton = _skeleton(masked, asking)
    shape = cast(Shape, kinds.rank(skeleton, scorers)[0])
    # Any subject may have an "and" in it. A table or a timeline is made only where some word asks for one.
    idle = STOP_WORDS & kinds.words_of(*(one for one in kinds.names if one != shape))
    if shape in ("comparison", "history") and not (kinds.words_of(shape) - idle) & set(skeleton.split()):
        shape = "synthesis"
    if not _subject(text, masked, kinds.words_of("whole")):
        return Step(question.whole, "survey", shape="whole")
    shape = "summary" if shape == "whole" else shape
    subject = _subject(text, masked, kinds.words_of(shape)) if shape != "summary" else _subject(text, masked, asking)
    if shape == "comparison":
        named = _ASPECTS.search(masked)
        end = named.start() if named else len(text)
        options = _listed(text[:end], masked[:end], _AGAINST, kinds.words_of(shape))
        aspects = _listed(text[named.start(1) :], named[1], _AND, frozenset()) if named else ()
        subject = _subject(text[:end], masked[:end], kinds.words_of(shape))
        if all(len(one.split()) <= LONGEST_OPTION for one in options):
            return Step(question.whole, "survey", shape=shape, subject=subject, options=options, aspects=aspects)
        shape = "synthesis"
    parts = (Step(f"{text}: {terms}", "survey", label=name) for name, terms in DIMENSIONS.items() if shape != "history")
    return Step(question.whole, "survey", tuple(parts), shape=shape, subject=subject)


def _skeleton(masked: str, asking: frozenset[str]) -> str:
    """With X for the subject, as in the examples."""
    words = (word if word in asking or word in STOP_WORDS else "X" for word, _, _ in word_spans(masked))
    return re.sub(r"X(?: X)+", "X", " ".join(words))


def _subject(text: str, masked: str, asking: frozenset[str]) -> str:
    """From the first word of its own to the last."""
    own = [(a, b) for word, a, b in word_spans(masked) if word not in asking and word not in STOP_WORDS]
    return text[own[0][0] : own[-1][1]] if own else ""


def _listed(text: str, masked: str, joint: re.Pattern[str], asking: frozenset[str]) -> tuple[str, ...]:
    """The items of a list. Where it has several names, they are its items."""
    if len(names := [text[slice(*name.span())] for name in re.finditer(NAME, masked)]) > 1:
        return tuple(dict.fromkeys(names))
    edges = [0, *(edge for one in joint.finditer(masked) for edge in one.span()), len(text)]
    items = (_subject(text[a:b], masked[a:b], asking) for a, b in zip(edges[::2], edges[1::2], strict=True))
    return tuple(dict.fromkeys(filter(None, items)))
