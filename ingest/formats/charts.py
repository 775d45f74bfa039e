"""The figures behind a chart and the words in a diagram, in Word and PowerPoint files."""

from collections.abc import Iterator

from ingest.blocks import Block, Paragraph, Table
from ingest.document import Place
from ingest.formats.cells import cell_text
from ingest.formats.drawn_text import drawn_lines
from ingest.formats.package import Element, Package, attribute, tag


def drawing_blocks(package: Package, part: str, holder: Element, at: Place) -> Iterator[Block]:
    for link in holder.iter("{*}chart", "{*}relIds"):
        target = package.related(part).get(attribute(link, "id") or attribute(link, "dm"))
        root = package.xml(target[1] if target else "")
        if tag(link) == "chart":
            yield _chart(root, at)
        else:
            yield from (Paragraph(line, at=at) for line in drawn_lines(root))


def _chart(root: Element, at: Place) -> Table:
    all_series = list(root.iter("{*}ser"))
    labels = next(filter(None, (_points(series, "cat", "xVal") for series in all_series)), {})
    columns = [_points(series, "val", "yVal") for series in all_series]
    names = [series.findtext("{*}tx//{*}v") or "" for series in all_series]
    indexes = sorted({index for column in columns for index in column})
    rows = [[labels.get(index, ""), *(column.get(index, "") for column in columns)] for index in indexes]
    titles = filter(None, (" ".join(drawn_lines(title)) for title in root.iter("{*}title")))
    return Table(["", *names], rows, ". ".join(titles) or "Chart", at)


def _points(series: Element, *names: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for holder in series.iterchildren(*(f"{{*}}{name}" for name in names)):
        number_format = holder.findtext(".//{*}formatCode")
        for point in holder.iter("{*}pt"):
            value = point.findtext("{*}v") or ""
            is_number = number_format and value.lstrip("-").replace(".", "", 1).isdecimal()
            points.setdefault(int(point.get("idx", 0)), cell_text(float(value), number_format) if is_number else value)
    return points
