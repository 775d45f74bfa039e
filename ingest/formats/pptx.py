"""PowerPoint: each slide's title, its shapes from top to bottom, and the speaker's notes."""

from collections.abc import Iterator

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source
from ingest.document import Place
from ingest.formats.charts import drawing_blocks
from ingest.formats.grid import table_blocks
from ingest.formats.package import Element, Package, stored_properties, tag
from ingest.superscripts import raised

_MAIN = "ppt/presentation.xml"
_FURNITURE = ("sldNum", "ftr", "hdr", "dt", "sldImg")
# "Results" is a label; "Sales fell in every region" is a finding.
_STATEMENT_WORDS = 4


def read(source: Source) -> Parsed:
    package = Package(source.data)
    parts = package.related(_MAIN)
    blocks: list[Block] = []
    for number, entry in enumerate(package.xml(_MAIN).iterfind("{*}sldIdLst/{*}sldId"), 1):
        link = next(value for name, value in entry.attrib.items() if name.endswith("}id"))
        blocks += _slide(package, parts[link][1], Place(slide=number))
        source.progress()
    return Parsed(blocks, **stored_properties(package.xml("docProps/core.xml")))


def _slide(package: Package, part: str, at: Place) -> Iterator[Block]:
    shapes = list(_shapes(package.xml(part).find(".//{*}spTree")))
    title_shape = next((shape for shape in shapes if _placeholder(shape) in ("title", "ctrTitle")), None)
    title = " ".join(_lines(title_shape)) if title_shape is not None else ""
    yield Heading(title, 1, at, is_statement=len(title.split()) >= _STATEMENT_WORDS)
    for shape in shapes:
        if (table := shape.find(".//{*}tbl")) is not None:
            yield from table_blocks(
                _grid(table), at, title, has_header=table.find("{*}tblPr[@firstRow='1']") is not None
            )
        elif tag(shape) == "graphicFrame":
            yield from drawing_blocks(package, part, shape, at)
        elif shape is not title_shape:
            yield from (Paragraph(line, at=at) for line in _lines(shape))
    for notes in package.related_of_kind(part, "notesSlide"):
        lines = [line for shape in _shapes(package.xml(notes).find(".//{*}spTree")) for line in _lines(shape)]
        if lines:
            yield Paragraph("\n".join(["Speaker notes:", *lines]), at=at)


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


def _lines(holder: Element) -> list[str]:
    lines = ("".join(map(_run, paragraph)).strip() for paragraph in holder.iter("{*}p"))
    return [line for line in lines if line]


def _run(run: Element) -> str:
    if tag(run) == "br":
        return " "
    if run.get("type") == "slidenum":
        return ""
    text = "".join(piece.text or "" for piece in run.iter("{*}t"))
    style = run.find("{*}rPr")
    return raised(text) if style is not None and style.get("baseline", "0")[0] not in "0-" else text


def _grid(table: Element) -> list[list[str]]:
    grid: list[list[str]] = []
    for row in table.iter("{*}tr"):
        cells = list(row.iter("{*}tc"))
        merged = grid[-1][0] if grid and cells and cells[0].get("vMerge") else None
        grid.append([merged or " ".join(_lines(cells[0])), *(" ".join(_lines(cell)) for cell in cells[1:])])
    return grid
