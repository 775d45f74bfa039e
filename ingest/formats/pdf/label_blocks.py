"""Blocks of `Label: value` lines that stand side by side, as at the head of an order or an invoice."""

from dataclasses import replace

from ingest.formats.pdf.spans import FIGURE, Row, Span, form_rows
from ingest.wrapping import FIELD

_LONGEST_LABEL = 30
# An address under its label.
_MOST_LINES = 7
# In heights of the text.
_BLOCK_GAP = 1.2
_SAME_LINE = 0.15


def split_label_blocks(rows: list[Row]) -> list[list[Row]] | None:
    """The rows above, the left block, the right one and the rows below. None if there are no such blocks."""
    labels = [(at, span) for at, row in enumerate(rows) for span in row if ":" in span.text and _is_label(span)]
    for first, label in labels:
        beside = (span for at, span in labels if abs(at - first) <= 2)
        if not any(span.right < label.left - label.height for span in beside):
            continue
        gutter = label.left - label.height / 2
        start, end = _extent(rows, first, gutter, {at for at, _ in labels})
        left, right = (
            _paired([span for row in rows[start:end] for span in row if (span.left < gutter) == is_left])
            for is_left in (True, False)
        )
        if _are_blocks(left, right):
            return [rows[:start], left, right, rows[end:]]
    return None


def _is_label(span: Span) -> bool:
    return bool(FIELD.match(span.text[: _LONGEST_LABEL + 2]))


def _extent(rows: list[Row], first: int, gutter: float, labelled: set[int]) -> tuple[int, int]:
    def belongs(at: int, beside: int) -> bool:
        upper, lower = rows[min(at, beside)], rows[max(at, beside)]
        gap = (min(span.top for span in lower) - max(span.bottom for span in upper)) / lower[0].height
        is_near = gap < (_BLOCK_GAP if at in labelled else _BLOCK_GAP / 2)
        return is_near and not any(span.left < gutter < span.right for span in rows[at])

    start, end = first, first + 1
    while start - 1 in labelled and belongs(start - 1, start):
        start -= 1
    while end < len(rows) and belongs(end, end - 1):
        end += 1
    return start, end


def _paired(spans: list[Span]) -> list[Row]:
    """Each label with the value that stands after it."""
    rows = form_rows(spans)
    for row in rows:
        if len(row) == 2 and row[0].text.endswith(":") and not _is_label(row[1]):
            row[:] = [replace(row[0], text=f"{row[0].text} {row[1].text}", right=row[1].right, bold=False, cuts=[])]
    return rows


def _are_blocks(left: list[Row], right: list[Row]) -> bool:
    if min(len(left), len(right)) < 2 or any(len(row) > 1 for row in left):
        return False
    counts = [sum(_is_label(row[0]) for row in side) for side in (left, right)]
    if all(count >= max(2, len(side) / 2) for count, side in zip(counts, (left, right), strict=True)):
        return True
    # One label over each address. A table with such headers is drawn row by row, and its rows are whole.
    is_headed = all(side[0][0].text.endswith(":") and len(side) <= _MOST_LINES for side in (left, right))
    is_drawn_apart = max(row[0].order for row in left) < min(row[0].order for row in right)
    is_level = len(left) == len(right) and abs(left[-1][0].top - right[-1][0].top) < _SAME_LINE * left[0][0].height
    has_figures = any(FIGURE.fullmatch(span.text) for row in right for span in row)
    return is_headed and not has_figures and (is_drawn_apart or not is_level)
