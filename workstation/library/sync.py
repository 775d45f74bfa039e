"""Brings the catalogue and the keyword index up to date. A file is stored whole or not at all."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from workstation.library import catalogue
from workstation.library.citations import Citations, references_are_applied
from workstation.library.control import Job, Meter, take_turn
from workstation.library.library import Library, read_state
from workstation.library.paths import UNDER, bounds, is_under_any
from workstation.library.plan import Plan, Retry, make_plan
from workstation.library.reading import read_in_batches
from workstation.library.records import as_reason, storable
from workstation.library.roots import read_excluded
from workstation.store.database import transaction

CATALOGUE_LOCK = "catalogue.lock"
UNFINISHED = "has not been read to the end yet; `workstation sync` finishes it"
EXCLUDED = "was removed on request; add it by its own name to bring it back"


@dataclass(frozen=True, slots=True)
class Note:
    """Why a file was skipped, or what could not be read in it."""

    path: str
    reason: str


@dataclass
class Changes:
    """What an `add` or a `sync` did, counted in files."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    renamed: int = 0
    """Those of `updated` that only changed their name or folder."""
    skipped: list[Note] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    """Files that were read in part."""
    embedded: int = 0
    """Passages."""
    missing_vectors: int = 0
    notices: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def update(library: Library, tops: Sequence[str], home: Path, job: Job, retry: Retry = "nothing") -> Changes:
    plan = make_plan(library, tops, home, retry, job)
    if needs_writing(library, plan):
        with take_turn(library.folder / CATALOGUE_LOCK, job):
            if read_state(library.writer).revision != plan.revision:
                plan = make_plan(library, tops, home, retry, job)
            return carry_out(library, plan, job)
    return summarise(library, plan, Changes())


def needs_writing(library: Library, plan: Plan) -> bool:
    settled = plan.is_current and not plan.restamp and not plan.volumes
    with transaction(library.writer, write=False) as connection:
        recorded = {
            os.fsdecode(path): reason
            for top in plan.tops
            for path, reason in connection.execute(f"SELECT path, reason FROM unreachable WHERE {UNDER}", bounds(top))
        }
        return not (settled and recorded == plan.listing.unreachable and references_are_applied(connection))


def carry_out(library: Library, plan: Plan, job: Job) -> Changes:
    """The caller holds the catalogue's lock."""
    changes, connection, files = Changes(), library.writer, plan.listing.files
    to_read = set(plan.read)
    job.on_renames(plan.renamed)
    changes.notices += [f"The folder or file {one} has moved, and is followed in its new place." for one in plan.moved]
    changes.notices += [
        f"The record of {one} was damaged, so it was read again." for one in sorted(plan.damaged & to_read)
    ]
    with transaction(connection):
        for path in plan.restamp:
            catalogue.restamp_file(connection, path, path, files[path])
        for path, former in plan.renamed.items():
            if path not in to_read:
                catalogue.restamp_file(connection, former, path, files[path])
                _count(changes, plan, path)
                # A reference names its file by path.
                connection.execute("UPDATE state SET references_applied = 'stale'")
        for path, volume in plan.volumes.items():
            connection.execute("UPDATE roots SET volume = ? WHERE path = ?", (volume, os.fsencode(path)))
    citations = Citations(library)
    if plan.read:
        _read_and_store(connection, plan, citations, job, changes)
    # Last, so that text which has moved to another file finds its vectors still there.
    for path in plan.drop:
        job.control.checkpoint()
        with transaction(connection):
            catalogue.drop_file(connection, path)
        changes.removed += plan.known[path].kind != "skipped"
    retitled = citations.refresh(job)
    changes.updated += len(retitled.intersection(plan.unchanged))
    plan.unchanged = [path for path in plan.unchanged if path not in retitled]
    with transaction(connection):
        connection.executemany("DELETE FROM roots WHERE path = ?", [(os.fsencode(one),) for one in plan.moved])
        for top in (*plan.tops, *plan.moved):
            connection.execute(f"DELETE FROM unreachable WHERE {UNDER}", bounds(top))
        rows = [(os.fsencode(path), storable(reason)) for path, reason in plan.listing.unreachable.items()]
        connection.executemany("INSERT OR REPLACE INTO unreachable VALUES (?, ?)", rows)
    return summarise(library, plan, changes)


def unfinished(connection: Connection) -> list[Note]:
    """The folders whose reading is under way, or was interrupted."""
    with transaction(connection, write=False):
        rows = connection.execute("SELECT path FROM unreachable WHERE reason = ? ORDER BY path", (UNFINISHED,))
        return [Note(os.fsdecode(path), UNFINISHED) for (path,) in rows]


def summarise(library: Library, plan: Plan, changes: Changes) -> Changes:
    changes.unchanged = sum(plan.known[path].kind != "skipped" for path in plan.unchanged)
    skipped = {path: EXCLUDED for path in read_excluded(library.writer) if is_under_any(path, plan.tops)}
    warnings: dict[str, str] = {}
    with transaction(library.writer, write=False) as connection:
        for top in plan.tops:
            query = f"SELECT path, kind, note FROM files WHERE note != '' AND {UNDER}"
            for path, kind, note in connection.execute(query, bounds(top)):
                (skipped if kind == "skipped" else warnings)[os.fsdecode(path)] = as_reason(note)
    changes.skipped = [Note(*item) for item in sorted((skipped | plan.listing.unreachable).items())]
    changes.warnings = [Note(*item) for item in sorted(warnings.items())]
    return changes


def _read_and_store(connection: Connection, plan: Plan, citations: Citations, job: Job, changes: Changes) -> None:
    with transaction(connection):
        for top in _tops_of(plan.read, plan.tops):
            connection.execute("INSERT OR REPLACE INTO unreachable VALUES (?, ?)", (os.fsencode(top), UNFINISHED))
    meter = Meter(job, "Reading", len(plan.read), "files")
    again = 0
    with closing(read_in_batches(plan, job.cores)) as batches:
        for batch in batches:
            entries = [citations.apply(entry) for entry in batch]
            with transaction(connection):
                for entry in entries:
                    catalogue.put_file(connection, entry, plan.renamed.get(entry.path))
            for entry in entries:
                if entry.kind == "skipped":
                    changes.removed += entry.path in plan.known and plan.known[entry.path].kind != "skipped"
                else:
                    _count(changes, plan, entry.path)
                    again += plan.is_outdated(entry.path)
            meter.advance(len(entries), os.path.basename(entries[-1].path))
    if again:
        files = "1 file was" if again == 1 else f"{again:,} files were"
        changes.notices.append(f"{files} read again, because this version reads more of their formats.")


def _tops_of(paths: Sequence[str], tops: Sequence[str]) -> list[str]:
    places: set[str] = set()
    for path in paths:
        while path not in places:
            places.add(path)
            path = os.path.dirname(path)
    return [top for top in tops if top in places]


def _count(changes: Changes, plan: Plan, path: str) -> None:
    if path in plan.renamed:
        changes.renamed += 1
        changes.updated += 1
    elif path in plan.known and plan.known[path].kind != "skipped":
        changes.updated += 1
    else:
        changes.added += 1
