"""What lies beside the main text is read, or else named in a warning."""

import struct

import pytest
from openpyxl.comments import Comment

from ingest.read import read_bytes
from tests.ingest.makers import PROSE, compound, each, read_one, rows, texts, word
from tests.ingest.office_makers import (
    old_workbook,
    opendocument,
    paragraph,
    record,
    repacked,
    rich_text,
    slide,
    spreadsheet_2003,
    with_sheet_part,
    word_with_part,
    workbook,
)

ASIDE = "The crane is on loan."
DUES = (["Site", "Dues"], ["Marl", 40])
EMBEDDED = paragraph("See the object.")


def noted(kind):
    note = f'<w:{kind} w:id="1" w:author="Ada">{paragraph(ASIDE)}</w:{kind}>'
    return word(paragraph("Dues", f'<w:r><w:{kind}Reference w:id="1"/></w:r>'), **{f"{kind}s": note})


def old_object(kind):
    return record(0x5D, struct.pack("<5H12x4x", 0x15, 18, kind, 1, 0))


def old_text_box():
    head = record(0x1B6, struct.pack("<HH6xHH4x", 18, 0, len(ASIDE), 16))
    return old_object(6) + head + record(0x3C, b"\0" + ASIDE.encode()) + record(0x3C, struct.pack("<8xH6x", len(ASIDE)))


def commented_slide():
    def link(name, text):
        added = '<Relationship Id="c" Type="x/comments" Target="../c.xml"/></Relationships>'
        return text.replace("</Relationships>", added) if name.endswith("slide1.xml.rels") else text

    return repacked(slide("Dues"), link, **{"ppt/c.xml": f"<cmLst><cm><text>{ASIDE}</text></cm></cmLst>"})


@each(
    {
        "comment.docx": noted("comment"),
        "endnote.docx": noted("endnote"),
        "box.docx": word(paragraph("Dues", f"<w:r><w:txbxContent>{paragraph(ASIDE)}</w:txbxContent></w:r>")),
        "merged-page.docx": word_with_part("a.html", f"<p>{ASIDE}</p>", '<w:altChunk r:id="inner"/>'),
        "merged-rtf.docx": word_with_part("a.rtf", rich_text(ASIDE), '<w:altChunk r:id="inner"/>'),
        "merged-word.docx": word_with_part("a.docx", word(paragraph(ASIDE)), '<w:altChunk r:id="inner"/>'),
        "comment.pptx": commented_slide(),
        "box.xlsx": with_sheet_part(
            workbook(*DUES), "drawing", f"<d><twoCellAnchor><sp><p><r><t>{ASIDE}</t></r></p></sp></twoCellAnchor></d>"
        ),
        "box.xls": old_workbook(DUES, extra=old_text_box()),
        "comment.odt": opendocument(f"<text><p>Dues<annotation><p>{ASIDE}</p></annotation></p></text>"),
        "box.odt": opendocument(f"<text><p>Dues<frame><text-box><p>{ASIDE}</p></text-box></frame></p></text>"),
        "footnote.rtf": rich_text(r"Dues{\super\chftn}{\footnote\pard\plain " + ASIDE + "}"),
        "comment.rtf": rich_text(r"Dues{\*\annotation\pard " + ASIDE + "}"),
        "box.rtf": rich_text(r"Dues{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt " + ASIDE + "}}}"),
        "footnote.tex": r"Dues\footnote{" + ASIDE + "}",
        "details.html": f"<details><summary>Dues</summary>{ASIDE}</details>",
        "tab.html": f'<p>Dues</p><div role="tabpanel" hidden>{ASIDE}</div>',
        "folded.html": f'<button aria-controls="a">Dues?</button><div id="a" style="display:none">{ASIDE}</div>',
        "aside.html": f"<form><p>{PROSE}</p><aside>{ASIDE}</aside></form>",
    }
)
def test_an_aside_is_read_once_and_apart(name, data):
    lines = "\n".join(texts(read_one(data, name), "body")).split("\n")
    assert [line.rpartition(": ")[2] for line in lines if "crane" in line] == [ASIDE]


def test_hidden_text_that_nothing_opens_stays_hidden():
    assert read_one(f"<p>Dues</p><div hidden>{ASIDE}</div>", "a.html").text == "Dues"


@each(
    {
        "note.xlsx": workbook(*DUES, B2={"comment": Comment(ASIDE, "Ada")}),
        "a.ods": opendocument(
            "<spreadsheet><table><table-row><c>Site</c><c>Dues</c></table-row><table-row><c>Marl</c><c><annotation>"
            f"<creator>Ada</creator><p>{ASIDE}</p></annotation><p>40</p></c></table-row></table></spreadsheet>"
        ),
        "xml.xls": spreadsheet_2003(
            "<Row><Cell><Data>Site</Data></Cell><Cell><Data>Dues</Data></Cell></Row><Row><Cell><Data>Marl</Data></Cell>"
            f'<Cell><Data>40</Data><Comment Author="Ada"><Data>{ASIDE}</Data></Comment></Cell></Row>'
        ),
    }
)
def test_a_cells_comment_names_its_row_and_value(name, data):
    table, comment = read_one(data, name).passages
    assert table.text == "Site: Marl | Dues: 40"
    assert (comment.text, comment.place.row) == (f"Comment by Ada on Marl, 40: {ASIDE}", 2)


def test_a_threaded_comment():
    thread = f'<all><threadedComment ref="B2"><text>{ASIDE}</text></threadedComment></all>'
    document = read_one(with_sheet_part(workbook(*DUES), "threadedComment", thread), "a.xlsx")
    assert texts(document, "body") == [f"Comment on Marl, 40: {ASIDE}"]


