"""What a question asks for: its subject, its period and its measure."""

import re
from dataclasses import dataclass
from functools import lru_cache

from workstation.evidence.answers import Kind, asked_phrase, expected_kind
from workstation.evidence.names import names_in
from workstation.evidence.times import Time, find_times
from workstation.evidence.words import STOP_WORDS, content_words, is_ordinary, plain_words, stem

# These frame a question, and no answer needs to repeat them.
_FRAME = frozenset(
    [
        "name",
        "called",
        "long",
        "kind",
        "type",
        "sort",
        "amount",
        "number",
        "total",
        "get",
        "got",
        "give",
        "given",
        "make",
        "happen",
        "happened",
        "take",
        "currently",
        "current",
        "today",
        "exactly",
        "company",
        "us",
    ]
)
_LEAD_IN = (
    r"(?:,?\s*\b(?:as of|as at|back in|in|on|during|for|at the (?:start|end) of|by|until)\s+(?:the\s+)?)?(?:FY\s?)?$"
)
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

    def coverage(self, stems: set[str] | frozenset[str]) -> float:
        """The share of the question that these stems hold."""
        total = sum(term.weight for term in self.terms)
        return sum(term.weight for term in self.terms if term.stem in stems) / total if total else 1.0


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
        names = [frozenset({stem(word)}) for word in words if word.isalpha() and not is_ordinary(word)]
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
    words = [word for word in plain_words(name) if word not in STOP_WORDS]
    telling = [word for word in words if not is_ordinary(word)]
    if not telling and len(words) > 1 and words[0] in ("project", "operation"):
        telling = words[1:]
    return frozenset(stem(word) for word in telling or words)


def stems_of(text: str) -> frozenset[str]:
    return _stems(text)


@lru_cache(maxsize=2048)
def _stems(text: str) -> frozenset[str]:
    return frozenset(content_words(text))


def is_past(text: str) -> bool:
    """Whether a question or sentence tells of something that is over, rather than of how things stand."""
    past, present = _PAST.search(text), _PRESENT.search(text)
    if past and present:
        return past[0] in ("was", "were", "did", "had") and past.start() < present.start()
    return bool(past)


def as_statement(question: str, answer: str) -> str:
    """The question with the answer in place of its asking words. Rough grammar is enough for the entailment model."""
    text = question.strip().rstrip("?. ")
    auxiliary = r"is|are|was|were|do|does|did|has|have|had|can|could|may|must|shall|should|will|would"
    match = re.match(
        rf"(?i)(?:(?P<link>in|on|at|to|by|for|from|with|up to|under|during) )?"
        rf"(?P<asking>how \w+|what|which|whom?|when|where|why)\b ?(?P<noun>.*?)(?:\s*\b(?P<verb>{auxiliary})\b(?P<rest>.*))?$",
        text,
    )
    if not match:
        filled, count = re.subn(r"(?i)\b(?:how (?:many|much)|what|whom?|when|where)\b", lambda _: answer, text, count=1)
        return f"{filled}." if count else f"{text}: {answer}."
    asking, noun, verb, rest = match["asking"].lower(), match["noun"], match["verb"], (match["rest"] or "").strip()
    counts = asking in ("how many", "how much")
    if not verb or len(noun.split()) > 4 or re.match(r"\w+ed\b|been\b", rest):
        lead = noun.partition(" ")[2] if asking == "which" else noun
        return " ".join(filter(None, (answer, lead, verb, rest))) + "."
    link = match["link"] or {"when": "on", "where": "in", "why": "because of", "how long": "for"}.get(asking, "")
    filled = f"{answer} {noun}" if counts and not stems_of(noun) <= stems_of(answer) else answer
    if verb.lower() in ("is", "are", "was", "were"):
        parts = (rest, verb, "" if asking == "how long" else link.lower(), filled)
    else:
        subject = re.match(r"(?:(?:the|a|an|our|my) )?\S+(?: [A-Z]\S*)*", rest)
        split = subject.end() if subject else 0
        parts = (f"{rest[:split]} {verb}{rest[split:]}", link.lower(), filled, "")
    statement = " ".join(filter(None, parts))
    return f"{statement[:1].upper()}{statement[1:]}."
