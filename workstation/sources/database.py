"""A SQLite file as a source. It is only ever read, by queries that this code builds."""

import hashlib
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ingest import document as parsed
from ingest.rows import write_row
from workstation.core.settings.sources import SourceSettings
from workstation.sources.aggregate import Aggregate, Column, Table, build_statement
from workstation.sources.reading import snapshots
from workstation.sources.row_search import bound, matching_rows, shown_columns, word_tests
from workstation.sources.schema import in_words, read_tables
from workstation.sources.source import Deadline, Found, Snapshot, SourceFailed
from workstation.store.database import read_only_uri

FORMAT = "sqlite"
NEAR_THE_BEST = 0.7
"""A row with less than this share of the best row's score has missed one of the query's telling words."""
LISTED_VALUES = 2000
"""A column with no more different values than this is read whole, once; a larger one is searched."""
KEYS_SHOWN = 12


@dataclass(frozen=True, slots=True)
class Total:
    answer: str
    rows: int
    snapshot: Snapshot
    """One row, which holds the result and the query."""


class Database:
    def __init__(self, name: str, settings: SourceSettings, home: Path) -> None:
        self.name, self._settings = name, settings
        self._path = (home / Path(settings.path).expanduser()).resolve()
        self._tables: list[Table] | None = None
        self._listed: dict[tuple[str, str], list[str]] = {}

    def tables(self, deadline: Deadline) -> list[Table]:
        if self._tables is None:
            with self._reading(deadline) as connection:
                self._tables = [table for table in read_tables(connection, self._settings.tables) if table.columns]
        return self._tables

    def search(self, query: str, deadline: Deadline, *, private: bool = True) -> Found:
        """The rows that hold the query's rarest words."""
        tables, limit = self.tables(deadline), self._settings.max_rows
        with self._reading(deadline) as connection:
            rows = [(row, table) for table in tables for row in matching_rows(connection, table, query, limit + 1)]
        rows.sort(key=lambda one: -one[0][0])
        rows = [one for one in rows if one[0][0] >= NEAR_THE_BEST * rows[0][0][0]]
        cut = len(rows) > limit and rows[limit][0][0] == rows[0][0][0]
        skipped = (f"more rows match than its limit of {limit} (max_rows)",) if cut else ()
        return Found(tuple(self._row(table, row[1:]) for row, table in rows[:limit]), skipped)

    def remember(self, found: Found) -> None:
        """Reading a row again costs nothing."""

    def values(self, table: Table, column: Column, query: str, deadline: Deadline) -> list[str]:
        """The column's different values; or, if there are very many, those that hold a word of the query."""
        sql = f"SELECT DISTINCT {column.sql} FROM {table.rows_sql((column,))} WHERE length({column.sql}) <= 80"
        key = table.name, column.name
        with self._reading(deadline) as connection:
            if key not in self._listed:
                self._listed[key] = [str(one) for (one,) in connection.execute(f"{sql} LIMIT {LISTED_VALUES + 1}")]
            if len(self._listed[key]) <= LISTED_VALUES or not (tests := word_tests(query)):
                return self._listed[key]
            holds = " + ".join(test.sql(f"lower(' ' || {column.sql} || ' ')") for test in tests)
            sql = f"{sql} AND {holds} ORDER BY {holds} DESC LIMIT {LISTED_VALUES}"
            return [str(one) for (one,) in connection.execute(sql, bound(tests))]

    def total(self, aggregate: Aggregate, deadline: Deadline) -> Total | None:
        """None if there is nothing to add up. Raises `ValueError` for a description that fails its check."""
        table = next((one for one in self.tables(deadline) if one.name == aggregate.table), None)
        if table is None:
            raise ValueError(f"there is no table {aggregate.table}")
        used = {aggregate.column, *(one.column for one in aggregate.filters)}
        with self._reading(deadline) as connection:
            columns = tuple(_numbers_only(connection, table, one) if one.name in used else one for one in table.columns)
            statement = build_statement(aggregate, replace(table, columns=columns))
            value, rows = connection.execute(
                statement.sql(f"{statement.select}, count(*)"), statement.values
            ).fetchone()
            keys_sql = statement.sql(", ".join(column.sql for column in table.key))
            keys = connection.execute(keys_sql, statement.values).fetchall() if rows <= KEYS_SHOWN else []
        if value is None:
            return None
        answer, measure = write_number(float(value)), _measure(aggregate)
        which = "; ".join(", ".join(map(str, key)) for key in keys)
        covered = f"{rows:,} ({', '.join(column.name for column in table.key)} {which})" if keys else f"{rows:,}"
        text = write_row((measure, "Rows", "Query"), (answer, covered, statement.sql(shown=True)))
        return Total(answer, rows, self._snapshot(table, f"{measure.lower()} in {table.name}", text))

    @contextmanager
    def _reading(self, deadline: Deadline) -> Iterator[sqlite3.Connection]:
        if not self._path.is_file():
            raise SourceFailed(f"has no file at {self._path}")
        limited = deadline.within(self._settings.seconds)
        try:
            uri = read_only_uri(self._path)
            with closing(sqlite3.connect(uri, max(limited.left, 0), uri=True, isolation_level=None)) as connection:
                connection.text_factory = lambda data: data.decode("utf-8", "replace")
                connection.set_progress_handler(lambda: limited.over, 20_000)
                # One transaction, so that a total and its keys are of the same moment.
                connection.executescript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF; BEGIN")
                yield connection
        except sqlite3.Error as error:
            limited.check()
            raise SourceFailed(f"could not be read ({error})") from error

    def _row(self, table: Table, row: Sequence[Any]) -> Snapshot:
        key = ", ".join(f"{column.name} {value}" for column, value in zip(table.key, row, strict=False))
        cells = [
            _cell(column, value) for column, value in zip(shown_columns(table), row[len(table.key) :], strict=True)
        ]
        text = write_row([in_words(column.name) for column in shown_columns(table)], cells)
        return self._snapshot(table, f"table {table.name}, {key}", text)

    def _snapshot(self, table: Table, part: str, text: str) -> Snapshot:
        passage = parsed.Passage(0, len(text), text, parsed.Place(part=part), "table", 0)
        document = parsed.Document(text, parsed.Metadata(in_words(table.name).capitalize(), FORMAT), (passage,), part)
        site = hashlib.sha256(ascii(self._path).encode()).hexdigest()[:16]
        return snapshots([document], text.encode(), time.time(), path=str(self._path), site=site, private=True)[0]


def write_number(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00") if abs(value) >= 1 or not value else f"{value:.3g}"


def _numbers_only(connection: sqlite3.Connection, table: Table, column: Column) -> Column:
    """To SQLite a remark such as "n/a" is 0 in an average, and larger than any number in a comparison."""
    if column.kind != "amount":
        return column
    stray = f"SELECT 1 FROM {table.rows_sql((column,))} WHERE typeof({column.sql}) IN ('text', 'blob') LIMIT 1"
    if not connection.execute(stray).fetchone():
        return column
    return replace(column, sql=f"iif(typeof({column.sql}) IN ('integer', 'real'), {column.sql}, NULL)")


def _measure(aggregate: Aggregate) -> str:
    words = {"sum": "Total", "avg": "Average", "min": "Lowest", "max": "Highest", "count": "Number of"}
    return f"{words[aggregate.function]} {in_words(aggregate.column or aggregate.table)}"


def _cell(column: Column, value: object) -> str:
    if value is None or isinstance(value, bytes):
        return ""
    if column.kind == "flag":
        return "yes" if value else "no"
    return f"{value:.15g}" if isinstance(value, float) else str(value)
