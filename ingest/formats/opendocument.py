"""OpenDocument text, spreadsheets and presentations."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from ingest.blocks import NOWHERE, Attachment, Block, Heading, Paragraph, Parsed, Source, Table, bullet
from ingest.document import Place, Role, Unreadable
from ingest.formats.cells import cell_comment, check_cells, fill_down, sheet_caption
from ingest.formats.choices import spell_out
from ingest.formats.embedded import unwrap_object
from ingest.formats.equations import mathml
from ingest.formats.grid import sheet_blocks, table_blocks
from ingest.formats.odf_styles import Styles
from ingest.formats.odf_text import NOT_TEXT, Texts
from ingest.formats.package import Element, Package, attribute, resolve, stored_properties, tag
from ingest.formats.sniff import NEEDS_PASSWORD
from ingest.formats.symbols import UNKNOWN, UNKNOWN_SIGN

_ROLES: dict[str, Role] = {"table-of-content": "contents", "bibliography": "bibliography"}
_MOST_COLUMNS = 16384
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}

_Hung = list[tuple[int, int, Element]]
"""Notes, comments and frames, each with the row and column of its cell."""


def read(source: Source) -> Parsed:
    package = Package(source)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise Unreadable(NEEDS_PASSWORD)
    is_sheet = "mimetype" in package.names and b"spreadsheet" in package.read("mimetype")
    content = package.xml("content.xml", 2 * source.limits.cells if is_sheet else None)
    return _parsed(content, package.xml("meta.xml"), source, package)


def read_flat(root: Element, source: Source) -> Parsed:
    """The form that is one XML file."""
    meta = root.find("{*}meta")
    return _parsed(root, root.makeelement("meta") if meta is None else meta, source, None)


def _parsed(content: Element, meta: Element, source: Source, package: Package | None) -> Parsed:
    attachments: list[Attachment] = []
    blocks = spell_out(_Reader(content, source, package, "", attachments).document())
    if any(UNKNOWN in block.text for block in blocks if not isinstance(block, Table)):
        source.warn(UNKNOWN_SIGN)
    return Parsed(blocks, attachments=attachments, **stored_properties(meta))


class _Reader:
    """Of the document, or of an object that is embedded in it in `folder`."""

    def __init__(
        self, content: Element, source: Source, package: Package | None, folder: str, attachments: list[Attachment]
    ) -> None:
        self._source, self._package, self._folder, self._attachments = source, package, folder, attachments
        self._body = content.find("{*}body")[0]
        common = [package.xml(posixpath.join(folder, "styles.xml"))] if package else []
        self._texts = Texts(Styles(*common, content), self._body, self._object_in)

    def document(self) -> Iterator[Block]:
        kind = tag(self._body)
        if kind == "spreadsheet":
            for sheet in self._body.iterfind("{*}table"):
                yield from self._sheet(sheet)
                self._source.progress()
        elif kind in ("text", "chart"):
            yield from self._blocks(self._body, NOWHERE, "body")
        else:
            for number, page in enumerate(self._body.iterfind("{*}page"), 1):
                yield from (Heading("", 1), *self._blocks(page, Place(slide=number), "body"))

    def _sheet(self, sheet: Element) -> Iterator[Block]:
        name = attribute(sheet, "name")
        rows, hung = self._grid(sheet)
        yield from sheet_blocks(rows, Place(sheet=name, row=1), sheet_caption(name))
        for row, column, aside in hung:
            if tag(aside) == "annotation":
                yield cell_comment(rows, name, row, column, aside.findtext("{*}creator") or "", self._words(aside))
            else:
                yield from self._blocks([aside], Place(sheet=name, row=row + 1), "body")
        yield from self._blocks(sheet.iterfind("{*}shapes"), Place(sheet=name, row=1), "body")

    def _words(self, holder: Element) -> str:
        return " ".join(map(self._texts.text, holder.iter("{*}p")))

    def _blocks(self, elements: Element, at: Place, role: Role) -> Iterator[Block]:
        for child in elements:
            name = tag(child)
            if name == "table":
                rows, hung = self._grid(child)
                yield from table_blocks(rows, at)
                yield from self._blocks([aside for _, _, aside in hung], at, role)
            elif name == "frame" and attribute(child, "class") == "title":
                yield Heading(self._words(child), 1, at)
            elif name in ("p", "h"):
                yield from self._paragraph(child, at, role) if child.text or len(child) else ()
            elif name == "annotation":
                author = child.findtext("{*}creator")
                yield Paragraph(f"Comment{f' by {author}' if author else ''}: {self._words(child)}", role, at)
            elif name == "control":
                yield Paragraph(self._texts.control(child), role, at)
            elif name in ("object", "object-ole"):
                yield from self._object(child, at)
            elif name == "image" and len(frame := child.getparent()) and tag(frame[0]) == "image":
                # Behind an object or a table, it is only a preview. On a slide, it seldom stands for text.
                if tag(self._body) != "presentation":
                    self._source.warn_of_picture(_centimetres(frame, "width"), _centimetres(frame, "height"))
                yield from self._blocks(child, at, role)
            elif name == "title" and tag(self._body) == "chart":
                yield Paragraph(self._words(child), role, at)
            elif name not in NOT_TEXT and attribute(child, "class") not in ("page-number", "footer", "date-time"):
                is_hidden = name == "section" and attribute(child, "display") == "none"
                yield from self._blocks(() if is_hidden else child, at, _ROLES.get(name, role))

    def _paragraph(self, paragraph: Element, at: Place, role: Role) -> Iterator[Block]:
        text = self._texts.text(paragraph)
        if tag(paragraph) == "h":
            yield Heading(text, int(attribute(paragraph, "outline-level", "1")), at)
        elif attribute(paragraph, "style-name") == "Title":
            yield Heading(text, 0, at)
        elif text.strip():
            item = paragraph.getparent()
            if tag(item) == "list-item" and item[0] is paragraph:
                text = bullet(next(item.iterancestors("{*}list-item"), None) is not None) + text
            yield Paragraph(text, role, at)
        yield from self._blocks(self._texts.asides(paragraph), at, role)

    def _path(self, link: Element) -> str:
        return resolve(f"{self._folder}/content.xml", attribute(link, "href"))

    def _object_in(self, frame: Element) -> Element:
        """The root of the object that a frame shows, or None."""
        if (link := frame.find("{*}object")) is None:
            return None
        if len(link) and tag(link[-1]) in ("math", "document"):
            return link[-1]
        # Only a folder below this one, so that no object holds itself.
        is_inner = self._path(link).startswith(self._folder) and self._path(link) not in (self._folder, "", ".")
        return self._package.xml(f"{self._path(link)}/content.xml") if self._package and is_inner else None

    def _object(self, link: Element, at: Place) -> Iterator[Block]:
        path, root = self._path(link), self._object_in(link.getparent())
        if self._package and path in self._package.names:
            self._attachments.append(unwrap_object(path, self._package.read(path)))
        elif root is not None and tag(root) == "math":
            yield Paragraph(mathml(root), at=at)
        elif root is None or root.find("{*}body") is None:
            self._source.warn(f"has an embedded object that could not be read ({path or 'unnamed'})")
        elif not (tag(self._body) == "spreadsheet" and root.find("{*}body/{*}chart") is not None):
            # A sheet's chart only repeats its cells.
            inner = _Reader(root, self._source, self._package, path, self._attachments)
            yield from (replace(block, at=at) for block in inner.document())

    def _grid(self, table: Element) -> tuple[list[list[str]], _Hung]:
        """Blank rows and cells repeat to the edge of the sheet, so they are written out only when something follows."""
        most_cells = self._source.limits.cells
        rows: list[list[str]] = []
        hung: _Hung = []
        merges = []
        blank_rows = cells = 0
        styles = _column_styles(table)
        for row in table.iter("{*}table-row"):
            if next(row.iterancestors("{*}table")) is not table:
                continue
            texts: list[str] = []
            column, repeats, top = 0, int(attribute(row, "number-rows-repeated", "1")), len(rows) + blank_rows
            for cell in row:
                times = int(attribute(cell, "number-columns-repeated", "1"))
                if text := self._texts.cell(cell, "".join(styles[column : column + 1])):
                    check_cells(cells := cells + (column + times - len(texts)) * repeats + blank_rows, most_cells)
                    texts += [""] * (column - len(texts)) + [text] * times
                    merges.append((top, top + int(attribute(cell, "number-rows-spanned", "1")), column))
                hung += [(top, column, aside) for aside in self._texts.asides(cell)]
                column += times
            if texts:
                rows += [[] for _ in range(blank_rows)] + [list(texts) for _ in range(repeats)]
            blank_rows = 0 if texts else blank_rows + repeats
        for top, bottom, column in merges:
            if bottom > top + 1:
                fill_down(rows, top, bottom, column)
        return rows, hung


def _centimetres(frame: Element, side: str) -> float:
    found = re.fullmatch(r"(\d*\.?\d+)(\w+)", attribute(frame, side))
    return float(found[1]) * _CENTIMETRES.get(found[2], 0) if found else 0


def _column_styles(table: Element) -> list[str]:
    styles: list[str] = []
    for column in table.iter("{*}table-column"):
        times = min(int(attribute(column, "number-columns-repeated", "1")), _MOST_COLUMNS - len(styles))
        styles += [attribute(column, "default-cell-style-name")] * times
    return styles
