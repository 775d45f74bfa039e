"""Picks the sources for each query, asks them side by side, and falls back on the others.

A source's fit adds three things: how near its description is to the query, whether its `good_for` matches the kind of
question, and how many of its answers in this run gave a claim.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Protocol

from workstation.core.settings.sources import SourceSettings, Trait
from workstation.library.words import STOP_WORDS, tokens
from workstation.sources.parallel import side_by_side
from workstation.sources.source import Deadline, Found, Source, SourceFailed

if TYPE_CHECKING:
    from workstation.core.scorers import Scorers

# A source's merit for a query. A description's cosine with a question lies between about 0 and 0.5, so one fitting
# trait outweighs most differences in wording, and a source that always pays gains as much over one that never does.
TRAIT_MERIT = 0.3
PAYING_MERIT = 0.3
NEAR_THE_BEST = 0.2
"""Sources whose merit is this near the best one's are asked with it."""
FAILURES_IN_A_ROW = 2
"""After so many a source is left alone for the rest of the run."""
REMOTE_QUERIES = 16
"""For one source on the network in one run, unless its table says otherwise. Free engines turn away much more."""

_TRAITS: dict[Trait, str] = {
    "recent": r"latest|recent(?:ly)?|news|today|now|current(?:ly)?|newest|(?:this|last) (?:week|month|year)",
    "quantitative": r"how (?:many|much)|total|average|sum|count|number of|percent(?:age)?|highest|lowest",
    "academic": r"papers?|stud(?:y|ies)|research|literature|journals?|trials?|peer.reviewed|evidence|scientific|theory",
    "internal": r"our|we|internal|intranet|wiki|polic(?:y|ies)|procedures?|handbook|team|on.call",
}


@dataclass(frozen=True, slots=True)
class Route:
    name: str
    settings: SourceSettings
    source: Source

    @property
    def is_local(self) -> bool:
        return self.settings.kind == "sqlite"


@dataclass(frozen=True, slots=True)
class Answer:
    source: str
    query: str
    found: Found
    failure: str | None = None


class Memory(Protocol):
    """A run's earlier answers, so that a resumed run asks nothing twice."""

    def recall(self, source: str, query: str) -> Answer | None: ...

    def record(self, answer: Answer) -> None: ...


class Router:
    """All that it learns stays with it. So one router serves either private queries or public ones, never both."""

    def __init__(
        self, routes: Sequence[Route], scorers: Scorers, memory: Memory, today: date, *, private: bool
    ) -> None:
        self.routes, self._scorers, self._memory, self._today, self._private = routes, scorers, memory, today, private
        self.answers: list[Answer] = []
        self._failures = Counter[str]()
        self._paid: set[str] = set()

    def ask(self, queries: Sequence[str], deadline: Deadline, *, limit: int) -> list[Answer]:
        """The new answers, in an order that does not depend on which source is quicker. `limit` is for each source."""
        start = len(self.answers)
        fresh = {words: query for query in reversed(queries) if (words := _words(query))}
        done = {_words(answer.query) for answer in self.answers}
        waiting = {query: self._rounds(query) for words, query in reversed(fresh.items()) if words not in done}
        while waiting and not deadline.over:
            spent, pairs = Counter(answer.source for answer in self.answers), []
            for query, rounds in waiting.items():
                for route in rounds.pop(0):
                    if self._is_open(route, spent[route.name], limit):
                        spent[route.name] += 1
                        pairs.append((route, query))
            # While there is a source to fall back on, a slow one may take only half of the time.
            answers = self._ask(pairs, deadline.within(deadline.left / 2) if any(waiting.values()) else deadline)
            self.answers += answers
            served = {answer.query for answer in answers if answer.found.snapshots}
            waiting = {query: rounds for query, rounds in waiting.items() if rounds and query not in served}
        return self.answers[start:]

    def credit(self, document_ids: Collection[str]) -> None:
        """These documents gave a claim."""
        self._paid.update(document_ids)

    def _is_open(self, route: Route, spent: int, limit: int) -> bool:
        own = route.settings.max_queries or (limit if route.is_local else REMOTE_QUERIES)
        return spent < min(own, limit) and self._failures[route.name] < FAILURES_IN_A_ROW

    def _rounds(self, query: str) -> list[list[Route]]:
        """Whom to ask first, and whom if they give nothing. A database costs little, and is always asked."""
        remote = [route for route in self.routes if not route.is_local]
        merits = self._merits(query, remote) if len(remote) > 1 else {route.name: 0.0 for route in remote}
        floor = max(merits.values(), default=0.0) - NEAR_THE_BEST
        first = [route for route in self.routes if route.is_local or merits[route.name] >= floor]
        return [first, *filter(None, [[route for route in remote if route not in first]])]

    def _merits(self, query: str, routes: Sequence[Route]) -> dict[str, float]:
        descriptions = self._scorers.embed([route.settings.description or route.name for route in routes])
        cosines = descriptions @ self._scorers.embed([query], query=True)[0]
        traits = traits_of(query, self._today)
        return {
            route.name: float(cosine)
            + TRAIT_MERIT * len(traits.intersection(route.settings.good_for))
            + PAYING_MERIT * self._paying(route.name)
            for route, cosine in zip(routes, cosines, strict=True)
        }

    def _paying(self, name: str) -> float:
        """The share of its answers that led to a claim, counted from a half."""
        answers = [answer for answer in self.answers if answer.source == name]
        paid = sum(any(one.document.id in self._paid for one in answer.found.snapshots) for answer in answers)
        return (paid + 0.5) / (len(answers) + 1)

    def _ask(self, pairs: Sequence[tuple[Route, str]], deadline: Deadline) -> list[Answer]:
        known = {(route.name, query): self._memory.recall(route.name, query) for route, query in pairs}
        for route, query in pairs:
            if earlier := known[route.name, query]:
                route.source.remember(earlier.found)
        new = [(route, query) for route, query in pairs if known[route.name, query] is None]
        tasks = [partial(route.source.search, query, deadline, private=self._private) for route, query in new]
        for (route, query), outcome in zip(new, side_by_side(tasks, deadline), strict=True):
            if isinstance(outcome, SourceFailed):
                answer = Answer(route.name, query, Found(), str(outcome))
            else:
                answer = Answer(route.name, query, outcome)
            self._failures[route.name] = self._failures[route.name] + 1 if answer.failure else 0
            self._memory.record(answer)
            known[route.name, query] = answer
        return [answer for answer in known.values() if answer]


def traits_of(query: str, today: date) -> set[Trait]:
    traits = {trait for trait, pattern in _TRAITS.items() if re.search(rf"\b(?:{pattern})\b", query, re.I)}
    if re.search(rf"\b(?:{today.year}|{today.year - 1})\b", query):
        traits.add("recent")
    return traits


def _words(query: str) -> frozenset[str]:
    return frozenset(tokens(query)) - STOP_WORDS
