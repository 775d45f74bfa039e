"""PowerPoint: each slide's title, its shapes from top to bottom, and the speaker's notes."""

from collections.abc import Iterator

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source, Table
from ingest.document import Place
from ingest.formats.charts import drawing_blocks
from ingest.formats.choices import spell_out
from ingest.formats.drawn_text import drawn_lines
from ingest.formats.embedded import embedded_files, warn_of_pictures
from ingest.formats.grid import is_figure, table_blocks
from ingest.formats.package import Element, Package, stored_properties, tag
from ingest.formats.symbols import UNKNOWN, UNKNOWN_SIGN

_MAIN = "ppt/presentation.xml"
_FURNITURE = ("sldNum", "ftr", "hdr", "dt", "sldImg")
# "Results" is a label; "Sales fell in every region" is a finding.
_STATEMENT_WORDS = 4


def read(source: Source) -> Parsed:
    package = Package(source)
    parts = package.related(_MAIN)
    blocks: list[Block] = []
    slides = []
    authors = {
        author.get("id"): author.get("name", "")
        for kind in ("commentAuthors", "authors")
        for part in package.related_of_kind(_MAIN, kind)
        for author in package.xml(part)
    }
    for number, entry in enumerate(package.xml(_MAIN).iterfind("{*}sldIdLst/{*}sldId"), 1):
        link = next(value for name, value in entry.attrib.items() if name.endswith("}id"))
        slides.append(parts[link][1])
        blocks += _slide(package, slides[-1], Place(slide=number))
        blocks += _comments(package, slides[-1], authors, Place(slide=number))
        source.progress()
    if any(UNKNOWN in block.text for block in blocks if not isinstance(block, Table)):
        source.warn(UNKNOWN_SIGN)
    properties = stored_properties(package.xml("docProps/core.xml"))
    return Parsed(spell_out(blocks), attachments=embedded_files(package, slides), **properties)


def _slide(package: Package, part: str, at: Place) -> Iterator[Block]:
    slide = package.xml(part)
    shapes = list(_shapes(slide.find(".//{*}spTree")))
    title_shape = next((shape for shape in shapes if _placeholder(shape) in ("title", "ctrTitle")), None)
    title = " ".join(drawn_lines(title_shape)) if title_shape is not None else ""
    yield Heading(title, 1, at, is_statement=len(title.split()) >= _STATEMENT_WORDS)
    if not any(tag(shape) == "graphicFrame" or drawn_lines(shape) for shape in shapes if shape is not title_shape):
        warn_of_pictures(package.source, slide.iterfind(".//{*}pic/{*}spPr/{*}xfrm/{*}ext"), f" on slide {at.slide}")
    for shape in shapes:
        if (table := shape.find(".//{*}tbl")) is not None:
            yield from table_blocks(
                _grid(table), at, title, has_header=table.find("{*}tblPr[@firstRow='1']") is not None
            )
        elif tag(shape) == "graphicFrame":
            yield from drawing_blocks(package, part, shape, at)
        elif shape is not title_shape:
            yield from (Paragraph(line, at=at) for line in drawn_lines(shape))
    for notes in package.related_of_kind(part, "notesSlide"):
        lines = [line for shape in _shapes(package.xml(notes).find(".//{*}spTree")) for line in drawn_lines(shape)]
        if lines:
            yield Paragraph("\n".join(["Speaker notes:", *lines]), at=at)


def _comments(package: Package, slide: str, authors: dict[str, str], at: Place) -> Iterator[Block]:
    for part in package.related_of_kind(slide, "comments"):
        for comment in package.xml(part).iter("{*}cm", "{*}reply"):
            body = comment.find("{*}txBody")
            if text := comment.findtext("{*}text") or (" ".join(drawn_lines(body)) if body is not None else ""):
                yield Paragraph(f"Comment by {authors.get(comment.get('authorId')) or 'a reader'}: {text}", at=at)


def _shapes(tree: Element) -> Iterator[Element]:
    for shape in sorted(tree if tree is not None else (), key=_position):
        if tag(shape) == "grpSp":
            yield from _shapes(shape)
        elif tag(shape) == "AlternateContent":
            yield from _shapes(shape.find("{*}Choice"))
        elif tag(shape) in ("sp", "graphicFrame") and _placeholder(shape) not in _FURNITURE:
            yield shape


def _position(shape: Element) -> tuple[int, int]:
    """A placeholder that inherits its position keeps its stored order, ahead of the rest."""
    offset = shape.find(".//{*}off")
    return (int(offset.get("y", 0)), int(offset.get("x", 0))) if offset is not None else (0, 0)


def _placeholder(shape: Element) -> str:
    found = shape.find(".//{*}nvPr/{*}ph")
    return str(found.get("type", "body")) if found is not None else ""


def _grid(table: Element) -> list[list[str]]:
    grid: list[list[str]] = []
    for row in table.iter("{*}tr"):
        texts = []
        for column, cell in enumerate(row.iter("{*}tc")):
            above = "".join(grid[-1][column : column + 1]) if grid and cell.get("vMerge") in ("1", "true") else ""
            texts.append(above if above and not (column and is_figure(above)) else " ".join(drawn_lines(cell)))
        grid.append(texts)
    return grid
