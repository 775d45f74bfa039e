"""A query and its filters, from what a user typed."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from workstation.core.documents import Filters
from workstation.core.errors import UsageError
from workstation.library.paths import canonical


def check_query(query: str) -> None:
    if not query.strip():
        raise UsageError("The query is empty.", "Give some words to search for.")


def make_filters(
    paths: Sequence[str] | None = None,
    types: Sequence[str] | None = None,
    authors: Sequence[str] | None = None,
    since: str | None = None,
    until: str | None = None,
) -> Filters:
    """Filters from what a user typed. A path that exists is that place; anything else is a name or a pattern."""
    since, until = _iso_date(since, "--since"), _iso_date(until, "--until")
    if since and until and since[: len(until)] > until[: len(since)]:
        raise UsageError(f"--since {since} is later than --until {until}.", "Swap them.")
    places = [os.path.expanduser(path) for path in paths or () if path]
    return Filters(
        paths=tuple(dict.fromkeys([*places, *(canonical(path) for path in places if os.path.exists(path))])),
        types=tuple(name.strip() for listed in types or () for name in listed.split(",") if name.strip()),
        authors=tuple(author for author in authors or () if author.strip()),
        since=since,
        until=until,
    )


def _iso_date(written: str | None, flag: str) -> str | None:
    if not written:
        return None
    if found := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", written.strip(), re.ASCII):
        with suppress(ValueError):
            day = date(*(int(part or 1) for part in found.groups()))
            return day.isoformat()[: 1 + 3 * (found.lastindex or 1)]
    raise UsageError(f"{flag} {written!r} is not a date.", "Write it as 2024, 2024-03 or 2024-03-14.")
