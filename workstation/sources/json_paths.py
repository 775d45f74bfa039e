"""Finds values in a JSON reply by the paths that a source's description gives."""

import json
import re
from typing import Any

from workstation.sources.cache import Reply
from workstation.sources.source import SourceFailed

_PLACEHOLDER = re.compile(r"\{([\w.|@-]+)\}")


def json_of(reply: Reply) -> Any:
    try:
        return json.loads(reply.body)
    except (ValueError, RecursionError):
        raise SourceFailed("did not answer with JSON: check its url, and whether it wants a key") from None


def pick(value: Any, path: str) -> Any:
    """`a.b` goes down, through every item of a list; `a.0` takes one item; `a|b` is the first that is there."""
    if "|" in path:
        return next((found for one in path.split("|") if (found := pick(value, one.strip()))), None)
    if not path:
        return value
    step, _, rest = path.partition(".")
    if isinstance(value, dict):
        return value[path] if path in value else pick(value.get(step), rest)
    if not isinstance(value, list):
        return None
    if step.isdecimal():
        return pick(value[int(step)], rest) if int(step) < len(value) else None
    return [found for item in value if (found := pick(item, path)) is not None]


def text_at(value: Any, path: str) -> str:
    """`path` may also be a template of paths, such as `https://example.org/items/{id}`."""
    if _PLACEHOLDER.search(path):
        return _PLACEHOLDER.sub(lambda name: as_text(pick(value, name[1])), path)
    return as_text(pick(value, path)) if path else ""


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        # OpenAlex gives an abstract as each word with its positions.
        placed = ((at, word) for word, places in value.items() if isinstance(places, list) for at in places)
        return as_text(" ".join(word for _, word in sorted(one for one in placed if isinstance(one[0], int))))
    # JSON can hold half of a surrogate pair, which no encoder takes.
    return "" if value is None else str(value).encode("utf-8", "replace").decode().strip()
