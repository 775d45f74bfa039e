"""The text of one Word paragraph, without what is struck out, deleted or hidden."""

from collections.abc import Iterator
from itertools import groupby

from ingest.blocks import Source
from ingest.formats.choices import EMPTY, TICKED
from ingest.formats.equations import office_math
from ingest.formats.fonts import Font, styled
from ingest.formats.package import Element, attribute, tag
from ingest.formats.symbols import UNKNOWN, UNKNOWN_SIGN, field_sign, in_font, is_symbol_font, private_signs
from ingest.formats.word_numbering import setting

NOTES = {"footnote": "Footnote", "endnote": "Endnote", "comment": "Comment"}
_NOT_TEXT = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "txbxContent", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_GONE = ("strike", "dstrike", "vanish")
_TELLING = frozenset({*_GONE, "vertAlign", "rFonts", "position"})
# In half points. Less than this only lines a run up with a picture or an equation.
_RAISED_BY = 6

_Look = dict[str, Element]
"""A run's properties, by name."""


class Runs:
    def __init__(self, styles: dict[str, Element], source: Source) -> None:
        self._styles, self._source = styles, source
        self._looks: dict[str, _Look] = {"": {}}
        self._field = ""
        """The code of the open field, until it shows a result."""
        self.cited: list[tuple[str, str]] = []
        """The kind and id of each note that the text has referred to."""

    def text(self, paragraph: Element) -> str:
        text = ""
        # Word splits a run wherever it was edited, also in the middle of an exponent.
        pieces = self._pieces(paragraph, self._style_look(setting(paragraph, "pPr/pStyle")), "")
        for side, group in groupby(pieces, lambda piece: piece[1]):
            text += styled("".join(piece for piece, _ in group), Font(side=side), text)
        if UNKNOWN in text:
            self._source.warn(UNKNOWN_SIGN)
        return text

    def _pieces(self, element: Element, look: _Look, side: str) -> Iterator[tuple[str, str]]:
        for child in element:
            name = tag(child)
            if name == "t":
                self._field = ""
                font = attribute(look.get("rFonts"), "ascii")
                yield private_signs(in_font(child.text or "", font), font), side
            elif name == "r":
                own = self._run_look(child, look)
                if not any(is_on(own.get(switch)) for switch in _GONE):
                    yield from self._pieces(child, own, _side(own))
                elif child.find("{*}commentReference") is not None:
                    self.cited.append(("comment", attribute(child.find("{*}commentReference"), "id")))
            elif name in _CHARACTERS:
                yield _CHARACTERS[name], side
            elif name == "sym":
                self._field = ""
                yield _symbol(child), side
            elif name == "instrText":
                self._field += child.text or ""
            elif name == "fldChar" and attribute(child, "fldCharType") == "end":
                sign, self._field = field_sign(self._field), ""
                yield sign, side
            elif name == "fldSimple" and not len(child):
                yield field_sign(attribute(child, "instr")), side
            elif name in ("oMath", "oMathPara"):
                yield office_math(child), ""
            elif name == "ffData":
                yield _form_field(child), ""
            elif name.removesuffix("Reference") in NOTES:
                self.cited.append((name.removesuffix("Reference"), attribute(child, "id")))
            elif name not in _NOT_TEXT and not (name == "sdt" and is_on(child.find("{*}sdtPr/{*}showingPlcHdr"))):
                yield from self._pieces(child, look, side)

    def _run_look(self, run: Element, paragraph: _Look) -> _Look:
        if (own := run.find("{*}rPr")) is None:
            return paragraph
        return paragraph | self._style_look(setting(own, "rStyle")) | _look(own)

    def _style_look(self, name: str) -> _Look:
        if name not in self._looks:
            self._looks[name] = {}  # in case two styles are based on each other
            if (style := self._styles.get(name)) is not None:
                self._looks[name] = self._style_look(setting(style, "basedOn")) | _look(style.find("{*}rPr"))
        return self._looks[name]


def is_on(switch: Element) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _look(properties: Element) -> _Look:
    return {name: one for one in (() if properties is None else properties) if (name := tag(one)) in _TELLING}


def _side(look: _Look) -> str:
    position = attribute(look.get("position"), "val")
    if position.isdecimal() and int(position) >= _RAISED_BY:
        return "superscript"
    return attribute(look.get("vertAlign"), "val")


def _symbol(element: Element) -> str:
    sign, font = chr(int(attribute(element, "char", "FFFD"), 16)), attribute(element, "font")
    return in_font(sign, font) if is_symbol_font(font) else private_signs(sign, font)


def _form_field(field: Element) -> str:
    """A tick box or a list to choose from. What was typed into a text field follows as ordinary runs."""
    if (box := field.find("{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return f" {TICKED if is_on(box.find('{*}default') if state is None else state) else EMPTY} "
    entries = [attribute(entry, "val") for entry in field.iterfind("{*}ddList/{*}listEntry")]
    chosen = int(setting(field, "ddList/result") or setting(field, "ddList/default", "0"))
    return "".join(entries[chosen : chosen + 1])
