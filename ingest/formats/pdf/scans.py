"""Pages that are pictures. Their own text, if they have any, is a stamp or a page number that was added later."""

import re
from contextlib import closing
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from ingest import ocr
from ingest.formats.pdf.extract import PageText
from ingest.formats.pdf.margins import Page
from ingest.formats.pdf.shapes import Drawing
from ingest.formats.pdf.spans import Box, Span, form_rows

# The most characters that stamps put on the middle of a page. At its head and foot they may put any number.
_STAMP_CHARACTERS = 300
_EDGE = 0.12
# A layer from an earlier OCR is trusted once it has more than a line or two.
_LAYER_CHARACTERS = 120
# OCR sees a digit or two in any photograph.
_STRAY_CHARACTERS = 3
# Shares of the page that pictures cover. Beside text a smaller one is an illustration, and alone it is a logo.
_SCAN_SHARE, _SMALLEST_SHARE = 0.5, 0.02
# About 100 square centimetres of A4. A pasted table is larger, and a logo or a signature smaller.
_LARGE_SHARE = 0.16
# Letters turned into outlines are a drawing each.
_OUTLINED_OBJECTS = 200


def is_scan(own: PageText, spans: list[Span], drawing: Drawing, area: float) -> bool:
    share = sum(map(_area, drawing.pictures)) / max(area, 1)
    if not spans:
        return not own.text.strip() and (share > _SMALLEST_SHARE or drawing.paths > _OUTLINED_OBJECTS)
    if (
        share <= _SCAN_SHARE
        or sum(len(span.text) for span in spans if own.is_invisible(span.order)) > _LAYER_CHARACTERS
    ):
        return False
    top, bottom = min(box[1] for box in drawing.pictures), max(box[3] for box in drawing.pictures)
    margin = _EDGE * (bottom - top)
    return sum(len(span.text) for span in spans if top + margin < span.top < bottom - margin) <= _STAMP_CHARACTERS


def has_unread_picture(spans: list[Span], drawing: Drawing, area: float) -> bool:
    """One with text over it is a background, or has been through OCR."""
    return any(
        not any(box[0] < span.centre < box[2] and box[1] < span.top < box[3] for span in spans)
        for box in drawing.pictures
        if _area(box) > _LARGE_SHARE * area
    )


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def read_scan(drawn: Any, page: Page, own_text: str, is_garbled: bool) -> tuple[Page, str, list[str]]:
    """The page, its bare text and its problems. It stays as it is unless OCR finds more."""
    if not ocr.is_installed():
        return page, own_text, [f"could not be read without OCR; {ocr.HOW_TO_INSTALL}"]
    width, height = drawn.get_size()
    with closing(drawn.render(scale=ocr.LONGEST_SIDE / max(width, height))) as bitmap:
        seen, is_legible = ocr.read_and_judge(bitmap.to_pil(), height)
    problems = [] if is_legible else [ocr.ILLEGIBLE]
    text = " ".join(span.text for span in seen)
    if is_garbled:
        unread = [] if seen else ["held text that neither its fonts nor OCR could give"]
        return Page(page.number, height, form_rows(seen)), text, problems or unread
    if _letters(text) <= 1.05 * _letters(own_text) + _STRAY_CHARACTERS:
        return page, own_text, problems or ([] if page.rows else ["held a picture in which OCR found no text"])
    # Where the page has the words itself, they are exact.
    exact = [span.text for row in page.rows for span in row]
    seen = [replace(span, text=next(iter(get_close_matches(span.text, exact, 1, 0.92)), span.text)) for span in seen]
    found = set(" ".join(span.text for span in seen).split())
    missed = [line for line in (*exact, page.askew) if 2 * sum(w in found for w in line.split()) < len(line.split())]
    return Page(page.number, height, form_rows(seen), askew=" ".join(missed)), text, problems


def _letters(text: str) -> int:
    return len(re.findall(r"\w", text))
