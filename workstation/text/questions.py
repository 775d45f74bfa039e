"""A question taken apart: the sentence that asks, and the names and years in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from ingest.sentences import split_sentences
from workstation.text.language import language_of
from workstation.text.names import find_names
from workstation.text.times import Time, periods_in
from workstation.text.words import content_words

MASK = "ǂ"
"""A letter, to regular expressions, that no question is likely to hold."""
NAME = f"{MASK}+"
"""Matches one name in `Question.masked`."""

WH = r"(?:what|which|who|whom|whose|when|where|why|how)"
AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
YEAR = re.compile(r"\bFY ?'?(\d\d)\b|(?<![\d.,£$€-])(?:\bFY ?|\bQ[1-4]'?|\b)((?:19|20)\d\d)\b(?![.,]\d)", re.I)

_NO_NAME = re.compile(r"(?:(?:FY|Q[1-4]|H[12])[\d' ]*|USD|EUR|GBP)(?: |$)")
"""Periods and currencies have capitals too."""
_QUALIFIER = re.compile(r"\s*\([^()]{1,60}\)")
_ORDER = re.compile(
    r"[A-Z][a-z]+ (?:(?:the|an?|this|these|our|all|every|each|how|what|why|me) [a-z]|[a-z][\w-]*\.[a-z]{2,4}\b)"
)
_VERB_FIRST = re.compile(r"(?:Compare|Contrast|Summari[sz]e|Describe|Explain|Discuss|Recap) ")
_PRESENT = re.compile(r"\b(?:is|are|will|may|must|shall|can|should|do|does|has|have)\b", re.I)
_PAST = re.compile(r"\b(?:was|were|did|had|[a-z]{2,}[^e\W]ed)\b")
_LEAD_IN = re.compile(rf"[,:] +(?={WH}\b)", re.I)
_LENGTH = re.compile(
    r"(?i),? ?\b(?:in|to) (?:about |around |under |at most |no more than )?(\d{2,4}) words(?: or (?:less|fewer))?"
)
# The most characters between two capitalised runs that may still be one title, as in "Letter from the North".
_LONGEST_JOIN = 16
_LONGEST_TITLE = 120
# Each stretch of capitals or figures that may be a title costs a look-up, and a long row of them has thousands.
_MOST_TRIED = 300

IsTitle = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    """The sentence that asks."""
    names: tuple[tuple[int, int], ...]
    aside: str = ""
    """The rest of what the user wrote: their situation, definitions, where to look, how to answer."""
    whole: str = ""
    """All that the user wrote."""

    @property
    def masked(self) -> str:
        """`text` with each name blanked out, so that the words in a title are not taken for grammar."""
        return _mask(self.text, self.names)

    @property
    def skeleton(self) -> str:
        """`text` with X for each name."""
        return re.sub(NAME, "X", self.masked)

    @property
    def unnamed(self) -> str:
        return self.masked.replace(MASK, " ")

    @property
    def named(self) -> list[str]:
        return [self.text[start:end] for start, end in self.names]

    @property
    def years(self) -> list[int]:
        return find_years(self.masked)

    @property
    def times(self) -> tuple[Time, ...]:
        """A year in a name, as in "Vision 2030", is no period. A question about the past may give its time aside."""
        return periods_in(self.masked) or (periods_in(self.aside) if is_past(self.masked) else ())

    @property
    def then(self) -> str | None:
        """The last day of the time asked about, if that has a year."""
        return next((time.last_day for time in reversed(self.times) if time.year), None)

    @property
    def words(self) -> frozenset[str]:
        return frozenset(content_words(self.text))


def find_years(text: str) -> list[int]:
    return list(dict.fromkeys(int(long or f"20{short}") for short, long in YEAR.findall(text)))


def length_in(text: str) -> int | None:
    """The number of words that is asked for."""
    return int(asked[1]) if (asked := _LENGTH.search(text)) else None


def without_length(text: str) -> str:
    return _LENGTH.sub("", text)


def is_past(text: str) -> bool:
    """Whether a question or sentence tells of something that is over, rather than of how things stand."""
    past, present = _PAST.search(text), _PRESENT.search(text)
    if past and present:
        return past[0] in ("was", "were", "did", "had") and past.start() < present.start()
    return bool(past)


def bare(name: str) -> str:
    """A name without its bracketed qualifier."""
    return _QUALIFIER.sub("", name).strip() or name


def parse_question(text: str, is_title: IsTitle = lambda name: False) -> Question:
    """`is_title` tells whether the sources know several runs of capitals as one name."""
    text = " ".join(text.split())
    names = _names(text, is_title)
    start, end = _asking_part(_mask(text, names))
    own = tuple((a - start, b - start) for a, b in names if start <= a and b <= end)
    return Question(text[start:end], own, f"{text[:start]} {text[end:]}".strip(), text)


def _mask(text: str, names: tuple[tuple[int, int], ...]) -> str:
    for start, end in names:
        text = text[:start] + MASK * (end - start) + text[end:]
    return text


def _names(text: str, is_title: IsTitle) -> tuple[tuple[int, int], ...]:
    found = [(a + len(lead[0]) if (lead := _NO_NAME.match(text[a:b])) else a, b) for a, b in find_names(text)]
    found = [(verb.end() if not a and (verb := _VERB_FIRST.match(text)) else a, b) for a, b in found]
    found = [(start, end) for start, end in found if start < end]
    found = [half for span in found for half in _apart(text, span, is_title)]
    # An order's verb, as in "Summarise the…", has a capital only because it comes first.
    found = [span for span in found if span[0] or not _ORDER.match(text)]
    # So has the first word in another language, whose ordinary words are not known.
    found = [(a, b) for a, b in found if a or " " in text[a:b] or language_of(text) == "en"]
    # The name finder leaves out capitalised function words, which titles are full of.
    capitals = [match.span() for match in re.finditer(r"(?<=\s)(?:[^\W\d_a-z]|\d)[\w'’.!?-]*", text)]
    starts = sorted({start for start, _ in found + capitals})
    ends = sorted({end for _, end in found} | {end - (text[end - 1] in ".?") for _, end in capitals})
    names: list[tuple[int, int]] = []
    left = _MOST_TRIED
    for start in starts:
        if names and start < names[-1][1]:
            continue
        plain_end = next((b for a, b in found if a == start), start)
        near = (end for end in ends if plain_end < end < start + _LONGEST_TITLE)
        reach = list(islice((end for end in near if _one_run(text[start:end])), left))
        left -= len(reach)
        end = next((end for end in reversed(reach) if is_title(text[start:end])), plain_end)
        if end > start:
            qualifier = _QUALIFIER.match(text, end)
            names.append((start, qualifier.end() if qualifier and is_title(text[start:end]) else end))
    return tuple(names)


def _apart(text: str, span: tuple[int, int], is_title: IsTitle) -> list[tuple[int, int]]:
    """Two names with "and" between them can look like one title."""
    joint = text.find(" and ", *span)
    if joint < 0 or is_title(text[span[0] : span[1]]):
        return [span]
    return [(span[0], joint), (joint + len(" and "), span[1])]


def _one_run(text: str) -> bool:
    gaps = re.findall(r"(?:\s+[a-z]\w*)+", text)
    return " " in text and text.count("(") == text.count(")") == 0 and all(len(gap) <= _LONGEST_JOIN for gap in gaps)


def _asking_part(masked: str) -> tuple[int, int]:
    sentences = split_sentences(masked.replace(MASK, "X")) or [(0, len(masked))]
    asking = next((n for n, (_, end) in enumerate(sentences) if masked[end - 1] == "?"), None)
    if asking is None:
        return 0, len(masked)
    start, end = sentences[asking]
    lead_ins = [match for match in _LEAD_IN.finditer(masked, start, end) if MASK in masked[match.end() : end]]
    if lead_ins and not re.search(rf"\b{WH}\b", masked[start : lead_ins[0].start()], re.I):
        head = masked[start : lead_ins[0].start()]
        # An opening such as "Using the annual report," advises; one with a name or a year is part of the question.
        if not find_years(head) and (MASK not in head or re.search(r"\b\w+ing\b", head[:30])):
            return lead_ins[0].end(), end
    return start, end
