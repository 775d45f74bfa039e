"""Excel workbooks. Formulas give the value that was last computed."""

import io
import re
import warnings
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from ingest.blocks import Block, Parsed, Source
from ingest.document import Place
from ingest.formats.cells import cell_text, check_cells, fill_down, sheet_caption
from ingest.formats.choices import spell_out
from ingest.formats.embedded import embedded_files
from ingest.formats.fonts import Font
from ingest.formats.grid import sheet_blocks
from ingest.formats.package import Package, attribute, stored_properties
from ingest.formats.symbols import UNKNOWN, UNKNOWN_SIGN
from ingest.formats.xlsx_notes import comments, put_tick_boxes, text_boxes
from ingest.formats.xlsx_rewrite import in_cell_font, rewritten

_MAIN = "xl/workbook.xml"
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NEVER_COMPUTED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ROWS_A_STEP = 5000


def read(source: Source) -> Parsed:
    package = Package(source)
    parts = package.related(_MAIN)
    part_of = {sheet.get("name"): attribute(sheet, "id") for sheet in package.xml(_MAIN).iter("{*}sheet")}
    blocks: list[Block] = []
    notes = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about drawings and styles that would be lost on saving
        data = io.BytesIO(rewritten(package, _MAIN))
        book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            part = parts[part_of[sheet.title]][1]
            xml = package.read(part)
            rows = _rows(sheet, source)
            for merged in _MERGED.findall(xml):
                left, top, _, bottom = range_boundaries(merged.decode())
                fill_down(rows, top - 1, bottom, left - 1)
            put_tick_boxes(package, part, rows)
            blocks += sheet_blocks(rows, Place(sheet=sheet.title, row=1), sheet_caption(sheet.title))
            blocks += [*comments(package, _MAIN, part, sheet.title, rows), *text_boxes(package, part, sheet.title)]
            if empty := _NEVER_COMPUTED.findall(xml):
                notes.append(
                    f"sheet {sheet.title} has {len(empty)} formulas without a stored value, the first in "
                    f"{empty[0].decode()}; open the file in a spreadsheet program and save it"
                )
    attachments = embedded_files(package, package.related_of_kind(_MAIN, "worksheet"))
    properties = stored_properties(package.xml("docProps/core.xml"))
    return Parsed(spell_out(blocks), warnings=tuple(notes), attachments=attachments, **properties)


def _rows(sheet: Any, source: Source) -> list[list[str]]:
    # Some programs state a wrong size, and the rows beyond it would be lost without a word.
    sheet.reset_dimensions()
    rows, cells = [], 0
    fonts: dict[int, Font] = {}
    for number, row in enumerate(sheet.iter_rows(min_row=1, min_col=1)):
        texts = ["" if cell.value is None else _text(cell, fonts) for cell in row]
        while texts and not texts[-1]:
            texts.pop()
        rows.append(texts)
        check_cells(cells := cells + len(texts), source.limits.cells)
        if any(UNKNOWN in text for text in texts):
            source.warn(UNKNOWN_SIGN)
        if number % _ROWS_A_STEP == 0:
            source.progress()
    return rows


def _text(cell: Any, fonts: dict[int, Font]) -> str:
    if (number := cell.style_array.fontId) not in fonts:
        try:
            fonts[number] = Font(cell.font.name or "", bool(cell.font.strike))
        except IndexError:  # some programs list no fonts
            fonts[number] = Font()
    return in_cell_font(cell_text(cell.value, cell.number_format or ""), fonts[number])
