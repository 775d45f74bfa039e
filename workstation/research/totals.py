"""Totals, averages and counts over a table's rows, when the question's words account for the whole query."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from ingest.dates import find_dates
from ingest.rows import split_row
from workstation.core.claims import Claim, Evidence
from workstation.core.documents import Passage
from workstation.evidence.cells import with_unit
from workstation.evidence.quantities import find_quantities
from workstation.evidence.statements import statement_of, units
from workstation.evidence.words import content_words
from workstation.research.aggregates import asks_for_a_total, read_aggregate
from workstation.research.amounts import write_amount
from workstation.research.inquiry import Inquiry, share
from workstation.research.rows import with_scale
from workstation.research.track import Conclusion, Part, Track
from workstation.sources.aggregate import Aggregate, Column, Filter, Table, Value, build_statement, quoted

_COUNTING_WORDS = frozenset(content_words("two three four five six seven eight nine ten"))
_FUNCTION_WORDS = {"sum": "Sum", "avg": "Average", "min": "Lowest", "max": "Highest"}
_TEST_WORDS = {"=": "is", "<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least"}
_DATE_TEST_WORDS = {"=": "is", "<": "is before", "<=": "is up to", ">": "is after", ">=": "is from"}
# The table must account for this share of the question, by the rarity of its words, and for every name and year.
EXPLAINED = 0.6
# A column is of a kind if this share of its cells is; the others are remarks such as "n/a".
MOST_CELLS = 0.8
MOST_COLUMNS = 500
ROWS_SHOWN = 12
STRENGTH = 0.9


@dataclass(frozen=True, slots=True)
class _Row:
    evidence: Evidence
    cells: dict[str, str]


def find_total(inquiry: Inquiry, track: Track, passages: Sequence[Passage]) -> Conclusion | None:
    if not asks_for_a_total(track.question.text):
        return None
    weights = {word: one for word, one in inquiry.weights(track.question.text).items() if word not in _COUNTING_WORDS}
    # A database gives only some of its rows, and works out its totals itself.
    whole = (one for one in passages if one.role == "table" and one.document.meta.format != "sqlite")
    tables = {(one.document.id, one.table): one for one in whole if one.place.page is None}
    found = [
        one
        for passage in list(tables.values())[:4]
        if (one := _total(track, passage, _rows(inquiry, passage), weights))
    ]
    return max(found, key=lambda one: one.strength, default=None)


def _rows(inquiry: Inquiry, one: Passage) -> list[_Row]:
    table = [
        passage
        for passage in inquiry.shelf.passages(one.document.id)
        if passage.table == one.table and passage.role == "table"
    ]
    rows = [
        _Row(Evidence(passage, passage.start + start, passage.start + end), dict(split_row(passage.text[start:end])))
        for passage in table
        for start, end in units(passage)
    ]
    # A table's own total would count everything twice.
    return [
        row
        for row in rows
        if not any(re.match(r"(?i)(?:grand |sub-?)?totals?\b", value) for value in row.cells.values())
    ]


def _total(track: Track, passage: Passage, rows: list[_Row], weights: dict[str, float]) -> Conclusion | None:
    question = track.question
    headers = list(dict.fromkeys(header for row in rows for header in row.cells if header))[:MOST_COLUMNS]
    columns = tuple(_column(f"c{n}", header, rows) for n, header in enumerate(headers))
    table = Table(f"{passage.context} {passage.document.name}", columns)
    reading = read_aggregate(question, table, lambda column: sorted({row.cells.get(column.name, "") for row in rows}))
    if reading is None:
        return None
    aggregate = reading.aggregate
    labels = content_words(" ".join(column.name for column in table.of_kind("label", "date")).replace("_", " "))
    unexplained = reading.unexplained.difference(labels, _COUNTING_WORDS)
    explained = share(weights, weights.keys() - unexplained)
    needed = content_words(" ".join([*question.named, *map(str, question.years)]))
    if explained < EXPLAINED or unexplained.intersection(needed) or not (reading.explicit or aggregate.filters):
        return None
    value, chosen = _run(aggregate, table, rows, passage.caption)
    header = aggregate.column or ""
    written = [_in_full(row.cells.get(header, ""), header, passage.caption) for row in chosen]
    if len(chosen) < (1 if aggregate.function == "count" else 2):
        return None
    where = " and ".join(_in_words(one, table) for one in aggregate.filters)
    where = f" where {where}" if where else ""
    if aggregate.function == "count":
        answer = f"{value:.0f}"
        counted = f"the different values of “{aggregate.column}”" if aggregate.column else "the rows"
        working = f"Count of {counted}{where} = {answer}"
    else:
        answer = write_amount(value, written[0], question.text)
        what = f"{_FUNCTION_WORDS[aggregate.function]} of “{aggregate.column}” over {len(chosen):,} rows{where}"
        terms = " + ".join(written) if len(written) <= ROWS_SHOWN else f"the sum of {len(written):,} values"
        shown = {"sum": f"{terms} = ", "avg": f"({terms}) / {len(chosen)} = "}.get(aggregate.function, "")
        working = f"{what}: {shown}{answer}"
    claims = tuple(
        Claim(statement_of(row.evidence), (row.evidence,), certainty="high", strength=STRENGTH)
        for row in chosen[:ROWS_SHOWN]
    )
    return Conclusion(answer, STRENGTH * (0.8 + 0.2 * explained), (Part(track.id, "The rows", claims),), (working,))


def _run(aggregate: Aggregate, table: Table, rows: list[_Row], caption: str) -> tuple[float, list[_Row]]:
    """The result and the rows behind it, an extreme's own row first. The query is the one that a database gets."""
    statement = build_statement(aggregate, table)
    names = {aggregate.column, *(one.column for one in aggregate.filters)}
    used = [column for column in table.columns if column.name in names]
    measured = next((column.sql for column in used if column.name == aggregate.column), "n")
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE TABLE {quoted(table.name)} ({', '.join(['n', *(column.sql for column in used)])})")
        db.executemany(
            f"INSERT INTO {quoted(table.name)} VALUES (?{', ?' * len(used)})",
            ([n, *(_value(one, row.cells.get(one.name, ""), caption) for one in used)] for n, row in enumerate(rows)),
        )
        (value,) = db.execute(statement.sql(), statement.values).fetchone()
        matching = db.execute(statement.sql(f"n, {measured}"), statement.values).fetchall()
    if aggregate.function in ("min", "max"):
        matching.sort(key=lambda row: row[1] != value)
    return value, [rows[n] for n, cell in matching if cell is not None]


