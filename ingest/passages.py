"""Blocks to one text, cut into passages that fit the embedder's window."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ingest.blocks import Block, Heading, Paragraph, Table
from ingest.decode import clean, one_line
from ingest.document import Passage, Place, Role
from ingest.rows import write_row
from ingest.sentences import split_sentences

# The embedder reads 256 word pieces, of which a title and a heading take about 30. The rest of the margin is for
# the error of `estimate_pieces`.
PASSAGE_PIECES = 205
# A row is kept whole even when it overflows, because totals need it. Beyond this it is prose that sits in a cell.
_LONGEST_ROW = 4 * PASSAGE_PIECES
_LONE_HEADINGS_CHARACTERS = 2 * PASSAGE_PIECES
# A line such as "(in millions)" just above a table belongs to each of its figures.
_GIVES_A_UNIT = re.compile(r"(?i)\bin (?:\w+ |[£$€] ?)?(?:thousand|million|billion)s\b|[£$€] ?(?:['’]?000s?|m|bn|k)\b")
_LONGEST_UNIT_LINE = 120
_PIECE = re.compile(r" ?(?:[a-z]{1,8}+|[A-Z](?:[A-Z]{1,2}+|[a-z]{0,7}+)|\d{1,3}+|\S)")

_Span = tuple[int, int, int]
"""Start, end and word pieces."""


def estimate_pieces(text: str) -> int:
    """About how many word pieces a BERT vocabulary makes of the text, without loading one."""
    return len(_PIECE.findall(text))


def assemble(blocks: Sequence[Block], part: str | None = None) -> tuple[str, tuple[Passage, ...]]:
    writer = _Writer(part)
    for block in blocks:
        if isinstance(block, Heading):
            writer.heading(block)
        elif isinstance(block, Paragraph):
            writer.paragraph(block)
        else:
            writer.table(block)
    return writer.finish()


class _Writer:
    """Grows the text, and the passage that is still open at its end."""

    def __init__(self, part: str | None) -> None:
        self._part = part
        self._pieces: list[str] = []
        self._length = 0
        self._passages: list[Passage] = []
        self._headings: list[tuple[int, str]] = []
        self._unused: list[Passage] = []
        self._open: Passage | None = None
        self._lone: Passage | None = None
        self._size = 0
        self._tables = 0
        self._is_after_heading = False

    def heading(self, block: Heading) -> None:
        """One without text only closes the section before it."""
        if not (block.is_statement and self._is_after_heading):
            self._open = None
        self._leave_headings(block.level)
        if not (text := one_line(block.text)):
            return
        start = self._write(text, "\n\n")
        self._unused.append(Passage(start, self._length, "", self._place(block.at)))
        self._headings.append((block.level, text))
        if block.is_statement:
            self._add(start, self._length, estimate_pieces(text), block.at, "body")
            self._is_after_heading = True

    def paragraph(self, block: Paragraph) -> None:
        text = clean(block.text)
        if block.role == "code":
            text = text.strip("\n").rstrip()
        else:
            text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
        if not text:
            return
        offset = self._write(text, "\n")
        line, counted = block.at.line, 0
        for start, end, size in _cut(text):
            if line is not None:
                line, counted = line + text.count("\n", counted, start), start
            at = block.at if line == block.at.line else replace(block.at, line=line)
            self._add(offset + start, offset + end, size, at, block.role)

    def table(self, block: Table) -> None:
        above = self._pieces[-1].strip() if self._open and self._open.role == "body" else ""
        self._open = None
        self._tables += 1
        headers, caption = [clean(header) for header in block.headers], one_line(block.caption)
        caption = caption or (above if len(above) <= _LONGEST_UNIT_LINE and _GIVES_A_UNIT.search(above) else "")
        at = block.at
        for index, row in enumerate(block.rows):
            text = write_row(headers, [clean(cell) for cell in row])
            if not text:
                self._open = None
                continue
            here = replace(at, row=at.row and at.row + index, line=at.line and at.line + index)
            if (size := estimate_pieces(text)) > _LONGEST_ROW:
                self.paragraph(Paragraph(text, at=here))
                continue
            start = self._write(text, "\n")
            self._add(start, self._length, size, here, "table", self._tables, caption)
        self._open = None

    def finish(self) -> tuple[str, tuple[Passage, ...]]:
        self._leave_headings(0)
        text = "".join(self._pieces)
        passages = []
        line, counted = 1, 0
        for passage in self._passages:
            place = passage.place
            if not (place.page or place.slide or place.row or place.line or place.headings):
                # With nothing else to go by, the line in the text as it was read.
                line, counted = line + text.count("\n", counted, passage.start), passage.start
                place = replace(place, line=line)
            passages.append(replace(passage, text=text[passage.start : passage.end], place=place))
        return text, tuple(passages)

    def _leave_headings(self, level: int) -> None:
        """A heading with nothing under it would be in no passage's place, so it becomes a passage itself."""
        closing = sum(1 for depth, _ in self._headings if depth >= level)
        del self._headings[len(self._headings) - closing :]
        if closing and self._unused:
            for lone in self._unused[-closing:]:
                self._keep_heading(lone)
            del self._unused[-closing:]

    def _keep_heading(self, lone: Passage) -> None:
        """Lone headings in a row, as on a cover page, share a passage."""
        last = self._passages[-1] if self._passages else None
        if (
            last
            and last is self._lone
            and _same_surface(last.place, lone.place)
            and lone.end - last.start <= _LONE_HEADINGS_CHARACTERS
        ):
            lone = replace(self._passages.pop(), end=lone.end)
        self._lone = lone
        self._passages.append(lone)

    def _write(self, text: str, gap: str) -> int:
        if self._pieces:
            self._pieces.append(gap)
            self._length += len(gap)
        self._pieces.append(text)
        self._length += len(text)
        return self._length - len(text)

    def _place(self, at: Place) -> Place:
        return replace(at, headings=tuple(text for _, text in self._headings), part=self._part)

    def _add(
        self, start: int, end: int, size: int, at: Place, role: Role, table: int | None = None, caption: str = ""
    ) -> None:
        self._unused.clear()
        self._is_after_heading = False
        last = self._open
        if last and last.role == role and _same_surface(last.place, at) and self._size + size <= PASSAGE_PIECES:
            self._open = self._passages[-1] = Passage(last.start, end, "", last.place, role, table, caption)
            self._size += size
        else:
            self._open, self._size = Passage(start, end, "", self._place(at), role, table, caption), size
            self._passages.append(self._open)


