"""Spans of a passage, made to stand alone."""

import re
from functools import lru_cache

from ingest.rows import split_row
from ingest.sentences import split_sentences
from workstation.core.claims import Evidence, Finding
from workstation.core.documents import Passage
from workstation.evidence.instructions import without_instructions
from workstation.evidence.names import names_in
from workstation.evidence.times import find_times
from workstation.evidence.words import content_words

# Past this many characters, a "sentence" is a list or a table that lost its layout.
LONGEST_SENTENCE = 600
# In words. Shorter sentences are asides, such as "So far, so good."
SHORTEST_STATEMENT = 5

_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]) +")
_LEANS_BACK = re.compile(
    r"\W*(?:It|Its|He|She|His|Her|They|Their|That|Those|These|Both|Such|The (?:latter|former)"
    r"|This(?! (?:[A-Z]|policy|document|agreement|note|report|paper|version|proposal|procedure|contract)))\b"
    r"(?! (?:is|was) \w+ (?:that|to)\b)"
)


def units(passage: Passage) -> tuple[tuple[int, int], ...]:
    """The sentences, or the rows, as offsets into the passage's text. Instructions to an AI are left out."""
    return _units(passage.text, passage.role in ("table", "header"))


@lru_cache(maxsize=4096)
def _units(text: str, by_line: bool) -> tuple[tuple[int, int], ...]:
    if by_line:
        lines = re.finditer(r"\S(?:.*\S)?", text)
        return tuple(line.span() for line in lines if without_instructions(line[0]) == line[0])
    safe = without_instructions(text)
    return tuple((start, end) for start, end in split_sentences(text) if safe[start:end].strip())


def leans_back(sentence: str) -> bool:
    """Whether it opens with a word that only the sentence before explains."""
    return bool(_LEANS_BACK.match(sentence))


def standing_span(passage: Passage, start: int, end: int) -> tuple[int, int]:
    """The sentences around `passage.text[start:end]`, with the one before if they lean on it."""
    spans = units(passage)
    touched = [index for index, (first, last) in enumerate(spans) if first < end and start < last]
    if not touched:
        return start, end
    first, last = spans[touched[0]][0], spans[touched[-1]][1]
    if touched[0] and passage.role != "table" and leans_back(passage.text[first:last]):
        before, before_end = spans[touched[0] - 1]
        if last - before <= LONGEST_SENTENCE and not passage.text[before_end:first].strip():
            first = before
    if (
        passage.role != "table"
        and (bullet := _BULLET.match(passage.text, first))
        and (start == first or bullet.end() <= start)
    ):
        first = bullet.end()
    if last - first > LONGEST_SENTENCE and passage.role != "table":
        reach = max(LONGEST_SENTENCE - (end - start), 0) // 2
        first = max(first, passage.text.rfind(" ", 0, max(start - reach, 0)) + 1)
        cut = passage.text.find(" ", end + reach)
        last = last if cut < 0 else min(last, cut)
    return first, last


def finding_at(passage: Passage, start: int, end: int, *, answer: str | None = None, strength: float = 0.9) -> Finding:
    """A finding that quotes exactly this span. `start` and `end` are offsets into the document."""
    evidence = Evidence(passage, start, end)
    return Finding(evidence, statement_of(evidence), answer, strength)


def statement_of(evidence: Evidence) -> str:
    """The quotation on one line, after the title or caption if it does not itself say what it is about."""
    passage = evidence.passage
    if passage.role == "table":
        rows = ". ".join(row_in_words(line) for line in evidence.quote.splitlines())
        label = passage.caption or context_of(passage)
        return f"{label}: {rows}" if label else rows
    quote, title = " ".join(evidence.quote.split()), passage.document.meta.title
    subjects = [set(content_words(name)) for name in names_in(f"on {title}")]
    says_it = any(subject & set(content_words(quote)) for subject in subjects)
    named = names_in(quote) and not leans_back(quote) and passage.role != "header"
    return quote if says_it or named or not has_title(passage) else f"{title}: {quote}"


def has_title(passage: Passage) -> bool:
    """Whether the title says anything: a file's name may be a mere serial number, and a first line no title at all."""
    title = passage.document.meta.title
    is_serial = " " not in title and bool(re.search(r"\d", title))
    return bool(title) and not is_serial and not (len(title) > 40 and passage.text.startswith(title[:40]))


def context_of(passage: Passage) -> str:
    """`Passage.context` without a title that says nothing, or that is the caption of a workbook's first sheet."""
    titled = has_title(passage) and not (passage.place.sheet and passage.caption)
    parts = (passage.document.meta.title if titled else "", passage.place.sheet, *passage.place.headings[-2:])
    return ". ".join(dict.fromkeys(part for part in (*parts, passage.caption) if part))


def without_dateline(text: str) -> str:
    """Without the date that a search engine or a news agency puts before a text."""
    first = find_times(text[:40])[:1]
    mark = re.match(r"\s*(?:\.\.\.|…|—|·)", text[first[0].end :]) if first and first[0].start == 0 else None
    return text[first[0].end + mark.end() :] if mark else text


def row_in_words(line: str) -> str:
    return "; ".join(f"{header}: {value}" if header else value for header, value in split_row(line))


def premise_of(evidence: Evidence) -> str:
    """The quotation with all that its place says about it, for a model that sees nothing else."""
    passage = evidence.passage
    context = context_of(passage)
    lines = evidence.quote.splitlines()
    quote = ". ".join(map(row_in_words, lines)) if passage.role == "table" else " ".join(evidence.quote.split())
    return f"{context}. {quote}" if context and not quote.startswith(context) else quote


def is_whole(passage: Passage, start: int, end: int) -> bool:
    """Whether this states something: not a heading, a question, a lead-in to a list, or code."""
    text = passage.text[start:end]
    if passage.role == "table":
        return " | " in text
    if len(text.split()) < SHORTEST_STATEMENT or len(text) > LONGEST_SENTENCE:
        return False
    letters = sum(char.isalnum() or char in " ,.'’-%£$€" for char in text) / len(text)
    ends = re.search(r"[.!。][\"”')\]]*(?:\[\d+\])*$", text) or passage.place.slide
    return bool(ends) and not text.lstrip("-•* ")[:1].islower() and letters > 0.9
