"""Ruled tables in which a cell is merged over several rows. Only the lines tell which rows such a cell belongs to."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from ingest.formats.pdf.cells import figure_text
from ingest.formats.pdf.shapes import Mark, paint_of
from ingest.formats.pdf.spans import FIGURE, Row, Span, form_rows, row_text, split_at
from ingest.wrapping import join_lines

# In points. Borders this close are one, as in a table whose cells each have their own.
_SNAP = 4.0
_MOST_LINES = 3000
_HEADER_ROWS = 3
_LONGEST_HEADER = 80

_Line = tuple[float, float, float]
"""Where it lies across its direction, and its two ends."""
_Cell = tuple[int, int]
"""The row and the column of its top left corner."""


def with_ruled_tables(spans: list[Span], rules: list[Mark], uprights: list[Mark]) -> list[Span]:
    """Each such table's spans give way to one span that holds its `grid`, the headers first."""
    # A line that begins above the page is the rest of a frame that a browser cut into pages.
    uprights = [mark for mark in uprights if mark.box[1] >= 0]
    if not 3 <= len(uprights) <= _MOST_LINES or not 3 <= len(rules) <= _MOST_LINES:
        return spans
    if _with_tables(spans, rules, uprights) is spans:
        return spans
    # Web pages are laid out in tables with white borders. Colours are slow to fetch, so they are asked for last.
    return _with_tables(spans, *([mark for mark in marks if any(paint_of(mark.path))] for marks in (rules, uprights)))


def _with_tables(spans: list[Span], rules: list[Mark], uprights: list[Mark]) -> list[Span]:
    down = _joined([((left + right) / 2, top, bottom) for (left, top, right, bottom), _ in uprights])
    across = _joined([((top + bottom) / 2, left, right) for (left, top, right, bottom), _ in rules])
    for walls in _groups(down) if down else ():
        top, bottom = min(line[1] for line in walls) - _SNAP, max(line[2] for line in walls) + _SNAP
        floors = [line for line in across if top <= line[0] <= bottom and _meets(line, walls)]
        if len({line[0] for line in floors}) < 4:
            continue
        lattice = _Lattice(floors, walls)
        inside = [span for span in spans if lattice.holds(span)]
        if inside and (grid := lattice.grid(inside)):
            first = min(inside, key=lambda span: span.top)
            table = replace(first, left=lattice.xs[0], right=lattice.xs[-1], bold=True, cuts=[], grid=grid)
            spans = [*(span for span in spans if not lattice.holds(span)), table]
    return spans


def _joined(pieces: list[_Line]) -> list[_Line]:
    level, snapped = -1e9, []
    for at, start, end in sorted(pieces):
        level = level if at - level <= _SNAP else at
        snapped.append((level, start, end))
    lines: list[_Line] = []
    for at, start, end in sorted(snapped):
        if lines and lines[-1][0] == at and start <= lines[-1][2] + _SNAP:
            lines[-1] = (at, lines[-1][1], max(end, lines[-1][2]))
        else:
            lines.append((at, start, end))
    return lines


def _groups(walls: list[_Line]) -> Iterator[list[_Line]]:
    """The upright lines of each table."""
    group: list[_Line] = []
    bottom = -1e9
    for wall in sorted(walls, key=lambda line: line[1]):
        if group and wall[1] > bottom + _SNAP:
            yield group
            group = []
        group.append(wall)
        bottom = max(bottom, wall[2])
    yield group


def _meets(floor: _Line, walls: list[_Line]) -> bool:
    """An underline in a cell may touch one wall, but it does not cross one, nor reach two."""
    touched = [x for x, top, bottom in walls if floor[1] - 2 <= x <= floor[2] + 2 and top - 2 <= floor[0] <= bottom + 2]
    return len(touched) > 1 or any(floor[1] + _SNAP < x < floor[2] - _SNAP for x in touched)


