"""Articles and books in XML (JATS, DocBook, TEI and their like), read as the web page that they would make."""

from lxml import etree

from ingest.blocks import Parsed, Source
from ingest.dates import first_date
from ingest.formats.html import html_blocks, parse_html
from ingest.formats.package import Element, tag

_AS_HTML = {
    "p": "p para simpara ab l ref bibl biblioentry bibliomixed term def contrib aff attrib kwd-group keywordset",
    "div": "sec section sect1 sect2 sect3 sect4 chapter abstract fn footnote note caption fig table-wrap disp-formula"
    " boxed-text disp-quote blockquote def-item div body text",
    "li": "list-item listitem item li step",
    "ul": "list itemizedlist ul",
    "ol": "orderedlist procedure ol",
    "pre": "preformat programlisting screen code codeblock",
    "sup": "sup superscript",
    "sub": "sub subscript",
    "del": "strike del s",
    "table": "table informaltable",
    "tr": "tr row",
    "td": "td entry cell",
    "th": "th",
    "br": "break lb br",
    "script": "journal-meta permissions history counts article-id article-categories pub-date teiHeader indexterm"
    " custom-meta-group object-id style script metadata defs",
}
_HTML_NAME = {name: html for html, names in _AS_HTML.items() for name in names.split()}
_TITLES = ("title", "head")
_NOTES = ("fn", "footnote", "note")
# The parts of a name or a citation, which the file sets down without spaces.
_FIELDS = ("name", "string-name", "element-citation", "person-group", "author", "personname", "contrib", "kwd-group")


def is_prose(root: Element) -> bool:
    """It has paragraphs, or elements in the middle of its sentences."""
    if tag(root) == "svg" or next(root.iter("{*}p", "{*}para", "{*}simpara"), None) is not None:
        return True
    return any((element.tail or "").strip() for element in root.iterdescendants())


def read_prose(root: Element, source: Source) -> Parsed:
    front = root.find(".//{*}article-meta")
    if front is None:
        front = root.makeelement("none")
    title = root.find(".//{*}title-group/{*}article-title")
    title = root.find(".//{*}titleStmt/{*}title") if title is None else title
    authors = tuple(
        f"{name.findtext('{*}given-names') or ''} {name.findtext('{*}surname') or ''}".strip()
        for name in front.iterfind(".//{*}contrib/{*}name")
    )
    day = "-".join(
        text.zfill(2) for part in ("year", "month", "day") if (text := front.findtext(f"{{*}}pub-date/{{*}}{part}"))
    )
    doi = front.findtext("{*}article-id[@pub-id-type='doi']")
    heading = "" if title is None else "".join(title.itertext())
    _to_html(root, title)
    return Parsed(
        html_blocks(parse_html(etree.tostring(root, encoding="unicode", method="html")), source, whole=True),
        title=heading,
        date=first_date(day),
        stored_authors=authors,
        fields={"doi": doi} if doi else {},
    )


def _to_html(root: Element, title: Element) -> None:
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for choice in root.iter("{*}alternatives"):
        choice[:] = choice.findall("{*}math") or choice.findall("{*}table") or choice[:1]
    for note in list(root.iter(*(f"{{*}}{name}" for name in _NOTES))):
        _move_after_paragraph(note)
    names = [(element, _html_name(element, title)) for element in root.iter("*")]
    for element, name in names:
        if name != "sup" and tag(element) == "label":
            element.tail = f" {element.tail or ''}"
        if element is not root and tag(element.getparent()) in _FIELDS and not element.tail:
            element.tail = " "
    for element, name in names:
        if rows := element.get("morerows") or (element.get("rows") if name == "td" else None):
            element.set("rowspan", str(int(rows) + ("morerows" in element.attrib)) if rows.isdecimal() else "1")
        element.tag = name
    etree.cleanup_namespaces(root)


def _move_after_paragraph(note: Element) -> None:
    if (paragraph := next(note.iterancestors("{*}p", "{*}para", "{*}simpara"), None)) is not None:
        place = note.makeelement("span")
        place.tail, note.tail = note.tail, None
        note.getparent().replace(note, place)
        paragraph.append(note)


def _html_name(element: Element, title: Element) -> str:
    name = tag(element)
    look = " ".join(element.get(key, "") for key in ("rend", "rendition", "role", "revisionflag", "ref-type"))
    if name == "math" or next(element.iterancestors("{*}math"), None) is not None:
        return name
    if "strike" in look or "deleted" in look or "line-through" in look:
        return "del"
    is_mark = name == "xref" and "fn" in look and element.find("{*}sup") is None
    if is_mark or (name == "hi" and "sup" in look):
        return "sup"
    if name == "hi" and "sub" in look:
        return "sub"
    if name == "xref" and "".join(element.itertext())[:1].isdigit() and _follows_digit(element):
        return "sup"
    if element is title:
        return "h1"
    if name in _TITLES and element.getparent() is not None and tag(element.getparent()) not in ("caption", "table"):
        return f"h{min(6, max(1, sum(1 for _ in element.iterancestors()) - 1))}"
    if name == "ref" and tag(element.getparent()) != "ref-list":
        return "span"
    return _HTML_NAME.get(name, "span")


def _follows_digit(element: Element) -> bool:
    previous = element.getprevious()
    return bool(((element.getparent().text if previous is None else previous.tail) or "")[-1:].isdigit())
