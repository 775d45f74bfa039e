"""A workbook in the form that openpyxl reads rightly: in the usual namespaces, and with its styled runs resolved."""

import io
import re
import zipfile

from lxml import etree

from ingest.formats.fonts import Font, styled
from ingest.formats.package import Element, Package, attribute, tag

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_TELLING_RUN = re.compile(rb"<(?:\w+:)?rPr>")
_STRINGS = re.compile(r"xl/(?:sharedStrings|worksheets/[^/]+)\.xml", re.I)
# Around the runs that have a font of their own. The rest of a cell's text has the cell's font.
_OWN_START, _OWN_END = "\U000f0001", "\U000f0002"
_OWN = re.compile(f"{_OWN_START}(.*?){_OWN_END}", re.S)


def rewritten(package: Package, main: str) -> bytes:
    is_strict = main in package.names and bool(_STRICT.search(package.read(main)))
    with_runs = {name for name in package.names if _STRINGS.fullmatch(name) and _TELLING_RUN.search(package.read(name))}
    if not is_strict and not with_runs:
        return package.source.data
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in sorted(package.names):
            data = _with_runs_resolved(package, name) if name in with_runs else package.read(name)
            if is_strict and name.endswith((".xml", ".rels")):
                data = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
            archive.writestr(name, data)
    return stream.getvalue()


def in_cell_font(text: str, font: Font) -> str:
    if _OWN_START not in text:
        return styled(text, font)
    return "".join(piece if at % 2 else styled(piece, font) for at, piece in enumerate(_OWN.split(text)))


def rich_text(holder: Element) -> str:
    """A string's runs, for `in_cell_font`."""
    text = ""
    for run in holder.iterchildren("{*}t", "{*}r"):
        words = (run.text if tag(run) == "t" else run.findtext("{*}t")) or ""
        if (style := run.find("{*}rPr")) is None:
            text += words
        else:
            text += _OWN_START + styled(words, _font(style), text.rstrip(_OWN_END)) + _OWN_END
    return text


def _font(style: Element) -> Font:
    strike = style.find("{*}strike")
    is_struck = strike is not None and attribute(strike, "val") not in ("0", "false")
    return Font(attribute(style.find("{*}rFont"), "val"), is_struck, attribute(style.find("{*}vertAlign"), "val"))


def _with_runs_resolved(package: Package, name: str) -> bytes:
    root = package.xml(name, 4 * package.source.limits.cells)
    for string in root.iter("{*}si", "{*}is"):
        if string.find("{*}r") is not None:
            text = rich_text(string)
            del string[:]
            etree.SubElement(string, etree.QName(etree.QName(string).namespace, "t")).text = text
    return bytes(etree.tostring(root))
