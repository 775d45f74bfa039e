"""A passage's sentences, each with the surroundings that it needs to be understood alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from ingest.rows import split_row
from ingest.sentences import split_sentences
from workstation.core.claims import Evidence
from workstation.core.documents import Document, Passage
from workstation.core.plain import one_line
from workstation.text.instructions import without_instructions
from workstation.text.times import in_words

# Past this many characters, a "sentence" is a list or a table that lost its layout, and is cut at spaces.
LONGEST = 700
# An agenda item is a line, and not a paragraph.
LONGEST_ITEM = 160

MAIL = ("eml", "mbox", "msg", "mail")

NESTED = "–"
"""The bullet of an item that stands under another."""

_BULLET = re.compile(r"(?:[-*•–]|\d{1,2}[.)]|\(?[a-z]\)) +")
_OWN_CITATION = re.compile(r"\[(\d{1,4}(?: ?[,;–-] ?\d{1,4})*)\]")
_SPEAKER = re.compile(r"([A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*){0,2}): ")


@dataclass(frozen=True, slots=True)
class Sentence:
    """A span of stored text. A table's row counts as one."""

    evidence: Evidence
    lead_in: Evidence | None = None
    """The clause that introduces its list, or the agenda item that it stands under."""
    speaker: str = ""
    """The label with which its line opens."""
    listed: bool = False

    @property
    def passage(self) -> Passage:
        return self.evidence.passage

    @property
    def document(self) -> Document:
        return self.evidence.passage.document

    @property
    def id(self) -> tuple[str, int]:
        return self.document.id, self.evidence.start

    @property
    def text(self) -> str:
        """On one line, and after its speaker."""
        said = flat(self.evidence)
        return said if not self.speaker or said.startswith(self.speaker) else f"{self.speaker}: {said}"

    @property
    def with_lead_in(self) -> str:
        return f"{flat(self.lead_in)} {self.text}" if self.lead_in else self.text

    @property
    def where(self) -> str:
        """Title, headings, caption and date."""
        context, date = context_of(self.passage), date_of(self.document)
        return f"{context} ({in_words(date)})".strip() if date else context

    @property
    def in_context(self) -> str:
        """What an encoder scores."""
        parts = context_of(self.passage), flat(self.lead_in) if self.lead_in else "", self.text
        return " ".join(part if part.endswith((".", ":", "?")) else f"{part}." for part in parts if part)

    def begins_in(self, spans: Sequence[Evidence]) -> bool:
        return any(one.passage.id == self.passage.id and one.start <= self.evidence.start < one.end for one in spans)

    def attribution(self, *, dated: bool = True) -> str:
        """Who said it, when, and under which item: what a quotation from minutes or mail must carry."""
        meta, date = self.document.meta, date_of(self.document)
        writer = meta.authors[0] if meta.format in MAIL and meta.authors and self.passage.role == "body" else ""
        who = (self.speaker or writer) * (not self.evidence.quote.startswith(self.speaker) or not self.speaker)
        under = f"under “{one_line(flat(self.lead_in), 90)}”" if self.lead_in else ""
        return ", ".join(filter(None, (who, in_words(date) if date and dated else "", under)))

    @property
    def words(self) -> int:
        return len(self.text.split())


def flat(evidence: Evidence) -> str:
    if evidence.passage.role != "table":
        return " ".join(evidence.quote.split())
    rows = (split_row(line) for line in evidence.quote.splitlines())
    return ". ".join("; ".join(f"{header}: {value}" if header else value for header, value in row) for row in rows)


def with_own_brackets(text: str) -> str:
    """A source's own "[5]" as "⟦5⟧", which neither a reader nor a model takes for one of our citations."""
    return _OWN_CITATION.sub(r"⟦\1⟧", text)


def date_of(document: Document) -> str | None:
    """The date that the document gives itself. A file's time says only when it was last copied."""
    return document.meta.date if document.meta.date_source != "file" else None


def has_title(passage: Passage) -> bool:
    """Whether the title says anything: a file's name may be a mere serial number, and a first line no title at all."""
    title = passage.document.meta.title
    is_serial = " " not in title and any(map(str.isdigit, title))
    return bool(title) and not is_serial and not (len(title) > 40 and passage.text.startswith(title[:40]))


def context_of(passage: Passage) -> str:
    """`Passage.context` without a title that says nothing, or that is the caption of a workbook's first sheet."""
    titled = has_title(passage) and not (passage.place.sheet and passage.caption)
    parts = (passage.document.meta.title if titled else "", passage.place.sheet, *passage.place.headings[-2:])
    return ". ".join(dict.fromkeys(part for part in (*parts, passage.caption) if part))


def units(passage: Passage) -> tuple[tuple[int, int], ...]:
    """The sentences, or the rows, as offsets into the passage's text. Instructions to an AI are left out."""
    return _units(passage.text, passage.role in ("table", "header"))


