"""Excel workbooks. Formulas give the value that was last computed."""

import io
import re
import warnings
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from ingest.blocks import Block, Parsed, Source
from ingest.document import Place, Unreadable
from ingest.formats.cells import cell_text, fill_down, sheet_caption
from ingest.formats.grid import sheet_blocks
from ingest.formats.package import Package, attribute, stored_properties

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NEVER_COMPUTED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ROWS_A_STEP = 5000


def read(source: Source) -> Parsed:
    package = Package(source.data)
    parts = package.related("xl/workbook.xml")
    part_of = {sheet.get("name"): attribute(sheet, "id") for sheet in package.xml("xl/workbook.xml").iter("{*}sheet")}
    blocks: list[Block] = []
    notes = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about drawings and styles that would be lost on saving
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            xml = package.read(parts[part_of[sheet.title]][1])
            rows = _rows(sheet, source)
            for merged in _MERGED.findall(xml):
                left, top, _, bottom = range_boundaries(merged.decode())
                fill_down(rows, top - 1, bottom, left - 1)
            blocks += sheet_blocks(rows, Place(sheet=sheet.title, row=1), sheet_caption(sheet.title))
            if empty := _NEVER_COMPUTED.findall(xml):
                notes.append(
                    f"sheet {sheet.title} has {len(empty)} formulas without a stored value, the first in "
                    f"{empty[0].decode()}; open the file in a spreadsheet program and save it"
                )
    return Parsed(blocks, warnings=tuple(notes), **stored_properties(package.xml("docProps/core.xml")))


def _rows(sheet: Any, source: Source) -> list[list[str]]:
    # Some programs state a wrong size, and the rows beyond it would be lost without a word.
    sheet.reset_dimensions()
    rows, cells = [], 0
    for number, row in enumerate(sheet.iter_rows(min_row=1, min_col=1)):
        texts = ["" if cell.value is None else cell_text(cell.value, cell.number_format or "") for cell in row]
        while texts and not texts[-1]:
            texts.pop()
        rows.append(texts)
        if (cells := cells + len(texts)) > source.limits.cells:
            raise Unreadable(f"has a sheet of more than {source.limits.cells:,} cells; split it into parts")
        if number % _ROWS_A_STEP == 0:
            source.progress()
    return rows
