"""The description of a total or a count, its check, and the one place that turns it into SQL."""

import math
import re
from dataclasses import dataclass
from typing import Literal, get_args

ColumnKind = Literal["amount", "label", "date", "flag", "key"]
Function = Literal["sum", "avg", "min", "max", "count"]
Test = Literal["=", "<", "<=", ">", ">="]
Value = str | float

# Those of SQLite's keywords that it does not take for a name wherever these queries have one.
_KEYWORDS = frozenset(
    """ADD ALL ALTER AND AS AUTOINCREMENT BETWEEN CASE CAST CHECK COLLATE COMMIT CONSTRAINT CREATE CROSS CURRENT_DATE
    CURRENT_TIME CURRENT_TIMESTAMP DEFAULT DEFERRABLE DELETE DISTINCT DROP ELSE ESCAPE EXCEPT EXISTS FILTER FOREIGN FROM
    FULL GROUP HAVING IF IN INDEX INDEXED INNER INSERT INTERSECT INTO IS ISNULL JOIN LEFT LIMIT NATURAL NOT NOTHING
    NOTNULL NULL ON OR ORDER OUTER OVER PRIMARY RAISE RECURSIVE REFERENCES RETURNING RIGHT SELECT SET TABLE THEN TO
    TRANSACTION UNION UNIQUE UPDATE USING VALUES WHEN WHERE WINDOW WITH""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: ColumnKind
    sql: str
    """Its value in a query. A date's is ISO 8601."""
    join: str = ""
    """What a query needs to reach it, if it belongs to the row that a foreign key points to."""
    shown: bool = True
    """Whether it is part of a row's text."""
    exact_to: int = 10
    """For dates, the length of the least exact one: 4 for a year, 7 for a month."""


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    key: tuple[Column, ...] = ()

    def of_kind(self, *kinds: ColumnKind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    def rows_sql(self, needed: tuple[Column, ...]) -> str:
        return " ".join([quoted(self.name), *dict.fromkeys(column.join for column in needed if column.join)])


@dataclass(frozen=True, slots=True)
class Filter:
    column: str
    test: Test
    values: tuple[Value, ...]
    """With `=`, any of them. A date is compared as exactly as it is given: by year, month or day."""


@dataclass(frozen=True, slots=True)
class Aggregate:
    table: str
    function: Function
    column: str | None = None
    """With `count`, none counts rows, and a column counts its different values."""
    filters: tuple[Filter, ...] = ()


@dataclass(frozen=True, slots=True)
class Statement:
    """A query in pieces. Values are always bound; `shown` writes them out for a reader."""

    select: str
    rows: str
    conditions: tuple[tuple[str, tuple[Value, ...]], ...]
    """Each is SQL up to its values."""

    @property
    def values(self) -> list[Value]:
        return [value for _, values in self.conditions for value in values]

    def sql(self, select: str = "", *, shown: bool = False) -> str:
        tests = []
        for start, values in self.conditions:
            written = ", ".join(_literal(value) if shown else "?" for value in values)
            tests.append(f"{start} ({written})" if len(values) > 1 else f"{start} {written}")
        return f"SELECT {select or self.select} FROM {self.rows}" + (f" WHERE {' AND '.join(tests)}" if tests else "")


def build_statement(aggregate: Aggregate, table: Table) -> Statement:
    """Raises `ValueError` unless every part is one that the table has. No name reaches the SQL but the schema's."""
    columns = {column.name: column for column in table.columns}
    names = [*filter(None, [aggregate.column]), *(one.column for one in aggregate.filters)]
    if aggregate.table != table.name or not set(names) <= columns.keys():
        raise ValueError(f"{aggregate} names what the table {table.name} lacks")
    column = columns.get(aggregate.column or "")
    if aggregate.function == "count":
        select = f"count(DISTINCT {column.sql})" if column else "count(*)"
    elif aggregate.function in get_args(Function) and column and column.kind == "amount":
        select = f"{aggregate.function}({column.sql})"
    else:
        raise ValueError(f"{aggregate.function} cannot be taken of {aggregate.column}")
    conditions = tuple(_condition(one, columns[one.column]) for one in aggregate.filters)
    return Statement(select, table.rows_sql(tuple(columns[name] for name in names)), conditions)


def quoted(name: str) -> str:
    """A plain name stays bare, since people read these queries."""
    is_plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.upper() not in _KEYWORDS
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def _condition(one: Filter, column: Column) -> tuple[str, tuple[Value, ...]]:
    wanted = str if column.kind in ("label", "date") else int | float
    fits = all(isinstance(value, wanted) and (isinstance(value, str) or math.isfinite(value)) for value in one.values)
    ordered = column.kind in ("amount", "date") and len(one.values) == 1
    if not (one.values and fits and one.test in get_args(Test) and (one.test == "=" or ordered)):
        raise ValueError(f"{one} does not fit a column of kind {column.kind}")
    if column.kind == "date" and any(len(str(value)) > column.exact_to for value in one.values):
        raise ValueError(f"{one} is more exact than its column")
    left = f"substr({column.sql}, 1, {len(str(one.values[0]))})" if column.kind == "date" else column.sql
    return f"{left} {'IN' if len(one.values) > 1 else one.test}", one.values


def _literal(value: Value) -> str:
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else f"{value:.15g}"
