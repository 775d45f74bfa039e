"""Tells what kind of answer a question wants, or whether a sentence is a remark, by its likeness to examples."""

import re
import tomllib
from collections import Counter
from importlib.resources import files
from itertools import groupby, pairwise
from weakref import WeakKeyDictionary

import numpy as np

from workstation.core.scorers import Scorers
from workstation.roles.sureness import A_SITUATION
from workstation.text.questions import AUXILIARY, WH, Question
from workstation.text.words import STOP_WORDS, plain_words

# Kernel ridge regression. The embedder hears a question's subject more than its form, so the words weigh more, and
# of them the opening ones. `test_kinds.py` holds each example out in turn.
MEANING, OPENING, RIDGE = 0.25, 2, 0.2
# A look-up that is taken for a survey gets no answer, nor a fact that is taken for a remark a check. So these
# kinds must lead by this much.
HANDICAP = {"survey": 0.2, "documents": 0.2, "remark": 0.1, "shorter": 0.2, "more": 0.2, "comparison": 0.1}
# A verb that opens so many examples, all of one kind, settles the kind of an order, however long its subject is.
AN_ORDER = 3

_OPENS_OPENLY = re.compile(rf"(?i)(?:(?:at|by|for|from|in|of|on|since|to|under|with) )?{WH}\b(?!.*, {AUXILIARY}\b)")
# Only a direct question has its verb before its subject, wherever in the sentence it begins.
_ASKS_OPENLY = re.compile(
    rf"(?i)\b(?:{WH}|(?:how|what|which) \w+(?: \w+)?) (?:{AUXILIARY}|am) (?:i|we|you|they|s?he)\b"
)


class Kinds:
    def __init__(self, scorers: Scorers, file: str = "examples.toml") -> None:
        examples = tomllib.loads(files(__package__).joinpath(file).read_text("utf-8"))
        self.names = list(examples)
        self.examples = [(text, kind) for kind, lines in examples.items() for text in lines.strip().splitlines()]
        self._known = {word for text, _ in self.examples for word in _words(text)} | STOP_WORDS
        openings = Counter((_words(text)[0], kind) for text, kind in self.examples)
        uses = Counter(word for word, _ in openings)
        self.orders = {word: kind for (word, kind), n in openings.items() if n >= AN_ORDER and uses[word] == 1}
        self._features = [self._features_of(text) for text, _ in self.examples]
        self._vectors = scorers.embed_examples([text for text, _ in self.examples])
        likeness = np.array([self._likeness(*one) for one in zip(self._features, self._vectors, strict=True)])
        self.inverse = np.linalg.inv(likeness + RIDGE * np.eye(len(likeness)))
        self.labels = np.array([[kind == name for name in self.names] for _, kind in self.examples], dtype=float)

    def rank(self, text: str, scorers: Scorers) -> list[str]:
        likeness = self._likeness(self._features_of(text), scorers.embed([text], query=True)[0])
        scores = dict(zip(self.names, likeness @ self.inverse @ self.labels, strict=True))
        return sorted(scores, key=lambda name: HANDICAP.get(name, 0) - scores[name])

    def words_of(self, *kinds: str) -> frozenset[str]:
        """Every word of these kinds' examples."""
        return frozenset(word for text, kind in self.examples if kind in kinds for word in _words(text)) - {"x"}

    def _likeness(self, features: frozenset[str], vector: np.ndarray) -> np.ndarray:
        shared = [len(features & other) / (len(features) * len(other)) ** 0.5 for other in self._features]
        return np.asarray(np.array(shared) + MEANING * (self._vectors @ vector))

    def _features_of(self, text: str) -> frozenset[str]:
        """The words that the examples know, and the question's shape: its small words, with a blank for the rest."""
        words = _words(text) or [""]
        # "If I resign, when…" asks with its last clause.
        clauses = (clause for clause in map(_words, reversed(text.split(","))) if len(clause) > 2 and clause[0] != "x")
        openings = [" ".join(clause[:length]) for clause in (words, next(clauses, words)) for length in (1, 2)]
        shape = [key for key, _ in groupby(word if word in STOP_WORDS or word == "x" else "_" for word in words)]
        return frozenset(
            (
                *(word for word in words if word in self._known),
                *(" ".join(pair) for pair in pairwise(words) if set(pair) <= self._known),
                *(f"shape {' '.join(shape[at : at + 3])}" for at in range(len(shape))),
                *(f"{n}^{opening}" for opening in openings for n in range(OPENING)),
            )
        )


_LEARNT: WeakKeyDictionary[Scorers, dict[str, Kinds]] = WeakKeyDictionary()


def learnt(file: str, scorers: Scorers) -> Kinds:
    known = _LEARNT.setdefault(scorers, {})
    if file not in known:
        known[file] = Kinds(scorers, file)
    return known[file]


def _rank(text: str, scorers: Scorers, file: str = "examples.toml") -> list[str]:
    return learnt(file, scorers).rank(text, scorers)


def is_remark(sentence: Question, scorers: Scorers) -> bool:
    return _rank(sentence.skeleton, scorers, "remarks.toml")[0] == "remark"


def kinds_of(question: Question, scorers: Scorers) -> list[str]:
    """Every kind, the likeliest first."""
    kinds, text = _rank(question.skeleton, scorers), question.skeleton
    ordered = learnt("examples.toml", scorers).orders.get("".join(_words(text)[:1]))
    if ordered and "?" not in question.whole:
        return sorted(kinds, key=lambda kind: kind != ordered)
    # A short remark before the question may describe what it then asks about.
    is_short = question.aside and len(question.whole.split()) <= A_SITUATION
    if is_short and kinds[0] == "fact" and _rank(question.whole, scorers)[0] == "chain":
        return sorted(kinds, key=lambda kind: kind != "chain")
    # Where grammar settles whether a question is closed, the examples do not.
    is_keywords = not re.search(rf"(?i)\b(?:{AUXILIARY}|am|to|if|whether|any)\b", text)
    if is_keywords or _OPENS_OPENLY.match(text) or _ASKS_OPENLY.search(text):
        return sorted(kinds, key=lambda kind: kind == "yes_no")
    # "Could you…" may open a request.
    if kinds[0] == "fact" and re.match(rf"(?i){AUXILIARY} (?!you\b|.*\b(?:{WH}|or)\b)", text):
        return sorted(kinds, key=lambda kind: kind != "yes_no")
    return kinds


def _words(text: str) -> list[str]:
    return ["9" if word[0].isdigit() else word for word in plain_words(text)]
