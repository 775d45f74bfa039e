"""Text with a line through it. A PDF has no such style: the line is a drawing that happens to lie there."""

from bisect import bisect
from collections.abc import Iterable

from ingest.formats.pdf.extract import PageText
from ingest.formats.pdf.shapes import Mark, paint_of
from ingest.formats.pdf.spans import Box, Span

# Shares of a line's height, from its top. An underline lies at about 0.9, and a bar over a root at 0.15.
_HIGHEST, _LOWEST = 0.33, 0.75
# In heights of the text. A line that reaches further beyond the words is a chart's or a table's.
_OVERHANG = 1.5


def crossing(rules: list[Mark], spans: list[Span]) -> list[Mark]:
    """The few rules that are worth a look at each letter."""
    levels = sorted({box[1] + box[3] for box, _ in rules})
    hits: dict[float, list[Span]] = {}
    for span in spans if levels else ():
        height = span.bottom - span.top
        first, last = 2 * (span.top + _HIGHEST * height), 2 * (span.top + _LOWEST * height)
        for level in levels[bisect(levels, first) : bisect(levels, last)]:
            hits.setdefault(level, []).append(span)
    return [
        rule
        for rule in (rules if hits else ())
        if any(span.left < rule.box[2] and rule.box[0] < span.right for span in hits.get(rule.box[1] + rule.box[3], ()))
        and any(paint_of(rule.path))
    ]


def struck_by(page: PageText, rules: Iterable[Mark]) -> set[int]:
    struck: set[int] = set()
    for (left, top, right, bottom), _ in rules:
        level = (top + bottom) / 2
        under = [at for at in page.within((left, level, right, level)) if not page.text[at].isspace()]
        inks = [page.ink(at) for at in under if page.text[at].isalnum()]
        through = sum(0.1 < (level - ink[1]) / max(ink[3] - ink[1], 0.1) < 0.85 for ink in inks)
        if 2 * through <= len(inks):
            continue
        lefts, tops, rights, bottoms = page.edges(under)
        slack = _OVERHANG * (bottoms[0] - tops[0])
        if min(lefts) - left < slack and right - max(rights) < slack:
            struck.update(under)
    return struck


def middle_band(box: Box) -> Box:
    """A marked area reaches into the lines above and below. Its middle touches only its own."""
    left, top, right, bottom = box
    return left, (top + bottom) / 2, right, (top + bottom) / 2
