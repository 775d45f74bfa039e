"""Tables in a PDF, found by their aligned cells: ruled lines are often absent, and costly to read."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from ingest.formats.pdf.cells import (
    LINE_GAP,
    figure_text,
    gap_between,
    interlocks,
    join_wrapped,
    runs_on,
    split_close_cells,
)
from ingest.formats.pdf.headers import Column, find_columns, nearest, read_headers
from ingest.formats.pdf.prose import is_units
from ingest.formats.pdf.row_groups import name_each_row
from ingest.formats.pdf.spans import FIGURE, Row, Span

_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\([\da-z]\)|[*⁰-⁹¹²³⁽⁾]+)?")
# Lines with one cell between two rows: sub-headings, and a label that wraps.
_LONE_LINES = 5
_HEADER_LINES = 7
_LONGEST_HEADER = 50
# A lone line this much larger than the rows is the heading of what follows.
_HEADING_SIZE = 1.25
# In heights of the text: the white space that ends a table.
_TABLE_GAP = 3.2


@dataclass(frozen=True, slots=True)
class FoundTable:
    start: int
    end: int
    """The rows of the region that it takes."""
    headers: list[str]
    rows: list[list[str]]
    corner: str = ""
    """What stands above the row labels, often the units."""
    shared: str = ""
    """What heads all columns, such as "Year ended 31 March"."""


def find_tables(rows: list[Row]) -> Iterator[FoundTable]:
    floor = index = 0
    while index < len(rows):
        if len(rows[index]) < 2:
            index += 1
            continue
        end = _end(rows, index)
        if table := _read(rows, _start(rows, index, end, floor), end):
            yield table
            floor = end
        index = end


def _has_figures(row: Row) -> bool:
    """Years alone make a header, and so does a rate or a footnote mark among words."""
    figures = [span.text for span in row[1:] if FIGURE.fullmatch(span.text)]
    years = [text for text in figures if _YEAR.fullmatch(text)]
    return len(figures) > len(years) and (len(years) < 2 or len(figures) >= 2 * len(years))


def _end(rows: list[Row], first: int) -> int:
    """After the last row of several cells, before prose or the next table's header."""
    last, values_left, has_figures = first, rows[first][1].left, _has_figures(rows[first])
    for index in range(first + 1, len(rows)):
        row = rows[index]
        if gap_between(rows[index - 1], row) > _TABLE_GAP:
            break
        if len(row) > 1:
            if _starts_anew(rows, index, last) if has_figures else _has_other_columns(rows, first, index):
                break
            if _has_figures(row):
                values_left = max(values_left, row[1].left) if has_figures else row[1].left
                has_figures = True
            last = index
            continue
        span = row[0]
        is_after_form = not has_figures and rows[last][0].text.endswith(":") and gap_between(rows[last], row) > 0.8
        if (span.size > _HEADING_SIZE * rows[last][0].height or is_after_form) and span.left < rows[last][0].right:
            break
        runs_across = span.left < values_left - 6 * span.height and span.right > values_left + span.height
        if (
            runs_across
            and (has_figures or len(span.text) > 60 or _is_under(span, rows[first]))
            and not _continues_label(rows, index, last)
        ):
            break
        if index - last > _LONE_LINES and span.left < values_left - span.height:
            break
    end = last + 1
    while end < len(rows) and _is_last_cell_line(rows[last], rows[end - 1], rows[end]):
        end += 1
    return end


def _is_under(span: Span, row: Row) -> bool:
    """It runs from the row's first cell into its second, which a header over the figures would not."""
    return (
        len(span.text) > 30
        and span.left < row[0].right
        and row[0].left < span.left + 2 * span.height
        and not row[0].bold
    )


def _continues_label(rows: list[Row], index: int, last: int) -> bool:
    """A long sub-heading, not a sentence, with figures straight below."""
    text = rows[index][0].text
    below = rows[index + 1] if index + 1 < len(rows) else []
    return (
        _has_figures(below)
        and len(text) < 130
        and not text.endswith(".")
        and gap_between(rows[index], below) < 1
        and index - last < 3
    )


