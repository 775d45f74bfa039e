"""A table as an Excel workbook: typed cells, each with its quotation as a note, and a link to each file."""

import io
from datetime import date
from functools import partial

from openpyxl import Workbook
from openpyxl.cell.cell import Cell as Box
from openpyxl.comments import Comment
from openpyxl.styles import DEFAULT_FONT, Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.properties import PageSetupProperties

from workstation.core.plain import one_line
from workstation.report.exports.citing import link_to
from workstation.report.quoting import quotation
from workstation.report.tallies import DIFFERING, TALLY, differing_in, remarks_on, tally_of
from workstation.runs.result import Run, Source
from workstation.runs.table import Cell, Column
from workstation.text.quantities import CURRENCIES, unit_in_words
from workstation.text.times import from_iso

# Excel has no date before this year.
FIRST_YEAR = 1900
WIDTH = 32

_DATE_FORMATS = {4: "yyyy", 7: "mmmm yyyy", 10: "d mmmm yyyy"}
_font = partial(Font, name=DEFAULT_FONT.name, size=DEFAULT_FONT.size)
_DOUBTFUL = PatternFill("solid", fgColor="FFF4D6")


def render(run: Run) -> bytes:
    assert run.table
    table, book = run.table, Workbook()
    sheet, width = book.worksheets[0], len(table.columns) + 2
    sheet.title, sheet.freeze_panes = "Findings", "B2"
    # On paper, all the columns stand on one page's width.
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    for at, heading in enumerate(("Document", *(one.question for one in table.columns), "Remarks"), 1):
        _put(sheet.cell(1, at), heading).font = _font(bold=True)
        sheet.column_dimensions[get_column_letter(at)].width = WIDTH
    for n, row in enumerate(table.rows, 2):
        name = _put(sheet.cell(n, 1), row.name)
        if link := link_to(Source(0, row.document, None, "", False)):
            name.hyperlink, name.font = link, _font(underline="single", color="1F4E9E")
        for at, (cell, column) in enumerate(zip(row.cells, table.columns, strict=True), 2):
            _fill(sheet.cell(n, at), cell, column)
        _put(sheet.cell(n, width), "; ".join((*remarks_on(row), *row.warnings)))
    last = len(table.rows) + 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(width)}{last}"
    for n, label in enumerate((TALLY, DIFFERING), last + 2):
        _put(sheet.cell(n, 1), label).font = _font(bold=True)
        for at, column in enumerate(table.columns, 2):
            _put(sheet.cell(n, at), tally_of(column) if label == TALLY else differing_in(table, column))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _put(box: Box, text: str) -> Box:
    """As text, also where it begins with "=" or reads as an error."""
    if text:
        box.value, box.data_type, box.quotePrefix = one_line(text), "s", text.startswith(tuple("=+-@"))
    box.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
    return box


def _fill(box: Box, cell: Cell, column: Column) -> None:
    _put(box, cell.text)
    if isinstance(cell.value, float):
        box.value, box.number_format = cell.value, _number_format(cell.value, column.unit)
    elif isinstance(cell.value, str) and (time := from_iso(cell.value)).year and time.year >= FIRST_YEAR:
        box.value, box.number_format = date(time.year, time.month or 1, time.day or 1), _DATE_FORMATS[len(cell.value)]
    if not cell.answer:
        box.font = _font(italic=True, color="707070")
    elif cell.certainty == "low":
        box.fill = _DOUBTFUL
    head = f"{cell.answer} ({cell.certainty} certainty) {cell.note}" if cell.answer else "The nearest passage:"
    if quoted := [f"“{quotation(one)}” {one.place}" for one in cell.evidence or cell.closest]:
        box.comment = Comment("\n\n".join(map(one_line, (head, *quoted))), "Workstation", height=260, width=480)


def _number_format(value: float, unit: str) -> str:
    digits = "#,##0" if value.is_integer() else "#,##0.00" if unit in CURRENCIES else "#,##0.0###"
    if unit in CURRENCIES:
        return f'"{unit}"{digits}'
    return f'{digits}"{" " * (unit != "%")}{unit_in_words(unit, value)}"' if unit else digits
