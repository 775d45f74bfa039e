"""Office documents saved as one XML file, packed into the zip that the other readers expect."""

import base64
import io
import zipfile

from lxml import etree

from ingest.formats.package import Element, attribute, tag

_NOTES = ("footnote", "endnote")


def as_package(root: Element) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in (_flat_parts(root) if tag(root) == "package" else _parts_of_2003(root)).items():
            archive.writestr(name, data)
    return stream.getvalue()


def _flat_parts(root: Element) -> dict[str, bytes]:
    parts = {}
    for part in root:
        xml = part.find("{*}xmlData/*")
        data = base64.b64decode(part.findtext("{*}binaryData") or "") if xml is None else etree.tostring(xml)
        parts[attribute(part, "name").lstrip("/")] = data
    return parts


def _parts_of_2003(root: Element) -> dict[str, bytes]:
    """Word 2003 has the same paragraphs and runs, but keeps notes and deletions inside the text."""
    parts = {name: etree.Element(name) for name in ("footnotes", "endnotes", "comments")}
    for number, element in enumerate(list(root.iter("{*}footnote", "{*}endnote", "{*}annotation"))):
        kind = tag(element) if tag(element) in _NOTES else attribute(element, "type").removeprefix("Word.").lower()
        if kind == "deletion":
            element.tag = "del"
        elif f"{kind}s" in parts:
            etree.SubElement(parts[f"{kind}s"], kind, id=str(number), author=attribute(element, "author")).extend(
                element
            )
            element.attrib.clear()
            element.tag = f"{kind}Reference"
            element.set("id", str(number))
    for merge in root.iter("{*}vmerge"):
        merge.tag = "vMerge"
    etree.strip_elements(root, "{*}sectPr", "{*}binData")
    parts["styles"] = root.find("{*}styles") if root.find("{*}styles") is not None else etree.Element("styles")
    links = "".join(f'<Relationship Id="{name}" Type="/{name}" Target="{name}.xml"/>' for name in parts)
    return {
        "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>".encode(),
        **{f"word/{name}.xml": etree.tostring(part) for name, part in (parts | {"document": root}).items()},
    }