class _Lattice:
    def __init__(self, floors: list[_Line], walls: list[_Line]) -> None:
        self._floors, self._walls = floors, walls
        self.ys = sorted({line[0] for line in floors})
        self.xs = sorted({line[0] for line in walls})
        left, right = min(line[1] for line in floors), max(line[2] for line in floors)
        self.xs = [left] * (left < self.xs[0] - _SNAP) + self.xs + [right] * (right > self.xs[-1] + _SNAP)

    def holds(self, span: Span) -> bool:
        return self.xs[0] < span.centre < self.xs[-1] and self.ys[0] < (span.top + span.bottom) / 2 < self.ys[-1]

    def grid(self, spans: list[Span]) -> list[list[str]] | None:
        """None if no cell with text is merged over rows, or if the lines are not those of a plain table."""
        owners = self._owners()
        heads = 1 + max(at for at, row in enumerate(owners) if any(cell[0] == 0 for cell in row))
        # Headers take a second row only under one that is merged across. Otherwise the table begins with its data.
        heads = heads if heads == 1 or (heads <= _HEADER_ROWS and len(set(owners[0])) < len(owners[0])) else 0
        tall = {cell for at, row in enumerate(owners) for cell in row if heads <= cell[0] < at}
        if not tall:
            return None
        contents: dict[_Cell, list[Span]] = {}
        for span in (part for whole in spans for part in self._parted(whole)):
            column = min(max(bisect(self.xs, span.centre) - 1, 0), len(self.xs) - 2)
            contents.setdefault(owners[self._row_of(span)][column], []).append(span)
        lines = {cell: form_rows(own) for cell, own in contents.items()}
        if not tall & lines.keys() or not self._is_table(owners, heads, tall, lines):
            return None
        texts = {cell: join_lines([row_text(row) for row in own]) for cell, own in lines.items()}
        headers = [
            " ".join(texts.get(cell, "") for cell, _ in groupby(stack)) for stack in zip(*owners[:heads], strict=True)
        ]
        rows = [
            [_text(texts.get(cell, ""), cell, (at, column)) for column, cell in enumerate(row)]
            for at, row in enumerate(owners)
        ]
        if not heads or any(len(text) > _LONGEST_HEADER or _is_amount(text) for text in rows[0]):
            return [[""] * len(rows[0]), *rows]
        return [[header.strip() for header in headers], *rows[heads:]]

    def _row_of(self, span: Span) -> int:
        return bisect(self.ys, (span.top + span.bottom) / 2) - 1

    def _owners(self) -> list[list[_Cell]]:
        """For each square of the lattice, the cell that it is part of."""
        owners: list[list[_Cell]] = []
        for at, (top, bottom) in enumerate(pairwise(self.ys)):
            floors = [line for line in self._floors if line[0] == top]
            walled = {x for x, start, end in self._walls if start < (top + bottom) / 2 < end}
            row: list[_Cell] = []
            for column, (left, right) in enumerate(pairwise(self.xs)):
                if at and not any(start < (left + right) / 2 < end for _, start, end in floors):
                    row.append(owners[-1][column])
                else:
                    row.append(row[-1] if column and left not in walled else (at, column))
            owners.append(row)
        return owners

    def _parted(self, span: Span) -> Iterator[Span]:
        """Full cells come so close that their words were taken for one run."""
        middle = (span.top + span.bottom) / 2
        for x, top, bottom in sorted(self._walls):
            if not (top < middle < bottom and span.left + _SNAP < x < span.right - _SNAP and " " in span.text):
                continue
            share = (x - span.left) / (span.right - span.left) * len(span.text)
            guess = min((at for at, letter in enumerate(span.text) if letter == " "), key=lambda at: abs(at - share))
            head, span = split_at(span, next((cut for cut in span.cuts if cut[1] <= x <= cut[2]), (guess + 1, x, x)))
            yield head
        yield span

    def _is_table(self, owners: list[list[_Cell]], heads: int, tall: set[_Cell], lines: dict[_Cell, list[Row]]) -> bool:
        body = [(column, cell) for row in owners[heads:] for column, cell in enumerate(row)]
        # A chart's grid is mostly empty, and the boxes of a form are of all widths.
        if 2 * sum(cell in lines for _, cell in body) < len(body) or 4 * sum(c[1] < at for at, c in body) > len(body):
            return False
        # Where lines are ruled only between some rows or columns, a cell holds the entries of several.
        if any(sum(bool(FIGURE.fullmatch(row_text(row))) for row in own) > 1 for own in lines.values()):
            return False
        levels = {round(row[0].bottom) for cell, own in lines.items() if cell not in tall for row in own}
        return not any(
            len({self._row_of(row[0]) for row in own}) > 1
            and all(round(row[0].bottom) in levels and not row[0].text[0].islower() for row in own)
            for own in (lines[cell] for cell in tall & lines.keys())
        )


def _is_amount(text: str) -> bool:
    return bool(FIGURE.fullmatch(text)) and not (len(text) == 4 and text[:2] in ("19", "20"))


def _text(text: str, cell: _Cell, square: _Cell) -> str:
    """Words belong to each row of their cell. A figure stays in the first, or it would be summed twice."""
    is_amount = square[1] > 0 and _is_amount(text)
    return "" if cell[1] < square[1] or (is_amount and cell[0] < square[0]) else figure_text(text)
