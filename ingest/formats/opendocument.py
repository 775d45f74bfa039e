"""OpenDocument text, spreadsheets and presentations."""

from collections.abc import Iterator

from ingest.blocks import NOWHERE, Block, Heading, Paragraph, Parsed, Source
from ingest.document import Place, Role, Unreadable
from ingest.formats.cells import fill_down, sheet_caption
from ingest.formats.grid import sheet_blocks, table_blocks
from ingest.formats.package import Element, Package, attribute, stored_properties, tag
from ingest.formats.sniff import NEEDS_PASSWORD

_ASIDE = ("note", "annotation", "frame", "custom-shape")
_NOT_TEXT = ("tracked-changes", "table-of-content-source", "bibliography-source", "title", "desc", "binary-data")
_ROLES: dict[str, Role] = {"table-of-content": "contents", "bibliography": "bibliography"}


def read(source: Source) -> Parsed:
    package = Package(source.data)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise Unreadable(NEEDS_PASSWORD)
    body = package.xml("content.xml").find("{*}body")[0]
    blocks: list[Block] = []
    if tag(body) == "spreadsheet":
        for sheet in body.iterfind("{*}table"):
            name = attribute(sheet, "name")
            blocks += sheet_blocks(_grid(sheet, source.limits.cells), Place(sheet=name, row=1), sheet_caption(name))
    elif tag(body) == "text":
        blocks += _blocks(body, NOWHERE, "body", source.limits.cells)
    else:
        for number, page in enumerate(body.iterfind("{*}page"), 1):
            blocks += [Heading("", 1), *_blocks(page, Place(slide=number), "body", source.limits.cells)]
    return Parsed(blocks, **stored_properties(package.xml("meta.xml")))


def _blocks(parent: Element, at: Place, role: Role, most_cells: int) -> Iterator[Block]:
    for child in parent:
        name = tag(child)
        if name == "table":
            yield from table_blocks(_grid(child, most_cells), at)
        elif name == "h" or (name == "frame" and attribute(child, "class") == "title"):
            yield Heading(_text(child), int(attribute(child, "outline-level", "1")), at)
        elif name == "p":
            text = _text(child)
            if attribute(child, "style-name") == "Title":
                yield Heading(text, 0, at)
            else:
                yield Paragraph(_marker(child) + text if text else "", role, at)
            for aside in _asides(child):
                yield from _blocks(aside, at, role, most_cells)
        elif name not in _NOT_TEXT and attribute(child, "class") not in ("page-number", "footer", "date-time"):
            yield from _blocks(child, at, _ROLES.get(name, role), most_cells)


def _marker(paragraph: Element) -> str:
    item = paragraph.getparent()
    return "- " if tag(item) == "list-item" and item[0] is paragraph else ""


def _asides(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if tag(child) in _ASIDE else _asides(child)


def _text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        name = tag(child)
        if name in ("s", "tab", "line-break"):
            pieces.append("\n" if name == "line-break" else " ")
        elif name not in _ASIDE and name not in _NOT_TEXT:
            pieces.append(_text(child) + " " * (name in ("p", "h")))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _grid(table: Element, most_cells: int) -> list[list[str]]:
    """Blank rows and cells repeat to the edge of the sheet, so they are written out only when something follows."""
    rows: list[list[str]] = []
    merges = []
    blank_rows = cells = 0
    for row in table.iter("{*}table-row"):
        if next(row.iterancestors("{*}table")) is not table:
            continue
        texts: list[str] = []
        column, repeats = 0, int(attribute(row, "number-rows-repeated", "1"))
        for cell in row:
            times = int(attribute(cell, "number-columns-repeated", "1"))
            if text := attribute(cell, "date-value").removesuffix("T00:00:00") or _text(cell).strip():
                if (cells := cells + (column + times - len(texts)) * repeats + blank_rows) > most_cells:
                    raise Unreadable(f"has a sheet of more than {most_cells:,} cells; split it into parts")
                texts += [""] * (column - len(texts)) + [text] * times
                top = len(rows) + blank_rows
                merges.append((top, top + int(attribute(cell, "number-rows-spanned", "1")), column))
            column += times
        if texts:
            rows += [[] for _ in range(blank_rows)] + [list(texts) for _ in range(repeats)]
        blank_rows = 0 if texts else blank_rows + repeats
    for top, bottom, column in merges:
        if bottom > top + 1:
            fill_down(rows, top, bottom, column)
    return rows
