"""What is drawn on a PDF's page, or lies over it, and changes what it says."""

import io

import pypdf
import pytest
from PIL import Image, ImageDraw, ImageFont
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject

from ingest.limits import Limits
from ingest.read import read_bytes
from tests.ingest.makers import PROSE, needs_ocr, pdf, picture_of, put, put_lines, read_one, rows, texts

TOLL = [put(72, 100, "The toll is"), put(120, 100, "75"), put(134, 100, "90 crowns.")]


def line(left, top, right, bottom):
    return f"0.5 w {left} {792 - top} m {right} {792 - bottom} l S\n"


def box(left, baseline):
    return f"0.5 w {left} {791 - baseline} 9 9 re S\n"


def changed(data, change):
    writer, stream = pypdf.PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    change(writer)
    writer.write(stream)
    return stream.getvalue()


def annotated(page, *annotations):
    """Each is its kind, its left, top, right and bottom, and its other entries."""

    def add(writer):
        for kind, (left, top, right, bottom), entries in annotations:
            values = {
                NameObject(f"/{key}"): NameObject(value) if value.startswith("/") else TextStringObject(value)
                for key, value in {"Subtype": f"/{kind}", **entries}.items()
            }
            values[NameObject("/Rect")] = ArrayObject(map(FloatObject, (left, 792 - bottom, right, 792 - top)))
            writer.add_annotation(0, DictionaryObject(values))

    return read_one(changed(pdf(page), add), "a.pdf")


@pytest.mark.parametrize("stroke", [line(120, 97, 131, 97), "120 694.6 11 0.6 re f\n"], ids=["stroked", "filled"])
def test_a_line_through_words_strikes_them(stroke):
    assert read_one(pdf([*TOLL, stroke]), "a.pdf").text == "The toll is 90 crowns."


@pytest.mark.parametrize("stroke", [line(120, 101.5, 131, 101.5), line(20, 97, 590, 97)], ids=["under", "across"])
def test_an_underline_or_a_charts_line_does_not(stroke):
    assert read_one(pdf([*TOLL, stroke]), "a.pdf").text == "The toll is 75 90 crowns."


def test_a_reviewers_striking_out():
    assert annotated(TOLL, ("StrikeOut", (119, 91, 132, 103), {})).text == "The toll is 90 crowns."


@pytest.mark.parametrize(
    ("kind", "entries", "note"),
    [
        ("Text", {"Contents": "Too low.", "T": "Ada"}, "Comment by Ada: Too low."),
        ("Highlight", {"Contents": "Too low."}, "Comment on “75”: Too low."),
        ("Stamp", {"Name": "/NotApproved"}, "Stamp: Not Approved"),
    ],
)
def test_a_note_follows_its_page(kind, entries, note):
    assert annotated(TOLL, (kind, (119, 91, 132, 103), entries)).text == f"The toll is 75 90 crowns.\n{note}"


def test_typed_text_joins_its_label():
    document = annotated([put(72, 100, "Draught:")], ("FreeText", (130, 90, 200, 103), {"Contents": "2.4 m"}))
    assert document.text == "Draught: 2.4 m"


CHOICES = [put(72, 100, "Berth:"), put(133, 100, "North"), put(203, 100, "South")]


@pytest.mark.parametrize("tick", [put(191, 99.5, "X", 9), line(191, 93, 198, 100) + line(191, 100, 198, 93)])
def test_a_drawn_box_with_a_tick(tick):
    document = read_one(pdf([*CHOICES, box(120, 100), box(190, 100), tick]), "a.pdf")
    assert document.text == "Berth: ☒ South\nNot ticked: ☐ North"


def test_a_forms_tick_boxes():
    boxes = [("Widget", (x, 92, x + 9, 101), {"FT": "/Btn", "AS": state}) for x, state in ((120, "/Off"), (190, "/On"))]
    assert annotated(CHOICES, *boxes).text == "Berth: ☒ South\nNot ticked: ☐ North"


def with_attachments(writer):
    writer.add_attachment("dues.csv", b"Site,Dues\nMarl,40")
    writer.add_attachment("plan.dwg", bytes(range(256)))


def test_attachments_are_documents_or_are_named():
    main, dues = read_bytes(changed(pdf(TOLL), with_attachments), "a.pdf")
    assert (dues.part, rows(dues)) == ("dues.csv", ["Site: Marl | Dues: 40"])
    assert main.warnings == ("“plan.dwg” is of a kind that cannot be read (.dwg)",)


def test_attachments_have_an_archives_limits():
    main, _ = read_bytes(changed(pdf(TOLL), with_attachments), "a.pdf", limits=Limits(archive_files=1))
    assert "attachments beyond the limit" in main.warnings[0]


@pytest.mark.parametrize(
    "page",
    [
        ["BT /F1 10 Tf 72 692 Td [(Caf) -110 (´) 443 (e Marl)] TJ ET"],
        [put(72, 100, "Caf"), put(88.5, 100, "´"), put(87.6, 100, "e Marl")],
    ],
    ids=["in its word", "by itself"],
)
def test_an_accent_drawn_over_its_letter(page):
    assert read_one(pdf(page), "a.pdf").text == "Café Marl"


def test_a_stacked_fraction():
    page = [put(72, 100, "Add 2"), put(100, 95, "3", 7), put(100, 103.5, "4", 7), put(108, 100, "litres of tar.")]
    assert read_one(pdf([*page, line(99.5, 97, 104.5, 97)]), "a.pdf").text == "Add 2 3/4 litres of tar."


