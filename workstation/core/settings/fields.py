"""Builds a settings dataclass from a TOML table, and says exactly what is wrong with a bad one."""

import dataclasses
import math
import types
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

Section = TypeVar("Section")

_TYPE_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


class BadValue(ValueError):
    """The message names the setting and what it should be."""


def within(default: Any, low: float, high: float = math.inf) -> Any:
    """Declares a number with its range."""
    return dataclasses.field(default=default, metadata={"range": (low, high)})


def build(section: type[Section], table: object, name: str = "") -> Section:
    if not isinstance(table, Mapping):
        raise BadValue(f"{name} must be a table, written [{name}]")
    declared = {field.name: field for field in dataclasses.fields(section)}  # type: ignore[arg-type]
    hints = get_type_hints(section) if table else {}
    prefix = f"{name}." if name else ""
    values = {}
    for key, value in table.items():
        if key not in declared:
            raise BadValue(f"there is no setting {prefix}{key}{_nearest(key, list(declared))}")
        values[key] = _convert(hints[key], value, prefix + key)
        low, high = declared[key].metadata.get("range", (None, None))
        if low is not None and not low <= values[key] <= high:
            allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            raise BadValue(f"{prefix}{key} must be {allowed}, not {value!r}")
    for key, field in declared.items():
        if key not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise BadValue(f"{prefix}{key} is missing")
    return section(**values)


def _nearest(key: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(key, known, n=1)
    return f" (did you mean {close[0]}?)" if close else f" (there are: {', '.join(known)})"


def _convert(hint: Any, value: Any, name: str) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        # TOML has no null, so an optional setting that is present has its first type.
        return _convert(arguments[0], value, name)
    if dataclasses.is_dataclass(hint) and isinstance(hint, type):
        return build(hint, value, name)
    if origin is Literal:
        if value not in arguments:
            raise BadValue(f"{name} must be one of {', '.join(map(str, arguments))}, not {value!r}")
        return value
    if origin is tuple:
        if not isinstance(value, list):
            raise BadValue(f"{name} must be a list, such as [{value!r}]")
        return tuple(_convert(arguments[0], item, name) for item in value)
    if origin is dict:
        if not isinstance(value, Mapping):
            raise BadValue(f"{name} must be a table, written [{name}]")
        return {key: _convert(arguments[1], item, f"{name}.{key}") for key, item in value.items()}
    if hint is float and type(value) is int:
        return float(value)
    if hint is not Any and type(value) is not hint:
        raise BadValue(f"{name} must be {_TYPE_WORDS[hint]}, not {value!r}")
    return value
