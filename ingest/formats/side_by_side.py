"""Two tables next to each other on a sheet, with an empty column between them."""

from collections.abc import Callable, Iterator
from itertools import groupby

Rows = list[list[str]]

# Enough rows to see whether a side is a table of its own.
_SAMPLE_ROWS = 200


def separate(rows: Rows, is_figure: Callable[[str], bool], first: int = 0) -> Iterator[tuple[int, Rows]]:
    """The parts of a sheet in reading order, each with the index of its first row."""
    done = 0
    for start, end in _bands(rows):
        if start < done or (gutter := _gutter(rows[start:end], is_figure)) is None:
            continue
        # The tables go on over empty rows, for as long as nothing stands between them.
        end = next((at for at in range(end, len(rows)) if any(rows[at][gutter : gutter + 1])), len(rows))
        yield first + done, rows[done:start]
        yield first + start, [row[:gutter] for row in rows[start:end]]
        yield from separate([row[gutter + 1 :] for row in rows[start:end]], is_figure, first + start)
        done = end
    yield first + done, rows[done:]


def _bands(rows: Rows) -> Iterator[tuple[int, int]]:
    start = 0
    for is_filled, group in groupby(rows, any):
        end = start + sum(1 for _ in group)
        if is_filled:
            yield start, end
        start = end


def _gutter(band: Rows, is_figure: Callable[[str], bool]) -> int | None:
    used = {at for row in band for at, cell in enumerate(row) if cell}
    for gutter in range(min(used) + 2, max(used) - 1):
        if gutter in used or gutter + 1 not in used:
            continue
        left = [row[min(used) : gutter] for row in band[:_SAMPLE_ROWS]]
        right = [row[gutter + 1 :] for row in band[:_SAMPLE_ROWS]]
        if _are_two_tables(left, right, is_figure):
            return gutter
    return None


def _are_two_tables(left: Rows, right: Rows, is_figure: Callable[[str], bool]) -> bool:
    """An empty column also sets off groups of figures in one table. Those have no row labels of their own."""
    ours, theirs = ([at for at, row in enumerate(side) if sum(map(bool, row)) > 1] for side in (left, right))
    if len(ours) < 2 or len(theirs) < 2:
        return False
    header, *body = (right[at] for at in theirs)
    if not header[0] or is_figure(header[0]):
        return False
    labels = [row[0] for row in body]
    if all(label and not is_figure(label) and any(map(str.isalnum, label)) for label in labels):
        has_figures = (any(is_figure(cell) for row in side for cell in row[1:]) for side in (left, right))
        is_keyed = len(set(labels)) == len(labels) and all(has_figures)
        return is_keyed or header[0] == left[ours[0]][0] or (ours[0], ours[-1]) != (theirs[0], theirs[-1])
    # Years or numbers down the side: a table of its own if it repeats the other's corner, or starts elsewhere.
    return all(labels) and (header[0] == left[ours[0]][0] or theirs[0] > ours[0] + 1)
