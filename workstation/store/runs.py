"""The file of stored runs: each run's request, its events, its finished work and its result."""

import os
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from workstation.core.errors import WorkstationError
from workstation.store.database import (
    Connection,
    Migration,
    connect,
    connect_in_memory,
    empty_journal,
    is_writable,
    transaction,
)

MIGRATIONS = (
    Migration(
        "runs",
        """
        CREATE TABLE runs (
            id TEXT PRIMARY KEY, started TEXT NOT NULL, question TEXT NOT NULL, request TEXT NOT NULL,
            status TEXT NOT NULL DEFAULT 'unfinished', answer TEXT, seconds REAL NOT NULL DEFAULT 0,
            report TEXT NOT NULL DEFAULT '', result TEXT
        );
        CREATE TABLE events (
            id INTEGER PRIMARY KEY, run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
            kind TEXT NOT NULL, body TEXT NOT NULL
        );
        CREATE INDEX events_by_run ON events (run);
        CREATE TABLE journal (
            run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, key TEXT NOT NULL, body BLOB NOT NULL,
            PRIMARY KEY (run, key)
        );
        CREATE TABLE quoted (
            path BLOB NOT NULL, run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, PRIMARY KEY (path, run)
        ) WITHOUT ROWID;
        CREATE INDEX quoted_by_run ON quoted (run);
        """,
    ),
    Migration(
        "requests",
        """
        CREATE TABLE requests (
            run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (run, id)
        );
        """,
    ),
)


@dataclass(frozen=True, slots=True)
class RunSummary:
    id: str
    started: str
    question: str
    status: str
    """A run's status, or `unfinished`."""
    answer: str | None
    seconds: float


