"""A table row as one line of text that keeps its headers, and back again."""

from collections.abc import Sequence
from itertools import zip_longest

CELL_BREAK = " | "
# A colon that is data, not the end of a header, is followed by a no-break space.
_KEPT_COLON = ":\u00a0"


def write_row(headers: Sequence[str], values: Sequence[str]) -> str:
    """`Site: Leeds | Staff: 300`. Empty cells are left out, and a cell without a header stands alone."""
    cells = []
    for header, value in zip_longest(headers, values, fillvalue=""):
        name, content = _flat(header).rstrip(":"), _flat(value)
        if content:
            cells.append(f"{name}: {content}" if name else content)
    return CELL_BREAK.join(cells)


def split_row(line: str) -> list[tuple[str, str]]:
    """The (header, value) pairs of a line made by `write_row`. A missing header is empty."""
    cells = [cell.rpartition(": ") for cell in line.split(CELL_BREAK) if cell]
    return [(_restore(header), _restore(value)) for header, _, value in cells]


def _flat(text: str) -> str:
    return " ".join(text.split()).replace("|", "¦").replace(": ", _KEPT_COLON)


def _restore(text: str) -> str:
    return text.replace(_KEPT_COLON, ": ").replace("¦", "|")
