"""Word documents, as they read with every tracked change accepted.

The XML is walked directly: python-docx leaves out insertions, footnotes, text boxes, content controls and numbering.
"""

import re
from collections.abc import Iterator

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source
from ingest.document import Place, Role, Unreadable
from ingest.formats.charts import drawing_blocks
from ingest.formats.choices import spell_out
from ingest.formats.embedded import embedded_files, merged_blocks, warn_of_pictures
from ingest.formats.grid import is_figure, table_blocks
from ingest.formats.package import Element, Package, attribute, stored_properties, tag
from ingest.formats.word_numbering import Numbering, setting
from ingest.formats.word_runs import NOTES, Runs, is_on

_LONGEST_BOLD_HEADING = 80
# Below Word's nine outline levels.
_BOLD_HEADING_LEVEL = 10


def read(source: Source) -> Parsed:
    package = Package(source)
    main = next(iter(package.related_of_kind("", "officeDocument")), "word/document.xml")
    if (body := package.xml(main).find("{*}body")) is None:
        raise Unreadable("is damaged: its main text is missing")
    if body.xpath("count(.//*[local-name()='p'])") > source.limits.paragraphs:
        raise Unreadable(f"has more than {source.limits.paragraphs:,} paragraphs; split it into parts")
    reader = _Reader(package, main, body)
    blocks = spell_out(reader.blocks(body))
    margins = [text for kind in ("header", "footer") for text in reader.margin_texts(kind)]
    blocks += [Paragraph(text, "boilerplate") for text in dict.fromkeys(margins)] if blocks else []
    warn_of_pictures(source, body.iter("{*}extent"))
    properties = stored_properties(package.xml("docProps/core.xml"))
    return Parsed(blocks, title=reader.title, attachments=embedded_files(package, [main]), **properties)


