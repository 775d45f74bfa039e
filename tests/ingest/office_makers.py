"""Office files from the XML that their specifications give, and old workbooks from their records."""

import io
import struct
import zipfile

from tests.ingest.makers import compound, saved, zipped


def run(text, *properties):
    """A Word run. Each property is an element's name, with its attributes."""
    return f"<w:r><w:rPr>{''.join(f'<w:{one}/>' for one in properties)}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*pieces):
    return f"<w:p>{''.join(one if one.startswith('<') else run(one) for one in pieces)}</w:p>"


def word_with_part(name, content, body):
    """A .docx whose body refers to another file in it as `inner`."""
    kind = "aFChunk" if "altChunk" in body else "oleObject" if name.endswith(".bin") else "package"
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="w" xmlns:r="r"><w:body>{body}</w:body></w:document>',
            "word/_rels/document.xml.rels": f'<R><R Id="inner" Type="x/{kind}" Target="{name}"/></R>',
            f"word/{name}": content,
        }
    )


def opendocument(body, styles="", **parts):
    content = f"<content><automatic-styles>{styles}</automatic-styles><body>{body}</body></content>"
    return zipped({"content.xml": content, **{f"{name}/content.xml": xml for name, xml in parts.items()}})


def text_style(name, properties):
    return f'<style name="{name}"><text-properties {properties}/></style>'


def slide(*runs):
    """A .pptx with one text box. Each run is its text, or that and its attributes."""
    from pptx import Presentation

    deck = Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9999, 9999).text_frame.paragraphs[0]
    for text, attributes in ((one, {}) if isinstance(one, str) else one for one in runs):
        added = line.add_run()
        added.text = text
        added.font._rPr.attrib.update(attributes)
    return saved(deck)


def workbook(*rows, **cells):
    """A .xlsx. Each keyword names a cell, and gives attributes to set on it."""
    from openpyxl import Workbook

    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell, attributes in cells.items():
        for name, value in attributes.items():
            setattr(book.active[cell], name, value)
    return saved(book)


def repacked(data, change, **added):
    """The zip with `change(name, text)` made to each part."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: change(name, archive.read(name).decode("latin-1")) for name in archive.namelist()}
    return zipped({name: text.encode("latin-1") for name, text in parts.items()} | added)


def with_sheet_part(data, kind, xml):
    links = f'<Relationships><Relationship Id="a" Type="x/{kind}" Target="../part.xml"/></Relationships>'
    return repacked(data, lambda _, text: text, **{"xl/worksheets/_rels/sheet1.xml.rels": links, "xl/part.xml": xml})


def record(kind, body=b""):
    return struct.pack("<HH", kind, len(body)) + body


def old_workbook(rows, number_format="General", extra=b""):
    """A .xls of one sheet. Numbers have the format, and a value in a tuple is struck out."""

    def begin(kind):
        return record(0x809, struct.pack("<4H2I", 0x600, kind, 0, 0, 0, 0))

    def string(text):
        return struct.pack("<HB", len(text), 1) + text.encode("utf-16-le")

    head = begin(5) + record(0x42, struct.pack("<H", 1200))
    for flags in (0, 8):
        head += record(0x31, struct.pack("<5H4B", 200, flags, 0x7FFF, 400, 0, 0, 0, 0, 0) + b"\x05\x00Arial")
    head += record(0x41E, struct.pack("<H", 164) + string(number_format))
    head += b"".join(record(0xE0, struct.pack("<3H14x", font, 164, 4)) for font in (0, 1))
    cells = b""
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            value, place = (cell[0] if isinstance(cell, tuple) else cell), (top, left, isinstance(cell, tuple))
            kind, body = (0x204, string(value)) if isinstance(value, str) else (0x203, struct.pack("<d", value))
            cells += record(kind, struct.pack("<3H", *place) + body)
    head += record(0x85, struct.pack("<I2B", len(head) + 22, 0, 0) + b"\x06\x00Sheet1") + record(0xA)
    return compound({"Workbook": head + begin(0x10) + cells + extra + record(0xA)})


def spreadsheet_2003(rows, styles=""):
    sheet = f'<Worksheet Name="Sheet1"><Table>{rows}</Table></Worksheet>'
    return f'<?xml version="1.0"?><Workbook><Styles>{styles}</Styles>{sheet}</Workbook>'


def ebook(chapter, **files):
    book = '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>'
    container = '<container><rootfile full-path="book.opf"/></container>'
    return zipped({"META-INF/container.xml": container, "book.opf": book, "a.xhtml": chapter, **files})


def rich_text(body):
    return r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}" + body + r"\par}"
