"""One page of a PDF: its words as they stand, less what is struck out, with what was ticked, typed or noted."""

import re
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from ingest.blocks import Attachment
from ingest.formats.pdf.annotations import Overlay, read_overlay
from ingest.formats.pdf.bidi import is_right_to_left, spans_either_way
from ingest.formats.pdf.extract import PageText
from ingest.formats.pdf.filled_in import BOX, box_spans, drawn_boxes, join_choices, place_typed
from ingest.formats.pdf.lattice import with_ruled_tables
from ingest.formats.pdf.margins import Page
from ingest.formats.pdf.scans import has_unread_picture, is_scan, read_scan
from ingest.formats.pdf.shapes import Drawing, Mark, read_drawing
from ingest.formats.pdf.signs import fraction_edits, sign_edits
from ingest.formats.pdf.spans import RIGHT_TO_LEFT, Row, Span, form_rows
from ingest.formats.pdf.struck import crossing, struck_by

# A font without a map to Unicode gives control codes and private characters.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_UNMAPPED_SHARE = 0.2


@dataclass(slots=True)
class ReadPage:
    page: Page
    text: str = ""
    """Without its layout."""
    problems: list[str] = field(default_factory=list)
    """Each continues "page 3"."""
    files: list[Attachment] = field(default_factory=list)
    has_fields: bool = False


def read_page(drawn: Any, number: int) -> ReadPage:
    with closing(PageText(drawn)) as own:
        drawing = read_drawing(drawn, own.turned)
        overlay = read_overlay(drawn, own, drawing)
        is_garbled = len(_UNMAPPED.findall(own.text[:1000])) > _UNMAPPED_SHARE * len(own.text[:1000])
        spans, askew = ([], "") if is_garbled else _spans(own, drawing, overlay)
        area = drawn.get_width() * drawn.get_height()
        needs_ocr = is_garbled or is_scan(own, spans, drawing, area)
    typed = [words for box, words in overlay.typed if not place_typed(box, words, spans)]
    for box, value in overlay.values:
        place_typed(box, value, spans)
    page = Page(number, own.height, _rows(spans, drawing, own.text), askew=askew)
    read = ReadPage(page, own.text, files=overlay.files, has_fields=overlay.has_fields)
    if needs_ocr:
        read.page, read.text, read.problems = read_scan(drawn, page, own.text, is_garbled)
    elif has_unread_picture(spans, drawing, area):
        read.problems.append("held a large picture; any text in it was not read")
    if overlay.has_handwriting:
        read.problems.append("held handwriting that was not read")
    # OCR has seen the typed text with the rest of the page.
    read.page.notes = (typed if read.page is page else []) + overlay.notes
    return read


def _spans(own: PageText, drawing: Drawing, overlay: Overlay) -> tuple[list[Span], str]:
    edits = sign_edits(own) | fraction_edits(own, drawing.rules) | overlay.edits
    spans, askew = spans_either_way(own, edits)
    boxes, ticks = drawn_boxes(own, drawing.small, [box for box, _ in overlay.boxes], spans)
    struck = dict.fromkeys(struck_by(own, crossing(drawing.rules, spans)), "")
    if ticks or struck:
        spans, askew = spans_either_way(own, edits | ticks | struck)
    # A form's field often lies over a box that is printed as a letter.
    for box, is_ticked in overlay.boxes:
        spans = [part for span in spans for part in _without_printed_box(span, box[0], box[2], (box[1] + box[3]) / 2)]
        boxes.append((box, is_ticked))
    return [*spans, *box_spans(boxes, spans)], askew


def _without_printed_box(span: Span, left: float, right: float, middle: float) -> list[Span]:
    if not (span.top < middle < span.bottom and left - 2 < span.left < right and BOX.match(span.text)):
        return [span]
    return [replace(span, text=rest, left=right, cuts=[])] if (rest := span.text[1:].strip()) else []


def _rows(spans: list[Span], drawing: Drawing, text: str) -> list[Row]:
    rules, uprights = drawing.rules, drawing.uprights
    if not text.isascii() and RIGHT_TO_LEFT.search(text) and is_right_to_left(text):
        # In a mirror, such a page has the layout of any other: its first column is on the left.
        spans = [replace(span, left=-span.right, right=-span.left, cuts=[]) for span in spans]
        rules, uprights = _mirrored(rules), _mirrored(uprights)
    has_boxes = bool(BOX.search("".join([span.text for span in spans])))
    rows = form_rows(with_ruled_tables(spans, rules, uprights))
    return [join_choices(row) for row in rows] if has_boxes else rows


def _mirrored(marks: list[Mark]) -> list[Mark]:
    return [Mark((-right, top, -left, bottom), path) for (left, top, right, bottom), path in marks]
