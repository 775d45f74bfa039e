"""The zip of XML parts that Office, OpenDocument and EPUB files are."""

import io
import posixpath
import zipfile
from typing import Any
from urllib.parse import unquote

from lxml import etree

from ingest.blocks import Source
from ingest.dates import first_date
from ingest.document import Unreadable

Element = Any
"""An lxml element; lxml ships no types."""


class Package:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._zip = zipfile.ZipFile(io.BytesIO(source.data))
        self._related: dict[str, dict[str, tuple[str, str]]] = {}
        self.names = frozenset(self._zip.namelist())

    def read(self, name: str) -> bytes:
        return self._zip.read(name)

    def xml(self, name: str, most_elements: int | None = None) -> Element:
        """The part's root, or an empty element if there is no such part. Entities are not expanded or fetched."""
        if name not in self.names:
            return etree.Element("missing")
        data = self.read(name)
        check_elements(data, most_elements or self.source.limits.elements)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        return etree.fromstring(data, parser)

    def related(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the part of each of a part's relationships, by id."""
        folder, file = posixpath.split(name)
        self._related[name] = self._related.get(name) or {
            link.get("Id"): (link.get("Type", "").rpartition("/")[2], resolve(name, link.get("Target", "")))
            for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
            if link.get("TargetMode") != "External"
        }
        return self._related[name]

    def related_of_kind(self, name: str, kind: str) -> list[str]:
        return [part for found, part in self.related(name).values() if found == kind]


def check_elements(xml: bytes, most: int) -> None:
    """Before it is parsed: a few kilobytes of zip can hold millions of empty paragraphs."""
    if len(xml) > most and xml.count(b"<") - xml.count(b"</") > most:
        raise Unreadable(f"has more than {most:,} XML elements in one part; split it into smaller files")


def resolve(base: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(target))).lstrip("/")


def tag(element: Element) -> str:
    """Without its namespace, which differs between the strict and the transitional form of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, default: str = "") -> str:
    items = element.attrib.items() if element is not None else ()
    return next((str(value) for key, value in items if key.rpartition("}")[2] == name), default)


def stored_properties(root: Element) -> dict[str, Any]:
    """Dublin Core properties, as keyword arguments for `Parsed`."""

    def values(*names: str) -> list[str]:
        return [text for name in names for found in root.iter(f"{{*}}{name}") if (text := (found.text or "").strip())]

    # Libraries that write these files leave their template's properties in them.
    if any("python-" in value for value in values("creator", "description")):
        return {}
    dates = values("created", "creation-date", "date")
    return {
        "stored_title": next(iter(values("title")), ""),
        "stored_authors": tuple(values("initial-creator") or values("creator")),
        "stored_date": first_date(dates[0]) if dates else None,
    }
