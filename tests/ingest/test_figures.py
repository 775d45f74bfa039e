"""Figures keep their signs, powers, units and scale."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.ingest.makers import each, read_one, rows, word
from tests.ingest.office_makers import (
    ebook,
    old_workbook,
    opendocument,
    paragraph,
    repacked,
    rich_text,
    run,
    slide,
    spreadsheet_2003,
    text_style,
    workbook,
)

UP = 'vertAlign w:val="superscript"'
MATHML = (
    "<math><mn>2</mn><mfrac><mn>1</mn><mn>4</mn></mfrac><mo>×</mo><msup><mn>10</mn><mn>7</mn></msup>"
    "<mo>+</mo><msqrt><mi>x</mi></msqrt></math>"
)
OFFICE_MATH = (
    "<oMath><r><t>2</t></r><f><num><r><t>1</t></r></num><den><r><t>4</t></r></den></f><r><t>×</t></r>"
    "<sSup><e><r><t>10</t></r></e><sup><r><t>7</t></r></sup></sSup>"
    "<r><t>+</t></r><rad><deg/><e><r><t>x</t></r></e></rad></oMath>"
)


def field(code):
    begin, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "end"))
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{end}"


@each(
    {
        "sym.docx": word(paragraph("Add 8 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "l")),
        "font.docx": word(paragraph("Add 8 ", run("m", 'rFonts w:ascii="Symbol"'), "l")),
        "field.docx": word(paragraph("Add 8 ", field(r' SYMBOL 109 \f "Symbol" \s 12 '), "l")),
        "font.rtf": rich_text(r"Add 8 {\f1 m}l"),
        "field.rtf": rich_text(r'Add 8 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt}}l'),
        "a.odt": opendocument(
            '<text><p>Add 8 <span style-name="T">m</span>l</p></text>', text_style("T", 'font-name="Symbol"')
        ),
        "face.html": 'Add 8 <font face="Symbol">m</font>l',
        "style.html": 'Add 8 <span style="font-family: Symbol">m</span>l',
        "a.xlsx": workbook([CellRichText("Add 8 ", TextBlock(InlineFont(rFont="Symbol"), "m"), "l")]),
        "a.tex": r"Add \SI{8}{\micro l}",
    }
)
def test_a_sign_in_the_symbol_font(name, data):
    assert read_one(data, name).text.replace("µ l", "µl") == "Add 8 µl"


def test_a_sign_that_cannot_be_told_is_reported():
    document = read_one(word(paragraph("Add 8 ", '<w:r><w:sym w:font="Marks" w:char="F041"/></w:r>')), "a.docx")
    assert document.text == "Add 8 \ufffd" and "symbol font" in document.warnings[0]


@each(
    {
        "a.docx": word(paragraph("Up to 10", run("-1", UP), run("2", UP), " bar")),
        "a.pptx": slide("Up to 10", ("-12", {"baseline": "30000"}), " bar"),
        "a.odt": opendocument(
            '<text><p>Up to 10<span style-name="T">-12</span> bar</p></text>',
            text_style("T", 'text-position="super 58%"'),
        ),
        "a.rtf": rich_text(r"Up to 10{\super -1}{\super 2} bar"),
        "tag.html": "Up to 10<sup>-12</sup> bar",
        "style.html": 'Up to 10<span style="vertical-align:super">-12</span> bar',
        "a.md": "Up to 10<sup>-12</sup> bar",
        "a.rst": r"Up to 10\ :sup:`-12` bar",
        "a.org": "Up to 10^{-12} bar",
        "a.adoc": "Up to 10^-12^ bar",
        "a.tex": "Up to $10^{-12}$ bar",
        "a.xml": "<article><p>Up to 10<sup>-12</sup> bar</p></article>",
        "a.xlsx": workbook([CellRichText("Up to 10", TextBlock(InlineFont(vertAlign="superscript"), "-12"), " bar")]),
    }
)
def test_a_power_stays_raised(name, data):
    assert read_one(data, name).text == "Up to 10⁻¹² bar"


@each(
    {
        "link.html": 'It costs 25<a class="footnote-ref" href="#n"><sup>3</sup></a> a day.',
        "a.epub": ebook('<p>It costs 25<a epub:type="noteref" href="#n">3</a> a day.</p>'),
        "a.xml": '<article><p>It costs 25<xref ref-type="fn">3</xref> a day.</p></article>',
    }
)
def test_a_notes_mark_does_not_join_its_figure(name, data):
    assert read_one(data, name).text == "It costs 25³ a day."


@pytest.mark.parametrize("mark", ['epub:type="pagebreak"', 'role="doc-pagebreak"'])
def test_a_page_mark_does_not_join_the_text(mark):
    assert read_one(ebook(f"<p>It seats <span {mark}>47</span>300.</p>"), "a.epub").text == "It seats 300."


@each(
    {
        "a.docx": word(paragraph(OFFICE_MATH)),
        "a.html": f"<p>{MATHML}</p>",
        "a.xml": f"<article><p><inline-formula>{MATHML}</inline-formula></p></article>",
        "a.odt": opendocument('<text><p><frame><object href="./Sum"/></frame></p></text>', Sum=MATHML),
        "a.tex": r"$2\frac{1}{4}\times10^7+\sqrt{x}$",
    }
)
def test_an_equation_keeps_its_structure(name, data):
    assert read_one(data, name).text == "2 1/4 ×10⁷+√x"


def in_xlsx(value, code):
    return workbook(["Site", "Sum"], ["Marl", value], B2={"number_format": code})


def in_xls(value, code):
    return old_workbook([["Site", "Sum"], ["Marl", value]], code)


def in_xml(value, code):
    return spreadsheet_2003(
        "<Row><Cell><Data>Site</Data></Cell><Cell><Data>Sum</Data></Cell></Row>"
        f'<Row><Cell><Data>Marl</Data></Cell><Cell StyleID="s"><Data Type="Number">{value}</Data></Cell></Row>',
        f"<Style ID='s'><NumberFormat Format='{code.replace('<', '&lt;')}'/></Style>",
    )


@pytest.mark.parametrize("make", [in_xlsx, in_xls, in_xml])
@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1234, r"#,##0\ _€", "1234"),
        (1234.5, r'_-* #,##0.00\ "€"_-;\-* #,##0.00\ "€"_-;_-* "-"??\ "€"_-;_-@_-', "1234.5 €"),
        (7300000, "#,##0,", "7300"),
        (7350000, '0.0,,"M"', "7.35M"),
        (1500, '[>=1000000]0.0,,"m";[>=1000]0.0,"k";0', "1.5k"),
        (85, "[$R$-416] #,##0", "R$ 85"),
        (85, "[$CHF-807] #,##0.00", "CHF 85"),
        (85, "[$-409]0", "85"),
        (12.5, '0.0" kg"', "12.5 kg"),
        (-85, "£#,##0;(£#,##0)", "-£85"),
        (-85, "0;0-", "-85"),
        (2.49, "0", "2.49"),
        (0.125, "0%", "12.5%"),
        (70315, "00-00-00", "07-03-15"),
        (5550100123, "[<=9999999]###-####;(###) ###-####", "(555) 010-0123"),
    ],
)
def test_a_number_has_its_formats_unit_and_scale_and_is_not_rounded(make, value, code, shown):
    assert rows(read_one(make(value, code), "a.xls")) == [f"Site: Marl | Sum: {shown}"]


@pytest.mark.parametrize("make", [in_xlsx, in_xls])
def test_a_duration_is_no_date(make):
    assert rows(read_one(make(1.25, "[h]:mm"), "a.xls")) == ["Site: Marl | Sum: 30:00:00"]


@pytest.mark.parametrize(
    ("styles", "shown"),
    [
        ('<number-style name="N"><number decimal-places="0"/></number-style>', "2490.5"),
        ('<number-style name="N"><number display-factor="1000"/><text> t</text></number-style>', "2.4905 t"),
        (
            '<number-style name="P"><number/><text> €</text></number-style><text-style name="N"><text-content/>'
            '<map condition="value()&gt;0" apply-style-name="P"/></text-style>',
            "2490.5 €",
        ),
    ],
)
def test_an_opendocument_number_is_the_stored_one(styles, shown):
    sheet = opendocument(
        "<spreadsheet><table><table-row><c>Site</c><c>Sum</c></table-row><table-row><c>Marl</c>"
        '<c style-name="C" value-type="float" value="2490.5"><p>2</p></c></table-row></table></spreadsheet>',
        styles + '<style name="C" data-style-name="N"/>',
    )
    assert rows(read_one(sheet, "a.ods")) == [f"Site: Marl | Sum: {shown}"]


@pytest.mark.parametrize("figure", ["1 200,50", "1\u202f200,50", "12.400", "1'200.50", "250.00-", "(250)", "R$ 85"])
def test_a_figure_stays_as_written_and_is_no_header(figure):
    plain = figure.replace("\u202f", " ")
    assert rows(read_one(f"Rope;{figure}\nTar;{figure}", "a.csv")) == [f"Rope | {plain}", f"Tar | {plain}"]


def test_a_strict_workbook_with_an_iso_date():
    def strict(_, text):
        text = text.replace("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml")
        text = text.replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")
        return text.replace('t="n"><v>777</v>', 't="d"><v>2024-03-05T00:00:00</v>')

    data = repacked(workbook(["Site", "Opened"], ["Marl", 777]), strict)
    assert rows(read_one(data, "a.xlsx")) == ["Site: Marl | Opened: 2024-03-05"]