def wrapped(name, data):
    head = bytes(6) + name + b"\0" + name + b"\0" + bytes(8) + name + b"\0"
    return compound({"\x01Ole10Native": head + struct.pack("<I", len(data)) + data})


@each(
    {
        "workbook.docx": word_with_part("a.xlsx", workbook(*DUES), EMBEDDED),
        "old-workbook.docx": word_with_part("a.bin", old_workbook(DUES), EMBEDDED),
        "wrapped.docx": word_with_part("a.bin", wrapped(b"dues.csv", b"Site,Dues\nMarl,40"), EMBEDDED),
        "a.odt": opendocument(
            '<text><p>See the object.<frame><object href="./Sheet"/></frame></p></text>',
            Sheet="<content><body><spreadsheet><table><table-row><c>Site</c><c>Dues</c></table-row>"
            "<table-row><c>Marl</c><c>40</c></table-row></table></spreadsheet></body></content>",
        ),
    }
)
def test_an_embedded_workbook(name, data):
    assert [row for document in read_bytes(data, name) for row in rows(document)] == ["Site: Marl | Dues: 40"]


@pytest.mark.parametrize(
    ("name", "data", "warning"),
    [
        ("a.docx", word_with_part("a.bin", compound({"Equation Native": b"x"}), EMBEDDED), "old Equation Editor"),
        ("a.docx", word_with_part("a.bin", compound({"Drawing": b"x"}), EMBEDDED), "“a.bin” is of a kind"),
        ("a.docx", word(EMBEDDED + '<w:altChunk w:id="gone"/>'), "merged part “gone” is missing"),
        (
            "a.docx",
            word(paragraph("Dues", '<inline><extent cx="5400000" cy="3600000"/><blip/></inline>')),
            "large picture",
        ),
        (
            "a.odt",
            opendocument('<text><p>Dues<frame width="15cm" height="4in"><image href="a.png"/></frame></p></text>'),
            "large picture",
        ),
        ("a.rtf", rich_text(r"Dues{\pict\pngblip\picwgoal8500\pichgoal5700 00ff}"), "large picture"),
        ("a.rtf", rich_text(r"Dues{\object\objemb{\*\objdata 00}}"), "embedded object"),
        ("a.xls", old_workbook(DUES, extra=old_object(0x0B)), "tick boxes"),
    ],
    ids=lambda value: value if isinstance(value, str) and "{" not in value else "",
)
def test_what_is_not_read_is_named(name, data, warning):
    (said,) = read_one(data, name).warnings
    assert warning in said


def word_box(state):
    return f"<w:r><w:fldChar><w:ffData><w:checkBox>{state}</w:checkBox></w:ffData></w:fldChar></w:r>"


def rtf_box(state):
    return r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres" + state + r"}}}{\fldrslt}}"


@each(
    {
        "field.docx": word(
            paragraph("Berth: ", word_box('<w:default w:val="0"/>'), "North", word_box("<w:checked/>"), "South")
        ),
        "typed.docx": word(paragraph("Berth: ☐ North ☒ South")),
        "after.docx": word(paragraph("Berth: North ☐ South ☒")),
        "a.rtf": rich_text(f"Berth: {rtf_box('0')}North {rtf_box('1')}South"),
        "a.html": "<p>Berth: <input type=radio>North <input type=radio checked>South</p>",
        "a.odt": opendocument(
            '<text><forms><form><checkbox id="a" label="North"/>'
            '<checkbox id="b" label="South" current-state="checked"/>'
            '</form></forms><p>Berth: <control control="a"/><control control="b"/></p></text>'
        ),
    }
)
def test_only_the_choice_that_was_made_answers_the_question(name, data):
    assert read_one(data, name).text == "Berth: ☒ South\nNot ticked: ☐ North"


@each(
    {
        "a.docx": word(
            paragraph(
                "Berth: ",
                '<w:r><w:fldChar><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="North"/>'
                '<w:listEntry w:val="South"/></w:ddList></w:ffData></w:fldChar></w:r>',
            )
        ),
        "list.html": "<p>Berth: <select><option>North<option selected>South</select></p>",
        "typed.html": '<p>Berth: <input value="South"><input type="hidden" value="North"></p>',
    }
)
def test_a_fields_value(name, data):
    assert read_one(data, name).text == "Berth: South"


SIDE_BY_SIDE = (["Boat", "Length", "", "Berth", "Fee"], ["Tern", 9, "", "North", 40], ["Skua", 11, "", "South", 35])


@each(
    {
        "a.xlsx": workbook(*SIDE_BY_SIDE),
        "a.csv": "\n".join(",".join(map(str, row)) for row in SIDE_BY_SIDE),
    }
)
def test_tables_side_by_side_are_two(name, data):
    assert texts(read_one(data, name)) == [
        "Boat: Tern | Length: 9\nBoat: Skua | Length: 11",
        "Berth: North | Fee: 40\nBerth: South | Fee: 35",
    ]


def test_an_empty_column_between_figures_leaves_one_table():
    document = read_one("Boat,In,,Out,Left\nTern,9,,4,5\nSkua,11,,3,8", "a.csv")
    assert rows(document)[0] == "Boat: Tern | In: 9 | Out: 4 | Left: 5"


def test_rich_text_cells_that_end_in_a_paragraph_mark():
    def row(*cells):
        return r"{\trowd\cellx1\cellx2" + "".join(rf"{{\pard\intbl {cell}\par}}\cell" for cell in cells) + r"\row}"

    assert rows(read_one(rich_text(row("Site", "Dues") + row("Marl", 40)), "a.rtf")) == ["Site: Marl | Dues: 40"]
