"""Reading order: a page's rows, split into regions wherever text stands in columns."""

from collections import Counter
from itertools import groupby, pairwise

from ingest.formats.pdf.label_blocks import split_label_blocks
from ingest.formats.pdf.spans import Row, Span, form_rows

# A line of prose, even in a narrow column, is this many heights wide; a table's cell seldom is.
_PROSE_WIDTH = 9
_PROSE_LINES = 3
# Where the drawing order says nothing, this many lines on each side must run on from the line before.
_FLOWING_LINES = 4


def regions(rows: list[Row]) -> list[list[Row]]:
    """Each region reads from top to bottom, and they follow each other."""
    for gutter in _gutters(rows):
        for start, end in _clear_runs(rows, gutter):
            end = _without_next_section(rows, start, end, gutter)
            spans = [span for row in rows[start:end] for span in row]
            left = [span for span in spans if span.left < gutter]
            right = [span for span in spans if span.left >= gutter]
            if _are_columns(left, right, gutter):
                parts = (rows[:start], form_rows(left), form_rows(right), rows[end:])
                return [region for part in parts if part for region in regions(part)]
    if blocks := split_label_blocks(rows):
        return [region for part in blocks if part for region in regions(part)]
    return [rows]


def _is_prose(span: Span) -> bool:
    return span.right - span.left >= _PROSE_WIDTH * (span.bottom - span.top)


def _gutters(rows: list[Row]) -> list[float]:
    """Just left of where several lines of prose begin, away from the left margin."""
    prose = [span for row in rows for span in row if _is_prose(span)]
    if not prose:
        return []
    margin = min(span.left for span in prose)
    starts = Counter(round(span.left / 3) * 3 for span in prose if span.left > margin + _PROSE_WIDTH * span.height)
    return sorted(start - 4.0 for start, count in starts.items() if count + starts[start + 3] >= _PROSE_LINES)


def _clear_runs(rows: list[Row], gutter: float) -> list[tuple[int, int]]:
    runs = []
    for crosses, group in groupby(enumerate(rows), lambda item: any(s.left < gutter < s.right for s in item[1])):
        indexes = [index for index, _ in group]
        if not crosses and len(indexes) >= _PROSE_LINES:
            runs.append((indexes[0], indexes[-1] + 1))
    return runs


def _without_next_section(rows: list[Row], start: int, end: int, gutter: float) -> int:
    """A short heading under the columns stands on the left, but is drawn after the right."""
    last_right = max((span.order for row in rows[start:end] for span in row if span.left >= gutter), default=0)
    while end > start and rows[end - 1][-1].left < gutter and rows[end - 1][0].order > last_right:
        if end - start > 1 and rows[end - 1][0].top - rows[end - 2][0].bottom < 0.5 * rows[end - 1][0].height:
            break
        end -= 1
    return end


def _are_columns(left: list[Span], right: list[Span], gutter: float) -> bool:
    """A table with long cells looks much the same, but is drawn cell by cell, and its text does not flow down."""
    sides = [[span for span in side if _is_prose(span)] for side in (left, right)]
    if min(map(len, sides)) < _PROSE_LINES:
        return False
    drawn = [span.left < gutter for span in sorted(left + right, key=lambda span: span.order)]
    switches = sum(before != after for before, after in pairwise(drawn))
    lines = max(map(len, sides))
    if switches <= max(2, lines / 4):
        return True
    # Drawn in long stretches, but not down the page as a table's rows would be: two pages side by side.
    tops = [span.top for span in sorted(left, key=lambda span: span.order)]
    if switches <= len(drawn) / 4 and sum(after < before - 3 * left[0].height for before, after in pairwise(tops)) > 1:
        return True
    widths = [max(span.right - span.left for span in side) for side in sides]
    is_even = min(widths) > 0.75 * max(widths) or widths[1] < widths[0] < 1.5 * widths[1]
    return is_even and switches >= min(map(len, sides)) and all(map(_flows, sides)) and 2 * len(sides[0]) > len(left)


def _flows(lines: list[Span]) -> bool:
    running_on = sum(line.text[0].islower() for line in lines)
    return running_on >= max(_FLOWING_LINES, 0.45 * len(lines))