class RunStore:
    def __init__(self, path: Path, *, in_memory: bool = False) -> None:
        """With `in_memory` the file is left alone, and the runs end with this object."""
        self.path = path
        self._open = connect_in_memory(MIGRATIONS) if in_memory else None

    @property
    def _connection(self) -> Connection:
        if self._open is None:
            self._open = connect(self.path, MIGRATIONS)
        return self._open

    def create(self, question: str, request: str) -> RunSummary:
        now = datetime.now().astimezone()
        run = RunSummary(
            f"{now:%y%m%d}-{secrets.token_hex(3)}", now.isoformat("T", "seconds"), question, "unfinished", None, 0
        )
        self._write(
            "INSERT INTO runs (id, started, question, request) VALUES (?, ?, ?, ?)",
            run.id,
            run.started,
            question,
            request,
        )
        return run

    def restart(self, run: str, request: str) -> None:
        """Forgets the events, which a resumed run tells again. The journal and any earlier result stay."""
        with transaction(self._connection) as db:
            db.execute("DELETE FROM events WHERE run = ?", (run,))
            db.execute("UPDATE runs SET request = ? WHERE id = ?", (request, run))

    def add_event(self, run: str, kind: str, body: str, seconds: float) -> None:
        with transaction(self._connection) as db:
            if not db.execute("UPDATE runs SET seconds = max(seconds, ?) WHERE id = ?", (seconds, run)).rowcount:
                raise WorkstationError(f"Run {run} was deleted while it was running.", "Ask the question again.")
            db.execute("INSERT INTO events (run, kind, body) VALUES (?, ?, ?)", (run, kind, body))

    def remember(self, run: str, key: str, body: bytes, paths: Collection[str]) -> None:
        """`paths` are the files whose text is in `body`."""
        self._write_quoting(
            "INSERT OR REPLACE INTO journal SELECT id, ?, ? FROM runs WHERE id = ?", (key, body), run, paths
        )

    def log_request(self, run: str, request: str, body: str) -> None:
        """Adds a request to the run's log, or brings it up to date. Resuming a run leaves the log as it is."""
        sql = "INSERT INTO requests SELECT id, ?, ? FROM runs WHERE id = ?"
        self._write(f"{sql} ON CONFLICT (run, id) DO UPDATE SET body = excluded.body", request, body, run)

    def requests(self, run: str) -> list[str]:
        return [str(body) for (body,) in self._read("SELECT body FROM requests WHERE run = ? ORDER BY rowid", run)]

    def finish(
        self, run: str, question: str, status: str, answer: str | None, report: str, result: str, paths: Collection[str]
    ) -> None:
        sql = "UPDATE runs SET question = ?, status = ?, answer = ?, report = ?, result = ? WHERE id = ?"
        self._write_quoting(sql, (question, status, answer, report, result), run, paths)

    def find(self, name: str) -> RunSummary:
        """A run by its id, by a part of the id that no other has, or as `last`."""
        found = self.summaries(limit=1) if name == "last" else self._summaries("instr(id, ?)", name, 2)
        if name == "last" and not found:
            raise WorkstationError("There are no runs yet.", 'Start one with: workstation ask "a question"')
        if len(found) != 1 or not name:
            problem = "Several runs match" if found else "There is no run"
            raise WorkstationError(f'{problem} "{name}".', "List them with: workstation runs")
        return found[0]

    def summaries(self, text: str = "", limit: int = 50, place: tuple[str, str] | None = None) -> list[RunSummary]:
        """The newest first; with `text`, those whose question or report holds it. `place` is a field of the request."""
        holds = "instr(casefold(question || ' ' || report), ?)"
        if place is None:
            return self._summaries(holds, text.casefold(), limit)
        return self._summaries(f"{holds} AND json_extract(request, '$.' || ?) = ?", text.casefold(), *place, limit)

    def request(self, run: str) -> str:
        return str(self._read("SELECT request FROM runs WHERE id = ?", run)[0][0])

    def result(self, run: str) -> str | None:
        rows = self._read("SELECT result FROM runs WHERE id = ? AND result IS NOT NULL", run)
        return str(rows[0][0]) if rows else None

    def events(self, run: str) -> list[tuple[str, str]]:
        return [
            (str(kind), str(body))
            for kind, body in self._read("SELECT kind, body FROM events WHERE run = ? ORDER BY id", run)
        ]

    def journal(self, run: str) -> dict[str, bytes]:
        return dict(self._read("SELECT key, body FROM journal WHERE run = ?", run))

    def quoting(self, paths: Collection[str]) -> list[str]:
        """The runs that hold text from any of these files or folders."""
        sql = "SELECT run FROM quoted WHERE path = ? OR (path > ? AND path < ?)"
        spans = ((path, path.rstrip(os.sep) + os.sep, path.rstrip(os.sep) + chr(ord(os.sep) + 1)) for path in paths)
        rows = (row for span in spans for row in self._read(sql, *map(os.fsencode, span)))
        return sorted({str(run) for (run,) in rows})

    def follow_renames(self, renamed: Mapping[str, str]) -> None:
        """A run that quotes a file is also found by the file's new name. `renamed` leads from that to the old."""
        if renamed and self.path.exists():
            with transaction(self._connection) as db:
                rows = [(os.fsencode(new), os.fsencode(old)) for new, old in renamed.items()]
                db.executemany("INSERT OR IGNORE INTO quoted SELECT ?, run FROM quoted WHERE path = ?", rows)

    @property
    def can_keep(self) -> bool:
        return (self._open is not None and self._open.path != self.path) or is_writable(self.path)

    def delete(self, run: str) -> None:
        self._write("DELETE FROM runs WHERE id = ?", run)
        empty_journal(self._connection)

    def close(self) -> None:
        if self._open is not None:
            self._open.close()
            self._open = None

    def _summaries(self, condition: str, *values: object) -> list[RunSummary]:
        columns = "id, started, question, status, answer, seconds"
        rows = self._read(f"SELECT {columns} FROM runs WHERE {condition} ORDER BY rowid DESC LIMIT ?", *values)
        return [RunSummary(*row) for row in rows]

    def _read(self, sql: str, *values: object) -> list[Any]:
        if self._open is None and not self.path.exists():
            return []
        with transaction(self._connection, write=False) as db:
            return db.execute(sql, values).fetchall()

    def _write(self, sql: str, *values: object) -> None:
        with transaction(self._connection) as db:
            db.execute(sql, values)

    def _write_quoting(self, sql: str, values: tuple[object, ...], run: str, paths: Collection[str]) -> None:
        with transaction(self._connection) as db:
            db.execute(sql, (*values, run))
            rows = [(os.fsencode(path), run) for path in paths]
            db.executemany("INSERT OR IGNORE INTO quoted SELECT ?, id FROM runs WHERE id = ?", rows)
