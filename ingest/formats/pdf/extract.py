"""A page's words from PDFium, gathered into spans by where they stand.

PDFium's own line ends are not used: it runs table rows together, and breaks lines at footnote marks.
"""

import ctypes
import math
import re
from collections import deque
from itertools import repeat
from typing import Any

import pypdfium2.raw as pdfium

from ingest.formats.pdf.spans import CELL_GAP, FIGURE_GAP, RIGHT_TO_LEFT, Span
from ingest.superscripts import raised

LINE_END_HYPHEN = "\ufffe"
_WORD = re.compile(r"[^\s\ufffe]+\ufffe?")
_LEADERS = re.compile(r"(?: ?[.…·_]){5,}")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|bx\d|\.B\b|-bd", re.I)
# What Windows' "Print to PDF" calls every font.
_NAMELESS = b"CIDFont+"
_FRAGMENTS = frozenset("bcdefghklmnprst")
_STOPS = frozenset({".", ",", ").", "),", ")"})
_FORCE_BOLD = 1 << 18
# PDFium works the weight out from the stems, and for some fonts gets thousands.
_BOLD_WEIGHTS = range(600, 901)
_FIGURE_EDGE = frozenset("0123456789$£€()%—–")
# Italics made by slanting turn the text's axis by about 0.3 radians; a diagonal watermark by 0.8.
_ASKEW = 0.5
# The same function with plain integers for pointers, which `map` can call for a whole page with no Python between.
_LOOSE_BOX = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ctypes.cast(pdfium.FPDFText_GetLooseCharBox, ctypes.c_void_p).value or 0
)

_Edges = tuple[list[float], list[float], list[float], list[float]]
"""The left, top, right and bottom edges of some characters."""


