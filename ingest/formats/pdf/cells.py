"""The lines of a PDF table, joined into the rows that they stand for."""

import re
from collections import Counter
from itertools import accumulate, pairwise

from ingest.formats.pdf.spans import FIGURE, Row, Span, split_at
from ingest.wrapping import join_lines

# In heights of the text: the most white space between two lines of one cell.
LINE_GAP = 0.45
# Lines that overlap by this much are a cell centred beside a wrapped one.
_OVERLAP = -0.3
_OPEN_END = re.compile(
    r"(?:\b(?:and|or|of|to|for|from|in|on|by|at|the|with|before|after|per)|[,&/]|\w[-\ufffe]|\([^)]*)$", re.I
)
_LEAD_IN = (":", " –", " —", " -")
# On a bare 10, it is more likely a power.
_MARK = re.compile(r"(?<=[\d)%])(?<!^10)[⁰-⁹¹²³⁽⁾]+$")


def gap_between(upper: Row, lower: Row) -> float:
    return (lower[0].top - upper[0].bottom) / upper[0].height


def figure_text(text: str) -> str:
    """A figure without its footnote mark, and without spaces around its signs."""
    if not FIGURE.fullmatch(text):
        return text
    return _MARK.sub("", text if text[-1] in "st" else text.replace(" ", ""))


def runs_on(label: str, more: str) -> bool:
    is_key = bool(re.match(r"n/?[ma]\b", more))  # "nm = not meaningful", under the table
    return (more[:1].islower() and not more[1:2].isupper() and not is_key) or bool(_OPEN_END.search(label[-60:]))


def split_close_cells(lines: list[Row]) -> list[Row]:
    """A full cell comes close to the next. They part at a wide space where other rows begin a cell."""
    starts = Counter(round(span.left) for line in lines for span in line[1:])

    def parts(span: Span) -> list[Span]:
        for cut in span.cuts:
            if starts[round(cut[2])]:
                head, rest = split_at(span, cut)
                return [head, *parts(rest)]
        return [span]

    return [[part for span in line for part in parts(span)] if any(s.cuts for s in line) else line for line in lines]


def interlocks(lines: list[Row]) -> list[bool]:
    """For each pair of lines, whether the lower was begun before the upper was finished.

    Most programs draw a table cell by cell, so such lines are one row. A table drawn column by column tells nothing.
    """
    finished = list(accumulate((max(span.order for span in line) for line in lines), max))
    begun = list(accumulate((min(span.order for span in line) for line in reversed(lines)), min))[::-1]
    locked = [later < earlier for earlier, later in zip(finished, begun[1:], strict=False)]
    full = sum(len(line) == max(map(len, lines)) for line in lines)
    return [False] * len(locked) if all(locked) and full > 2 else locked


def join_wrapped(grid: list[list[str]], lines: list[Row], values_left: float) -> list[list[str]]:
    values = [cell for row in grid for cell in row[1:] if cell]
    is_statement = sum(bool(FIGURE.fullmatch(cell)) for cell in values) >= 0.8 * len(values)
    return _join_labels(grid, lines, values_left) if is_statement else _join_cells(grid, lines)


def _join_labels(grid: list[list[str]], lines: list[Row], values_left: float) -> list[list[str]]:
    """A long label wraps, with its figures beside its last line, its first, or between the two."""
    joined = [grid[0]]
    room = values_left - min(line[0].left for line in lines)
    for row, (above, line), locked in zip(grid[1:], pairwise(lines), interlocks(lines), strict=True):
        last, gap = joined[-1], gap_between(above, line)
        had_figures, has_figures = any(last[1:]), any(row[1:])
        is_subheading = had_figures and row[0].endswith(_LEAD_IN) and row[0][0].isupper()
        continues = runs_on(last[0], row[0]) and not is_subheading
        is_full = above[0].right > values_left - 0.2 * room
        hangs = had_figures and locked and above[0].order < line[0].order < above[-1].order and not is_subheading
        wraps = gap < LINE_GAP + 0.2 * continues and (
            continues or hangs or (not had_figures and (is_full or not row[0]))
        )
        is_one_row = gap < _OVERLAP or (wraps and not last[0].endswith(_LEAD_IN))
        if last[0] and is_one_row and not (had_figures and has_figures):
            joined[-1] = [join_lines([last[0], row[0]]).strip(), *(last[1:] if had_figures else row[1:])]
        else:
            joined.append(row)
    return joined


def _join_cells(grid: list[list[str]], lines: list[Row]) -> list[list[str]]:
    """By the drawing order where it tells. Otherwise a row begins with a new entry in the first column."""
    joined = [grid[0]]
    for row, (above, line), locked in zip(grid[1:], pairwise(lines), interlocks(lines), strict=True):
        last, gap = joined[-1], gap_between(above, line)
        both = [(old, new) for old, new in zip(last, row, strict=True) if old and new]
        clash = any(FIGURE.fullmatch(old) and FIGURE.fullmatch(new) for old, new in both)
        is_partial = sum(map(bool, row)) < sum(map(bool, last))
        continues = not row[0] or (
            all(runs_on(old, new) for old, new in both) and (is_partial or not last[0].islower())
        )
        if not clash and (gap < _OVERLAP or (locked and gap < 3 * LINE_GAP) or (gap < LINE_GAP and continues)):
            joined[-1] = [join_lines([old, new]).strip() for old, new in zip(last, row, strict=True)]
        else:
            joined.append(row)
    return joined
