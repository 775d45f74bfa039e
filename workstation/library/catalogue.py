"""Writes files, with their documents, passages and keywords. Each function runs inside the caller's transaction."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Literal

from ingest import document as parsed
from workstation.core.documents import Document, Passage
from workstation.library.records import PASSAGE_COLUMNS, dump_meta, dump_place, load_meta, load_place, of_file, storable
from workstation.library.schema import passage_range
from workstation.library.walk import Seen
from workstation.library.words import fold, fold_name

Kind = Literal["read", "references", "skipped"]

HUGE_TABLE = 20
"""Passages of one table beyond this many are embedded last: a data dump would keep all prose waiting."""

_KeyByPosition = dict[tuple[int, int, int], bytes]


@dataclass(frozen=True, slots=True)
class Entry:
    """One file, as it was read."""

    path: str
    seen: Seen
    sha256: str
    reader: str
    kind: Kind
    note: str = ""
    documents: Sequence[parsed.Document] = ()
    reference: parsed.Metadata | None = None
    """What a reference file says of the first document, where that differs from its own metadata."""


def put_file(connection: Connection, entry: Entry, renamed_from: str | None = None) -> None:
    """Replaces what was known of the file. Passages that did not change keep their vectors."""
    keys = _keys_of_twin(connection, entry)
    loose = _unlink(connection, entry.path)
    if renamed_from:
        loose |= _unlink(connection, renamed_from)
    file = connection.execute(
        "INSERT INTO files (path, size, stamp, device, sha256, reader, kind, note) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (os.fsencode(entry.path), *entry.seen, entry.sha256, entry.reader, entry.kind, storable(entry.note)),
    ).lastrowid
    assert file is not None
    for position in range(len(entry.documents)):
        _put_document(connection, file, entry, position, keys)
    _finish(connection, loose)


def drop_file(connection: Connection, path: str) -> None:
    _finish(connection, _unlink(connection, path))


def restamp_file(connection: Connection, known_as: str, path: str, seen: Seen) -> None:
    """For a file with the same name and content as before, perhaps in another folder."""
    connection.execute(
        "UPDATE files SET path = ?, size = ?, stamp = ?, device = ? WHERE path = ?",
        (os.fsencode(path), *seen, os.fsencode(known_as)),
    )
    if path != known_as:
        _finish(connection, set())


def load_entry(connection: Connection, path: str) -> Entry:
    """The file as it was read, before any reference was applied."""
    file, size, stamp, device, *rest = connection.execute(
        "SELECT id, size, stamp, device, sha256, reader, kind, note FROM files WHERE path = ?", (os.fsencode(path),)
    ).fetchone()
    documents = []
    for number, part, meta, text in connection.execute(
        "SELECT id, part, coalesce(own_meta, meta), text FROM documents JOIN texts ON document = id"
        " WHERE file = ? ORDER BY id",
        (file,),
    ).fetchall():
        rows = connection.execute(
            f"SELECT {PASSAGE_COLUMNS} FROM passages WHERE id BETWEEN ? AND ?", passage_range(number)
        )
        passages = tuple(
            parsed.Passage(start, start + len(body), body, of_file(path, load_place, place), role, table, caption)
            for _, start, role, table, caption, place, body in rows
        )
        documents.append(parsed.Document(text, of_file(path, load_meta, meta), passages, part))
    return replace(Entry(path, Seen(size, stamp, device), *rest), documents=documents)


def _put_document(connection: Connection, file: int, entry: Entry, position: int, keys: _KeyByPosition) -> None:
    document = entry.documents[position]
    reference = entry.reference if position == 0 else None
    meta = reference or document.meta
    own_meta = reference and dump_meta(document.meta)
    number = connection.execute(
        "INSERT INTO documents (file, part, passages, meta, own_meta) VALUES (?, ?, ?, ?, ?)",
        (file, document.part and storable(document.part), len(document.passages), dump_meta(meta), own_meta),
    ).lastrowid
    assert number is not None
    connection.execute("INSERT INTO texts VALUES (?, ?)", (number, storable(document.text)))
    title = fold(meta.title)
    name = f"{fold_name(os.path.basename(entry.path))} {fold(document.part or '')}".strip()
    connection.execute(
        "INSERT INTO document_words (rowid, title, name, authors) VALUES (?, ?, ?, ?)",
        (number, title, name, fold(" ".join(meta.authors))),
    )
    if f" {name} " in f" {title} ":
        name = ""
    owner = Document("", entry.sha256, meta)
    table_sizes: Counter[int | None] = Counter()
    rows, words, embeddings = [], [], []
    for id_, passage in enumerate(document.passages, passage_range(number)[0]):
        text, place, caption = storable(passage.text), passage.place, storable(passage.caption)
        rows.append((id_, passage.start, passage.role, passage.table, caption, dump_place(place), text))
        if passage.role in parsed.NOT_EVIDENCE:
            words.append((id_, "", "", "", "", fold(text)))
            continue
        context = dict.fromkeys(part for part in (place.sheet, *place.headings, caption) if part and part != meta.title)
        words.append((id_, fold(text), fold(" ".join(context)), title, name, ""))
        embedded = Passage(owner, passage.start, passage.end, text, place, caption=caption).in_context
        key = keys.get((position, passage.start, passage.end)) or _key(embedded)
        table_sizes[passage.table] += 1
        late = passage.table is not None and table_sizes[passage.table] > HUGE_TABLE
        embeddings.append((id_, key, 2 if late else int(passage.role in ("table", "code", "quoted")), key))
    connection.executemany(f"INSERT INTO passages ({PASSAGE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    connection.executemany(
        "INSERT INTO passage_words (rowid, body, heading, title, name, aside) VALUES (?, ?, ?, ?, ?, ?)", words
    )
    connection.executemany(
        "INSERT INTO embeddings VALUES (?, ?, ?, (SELECT id FROM vectors WHERE key = ?))", embeddings
    )


def _key(embedded: str) -> bytes:
    return hashlib.sha256(storable(embedded).encode()).digest()[:16]


def _keys_of_twin(connection: Connection, entry: Entry) -> _KeyByPosition:
    """A copy or a renamed file shares the vectors of its twin, even if its title comes from its name."""
    if entry.reference or not entry.documents:
        return {}
    twin = connection.execute(
        "SELECT id FROM files WHERE sha256 = ? AND reader = ? AND kind = 'read'"
        " AND NOT EXISTS (SELECT 1 FROM documents WHERE file = files.id AND own_meta IS NOT NULL) LIMIT 1",
        (entry.sha256, entry.reader),
    ).fetchone()
    keys: _KeyByPosition = {}
    if twin:
        numbers = connection.execute("SELECT id FROM documents WHERE file = ? ORDER BY id", twin).fetchall()
        for position, (number,) in enumerate(numbers):
            for start, text, key in connection.execute(
                "SELECT start, text, key FROM embeddings JOIN passages ON id = passage WHERE passage BETWEEN ? AND ?",
                passage_range(number),
            ):
                keys[position, start, start + len(text)] = key
    return keys


def _unlink(connection: Connection, path: str) -> set[int]:
    """Deletes a file's rows, and returns the vectors that its passages used."""
    file = connection.execute("SELECT id FROM files WHERE path = ?", (os.fsencode(path),)).fetchone()
    if file is None:
        return set()
    vectors: set[int] = set()
    for (number,) in connection.execute("SELECT id FROM documents WHERE file = ?", file).fetchall():
        span = passage_range(number)
        used = connection.execute("SELECT vector FROM embeddings WHERE passage BETWEEN ? AND ?", span)
        vectors.update(vector for (vector,) in used if vector is not None)
        connection.execute("DELETE FROM embeddings WHERE passage BETWEEN ? AND ?", span)
        connection.execute("DELETE FROM passage_words WHERE rowid BETWEEN ? AND ?", span)
        connection.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", span)
        connection.execute("DELETE FROM document_words WHERE rowid = ?", (number,))
        connection.execute("DELETE FROM texts WHERE document = ?", (number,))
    connection.execute("DELETE FROM documents WHERE file = ?", file)
    connection.execute("DELETE FROM files WHERE id = ?", file)
    return vectors


def _finish(connection: Connection, loose: set[int]) -> None:
    for vector in loose:
        if connection.execute("SELECT 1 FROM embeddings WHERE vector = ?", (vector,)).fetchone() is None:
            connection.execute("DELETE FROM vectors WHERE id = ?", (vector,))
            connection.execute("INSERT INTO retired_vectors VALUES (?)", (vector,))
    connection.execute("UPDATE state SET revision = revision + 1")