@lru_cache(maxsize=4096)
def _units(text: str, by_line: bool) -> tuple[tuple[int, int], ...]:
    if by_line:
        lines = re.finditer(r"\S(?:.*\S)?", text)
        return tuple(line.span() for line in lines if without_instructions(line[0]) == line[0])
    safe = without_instructions(text)
    spans = ((start, end) for start, end in split_sentences(text) if safe[start:end].strip())
    return tuple(piece for span in spans for piece in _pieces(text, *span))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST and (cut := text.rfind(" ", start + LONGEST // 2, start + LONGEST)) > 0:
        yield start, cut
        start = cut + 1
    yield start, end


def sentences_in(passage: Passage, section: Sequence[Passage] = ()) -> list[Sentence]:
    """`section` is the passages before it under the same heading: a list or an agenda item may begin there."""
    if passage.role in ("table", "header"):
        return [Sentence(Evidence(passage, passage.start + a, passage.start + b)) for a, b in units(passage)]
    found: list[Sentence] = []
    lines = [line for one in (*section, passage) if one.role == passage.role for line in _lines(one)]
    # Minutes are a list of items, each with its discussion below it.
    is_agenda = bool(lines) and bool(lines[0][0])
    introduction = item = None
    item_bullet = ""
    for number, ((bullet, spans), speaker) in enumerate(zip(lines, _speakers([one for _, one in lines]), strict=True)):
        following = lines[number + 1][0] if number + 1 < len(lines) else None
        is_discussed = following == NESTED or (following == "" and is_agenda and not introduction and not speaker)
        introduction = introduction if bullet else None
        # The next numbered clause is no part of the one before it.
        item = None if bullet[:1].isdigit() and item_bullet[:1].isdigit() else item
        if bullet not in ("", NESTED) and is_discussed:
            lead_in, item = introduction, Evidence(spans[0].passage, spans[0].start, spans[-1].end)
            item, item_bullet = item if item.end - item.start <= LONGEST_ITEM else None, bullet
        else:
            lead_in = (item if bullet == NESTED else None) or introduction or (item if is_agenda else None)
        if spans[0].passage is passage:
            found += [Sentence(span, lead_in, speaker, bool(bullet)) for span in spans]
        if spans[-1].quote.endswith(":") and following:
            introduction = spans[-1]
    return found


def _speakers(lines: Sequence[Sequence[Evidence]]) -> list[str]:
    """Each line's label. Where all whole lines have one, a turn that is too long for a passage keeps its own."""
    labels = [label[1] if (label := _SPEAKER.match(spans[0].quote)) else "" for spans in lines]
    cut = {
        n
        for n, (before, spans) in enumerate(pairwise(lines), 1)
        if spans[0].passage is not before[0].passage
        and spans[0].start - before[-1].end <= 1
        and ":" not in spans[0].quote
    }
    whole = [label for n, label in enumerate(labels) if n and n not in cut]
    if len(whole) > 1 and all(whole):
        for n in sorted(cut):
            labels[n] = labels[n - 1]
    return labels


def _lines(passage: Passage) -> Iterator[tuple[str, list[Evidence]]]:
    """Each line's bullet, if it has one, and its sentences without that."""
    text = passage.text
    for begins, group in groupby(units(passage), key=lambda span: text.rfind("\n", 0, span[0]) + 1):
        bullet = _BULLET.match(text, begins)
        spans = [(max(start, bullet.end() if bullet else 0), end) for start, end in group]
        if quotes := [Evidence(passage, passage.start + a, passage.start + b) for a, b in spans if a < b]:
            yield bullet[0].strip() if bullet else "", quotes


def in_order(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each document's together, as it has them; the documents in the order of their first mention."""
    documents = list(dict.fromkeys(one.document.id for one in sentences))
    distinct = {one.id: one for one in sentences}.values()
    return sorted(distinct, key=lambda one: (documents.index(one.document.id), one.evidence.start))


def set_out(sentences: Sequence[Sentence], *, numbered: bool = False, each_item: bool = False) -> str:
    """The sentences as a model reads them: under their places and lead-ins, each of which is given once.

    With `each_item`, a list's introduction is repeated. A small model forgets a "must not" after the first item.
    """
    lines: list[str] = []
    where, given = None, set[tuple[str, int]]()
    for number, sentence in enumerate(sentences, 1):
        if sentence.where != where and (where := sentence.where):
            lines.append(f"{where}:")
        if lead_in := sentence.lead_in:
            is_new = (key := (sentence.document.id, lead_in.start)) not in given
            is_repeated = each_item and lead_in.quote.endswith(":") and lines[-1:] != [flat(lead_in)]
            lines += [flat(lead_in)] * (is_new or is_repeated)
            given.add(key)
        given.add(sentence.id)
        ends = "" if sentence.text.endswith(tuple(".:;,?!")) else "."
        lines.append(
            f"[{number}] " * numbered + (with_own_brackets(sentence.text) if numbered else sentence.text) + ends
        )
    return "\n".join(lines)
