"""What a SQLite file's tables hold, told from their declarations and a sample of their rows."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from workstation.sources.aggregate import Column, ColumnKind, Table, quoted
from workstation.sources.source import SourceFailed

SAMPLE = 200
# From 1973 to 2286, in seconds.
_UNIX_TIMES = (1e8, 1e10)
_IS_KEY = re.compile(r"(?:^| )(?:id|no|ref|code|key|phone|extension|zip|postcode)$")
_IS_TIME = re.compile(r"(?:^| )(?:date|time|timestamp|at|on|created|updated)$")
_NAMES_A_ROW = ("name", "title", "label")


def in_words(name: str) -> str:
    """`unitPrice` and `unit_price` are both "unit price"."""
    return " ".join(re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", name).lower().split())


def read_tables(connection: sqlite3.Connection, allowed: Sequence[str]) -> list[Table]:
    listed = connection.execute(
        "SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name"
    ).fetchall()
    if missing := [name for name in allowed if name.lower() not in {found.lower() for found, _ in listed}]:
        raise SourceFailed(f"has no table “{missing[0]}”")
    # A virtual table is an index of other tables, and so are the tables that are named after it.
    virtual = [name for name, sql in listed if sql.upper().startswith("CREATE VIRTUAL")]
    wanted = {name.lower() for name in allowed} or {
        name.lower() for name, _ in listed if not any(name == one or name.startswith(f"{one}_") for one in virtual)
    }
    tables = {}
    for name in (name for name, _ in listed if name.lower() in wanted):
        try:
            tables[name.lower()] = _table(connection, name)
        except sqlite3.OperationalError as error:
            # A view that rests on a dropped table, or on a function of its own program, spoils only itself.
            if allowed or error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
                raise
    return [_with_references(connection, table, tables) for table in tables.values()]


def _table(connection: sqlite3.Connection, name: str) -> Table:
    declared = connection.execute("SELECT name, pk FROM pragma_table_xinfo(?) WHERE hidden != 1", (name,)).fetchall()
    primary = [column for column, position in sorted(declared, key=lambda one: one[1]) if position]
    columns = []
    for column, _ in declared:
        sql = f"{quoted(name)}.{quoted(column)}"
        sample = connection.execute(
            f"SELECT iif(typeof({sql}) IN ('text', 'blob'), substr({sql}, 1, 40), {sql}) FROM {quoted(name)}"
            f" WHERE {sql} IS NOT NULL AND {sql} != '' LIMIT {SAMPLE}"
        )
        values = [value for (value,) in sample]
        if not any(isinstance(value, bytes) for value in values):
            kind, wrapper = _kind(in_words(column), values, is_primary=primary == [column])
            exact_to = min(len(str(value)) for value in values) if kind == "date" else 10
            columns.append(Column(column, kind, wrapper.format(sql), exact_to=exact_to))
    key = [column for wanted in primary for column in columns if column.name == wanted]
    is_view = connection.execute("SELECT type = 'view' FROM sqlite_master WHERE name = ?", (name,)).fetchone()[0]
    if not primary and not is_view:
        key = [Column("rowid", "key", f"{quoted(name)}.rowid")]
    return Table(name, tuple(columns), tuple(key or columns[:1]))


def _kind(name: str, values: list[Any], *, is_primary: bool) -> tuple[ColumnKind, str]:
    """Also the SQL that makes the stored value one of that kind."""
    if values and all(re.match(r"\d{4}-\d\d(?:-\d\d|$)", str(value)) for value in values):
        return "date", "{}"
    if values and name.endswith("year") and all(re.fullmatch(r"\d{4}", str(value)) for value in values):
        return "date", "{}"
    numbers = [value for value in values if isinstance(value, int | float)]
    if len(numbers) <= len(values) / 2:
        # The shell's `.import` stores numbers as text.
        plain = values and all(re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?", str(value)) for value in values)
        is_amount = plain and not (is_primary or _IS_KEY.search(name))
        return ("amount", "CAST(nullif({}, '') AS NUMERIC)") if is_amount else ("label", "{}")
    if _IS_TIME.search(name) and all(_UNIX_TIMES[0] < value < _UNIX_TIMES[1] for value in numbers):
        return "date", "date({}, 'unixepoch')"
    if is_primary or _IS_KEY.search(name):
        return "key", "{}"
    return "flag" if set(values) <= {0, 1} and re.search(r"^(?:is|has) |(?:ed|ive|aid|ent)$", name) else "amount", "{}"


def _with_references(connection: sqlite3.Connection, table: Table, tables: dict[str, Table]) -> Table:
    """A foreign key says nothing to a reader, so the row that it points to lends its name and its labels."""
    references = connection.execute(
        'SELECT "from", "table", "to" FROM pragma_foreign_key_list(?) GROUP BY id HAVING count(*) = 1', (table.name,)
    ).fetchall()
    pointing = {own for own, _, _ in references}
    columns = [
        replace(one, kind="key") if one.name in pointing and one.kind == "amount" else one for one in table.columns
    ]
    for own, name, theirs in references:
        if (other := tables.get(name.lower())) and other.key:
            columns += _lent(table, own, other, theirs or other.key[0].name)
    return replace(table, columns=tuple({column.name: column for column in columns}.values()))


def _lent(table: Table, own: str, other: Table, theirs: str) -> Iterator[Column]:
    role = re.sub(r" (?:id|no|ref|code|key)$", "", in_words(own))
    alias = quoted(role if role != table.name.lower() else f"{role} 2")
    join = f"LEFT JOIN {quoted(other.name)} AS {alias} ON {alias}.{quoted(theirs)} = {quoted(table.name)}.{quoted(own)}"
    labels = sorted(other.of_kind("label"), key=lambda column: not in_words(column.name).endswith(_NAMES_A_ROW))
    for position, column in enumerate(labels):
        name = role if position == 0 and role != own else f"{role} {in_words(column.name)}"
        yield Column(name, "label", f"{alias}.{quoted(column.name)}", join, shown=position == 0)
