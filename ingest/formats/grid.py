"""A grid of cells to tables: which rows are titles, which are headers, and where the next table begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from ingest.blocks import NOWHERE, Block, Paragraph, Table
from ingest.document import Place
from ingest.formats.side_by_side import separate
from ingest.roles import is_header_name

Row = Sequence[str]

_CURRENCY = (
    r"[A-Z]{0,3}[$£€¥₹₩₽₺₪₫₱₦฿]|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|BRL|MXN|ZAR|[SND][EOK]K|PLN|kr\.?|zł|Kč|Fr\."
)
_MEASURE = r"[kKM]|bn|[kmµ]?g|[kcm]?m[²³]?|km/h|m?l|[kMG]Wh?|°[CF]?|h|t|lbs?"
# A year before a currency or a unit, as in "2024 EUR", is a header.
_FIGURE = re.compile(
    rf"(?!(?:19|20)\d\d [^\W\d])[-+−–(]?\s?(?:{_CURRENCY})?\s?[-−(]?\d[\d.,'’ \u00a0\u2009\u202f]*(?:[eE][-+]?\d+)?"
    rf"\s?(?:%|{_CURRENCY}|(?<= )(?:{_MEASURE}))?\)?[%-]?"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT = re.compile(
    r"(?!n/?a$|nan$|inf$|tb[acd]$|nil$|none$|null$|yes$|no$)[(\[]?(?:[^\W\d]|[$£€¥%°/.' -]|000){1,7}[)\]]?", re.I
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{2,4}")
# Enough rows to see a table's width and the kinds of its columns.
_SAMPLE_ROWS = 30
_LONGEST_HEADER = 120
_CAPTION_LINES = 3


def is_figure(cell: str) -> bool:
    return len(cell) < 40 and bool(_FIGURE.fullmatch(cell))


def sheet_blocks(grid: Sequence[Row], at: Place = NOWHERE, caption: str = "") -> list[Block]:
    """`at.row`, if set, is the number of the grid's first row. `caption` serves for a table with no title above it."""
    parts = separate([[cell.strip() for cell in row] for row in grid], is_figure)
    return [block for first, rows in parts for block in _stacked_blocks(rows, _shift(at, first), caption)]


def _stacked_blocks(rows: list[list[str]], at: Place, caption: str) -> list[Block]:
    blocks: list[Block] = []
    start = 0
    while start < len(rows):
        top = _skip_titles(rows, start)
        titles = [(index, _as_line(rows[index])) for index in range(start, top) if any(rows[index])]
        blocks += [Paragraph(text, at=_shift(at, index)) for index, text in titles]
        if top == len(rows):
            break
        headers, first = _headers(rows, top)
        if first > top and _is_units(rows[first : first + 2]):
            units = (unit.strip("()[]-–") for unit in rows[first])
            headers = [f"{name} ({unit})" if unit else name for name, unit in zip_longest(headers, units, fillvalue="")]
            first += 1
        end = _table_end(rows, top, first)
        title = ". ".join(text.rstrip(".") for _, text in titles[-_CAPTION_LINES:] if len(text) <= 2 * _LONGEST_HEADER)
        body = [[] if first > top and row == rows[top] else row for row in rows[first:end]]
        blocks.append(Table(headers, body, title or caption, _shift(at, first)))
        start = end
    return blocks


def table_blocks(grid: Sequence[Row], at: Place = NOWHERE, caption: str = "", has_header: bool = False) -> list[Block]:
    """A table inside a document. It may be a form, or only a layout, and its first row need not be a header."""
    rows = [[cell.strip() for cell in row] for row in grid if any(cell.strip() for cell in row)]
    filled = [_filled(row) for row in rows]
    if all(len(cells) == 1 for cells in filled):
        return [Paragraph(cells[0], at=at) for cells in filled]
    if max(map(len, filled)) == 2 and not has_header and _is_form(filled):
        return [Paragraph(_as_line(row), at=at) for row in rows]
    if len(rows) == 1:
        return [Table((), rows, caption, at)]
    return _stacked_blocks(rows, at, caption)


def _is_form(rows: list[list[str]]) -> bool:
    """Labels down the left, as in a document's control box."""
    labels = [row[0] for row in rows]
    if any(len(label.split()) > 5 or is_figure(label) for label in labels):
        return False
    return 2 * sum(label.endswith(":") for label in labels) > len(labels) or sum(map(is_header_name, labels)) >= 2


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _shift(at: Place, by: int) -> Place:
    return replace(at, row=at.row + by) if at.row else at


def _as_line(row: Row) -> str:
    label, *rest = _filled(row)
    return f"{label.rstrip(':')}: {' '.join(rest)}" if rest else label


def _skip_titles(rows: list[list[str]], start: int) -> int:
    """The first row that belongs to a table."""
    for index in range(start, len(rows)):
        cells = _filled(rows[index])
        if not cells:
            continue
        below = [count for row in rows[index + 1 : index + _SAMPLE_ROWS] if (count := len(_filled(row)))]
        if len(cells) == 1:
            if _is_one_column(rows, index, below) or _spans(rows, index):
                return index
        elif not _is_preamble(rows, index, below):
            return index
    return len(rows)


