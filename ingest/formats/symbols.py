"""Fonts that draw other signs than their codes stand for. In Symbol, the "m" of "50 mg" is a µ."""

import re

UNKNOWN = "\ufffd"
UNKNOWN_SIGN = f"has signs in a symbol font that could not be read, shown as {UNKNOWN}"
PRIVATE = re.compile("[\uf020-\uf0ff]")
_FIELD = re.compile(r'\bSYMBOL\s+(\d{1,5})\b(?:\s+\\+f\s+"([^"]+)")?')


def _run(first: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, first))


# Adobe's Symbol encoding.
_SYMBOL = (
    _run(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼")
    | _run(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪")
    | _run(0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭")
)
# Of the picture fonts, the signs that documents use: boxes, ticks, bullets, arrows and faces.
_WINGDINGS = (
    {0x20: " ", 0x28: "☎", 0x2A: "✉", 0x76: "•", 0x77: "•", 0x78: "☒", 0x9F: "•", 0xA7: "•", 0xA8: "☐", 0xAB: "★"}
    | _run(0x4A, "☺😐☹")
    | _run(0x6C, "●○■☐☐☐☐")
    | {0x75: "◆", 0xA1: "○", 0xD8: "•", 0xE7: "←", 0xE8: "→", 0xEF: "⇦", 0xF0: "⇨"}
    | _run(0xDF, "←→↑↓")
    | _run(0xFB, "✗✓☒☑")
)
_WINGDINGS_2 = {0x20: " ", 0x97: "•", 0xA3: "☐", 0x2A: "☐"} | _run(0x4F, "✗✓☒☑☒☒")
_DINGBATS = {0x20: " ", 0x48: "★", 0x75: "◆"} | _run(0x33, "✓✔✕✖✗✘") | _run(0x6C, "●○■☐☐☐☐")
_FONTS = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "standardsymbolsps": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": {0x20: " "},
    "webdings": {0x20: " ", 0x61: "✓", 0x63: "☐", 0x72: "✗"},
    "zapfdingbats": _DINGBATS,
}


def is_symbol_font(font: str) -> bool:
    return bool(font) and _key(font) in _FONTS


def in_font(text: str, font: str) -> str:
    """The signs that the font shows. Office stores their codes as they are, or with 0xF000 added."""
    if not font or (signs := _FONTS.get(_key(font))) is None:
        return text

    def sign(character: str) -> str:
        code = ord(character)
        is_coded = 0x20 <= code <= 0xFF or 0xF020 <= code <= 0xF0FF
        return signs.get(code & 0xFF, UNKNOWN) if is_coded and character != "\xa0" else character

    return "".join(map(sign, text))


def field_sign(code: str) -> str:
    """What a field such as `SYMBOL 109 \\f "Symbol"` shows. Empty for other fields."""
    found = _FIELD.search(code)
    return in_font(chr(int(found[1])), found[2] or "") if found else ""


def private_signs(text: str, font: str) -> str:
    """Only the codes with 0xF000 added, for a font that serves a run's symbols and not its letters."""
    return PRIVATE.sub(lambda found: in_font(found[0], font) if is_symbol_font(font) else UNKNOWN, text)


def _key(font: str) -> str:
    return re.sub(r"^[a-z]{6}\+|[\s'\"-]|regular$", "", font.partition(",")[0].lower())