def _column(sql: str, header: str, rows: list[_Row]) -> Column:
    cells = [row.cells[header] for row in rows if header in row.cells][:200]
    days = [day for cell in cells if (day := _day(cell))]
    if len(days) >= MOST_CELLS * len(cells):
        return Column(header, "date", sql, exact_to=min(map(len, days)))
    is_label = re.search(r"(?i)\b(?:year|date|id|no|ref|code|extension|phone)\b", header.replace("_", " "))
    numeric = sum(
        bool(re.fullmatch(r"[-(]?[$£€]? ?\d[\d,. ]*\)? ?[^\s\d]{0,4}", cell)) and _amount(cell) is not None
        for cell in cells
    )
    return Column(header, "amount" if not is_label and numeric >= MOST_CELLS * len(cells) else "label", sql)


def _value(column: Column, cell: str, caption: str) -> Value | None:
    if column.kind == "amount":
        return _amount(_in_full(cell, column.name, caption))
    return _day(cell) if column.kind == "date" else cell or None


def _in_full(cell: str, header: str, caption: str) -> str:
    """With the unit and scale that its header or caption gives, and its digits in groups."""
    grouped = f"{int(cell):,}" if re.fullmatch(r"[1-9]\d{3,17}", cell) else cell
    return with_scale(with_unit(grouped, header, caption, ""), "")


def _amount(cell: str) -> float | None:
    return next((one.value for one in find_quantities(with_scale(cell, ""))), None)


def _day(cell: str) -> str | None:
    """ISO 8601, if the cell is a date and nothing else but a time of day."""
    if re.fullmatch(r"(?:19|20)\d\d", cell):
        return cell
    dated = (one for one in find_dates(cell) if not one.start and re.fullmatch(r"(?:[ T]\d\d?:.*)?", cell[one.end :]))
    return next((one.iso for one in dated), None)


def _in_words(one: Filter, table: Table) -> str:
    is_date = any(column.name == one.column for column in table.of_kind("date"))
    values = " or ".join(value if isinstance(value, str) else f"{value:,.15g}" for value in one.values)
    return f"{one.column} {(_DATE_TEST_WORDS if is_date else _TEST_WORDS)[one.test]} {values}"