class _Reader:
    def __init__(self, package: Package, main: str, body: Element) -> None:
        self._package, self._main = package, main
        self._styles = {attribute(style, "styleId"): style for style in self._part("styles").iter("{*}style")}
        self._numbering = Numbering(self._part("numbering"))
        self._notes = {(kind, attribute(note, "id")): note for kind in NOTES for note in self._part(f"{kind}s")}
        self._runs = Runs(self._styles, package.source)
        self._counts = dict.fromkeys(NOTES, 0)
        # Word notes where it last broke the pages. Files from other programs have no pages to give.
        self._page = 1 if body.find(".//{*}lastRenderedPageBreak") is not None else None
        self._caption = ""
        self.title = ""

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in _children(parent, "p", "tbl", "altChunk"):
            if tag(child) == "altChunk":
                yield from merged_blocks(self._package, self._main, attribute(child, "id"))
            elif len(child):
                yield from self._paragraph(child) if tag(child) == "p" else self._table(child)
                yield from self._cited_notes()

    def margin_texts(self, kind: str) -> Iterator[str]:
        for part in self._package.related_of_kind(self._main, kind):
            text = self._all_text(self._package.xml(part)).strip()
            if not re.fullmatch(r"(?:page|of|[\W\d])*+", text, re.I):
                yield text

    def _part(self, kind: str) -> Element:
        return self._package.xml(next(iter(self._package.related_of_kind(self._main, kind)), ""))

    def _inherited(self, paragraph: Element, path: str) -> str:
        value, style = setting(paragraph, path), self._styles.get(setting(paragraph, "pPr/pStyle"))
        for _ in self._styles:  # bounded, in case two styles are based on each other
            if value or style is None:
                break
            value, style = setting(style, path), self._styles.get(setting(style, "basedOn"))
        return value

    def _numbered_text(self, paragraph: Element) -> str:
        text = self._runs.text(paragraph).strip()
        if text and (list_id := self._inherited(paragraph, "pPr/numPr/numId")):
            depth = int(self._inherited(paragraph, "pPr/numPr/ilvl") or 0)
            # Each of the built-in styles is a list of its own, with one level.
            is_nested = bool(re.fullmatch(r"list bullet [2-5]", self._style_name(paragraph)))
            return self._numbering.next_label(list_id, depth, is_nested) + text
        return text

    def _style_name(self, paragraph: Element) -> str:
        return setting(self._styles.get(setting(paragraph, "pPr/pStyle")), "name").lower()

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        marks = [tag(mark) for mark in paragraph.iter("{*}t", "{*}lastRenderedPageBreak")]
        at = Place(page=self._page and self._page + (marks[:1] == ["lastRenderedPageBreak"]))
        self._page = self._page and self._page + marks.count("lastRenderedPageBreak")
        style = self._style_name(paragraph)
        if text := self._numbered_text(paragraph):
            self._caption = text if style == "caption" or re.match(r"Table \d", text) else ""
            if style == "title":
                self.title = self.title or text
            if (level := self._level(paragraph, style, text)) is not None:
                yield Heading(text, level, at)
            else:
                role: Role = "contents" if re.fullmatch(r"toc \d", style) else "body"
                yield Paragraph(text, "bibliography" if "bibliography" in style else role, at)
        for box in _children(paragraph, "txbxContent"):
            yield from self.blocks(box)
        yield from drawing_blocks(self._package, self._main, paragraph, at)

    def _level(self, paragraph: Element, style: str, text: str) -> int | None:
        if style == "title":
            return 0
        if len(text) > 2 * _LONGEST_BOLD_HEADING or (text.endswith(".") and len(text) > _LONGEST_BOLD_HEADING):
            return None  # contracts set whole clauses in heading styles
        if named := re.fullmatch(r"heading (\d)", style):
            return int(named[1])
        if (outline := self._inherited(paragraph, "pPr/outlineLvl")) not in ("", "9"):
            return int(outline) + 1
        is_label = len(text) <= _LONGEST_BOLD_HEADING and not re.search(r"[.,;!]$|: |\n|^[-–] |\d$", text)
        return _BOLD_HEADING_LEVEL if is_label and not self._caption and _is_bold(paragraph) else None

    def _table(self, table: Element) -> Iterator[Block]:
        at = Place(page=self._page)
        grid: list[list[str]] = []
        rows = [row for row in _children(table, "tr") if row.find("{*}trPr/{*}del") is None]
        for row in rows:
            cells = [""] * int(setting(row, "trPr/gridBefore", "0"))
            for cell in _children(row, "tc"):
                text = self._all_text(cell) if cell.find("{*}tcPr/{*}cellDel") is None else ""
                merge = cell.find("{*}tcPr/{*}vMerge")
                if merge is not None and attribute(merge, "val") != "restart" and grid:
                    above = "".join(grid[-1][len(cells) : len(cells) + 1])
                    text = "" if is_figure(above) else above
                cells += [text, *[""] * (min(int(setting(cell, "tcPr/gridSpan", "1")), 63) - 1)]
            grid.append(cells)
            if self._page and row.find(".//{*}lastRenderedPageBreak") is not None:
                self._page += 1
        has_header = bool(rows) and (rows[0].find("{*}trPr/{*}tblHeader") is not None or _is_bold(rows[0]))
        yield from table_blocks(grid, at, self._caption, has_header)
        self._caption = ""
        yield from drawing_blocks(self._package, self._main, table, at)

    def _cited_notes(self) -> Iterator[Block]:
        """Straight after the paragraph that cites them, whose meaning they often change."""
        cited, self._runs.cited = self._runs.cited, []
        for kind, identifier in cited:
            if (note := self._notes.pop((kind, identifier), None)) is not None:
                self._counts[kind] += 1
                label = f"by {attribute(note, 'author')}" if kind == "comment" else self._counts[kind]
                if text := self._all_text(note):
                    yield Paragraph(f"{NOTES[kind]} {label}: {text}", at=Place(page=self._page))

    def _all_text(self, parent: Element) -> str:
        texts = []
        for paragraph in _children(parent, "p"):
            texts += [self._numbered_text(paragraph), *map(self._all_text, _children(paragraph, "txbxContent"))]
        return "\n".join(filter(None, texts))


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """The nearest descendants of these names, through content controls and insertions."""
    for child in parent:
        if tag(child) in names:
            yield child
        elif tag(child) not in ("del", "moveFrom", "Fallback", "pPr", "rPr"):
            yield from _children(child, *names)


def _is_bold(element: Element) -> bool:
    runs = [run for run in element.iter("{*}r") if (run.findtext("{*}t") or "").strip()]
    return bool(runs) and all(is_on(run.find("{*}rPr/{*}b")) for run in runs)