def test_a_power_of_ten_in_a_table():
    cells = [("Site", "Cells"), ("North", "10"), ("South", "250")]
    page = [put(72 + 110 * x, 100 + 16 * y, cell) for y, row in enumerate(cells) for x, cell in enumerate(row)]
    page.insert(4, put(193.2, 112, "6", 6))
    assert rows(read_one(pdf(page), "a.pdf"))[0] == "Site: North | Cells: 10⁶"


@pytest.mark.parametrize("x", [40, 540])
def test_line_numbers_are_not_text(x):
    lines = put_lines(72, 100, PROSE, 80)
    numbers = [put(x, 100 + 12 * at, str(at + 1)) for at in range(len(lines))]
    assert texts(read_one(pdf(lines + numbers), "a.pdf")) == [PROSE]


def test_label_blocks_side_by_side_stay_whole():
    left, right = ("Boat: Tern", "Owner: Ada Quill", "Port: Marl"), ("Berth: North", "Term: One year", "Fee: 40 crowns")
    page = [put(x, 100 + 14 * at, text) for x, side in ((72, left), (330, right)) for at, text in enumerate(side)]
    assert read_one(pdf(page), "a.pdf").text == "\n".join((*left, *right))


@pytest.mark.parametrize(("is_ruled", "drop"), [(True, 10), (True, 0), (False, 10), (False, 0)])
def test_a_cell_merged_over_rows_belongs_to_each(is_ruled, drop):
    cells = [("Term", "Fee"), ("Day", "4"), ("Week", "20"), ("Day", "5"), ("Week", "26")]
    page = [put(76, 100, "Berth", bold=True), put(76, 120 + drop, "North"), put(76, 160 + drop, "South")]
    page += [
        put(176 + 100 * x, 100 + 20 * y, one, bold=not y) for y, row in enumerate(cells) for x, one in enumerate(row)
    ]
    if is_ruled:
        page += [line(x, 86, x, 186) for x in (72, 172, 272, 372)]
        page += [line(172 if at in (2, 4) else 72, 86 + 20 * at, 372, 86 + 20 * at) for at in range(6)]
    assert rows(read_one(pdf(page), "a.pdf")) == [
        "Berth: North | Term: Day | Fee: 4",
        "Berth: North | Term: Week | Fee: 20",
        "Berth: South | Term: Day | Fee: 5",
        "Berth: South | Term: Week | Fee: 26",
    ]


def in_other_script(shown):
    """A line whose glyphs, from left to right, stand for these characters."""
    signs = dict(zip(dict.fromkeys(shown.replace(" ", "")), "abcdeghknopquvxyz", strict=False))
    pairs = "".join(f"<{ord(code):02x}> <{ord(sign):04x}>\n" for sign, code in signs.items())

    def add_map(writer):
        stream = pypdf.generic.DecodedStreamObject()
        stream.set_data(f"begincmap\n{len(signs)} beginbfchar\n{pairs}endbfchar\nendcmap".encode())
        writer.pages[0]["/Resources"]["/Font"]["/F1"][NameObject("/ToUnicode")] = writer._add_object(stream)

    return changed(pdf([put(300, 100, "".join(signs.get(sign, " ") for sign in shown))]), add_map)


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        (")" + "ליום"[::-1] + "( 1,25 " + "מחיר"[::-1], "מחיר 1,25 (ליום)"),
        ("(" + "ליום"[::-1] + ") 1,25 " + "מחיר"[::-1], "מחיר 1,25 (ליום)"),
        ("يوم"[::-1] + " 25 " + "س\ufefbم"[::-1], "سلام 25 يوم"),
    ],
    ids=["mirrored brackets", "brackets as shown", "ligature"],
)
def test_a_right_to_left_line_is_in_reading_order(shown, read):
    assert read_one(in_other_script(shown), "a.pdf").text == read


def over_picture(picture, page):
    scan = io.BytesIO()
    picture.save(scan, "PDF", resolution=144)
    return changed(
        scan.getvalue(), lambda writer: writer.pages[0].merge_page(pypdf.PdfReader(io.BytesIO(pdf(page))).pages[0])
    )


@needs_ocr
def test_a_scan_with_a_stamp_is_still_read():
    stamp = "Filed with the harbour office on 3 May. This copy may not be passed on without its written consent."
    data = over_picture(picture_of([put(72, 300, "The lamp burns for nine hours.", 12)]), [put(72, 30, stamp)])
    text = read_one(data, "a.pdf").text
    assert "The lamp burns for nine hours." in text and text.count("harbour office") == 1


def test_a_large_picture_beside_text_is_reported():
    picture = "q 400 0 0 300 72 100 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
    document = read_one(pdf([*put_lines(72, 100, PROSE, 95), picture]), "a.pdf")
    assert (document.text, document.warnings) == (PROSE, ("page 1 held a large picture; any text in it was not read",))


@needs_ocr
def test_ocr_says_when_it_cannot_read_the_script():
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 32)
    except OSError:
        pytest.skip("needs the DejaVu fonts")
    picture, stream = Image.new("RGB", (1200, 400), "white"), io.BytesIO()
    words = "Порт закрыт на ремонт до конца весны.\nСуда идут в соседнюю гавань."
    ImageDraw.Draw(picture).text((60, 100), words, fill="black", font=font, spacing=24)
    picture.save(stream, "PNG")
    assert "text that OCR could not read" in read_one(stream.getvalue(), "a.png").warnings[0]