def _is_one_column(rows: list[list[str]], index: int, below: list[int]) -> bool:
    """A list under a header, not lines of prose or a title."""
    sample = rows[index : index + _SAMPLE_ROWS]
    is_short = all(len(cell) <= _LONGEST_HEADER / 2 and not cell.endswith(".") for row in sample for cell in row)
    return len(below) >= 2 and max(below) == 1 and is_short and any(sample[1])


def _spans(rows: list[list[str]], index: int) -> bool:
    """A lone cell to the right of the row labels, straight above the headers, heads the columns from there on."""
    if index + 1 == len(rows) or len(_filled(rows[index + 1])) < 2:
        return False
    left = min(_first_column(row) for row in rows[index + 1 : index + 3] if any(row))
    return _first_column(rows[index]) > left and _is_second_header(rows, index)


def _first_column(row: Row) -> int:
    return next(index for index, cell in enumerate(row) if cell)


def _is_preamble(rows: list[list[str]], index: int, below: list[int]) -> bool:
    """`Exported, 3 May 2024` above a wider table."""
    cells = _filled(rows[index])
    if len(cells) > 2 or not below or not rows[index][0] or _is_second_header(rows, index):
        return False
    wider = next((row for row in rows[index + 1 : index + _SAMPLE_ROWS] if len(_filled(row)) > 2), None)
    usual = Counter(below).most_common(1)[0][0]
    is_labelled = cells[0].endswith(":") or not _is_header(rows[index]) or not any(rows[index + 1])
    return (
        wider is not None
        and _is_header(wider)
        and usual > 2
        and (is_labelled or usual > 3 or bool(_DAY.match(cells[1])))
    )


def _is_header(row: Row) -> bool:
    cells = _filled(row)
    figures = [cell for cell in cells if is_figure(cell) and not _YEAR.fullmatch(cell)]
    counting = len(figures) > 2 and figures == [str(number + 1) for number in range(len(figures))]
    return bool(cells) and (not figures or counting) and all(len(cell) <= _LONGEST_HEADER for cell in cells)


def _is_second_header(rows: list[list[str]], top: int) -> bool:
    """The top row has gaps that the next fills, and only the row after that has figures."""
    if top + 2 >= len(rows) or not _is_header(rows[top + 1]) or len(_filled(rows[top + 1])) < 2:
        return False
    upper, lower = rows[top], rows[top + 1]
    gaps = [at for at, cell in enumerate(lower) if cell and at > _first_column(upper) and not any(upper[at : at + 1])]
    has_figures = any(is_figure(row[at]) for row in rows[top + 2 : top + 5] for at in gaps if at < len(row))
    is_spread = len(_filled(upper)) > 1 and not "".join(upper[1:2]) and not upper[0].endswith(":")
    is_grouped = not lower[0] or not upper[0] or lower[0] == upper[0] or is_spread
    return has_figures and is_grouped and _is_header(upper)


def _headers(rows: list[list[str]], top: int) -> tuple[list[str], int]:
    """The headers, and the first row of data."""
    if _is_second_header(rows, top):
        headers, group = [], ""
        for at, cell in enumerate(rows[top + 1]):
            group = "".join(rows[top][at : at + 1]) or (group if cell else "")
            headers.append(cell if group == cell else f"{group} {cell}".strip())
        return headers + rows[top][len(headers) :], top + 2
    has_data = any(any(row) for row in rows[top + 1 : top + _SAMPLE_ROWS])
    return (rows[top], top + 1) if has_data and _is_header(rows[top]) else ([], top)


def _is_units(rows: list[list[str]]) -> bool:
    """A row such as `, kg, £` between the headers and the figures."""
    if len(rows) < 2 or not any(rows[0]):
        return False
    pairs = [(unit, below) for unit, below in zip_longest(*rows, fillvalue="") if unit.strip("-–")]
    return bool(pairs) and all(_UNIT.fullmatch(unit) and is_figure(below) for unit, below in pairs)


def _table_end(rows: list[list[str]], top: int, first: int) -> int:
    """Blank rows alone do not end a table: people leave them between groups and above the total."""
    sample = rows[first : first + _SAMPLE_ROWS]
    figure_columns = {at for row in sample for at, cell in enumerate(row) if is_figure(cell)}
    for index in range(first + 1, len(rows)):
        if any(rows[index - 1]) or not any(rows[index]):
            continue
        ahead = (at for at in range(index, len(rows)) if len(_filled(rows[at])) > 1)
        if (next_top := next(ahead, None)) is None:
            return index if len(_filled(rows[top])) > 1 else len(rows)
        row, titled = rows[next_top], next_top > index
        if not _is_header(row) or not any(map(any, rows[next_top + 1 : next_top + 3])):
            continue
        if row == rows[top]:
            if titled:
                return index
            continue
        below = rows[next_top + 1 : next_top + 4]
        named = [at for at, cell in enumerate(row) if cell and not _YEAR.fullmatch(cell) and len(cell) > 1]
        over_figures = any(is_figure(other[at]) for other in below for at in named if at < len(other))
        years = sum(bool(_YEAR.fullmatch(cell)) for cell in row) > 1
        own_figures = any(is_figure(row[at]) for at in figure_columns if at < len(row))
        if years or (over_figures and not own_figures) or (titled and len(_filled(row)) != len(_filled(rows[top]))):
            return index
    return len(rows)