def _same_surface(one: Place, other: Place) -> bool:
    return (one.page, one.slide, one.sheet) == (other.page, other.slide, other.sheet)


def _cut(text: str) -> list[_Span]:
    """Whole sentences, in parts of about equal size, so that no stub is left over."""
    total = estimate_pieces(text)
    if total <= PASSAGE_PIECES:
        return [(0, len(text), total)]
    target = total / math.ceil(total / PASSAGE_PIECES)
    parts: list[_Span] = []
    for sentence in split_sentences(text):
        for start, end, size in _fit(text, *sentence):
            if parts and parts[-1][2] + size <= PASSAGE_PIECES and parts[-1][2] + size / 2 <= target:
                parts[-1] = (parts[-1][0], end, parts[-1][2] + size)
            else:
                parts.append((start, end, size))
    return parts


def _fit(text: str, start: int, end: int) -> Iterator[_Span]:
    """A sentence, or its clauses if it overflows alone."""
    if (size := estimate_pieces(text[start:end])) <= PASSAGE_PIECES:
        yield start, end, size
        return
    middle, reach = (start + end) // 2, (end - start) // 4
    breaks = (text.rfind(mark, middle - reach, middle + reach) for mark in ("; ", ", ", "，", "、", " "))
    cut = next((found + 1 for found in breaks if found >= 0), middle)
    left, right = text[start:cut].rstrip(), text[cut:end].lstrip()
    yield from _fit(text, start, start + len(left))
    yield from _fit(text, end - len(right), end)
