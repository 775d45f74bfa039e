"""Totals, averages and counts over a table's rows, when the question's words account for the whole query."""

import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from statistics import fmean

from ingest.dates import find_dates
from ingest.rows import split_row
from workstation.core.claims import Claim, Evidence
from workstation.core.documents import Passage
from workstation.evidence.aggregates import asks_for_a_total, read_aggregate
from workstation.evidence.cells import column_amounts, currency_of, is_amount
from workstation.evidence.outcome import Outcome
from workstation.sources.aggregate import Aggregate, Column, Filter, Table, Value, build_statement, quoted
from workstation.text.amounts import write_amount
from workstation.text.quantities import find_quantities
from workstation.text.questions import Question, parse_question
from workstation.text.sentences import Sentence, units
from workstation.text.words import content_words, share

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

_TOTAL = re.compile(r"(?i)^(?:grand |sub[- ]?)?totals?\b|\b(?:sub[- ]?)?totals?:?$")
_WHICH_ROW = re.compile(r"(?i)(?:who|which \w+)\b")


@dataclass(frozen=True, slots=True)
class _Row:
    evidence: Evidence
    cells: dict[str, str]


def find_total(
    question: Question,
    passages: Sequence[Passage],
    passages_of: Callable[[str], Sequence[Passage]],
    weigh: Callable[[str], Mapping[str, float]],
) -> Outcome | None:
    """From the best of the tables that these passages are in. `weigh` gives a text's words by their rarity."""
    if not asks_for_a_total(question.text):
        return None
    weights = {word: one for word, one in weigh(question.text).items() if word not in _COUNTING_WORDS}
    # A database gives only some of its rows, and works out its totals itself.
    whole = (one for one in passages if one.role == "table" and one.document.meta.format != "sqlite")
    tables = list({(one.document.id, one.table): one for one in whole if one.place.page is None}.values())[:4]
    found = (_total(question, one, _rows(one, passages_of(one.document.id)), weights) for one in tables)
    return max(filter(None, found), key=lambda one: one.sureness, default=None)


def _rows(one: Passage, passages: Sequence[Passage]) -> list[_Row]:
    rows = [
        _Row(Evidence(passage, passage.start + start, passage.start + end), dict(split_row(passage.text[start:end])))
        for passage in passages
        if passage.table == one.table and passage.role == "table"
        for start, end in units(passage)
    ]
    # A table's own totals would count everything twice.
    return [row for row in rows if not any(map(_TOTAL.search, row.cells.values()))]


def _total(question: Question, passage: Passage, rows: list[_Row], weights: dict[str, float]) -> Outcome | None:
    headers = list(dict.fromkeys(header for row in rows for header in row.cells if header))[:MOST_COLUMNS]
    columns = tuple(_column(f"c{n}", header, rows) for n, header in enumerate(headers))
    table = Table(f"{passage.context} {passage.document.name}", columns)
    which = _WHICH_ROW.match(question.text)
    asked = parse_question(f"What{question.text[which.end() :]}") if which else question
    reading = read_aggregate(asked, table, lambda column: sorted({row.cells.get(column.name, "") for row in rows}))
    if reading is None or (which and reading.aggregate.function not in ("min", "max")):
        return None
    aggregate = reading.aggregate
    labels = content_words(" ".join(column.name for column in table.of_kind("label", "date")).replace("_", " "))
    unexplained = reading.unexplained.difference(labels, _COUNTING_WORDS)
    explained = share(weights, weights.keys() - unexplained)
    needed = content_words(" ".join([*question.named, *map(str, question.years)]))
    if explained < EXPLAINED or unexplained.intersection(needed) or not (reading.explicit or aggregate.filters):
        return None
    amounts = {
        one.name: column_amounts(one.name, [row.cells for row in rows], passage.caption)
        for one in table.of_kind("amount")
    }
    value, chosen = _run(aggregate, table, rows, amounts)
    if len(chosen) < (1 if aggregate.function == "count" else 2):
        return None
    where = " and ".join(_in_words(one, table) for one in aggregate.filters)
    where = f" where {where}" if where else ""
    if aggregate.function == "count":
        answer = f"{value:.0f}"
        counted = f"the different values of “{aggregate.column}”" if aggregate.column else "the rows"
        working = f"Count of {counted}{where} = {answer}"
    else:
        written = [amounts[str(aggregate.column)][n] for n in chosen]
        answer, sum_shown = _result(aggregate, value, written, question)
        what = f"{_FUNCTION_WORDS[aggregate.function]} of “{aggregate.column}” over {len(chosen):,} rows"
        working = f"{what}{where}: {sum_shown}"
    if which and not (answer := _label(rows[chosen[0]], table, which[0])):
        return None
    shown = (Sentence(rows[n].evidence) for n in chosen[:ROWS_SHOWN])
    claims = tuple(Claim(one.in_context, (one.evidence,), certainty="high", strength=STRENGTH) for one in shown)
    return Outcome(answer, STRENGTH * (0.8 + 0.2 * explained), claims, steps=(working,))


