"""Rewrites what a web page says by its styling, its equations and its form controls as plain text in its tree."""

import re
from collections.abc import Iterator

import tinycss2
from cssselect import SelectorError
from lxml.cssselect import CSSSelector

from ingest.formats.choices import EMPTY, TICKED
from ingest.formats.equations import mathml
from ingest.formats.package import Element
from ingest.formats.symbols import in_font, is_symbol_font
from ingest.superscripts import subscript, superscript

_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.I)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.I)
_FONT = re.compile(r"(?<![-\w])font-family\s*:\s*([^;]+)", re.I)
# The names that common style sheets and editors give it. Linked style sheets are never fetched.
_STRUCK_CLASS = re.compile(r"(?:^|\s)(?:(?:text-decoration-)?line-through|strike(?:-?through|out)?)(?:\s|$)")
_PAGE_MARK = re.compile(r"\b(?:doc-)?pagebreak\b|\bpagenum\b")
_NOTE_MARK = re.compile(r"\b(?:doc-)?noteref\b|\bfootnote-?ref(?:erence)?\b", re.I)
_NO_VALUE = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")
# Each rule is tried on the whole page.
_MOST_RULES = 200


def apply_marks(root: Element, style_sheet: str = "") -> None:
    _inline_styles(root, style_sheet + "".join(style.text or "" for style in root.iter("style")))
    # Inner elements first, so that an outer one finds their final text.
    for element in reversed(list(root.iter("*"))):
        if (text := _rewritten(element)) is not None:
            element.text = text
            del element[:]
            if element.tag in ("select", "textarea", "input"):
                element.tag = "span"
        elif is_symbol_font(font := _font(element)):
            element.text = in_font(element.text or "", font)
            for inner in element.iterdescendants():
                inner.text = inner.text if _font(inner) else in_font(inner.text or "", font)
                inner.tail = in_font(inner.tail or "", font)


def _font(element: Element) -> str:
    return str(found[1] if (found := _FONT.search(element.get("style", ""))) else element.get("face", ""))


def _rewritten(element: Element) -> str | None:
    name, style, classes = element.tag.rpartition(":")[2], element.get("style", ""), element.get("class", "")
    if name in ("s", "strike", "del") or _STRUCK.search(style) or _STRUCK_CLASS.search(classes):
        return ""
    kind = f"{element.get('epub:type', '')} {element.get('role', '')} {classes}"
    if _PAGE_MARK.search(kind) and len(element.text_content()) < 16:
        return ""
    if "katex-html" in classes:
        return ""  # the drawing of an equation that is also there as MathML
    if name == "math":
        return mathml(element) if len(element) else None
    if name == "sup" or _RAISED.search(style) or (_NOTE_MARK.search(kind) and len(element.text_content()) < 6):
        return superscript(element.text_content())
    if name == "sub":
        previous = element.getprevious()
        before = element.getparent().text if previous is None else previous.tail or previous.text_content()
        return subscript(element.text_content(), before or "")
    return _control(element, name)


def _control(element: Element, name: str) -> str | None:
    if name == "select":
        chosen = (option.text_content() for option in element.iter("option") if option.get("selected") is not None)
        return f" {', '.join(chosen)} "
    if name == "textarea":
        return f" {element.text_content()} "
    if name != "input" or (kind := element.get("type", "text").lower()) in _NO_VALUE:
        return None
    if kind in ("checkbox", "radio"):
        return f" {EMPTY if element.get('checked') is None else TICKED} "
    return f" {element.get('value', '')} "


def _inline_styles(root: Element, style_sheet: str) -> None:
    for _, (selector, declarations) in zip(range(_MOST_RULES), _telling_rules(style_sheet), strict=False):
        try:
            matches = CSSSelector(selector, translator="html")(root)
        except SelectorError:
            continue  # such as `::before`, which styles no text of the page
        for element in matches:
            element.set("style", f"{element.get('style', '')};{declarations}")


def _telling_rules(style_sheet: str) -> Iterator[tuple[str, str]]:
    if not re.search("line-through|super|symbol|dings", style_sheet, re.I):
        return
    for rule in tinycss2.parse_stylesheet(style_sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            body = tinycss2.serialize(rule.content)
            font = _FONT.search(body)
            if _STRUCK.search(body) or _RAISED.search(body) or (font and is_symbol_font(font[1])):
                yield tinycss2.serialize(rule.prelude).strip(), body
