"""The main text of a web page, with its headings, lists and tables.

Only what the markup calls navigation, or what is nearly all links, is set aside. Extractors that score blocks also drop
short paragraphs and tables, which on an intranet page are often the point.
"""

import re
from contextlib import suppress

import lxml.html
from lxml.etree import ParserError

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source, bullet
from ingest.dates import first_date
from ingest.document import Role
from ingest.formats.choices import spell_out
from ingest.formats.grid import is_figure, table_blocks
from ingest.formats.html_marks import apply_marks
from ingest.formats.package import Element
from ingest.formats.symbols import UNKNOWN, UNKNOWN_SIGN

_CHARSET = re.compile(
    rb"<meta[^>]{0,200}?charset\s*=\s*[\"']?\s*([\w-]+)|<\?xml[^>]{0,60}?encoding=[\"']([\w-]+)", re.I
)
_NEVER = frozenset(
    {"head", "title", "script", "style", "noscript", "noframes", "template", "svg", "iframe", "nav", "rt"}
)
_BLOCKS = re.compile(
    "p|div|section|article|main|aside|header|footer|ul|ol|li|dl|dt|dd|blockquote|figure|figcaption|address|details"
    "|summary|hr|form|fieldset|legend|center|table|caption|tr|td|th|pre|h[1-6]|body"
)
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "search", "dialog", "menu")
_FURNITURE_NAME = re.compile(
    r"(?:(?:site|page|main|top|global|left|right)[-_]?)?(?:nav(?:bar|igation|box)?|menu|sidebar|footer|breadcrumbs?"
    r"|cookies?(?:[-_]\w+)*|consent|comments|share|sharing|social|advert\w*|ads?|skip[-_]link|mw-editsection|sr-only)",
    re.I,
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_OPENERS = "//@aria-controls | //@data-target | //@data-bs-target | //a/@href[starts-with(., '#')]"
_FOLDED_NAME = re.compile(r"accordion|collaps|faq|answer|spoiler|\btab(?:s\b|\b|[-_]?(?:pane|content))|\bpanel\b", re.I)
# A block with this share of its letters in links, and several of them, is a menu.
_MENU_SHARE = 0.8
_MENU_LINKS = 3
_WIDEST_SPAN = 100
_TITLE_BUTTON = (
    "self::*[(@aria-expanded and not(@aria-haspopup)) or @role='tab' or contains(., '?')"
    " or parent::h2 or parent::h3 or parent::h4 or parent::h5 or parent::dt]"
)


def read(source: Source) -> Parsed:
    declared = _CHARSET.search(source.data[:4096])
    root = parse_html(source.text(declared[declared.lastindex or 1].decode() if declared else None))
    meta = {(tag.get("name") or tag.get("property") or "").lower(): tag.get("content", "") for tag in root.iter("meta")}
    dates = (meta.get(name) for name in ("article:published_time", "citation_publication_date", "dc.date", "date"))
    stamps = (stamp.get("datetime") for stamp in _main(root).iter("time"))
    stored_title = meta.get("citation_title") or meta.get("og:title") or root.findtext(".//title") or ""
    return Parsed(
        html_blocks(root, source),
        stored_title=stored_title,
        stored_authors=tuple(filter(None, [meta.get("author") or meta.get("citation_author")])),
        stored_date=first_date(next(filter(None, (*dates, *stamps)), "")),
    )


def parse_html(text: str) -> Element:
    # Text after a stray closing tag would be dropped, and the parser must not decode a second time.
    text = re.sub(r"</(?:html|body)\s*>|\x00", "", text, flags=re.I)
    text = re.sub(r"<(title|script|style|a|span|div|s|del|textarea)\b([^<>]*)/>", r"<\1\2></\1>", text)
    with suppress(ParserError):  # nothing but white space or comments
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        return lxml.html.document_fromstring(text.encode("utf-8", "replace"), parser)
    return lxml.html.Element("html")


def html_blocks(root: Element, source: Source, *, whole: bool = False, style_sheet: str = "") -> list[Block]:
    """`whole` is for mail and e-books, which have no page around their text."""
    undecoded = root.text_content().count(UNKNOWN)
    apply_marks(root, style_sheet)
    if root.text_content().count(UNKNOWN) > undecoded:
        source.warn(UNKNOWN_SIGN)
    _unfold(root)
    main = root if whole else _main(root)
    walker = _Walker(main, whole)
    if main is not root and main.find(".//h1") is None and (title := root.find(".//h1")) is not None:
        walker.blocks += [] if title.find("a") is not None else [Heading(_words(title))]
    walker.walk(main)
    walker.flush()
    return spell_out(walker.blocks)


def _unfold(root: Element) -> None:
    """Tabs and folded answers are hidden only until they are clicked. Other hidden text stays so."""
    opened = {name.lstrip("#") for names in root.xpath(_OPENERS) for name in names.split()}
    for element in root.xpath("//*[@hidden or contains(@style, 'none') or contains(@style, 'hidden')]"):
        above = element.getprevious()
        names = " ".join(one.get("class", "") for one in (element, element.getparent()) if one is not None)
        if (
            element.get("id") in opened
            or element.get("hidden") == "until-found"
            or element.get("role") in ("tabpanel", "region")
            or _FOLDED_NAME.search(names)
            or (above is not None and above.xpath("descendant-or-self::*[@aria-expanded or @onclick or self::button]"))
        ):
            element.attrib.pop("hidden", None)
            element.set("style", _HIDDEN.sub("", element.get("style", "")))


def _main(root: Element) -> Element:
    for query in ("//main | //*[@role='main']", "//article[not(ancestor::article)]"):
        found = root.xpath(query)
        if len(found) == 1 and (query.startswith("//main") or 2 * _letters(found[0]) > _letters(root)):
            return found[0] if _letters(found[0]) else root
    return root


def _letters(element: Element) -> int:
    return sum(len(text.strip()) for text in element.xpath(".//text()[not(parent::script or parent::style)]"))


def _words(element: Element) -> str:
    walker = _Walker(element, whole=True)
    walker.children(element)
    walker.flush()
    texts = (block.text if isinstance(block, Heading | Paragraph) else "" for block in walker.blocks)
    return " ".join(" ".join(texts).split()).rstrip("¶ ")


class _Walker:
    def __init__(self, main: Element, whole: bool) -> None:
        self.blocks: list[Block] = []
        self._main, self._whole = main, whole
        self._size = 0 if whole else _letters(main)
        self._pieces: list[str] = []
        self._marker = ""
        self._next_numbers: dict[Element, int] = {}
        self._role: Role = "body"

    def walk(self, element: Element) -> None:
        name = element.tag
        if not isinstance(name, str) or (element is not self._main and self._is_furniture(element)):
            return
        if name == "br":
            self._pieces.append("\n")
        elif name == "button":
            # It counts where it is the question of a folded answer, or the name of a tab.
            if element.xpath(_TITLE_BUTTON):
                self._pieces.append(f" {_words(element)} ")
        elif _BLOCKS.fullmatch(name):
            self.flush()
            self._block(element)
        else:
            self.children(element)

    def children(self, element: Element) -> None:
        self._pieces.append(re.sub(r"\s+", " ", element.text or ""))
        for child in element:
            self.walk(child)
            self._pieces.append(re.sub(r"\s+", " ", child.tail or ""))

    def flush(self) -> None:
        if text := "".join(self._pieces).replace("\u200b", "").strip():
            self.blocks.append(Paragraph(self._marker + text, self._role))
            self._marker = ""
        self._pieces = []

    def _block(self, element: Element) -> None:
        name, outer = element.tag, self._role
        if name[0] == "h" and name[1:].isdigit():
            self.blocks.append(Heading(_words(element), int(name[1])))
        elif name == "pre":
            for line_break in element.iter("br"):
                line_break.tail = f"\n{line_break.tail or ''}"
            self.blocks.append(Paragraph(element.text_content(), "code" if outer == "body" else outer))
        elif name == "table" and _holds_data(element):
            self.blocks += _table(element)
        else:
            if name == "li":
                self._marker = self._list_marker(element)
            if (name == "blockquote" and element.get("type") == "cite") or "gmail_quote" in element.get("class", ""):
                self._role = "quoted"
            elif not self._whole and self._is_menu(element):
                self._role = "boilerplate"
            self.children(element)
            self.flush()
            self._role, self._marker = outer, "" if name == "li" else self._marker

    def _list_marker(self, item: Element) -> str:
        parent = item.getparent()
        if parent.tag != "ol":
            # Editors also put the inner list straight into the outer one, with no item around it.
            return bullet(next(parent.iterancestors("li", "ul", "ol"), None) is not None)
        stated = item.get("value") or ("" if parent in self._next_numbers else parent.get("start", ""))
        number = int(stated) if stated.isdecimal() else self._next_numbers.get(parent, 1)
        self._next_numbers[parent] = number + 1
        return f"{number}. "

    def _is_furniture(self, element: Element) -> bool:
        if element.tag in _NEVER or element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
            return True
        if self._whole:
            return False
        names = f"{element.get('class', '')} {element.get('id', '')}".split()
        is_named = element.get("role") in _FURNITURE_ROLES or any(map(_FURNITURE_NAME.fullmatch, names))
        if element.tag in ("header", "footer") and self._main.tag == "html":
            is_named = is_named or not element.xpath("ancestor::article | ancestor::section | .//h1")
        # Themes put such names on the wrapper of the whole page, too.
        return is_named and element.tag not in ("td", "th", "p", "section") and 2 * _letters(element) < self._size

    def _is_menu(self, element: Element) -> bool:
        if (
            element.tag not in ("ul", "div", "p", "td", "aside")
            or len(links := element.findall(".//a[@href]")) < _MENU_LINKS
        ):
            return False
        letters = _letters(element)
        return sum(map(_letters, links)) >= _MENU_SHARE * letters and 2 * letters < self._size


def _holds_data(table: Element) -> bool:
    """Old pages and newsletters use tables for layout."""
    return table.get("role") != "presentation" and not table.xpath(".//table | .//h1 | .//h2 | .//td[count(p) > 3]")


def _table(table: Element) -> list[Block]:
    grid: list[list[str]] = []
    carried: dict[int, tuple[str, int]] = {}
    rows = table.xpath(".//tr[not(parent::tfoot)]") + table.xpath("tfoot/tr")
    for row in rows:
        cells = {column: text for column, (text, _) in carried.items()}
        carried = {column: (text, left - 1) for column, (text, left) in carried.items() if left > 1}
        column = 0
        for cell in row.xpath("td | th"):
            while column in cells:
                column += 1
            text, down = _words(cell), _span(cell, "rowspan")
            for offset in range(_span(cell, "colspan")):
                cells[column] = "" if offset else text
                if down > 1:
                    carried[column] = ("" if is_figure(text) and cell.tag == "td" else cells[column], down - 1)
                column += 1
        grid.append([cells.get(at, "") for at in range(max(cells, default=-1) + 1)])
    caption = table.find("caption")
    title = _words(caption) if caption is not None else ""
    labelled = [row for row in rows if row.xpath("*[1][self::th]") and row.xpath("td")]
    if rows and len(labelled) == len(rows) and all(len(row) == 2 for row in grid):
        grid = [[f"{label.rstrip(':')}:", value] for label, value in grid]
    return [Paragraph(title), *table_blocks(grid, caption=title, has_header=bool(rows) and not rows[0].xpath("td"))]


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "1").strip()
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1
