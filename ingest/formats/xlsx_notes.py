"""What lies over a sheet's cells: comments, text boxes and tick boxes."""

from collections.abc import Iterator

from openpyxl.utils.cell import coordinate_to_tuple

from ingest.blocks import Block, Paragraph
from ingest.document import Place
from ingest.formats.cells import cell_comment, put_cell
from ingest.formats.choices import EMPTY, TICKED
from ingest.formats.drawn_text import drawn_lines
from ingest.formats.embedded import warn_of_pictures
from ingest.formats.fonts import PLAIN
from ingest.formats.html import parse_html
from ingest.formats.package import Package
from ingest.formats.xlsx_rewrite import in_cell_font, rich_text


def comments(package: Package, main: str, part: str, sheet: str, rows: list[list[str]]) -> Iterator[Block]:
    people = {
        person.get("id"): person.get("displayName", "")
        for listed in package.related_of_kind(main, "person")
        for person in package.xml(listed)
    }
    threads = [
        (comment.get("ref"), people.get(comment.get("personId"), ""), comment.findtext("{*}text") or "")
        for listed in package.related_of_kind(part, "threadedComment")
        for comment in package.xml(listed).iter("{*}threadedComment")
    ]
    # For older programs, each thread is also stored as a note that says it cannot be edited.
    threaded = {cell for cell, _, _ in threads}
    notes = []
    for root in map(package.xml, package.related_of_kind(part, "comments")):
        authors = {str(at): author.text or "" for at, author in enumerate(root.iter("{*}author"))}
        notes += [
            (note.get("ref"), authors.get(note.get("authorId"), ""), in_cell_font(rich_text(text), PLAIN))
            for note in root.iter("{*}comment")
            if note.get("ref") not in threaded and (text := note.find("{*}text")) is not None
        ]
    for cell, author, text in (*notes, *threads):
        row, column = coordinate_to_tuple(cell.partition(":")[0])
        yield cell_comment(rows, sheet, row - 1, column - 1, author, text)


def text_boxes(package: Package, part: str, sheet: str) -> Iterator[Block]:
    for drawing in map(package.xml, package.related_of_kind(part, "drawing")):
        pictures = drawing.xpath(
            "//*[local-name()='ext'][@cx][../*[local-name()='pic'] or ../../../*[local-name()='blipFill']]"
        )
        warn_of_pictures(package.source, pictures, f" on sheet {sheet}")
        for anchor in drawing.iterchildren("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor"):
            at = Place(sheet=sheet, row=int(anchor.findtext("{*}from/{*}row") or 0) + 1)
            yield from (Paragraph(line, at=at) for line in drawn_lines(anchor))


def put_tick_boxes(package: Package, part: str, rows: list[list[str]]) -> None:
    """Each goes into the cell that it lies on."""
    for drawing in package.related_of_kind(part, "vmlDrawing"):
        data = package.read(drawing) if drawing in package.names else b""
        if b'"Checkbox"' not in data and b'"Radio"' not in data:
            continue
        # Excel leaves `<br>` unclosed here, so it is not XML.
        for control in parse_html(data.decode("utf-8", "replace")).xpath(
            "//*[@objecttype='Checkbox' or @objecttype='Radio']"
        ):
            values = {inner.tag.rpartition(":")[2]: (inner.text or "").strip() for inner in control.iter("*")}
            label = " ".join(word for line in control.getparent().iter("div") for word in line.text_content().split())
            if "anchor" in values:
                column, _, top, _, _, _, bottom, _ = map(int, values["anchor"].split(","))
                box = TICKED if values.get("checked") == "1" else EMPTY
                put_cell(rows, (top + bottom) // 2, column, f"{box} {label}".strip(), package.source.limits.cells)
