"""Excel workbooks from before 2007."""

import io
import re
from datetime import timedelta
from itertools import pairwise
from typing import Any

import xlrd

from ingest.blocks import Block, Paragraph, Parsed, Source
from ingest.document import Place, Unreadable
from ingest.formats.cells import cell_comment, cell_text, fill_down, sheet_caption
from ingest.formats.fonts import Font, styled
from ingest.formats.grid import sheet_blocks
from ingest.formats.sniff import NEEDS_PASSWORD
from ingest.formats.xls_shapes import read_shapes

_SIDES = {1: "superscript", 2: "subscript"}


def read(source: Source) -> Parsed:
    try:
        book = xlrd.open_workbook(file_contents=source.data, formatting_info=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(NEEDS_PASSWORD) from error
        raise
    blocks: list[Block] = []
    shapes, unread = read_shapes(source.data)
    for number, sheet in enumerate(book.sheets()):
        rows = [[_styled(sheet, row, column) for column in range(sheet.row_len(row))] for row in range(sheet.nrows)]
        for top, bottom, left, _ in sheet.merged_cells:
            fill_down(rows, top, bottom, left)
        blocks += sheet_blocks(rows, Place(sheet=sheet.name, row=1), sheet_caption(sheet.name))
        for (row, column), note in sorted(sheet.cell_note_map.items()):
            blocks.append(cell_comment(rows, sheet.name, row, column, note.author.strip(), note.text))
        texts = (_in_fonts(shape.text, [(0, 0), *shape.runs], book) for shape in shapes if shape.sheet == number)
        blocks += [Paragraph(text, at=Place(sheet=sheet.name, row=1)) for text in texts]
        source.progress()
    for kind in unread:
        source.warn(f"has {kind} that were not read; save it as .xlsx")
    return Parsed(blocks)


def _styled(sheet: Any, row: int, column: int) -> str:
    book, cell = sheet.book, sheet.cell(row, column)
    if not (whole := _text(cell, book)):
        return ""
    runs = [(0, book.xf_list[cell.xf_index].font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
    return _in_fonts(whole, runs, book)


def _in_fonts(whole: str, runs: list[tuple[int, int]], book: Any) -> str:
    text = ""
    for (start, number), (end, _) in pairwise([*runs, (len(whole), 0)]):
        font = book.font_list[number] if number < len(book.font_list) else None
        side = _SIDES.get(font.escapement, "") if font and len(runs) > 1 else ""
        text += styled(whole[start:end], Font(font.name, bool(font.struck_out), side) if font else Font(), text)
    return text


def _text(cell: Any, book: Any) -> str:
    style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    code = (style and style.format_str) or ""
    if cell.ctype in (xlrd.XL_CELL_DATE, xlrd.XL_CELL_NUMBER) and re.match(r"\[(?:h+|m+|s+)\]", code, re.I):
        return cell_text(timedelta(days=cell.value))
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return cell_text(moment.time() if cell.value < 1 else moment)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return cell_text(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#ERROR"))
    return cell_text(cell.value, code)
