"""Small files of each kind, built for a test. Everything in them is invented."""

import io
import struct
import textwrap
import zipfile
from email.message import EmailMessage

import pypdfium2
import pytest

from ingest import ocr
from ingest.read import read_bytes

PROSE = (
    "The harbour survey began in early spring, when the tides were low enough to walk the whole of the northern wall. "
    "Divers found that the footings had moved by less than the width of a hand since the last inspection. "
    "The southern steps were in a worse state, and two of the mooring rings came away when they were pulled. "
    "Nobody could say when the lamp at the end of the pier had last been serviced."
)

needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")


def read_one(data, name):
    return read_bytes(data.encode() if isinstance(data, str) else data, name)[0]


def each(files):
    """Runs a test on each file of a dict by name."""
    return pytest.mark.parametrize(("name", "data"), files.items(), ids=list(files))


def texts(document, role=None):
    return [passage.text for passage in document.passages if role in (None, passage.role)]


def rows(document):
    return [line for text in texts(document, "table") for line in text.split("\n")]


def put(x, y, text, size=10, bold=False):
    """Drawing commands for a line whose baseline is `y` points from the top."""
    escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /F{1 + bold} {size} Tf {x} {792 - y} Td ({escaped}) Tj ET\n"


def put_right(x, y, figure):
    width = sum(
        5.56 if character.isdigit() or character == "$" else 3.33 if character in "()" else 2.78 for character in figure
    )
    return put(x - width, y, figure)


def put_lines(x, y, text, width):
    return [put(x, y + 12 * number, line) for number, line in enumerate(textwrap.wrap(text, width))]


def pdf(*pages, rotate=0):
    fonts = "".join(
        f"/F{number} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for number, name in enumerate(("Helvetica", "Helvetica-Bold"), 1)
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for number, page in enumerate(pages):
        content = "".join(page)
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate {rotate} /Contents {4 + 2 * number} 0 R "
            f"/Resources << /Font << {fonts} >> >> >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body, offsets = "%PDF-1.4\n", []
    for number, text in enumerate(objects, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{text}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode("cp1252")


def picture_of(page):
    return pypdfium2.PdfDocument(pdf(page))[0].render(scale=2).to_pil()


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def saved(office_file):
    stream = io.BytesIO()
    office_file.save(stream)
    return stream.getvalue()


def word(body, **parts):
    """A .docx from the XML of its body, and of parts such as `footnotes`."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    links = "".join(f'<Relationship Id="{name}" Type="x/{name}" Target="{name}.xml"/>' for name in parts)
    return zipped(
        {
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}.xml": f"<w:{name} {space}>{xml}</w:{name}>" for name, xml in parts.items()},
        }
    )


def mail(body, subject="Pier lamp"):
    message = EmailMessage()
    message["From"] = "Ada Quill <ada@example.org>"
    message["To"] = "bo@example.org"
    message["Date"] = "Tue, 05 Mar 2024 09:00:00 +0100"
    message["Subject"] = subject
    message.set_content(body)
    return message


def strings(**values):
    """Outlook's text properties, named as in `p0037`."""
    return {f"__substg1.0_{name[1:]}001F": text.encode("utf-16-le") for name, text in values.items()}


def outlook(**streams):
    return compound({"__properties_version1.0": bytes(32), **strings(p0037="Lamp"), **streams})


def compound(tree):
    """An OLE compound file of nested dicts and bytes, as Outlook and the old Office formats use."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, mini, mini_table = [], bytearray(), []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), end]
        return start

    def add(name, value, kind=1):
        entry = {"name": name, "kind": kind, "right": free, "child": free, "start": end, "size": 0}
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(value, dict):
            for child in [add(*item) for item in value.items()]:
                entries[child]["right"], entry["child"] = entry["child"], child
        else:
            count = -(-len(value) // 64)
            entry.update(kind=2, start=chain(mini_table, count), size=len(value))
            mini.extend(value.ljust(64 * count, b"\0"))
        return number

    add("Root Entry", tree, kind=5)
    table, sectors = [0xFFFFFFFD], bytearray()

    def store(data, padding=b"\0"):
        count = -(-len(data) // 512)
        sectors.extend(bytes(data).ljust(512 * count, padding))
        return chain(table, count)

    entries[0].update(start=store(mini), size=len(mini))
    mini_start = store(struct.pack(f"<{len(mini_table)}I", *mini_table), b"\xff")
    layout = struct.Struct("<64sHBBIII36xIQ")
    directory = store(
        b"".join(
            layout.pack(
                e["name"].encode("utf-16-le"),
                2 * len(e["name"]) + 2,
                e["kind"],
                1,
                free,
                e["right"],
                e["child"],
                e["start"],
                e["size"],
            )
            for e in entries
        )
    )
    header = struct.pack(
        "<8s16x5H6x10I",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        62,
        3,
        0xFFFE,
        9,
        6,
        0,
        1,
        directory,
        0,
        4096,
        mini_start,
        1,
        end,
        0,
        0,
    )
    return header.ljust(512, b"\xff") + struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff") + bytes(sectors)
