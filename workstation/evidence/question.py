"""What a question asks for: its subject, its period and its measure."""

import re
from dataclasses import dataclass
from functools import lru_cache

from workstation.evidence.answers import Kind, asked_phrase, expected_kind
from workstation.evidence.names import LEGAL_FORMS, names_in
from workstation.evidence.times import Time, find_times
from workstation.evidence.words import STOP_WORDS, content_words, is_ordinary, plain_words, stem

# These frame a question, and no answer needs to repeat them.
_FRAME = frozenset(
    """name called long often kind type sort amount number total get got give given make happen happened take
    currently current today exactly company us""".split()  # noqa: SIM905
)
_LEAD_IN = r"(?:,?\s*\b(?:as of|as at|back in|in|on|during|for|at the \w+ of|by|until)\s+)?(?:FY\s?)?$"
_PRESENT = re.compile(r"\b(?:is|are|will|may|must|shall|can|should|do|does|has|have)\b", re.IGNORECASE)
_PAST = re.compile(
    r"\b(?:was|were|did|had|won|led|took|came|went|made|paid|rose|fell|wrote|sold|spent|bought|said|began|[a-z]{2,}[^e\W]ed)\b"
)


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    stem: str
    weight: float
    """Rare words say more about the subject than everyday ones."""


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    kind: Kind
    terms: tuple[Term, ...]
    """Without the period."""
    focus: frozenset[str]
    """The stems that say what is wanted, such as those of "annual fee"."""
    names: tuple[frozenset[str], ...]
    """The telling stems of each name."""
    times: tuple[Time, ...]
    timeless: str
    """The text without its period."""

    @property
    def stems(self) -> frozenset[str]:
        return frozenset(term.stem for term in self.terms)

    def coverage(self, stems: frozenset[str]) -> float:
        """The share of the question that these stems hold."""
        total = sum(term.weight for term in self.terms)
        return sum(term.weight for term in self.terms if holds(stems, term.stem)) / total if total else 1.0


@lru_cache(maxsize=1024)
def parse_question(text: str) -> Question:
    times = tuple(time for time in find_times(text) if time.year)
    timeless = text
    for time in reversed(times):
        timeless = re.sub(_LEAD_IN, "", timeless[: time.start], count=1, flags=re.I) + timeless[time.end :]
    timeless = " ".join(timeless.lstrip(", ").split())
    names = [name_stems(name) for name in names_in(timeless)]
    words = [word for word in plain_words(timeless) if word not in STOP_WORDS]
    if not names and text[1:] == text[1:].lower():
        names = [frozenset(stem(word) for word in words if word.isalpha() and not is_ordinary(word))]
    named = {part for name in names for part in name}
    terms = {
        stem(word): Term(word, stem(word), 1.0 if is_ordinary(word) and stem(word) not in named else 2.0)
        for word in words
        if word not in _FRAME or stem(word) in named
    }
    focus = frozenset(stem(word) for word in asked_phrase(timeless)) & set(terms) - named
    return Question(
        text, expected_kind(text), tuple(terms.values()), focus, tuple(filter(None, names)), times, timeless
    )


def name_stems(name: str) -> frozenset[str]:
    """The words that tell this name from others: "Project Zephyr" is "Zephyr"."""
    words = [word for word in plain_words(name) if word not in STOP_WORDS and word not in LEGAL_FORMS]
    telling = [word for word in words if not is_ordinary(word)]
    if not telling and len(words) > 1 and words[0] in ("project", "operation"):
        telling = words[1:]
    return frozenset(stem(word) for word in telling or words)


@lru_cache(maxsize=2048)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(content_words(text))


def holds(stems: frozenset[str], wanted: str) -> bool:
    """Also where the stemmer stops short of joining two forms, as with "supplies" and "supplier"."""
    if wanted in stems or len(wanted) < 5:
        return wanted in stems
    return any(one.startswith(wanted) or (len(one) >= 5 and wanted.startswith(one)) for one in stems)


def is_past(text: str) -> bool:
    """Whether a question or sentence tells of something that is over, rather than of how things stand."""
    past, present = _PAST.search(text), _PRESENT.search(text)
    if past and present:
        return past[0] in ("was", "were", "did", "had") and past.start() < present.start()
    return bool(past)
