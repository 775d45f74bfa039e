"""Characters that are not what their codes say: accents drawn apart, symbol fonts and stacked fractions."""

import re
import unicodedata
from itertools import takewhile

from ingest.formats.pdf.extract import Edits, PageText
from ingest.formats.pdf.shapes import Mark
from ingest.formats.symbols import UNKNOWN, in_font, is_symbol_font

_COMBINING = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
_DOTLESS = {"ı": "i", "ȷ": "j"}
# Office writes a symbol font's codes into the private area. Other programs leave a box or a tick as a lone letter.
_MAYBE_SYMBOL = re.compile(r"[\uf020-\uf0ffoqxþýüû¨](?:(?<=[\uf020-\uf0ff])|(?<!\S.)(?!\S))")
_TWO_LEVELS = re.compile(r"\r\n(?<=\d\r\n)(\d{1,3})(?![\d,.]\d|\d)")
# In points: how far a fraction's bar reaches beyond its digits. A table's rule reaches further.
_BAR_OVERHANG = 2.5


def sign_edits(page: PageText) -> Edits:
    edits: Edits = {}
    for found in _MAYBE_SYMBOL.finditer(page.text):
        font = page.font_name(found.start())
        # PDFium itself translates the letters of the Symbol font.
        is_coded = is_symbol_font(font) and (found[0] > "\uf000" or "symbol" not in font.lower())
        if is_coded and (sign := in_font(found[0], font)) != UNKNOWN:
            edits[found.start()] = sign
    for found in _ACCENT.finditer(page.text) if "`" in page.text or not page.text.isascii() else ():
        if found.start() not in edits:
            edits |= _accent(page, found.start())
    return edits


def _accent(page: PageText, index: int) -> Edits:
    """TeX draws an accent over or under the letter, before it or after."""
    for step in (1, -1):
        near = (at for at in range(index + step, index + 4 * step, step) if 0 <= at < len(page.text))
        base = next((at for at in near if not page.text[at].isspace()), index)
        if _bears(page, base, index):
            return dict.fromkeys(range(index, base, step), "") | _composed(page, base, index)
    # Other programs draw it by itself, and PDFium then gives it after the whole run of words.
    left, top, right, bottom = page.ink(index)
    near = (at for at in page.within((2 * left - right, top, 2 * right - left, bottom)) if _bears(page, at, index))
    return next(({index: " "} | _composed(page, base, index) for base in near), {})


def _bears(page: PageText, base: int, accent: int) -> bool:
    if not page.text[base].isalpha() or page.text[base] in _COMBINING:
        return False
    left, top, right, _ = page.ink(accent)
    lefts, tops, rights, bottoms = page.edges([base])
    return abs(top - page.ink(base)[1]) < bottoms[0] - tops[0] and lefts[0] < (left + right) / 2 < rights[0]


def _composed(page: PageText, base: int, accent: int) -> Edits:
    plain = _DOTLESS.get(page.text[base], page.text[base])
    return {base: unicodedata.normalize("NFC", plain + _COMBINING[page.text[accent]])}


def fraction_edits(page: PageText, rules: list[Mark]) -> Edits:
    """One number over another, with a bar between. Read in turn, a half would be 12."""
    edits: Edits = {}
    for found in _TWO_LEVELS.finditer(page.text) if rules else ():
        lefts, tops, rights, bottoms = page.edges([found.start() - 1, found.start(1), found.end() - 1])
        if not (lefts[0] < rights[2] and lefts[1] < rights[0] and 0 < tops[1] - tops[0] < 2 * (bottoms[0] - tops[0])):
            continue
        for (left, top, right, bottom), _ in rules:
            if 0 <= right - max(rights) + 1 < _BAR_OVERHANG + 1 and tops[0] < (top + bottom) / 2 < bottoms[1]:
                digits = range(found.start() - 1, max(found.start() - 5, -1), -1)
                above = list(takewhile(lambda at: page.text[at].isdecimal(), digits))
                starts = page.edges(above)[0]
                above = [at for at, start in zip(above, starts, strict=True) if start > left - 1]
                is_between = page.ink(found.start() - 1)[3] < (top + bottom) / 2 < page.ink(found.start(1))[1]
                if above and is_between and min(starts[len(above) - 1], lefts[1]) - left < _BAR_OVERHANG:
                    edits |= dict.fromkeys(above, "") | dict.fromkeys(range(*found.span(1)), " ")
                    edits[above[-1]] = f" {page.text[above[-1] : found.start()]}/{found[1]}"
                    break
    return edits