class PageText:
    def __init__(self, page: Any) -> None:
        self._page = page
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._name = ctypes.create_string_buffer(128)
        self._flags, self._matrix = ctypes.c_int(), pdfium.FS_MATRIX()
        self._bold_fonts: dict[bytes, bool] = {}
        self.text = self._characters()
        self._turns = self._main_direction()
        left, bottom, right, top = page.get_bbox()
        self.height: float = right - left if self._turns % 2 else top - bottom

    def close(self) -> None:
        self._text_page.close()

    def spans(self) -> tuple[list[Span], str]:
        """The spans in drawing order, and the text that runs in another direction, such as a stamp in the margin."""
        text = self.text
        if "...." in text or ". . ." in text or "……" in text or "____" in text:
            text = _LEADERS.sub(lambda dots: " " * len(dots[0]), text)
        words = list(_WORD.finditer(text))
        firsts = [word.start() for word in words]
        lefts, tops, rights, bottoms = self._edges(firsts)
        last_lefts, _, last_rights, last_bottoms = self._edges([word.end() - 1 for word in words])
        either_way = not text.isascii() and bool(RIGHT_TO_LEFT.search(text))
        if either_way:
            lefts, last_rights = list(map(min, lefts, last_lefts)), list(map(max, rights, last_rights))
        spans: list[Span] = []
        askew: list[str] = []
        span = Span("", 0, 0, -1e9, -1e9, 0)
        height, end = 0.0, 0
        for word, left, top, right, bottom, last_bottom in zip(
            words, lefts, tops, last_rights, bottoms, last_bottoms, strict=True
        ):
            piece = word[0]
            if last_bottom < bottom - 1.5:
                piece = self._raise_ending(piece, word.start(), bottom, bottom - top)
            gap = left - span.right
            if either_way and gap < -height:
                gap = span.left - right
            drop = bottom - span.bottom
            if -0.6 * height < drop < 0.3 * height and -0.5 * height < gap < CELL_GAP * height:
                if drop < -0.25 * height and bottom - top < 0.85 * height:
                    piece = raised(piece)
                    gap = 0 if piece != word[0] else gap
                is_wide = gap > FIGURE_GAP * height
                if not (is_wide and piece[0] in _FIGURE_EDGE and span.text[-1] in _FIGURE_EDGE):
                    if is_wide and piece not in _STOPS:
                        span.cuts.append((len(span.text) + 1, span.right, left))
                    # PDFium also puts a space where only the font changes, as in "Shee t".
                    span.text += (
                        f" {piece}"
                        if (gap > (0.2 if piece in _FRAGMENTS else 0.06) * height and piece not in _STOPS)
                        or self._is_spaced(word, piece)
                        else piece
                    )
                    if either_way:
                        span.left, right = min(span.left, left), max(span.right, right)
                    if end == span.order and word.start() - end < 3 and not span.text[0].isalnum():
                        # A bullet's font has a height of its own, which is not the line's.
                        span.top, span.bottom, height = top, max(bottom, top + 1), max(bottom - top, 1.0)
                    span.right, end = right, word.start()
                    continue
            self._finish(span, end)
            if abs(self._direction(word.start()) - self._turns * math.pi / 2) % (2 * math.pi - _ASKEW) > _ASKEW:
                askew.append(piece)
                continue
            height, end = max(bottom - top, 1.0), word.start()
            span = Span(piece, left, right, top, top + height, height, order=end)
            spans.append(span)
        self._finish(span, end)
        return spans, " ".join(askew)

    def _characters(self) -> str:
        """One character for each of PDFium's, so that an offset in the text is an index for its calls."""
        count = self._text_page.count_chars()
        text = str(self._text_page.get_text_range(errors="replace")) if count > 0 else ""
        if len(text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        return text.replace("\x02", LINE_END_HYPHEN)

    def _direction(self, index: int) -> float:
        return float(pdfium.FPDFText_GetCharAngle(self._handle, index))

    def _main_direction(self) -> int:
        """In quarter turns clockwise. Wide tables are often set sideways."""
        samples = [at for at in range(0, len(self.text), len(self.text) // 15 + 1) if not self.text[at].isspace()]
        turns = [round(self._direction(at) / (math.pi / 2)) % 4 for at in samples]
        return max(range(4), key=turns.count)

    def _edges(self, indexes: list[int]) -> _Edges:
        boxes = (ctypes.c_float * (4 * len(indexes)))()
        start = ctypes.addressof(boxes)
        handle = ctypes.cast(self._handle, ctypes.c_void_p).value
        deque(map(_LOOSE_BOX, repeat(handle), indexes, range(start, start + ctypes.sizeof(boxes), 16)), maxlen=0)
        lefts, tops, rights, bottoms = boxes[0::4], boxes[1::4], boxes[2::4], boxes[3::4]
        left, bottom, right, top = self._page.get_bbox()

        def back(edge: float, values: list[float]) -> list[float]:
            return [edge - value for value in values]

        def on(edge: float, values: list[float]) -> list[float]:
            return [value - edge for value in values]

        if self._turns == 0:
            return lefts, back(top, tops), rights, back(top, bottoms)
        if self._turns == 1:
            return back(top, tops), back(right, rights), back(top, bottoms), back(right, lefts)
        if self._turns == 2:
            return back(right, rights), on(bottom, bottoms), back(right, lefts), on(bottom, tops)
        return bottoms, on(left, lefts), tops, on(left, rights)

    def _is_spaced(self, word: re.Match[str], piece: str) -> bool:
        # Slanted letters overhang the space, so their boxes may touch across it.
        index = word.start() - 1
        if self.text[index] != " " or piece in _STOPS or piece != word[0]:
            return False
        if (self.text[index - 1] == "f" and len(piece) > 1) or (self.text[index - 1].islower() and piece[0].isupper()):
            return True
        if pdfium.FPDFText_IsGenerated(self._handle, index):
            return False
        left, top, right, bottom = (edge[0] for edge in self._edges([index]))
        return right - left > 0.1 * (bottom - top)

    def _raise_ending(self, word: str, start: int, baseline: float, height: float) -> str:
        """A footnote mark or an exponent that touches its word."""
        if word[-1] not in "0123456789)":
            return word
        bottoms = self._edges(list(range(start, start + len(word))))[3]
        cut = len(word)
        while cut > 1 and baseline - height < bottoms[cut - 1] < baseline - 0.25 * height:
            cut -= 1
        return word[:cut] + raised(word[cut:])

    def _finish(self, span: Span, last_word: int) -> None:
        if not span.text or (len(span.text) < 14 and span.text[-1] in _FIGURE_EDGE and not span.text[0].isalpha()):
            return  # the style of a figure is never asked for
        pdfium.FPDFText_GetMatrix(self._handle, last_word, self._matrix)
        size = pdfium.FPDFText_GetFontSize(self._handle, last_word) * math.hypot(self._matrix.c, self._matrix.d)
        if 0.5 < size / span.height < 1.6:
            span.size = size
        span.bold = self._is_bold(last_word) and self._is_bold(span.order)

    def _is_bold(self, index: int) -> bool:
        self._name[0] = b"\0"
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), self._flags)
        name = self._name.value
        if name not in self._bold_fonts:
            self._bold_fonts[name] = bool(
                _BOLD.search(name)
                or self._flags.value & _FORCE_BOLD
                or pdfium.FPDFText_GetFontWeight(self._handle, index) in _BOLD_WEIGHTS
                or (name.startswith(_NAMELESS) and _is_bold_program(self._font_program(index)))
            )
        return self._bold_fonts[name]

    def _font_program(self, index: int) -> bytes:
        font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(self._handle, index))
        size = ctypes.c_size_t()
        pdfium.FPDFFont_GetFontData(font, None, 0, size)
        program = (ctypes.c_uint8 * size.value)()
        pdfium.FPDFFont_GetFontData(font, program, size.value, size)
        return bytes(program)


def _is_bold_program(font: bytes) -> bool:
    """The lowest bit of `macStyle`, in a TrueType font's `head` table."""
    entry = font.find(b"head", 12, 512)
    head = int.from_bytes(font[entry + 8 : entry + 12], "big")
    return entry > 0 and bool(int.from_bytes(font[head + 44 : head + 46], "big") & 1)
