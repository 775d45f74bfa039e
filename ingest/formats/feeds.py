"""RSS and Atom: each entry under its title, with its date."""

import re
from email.utils import parsedate_to_datetime

from lxml import etree

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source, Table
from ingest.dates import first_date
from ingest.formats.html import html_blocks, parse_html
from ingest.formats.package import Element
from ingest.rows import write_row

_MARKUP = re.compile(r"</[a-zA-Z][\w:]*>|<(?:br|img|p)\b[^<>]*>|&#?\w+;")


def read_feed(root: Element, source: Source) -> Parsed:
    title = without_markup(root.findtext("{*}channel/{*}title") or root.findtext("{*}title") or "", source)
    blocks: list[Block] = []
    for entry in root.iter("{*}item", "{*}entry"):
        heading = without_markup(_content(entry, "title"), source)
        body = html_blocks(
            parse_html(_content(entry, "encoded", "content", "description", "summary")), source, whole=True
        )
        blocks.append(Heading(heading, 0, is_statement=not body))
        if day := _day(_content(entry, "pubDate", "published", "date", "updated")):
            blocks.append(Paragraph(f"Published {day}."))
        blocks += body
        source.progress()
    return Parsed(blocks, title=title)


def without_markup(text: str, source: Source) -> str:
    """Text that may be escaped HTML."""
    if not _MARKUP.search(text):
        return " ".join(text.split())
    return "\n".join(
        "\n".join(write_row(block.headers, row) for row in block.rows) if isinstance(block, Table) else block.text
        for block in html_blocks(parse_html(text), source, whole=True)
    )


def _content(entry: Element, *names: str) -> str:
    """That of the first of these children that has any."""
    for child in (child for name in names for child in entry.iterfind(f"{{*}}{name}")):
        for inner in child.iterdescendants("*"):
            inner.tag = etree.QName(inner).localname
        text = (child.text or "") + "".join(etree.tostring(inner, encoding="unicode") for inner in child)
        if text.strip():
            return text
    return ""


def _day(written: str) -> str | None:
    try:
        return parsedate_to_datetime(written).date().isoformat()
    except ValueError:
        return first_date(written.strip()[:10])
