"""Lines in Hebrew or Arabic script, put back from the order on the page into the order of reading.

PDFium's own order depends on how the line was drawn, so only the letters' places are used. The steps undo those of
Unicode's bidirectional algorithm (UAX #9) for text without nested changes of direction.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from ingest.formats.pdf.extract import Edits, PageText
from ingest.formats.pdf.spans import CELL_GAP, RIGHT_TO_LEFT, Row, Span, form_rows

# One letter for each of Unicode's classes: left-to-right, Hebrew, Arabic, a digit, and the signs in and around numbers.
_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "9", "AN": "9", "CS": ",", "ES": "-", "ET": "%"}
_LEFT_TO_RIGHT = re.compile(r"L(?:[^RA]*[L9])?|%*9+(?:[,-]9+)*%*")
# After Arabic letters, neither a hyphen nor a percent sign holds a number together.
_LEFT_TO_RIGHT_IN_ARABIC = re.compile(r"L(?:[^RA]*[L9])?|9+(?:,9+)*")
_RIGHT_TO_LEFT = re.compile(r"[RA](?:[^L]*[RA])?")
_BRACKET = re.compile(r"[()\[\]{}]")
_PAIRS = {sign: pair for pair in ("()", "[]", "{}") for sign in pair}
# The end of a sentence that runs leftwards, on a line of Latin letters or digits.
_STOP_FIRST = re.compile(r"[.,;:!?](?!\d+$)")
# In heights of the text: the gap that counts as a space, where spaces are not drawn and where they are.
_SPACE, _WIDE_SPACE = 0.15, 0.4


def is_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def spans_either_way(page: PageText, edits: Edits) -> tuple[list[Span], str]:
    """As `PageText.spans`, for a page that holds such letters."""
    if page.text.isascii() or not RIGHT_TO_LEFT.search(page.text):
        return page.spans(edits)
    is_page_reversed = is_right_to_left(page.text)
    own: list[Span] = []
    taken: Edits = {}
    for row in form_rows(_letters(page, edits)):
        shown = "".join([letter.text for letter in row]).strip()
        if RIGHT_TO_LEFT.search(shown) or (is_page_reversed and _STOP_FIRST.match(shown)):
            taken |= {letter.order: " " for letter in row}
            own += (_span(page, run, is_page_reversed) for run in _runs(_glyphs(row)))
    spans, askew = page.spans(edits | taken)
    return spans + [span for span in own if span.text], askew


def _letters(page: PageText, edits: Edits) -> Iterator[Span]:
    indexes = [at for at, letter in enumerate(page.text) if letter == " " or not letter.isspace()]
    for at, left, top, right, bottom in zip(indexes, *page.edges(indexes), strict=True):
        if bottom > top and (right > left or page.text[at] != " "):
            yield Span(edits.get(at, page.text[at]), left, right, top, bottom, bottom - top, order=at)


def _glyphs(letters: Row) -> Row:
    """A ligature's letters share one place, and a vowel sign has that of its letter."""
    glyphs: Row = []
    marks = [letter for letter in letters if letter.text and unicodedata.combining(letter.text[0])]
    for letter in sorted(letters, key=lambda letter: (letter.centre, letter.order)):
        if letter.text and unicodedata.combining(letter.text[0]):
            continue
        last = glyphs[-1] if glyphs else None
        if last and (last.left, last.right) == (letter.left, letter.right):
            # PDFium turns a ligature round with its line, but not one that it took apart itself.
            is_turned = RIGHT_TO_LEFT.search(letter.text) and not (last.text == "ل" and letter.text in "اأإآ")
            last.text = letter.text + last.text if is_turned else last.text + letter.text
        else:
            glyphs.append(replace(letter))
    for mark in marks if glyphs else ():
        min(glyphs, key=lambda glyph: (glyph.text == " ", abs(glyph.centre - mark.centre))).text += mark.text
    return glyphs


def _runs(glyphs: Row) -> Iterator[Row]:
    """The cells of a line, with a space wherever there is room for one."""
    run: Row = []
    is_spaced = False
    space = _WIDE_SPACE if any(glyph.text == " " for glyph in glyphs[1:-1]) else _SPACE
    for glyph in glyphs:
        if glyph.text == " ":
            is_spaced = True
            continue
        gap = (glyph.left - run[-1].right) / glyph.height if run else 0
        if gap >= CELL_GAP:
            yield run
            run = []
        elif run and (is_spaced or gap > space):
            run.append(replace(glyph, text=" "))
        run.append(glyph)
        is_spaced = False
    if run:
        yield run


def _span(page: PageText, run: Row, is_page_reversed: bool) -> Span:
    shown = [glyph.text for glyph in run if glyph.text]
    strong = re.sub("[^LRA]", "", _classes(shown))
    # A line's two ends agree about its direction, or else it has that of the page.
    is_reversed = strong[0] != "L" if strong and (strong[0] == "L") == (strong[-1] == "L") else is_page_reversed
    if (is_reversed and strong) or (is_page_reversed and _STOP_FIRST.match("".join(shown))):
        text = "".join(_backwards(shown))
    else:
        text = "".join(_with_runs_turned(shown))
    main = max(run, key=lambda glyph: glyph.text.isalpha())
    span = replace(main, text=_brackets(" ".join(text.split())), left=run[0].left, right=run[-1].right, cuts=[])
    page.add_style(span, main.order)
    span.order = min(glyph.order for glyph in run)
    return span


def _classes(glyphs: list[str]) -> str:
    return "".join(_CLASSES.get(unicodedata.bidirectional(glyph[0]), " ") for glyph in glyphs)


def _backwards(shown: list[str]) -> list[str]:
    classes, glyphs = _classes(shown), list(shown)
    for found in (_LEFT_TO_RIGHT_IN_ARABIC if "A" in classes else _LEFT_TO_RIGHT).finditer(classes):
        glyphs[found.start() : found.end()] = reversed(glyphs[found.start() : found.end()])
    return glyphs[::-1]


def _with_runs_turned(shown: list[str]) -> list[str]:
    glyphs = list(shown)
    for found in _RIGHT_TO_LEFT.finditer(_classes(shown)):
        glyphs[found.start() : found.end()] = _backwards(glyphs[found.start() : found.end()])
    return glyphs


def _brackets(text: str) -> str:
    """Programs disagree on whether a mirrored bracket is stored as it looks. Its neighbours tell which it is."""
    is_open = False

    def bracket(found: re.Match[str]) -> str:
        nonlocal is_open
        before, after = text[max(0, found.start() - 1) : found.start()], text[found.end() : found.end() + 1]
        is_open = after.isalnum() and (not before.strip() or not is_open)
        return _PAIRS[found[0]][not is_open]

    return _BRACKET.sub(bracket, text)
