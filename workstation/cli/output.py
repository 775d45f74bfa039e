"""Results go to stdout and everything else to stderr, always as plain text."""

import json
import sys

from workstation.core.plain import plain


def result(text: str) -> None:
    print(plain(text), flush=True)


def result_json(value: object) -> None:
    # ASCII escapes keep control characters from reaching a terminal, and survive any console encoding.
    print(json.dumps(value), flush=True)


def note(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)
