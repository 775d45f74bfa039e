"""Pages of rows to blocks: regions in reading order, tables with their captions, and the prose between them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ingest.blocks import Block, Heading, Paragraph, Table
from ingest.document import Place
from ingest.formats.pdf.columns import regions
from ingest.formats.pdf.line_numbers import without_line_numbers
from ingest.formats.pdf.margins import Page, strip_margins
from ingest.formats.pdf.prose import PLAIN_TITLE_LEVEL, UNITS, is_units, prose_blocks
from ingest.formats.pdf.spans import FIGURE, Row, close_stretched_spaces, tidy, unfold_fields
from ingest.formats.pdf.tables import FoundTable, find_tables
from ingest.roles import is_header_name
from ingest.sentences import split_sentences
from ingest.wrapping import FIELD, join_lines

_CONTENTS = re.compile(r"\b(?:contents|index|page|inhalt\w*|sommaire)\b", re.I)
_TABLE_TITLE = re.compile(r"(?:Table|Tabelle|Tableau|Tabla|Exhibit|Schedule) [\dA-Z]")
_CONTENTS_ENTRIES = 4
_TITLE_LINES = 4
_LONGEST_LEAD_IN = 150
# So many headings on a first page make it a cover, whose lines do not head what follows.
_COVER_HEADINGS = 5


def lay_out(pages: list[Page]) -> list[Block]:
    for page in pages:
        page.rows = without_line_numbers(page.rows)
    body_size = _body_size(pages)
    strip_margins(pages, body_size)
    blocks: list[Block] = []
    for page in pages:
        at = Place(page=page.number, page_label=page.label)
        own: list[Block] = []
        for region in regions(page.rows):
            for is_ruled, rows in groupby(region, _has_grid):
                (_add_ruled if is_ruled else _add_region)(own, list(rows), body_size, at)
        _continue_table(blocks, own, page)
        blocks += _stack_headings(own)
        blocks += [Paragraph(text, at=at) for text in (page.askew, *page.notes) if text]
        if (
            page.number == 1
            and len(pages) > 2
            and sum(isinstance(b, Heading) for b in own) >= _COVER_HEADINGS
            and _is_cover(own)
        ):
            blocks.append(Heading("", 0))
    first = Place(page=1, page_label=pages[0].label) if pages else Place()
    margins = [Paragraph(text, "boilerplate", first) for page in pages[:1] for text in page.margin_texts]
    return [*blocks, Heading("", 0), *margins] if blocks else []


def _is_cover(blocks: list[Block]) -> bool:
    return sum(isinstance(block, Paragraph) and block.text.endswith(".") for block in blocks) < len(blocks) / 3


def _body_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for row in page.rows:
            sizes[round(row[0].size * 2) / 2] += len(row[0].text)
    return sizes.most_common(1)[0][0] if sizes else 10


def _has_grid(row: Row) -> bool:
    return bool(row[0].grid or row[-1].grid or (len(row) > 2 and any(span.grid for span in row)))


def _add_ruled(blocks: list[Block], rows: list[Row], body_size: float, at: Place) -> None:
    for span in (span for row in rows for span in row):
        if span.grid:
            (corner, *headers), *body = span.grid
            blocks += _table_blocks(FoundTable(0, 0, ["", *headers], body, corner), blocks, "", at)
        else:
            _add_region(blocks, [[span]], body_size, at)


def _add_region(blocks: list[Block], rows: list[Row], body_size: float, at: Place) -> None:
    rows = close_stretched_spaces(unfold_fields([tidy(row) for row in rows]))
    right_edge = max((row[-1].right for row in rows), default=0)
    before, done = len(blocks), 0
    for table in find_tables(rows):
        blocks += prose_blocks(rows[done : table.start], right_edge, body_size, at)
        done = table.end
        below = rows[done][0].text if done < len(rows) else ""
        blocks += _table_blocks(table, blocks, below, at)
    blocks += prose_blocks(rows[done:], right_edge, body_size, at)
    match blocks[before - 1 : before + 1] if before else []:
        # A sentence that runs from the foot of one column to the head of the next.
        case [Paragraph(text=foot), Paragraph(text=head)] if _runs_over(foot, head):
            blocks[before - 1 : before + 1] = [Paragraph(join_lines([foot, head]), at=at)]


def _runs_over(foot: str, head: str) -> bool:
    return foot[-1] not in ".!?:。" and (head[0].islower() or len(foot) > _LONGEST_LEAD_IN)


def _table_blocks(table: FoundTable, above: list[Block], below: str, at: Place) -> list[Block]:
    """May take the line of units out of `above`, since the caption holds it."""
    top = [table.corner, *table.headers[1:]]
    if _is_contents(table, above):
        return [Paragraph(" ".join(filter(None, row)), "contents", at) for row in (top, *table.rows) if any(row)]
    if len(top) == 2 and _is_form([top, *table.rows]):
        return [
            Paragraph(f"{name.rstrip(':')}: {value}" if name else value, at=at)
            for name, value in (top, *table.rows)
            if name or value
        ]
    is_note = bool(UNITS.search(table.corner) or table.corner.startswith("(")) or (
        _has_figures(table.rows) and len(table.corner) > 24
    )
    is_period = bool(re.search(r"\b(?:ended|ending|as of|at)\b|\d", table.corner, re.I))
    in_caption = is_note or is_period
    title, units = _title_above(above)
    _promote_title(above)
    title = below if _TABLE_TITLE.match(below) and not _TABLE_TITLE.match(title) else title
    parts = (title, units, table.corner if in_caption else "", table.shared)
    caption = ""
    for part in (part.strip(" ,:") for part in parts):
        caption += "" if part in caption else f" {part}"
    return [Table(["" if in_caption else table.corner, *table.headers[1:]], table.rows, caption.strip(), at)]


def _is_form(rows: list[list[str]]) -> bool:
    labels = [row[0] for row in rows if row[0]]
    return all(label.endswith(":") for label in labels) or sum(map(is_header_name, labels)) >= max(2, len(labels) / 3)


def _is_contents(table: FoundTable, above: list[Block]) -> bool:
    """Titles with rising page numbers, under a word that says so."""
    numbers = [int(row[-1]) for row in table.rows if row[-1].isdecimal() and len(row[-1]) < 4]
    if len(table.headers) > 4 or len(numbers) < max(_CONTENTS_ENTRIES, len(table.rows) / 2):
        return False
    falls = sum(after < before for before, after in pairwise(numbers))
    texts = [block.text for block in above if not isinstance(block, Table) and len(block.text) < 80]
    return falls <= len(numbers) / 10 and any(
        map(_CONTENTS.search, [*table.headers, table.corner, table.shared, *table.rows[0], *texts])
    )


def _title_above(above: list[Block]) -> tuple[str, str]:
    """The heading or the sentence that leads into a table, and its units."""
    units = ""
    titles: list[str] = []
    for block in above[: -_TITLE_LINES - 2 : -1]:
        if isinstance(block, Table):
            # The second part of a statement, under a header of its own.
            return " ".join(titles) or (block.caption if block is above[-1] else ""), units
        if isinstance(block, Paragraph) and is_units(block.text):
            units = block.text
        elif isinstance(block, Heading) or _is_title_line(block.text):
            titles.insert(0, block.text)
        elif titles:
            break
        else:
            return _lead_in(block.text, units)
    return " ".join(titles[-3:]), units


def _is_title_line(text: str) -> bool:
    return (
        len(text) < _LONGEST_LEAD_IN / 2 and not re.search(r"[a-z\d)]\.$|:$|^[•(a-z]", text) and not FIELD.match(text)
    )


def _lead_in(paragraph: str, units: str) -> tuple[str, str]:
    start, end = max(split_sentences(paragraph), default=(0, 0))
    sentence = paragraph if _TABLE_TITLE.match(paragraph) else paragraph[start:end]
    if not (sentence.endswith(":") or re.search(r"\b(?:tab[el]|follow)", sentence, re.I)):
        return "", units
    if len(sentence) <= _LONGEST_LEAD_IN:
        return sentence, units
    stated = [aside for aside in re.findall(r"\([^()]*\)", sentence) if UNITS.search(aside)]
    return sentence[:_LONGEST_LEAD_IN].rpartition(" ")[0], units or "".join(stated[-1:])


def _promote_title(above: list[Block]) -> None:
    """Short lines that open a page, over a table, are its title in any type. The units live on in the caption."""
    lines = [block for block in above if not isinstance(block, Table)]
    plain = [block.text for block in lines if isinstance(block, Paragraph)]
    if len(lines) == len(above) <= _TITLE_LINES + 1 and all(is_units(text) or _is_title_line(text) for text in plain):
        words = [block.text for block in lines if isinstance(block, Heading) or not is_units(block.text)]
        level = min((block.level for block in lines if isinstance(block, Heading)), default=PLAIN_TITLE_LEVEL)
        if not all(map(is_units, plain)):
            above[:] = [Heading(" ".join(words), level, lines[0].at)]
    last_two = above[-2:]
    if (
        len(last_two) == 2
        and isinstance(last_two[0], Heading)
        and isinstance(last := last_two[1], Paragraph)
        and is_units(last.text)
    ):
        above.pop()


def _continue_table(earlier: list[Block], blocks: list[Block], page: Page) -> None:
    """A table that runs over from the page before keeps its headers and caption."""
    if not (earlier and blocks and isinstance(last := earlier[-1], Table) and isinstance(first := blocks[0], Table)):
        return
    if len(last.headers) != len(first.headers):
        return
    if not any(first.headers) or first.headers == last.headers:
        blocks[0] = replace(
            first, headers=last.headers, caption=last.caption if first.caption in last.caption else first.caption
        )
    elif not (
        first.caption or page.rows[0][-1].bold or set(first.headers) & set(last.headers) or _has_figures(first.rows)
    ):
        # Nothing marks its first row as a header; it was only taken for one.
        blocks[0] = replace(last, rows=[first.headers, *first.rows], at=first.at)


def _has_figures(rows: Sequence[Sequence[str]]) -> bool:
    return any(FIGURE.fullmatch(cell) for row in rows for cell in row[1:])


def _stack_headings(blocks: list[Block]) -> list[Block]:
    """Headings straight under each other head the same text, whatever their type: none may close the one above."""
    stacked: list[Block] = []
    for are_headings, group in groupby(blocks, lambda block: isinstance(block, Heading)):
        run = list(group)
        if not are_headings:
            if stacked and isinstance(last := stacked[-1], Heading) and isinstance(run[0], Table):
                stacked[-1] = replace(last, is_statement=False)
            stacked += run
            continue
        headings = [block for block in run if isinstance(block, Heading)]
        level = min(heading.level for heading in headings) - 1
        for position, heading in enumerate(headings):
            level = max(level + 1, min(later.level for later in headings[position:]))
            # More lines than a title has are a cover or a list, and are text as well.
            stacked.append(replace(heading, level=level, is_statement=heading.is_statement or len(run) > _TITLE_LINES))
    return stacked
