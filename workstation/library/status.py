"""What a library holds. This needs no model, and does not open Chroma."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from workstation.library.cache import Cache
from workstation.library.embedding import count_waiting
from workstation.library.library import Library, read_state
from workstation.library.paths import UNDER, bounds
from workstation.library.records import DAMAGED, as_reason, damaged_under
from workstation.library.roots import read_excluded, read_roots
from workstation.library.sync import EXCLUDED, Note
from workstation.store.database import transaction


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder, or a single file, that the library follows."""

    path: str
    files: int
    present: bool
    vectors: bool


@dataclass(frozen=True, slots=True)
class Cached:
    path: str
    bytes: int


@dataclass(frozen=True, slots=True)
class Status:
    library: str
    libraries: tuple[str, ...]
    location: str
    cache: tuple[Cached, ...]
    folders: tuple[Folder, ...] = ()
    files: int = 0
    documents: int = 0
    passages: int = 0
    missing_vectors: int = 0
    formats: tuple[tuple[str, int], ...] = ()
    """Documents of each format, the commonest first."""
    embedder: str | None = None
    index_current: bool = True
    """False while Chroma lacks vectors or must be rebuilt. Searches are then slower, and no less complete."""
    bytes: int = 0
    skipped: tuple[Note, ...] = ()
    warnings: tuple[Note, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"formats": dict(self.formats)}


def cached(cache: Cache) -> tuple[Cached, ...]:
    return tuple(Cached(path, _bytes(place)) for place, path in sorted(cache.entries().items(), key=lambda e: e[1]))


def describe(library: Library) -> dict[str, Any]:
    """The fields of `Status` that come from the library itself."""
    with transaction(library.reader, write=False) as connection:
        state = read_state(connection)
        count = "SELECT count(*) FROM files WHERE kind != 'skipped'"
        folders = tuple(
            Folder(
                root.path,
                connection.execute(f"{count} AND {UNDER}", bounds(root.path)).fetchone()[0],
                os.path.exists(root.path),
                root.vectors,
            )
            for root in read_roots(connection)
        )
        formats = connection.execute(
            "SELECT iif(json_valid(meta), json_extract(meta, '$.format'), 'damaged'), count(*), sum(passages)"
            " FROM documents GROUP BY 1"
        ).fetchall()
        noted = connection.execute("SELECT path, note, kind FROM files WHERE note != '' ORDER BY +path").fetchall()
        skipped = {os.fsdecode(path): note for path, note, kind in noted if kind == "skipped"}
        skipped |= {os.fsdecode(path): reason for path, reason in connection.execute("SELECT * FROM unreachable")}
        skipped |= dict.fromkeys(read_excluded(connection), EXCLUDED)
        skipped |= {path: DAMAGED for root in folders for path in damaged_under(connection, root.path)}
        return {
            "folders": folders,
            "files": connection.execute(count).fetchone()[0],
            "documents": sum(row[1] for row in formats),
            "passages": sum(row[2] for row in formats),
            "missing_vectors": count_waiting(connection),
            "formats": tuple(Counter({row[0]: row[1] for row in formats}).most_common()),
            "embedder": state.embedder,
            "index_current": not state.last_vector
            or library.reader.is_read_only
            or library.index.is_current(connection),
            "bytes": _bytes(library.folder),
            "skipped": tuple(Note(*item) for item in sorted(skipped.items())),
            "warnings": tuple(
                Note(os.fsdecode(path), as_reason(note)) for path, note, kind in noted if kind != "skipped"
            ),
        }


def _bytes(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.path.getsize(os.path.join(parent, name))
    return total
