"""Documents and passages, to SQLite rows and back."""

import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import lru_cache
from sqlite3 import Connection
from typing import Any, TypeVar

from ingest.document import Metadata, Place
from workstation.core.documents import Document, Passage
from workstation.library.paths import UNDER, bounds
from workstation.library.schema import ORDINAL_BITS
from workstation.store.database import DamagedFile

Value = TypeVar("Value")

DAMAGED = "has a damaged record in the library; `workstation sync` reads it again"
PASSAGE_COLUMNS = "id, start, role, table_number, caption, place, text"
_SURROGATE = re.compile("[\ud800-\udfff]")
_PLACE_FIELDS = tuple(field.name for field in fields(Place))
_META_FIELDS = tuple(field.name for field in fields(Metadata))


def storable(text: str) -> str:
    """SQLite refuses lone surrogates. The length stays, so offsets still hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def id_list(ids: Iterable[int]) -> str:
    """Whole numbers for `IN (…)`, which takes only so many bound values."""
    return ",".join(f"{number:d}" for number in ids)


def dump_warnings(warnings: Iterable[str]) -> str:
    return "\n".join(" ".join(warning.split()) for warning in dict.fromkeys(warnings))


def load_warnings(note: str) -> tuple[str, ...]:
    return tuple(filter(None, note.split("\n")))


def as_reason(note: str) -> str:
    """A file's warnings on one line."""
    return "; ".join(load_warnings(note))


def dump_meta(meta: Metadata) -> str:
    return storable(json.dumps({name: getattr(meta, name) for name in _META_FIELDS}, ensure_ascii=False))


def load_meta(stored: str) -> Metadata:
    return Metadata(**_with_tuples(stored))


def dump_place(place: Place) -> str:
    values = {name: value for name in _PLACE_FIELDS if (value := getattr(place, name)) not in (None, ())}
    return storable(json.dumps(values, ensure_ascii=False, separators=(",", ":")))


@lru_cache(maxsize=4096)
def load_place(stored: str) -> Place:
    return Place(**_with_tuples(stored))


def _with_tuples(stored: str) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in json.loads(stored).items()}


def of_file(path: str, load: Callable[[str], Value], stored: str) -> Value:
    try:
        return load(stored)
    except ValueError as error:
        raise DamagedFile(f"{path} {DAMAGED}.") from error


def damaged_under(connection: Connection, top: str) -> list[str]:
    rows = connection.execute(
        f"SELECT DISTINCT path FROM files JOIN documents AS own ON file = files.id WHERE {UNDER} AND ("
        " NOT json_valid(meta) OR NOT json_valid(coalesce(own_meta, '0')) OR EXISTS (SELECT 1 FROM passages WHERE id"
        f" BETWEEN own.id << {ORDINAL_BITS} AND ((own.id + 1) << {ORDINAL_BITS}) - 1 AND NOT json_valid(place)))",
        bounds(top),
    )
    return [os.fsdecode(path) for (path,) in rows]


def load_documents(connection: Connection, identity: str, numbers: Iterable[int] | None) -> dict[int, Document]:
    """Those of the documents that exist, or all."""
    where = "" if numbers is None else f"WHERE documents.id IN ({id_list(numbers)})"
    rows = connection.execute(
        f"SELECT documents.id, sha256, meta, path, part FROM documents JOIN files ON files.id = file {where}"
    )
    return {
        number: Document(
            f"{identity}-{number}", version, of_file(os.fsdecode(path), load_meta, meta), os.fsdecode(path), part=part
        )
        for number, version, meta, path, part in rows
    }


def to_passage(row: tuple[Any, ...], documents: dict[int, Document]) -> Passage:
    number, start, role, table, caption, place, text = row
    document = documents[number >> ORDINAL_BITS]
    return Passage(
        document, start, start + len(text), text, of_file(document.location, load_place, place), role, table, caption
    )
