"""A Word document, with headings, lists, tables and footnotes that Word knows as such."""

import io
import re
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from workstation.core.plain import one_line
from workstation.report.exports.citing import Footnote, byline, footnotes, link_to, references
from workstation.report.markdown import describe_source
from workstation.runs.result import Line, Run, Section

NOT_IN_XML = re.compile("[\ufffe\uffff]")
_RAISED = '<w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>'
# In inches.
_WIDTH, _LABELS = 6.0, 1.8


def render(run: Run) -> bytes:
    document = _blank(run)
    notes: list[Footnote] = []
    document.add_heading(_text(run.question), 0)
    document.add_paragraph(_text(byline(run)), "Subtitle")
    for section in run.sections:
        document.add_heading(_text(section.title), 1)
        for line, paragraph in zip(section.lines, _paragraphs(document, section), strict=True):
            _write(paragraph, line, footnotes(run, line), notes, labelled=section.style != "table")
    if cited := references(run):
        document.add_heading("References", 1)
    for source in cited:
        paragraph = document.add_paragraph(f"{_text(describe_source(source))} ", "Bibliography")
        if link := link_to(source):
            paragraph._p.append(parse_xml(_hyperlink(document.part, link)))
    _add_footnotes(document, notes)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _blank(run: Run) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = one_line(_text(run.question), 250), "", ""
    about.created = about.modified = datetime.now(UTC)
    styles = document.styles
    styles["Title"].font.size = Pt(18)
    styles.add_style("Footnote Reference", WD_STYLE_TYPE.CHARACTER, builtin=True).font.superscript = True
    link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True).font
    link.underline, link.color.rgb = True, RGBColor(0x14, 0x57, 0xA8)
    note = styles.add_style("Footnote Text", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
    note.base_style, note.font.size, note.paragraph_format.space_after = styles["Normal"], Pt(9), Pt(2)
    entry = styles.add_style("Bibliography", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
    entry.base_style = styles["Normal"]
    entry.paragraph_format.left_indent, entry.paragraph_format.first_line_indent = Inches(0.3), Inches(-0.3)
    return document


def _paragraphs(document: Document, section: Section) -> list[Paragraph]:
    """An empty paragraph for each line. In a table, the labels are already in the first column."""
    if section.style == "prose":
        return [document.add_paragraph()] * len(section.lines)
    if section.style != "table":
        style = "List Bullet" if section.style == "bullets" else None
        return [document.add_paragraph(style=style) for _ in section.lines]
    table = document.add_table(0, len(section.columns), "Light List Accent 1")
    table.autofit, texts = False, len(section.columns) - 1
    labels = _LABELS / min(texts, 2)
    for n, column in enumerate(table.columns):
        column.width = Inches((_WIDTH - labels) / texts if n else labels)
    head = table.add_row()
    head._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {nsdecls('w')}/>"))
    for cell, title in zip(head.cells, section.columns, strict=True):
        cell.text = _text(title)
    paragraphs = []
    for row in section.rows:
        label, *cells = table.add_row().cells
        label.text = _text(row[0].label)
        paragraphs += [cell.paragraphs[0] for cell in cells]
    return paragraphs


def _write(paragraph: Paragraph, line: Line, own: list[Footnote], notes: list[Footnote], *, labelled: bool) -> None:
    if paragraph.runs:
        paragraph.add_run(" ")
    if labelled and line.label:
        paragraph.add_run(_text(line.label) + " " * bool(line.text), "Strong")
    paragraph.add_run(f"“{_text(line.text)}”" if line.quoted else _text(line.text))
    for index, note in enumerate(own):
        if index:
            paragraph.add_run(",", "Footnote Reference")
        notes.append(note)
        paragraph._p.append(parse_xml(f'<w:r {nsdecls("w")}>{_RAISED}<w:footnoteReference w:id="{len(notes)}"/></w:r>'))
    if line.note:
        paragraph.add_run(f" ({_text(line.note)})", "Emphasis")


def _add_footnotes(document: Document, notes: list[Footnote]) -> None:
    """python-docx has no footnotes, so their part is written here."""
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, package=document.part.package)
    entries = [
        f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
        for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
    ]
    for number, note in enumerate(notes, 1):
        words = escape(_text(f"“{note.quote}” {note.reference}" if note.quote else note.reference))
        entries.append(
            f'<w:footnote w:id="{number}"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>'
            f'<w:r>{_RAISED}<w:footnoteRef/></w:r><w:r><w:t xml:space="preserve"> {words} </w:t></w:r>'
            f"{_hyperlink(part, note.link) if note.link else ''}</w:p></w:footnote>"
        )
    declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
    part._blob = f"{declaration}<w:footnotes {nsdecls('w', 'r')}>{''.join(entries)}</w:footnotes>".encode()
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)


def _hyperlink(part: Part, address: str) -> str:
    target = part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    label = '<w:r><w:rPr><w:rStyle w:val="Hyperlink"/></w:rPr><w:t>Open</w:t></w:r>'
    return f'<w:hyperlink {nsdecls("w", "r")} r:id="{target}">{label}</w:hyperlink>'


def _text(text: str) -> str:
    return NOT_IN_XML.sub("", one_line(text))
