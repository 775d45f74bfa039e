"""The numbers down the margin of a manuscript, a bill or a court paper. Left in, they would make its prose a table."""

from itertools import pairwise

from ingest.formats.pdf.spans import FIGURE, Row, Span, form_rows, split_at

_STEPS = (1, 2, 5, 10)
_FEWEST = 3
# In points: the lines of a second column lie further from the margin.
_REACH = 150
# Court papers number every line of the page, the empty ones too.
_FULL_PAGE = 20
# In prose, about two lines in three go on from the line before. In a numbered list or a table, hardly any do.
_RUNNING_SHARE = 0.3


def without_line_numbers(rows: list[Row]) -> list[Row]:
    for end in (0, -1):
        if sum(row[end].text[0].isdecimal() for row in rows) < _FEWEST:
            continue
        parted = [_number_apart(row) for row in rows] if end == 0 else rows
        numbers = _counting([row[end] for row in parted if row[end].text.isdecimal() and len(row[end].text) < 6])
        if not numbers:
            continue
        ours = set(map(id, numbers))
        rest = form_rows(span for row in parted for span in row if id(span) not in ours)
        beside = [row for row in rest if numbers[0].top < row[0].bottom and row[0].top < numbers[-1].bottom]
        if _are_in_margin(numbers, beside, end) and _count_lines(numbers, beside, end) and _is_prose(beside, numbers):
            rows = rest
    return rows


def _number_apart(row: Row) -> Row:
    first = row[0]
    if first.cuts and first.text[: first.cuts[0][0] - 1].isdecimal():
        return [*split_at(first, first.cuts[0]), *row[1:]]
    return row


def _counting(numbers: list[Span]) -> list[Span]:
    """The longest run that stands in one column and rises evenly."""
    best: list[Span] = []
    for step in _STEPS if len(numbers) >= _FEWEST else ():
        run = numbers[:1]
        for upper, lower in pairwise(numbers):
            is_next = (
                int(lower.text) - int(upper.text) == step and lower.left < upper.right and upper.left < lower.right
            )
            run = run if is_next else []
            run.append(lower)
            best = run if len(run) > len(best) else best
    return best if len(best) >= max(_FEWEST, 0.7 * len(numbers)) else []


def _are_in_margin(numbers: list[Span], rows: list[Row], end: int) -> bool:
    if end == 0:
        edge = max(number.right for number in numbers)
        return all(row[0].left >= edge for row in rows)
    edge = min(number.left for number in numbers)
    return all(row[-1].right <= edge for row in rows)


def _count_lines(numbers: list[Span], rows: list[Row], end: int) -> bool:
    """Numbered notes and paragraphs have more lines than numbers."""
    near = sum(min(abs(numbers[0].centre - x) for x in (row[end].left, row[end].right)) < _REACH for row in rows)
    return near <= int(numbers[-1].text) - int(numbers[0].text) + 1


def _is_prose(rows: list[Row], numbers: list[Span]) -> bool:
    if not rows or 3 * sum(any(FIGURE.fullmatch(span.text) for span in row[1:]) for row in rows) > 2 * len(rows):
        # Two columns of prose may have their numbers on both sides.
        return bool(rows) and all(row[-1].text.isdecimal() for row in rows[:_FEWEST]) and _runs_on(rows)
    is_whole_page = len(numbers) >= _FULL_PAGE and numbers[0].text == "1"
    has_speakers = 4 * sum(row[0].text[:2].rstrip(". ") in ("Q", "A") for row in rows) >= len(rows)
    return _runs_on(rows) or (is_whole_page and (len(rows) < len(numbers) - 1 or has_speakers))


def _runs_on(rows: list[Row]) -> bool:
    running = sum(
        lower[0].text[0].islower() and len(upper[0].text) > 30 and upper[0].text[-1] not in ".;"
        for upper, lower in pairwise(rows)
    )
    return running >= max(1, _RUNNING_SHARE * (len(rows) - 1))
