"""Reads the files that a plan names, and hands them on in batches."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ingest.document import Document, Unreadable
from workstation.library.catalogue import Entry
from workstation.library.plan import Plan, file_hash, reader_version
from workstation.library.records import dump_warnings
from workstation.library.walk import UNSETTLED, explain, stamp_of

# A commit writes about 90 kB however small the file, so notes share one. A kill loses no more than this.
BATCH_FILES = 32
BATCH_PASSAGES = 200
BATCH_SECONDS = 0.25

MOST_WORKERS = 8
"""Unless more cores are asked for. Each worker holds a parser and a file, and one process stores for all of them."""


def read_in_batches(plan: Plan, cores: int) -> Generator[list[Entry], None, None]:
    """A file that cannot be opened just now joins the plan's unreachable ones instead."""
    batch: list[Entry] = []
    passages, due = 0, time.monotonic() + BATCH_SECONDS
    with closing(_entries(plan, cores)) as entries:
        for entry in entries:
            batch.append(entry)
            passages += sum(len(document.passages) for document in entry.documents)
            full = len(batch) >= BATCH_FILES or passages >= BATCH_PASSAGES or time.monotonic() > due
            if full or entry.kind == "references":
                yield batch
                batch, passages, due = [], 0, time.monotonic() + BATCH_SECONDS
    if batch:
        yield batch


def _usable_cores() -> int:
    return min(MOST_WORKERS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def _entries(plan: Plan, cores: int) -> Generator[Entry, None, None]:
    """Reads the planned files. Reference files come first, so that no PDF is stored twice."""
    from ingest.pool import read_files
    from ingest.read import is_supported
    from ingest.references import is_reference_file

    readable = []
    for name in plan.read:
        path = Path(name)
        if is_reference_file(path):
            yield from _entry(plan, name, None)
        elif is_supported(path):
            readable.append(path)
        else:
            reason = f"is of a kind that cannot be read ({path.suffix.lower() or 'no suffix'})"
            yield Entry(name, plan.listing.files[name], "", reader_version(), "skipped", reason)
    workers = cores or _usable_cores()
    with closing(read_files(readable, workers=workers)) as results:
        for path, result in results:
            yield from _entry(plan, str(path), result)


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
        entry = replace(entry, kind="read", documents=result, note=dump_warnings(notes))
    yield entry
