import sys

import docx
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from ingest.document import Unreadable
from ingest.formats import legacy
from ingest.limits import Limits
from ingest.read import read_bytes
from tests.ingest.makers import PROSE, compound, read_one, rows, saved, texts, word, zipped
from tests.ingest.office_makers import opendocument


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def survey():
    document = docx.Document()
    document.add_heading("Harbour survey", 1)
    document.add_paragraph("Café dues rose.")
    for row, values in zip(document.add_table(2, 2).rows, [("Berth", "Boats"), ("North", "12")], strict=True):
        row.cells[0].text, row.cells[1].text = values
    return document


def test_word_headings_and_tables():
    document = read_one(saved(survey()), "a.docx")
    assert (document.meta.title, document.meta.authors, document.meta.date) == ("Harbour survey", (), None)
    assert texts(document) == ["Café dues rose.", "Berth: North | Boats: 12"]
    assert document.passages[1].place.headings == ("Harbour survey",)


def test_word_reads_as_if_changes_were_accepted_with_its_footnotes():
    raised = '<w:vertAlign w:val="superscript"/>'
    body = (
        f"<w:p>{run('The fee is ')}<w:del>{run('£30')}</w:del><w:ins>{run('£40')}</w:ins>{run('2', raised)}"
        f'{run(" secret", "<w:vanish/>")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p>'
        f"<w:sdt><w:sdtContent><w:p>{run('Pay on arrival.')}</w:p></w:sdtContent></w:sdt>"
    )
    data = word(body, footnotes=f'<w:footnote w:id="7"><w:p>{run("Not in winter.")}</w:p></w:footnote>')
    assert read_one(data, "a.docx").text == "The fee is £40²\nFootnote 1: Not in winter.\nPay on arrival."


def test_word_clauses_get_their_numbers():
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (style, pattern) in enumerate([("decimal", "%1."), ("lowerLetter", "%1(%2)")])
    )
    rules = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    rules += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    body = "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr></w:pPr>{run("x")}</w:p>'
        for depth in (0, 1, 1, 0, 1)
    )
    assert read_one(word(body, numbering=rules), "a.docx").text == "1. x\n1(a) x\n1(b) x\n2. x\n2(a) x"


def test_a_control_box_gives_the_date():
    document = docx.Document()
    for row, values in zip(document.add_table(2, 2).rows, [("Version", "3"), ("Effective", "1 May 2022")], strict=True):
        row.cells[0].text, row.cells[1].text = values
    meta = read_one(saved(document), "a.docx").meta
    assert (meta.fields["version"], meta.date) == ("3", "2022-05-01")


def deck():
    slides = pptx.Presentation()
    first, second = (slides.slides.add_slide(slides.slide_layouts[layout]) for layout in (1, 5))
    first.shapes.title.text, first.placeholders[1].text = "Dues rose in every port", "Marl led"
    first.notes_slide.notes_text_frame.text = "The rise was 4%."
    second.shapes.title.text = "Boats"
    data = CategoryChartData()
    data.categories = ["North"]
    data.add_series("2024", [12])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9000, 9000, data)
    return slides


def test_slides_with_notes_and_charts():
    assert [(passage.place.slide, passage.text) for passage in read_one(saved(deck()), "a.pptx").passages] == [
        (1, "Dues rose in every port\nMarl led\nSpeaker notes:\nThe rise was 4%."),
        (2, "North | 2024: 12"),
    ]


def test_rich_text_with_a_table():
    data = rb"{\rtf1\ansi\ansicpg1252 Caf\'e9 a|b\par"
    data += rb"\trowd Berth\cell Boats\cell\row\trowd North\cell 12\cell\row End.\par}"
    assert texts(read_one(data, "saved-as.doc")) == ["Café a|b", "Berth: North | Boats: 12", "End."]


def test_an_ebook_follows_its_spine():
    data = zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": '<package><title>Tides</title><item id="1" href="z%20z.html"/><item id="2" href="a.html"/>'
            '<itemref idref="1"/><itemref idref="2"/></package>',
            "b/a.html": "<h1>Ebb</h1><p>Second.</p>",
            "b/z z.html": "<html><head><title/></head><body><h1>Flood</h1><p>First.</p></body></html>",
        }
    )
    document = read_one(data, "a.epub")
    assert (document.meta.title, texts(document)) == ("Tides", ["First.", "Second."])


