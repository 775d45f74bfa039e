"""What a small model wraps around its JSON: thinking, code fences and a polite sentence."""

import json
import re

from pydantic import ValidationError

from workstation.core.errors import ModelFailed
from workstation.core.scorers import Shape

_OPENINGS = ("<think>", "<thinking>")
_CLOSING = re.compile(r"</think(?:ing)?>")
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,\s*(?=[}\]])', re.DOTALL)


def without_thinking(text: str) -> str:
    """The part of a reply, whole or still arriving, that is meant for the reader."""
    text = text.lstrip()
    if text.startswith("{"):
        # A tag inside the JSON is a quotation.
        return text
    # Some templates write the opening tag themselves, so the reply has only the closing one.
    if closing := _CLOSING.search(text):
        return text[closing.end() :].lstrip()
    return "" if any(text.startswith(tag) or tag.startswith(text) for tag in _OPENINGS) else text


def parse_reply(text: str, shape: type[Shape]) -> Shape:
    visible = without_thinking(text)
    body = _TRAILING_COMMA.sub(lambda match: match[1] or "", visible[max(0, visible.find("{")) :])
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(body)
    except ValueError as error:
        raise ModelFailed("The language model's reply was not JSON.") from error
    try:
        return shape.model_validate_json(json.dumps(value))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the reply"
        raise ModelFailed(f"The language model's reply had the wrong shape ({where}: {first['msg']}).") from error
