"""Puts the loop's queries to a router, and tells what came of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from workstation.core.errors import Cancelled
from workstation.core.plain import one_line
from workstation.research.bench import Workbench
from workstation.runs.events import Event, Notice, Searched
from workstation.runs.plan import Query
from workstation.sources.held import Held
from workstation.sources.router import Answer, Router
from workstation.sources.source import Deadline, in_seconds

# Engines refuse more than about this.
LONGEST_QUERY = 300
# Waiting for sources may take this share of the search time that is left. The rest is for reading what they gave.
WAITING_SHARE = 0.6


def as_sent(query: Query) -> str:
    """All that a source sees of a query."""
    lacks_phrase = query.phrase.casefold() not in query.text.casefold()
    return one_line(f"{query.phrase} {query.text}" if lacks_phrase else query.text, LONGEST_QUERY).rstrip("…")


def deadline_for(bench: Workbench) -> Deadline:
    return in_seconds(WAITING_SHARE * bench.budget.search_seconds_left, bench.steering.stopping)


def put(bench: Workbench, router: Router, queries: Sequence[Query]) -> list[tuple[Query, Answer]]:
    """Each new answer with its query. Wrapping up ends the wait, and keeps what has come."""
    sent = {as_sent(query): query for query in queries}
    known = len(router.answers)
    router.credit(bench.used)
    with suppress(Cancelled):
        router.ask(list(sent), deadline_for(bench), limit=bench.budget.limits.queries)
    return [(replace(sent[one.query], text=one.query, phrase=""), one) for one in router.answers[known:]]


def shelve(answers: Sequence[tuple[Query, Answer]], shelf: Held) -> Iterator[Event]:
    for query, answer in answers:
        new = shelf.add(answer.found.snapshots)
        yield Searched(query, len(answer.found.snapshots), len(new), answer.source, tuple(new))
        if answer.failure:
            yield Notice(f"The source “{answer.source}” {answer.failure}.")
