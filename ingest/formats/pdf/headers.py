"""A PDF table's columns, and which of the words above them head which."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ingest.formats.pdf.prose import is_units
from ingest.formats.pdf.spans import Row, Span, split_at
from ingest.wrapping import join_lines

_PERIOD = re.compile(
    r"\b(?:19|20)\d\d\b|\b(?:end(?:ed|ing)|years?|quarters?|months|as of|as at|at \d\d?|fiscal|[QH][1-4])\b"
    r"|\b[A-Z][a-z]+ \d\d?,",
    re.I,
)
_CHANGE = re.compile(r"\b(?:change|increase|decrease|variance)\b", re.I)
_SHORT = 5


@dataclass(slots=True)
class Column:
    left: float
    right: float
    rows: set[int] = field(default_factory=set)

    def overlap(self, span: Span) -> float:
        """Negative for a span beside it."""
        return min(self.right, span.right) - max(self.left, span.left)


def find_columns(cells: list[tuple[int, Span]]) -> list[Column]:
    """Narrow cells first, so that one that runs across two columns does not make them one."""
    columns: list[Column] = []
    for row, span in sorted(cells, key=lambda cell: cell[1].right - cell[1].left):
        touched = [column for column in columns if column.left < span.right and span.left < column.right]
        if not touched:
            columns.append(Column(span.left, span.right, {row}))
        elif len(touched) == 1:
            column = touched[0]
            column.left, column.right = min(column.left, span.left), max(column.right, span.right)
            column.rows.add(row)
    merged: list[Column] = []
    for column in sorted(columns, key=lambda column: column.left):
        # A centred dash beside right-aligned figures.
        if merged and not merged[-1].rows & column.rows and column.left - merged[-1].right < 1.2 * cells[0][1].height:
            merged[-1].right = column.right
            merged[-1].rows |= column.rows
        else:
            merged.append(column)
    return merged


def nearest(columns: list[Column], span: Span) -> int:
    left, right = span.left, span.right
    # Written out, because this is asked for every cell of every table.
    overlaps = [(c.right if c.right < right else right) - (c.left if c.left > left else left) for c in columns]
    return overlaps.index(max(overlaps))


def read_headers(rows: list[Row], columns: list[Column], labels_end: float) -> tuple[str, list[str], list[str]]:
    """What stands above the row labels, each column's header, and what heads all columns alike."""
    stacks: list[list[str]] = [[] for _ in columns]
    corner: list[str] = []
    shared: list[str] = []
    under: list[tuple[Span, range]] = []
    for row in reversed(rows):
        if row[0].left < labels_end and row[0].centre < columns[0].left - row[0].height:
            corner.insert(0, row[0].text)
            row = row[1:]
        if len(row) == 1 and row[0].text.startswith("(") and " " in row[0].text and is_units(row[0].text):
            shared.insert(0, row[0].text)
            continue
        if not (spans := [part for span in row for part in _parts(span, columns)]):
            continue
        reaches = _reaches(spans, columns, [" ".join(stack) for stack in stacks], under)
        under = list(zip(spans, reaches, strict=True))
        if len(reaches[0]) == len(columns) > 1 and all(stacks) and _is_whole_period(spans[0].text):
            shared.insert(0, spans[0].text)
            continue
        for span, reach in reversed(under):
            # "% change" stands off centre over its columns, and never heads a year's own figures.
            changes = [index for index in reach if not "".join(stacks[index]).isdecimal()]
            for index in changes if changes and _CHANGE.search(span.text) else reach:
                stacks[index].insert(0, span.text)
    while (
        len(stacks) > 1
        and all(len(stack) > 1 and stack[0] == stacks[0][0] for stack in stacks)
        and len(stacks[0][0]) > _SHORT
    ):
        shared.append(stacks[0][0])
        stacks = [stack[1:] for stack in stacks]
    return " ".join(corner), [join_lines(stack) if stack else "" for stack in stacks], shared


def _is_whole_period(text: str) -> bool:
    """ "Year ended 31 March" goes to the caption. "2024" or "Q2" is short enough to stay in each header."""
    return bool(_PERIOD.search(text)) and len(text) > _SHORT


