"""Source code and configuration, kept line for line."""

from ingest.blocks import Paragraph, Parsed, Source
from ingest.document import Place
from ingest.formats.text import line_groups


def read(source: Source) -> Parsed:
    groups = line_groups(source.text().split("\n"))
    return Parsed([Paragraph("\n".join(lines), "code", Place(line=line)) for line, lines in groups], title=source.name)
