"""Runs of words with their place on the page, and the rows that they form. Lengths are points, from the top left."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ingest.wrapping import LIST_ITEM

FIGURE = re.compile(
    r"[-+−–~<>]?[$£€¥]? ?\(? ?[-−–$£€]? ?(?:\d[\d,.']*|\.\d+) ?(?:%|x|pts?|bps)? ?\)? ?%?[*†⁰-⁹¹²³⁽⁾]*"
    r"|[$£€]? ?[-–—−]{1,2} ?%?"
    r"|n/?[am]|N/?[AM]|\*{1,2}"
)
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CURRENCY = frozenset("$£€¥")
_CLOSERS = frozenset({"%", ")", ")%", "%)", "pts", "bps"})
_RAISED_MARK = re.compile("[⁰-⁹¹²³⁽⁾,]+")
_SYMBOL_BULLET = re.compile("[\uf000-\uf0ffo§Ø]")
# In heights of the text. A space is about 0.25, and a justified line seldom stretches it beyond 0.9.
CELL_GAP = 0.9
FIGURE_GAP = 0.42
_WIDEST_SPACE = 2.5


@dataclass(slots=True)
class Span:
    """Words with no more than a space between them. Mutable, because a page makes and merges thousands."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float
    bold: bool = False
    order: int = 0
    """The place in the page's drawing order, which is usually the reading order."""
    cuts: list[tuple[int, float, float]] = field(default_factory=list)
    """The wider spaces: where the next word starts in the text, and the gap's two edges."""
    grid: list[list[str]] | None = None
    """Set on a span that stands in for a whole table: its headers, then its rows."""

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


Row = list[Span]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Edges = tuple[list[float], list[float], list[float], list[float]]
"""The same for several boxes."""


def split_at(span: Span, cut: tuple[int, float, float]) -> tuple[Span, Span]:
    offset, before, after = cut
    rest = [(at - offset, left, right) for at, left, right in span.cuts if at > offset]
    head = replace(span, text=span.text[:offset].strip(), right=before, cuts=[])
    return head, replace(span, text=span.text[offset:], left=after, order=span.order + offset, cuts=rest)


def row_text(row: Row) -> str:
    return row[0].text if len(row) == 1 else " ".join(span.text for span in row)


def form_rows(spans: Iterable[Span]) -> list[Row]:
    """From top to bottom, and each from left to right."""
    rows: list[Row] = []
    middle = height = 0.0
    for span in sorted(spans, key=lambda span: span.top + span.bottom):
        own_middle, own_height = (span.top + span.bottom) / 2, span.bottom - span.top
        if rows and own_middle - middle < 0.45 * min(max(height, own_height), 1.6 * min(height, own_height)):
            rows[-1].append(span)
            if own_height <= height:
                continue
        else:
            rows.append([span])
        middle, height = own_middle, own_height
    return [sorted(row, key=lambda span: span.left) for row in rows]


def tidy(row: Row) -> Row:
    """Joins what is one cell although it was drawn apart: a bullet and its item, a figure and its signs."""
    if len(row) == 1:
        return row
    cells: Row = []
    currency = ""
    for span in row:
        last = cells[-1] if cells else None
        if span.text in _CURRENCY:
            currency = span.text
            continue
        if currency and FIGURE.fullmatch(span.text):
            span.text, span.cuts = currency + span.text, []
        elif currency:
            cells.append(
                Span(currency, span.left - 2 * span.height, span.left - span.height, span.top, span.bottom, span.size)
            )
        currency = ""
        if last is None:
            cells.append(span)
        elif _RAISED_MARK.fullmatch(span.text) or (span.text in _CLOSERS and last.text[-1] in "0123456789)—–-"):
            last.text += span.text if span.text[0] not in "pb" else f" {span.text}"
        elif _is_one_cell(last, span, is_first=len(cells) == 1):
            gap = "" if span.left - last.right < 0.1 * span.height else " "
            marker = "•" if _SYMBOL_BULLET.fullmatch(last.text) else last.text
            main = span if len(span.text) > len(last.text) else last
            text = marker + gap + span.text
            bold = main.bold and (span.bold or len(span.text) < 4)
            cells[-1] = Span(
                text, last.left, max(span.right, last.right), main.top, main.bottom, main.size, bold, last.order
            )
        else:
            cells.append(span)
    if currency and cells:
        cells[-1].text += f" {currency}"
    return cells or row[:1]


def _is_one_cell(last: Span, span: Span, is_first: bool) -> bool:
    gap = (span.left - last.right) / (max(last.height, span.height) or 1)
    if FIGURE.fullmatch(span.text):
        return gap < (0.1 if FIGURE.fullmatch(last.text) else FIGURE_GAP)
    is_marker = len(last.text) <= 7 and (
        bool(_SYMBOL_BULLET.fullmatch(last.text) or _RAISED_MARK.fullmatch(last.text))
        or bool((marker := LIST_ITEM.match(f"{last.text} X")) and marker.end() >= len(last.text))
    )
    return gap < FIGURE_GAP or (
        is_marker and gap < 5 and (is_first or (len(last.text) == 1 and last.text not in "-–—*"))
    )


def close_stretched_spaces(rows: list[Row]) -> list[Row]:
    """A justified line has spaces as wide as a table's, but the line above or below runs straight across them."""
    closed = list(rows)
    for index, row in enumerate(rows):
        if len(row) < 2 or any(FIGURE.fullmatch(span.text) for span in row[1:]):
            continue
        near = [other for other in (closed[index - 1 : index] + rows[index + 1 : index + 2]) if _same_block(row, other)]
        gaps = list(pairwise(row))
        if all(
            after.left - before.right < _WIDEST_SPACE * after.height and _is_bridged(before, after, near)
            for before, after in gaps
        ):
            closed[index] = [replace(row[0], text=row_text(row), right=row[-1].right, bold=all(s.bold for s in row))]
    return closed


def _same_block(row: Row, other: Row) -> bool:
    height = row[0].height
    return abs(row[0].left - other[0].left) < 3 * height and abs(row[0].top - other[0].top) < 2.2 * height


def _is_bridged(before: Span, after: Span, near: list[Row]) -> bool:
    spans = [span for row in near for span in row]
    is_aligned = sum(abs(span.left - after.left) < 0.5 for span in spans) > (
        len(near) > 1 and after.left - before.right < 1.3 * after.height
    )
    return not is_aligned and any(span.left < before.right and after.left < span.right for span in spans)


def unfold_fields(rows: list[Row]) -> list[Row]:
    """`Name: | Ada | Port: | Marl` is two lines of a form. In a table, its cells would get headers not their own."""
    unfolded: list[Row] = []
    for row in rows:
        labels = [index for index, span in enumerate(row) if span.text.endswith(":")] if len(row) > 2 else []
        if labels[:1] != [0] or 1 in labels or not any(":" in span.text for span in row[2:]):
            unfolded.append(row)
            continue
        for start, end in pairwise([*labels, len(row)]):
            text = row_text(row[start:end])
            unfolded.append(
                [
                    replace(
                        row[0], text=text, right=row[0].left + row[end - 1].right - row[start].left, bold=False, cuts=[]
                    )
                ]
            )
    return unfolded
