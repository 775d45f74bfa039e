"""A question taken apart: the sentence that asks, and the names and years in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ingest.sentences import split_sentences
from workstation.evidence.names import find_names
from workstation.evidence.words import content_words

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
    r"[A-Z][a-z]+ (?:the|an?|this|these|our|all|every|each|how|what|why|me) [a-z]|Summari[sz]e |Describe |Explain "
)
_LEAD_IN = re.compile(rf"[,:] +(?={WH}\b)", re.I)
# The most characters between two capitalised runs that may still be one title, as in "Letter from the North".
_LONGEST_JOIN = 16

IsTitle = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    """The sentence that asks, with any earlier sentence that names what it is about."""
    names: tuple[tuple[int, int], ...]
    aside: str = ""
    """The rest of what the user wrote: definitions, where to look, how to answer."""

    @property
    def masked(self) -> str:
        """`text` with each name blanked out, so that the words in a title are not taken for grammar."""
        return _mask(self.text, self.names)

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
    def words(self) -> frozenset[str]:
        return frozenset(content_words(self.text))

    def replace(self, start: int, end: int, name: str) -> "Question":
        """The question with a name in place of `text[start:end]`."""
        shift = len(name) - (end - start)
        before = [span for span in self.names if span[1] <= start]
        after = [(a + shift, b + shift) for a, b in self.names if a >= end]
        return Question(self.text[:start] + name + self.text[end:], (*before, (start, start + len(name)), *after))

    def around(self, start: int, end: int, before: str, after: str) -> "Question":
        """A new question: `text[start:end]` between two pieces of wording."""
        shift = len(before) - start
        names = tuple((a + shift, b + shift) for a, b in self.names if start <= a and b <= end)
        return Question(before + self.text[start:end] + after, names, self.aside)


def find_years(text: str) -> list[int]:
    return list(dict.fromkeys(int(long or f"20{short}") for short, long in YEAR.findall(text)))


def bare(name: str) -> str:
    """A name without its bracketed qualifier."""
    return _QUALIFIER.sub("", name).strip() or name


def parse_question(text: str, is_title: IsTitle = lambda name: False) -> Question:
    """`is_title` tells whether the sources know several runs of capitals as one name."""
    text = " ".join(text.split())
    whole = Question(text, _names(text, is_title))
    start, end = _asking_part(whole.masked)
    part = whole.around(start, end, "", "")
    return Question(
        part.text[:1].upper() + part.text[1:] if start else part.text,
        part.names,
        f"{text[:start]} {text[end:]}".strip(),
    )


def _mask(text: str, names: tuple[tuple[int, int], ...]) -> str:
    for start, end in names:
        text = text[:start] + MASK * (end - start) + text[end:]
    return text


def _names(text: str, is_title: IsTitle) -> tuple[tuple[int, int], ...]:
    found = [(a + len(lead[0]) if (lead := _NO_NAME.match(text[a:b])) else a, b) for a, b in find_names(text)]
    found = [(start, end) for start, end in found if start < end]
    found = [half for span in found for half in _apart(text, span, is_title)]
    # An order's verb, as in "Summarise the…", has a capital only because it comes first.
    found = [span for span in found if span[0] or not _ORDER.match(text)]
    # The name finder leaves out capitalised function words, which titles are full of.
    capitals = [match.span() for match in re.finditer(r"(?<=\s)(?:[^\W\d_a-z]|\d)[\w'’.!?-]*", text)]
    starts = sorted({start for start, _ in found + capitals})
    ends = sorted({end for _, end in found} | {end - (text[end - 1] in ".?") for _, end in capitals})
    names: list[tuple[int, int]] = []
    for start in starts:
        if names and start < names[-1][1]:
            continue
        plain_end = next((b for a, b in found if a == start), start)
        reach = [end for end in ends if end > plain_end and _one_run(text[start:end])]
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
    return next((a for a, b in sentences[:asking] if MASK in masked[a:b]), start), end