def _starts_anew(rows: list[Row], index: int, last: int) -> bool:
    """A row of years or words above more figures, set off from the rows before."""
    row = rows[index]
    if _has_figures(row) or not any(map(_has_figures, rows[index + 1 : index + _HEADER_LINES])):
        return False
    are_years = sum(bool(re.search(r"\b(?:19|20)\d\d\b", span.text)) for span in row[1:]) >= max(1, len(row) - 2)
    is_set_off = index - last > 1 or gap_between(rows[last], row) > 1
    has_words = any(not FIGURE.fullmatch(span.text) for span in rows[last][1:])
    return (are_years or is_set_off) and not has_words


def _has_other_columns(rows: list[Row], first: int, index: int) -> bool:
    """A second table of words, after a blank line."""
    if index - first < 3 or gap_between(rows[index - 1], rows[index]) < 0.8 or _has_figures(rows[index]):
        return False
    known = [span for row in rows[first:index] for span in row[1:]]
    cells = rows[index][1:]
    aligned = sum(any(min(abs(a.left - b.left), abs(a.centre - b.centre)) < 2 for b in known) for a in cells)
    return 2 * aligned < len(cells)


def _is_last_cell_line(full: Row, above: Row, row: Row) -> bool:
    if len(row) > 1 or gap_between(above, row) > LINE_GAP:
        return False
    span = row[0]
    in_first = span.right < full[1].left and runs_on(above[0].text, span.text)
    return in_first or any(abs(span.left - cell.left) < 2 for cell in full[1:])


def _start(rows: list[Row], first: int, end: int, floor: int) -> int:
    """Takes in the lines above that stand over the figures and not over the labels."""
    body = [row for row in rows[first:end] if _has_figures(row)]
    if not body:
        return first
    values_left = median(row[1].left for row in body)
    right = max(row[-1].right for row in body)
    middle = (min(row[0].left for row in body) + right) / 2
    start = first
    if values_left < min(row[0].left for row in body) + 6 * body[0][0].height:
        return start  # the labels are too narrow to tell a header from a title
    while start > floor and first - start < _HEADER_LINES and gap_between(rows[start - 1], rows[start]) < 1.6:
        span = rows[start - 1][0]
        is_title = abs(span.centre - middle) < 2 * span.height and not re.search(r"ended|as of", span.text, re.I)
        if span.left < values_left - 5 * span.height or span.left > right or is_title or span.text.endswith("."):
            # A sub-heading may stand between a lone header and the first row.
            above = rows[start - 2][0] if start - 2 >= floor else span
            if not (
                start == first
                and _has_figures(rows[first])
                and len(span.text) < 60
                and above.left > values_left - 2 * span.height
            ):
                break
        start -= 1
    return start


def _header_count(rows: list[Row]) -> int:
    first_figures = next((index for index, row in enumerate(rows) if _has_figures(row)), None)
    if first_figures is not None and first_figures <= _HEADER_LINES + _LONE_LINES:
        left = min(row[0].left for row in rows[first_figures:])
        count = first_figures
        # Sub-headings and the first line of a wrapped label belong to the body.
        values_left = min(row[1].left for row in rows[first_figures:] if len(row) > 1)
        while count and len(rows[count - 1]) == 1 and _is_among_labels(rows[count - 1][0], left, values_left):
            count -= 1
        labelled = [at for at in range(count) if len(rows[at]) > 1 and abs(rows[at][0].left - left) < 2]
        if len(labelled) < 2 or not _is_row_of_words(rows[labelled[1]], rows[first_figures]):
            return count
    top = rows[0]
    if top[0].text.endswith(":") and len(top) > 1 and not top[-1].bold:
        return 0
    if not top[-1].bold and (
        top[0].text[0] in "0123456789-" or top[-1].text.endswith(".") or len(top[-1].text) > _LONGEST_HEADER
    ):
        return 0
    count, locked = 1, interlocks(rows)
    while count < min(len(rows) - 1, 3) and gap_between(rows[count - 1], rows[count]) < LINE_GAP:
        if not (locked[count - 1] or all(span.bold for span in rows[count])):
            break
        count += 1
    return count


