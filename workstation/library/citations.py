"""Gives documents the titles, authors and dates that the library's BibTeX and CSL-JSON files have for them."""

from __future__ import annotations

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from ingest.document import Metadata, Unreadable
from workstation.library import catalogue
from workstation.library.catalogue import Entry
from workstation.library.control import Job
from workstation.library.library import Library, read_state
from workstation.library.records import dump_meta, load_meta
from workstation.store.database import transaction

if TYPE_CHECKING:
    from ingest.references import References


def references_are_applied(connection: Connection) -> bool:
    return read_state(connection).references_applied == _fingerprint(_reference_files(connection))


class Citations:
    """The references of one library, for the length of one sync."""

    def __init__(self, library: Library) -> None:
        self._connection = library.writer
        self._references: References | None = None
        self._all_at_hand = True

    def apply(self, entry: Entry) -> Entry:
        """A document's entry with its reference, or a reference file's entry with its fault."""
        if entry.kind == "references":
            from ingest.references import read_references

            self._references = None
            try:
                read_references(Path(entry.path))
            except (Unreadable, OSError) as error:
                return replace(entry, kind="skipped", note=str(error))
        if entry.documents:
            return replace(entry, reference=self._reference(entry.documents[0].meta, entry.path))
        return entry

    def refresh(self, job: Job) -> set[str]:
        """After the reference files have changed, corrects the documents from their stored text. Returns which."""
        connection = self._connection
        if references_are_applied(connection):
            return set()
        self._references = None
        with transaction(connection, write=False):
            fingerprint = _fingerprint(_reference_files(connection))
            rows = connection.execute(
                "SELECT path, meta, own_meta, min(documents.id) FROM documents JOIN files ON files.id = file"
                f" {'' if fingerprint else 'WHERE own_meta IS NOT NULL'} GROUP BY file"
            ).fetchall()
        changed = set()
        for stored_path, meta, own_meta, _ in rows:
            job.control.checkpoint()
            path, own = os.fsdecode(stored_path), load_meta(own_meta or meta)
            reference = self._reference(own, path)
            # A reference file on an unplugged drive takes nothing back.
            if dump_meta(reference or own) != meta and (reference or self._all_at_hand):
                with transaction(connection):
                    catalogue.put_file(connection, replace(catalogue.load_entry(connection, path), reference=reference))
                changed.add(path)
        if self._all_at_hand:
            with transaction(connection):
                connection.execute("UPDATE state SET references_applied = ?", (fingerprint,))
        return changed

    def _reference(self, meta: Metadata, path: str) -> Metadata | None:
        from ingest.references import References, apply_reference, read_references

        if self._references is None:
            entries, self._all_at_hand = [], True
            for file, _ in _reference_files(self._connection):
                try:
                    entries.extend(read_references(Path(os.fsdecode(file))))
                except (Unreadable, OSError):
                    self._all_at_hand = False
            self._references = References(entries)
        better = apply_reference(meta, Path(path), self._references)
        return None if better == meta else better


def _reference_files(connection: Connection) -> list[tuple[bytes, str]]:
    with transaction(connection, write=False):
        return connection.execute("SELECT path, sha256 FROM files WHERE kind = 'references' ORDER BY +path").fetchall()


def _fingerprint(files: list[tuple[bytes, str]]) -> str:
    return hashlib.sha256(repr(files).encode()).hexdigest() if files else ""
