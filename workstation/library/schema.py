"""The tables of a library."""

from workstation.store.database import Migration

ORDINAL_BITS = 24
"""A passage's id is its document's id, shifted, plus its position: no join is needed to tell whose it is."""

_FIRST = """
CREATE TABLE state (
    identity TEXT NOT NULL,      -- begins every document id, so that no two libraries share one
    revision INTEGER NOT NULL,   -- goes up with each change to the files
    embedder TEXT,
    epoch TEXT NOT NULL,         -- changes when all vectors are dropped
    references_applied TEXT NOT NULL,
    needs_scrub INTEGER NOT NULL -- set from `remove` until the deleted text has left the file
);
INSERT INTO state VALUES (lower(hex(randomblob(4))), 0, NULL, lower(hex(randomblob(8))), '', 0);

-- Paths are bytes, since a file's name need not be valid Unicode.
CREATE TABLE roots (path BLOB PRIMARY KEY, is_folder INTEGER NOT NULL, vectors INTEGER NOT NULL, volume TEXT NOT NULL);
CREATE TABLE excluded (path BLOB PRIMARY KEY);
CREATE TABLE unreachable (path BLOB PRIMARY KEY, reason TEXT NOT NULL);

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    stamp TEXT NOT NULL,
    device TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    reader TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('read', 'references', 'skipped')),
    note TEXT NOT NULL           -- why it was skipped, or what could not be read in it
);
CREATE INDEX files_by_content ON files (sha256);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES files,
    part TEXT,
    passages INTEGER NOT NULL,
    meta TEXT NOT NULL,
    own_meta TEXT                -- as read, where a reference file has since replaced it
);
CREATE INDEX documents_by_file ON documents (file);
CREATE TABLE texts (document INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    start INTEGER NOT NULL,
    role TEXT NOT NULL,
    table_number INTEGER,
    caption TEXT NOT NULL,
    place TEXT NOT NULL,
    text TEXT NOT NULL
);

-- `aside` holds the passages that are not evidence: they count as mentions, and never as hits.
CREATE VIRTUAL TABLE passage_words USING fts5 (body, heading, title, name, aside, tokenize = 'porter ascii');
CREATE VIRTUAL TABLE document_words USING fts5 (title, name, authors, tokenize = 'ascii');

-- `key` is a hash of the embedded text, so equal passages share a vector.
CREATE TABLE vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB NOT NULL UNIQUE, float16 BLOB NOT NULL);
CREATE TABLE embeddings (passage INTEGER PRIMARY KEY, key BLOB NOT NULL, turn INTEGER NOT NULL, vector INTEGER);
CREATE INDEX embeddings_by_vector ON embeddings (vector) WHERE vector IS NOT NULL;
CREATE INDEX waiting_by_turn ON embeddings (turn, passage) WHERE vector IS NULL;
CREATE INDEX waiting_by_key ON embeddings (key) WHERE vector IS NULL;
CREATE TABLE retired_vectors (id INTEGER PRIMARY KEY);  -- deleted here, and perhaps still in Chroma
"""

MIGRATIONS = (Migration("catalogue, keyword index and vectors", _FIRST),)


def passage_range(document: int) -> tuple[int, int]:
    """The lowest and highest id that a passage of this document can have."""
    return document << ORDINAL_BITS, ((document + 1) << ORDINAL_BITS) - 1
