"""A table without a grid whose first column names a group of rows once: at its top, or halfway down."""

from dataclasses import replace

from ingest.formats.pdf.spans import FIGURE, Row, Span

# In heights of the text: how far a name may stand from the middle of its rows.
_OFF_CENTRE = 0.3


def name_each_row(lines: list[Row]) -> list[Row]:
    """The lines under the header, each with its group's name. Unchanged where the groups are not certain."""
    outermost = min((line[0] for line in lines), key=lambda span: span.left, default=None)
    if outermost is None or len(lines) < 4:
        return lines
    edge = max(line[0].right for line in lines if line[0].left <= outermost.right)
    if not any(line[0].left > edge and not FIGURE.fullmatch(line[0].text) for line in lines):
        return lines
    names = [line[0] for line in lines if line[0].left < edge]
    rows = [rest for line in lines if (rest := line[line[0].left < edge :])]
    # A total under the groups has a name and no second label.
    count = next((at for at, row in enumerate(rows) if not _is_entry(row)), len(rows))
    rows, names = rows[:count], [name for name in names if count == len(rows) or name.bottom <= rows[count][0].top + 2]
    if not 2 <= len(names) < len(rows) or max(row[0].left for row in rows) > min(row[0].right for row in rows):
        return lines
    sizes = _from_top(names, rows) if _is_level(names[0], rows[0][0]) else None
    if not (sizes := sizes or _centred(names, rows)):
        return lines
    owners = [name for name, size in zip(names, sizes, strict=True) for _ in range(size)]
    named = [
        [replace(name, top=row[0].top, bottom=row[0].bottom, order=row[0].order), *row]
        for name, row in zip(owners, rows, strict=True)
    ]
    return named + [line for line in lines if line[0].top > rows[-1][0].top + rows[-1][0].height / 2]


def _is_entry(row: Row) -> bool:
    return len(row) > 1 and not FIGURE.fullmatch(row[0].text) and any(FIGURE.fullmatch(span.text) for span in row[1:])


def _is_level(name: Span, *cells: Span) -> bool:
    middle = sum(cell.top + cell.bottom for cell in cells) / len(cells)
    return abs(name.top + name.bottom - middle) / 2 < _OFF_CENTRE * name.height


def _from_top(names: list[Span], rows: list[Row]) -> list[int] | None:
    """An empty cell may also be a value that is missing, so the groups must begin alike."""
    starts = [at for at, row in enumerate(rows) if any(_is_level(name, row[0]) for name in names)]
    if len(starts) != len(names) or len({rows[at][0].text for at in starts}) > len(starts) / 2:
        return None
    return [end - start for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)]


def _centred(names: list[Span], rows: list[Row]) -> list[int] | None:
    if _is_level(names[0], rows[0][0]) and all(any(_is_level(name, row[0]) for row in rows) for name in names):
        return None  # it could as well be a name at the top of each group
    sizes, start = [], 0
    for name in names:
        ends = (at for at in range(start, len(rows)) if _is_level(name, rows[start][0], rows[at][0]))
        if (last := next(ends, None)) is None:
            return None
        sizes.append(last + 1 - start)
        start = last + 1
    return sizes if start == len(rows) else None
