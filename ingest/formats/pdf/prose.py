"""Lines of a PDF to paragraphs and headings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ingest.blocks import Heading, Paragraph
from ingest.document import Place
from ingest.formats.pdf.spans import Row, Span, row_text
from ingest.wrapping import FIELD, LIST_ITEM, join_lines

UNITS = re.compile(r"\b(?:millions|thousands|billions)\b|[$£€] ?(?:m|bn|k|'?000s?)\b|\b000s\b", re.I)
_SENTENCE_END = re.compile(r"[.!?:。][\"”’)]?[⁰-⁹¹²³]*$")
_FOOTNOTE = re.compile(r"\[\d{1,3}\] |\d{1,2} [A-Z][a-z]")
_BOX = re.compile("[☐☑☒]")
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? ")
# Type this much larger than the body's is a heading even when it is not bold.
_LARGER = 1.14
_LONGEST_HEADING = 130
# A heading this long says something, and stays quotable.
_STATEMENT_WORDS = 9
_LEVELS_A_POINT = 40
_DEEPEST = 100 * _LEVELS_A_POINT
# As of a heading in 11-point type.
PLAIN_TITLE_LEVEL = _DEEPEST - 11 * _LEVELS_A_POINT


def prose_blocks(rows: list[Row], right_edge: float, body_size: float, at: Place) -> Iterator[Heading | Paragraph]:
    for group in _groups(rows, body_size):
        text = join_lines([row_text(row) for row in group])
        if _is_heading(group, text, body_size):
            yield Heading(text, _level(group, text), at, is_statement=len(text.split()) >= _STATEMENT_WORDS)
        else:
            yield from (Paragraph(text, at=at) for text in _paragraphs(group, right_edge))


def is_units(text: str) -> bool:
    """A line such as "(in millions, except per share data)"."""
    return (
        len(text) < 110
        and bool(UNITS.search(text))
        and (text.startswith("(") or (len(text.split()) < 12 and " in " in f" {text.lower()}") or len(text.split()) < 3)
        and not text.endswith((".", ":"))
    )


def _groups(rows: list[Row], body_size: float) -> Iterator[list[Row]]:
    """Runs of lines in one style, with no more than the usual space between them."""
    steps = [(lower[0].bottom - upper[0].bottom) / _line_height(upper[0], lower[0]) for upper, lower in pairwise(rows)]
    running = sorted(step for step, lower in zip(steps, rows[1:], strict=True) if lower[0].text[0].islower())
    usual = min(running[len(running) // 3], 2.4) if running else min(1.3, max(min(steps, default=1), 1))
    group = rows[:1]
    for step, (upper, lower) in zip(steps, pairwise(rows), strict=True):
        if _parts_from(upper, lower[0], step - usual, body_size):
            yield group
            group = []
        group.append(lower)
    if group:
        yield group


def _line_height(upper: Span, lower: Span) -> float:
    """A line that begins in a typewriter font, or with a raised mark, has a lower box than its neighbours."""
    return max(upper.height, min(lower.height, 1.5 * upper.height))


def _parts_from(upper: Row, line: Span, extra_space: float, body_size: float) -> bool:
    above = upper[0]
    has_ended = bool(_SENTENCE_END.search(upper[-1].text[-8:]))
    if line.text[0].islower() and not has_ended:
        is_title = above.bold and not line.bold and (above.text.isupper() or above.size > _LARGER * line.size)
        return extra_space > 0.6 or is_title
    is_resized = abs(above.size - line.size) > 0.12 * above.size
    if not is_resized and line.size > 1.3 * body_size:
        return extra_space > 0.6  # a title's lines are set wider apart
    if extra_space > 0.25 or above.bold != line.bold or is_units(line.text):
        return True
    # A long line that has not ended runs on, even into a word in another font.
    return is_resized and (has_ended or above.bold or len(above.text) < 60 or above.size > _LARGER * body_size)


def _is_heading(group: list[Row], text: str, body_size: float) -> bool:
    first = group[0][0]
    if (
        len(group) > 3
        or len(text) > _LONGEST_HEADING * (1 + (first.size > 1.4 * body_size))
        or sum(map(str.isalpha, text[:30])) < 2
    ):
        return False
    if (
        text[0].islower()
        or text[0] in "(•-*☐☑☒"
        or text.endswith((",", ";"))
        or is_units(text)
        or any(len(row) > 2 for row in group)
    ):
        return False
    if text.endswith(".") and len(text.split()) > 8 and not text.isupper():
        return False
    if first.size >= _LARGER * body_size:
        return not (len(group) > 1 and FIELD.match(group[1][0].text))
    if FIELD.match(text) and FIELD.match(group[-1][0].text) and (len(group) > 1 or len(group[0]) > 1):
        return False
    is_shouted = text.isupper() and len(text) > 6 and not re.search(r"\d{3}|: ", text) and len(group) < 3
    return (is_shouted or all(span.bold for row in group for span in row)) and first.size > 0.8 * body_size


def _level(group: list[Row], text: str) -> int:
    """Larger type ranks higher, then capitals, then fewer parts in the section's number."""
    numbered = _NUMBERED.match(text)
    depth = numbered[1].count(".") if numbered else 3
    return _DEEPEST - round(group[0][0].size) * _LEVELS_A_POINT + 20 * (not text.isupper()) + 4 * min(depth, 3)


def _paragraphs(group: list[Row], right_edge: float) -> Iterator[str]:
    left = min(row[0].left for row in group)
    right = max(row[-1].right for row in group)
    # A block much narrower than its column is an address or a list, unless its lines run on.
    is_narrow = right - left < 0.55 * (right_edge - left) and right - left < 22 * group[0][0].height
    lines = [row_text(group[0])]
    for upper, lower in pairwise(group):
        text = row_text(lower)
        if _breaks(upper, lower, text, lines[0], right, is_narrow):
            yield join_lines(lines)
            lines = []
        lines.append(text)
    yield join_lines(lines)


def _breaks(upper: Row, lower: Row, text: str, opening: str, right: float, is_narrow: bool) -> bool:
    above, span = upper[-1], lower[0]
    has_ended = bool(_SENTENCE_END.search(above.text[-8:]))
    if span.top == upper[0].top:
        return True  # the fields of a form, which stood side by side
    if _BOX.match(text) or (_BOX.search(above.text) and _BOX.search(text)):
        return True  # each choice, or each question with its choices, has a line of its own
    if text[0].islower() and not has_ended and not LIST_ITEM.match(text):
        return False
    word = len(text.split(None, 1)[0]) if text.isascii() or " " in text[:20] else 2
    word_width = (span.right - span.left) * (word + 1) / len(span.text)
    # Without a full stop, a somewhat short line is still taken as wrapped: text is often broken by a count of letters.
    slack = span.height if has_ended else 0.16 * (right - upper[0].left)
    if is_narrow or above.right + word_width + slack < right:
        return not above.text.endswith(("\ufffe", ","))
    if LIST_ITEM.match(text):
        return (
            has_ended
            or (not text[0].isalnum() and text[0] != "(")
            or bool(LIST_ITEM.match(opening))
            or above.text.endswith((";", " and", " or"))
        )
    if _FOOTNOTE.match(text) and _FOOTNOTE.match(opening):
        return True
    if FIELD.match(text) and (has_ended or FIELD.match(opening)):
        return True
    return has_ended and span.left > upper[0].left + 0.6 * span.height and not LIST_ITEM.match(upper[0].text)