def _result(aggregate: Aggregate, value: float, written: list[str], question: Question) -> tuple[str, str]:
    """The answer, and how it comes about. Each currency gets a result of its own."""
    by_currency: dict[str, list[str]] = {}
    for one in written:
        by_currency.setdefault(currency_of(one), []).append(one)
    if len(by_currency.keys() - {""}) > 1:
        function = {"sum": sum, "avg": fmean, "min": min, "max": max}[aggregate.function]
        each = [write_amount(function([_amount(one) or 0 for one in own]), own[0]) for own in by_currency.values()]  # type: ignore[operator]
        return " and ".join(each), f"{' and '.join(each)}. Amounts in different currencies are kept apart."
    answer = write_amount(value, written[0], question.whole)
    terms = " + ".join(written) if len(written) <= ROWS_SHOWN else f"the sum of {len(written):,} values"
    return answer, {"sum": f"{terms} = ", "avg": f"({terms}) / {len(written)} = "}.get(aggregate.function, "") + answer


def _label(row: _Row, table: Table, asked: str) -> str:
    """What the row is of: in the column that the question names, or else in the first."""
    labels = [column.name for column in table.of_kind("label", "date") if column.name in row.cells]
    named = (name for name in labels if set(content_words(name)) & set(content_words(asked)))
    return row.cells.get(next(named, labels[0] if labels else ""), "")


def _run(
    aggregate: Aggregate, table: Table, rows: list[_Row], amounts: dict[str, list[str]]
) -> tuple[float, list[int]]:
    """The result and the rows behind it, an extreme's own row first. The query is the one that a database gets."""
    statement = build_statement(aggregate, table)
    names = {aggregate.column, *(one.column for one in aggregate.filters)}
    used = [column for column in table.columns if column.name in names]
    measured = next((column.sql for column in used if column.name == aggregate.column), "n")

    def value_of(column: Column, n: int) -> Value | None:
        if column.kind == "amount":
            return _amount(amounts[column.name][n])
        cell = rows[n].cells.get(column.name, "")
        return _day(cell) if column.kind == "date" else cell or None

    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE TABLE {quoted(table.name)} ({', '.join(['n', *(column.sql for column in used)])})")
        db.executemany(
            f"INSERT INTO {quoted(table.name)} VALUES (?{', ?' * len(used)})",
            ([n, *(value_of(column, n) for column in used)] for n in range(len(rows))),
        )
        (value,) = db.execute(statement.sql(), statement.values).fetchone()
        matching = db.execute(statement.sql(f"n, {measured}"), statement.values).fetchall()
    if aggregate.function in ("min", "max"):
        matching.sort(key=lambda row: row[1] != value)
    return value, [n for n, cell in matching if cell is not None]


def _column(sql: str, header: str, rows: list[_Row]) -> Column:
    cells = [row.cells[header] for row in rows if header in row.cells][:200]
    days = [day for cell in cells if (day := _day(cell))]
    if len(days) >= MOST_CELLS * len(cells):
        return Column(header, "date", sql, exact_to=min(map(len, days)))
    is_label = re.search(r"(?i)\b(?:year|date|id|no|ref|code|extension|phone)\b", header.replace("_", " "))
    is_figures = sum(map(is_amount, cells)) >= MOST_CELLS * len(cells)
    return Column(header, "amount" if is_figures and not is_label else "label", sql)


def _amount(written: str) -> float | None:
    return next((one.value for one in find_quantities(written)), None)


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
