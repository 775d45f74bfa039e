"""Excel workbooks from before 2007."""

import io
from typing import Any

import xlrd

from ingest.blocks import Block, Parsed, Source
from ingest.document import Place, Unreadable
from ingest.formats.cells import cell_text, fill_down, sheet_caption
from ingest.formats.grid import sheet_blocks
from ingest.formats.sniff import NEEDS_PASSWORD


def read(source: Source) -> Parsed:
    try:
        book = xlrd.open_workbook(file_contents=source.data, formatting_info=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(NEEDS_PASSWORD) from error
        raise
    blocks: list[Block] = []
    for sheet in book.sheets():
        rows = [[_text(cell, book) for cell in row] for row in sheet.get_rows()]
        for top, bottom, left, _ in sheet.merged_cells:
            fill_down(rows, top, bottom, left)
        blocks += sheet_blocks(rows, Place(sheet=sheet.name, row=1), sheet_caption(sheet.name))
        source.progress()
    return Parsed(blocks)


def _text(cell: Any, book: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return cell_text(moment.time() if cell.value < 1 else moment)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return cell_text(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#ERROR"))
    style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    return cell_text(cell.value, (style and style.format_str) or "")
