"""A page's words from PDFium, gathered into spans by where they stand.

PDFium's own line ends are not used: it runs table rows together, and breaks lines at footnote marks.
"""

import ctypes
import math
import operator
import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Any

import pypdfium2.raw as pdfium

from ingest.formats.pdf import calls
from ingest.formats.pdf.spans import CELL_GAP, FIGURE_GAP, Box, Edges, Span
from ingest.superscripts import raised

LINE_END_HYPHEN = "\ufffe"
_WORD = re.compile(r"[^\s\ufffe]+\ufffe?")
_UNBROKEN_WORD = re.compile(r"\S++")
_LEADERS = re.compile(r"(?: ?[.…·_]){5,}")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|bx\d|\.B\b|-bd", re.I)
# What Windows' "Print to PDF" calls every font.
_NAMELESS = b"CIDFont+"
_FRAGMENTS = frozenset("bcdefghklmnprst")
_STOPS = frozenset({".", ",", ").", "),", ")"})
_SPACED_STOP = re.compile(r" (?=[.,;](?: |$))")
_FORCE_BOLD = 1 << 18
# PDFium works the weight out from the stems, and for some fonts gets thousands.
_BOLD_WEIGHTS = range(600, 901)
_FIGURE_EDGE = frozenset("0123456789$£€()%—–")
# Italics made by slanting turn the text's axis by about 0.3 radians; a diagonal watermark by 0.8.
_ASKEW = 0.5
# In points. A subscript drops by less, and the next line of small print by more.
_LINE_BELOW = 6
# Characters of a private plane stand in for edits, so that an offset in the text stays an index for PDFium.
_STAND_IN = 0xF0000

Edits = dict[int, str]
"""For some of a page's characters, what to read in their place. One that gives way to nothing still takes its room."""


