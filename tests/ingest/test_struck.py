"""Text that no longer holds is left out, in every format that can mark it."""

import pytest
from compressed_rtf import compress
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from tests.ingest.makers import each, mail, outlook, read_one, rows, strings, texts, word
from tests.ingest.office_makers import (
    ebook,
    old_workbook,
    opendocument,
    paragraph,
    rich_text,
    run,
    slide,
    spreadsheet_2003,
    text_style,
    workbook,
)

NOW = "The toll is 9 crowns."
FLATTENED = "The toll is 7 9 crowns. " + "Boats pay it at the lock before they go through. " * 3


def toll(old):
    return f"The toll is {old}9 crowns."


def in_word(old, **parts):
    return word(paragraph("The toll is ", old, "9 crowns."), **parts)


def in_odt(properties):
    return opendocument(
        "<text><p>" + toll('<span style-name="T">7</span>') + "</p></text>", text_style("T", properties)
    )


def mail_in_two_forms():
    message = mail(FLATTENED)
    message.add_alternative(f"<p>{toll('<s>7</s>')}</p>", "html")
    return message.as_bytes()


@each(
    {
        "single.docx": in_word(run("7", "strike")),
        "double.docx": in_word(run("7", "dstrike")),
        "hidden.docx": in_word(run("7", "vanish")),
        "moved.docx": in_word(f"<w:moveFrom>{run('7')}</w:moveFrom>"),
        "style.docx": in_word(
            run("7", 'rStyle w:val="B"'),
            styles='<w:style w:styleId="A"><w:rPr><w:strike/></w:rPr></w:style>'
            '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>',
        ),
        "word-2003.xml": '<w:wordDocument xmlns:w="w"><w:body>'
        + paragraph("The toll is ", f'<annotation type="Word.Deletion">{run("7")}</annotation>', "9 crowns.")
        + "</w:body></w:wordDocument>",
        "a.pptx": slide("The toll is ", ("7", {"strike": "sngStrike"}), "9 crowns."),
        "style.odt": in_odt('text-line-through-style="solid"'),
        "type.odt": in_odt('text-line-through-type="single"'),
        "group.rtf": rich_text(toll(r"{\strike 7}")),
        "switch.rtf": rich_text(toll(r"\strike 7\strike0 ")),
        "double.rtf": rich_text(toll(r"{\striked1 7}")),
        "tracked.rtf": rich_text(toll(r"{\deleted\revauthdel1 7}")),
        "s.html": toll("<s>7</s>"),
        "del.html": toll("<del><b>7</b></del>"),
        "inline.html": toll('<span style="text-decoration: line-through">7</span>'),
        "sheet.html": "<style>p .was { text-decoration-line: line-through }</style><p>" + toll("<i class=was>7</i>"),
        "a.epub": ebook(
            '<link rel="stylesheet" href="css"/><p>' + toll('<i class="was">7</i>'),
            css=".was{text-decoration:line-through}",
        ),
        "tildes.md": toll("~~7~~ "),
        "tag.md": toll("<del>7</del>"),
        "critic.md": toll("{--7--}"),
        "comment.md": toll("<!-- 7 -->"),
        "a.org": "# It was 6.\n" + toll("+7+ ") + "\n* COMMENT Draft\nIt is 8.",
        "a.adoc": "// It was 6.\n" + toll("[.line-through]#7# "),
        "role.rst": toll(":del:`7` "),
        "pandoc.rst": toll("[STRIKEOUT:7] "),
        "overstruck.txt": toll("7\u0336 "),
        "ulem.tex": r"\pdfstringdefDisableCommands{\renewcommand{\sout}{}}\begin{document}"
        + toll(r"\sout{7}")
        + r"\end{document}",
        "comment.tex": "% It was 6.\n" + toll("% 7\n"),
        "switched-off.tex": toll(r"\iffalse 7 \fi ") + "\n\\begin{comment}\nIt is 8.\n\\end{comment}",
        "changes.tex": r"The toll is \replaced{9}{7} crowns.",
        "jats.xml": f"<article><body><p>{toll('<strike>7</strike>')}</p></body></article>",
        "tei.xml": "<TEI><text><p>" + toll('<hi rendition="simple:strikethrough">7</hi>') + "</p></text></TEI>",
        "a.eml": mail_in_two_forms(),
        "html.msg": outlook(**strings(p1000=FLATTENED, p1013=toll("<strike>7</strike>"))),
        "rtf.msg": outlook(
            **strings(p1000=FLATTENED), **{"__substg1.0_10090102": compress(rich_text(toll(r"{\strike 7}")).encode())}
        ),
    }
)
def test_only_what_stands_is_read(name, data):
    assert texts(read_one(data, name), "body") == [NOW]


@each(
    {
        "cell.xlsx": workbook(["Lock", "Was", "Toll"], ["Marl", 7, 9], B2={"font": Font(strike=True)}),
        "run.xlsx": workbook(["Lock", "Toll"], ["Marl", CellRichText(TextBlock(InlineFont(strike=True), "7"), "9")]),
        "a.xls": old_workbook([["Lock", "Was", "Toll"], ["Marl", (7,), 9]]),
        "xml.xls": spreadsheet_2003(
            "<Row><Cell><Data>Lock</Data></Cell><Cell><Data>Toll</Data></Cell></Row>"
            "<Row><Cell><Data>Marl</Data></Cell><Cell><Data><S>7</S>9</Data></Cell></Row>"
        ),
        "a.ods": opendocument(
            "<spreadsheet><table><table-row><c>Lock</c><c>Was</c><c>Toll</c></table-row><table-row><c>Marl</c>"
            '<c style-name="T" value-type="float" value="7"><p>7</p></c><c>9</c></table-row></table></spreadsheet>',
            text_style("T", 'text-line-through-style="solid"'),
        ),
        "a.md": "| Lock | Toll |\n|-|-|\n| Marl | ~~7~~ 9 |",
        "a.html": "<table><tr><th>Lock<th>Toll<tr><td>Marl<td>9<tr style='text-decoration:line-through'><td>Ness<td>7",
    }
)
def test_a_struck_cell_is_not_read(name, data):
    assert rows(read_one(data, name)) == ["Lock: Marl | Toll: 9"]


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.docx", word(paragraph(run("It holds.", 'strike w:val="0"'))), "It holds."),
        ("a.md", "From ~5 to ~10, or `~~so~~`.", "From ~5 to ~10, or ~~so~~."),
        ("a.org", "Add 1 + 2 + 3 in C++ or C++.", "Add 1 + 2 + 3 in C++ or C++."),
        ("a.tex", r"It rose by 5\% a year.", "It rose by 5% a year."),
    ],
)
def test_what_only_looks_struck_stays(name, data, text):
    assert read_one(data, name).text == text
