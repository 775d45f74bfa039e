"""Characters that are not what their codes say: accents drawn apart from their letters, and symbol fonts."""

import re
import unicodedata

from ingest.formats.pdf.extract import Edits, PageText
from ingest.formats.symbols import UNKNOWN, in_font, is_symbol_font

_COMBINING = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
_DOTLESS = {"ı": "i", "ȷ": "j"}
# Office writes a symbol font's codes into the private area. Other programs leave a box or a tick as a lone letter.
_MAYBE_SYMBOL = re.compile(r"[\uf020-\uf0ffoqxþýüû¨](?:(?<=[\uf020-\uf0ff])|(?<!\S.)(?!\S))")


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
        if not page.text[base].isalpha() or page.text[base] in _COMBINING:
            continue
        accent, letter = page.ink(index), page.ink(base)
        lefts, tops, rights, bottoms = page.edges([base])
        is_near = abs(accent[1] - letter[1]) < bottoms[0] - tops[0]
        if is_near and lefts[0] < (accent[0] + accent[2]) / 2 < rights[0]:
            plain = _DOTLESS.get(page.text[base], page.text[base])
            between = dict.fromkeys(range(index, base, step), "")
            return between | {base: unicodedata.normalize("NFC", plain + _COMBINING[page.text[index]])}
    return {}
