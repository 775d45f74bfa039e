"""Finds the rows that hold a query's words, by a scan: the file may not be written to, so it gets no index."""

import math
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workstation.library.words import STOP_WORDS
from workstation.sources.aggregate import Column, Table
from workstation.sources.schema import in_words

LONGEST_CELL = 1000
MOST_WORDS = 12
MOST_COLUMNS = 200
"""SQLite refuses an expression that is nested much deeper."""


@dataclass(frozen=True, slots=True)
class WordTest:
    name: str
    part: str
    """Every text with the word has this in it."""
    spaced: str
    """A text with this in it has the word."""
    pattern: str
    """Decides the other cases. GLOB is slow, but LIKE knows no capitals beyond ASCII and no end of a number."""

    def sql(self, text: str) -> str:
        """1 or 0. `text` is in lower case, with a space at each end."""
        name = f":{self.name}"
        return f"iif(instr({text}, {name}p), iif(instr({text}, {name}s), 1, {text} GLOB {name}g), 0)"


def word_tests(query: str) -> list[WordTest]:
    words = dict.fromkeys(re.findall(r"[^\W_]+", query.lower()))
    telling = [word for word in words if word not in STOP_WORDS and (len(word) > 1 or word.isdecimal())]
    tests = []
    for number, word in enumerate(telling[:MOST_WORDS]):
        whole = word.isdecimal() or len(word) < 4
        stem = word if whole else re.sub(r"(?<=...)(?:ies|e?s|y)$", "", word)
        letters = "".join(char if char.isascii() else f"[{char}{char.upper()[0]}]" for char in stem)
        edge = "[^0-9]" if word.isdecimal() else "[^a-z]" if word.isascii() else ""
        part = max(re.findall("[a-z0-9]*", stem), key=len)
        tests.append(WordTest(f"w{number}", part, f" {stem}{' ' * whole}", f"*{edge}{letters}{edge * whole}*"))
    return tests


def bound(tests: Sequence[WordTest]) -> dict[str, str]:
    return {
        one.name + suffix: value
        for one in tests
        for suffix, value in (("p", one.part), ("s", one.spaced), ("g", one.pattern))
    }


def shown_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.shown][:MOST_COLUMNS]


def matching_rows(connection: sqlite3.Connection, table: Table, query: str, limit: int) -> list[Any]:
    """The best rows, each as its score, its key and its shown cells."""
    if not (tests := word_tests(query)):
        return []
    values, shown = bound(tests), shown_columns(table)
    searched = [f"coalesce({column.sql}, '')" for column in table.columns if column.kind != "flag"][:MOST_COLUMNS]
    text = "lower(" + " || ' ' || ".join(["''", *searched, "''"]) + ") AS text"
    # The offset keeps SQLite from building the text anew for each word.
    rows = f"FROM {table.rows_sql(table.columns)} LIMIT -1 OFFSET 0"
    counting = ", ".join(f"total({test.sql('text')})" for test in tests)
    size, *counts = connection.execute(f"SELECT count(*), {counting} FROM (SELECT {text} {rows})", values).fetchone()
    if not any(counts):
        return []
    score = " + ".join(
        f"{1 + math.log(size / count) / math.log(size + 1):f} * {test.sql('text')}"
        for test, count in zip(tests, counts, strict=True)
        if count
    )
    cells = [f"iif(typeof({one.sql}) = 'text', substr({one.sql}, 1, {LONGEST_CELL}), {one.sql})" for one in shown]
    listed = {f"c{n}": sql for n, sql in enumerate([*(column.sql for column in table.key), *cells])}
    inner = ", ".join(f"{sql} AS {name}" for name, sql in listed.items())
    best = connection.execute(
        f"SELECT {score} AS score, {', '.join(listed)} FROM (SELECT {text}, {inner} {rows})"
        f" ORDER BY score DESC, c0 LIMIT {limit:d}",
        values,
    )
    # A query that names the table or its columns is more likely to mean this table.
    headers = f" {in_words(table.name)} {' '.join(in_words(column.name) for column in shown)} "
    named = sum(test.spaced in headers for test in tests)
    return [(own + named, *rest) for own, *rest in best if own]
