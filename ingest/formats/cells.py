"""A spreadsheet's stored value as the text that the person sees, without rounding away what totals need."""

import re
from datetime import date, datetime, time, timedelta

from ingest.formats.grid import is_figure

_CURRENCY = re.compile(r"[£€¥₹]|(?<!\[)\$|(?<=\[\$)[A-Z]{3}")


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
    first = number_format.partition(";")[0]
    if "%" in re.sub(r'"[^"]*"|[\\_].', "", first):
        return f"{_number(value * 100)}%"
    if re.fullmatch("00+", first) and value == int(value):
        return f"{int(value):0{len(first)}}"
    if currency := _CURRENCY.search(first):
        return f"{'-' * (value < 0)}{currency[0]}{' ' * currency[0].isalpha()}{_number(abs(value))}"
    return _number(value)


def _number(value: float) -> str:
    # Spreadsheets keep 15 digits; beyond them lies the noise of binary fractions.
    return str(value) if isinstance(value, int) else f"{value:.15g}"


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
