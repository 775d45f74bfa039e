"""What was filled in on a page, put among its words: ticks in boxes, and text typed beside a label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ingest.formats.choices import EMPTY, TICKED
from ingest.formats.pdf.extract import Edits, PageText
from ingest.formats.pdf.shapes import Mark, is_ring, lines_of, paint_of, without_shading
from ingest.formats.pdf.spans import Box, Row, Span, row_text

BOX = re.compile("[☐☑☒]")
_TICKS = frozenset("xX×✓✔✕✖✗✘√●•■")
# In points.
_SMALLEST_BOX = 5.5
# More small shapes than this are the points of a chart, or letters drawn as outlines.
_MOST_SHAPES = 600
# In heights of the text: how far a box stands from its label.
_LABEL_GAP = 1.6
_LONGEST_VALUE = 100


def drawn_boxes(
    page: PageText, small: list[Mark], taken: list[Box], spans: list[Span]
) -> tuple[list[tuple[Box, bool]], Edits]:
    """Each with whether it is ticked, and the letters that served as ticks. `taken` are the form's own boxes."""
    boxes: list[tuple[Box, bool]] = []
    edits: Edits = {}
    drawn = without_shading(small)
    if not drawn or len(drawn) > _MOST_SHAPES:
        return boxes, edits
    squares = (mark for mark in small if _is_square(mark.box) and any(_holds(mark.box, one.box) for one in drawn))
    for frame in sorted((mark for mark in squares if any(paint_of(mark.path))), key=lambda mark: -_width(mark.box)):
        if any(_holds(box, frame.box) for box in (*taken, *(box for box, _ in boxes))) or not _is_frame(frame):
            continue
        left, top, right, bottom = frame.box
        touched = any(one.left < right and left < one.right and one.top < bottom and top < one.bottom for one in spans)
        near = page.within(frame.box) if touched else []
        letters = [at for at in near if _holds(frame.box, page.ink(at)) and page.text[at].strip()]
        is_lettered = all(page.text[at] in _TICKS or "ding" in page.font_name(at).lower() for at in letters)
        inside = [mark for mark in small if _holds(frame.box, mark.box)]
        frames = [mark for mark in inside if _width(mark.box) > 0.8 * _width(frame.box) and _is_frame(mark)]
        is_ticked = bool(letters) or any(
            _width(mark.box) < 2 * _width(frame.box) for mark in inside if mark not in frames
        )
        # A square of colour with nothing in it is a chart's key, or a bullet.
        if is_lettered and (is_ticked or _is_hollow(frames)):
            boxes.append((frame.box, is_ticked))
            edits |= dict.fromkeys(letters, " ")
    # Small rings are bullets, unless one of their kind is chosen.
    rings = {mark.box for mark in small if any(mark.box == box for box, _ in boxes) and is_ring(mark.path)}
    has_chosen_ring = any(is_ticked for box, is_ticked in boxes if box in rings)
    return [(box, is_ticked) for box, is_ticked in boxes if has_chosen_ring or box not in rings], edits


def _width(box: Box) -> float:
    return box[2] - box[0]


def _holds(outer: Box, inner: Box) -> bool:
    """A tick often runs over the edge, so the middle counts."""
    return outer[0] < (inner[0] + inner[2]) / 2 < outer[2] and outer[1] < (inner[1] + inner[3]) / 2 < outer[3]


def _is_square(box: Box) -> bool:
    return _width(box) >= _SMALLEST_BOX and 0.8 < (box[3] - box[1]) / _width(box) < 1.25


def _is_frame(mark: Mark) -> bool:
    return bool(mark.path) and _is_square(mark.box) and all(map(_is_convex, lines_of(mark.path)))


def _is_convex(line: list[tuple[float, float]]) -> bool:
    """A square or a ring fills most of its bounds. A tick or a cross that is drawn as an outline does not."""
    xs, ys = zip(*line, strict=True)
    area = sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(line, [*line[1:], line[0]], strict=True))
    return len(line) >= 4 and bool(abs(area) / 2 > 0.7 * (max(xs) - min(xs)) * (max(ys) - min(ys)))


def _is_hollow(frames: list[Mark]) -> bool:
    """An outline, a band between two outlines, or a dark square under a light one."""
    paints = [paint_of(mark.path) for mark in frames]
    # The letter O, drawn as an outline, is a band too, but has more corners.
    is_band = any([len(line) <= 6 for line in lines_of(mark.path)] == [True, True] for mark in frames)
    has_light = any(not filled for _, filled in paints)
    return is_band or (has_light and any(map(any, paints)) and not any(map(all, paints)))


def box_spans(boxes: list[tuple[Box, bool]], spans: list[Span]) -> Iterator[Span]:
    """Only boxes that are about as high as the words on their line, and stand by those or in line with others."""
    for box, is_ticked in boxes:
        near = _neighbour(box, spans)
        if not near or not 0.45 < (box[3] - box[1]) / near.height < 2.2 or not any(map(str.isalpha, near.text)):
            continue
        is_labelled = max(near.left - box[2], box[0] - near.right) < 2 * _LABEL_GAP * near.height
        if is_labelled or sum(abs(other[0] - box[0]) < 1 or abs(other[1] - box[1]) < 1 for other, _ in boxes) > 1:
            yield replace(near, text=TICKED if is_ticked else EMPTY, left=box[0], right=box[2], bold=False, cuts=[])


def _neighbour(box: Box, spans: list[Span]) -> Span | None:
    middle = (box[1] + box[3]) / 2
    level = (span for span in spans if span.top - 0.2 * span.height < middle < span.bottom + 0.2 * span.height)
    return min(level, key=lambda span: max(span.left - box[2], box[0] - span.right), default=None)


def place_typed(box: Box, words: str, spans: list[Span]) -> bool:
    """Adds the words to the line that they complete. False if they stand on none."""
    before = _neighbour((box[0], box[1], box[0], box[3]), [span for span in spans if span.left < box[0]])
    if before is None or len(words) > _LONGEST_VALUE or len(words.splitlines()) > 1:
        return False
    right = max(box[0], before.right) + min(_width(box), len(words) * before.height / 2)
    if before.text.endswith((":", "?")):
        before.text, before.right = f"{before.text} {words}", right
    elif before.right < box[0] + before.height and not before.text.endswith(".") and len(before.text) < 60:
        spans.append(replace(before, text=words, left=box[0], right=right, bold=False, cuts=[]))
    else:
        return False
    return True


def join_choices(row: Row) -> Row:
    """Boxes and their labels become one span, with the question before them. Boxes in columns stay cells."""
    boxed = [at for at, span in enumerate(row) if BOX.search(span.text)]
    if not boxed or len(row) == 1:
        return row

    if boxed == [0] and len(row) == 2 and len(row[0].text) == 1:
        return [replace(row[1], text=row_text(row), left=row[0].left, cuts=[])]

    def is_close(at: int) -> bool:
        """To the span before it."""
        return 0 < at < len(row) and row[at].left - row[at - 1].right < _LABEL_GAP * row[at].height

    if not all(len(row[at].text) > 1 or is_close(at) or is_close(at + 1) for at in boxed):
        return row
    start, end = boxed[0], boxed[-1] + 1
    if len(row[end - 1].text) == 1 and is_close(end):
        end += 1
    elif len(row[start].text) == 1 and is_close(start):
        start -= 1
    if start and (row[start - 1].text.endswith((":", "?")) or (start == 1 and end == len(row))):
        start -= 1
    joined = replace(row[start], text=row_text(row[start:end]), right=row[end - 1].right, bold=False, cuts=[])
    return [*row[:start], joined, *row[end:]]
