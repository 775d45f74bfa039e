"""What an OpenDocument style does to the meaning of text and numbers."""

import re
from dataclasses import replace

from ingest.formats.fonts import PLAIN, Font
from ingest.formats.package import Element, attribute, tag


class Styles:
    def __init__(self, *roots: Element) -> None:
        def named(*tags: str) -> list[Element]:
            holders = (one for root in roots for one in root.iterchildren("{*}styles", "{*}automatic-styles"))
            return [one for holder in holders for one in holder.iterchildren(*(f"{{*}}{name}" for name in tags))]

        self._styles = {attribute(style, "name"): style for style in named("style")}
        self._numbers = {
            attribute(style, "name"): style
            for style in named("number-style", "currency-style", "percentage-style", "text-style")
        }
        self._families = {
            attribute(face, "name"): attribute(face, "font-family")
            for root in roots
            for face in root.iterfind("{*}font-face-decls/{*}font-face")
        }
        self._fonts: dict[tuple[str, Font], Font] = {}
        self._codes: dict[str, str] = {}

    def font(self, name: str, around: Font = PLAIN) -> Font:
        """That of text in this style, inside text of the other font. Hidden text counts as struck."""
        if (name, around) not in self._fonts:
            font = around
            for style in reversed(self._lineage(name)):
                font = self._changed(font, style.find("{*}text-properties"))
            self._fonts[name, around] = font
        return self._fonts[name, around]

    def number_code(self, name: str) -> str:
        """A cell style's number format, as Excel would write it. Empty if it has none."""
        if name not in self._codes:
            names = (attribute(style, "data-style-name") for style in self._lineage(name))
            style = self._numbers.get(next(filter(None, names), ""))
            cases = [
                f"[{attribute(case, 'condition').removeprefix('value()').replace('!=', '<>')}]{_code(other)}"
                for case in (() if style is None else style.iterfind("{*}map"))
                if (other := self._numbers.get(attribute(case, "apply-style-name"))) is not None
            ]
            self._codes[name] = "" if style is None else ";".join([*cases, _code(style)])
        return self._codes[name]

    def _lineage(self, name: str) -> list[Element]:
        lineage: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in lineage:
            lineage.append(style)
            name = attribute(style, "parent-style-name")
        return lineage

    def _changed(self, font: Font, properties: Element) -> Font:
        if lines := {attribute(properties, f"text-line-through-{part}") for part in ("style", "type")} - {""}:
            font = replace(font, is_struck="none" not in lines)
        if attribute(properties, "display") == "none":
            font = replace(font, is_struck=True)
        if position := attribute(properties, "text-position"):
            is_lowered, is_raised = re.match("sub|-", position), re.match(r"super|[1-9]", position)
            font = replace(font, side="subscript" if is_lowered else "superscript" if is_raised else "")
        if name := attribute(properties, "font-name") or attribute(properties, "font-family"):
            font = replace(font, name=self._families.get(name) or name)
        return font


def _code(style: Element) -> str:
    code = ""
    for piece in style:
        if tag(piece) in ("text", "currency-symbol"):
            words = _quoted("".join(piece.itertext()))
            code += words.replace("%", '"%"') if tag(style) == "percentage-style" else words
        elif tag(piece) == "number":
            code += _digits(piece)
        elif tag(piece) in ("scientific-number", "fraction"):
            code += "General"
        elif tag(piece) == "text-content":
            code += "@"
    return code


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '"\\""') + '"'


def _digits(number: Element) -> str:
    inserts = {int(attribute(text, "position")): text.text or "" for text in number.iterfind("{*}embedded-text")}
    zeros = min(int(attribute(number, "min-integer-digits", "1")), 30)
    places = range(min(max([zeros, *(position + 1 for position in inserts), 1]), 30) - 1, -1, -1)
    digits = "".join(("0" if at < zeros else "#") + (_quoted(inserts[at]) if at in inserts else "") for at in places)
    thousands = (len(attribute(number, "display-factor", "1").partition(".")[0]) - 1) // 3
    is_amount = attribute(number, "grouping") == "true" or attribute(number, "decimal-places", "0") != "0"
    return ("#.#" if is_amount and not inserts else digits) + "," * thousands