def _is_among_labels(span: Span, left: float, values_left: float) -> bool:
    return span.left < left + 4 * span.height or span.right < values_left - 4 * span.height


def _is_row_of_words(row: Row, with_figures: Row) -> bool:
    has_words = any(not FIGURE.fullmatch(span.text) for span in with_figures[1:])
    return has_words and not row[-1].bold and len(row) >= len(with_figures) - 1


def _read(rows: list[Row], start: int, end: int) -> FoundTable | None:
    lines = split_close_cells(rows[start:end])
    count = _header_count(lines)
    heads, body = lines[:count], name_each_row(lines[count:])
    wide = [row for row in body if len(row) > 1]
    if not wide:
        return None
    left = min(row[0].left for row in body)
    labels_end = min(min(row[1].left for row in wide), left + 12 * wide[0][0].height) - 1
    if heads and len(heads[-1]) > 2 and heads[-1][0].left <= left + 2:
        labels_end = min(labels_end, heads[-1][1].left - 1)

    def is_label(span: Span) -> bool:
        return span.left < labels_end and (span.left < left + 4 * span.height or not FIGURE.fullmatch(span.text))

    cells = [(at, s) for at, row in enumerate(body) if len(row) > 1 for s in (row[1:] if is_label(row[0]) else row)]
    columns = find_columns(cells)
    is_figures = any(map(_has_figures, body))
    if not _is_table(lines, wide, columns, is_figures):
        return None
    grid = []
    for row in body:
        texts = [""] * (len(columns) + 1)
        for position, span in enumerate(row):
            is_subheading = len(row) == 1 and span.left < columns[0].left - 2 * span.height
            at = 0 if position == 0 and (is_label(span) or is_subheading) else nearest(columns, span) + 1
            texts[at] = f"{texts[at]} {figure_text(span.text) if at else span.text}".lstrip()
        grid.append(texts)
    corner, headers, shared = read_headers(heads, columns, labels_end)
    joined = join_wrapped(grid, body, columns[0].left)
    if len(joined) > 1 and not any(joined[0][1:]) and is_units(joined[0][0]):
        shared.insert(0, joined.pop(0)[0])
    return FoundTable(start, end, ["", *headers], joined, corner, " ".join(shared))


def _is_table(lines: list[Row], wide: list[Row], columns: list[Column], is_figures: bool) -> bool:
    """Stretched lines of justified prose have gaps too, but not one under another."""
    several = [row for row in lines if len(row) > 1]
    if len(several) < 2:
        return is_figures and (len(wide[0]) > 2 or len(lines) > 1)
    if is_figures:
        return True
    if not _are_aligned(wide):
        return False
    aligned = sum(
        any(
            min(abs(a.left - b.left), abs(a.right - b.right), abs(a.centre - b.centre)) < 1.5
            for a in upper[1:]
            for b in lower[1:]
        )
        for upper, lower in pairwise(several)
    )
    is_regular = len(columns) < max(map(len, several)) + 2
    return is_regular and 2 * aligned >= len(several) - 1 and aligned > 0 and (len(several) > 2 or len(wide[0]) > 2)


def _are_aligned(rows: list[Row]) -> bool:
    """Most cells share an edge or their centre with another."""
    cells = [span for row in rows for span in row[1:]]
    marks = [((0, round(span.left / 2)), (1, round(span.right / 2)), (2, round(span.centre / 2))) for span in cells]
    counts = Counter(mark for own in marks for mark in own)
    shared = sum(
        any(counts[kind, at] + counts[kind, at + 1] + counts[kind, at - 1] > 1 for kind, at in own) for own in marks
    )
    return len(rows) == 1 or shared >= 0.7 * len(cells)
