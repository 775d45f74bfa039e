"""XML, by what its root says it is: a feed, a workbook, a document, or data."""

import html.entities
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from lxml import etree

from ingest.blocks import Parsed, Source
from ingest.formats import feeds, spreadsheet_xml, xml_prose
from ingest.formats.package import Element, check_elements, tag
from ingest.formats.records import record_blocks
from ingest.formats.registry import BY_NAME
from ingest.formats.sniff import true_format

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ENCODING = re.compile(rb"<\?xml[^>]{0,60}?encoding=[\"']([\w-]+)")
_ENTITY = re.compile(r"<!\[CDATA\[.*?\]\]>|&(?!(?:amp|lt|gt|quot|apos);)(\w+;)", re.S)


def read(source: Source) -> Parsed:
    check_elements(source.data, source.limits.elements)
    declared = _ENCODING.search(source.data[:200])
    text = _DECLARATION.sub("", source.text(declared[1].decode() if declared else None), 1)
    # Journals and feeds use HTML's named characters, which are defined in a file that is never fetched.
    text = _ENTITY.sub(lambda found: html.escape(html.entities.html5.get(found[1] or "", "")) or found[0], text)
    if (root := _parse(text, source)) is None:
        return BY_NAME["text"].reader()(source)
    name, space = tag(root), str(root.tag)
    if name in ("rss", "feed", "RDF") and (feed := feeds.read_feed(root, source)).blocks:
        return feed
    if name == "Workbook":
        return spreadsheet_xml.read_workbook(root, source)
    if name == "html":
        return BY_NAME["html"].reader()(source)
    if name == "wordDocument" or (name == "package" and "xmlPackage" in space):
        from ingest.formats.word_xml import as_package

        data = as_package(root)
        inner = replace(source, data=data)
        return (true_format(inner, None) or BY_NAME["docx"]).reader()(inner)
    if name == "document" and "opendocument" in space:
        from ingest.formats.opendocument import read_flat

        return read_flat(root, source)
    if xml_prose.is_prose(root):
        return xml_prose.read_prose(root, source)
    return Parsed(record_blocks(_value(root, source)), title=source.name)


def _parse(text: str, source: Source) -> Element:
    """None if no element can be made out."""
    options = {"no_network": True, "remove_comments": True, "remove_pis": True}
    data = text.encode("utf-8", "replace")
    try:
        return etree.fromstring(data, etree.XMLParser(resolve_entities="internal", **options))
    except etree.XMLSyntaxError as error:
        source.warn(f"is not well-formed XML (line {error.lineno}), so some of it may be missing")
    # Most often an ampersand that was not escaped, which the parser would drop with the word after it.
    data = re.sub(rb"&(?!#\w+;|(?:amp|lt|gt|quot|apos);)", b"&amp;", data)
    parser = etree.XMLParser(resolve_entities=False, recover=True, **options)
    return etree.fromstring(data, parser) if b"<" in data else None


def _value(element: Element, source: Source) -> Any:
    """As JSON would hold the same data."""
    text = feeds.without_markup("".join([element.text or "", *(child.tail or "" for child in element)]), source)
    values: dict[str, list[Any]] = defaultdict(list)
    for name, value in element.attrib.items():
        if "XMLSchema-instance" not in name:
            values[name.rpartition("}")[2]].append(value)
    for child in element.iterchildren("*"):
        values[tag(child)].append(_value(child, source))
    if not values:
        return text
    return ({"": text} if text else {}) | {name: one[0] if len(one) == 1 else one for name, one in values.items()}
