"""A SQLite file as a source. It is only ever read, by queries that this code builds."""

import hashlib
import math
import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ingest import document as parsed
from ingest.rows import write_row
from workstation.core.settings.sources import SourceSettings
from workstation.library.words import STOP_WORDS
from workstation.sources.aggregate import Aggregate, Column, Table, build_statement
from workstation.sources.reading import snapshots
from workstation.sources.schema import in_words, read_tables
from workstation.sources.source import Deadline, Found, Snapshot, SourceFailed

FORMAT = "sqlite"
LONGEST_CELL = 1000
MOST_TERMS = 12
MOST_COLUMNS = 200
"""Of one table, for a search. SQLite refuses an expression that is nested much deeper."""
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
            rows = [(row, table) for table in tables for row in _matching(connection, table, query, limit + 1)]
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
            if len(self._listed[key]) <= LISTED_VALUES or not (patterns := _patterns(query)):
                return self._listed[key]
            holds = " + ".join(f"((' ' || {column.sql} || ' ') GLOB ?{n})" for n in range(1, len(patterns) + 1))
            sql = f"{sql} AND {holds} ORDER BY {holds} DESC LIMIT {LISTED_VALUES}"
            return [str(one) for (one,) in connection.execute(sql, patterns)]

    def total(self, aggregate: Aggregate, deadline: Deadline) -> Total | None:
        """None if there is nothing to add up. Raises `ValueError` for a description that fails its check."""
        table = next((one for one in self.tables(deadline) if one.name == aggregate.table), None)
        if table is None:
            raise ValueError(f"there is no table {aggregate.table}")
        statement = build_statement(aggregate, table)
        with self._reading(deadline) as connection:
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
            uri = f"{self._path.as_uri()}?mode=ro"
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
        cells = [_cell(column, value) for column, value in zip(_shown(table), row[len(table.key) :], strict=True)]
        text = write_row([in_words(column.name) for column in _shown(table)], cells)
        return self._snapshot(table, f"table {table.name}, {key}", text)

    def _snapshot(self, table: Table, part: str, text: str) -> Snapshot:
        passage = parsed.Passage(0, len(text), text, parsed.Place(part=part), "table", 0)
        document = parsed.Document(text, parsed.Metadata(in_words(table.name).capitalize(), FORMAT), (passage,), part)
        site = hashlib.sha256(ascii(self._path).encode()).hexdigest()[:16]
        return snapshots([document], text.encode(), time.time(), path=str(self._path), site=site, private=True)[0]


def write_number(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00") if abs(value) >= 1 or not value else f"{value:.3g}"


def _measure(aggregate: Aggregate) -> str:
    words = {"sum": "Total", "avg": "Average", "min": "Lowest", "max": "Highest", "count": "Number of"}
    return f"{words[aggregate.function]} {in_words(aggregate.column or aggregate.table)}"


def _shown(table: Table) -> list[Column]:
    return [column for column in table.columns if column.shown][:MOST_COLUMNS]


def _cell(column: Column, value: object) -> str:
    if value is None or isinstance(value, bytes):
        return ""
    if column.kind == "flag":
        return "yes" if value else "no"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _patterns(query: str) -> list[str]:
    """A GLOB pattern for each word. LIKE would know no capitals beyond ASCII, and no end of a number."""
    words = [word for word in dict.fromkeys(re.findall(r"[^\W_]+", query.lower())) if word not in STOP_WORDS]
    patterns = []
    for word in [word for word in words if len(word) > 1 or word.isdecimal()][:MOST_TERMS]:
        whole = word.isdecimal() or len(word) < 4
        stem = word if whole else re.sub(r"(?<=...)(?:ies|e?s|y)$", "", word)
        letters = "".join(f"[{char}{char.upper()[0]}]" for char in stem)
        edge = "[^0-9]" if word.isdecimal() else "[^A-Za-z]" if word.isascii() else ""
        patterns.append(f"*{edge}{letters}{edge * whole}*")
    return patterns


def _matching(connection: sqlite3.Connection, table: Table, query: str, limit: int) -> list[Any]:
    """The best rows, each as its score, its key and its cells."""
    if not (patterns := _patterns(query)):
        return []
    shown = _shown(table)
    searched = [column for column in table.columns if column.kind != "flag"][:MOST_COLUMNS]
    text = " || ' ' || ".join(["''", *(f"coalesce({column.sql}, '')" for column in searched), "''"])
    cells = [f"iif(typeof({one.sql}) = 'text', substr({one.sql}, 1, {LONGEST_CELL}), {one.sql})" for one in shown]
    listed = ", ".join(f"{sql} AS c{n}" for n, sql in enumerate([*(column.sql for column in table.key), *cells]))
    holds = [f"(text GLOB ?{n})" for n in range(1, len(patterns) + 1)]
    # The offset keeps SQLite from building the text anew for each word.
    rows = f"FROM {table.rows_sql(table.columns)} LIMIT -1 OFFSET 0"
    counting = f"SELECT count(*), {', '.join(f'total{one}' for one in holds)} FROM (SELECT {text} AS text {rows})"
    size, *counts = connection.execute(counting, patterns).fetchone()
    if not any(counts):
        return []
    # A query that names the table or its columns is more likely to mean this table.
    headers = " ".join(["", in_words(table.name), *(in_words(column.name) for column in shown), ""])
    named = connection.execute(
        f"SELECT {' + '.join(holds)} FROM (SELECT ?{len(holds) + 1} AS text)", [*patterns, headers]
    )
    rarity = [1 + math.log(size / count) / math.log(size + 1) if count else 0.0 for count in counts]
    score = " + ".join(f"{weight:f} * {one}" for weight, one in zip(rarity, holds, strict=True))
    columns = ", ".join(f"c{n}" for n in range(len(table.key) + len(cells)))
    return connection.execute(
        f"SELECT {score} + {named.fetchone()[0]:d} AS score, {columns} FROM (SELECT {text} AS text, {listed} {rows})"
        f" WHERE {' OR '.join(holds)} ORDER BY score DESC, c0 LIMIT {limit:d}",
        patterns,
    ).fetchall()
