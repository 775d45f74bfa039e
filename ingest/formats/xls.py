"""Excel workbooks from before 2007."""

import io
import re
from itertools import pairwise
from typing import Any

import xlrd

from ingest.blocks import Block, Parsed, Source
from ingest.document import Place, Unreadable
from ingest.formats.cells import cell_comment, cell_text, fill_down, sheet_caption
from ingest.formats.fonts import Font, styled
from ingest.formats.grid import sheet_blocks
from ingest.formats.sniff import NEEDS_PASSWORD

# The start of an Obj record, and the kinds of object in it that xlrd passes over (MS-XLS, FtCmo).
_OBJECT = re.compile(rb"\x5d\x00..\x15\x00\x12\x00([\x06\x08\x0b\x0c])\x00", re.S)
_UNREAD = {b"\x06": "text boxes", b"\x08": "pictures or objects", b"\x0b": "tick boxes", b"\x0c": "option buttons"}
_SIDES = {1: "superscript", 2: "subscript"}


def read(source: Source) -> Parsed:
    try:
        book = xlrd.open_workbook(file_contents=source.data, formatting_info=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(NEEDS_PASSWORD) from error
        raise
    blocks: list[Block] = []
    for sheet in book.sheets():
        rows = [[_styled(sheet, row, column) for column in range(sheet.row_len(row))] for row in range(sheet.nrows)]
        for top, bottom, left, _ in sheet.merged_cells:
            fill_down(rows, top, bottom, left)
        blocks += sheet_blocks(rows, Place(sheet=sheet.name, row=1), sheet_caption(sheet.name))
        for (row, column), note in sorted(sheet.cell_note_map.items()):
            blocks.append(cell_comment(rows, sheet.name, row, column, note.author, note.text))
        source.progress()
    for kind in sorted(set(_OBJECT.findall(source.data))):
        source.warn(f"has {_UNREAD[kind]} that were not read; save it as .xlsx")
    return Parsed(blocks)


def _styled(sheet: Any, row: int, column: int) -> str:
    book, cell = sheet.book, sheet.cell(row, column)
    if not (whole := _text(cell, book)):
        return ""
    runs = [(0, book.xf_list[cell.xf_index].font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
    text = ""
    for (start, number), (end, _) in pairwise([*runs, (len(whole), 0)]):
        font = book.font_list[number] if number < len(book.font_list) else None
        side = _SIDES.get(font.escapement, "") if font and len(runs) > 1 else ""
        text += styled(whole[start:end], Font(font.name, bool(font.struck_out), side) if font else Font(), text)
    return text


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
