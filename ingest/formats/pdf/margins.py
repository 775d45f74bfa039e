"""Running heads, feet and page numbers: the lines at a page's edge that repeat from page to page."""

import re
from collections import Counter
from dataclasses import dataclass, field

from ingest.formats.pdf.spans import Row, row_text

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:page |seite |p\. ?)?((?:[A-Z]-)?\d{1,4}|[ivx]{1,5})(?: ?(?:of|/|von) ?\d{1,4})?[-–— ]*", re.I
)
_NUMBER = re.compile(r"\d+")
_EDGE_ROWS = 3
# Shares of the page's height. Body text begins at about 0.08; running heads may stand lower, but they repeat.
_MARGIN = 0.065
_EDGE = 0.15
# A head repeats on alternate pages, or only within a chapter, so a few times close together is enough.
_REPEATS = 3
_NEARBY_PAGES = 4


@dataclass(slots=True)
class Page:
    number: int
    height: float
    rows: list[Row]
    label: str | None = None
    askew: str = ""
    margin_texts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Comments, and typed text that is part of no line."""


def strip_margins(pages: list[Page], body_size: float) -> None:
    """Takes them out of the rows. A printed page number becomes the label of a page that has none."""
    seen: dict[tuple[object, ...], set[int]] = {}
    for page in pages:
        for is_top in (True, False):
            for row in _edge_rows(page, is_top):
                for key in _keys(row, page, is_top):
                    seen.setdefault(key, set()).add(page.number)
    printed = {page.number: _strip(page, seen, len(pages), body_size) for page in pages}
    offsets = Counter(int(label) - number for number, label in printed.items() if label and label.isdecimal())
    for page in pages:
        label = printed[page.number]
        if label and not page.label and (not label.isdecimal() or offsets[int(label) - page.number] > 1):
            page.label = label


def _edge_rows(page: Page, is_top: bool) -> list[Row]:
    """From the edge inwards. A foot may stand high, on a short page printed from the web."""
    if is_top:
        return [row for row in page.rows[:_EDGE_ROWS] if row[0].top < _EDGE * page.height]
    rows = page.rows[: -_EDGE_ROWS - 1 : -1]
    return [row for index, row in enumerate(rows) if index == 0 or row[0].bottom > (1 - _EDGE) * page.height]


def _keys(row: Row, page: Page, is_top: bool) -> list[tuple[object, ...]]:
    """The text as it is, and with each number taken for the page's. Other numbers must not differ."""
    if len(row) > 3 or row[0].grid:
        return []
    text, style = row_text(row), (is_top, round(row[0].height))
    numbers = [found for found in _NUMBER.finditer(text) if len(found[0]) < 5][:4]
    counting = [(*style, text[: n.start()], text[n.end() :], int(n[0]) - page.number) for n in numbers]
    return [(*style, text), *counting]


def _strip(page: Page, seen: dict[tuple[object, ...], set[int]], page_count: int, body_size: float) -> str | None:
    label = None
    for is_top in (True, False):
        for row in _edge_rows(page, is_top):
            if any(span.grid for span in row):
                break
            text = row_text(row)
            repeated = [key for key in _keys(row, page, is_top) if _repeats(seen.get(key, set()), page, page_count)]
            counted = next((key[-1] for key in repeated if isinstance(key[-1], int)), None)
            in_margin = (row[0].bottom if is_top else page.height - row[0].top) < _MARGIN * page.height
            number = _PAGE_NUMBER.fullmatch(text)
            if number and (
                repeated
                or in_margin
                or (row[0].size < 1.3 * body_size and _stands_apart(page, is_top) and len(number[1]) < 4)
            ):
                label = label or number[1]
            elif (
                repeated
                and counted is None
                and _belongs_to_table(row, page, is_top, in_margin)
                and not any(len(seen[key]) > page_count / 3 for key in repeated)
            ):
                break
            elif repeated and _is_furniture(row, page, is_top, in_margin or counted is not None, body_size):
                label = label or (str(page.number + counted) if isinstance(counted, int) else None)
                page.margin_texts += [text] if page.number == 1 else []
            elif is_top and page.number > 1 and _is_numbered_head(row, page, body_size):
                label = label or str(page.number)
            elif page_count == 1 and in_margin and row[0].size < 0.95 * body_size and _stands_apart(page, is_top):
                page.margin_texts.append(text)
            else:
                break
            page.rows.pop(0 if is_top else -1)
    return label


def _belongs_to_table(row: Row, page: Page, is_top: bool, in_margin: bool) -> bool:
    """The title or the note of a table that fills a few pages repeats on each."""
    if is_top:
        return sum(len(other) > 2 for other in page.rows[1:8]) > 1
    return not in_margin and row[-1].text.endswith(".")


def _is_numbered_head(row: Row, page: Page, body_size: float) -> bool:
    is_numbered = len(row) == 2 and str(page.number) in (row[0].text, row[1].text)
    is_small = is_numbered and max(row, key=lambda span: len(span.text)).size < 0.95 * body_size
    return is_small and _stands_apart(page, is_top=True)


def _repeats(numbers: set[int], page: Page, page_count: int) -> bool:
    nearby = sum(page.number + step in numbers for step in range(-_NEARBY_PAGES, _NEARBY_PAGES + 1))
    return nearby >= max(2, min(_REPEATS, page_count - 1)) or len(numbers) > max(_REPEATS, page_count / 4)


def _is_furniture(row: Row, page: Page, is_top: bool, is_sure: bool, body_size: float) -> bool:
    """A table's header and a form's title repeat too, and belong to their page."""
    if len(page.rows) == 1:
        return is_sure and row[0].size <= body_size and page.number > 1 and len(row_text(row)) < 40
    if len(row) > 1 and not _stands_apart(page, is_top):
        return False
    return is_sure or (
        not row[0].bold
        and row[0].size < 1.15 * body_size
        and not row[0].text.startswith("(")
        and (_stands_apart(page, is_top) or len(row[0].text) < 20)
    )


def _stands_apart(page: Page, is_top: bool) -> bool:
    if len(page.rows) < 2:
        return True
    upper, lower = page.rows[:2] if is_top else page.rows[-2:]
    return lower[0].top - upper[0].bottom > 0.8 * min(upper[0].height, lower[0].height)
