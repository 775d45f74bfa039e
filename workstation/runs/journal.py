"""A run's finished work. A resumed run starts from the top, and takes from here whatever was already done.

Only results are stored, so the loop's inner state can change between versions without a migration.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from workstation.core.documents import Document

Value = TypeVar("Value")
Save = Callable[[str, bytes, Collection[str]], None]


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def to_json(shape: type[Value], value: Value) -> str:
    # Python's own encoder, because pydantic's refuses the lone surrogates of a file name that is not UTF-8.
    return json.dumps(_adapter(shape).dump_python(value), separators=(",", ":"))  # type: ignore[arg-type]


def from_json(shape: type[Value], text: str | bytes) -> Value:
    value: Value = _adapter(shape).validate_python(json.loads(text))  # type: ignore[arg-type]
    return value


class Journal:
    def __init__(self, done: dict[str, bytes] | None = None, save: Save | None = None) -> None:
        self._done = done or {}
        self._save = save

    def has(self, key: object) -> bool:
        return _digest(key) in self._done

    def recall(self, key: object, shape: type[Value]) -> Value | None:
        body = self._done.get(_digest(key))
        return None if body is None else from_json(shape, zlib.decompress(body))

    def record(self, key: object, shape: type[Value], value: Value) -> None:
        body = zlib.compress(to_json(shape, value).encode(), 1)
        self._done[_digest(key)] = body
        if self._save:
            self._save(_digest(key), body, set(_paths(value)))

    def once(self, key: object, shape: type[Value], work: Callable[[], Value]) -> Value:
        """The result of `work`, which is done only if the journal does not have it."""
        value = self.recall(key, shape)
        if value is None:
            value = work()
            self.record(key, shape, value)
        return value


def _digest(key: object) -> str:
    return hashlib.sha256(ascii(key).encode()).hexdigest()[:32]


def _paths(value: object) -> Iterator[str]:
    if isinstance(value, Document):
        yield value.location
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _paths(item)
    elif is_dataclass(value):
        for field in fields(value):
            yield from _paths(getattr(value, field.name))
