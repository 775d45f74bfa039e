"""Brings the catalogue and the keyword index up to date. Each file is one transaction, so a kill loses one file."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workstation.library import catalogue
from workstation.library.catalogue import Entry
from workstation.library.citations import Citations, references_are_applied
from workstation.library.control import Job, Meter, take_turn
from workstation.library.library import Library, read_state
from workstation.library.paths import UNDER, bounds, is_under_any
from workstation.library.plan import Plan, Retry, file_hash, make_plan, reader_version
from workstation.library.records import storable
from workstation.library.roots import read_excluded
from workstation.library.walk import UNSETTLED, explain, stamp_of
from workstation.store.database import transaction

if TYPE_CHECKING:
    from ingest.document import Document, Unreadable

CATALOGUE_LOCK = "catalogue.lock"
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
    with closing(_entries(plan, job)) as entries:
        for entry in entries:
            entry = citations.apply(entry)
            with transaction(connection):
                catalogue.put_file(connection, entry, plan.renamed.get(entry.path))
            if entry.kind == "skipped":
                changes.removed += entry.path in plan.known and plan.known[entry.path].kind != "skipped"
            else:
                _count(changes, plan, entry.path)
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
        for top in plan.tops:
            connection.execute(f"DELETE FROM unreachable WHERE {UNDER}", bounds(top))
        rows = [(os.fsencode(path), storable(reason)) for path, reason in plan.listing.unreachable.items()]
        connection.executemany("INSERT OR REPLACE INTO unreachable VALUES (?, ?)", rows)
    return summarise(library, plan, changes)


def summarise(library: Library, plan: Plan, changes: Changes) -> Changes:
    changes.unchanged = sum(plan.known[path].kind != "skipped" for path in plan.unchanged)
    skipped = {path: EXCLUDED for path in read_excluded(library.writer) if is_under_any(path, plan.tops)}
    warnings = {}
    with transaction(library.writer, write=False) as connection:
        for top in plan.tops:
            query = f"SELECT path, kind, note FROM files WHERE note != '' AND {UNDER}"
            for path, kind, note in connection.execute(query, bounds(top)):
                (skipped if kind == "skipped" else warnings)[os.fsdecode(path)] = note
    changes.skipped = [Note(*item) for item in sorted((skipped | plan.listing.unreachable).items())]
    changes.warnings = [Note(*item) for item in sorted(warnings.items())]
    return changes


def _count(changes: Changes, plan: Plan, path: str) -> None:
    if path in plan.renamed:
        changes.renamed += 1
        changes.updated += 1
    elif path in plan.known and plan.known[path].kind != "skipped":
        changes.updated += 1
    else:
        changes.added += 1


def _entries(plan: Plan, job: Job) -> Generator[Entry]:
    """Reads the planned files. Reference files come first, so that no PDF is stored twice."""
    if not plan.read:
        return
    from ingest.pool import read_files
    from ingest.read import is_supported
    from ingest.references import is_reference_file

    meter = Meter(job, "Reading", len(plan.read), "files")
    readable = []
    for name in plan.read:
        path = Path(name)
        if is_reference_file(path):
            yield from _entry(plan, name, None)
        elif is_supported(path):
            readable.append(path)
            continue
        else:
            reason = f"is of a kind that cannot be read ({path.suffix.lower() or 'no suffix'})"
            yield Entry(name, plan.listing.files[name], "", reader_version(), "skipped", reason)
        meter.advance(1, path.name)
    workers = job.cores or os.cpu_count() or 1
    with closing(read_files(readable, workers=workers)) as results:
        for path, result in results:
            yield from _entry(plan, str(path), result)
            meter.advance(1, path.name)


def _entry(plan: Plan, path: str, result: list[Document] | Unreadable | None) -> Iterator[Entry]:
    """The entry for a file that has just been read (None: a reference file), unless it cannot be opened."""
    seen = plan.listing.files[path]
    try:
        if isinstance(result, Exception):
            # A file that is locked for now keeps its old text. A refused one may be huge, so it is not hashed.
            open(path, "rb").close()
            yield Entry(path, seen, "", reader_version(), "skipped", str(result))
            return
        entry = Entry(path, seen, file_hash(path), reader_version(), "references")
        info = os.stat(path)
    except OSError as error:
        plan.listing.unreachable[path] = explain(error)
        return
    if stamp_of(info) != seen.stamp.removeprefix(UNSETTLED):
        # It changed while it was read, so the hash may not be that of the text: the next sync reads it again.
        entry = replace(entry, reader="")
    if result is not None:
        notes = (f"{one.part}: {note}" if one.part else note for one in result for note in one.warnings)
        entry = replace(entry, kind="read", documents=result, note="; ".join(dict.fromkeys(notes)))
    yield entry