def _parts(span: Span, columns: list[Column]) -> list[Span]:
    """Neighbouring headers may stand closer than cells do. They part at a wide space between two columns."""
    for cut in span.cuts:
        _, before, after = cut
        if any(
            span.left < one.right - 1 < after and before < other.right <= span.right + span.height
            for one, other in pairwise(columns)
        ):
            head, rest = split_at(span, cut)
            return [head, *_parts(rest, columns)]
    return [span]


def _reaches(
    spans: list[Span], columns: list[Column], below: list[str], under: list[tuple[Span, range]]
) -> list[range]:
    """The columns under each span: one for a line of a wrapped header, several for the name of a group."""
    own = [nearest(columns, span) for span in spans]
    if len(spans) == len(columns) and len(set(own)) < len(own):
        own = list(range(len(columns)))
    if len(spans) >= len(columns):
        return [range(index, index + 1) for index in own]
    groups = _repeating_groups(below)
    reaches: list[range] = []
    for position, (span, at) in enumerate(zip(spans, own, strict=True)):
        group = next((group for group in groups if at in group), None)
        covered = sum(column.overlap(span) > 0 for column in columns)
        over_years = below[at].isdecimal() and sum(map(str.isdecimal, below[max(0, at - 1) : at + 2])) > 1
        is_group = covered > 1 or over_years or bool(below[at] and _PERIOD.search(span.text))
        continued = next((reach for other, reach in under if _are_stacked(span, other)), None)
        if continued and (len(continued) > 1 or (below[at].isdecimal() and not over_years and covered < 2)):
            reaches.append(continued)
        elif group and sum(other in group for other in own) == 1 and (is_group or not continued or len(group) % 2):
            reaches.append(group)
        elif not is_group and (continued or not below[at] or _is_aligned(span, columns[at])):
            reaches.append(range(at, at + 1))
        else:
            first = reaches[-1].stop if reaches else 0
            last = own[position + 1] if position + 1 < len(spans) else len(columns)
            reaches.append(_centred(span, columns, first, last, at))
    return reaches


def _are_stacked(upper: Span, lower: Span) -> bool:
    edges = (upper.left - lower.left, upper.centre - lower.centre, upper.right - lower.right)
    return min(map(abs, edges)) < 0.4 * upper.height


def _repeating_groups(below: list[str]) -> list[range]:
    """`2024 2023 2024 2023` is two groups. A group ends where its first header comes again."""
    starts = [index for index, header in enumerate(below) if header and header == below[0]]
    width = min((after - start for start, after in pairwise(starts)), default=0)
    if width < 2 or any(below[start + 1 : start + 2] != below[1:2] for start in starts):
        return []
    return [range(start, after) for start, after in pairwise([*starts, min(len(below), starts[-1] + width)])]


def _is_aligned(span: Span, column: Column) -> bool:
    middle = (column.left + column.right) / 2
    return (
        min(abs(span.right - column.right), abs(span.left - column.left), abs(span.centre - middle) / 2)
        < 0.7 * span.height
    )


def _centred(span: Span, columns: list[Column], first: int, last: int, own: int) -> range:
    """The widest run of columns that the span is centred over, or else all that are free."""
    runs = [range(start, end) for start in range(first, own + 1) for end in range(own + 1, last + 1)]
    if not runs:
        return range(own, own + 1)
    pitch = (columns[-1].right - columns[0].right) / max(1, len(columns) - 1)

    def offset(run: range) -> float:
        # Figures are set to the right of their column, which begins where the one before it ends.
        left = max(
            columns[run[0] - 1].right if run[0] else columns[0].right - pitch, columns[run[0]].left - 4 * span.height
        )
        return abs(((left + columns[run[0]].left) / 2 + columns[run[-1]].right) / 2 - span.centre)

    centred = [run for run in runs if offset(run) < 0.28 * pitch and len(run) > 1]
    if centred:
        return max(centred, key=len)
    is_alone = first == 0 and last == len(columns)
    return (
        range(first, last)
        if is_alone and _PERIOD.search(span.text) and not re.search(r"\d{4}", span.text)
        else min(runs, key=offset)
    )
