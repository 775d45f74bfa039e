"""A table as CSV: the answers first, and then what each rests on."""

import csv
import io

from workstation.core.plain import one_line
from workstation.report.quoting import quotation
from workstation.report.tallies import remarks_on
from workstation.runs.result import Run
from workstation.runs.table import Cell

_BEHIND = ("as written", "certainty", "quotation", "place")


def render(run: Run) -> bytes:
    assert run.table
    columns, text = run.table.columns, io.StringIO()
    asked = [f"{one.question} ({one.unit})" if one.unit else one.question for one in columns]
    behind = [f"{one.question} ({part})" for one in columns for part in _BEHIND]
    writer = csv.writer(text)
    writer.writerow(map(_as_text, ("Document", *asked, *behind, "Remarks", "Path")))
    for row in run.table.rows:
        rest = (*(part for cell in row.cells for part in _behind(cell)), "; ".join(remarks_on(row)))
        writer.writerow((_as_text(row.name), *map(_value, row.cells), *map(_as_text, (*rest, row.document.location))))
    # Without the byte order mark, Excel takes the file for the system's old encoding.
    return text.getvalue().encode("utf-8-sig")


def _value(cell: Cell) -> str:
    if isinstance(cell.value, float):
        return f"{cell.value:.15g}"
    return cell.value if isinstance(cell.value, str) else _as_text(cell.text)


def _behind(cell: Cell) -> tuple[str, ...]:
    places = "; ".join(dict.fromkeys(str(one.place) for one in cell.evidence))
    return cell.answer or "", cell.certainty or "", " … ".join(map(quotation, cell.evidence)), places


def _as_text(text: str) -> str:
    """A spreadsheet would run what begins like a formula."""
    text = one_line(text)
    return "'" * text.startswith(tuple("=+-@")) + text