def test_a_web_page_gives_its_main_text():
    page = (
        '<html><head><meta charset="windows-1252"><title>Dues | Marl</title><script>var x</script></head><body>'
        '<nav>Home</nav><div class="cookie-banner">We use cookies</div><h1>Dues</h1>'
        f"<p>Caf\xe9 <b>du</b>es\n rose.<span hidden>Not shown.</span></p>"
        f'<ol start="3"><li><p>Pay</p></li></ol><p>{PROSE}</p>'
        "<table><caption>Fees</caption><tr><th>Port<th>Berth<th>Fee"
        '<tr><td rowspan="2">Marl<td>A<td>4<tr><td>B<td>5</table>'
        "<footer>Contact us</footer></body></html>"
    )
    document = read_one(page.encode("cp1252"), "a.html")
    assert (document.meta.title, texts(document, "body")) == ("Dues", [f"Café dues rose.\n3. Pay\n{PROSE}\nFees"])
    assert rows(document) == ["Port: Marl | Berth: A | Fee: 4", "Port: Marl | Berth: B | Fee: 5"]


def test_the_media_type_names_the_format_and_charset():
    (document,) = read_bytes("<p>Порт</p>".encode("koi8_r"), "page.php", media_type="text/html; charset=koi8-r")
    assert document.text == "Порт"


def test_an_export_is_read_as_what_it_is():
    assert rows(read_one("<table><tr><td>Port<td>Fee<tr><td>Marl<td>4</table>", "a.xls")) == ["Port: Marl | Fee: 4"]
    assert rows(read_one("Port\tFee\nMarl\t4\n", "a.xls")) == ["Port: Marl | Fee: 4"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (compound({"EncryptedPackage": b"x"}), "needs a password"),
        (saved(survey())[:3000], "cut short"),
        (b"<html>Please log in</html>", "holds a web page"),
        (zipped({"word/document.xml": "<broken"}), "damaged"),
    ],
    ids=["locked", "cut", "login page", "bad xml"],
)
def test_refusals_name_their_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_one(data, "a.docx")


def test_an_old_word_file_without_libreoffice_is_reported(monkeypatch):
    monkeypatch.setattr(legacy, "find_libreoffice", lambda: None)
    with pytest.raises(Unreadable, match="install LibreOffice"):
        read_one(compound({"WordDocument": bytes(64)}), "a.doc")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_an_old_word_file_goes_through_the_converter_within_its_time(tmp_path, monkeypatch):
    (tmp_path / "made.docx").write_bytes(saved(survey()))
    converter = tmp_path / "soffice"
    converter.write_text(f'#!/bin/sh\nfor last; do :; done\ncp "{tmp_path}/made.docx" "${{last}}x"\n')
    converter.chmod(0o700)
    monkeypatch.setattr(legacy, "find_libreoffice", lambda: str(converter))
    old = compound({"WordDocument": bytes(64)})
    assert rows(read_one(old, "a.doc")) == ["Berth: North | Boats: 12"]
    converter.write_text("#!/bin/sh\nsleep 600\n")
    with pytest.raises(Unreadable, match="not converted by LibreOffice within"):
        read_bytes(old, "a.doc", limits=Limits(seconds=0.5))


def test_opendocument_text_with_a_note_and_a_tracked_deletion():
    body = (
        '<text><tracked-changes><p>Gone.</p></tracked-changes><h outline-level="1">Dues</h>'
        "<p>The fee<s/>is <span>£40</span><note><note-citation>1</note-citation><p>Not in winter.</p></note>.</p>"
        "<list><list-item><p>rope</p></list-item></list></text>"
    )
    document = read_one(opendocument(body), "a.odt")
    assert (document.meta.title, texts(document)) == ("Dues", ["The fee is £40.\nNot in winter.\n- rope"])


def test_an_opendocument_sheet_with_repeated_cells():
    def sheet(repeats):
        return opendocument(
            '<spreadsheet><table name="Dues"><table-row number-rows-repeated="2"><c/></table-row>'
            '<table-row><c>Port</c><c>In</c><c>Out</c><c number-columns-repeated="16000"/></table-row>'
            f'<table-row number-rows-repeated="{repeats}"><c>Marl</c><c number-columns-repeated="2">4</c></table-row>'
            '<table-row number-rows-repeated="1000000"><c/></table-row></table></spreadsheet>'
        )

    (passage,) = read_one(sheet(1), "a.ods").passages
    assert (passage.text, str(passage.place)) == ("Port: Marl | In: 4 | Out: 4", "sheet Dues, row 4")
    with pytest.raises(Unreadable, match="more than 20,000,000 cells"):
        read_one(sheet(10**9), "a.ods")