class PageText:
    def __init__(self, page: Any) -> None:
        self._bounds: Box = page.get_bbox()
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._name = ctypes.create_string_buffer(128)
        self._flags, self._matrix = ctypes.c_int(), pdfium.FS_MATRIX()
        self._reference = calls.reference(self._handle)
        self._font_arguments = self._name, ctypes.c_ulong(len(self._name)), ctypes.byref(self._flags)
        self._bold_fonts: dict[bytes, bool] = {}
        self.text = self._characters()
        self._turns = self._main_direction()
        left, bottom, right, top = self._bounds
        self.height: float = right - left if self._turns % 2 else top - bottom

    def close(self) -> None:
        self._text_page.close()

    def spans(self, edits: Edits) -> tuple[list[Span], str]:
        """The spans in drawing order, and the text that runs in another direction, such as a stamp in the margin."""
        if not edits:
            return self._spans(self.text)
        meanings = dict(enumerate({words for words in edits.values() if len(words) != 1}, _STAND_IN))
        stand_ins = {words: chr(code) for code, words in meanings.items()}
        letters = list(self.text)
        for index, words in edits.items():
            letters[index] = stand_ins.get(words, words)
        spans, askew = self._spans("".join(letters))
        for span in spans if meanings else ():
            _resolve(span, meanings)
        return [span for span in spans if span.text], askew.translate(meanings)

    def within(self, area: Box) -> list[int]:
        """The characters that reach into the area from above or below, and have their middle between its sides."""
        left, top, right, bottom = area
        middles, boxes, tallest = self._by_height
        near = boxes[bisect_left(middles, top - tallest / 2) : bisect_right(middles, bottom + tallest / 2)]
        return sorted(at for _, at, x, upper, lower in near if left <= x <= right and upper < bottom and top < lower)

    def ink(self, index: int) -> Box:
        """The box around what the character draws."""
        left, right, bottom, top = values = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(self._handle, index, *values)
        edges = self.turned(([left.value], [top.value], [right.value], [bottom.value]))
        return edges[0][0], edges[1][0], edges[2][0], edges[3][0]

    def font_name(self, index: int) -> str:
        return self._font(index).decode("latin-1")

    def is_invisible(self, index: int) -> bool:
        mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self._handle, index))
        return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    @cached_property
    def _by_height(self) -> tuple[list[float], list[tuple[float, int, float, float, float]], float]:
        edges = enumerate(zip(*self.edges(list(range(len(self.text)))), strict=True))
        boxes = sorted(((top + low) / 2, at, (left + right) / 2, top, low) for at, (left, top, right, low) in edges)
        return [box[0] for box in boxes], boxes, max((box[4] - box[3] for box in boxes), default=0)

    def _spans(self, text: str) -> tuple[list[Span], str]:
        if "...." in text or ". . ." in text or "……" in text or "____" in text:
            text = _LEADERS.sub(lambda dots: " " * len(dots[0]), text)
        words = list((_WORD if LINE_END_HYPHEN in text else _UNBROKEN_WORD).finditer(text))
        lefts, tops, bottoms, last_rights, last_bottoms = self._ends(words)
        if max(map(operator.sub, last_bottoms, bottoms), default=0) > _LINE_BELOW:
            drops = map(operator.sub, last_bottoms, bottoms)
            words = [part for word, drop in zip(words, drops, strict=True) for part in self._unstacked(word, drop)]
            lefts, tops, bottoms, last_rights, last_bottoms = self._ends(words)
        spans: list[Span] = []
        askew: list[str] = []
        span = Span("", 0, 0, -1e9, -1e9, 0)
        height, end, narrow, wide = 0.0, 0, 0.0, 0.0
        for word, left, top, right, bottom, last_bottom in zip(
            words, lefts, tops, last_rights, bottoms, last_bottoms, strict=True
        ):
            piece, gap = word[0], left - span.right
            if last_bottom < bottom - 1.5:
                piece = self._raise_ending(piece, word.start(), bottom, bottom - top)
            elif bottom == span.bottom and narrow < gap < wide and piece not in _STOPS and span.text[0].isalnum():
                # Most words: the next on the line, after a plain space.
                span.text += " " + piece
                span.right, end = right, word.start()
                continue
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
                    if end == span.order and word.start() - end < 3 and not span.text[0].isalnum():
                        # A bullet's font has a height of its own, which is not the line's.
                        span.top, span.bottom, height = top, max(bottom, top + 1), max(bottom - top, 1.0)
                    span.right, end = right, word.start()
                    continue
            self.add_style(span, end)
            if self._is_askew(word.start()):
                askew.append(piece)
                continue
            height, end = max(bottom - top, 1.0), word.start()
            narrow, wide = 0.2 * height, FIGURE_GAP * height
            span = Span(piece, left, right, top, top + height, height, order=end)
            spans.append(span)
        self.add_style(span, end)
        return spans, " ".join(askew)

    def _ends(self, words: list[re.Match[str]]) -> tuple[list[float], ...]:
        """The left, top and bottom of each word's first character, and the right and bottom of its last."""
        lefts, tops, _, bottoms = self.edges(list(map(re.Match.start, words)))
        _, _, last_rights, last_bottoms = self.edges([end - 1 for end in map(re.Match.end, words)])
        return lefts, tops, bottoms, last_rights, last_bottoms

    def _unstacked(self, word: re.Match[str], drop: float) -> list[re.Match[str]]:
        """PDFium takes single digits that stand one under another for a word that is written downwards."""
        if drop <= _LINE_BELOW or not word[0].isdecimal() or self._is_askew(word.start()):
            return [word]
        return [digit for at in range(*word.span()) for digit in _WORD.finditer(word.string, at, at + 1)]

    def _is_askew(self, index: int) -> bool:
        return abs(self._direction(index) - self._turns * math.pi / 2) % (2 * math.pi - _ASKEW) > _ASKEW

    def _characters(self) -> str:
        """One character for each of PDFium's, so that an offset in the text is an index for its calls."""
        count = self._text_page.count_chars()
        text = str(self._text_page.get_text_range(errors="replace")) if count > 0 else ""
        if len(text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        return text.replace("\x02", LINE_END_HYPHEN)

    def _direction(self, index: int) -> float:
        return float(calls.angle(self._reference, index))

    def _main_direction(self) -> int:
        """In quarter turns clockwise. Wide tables are often set sideways."""
        samples = [at for at in range(0, len(self.text), len(self.text) // 15 + 1) if not self.text[at].isspace()]
        turns = [round(self._direction(at) / (math.pi / 2)) % 4 for at in samples]
        return max(range(4), key=turns.count)

    def edges(self, indexes: list[int]) -> Edges:
        """Those of the characters' places in their lines."""
        boxes = calls.loose_boxes(self._reference, indexes)
        return self.turned((boxes[0::4], boxes[1::4], boxes[2::4], boxes[3::4]))

    def turned(self, edges: Edges) -> Edges:
        """From the page's coordinates to a frame in which its text runs to the right, and lengths run down."""
        lefts, tops, rights, bottoms = edges
        left, bottom, right, top = self._bounds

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
        left, top, right, bottom = (edge[0] for edge in self.edges([index]))
        return right - left > 0.1 * (bottom - top)

    def _raise_ending(self, word: str, start: int, baseline: float, height: float) -> str:
        """A footnote mark or an exponent that touches its word."""
        if word[-1] not in "0123456789)":
            return word
        bottoms = self.edges(list(range(start, start + len(word))))[3]
        cut = len(word)
        while cut > 1 and baseline - height < bottoms[cut - 1] < baseline - 0.25 * height:
            cut -= 1
        return word[:cut] + raised(word[cut:])

    def add_style(self, span: Span, last_word: int) -> None:
        if not span.text or (len(span.text) < 14 and span.text[-1] in _FIGURE_EDGE and not span.text[0].isalpha()):
            return  # the style of a figure is never asked for
        calls.text_matrix(self._reference, last_word, ctypes.byref(self._matrix))
        size = calls.font_size(self._reference, last_word) * math.hypot(self._matrix.c, self._matrix.d)
        if 0.5 < size / span.height < 1.6:
            span.size = size
        span.bold = self._is_bold(last_word) and self._is_bold(span.order)

    def _font(self, index: int) -> bytes:
        self._name[0] = b"\0"
        calls.font_info(self._reference, index, *self._font_arguments)
        return self._name.value

    def _is_bold(self, index: int) -> bool:
        name = self._font(index)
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


def _resolve(span: Span, meanings: dict[int, str]) -> None:
    def resolved(text: str) -> str:
        return _SPACED_STOP.sub("", " ".join(text.translate(meanings).split()))

    if max(span.text) >= chr(_STAND_IN):
        whole = resolved(span.text)
        cuts = ((len(resolved(span.text[:at])) + 1, left, right) for at, left, right in span.cuts)
        span.text, span.cuts = whole, [cut for cut in cuts if 1 < cut[0] < len(whole)]


def _is_bold_program(font: bytes) -> bool:
    """The lowest bit of `macStyle`, in a TrueType font's `head` table."""
    entry = font.find(b"head", 12, 512)
    head = int.from_bytes(font[entry + 8 : entry + 12], "big")
    return entry > 0 and bool(int.from_bytes(font[head + 44 : head + 46], "big") & 1)
