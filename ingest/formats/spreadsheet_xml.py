"""Excel's XML Spreadsheet 2003, which many systems export under the ending .xls."""

from collections.abc import Iterator
from dataclasses import replace

from ingest.blocks import Block, Parsed, Source
from ingest.document import Place
from ingest.formats.cells import cell_comment, cell_text, check_cells, fill_down, put_cell, sheet_caption
from ingest.formats.fonts import PLAIN, Font, styled
from ingest.formats.grid import sheet_blocks
from ingest.formats.package import Element, attribute, tag

_NAMED_FORMATS = {"Percent": "0%", "Euro Currency": "€0.00", "Yes/No": '"Yes";"Yes";"No"'}
_OTHER_NAMES = ("General Number", "Currency", "Fixed", "Standard", "Scientific", "True/False", "On/Off")
_SIDES = {"Sup": "superscript", "Sub": "subscript"}

_Style = tuple[Font, str]
"""A font and a number format."""


def read_workbook(root: Element, source: Source) -> Parsed:
    styles: dict[str, _Style] = {}
    for style in root.iterfind("{*}Styles/{*}Style"):
        font, code = styles.get(attribute(style, "Parent"), (PLAIN, ""))
        if (own := style.find("{*}Font")) is not None:
            font = Font(attribute(own, "FontName"), attribute(own, "StrikeThrough") == "1")
        code = attribute(style.find("{*}NumberFormat"), "Format", code)
        styles[attribute(style, "ID")] = font, "" if code in _OTHER_NAMES else _NAMED_FORMATS.get(code, code)
    return Parsed([block for sheet in root.iterfind("{*}Worksheet") for block in _sheet(sheet, styles, source)])


def _sheet(sheet: Element, styles: dict[str, _Style], source: Source) -> Iterator[Block]:
    name = attribute(sheet, "Name")
    columns = dict(_numbered(sheet.iterfind("{*}Table/{*}Column"), "Span"))
    rows: list[list[str]] = []
    merges, notes, cells = [], [], 0
    for top, row in _numbered(sheet.iterfind("{*}Table/{*}Row"), "Span"):
        for left, cell in _numbered(row.iterfind("{*}Cell"), "MergeAcross"):
            style = next(filter(None, (attribute(one, "StyleID") for one in (cell, row, columns.get(left)))), "")
            if (data := cell.find("{*}Data")) is not None:
                put_cell(rows, top, left, _value(data, *styles.get(style, (PLAIN, ""))), source.limits.cells)
            if down := int(attribute(cell, "MergeDown", "0")):
                merges.append((top, top + down + 1, left))
            notes += [(top, left, note) for note in cell.iterfind("{*}Comment")]
        check_cells(cells := cells + sum(map(len, rows[top : top + 1])), source.limits.cells)
    for merge in merges:
        fill_down(rows, *merge)
    yield from sheet_blocks(rows, Place(sheet=name, row=1), sheet_caption(name))
    for top, left, note in notes:
        yield cell_comment(rows, name, top, left, attribute(note, "Author"), _rich_text(note, PLAIN))
    source.progress()


def _numbered(elements: Iterator[Element], span: str) -> Iterator[tuple[int, Element]]:
    """Each follows the one before, unless it gives its own index."""
    position = 0
    for element in elements:
        position = max(0, int(attribute(element, "Index", str(position + 1))) - 1)
        yield position, element
        position += 1 + int(attribute(element, span, "0"))


def _value(data: Element, font: Font, code: str) -> str:
    kind, text = attribute(data, "Type"), (data.text or "").strip()
    if kind == "Number" and text:
        try:
            text = cell_text(float(text), code)
        except ValueError:  # exporters also mark text as a number
            return styled(text, font)
    elif kind == "DateTime":
        text = text.partition(".")[0].removesuffix("T00:00:00").removeprefix("1899-12-31T").replace("T", " ")
    elif kind == "Boolean":
        text = cell_text(text == "1")
    else:
        return _rich_text(data, PLAIN if len(data) else font)
    return styled(text, font)


def _rich_text(element: Element, font: Font) -> str:
    name = tag(element)
    font = replace(font, is_struck=font.is_struck or name == "S", side=_SIDES.get(name, font.side))
    font = replace(font, name=attribute(element, "Face", font.name))
    inner = (_rich_text(child, font) + styled(child.tail or "", font) for child in element)
    return styled(element.text or "", font) + "".join(inner)
