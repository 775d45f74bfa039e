"""A spreadsheet's stored value as the text that the person sees, without rounding away what totals need."""

import re
from datetime import date, datetime, time, timedelta

from ingest.blocks import Paragraph
from ingest.document import Place, Unreadable
from ingest.formats.grid import is_figure
from ingest.formats.number_formats import format_number

_LONGEST_LABEL = 60


def cell_text(value: object, number_format: str = "General") -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return (
            value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds").removesuffix(":00")
        )
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if not isinstance(value, int | float):
        return str(value)
    return format_number(value, number_format or "General")


def cell_comment(rows: list[list[str]], sheet: str, row: int, column: int, author: str, text: str) -> Paragraph:
    """It names the row's label and the cell's value, without which it would be about nothing."""
    cells = rows[row] if row < len(rows) else []
    about = dict.fromkeys(filter(None, [next(filter(None, cells), ""), *cells[column : column + 1]]))
    by = f" by {author}" if author else ""
    on = f" on {', '.join(words[:_LONGEST_LABEL] for words in about)}" if about else ""
    said = " ".join(text.strip().removeprefix(f"{author}:").split())
    return Paragraph(f"Comment{by}{on}: {said}" if said else "", at=Place(sheet=sheet, row=row + 1))


def put_cell(rows: list[list[str]], row: int, column: int, text: str, most_cells: int) -> None:
    """Adds to what the cell holds."""
    check_cells(row + column, most_cells)
    rows += [[] for _ in range(row + 1 - len(rows))]
    rows[row] += [""] * (column + 1 - len(rows[row]))
    rows[row][column] = f"{rows[row][column]} {text}".strip()


def check_cells(count: int, most: int) -> None:
    if count > most:
        raise Unreadable(f"has a sheet of more than {most:,} cells; split it into parts")


def fill_down(rows: list[list[str]], top: int, bottom: int, column: int) -> None:
    """A cell merged over several rows belongs to each of them. A figure stays in one, or it would be summed twice."""
    value = "".join(rows[top][column : column + 1]) if top < len(rows) else ""
    if not value or (is_figure(value) and not re.fullmatch(r"(?:19|20)\d\d", value)):
        return
    for row in rows[top + 1 : bottom]:
        if any(row):
            row += [""] * (column + 1 - len(row))
            row[column] = value


def sheet_caption(name: str) -> str:
    return "" if re.fullmatch(r"(?:Sheet|Tabelle|Feuil|Hoja|Foglio|Blad) ?\d+", name) else name
