"""What a run may spend, and what it has spent."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields

from workstation.core.settings.research import Depth, ResearchSettings

# The search stops when this share of the time is left, so that the answer and the report fit inside the budget.
REPORT_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class Limits:
    cycles: int
    seconds: float
    tokens: int
    sources: int
    queries: int


_DEPTHS = {
    "quick": Limits(3, 120, 6_000, 40, 30),
    "standard": Limits(10, 300, 30_000, 50, 100),
    "deep": Limits(50, 1800, 200_000, 250, 500),
}


def limits_for(settings: ResearchSettings, depth: Depth) -> Limits:
    """`auto` may go as far as `standard`; the stopping rule decides whether it does."""
    preset = _DEPTHS["standard" if depth == "auto" else depth]
    chosen = {field.name: getattr(settings, f"max_{field.name}") for field in fields(preset)}
    return Limits(**{name: getattr(preset, name) if value is None else value for name, value in chosen.items()})


QUICK_CYCLES = _DEPTHS["quick"].cycles


@dataclass(frozen=True, slots=True)
class Usage:
    cycles: int = 0
    queries: int = 0
    llm_calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0


class Budget:
    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self.limits = limits
        self.cycles = self.queries = self.sources = self.llm_calls = self.prompt_tokens = self.output_tokens = 0
        self._clock, self._adding = clock, threading.Lock()
        self._start = clock()

    @property
    def seconds(self) -> float:
        return self._clock() - self._start

    @property
    def seconds_left(self) -> float:
        return self.limits.seconds - self.seconds

    @property
    def search_seconds_left(self) -> float:
        return self.seconds_left - REPORT_SHARE * self.limits.seconds

    @property
    def tokens_left(self) -> int:
        return self.limits.tokens - self.prompt_tokens - self.output_tokens

    def exhausted(self) -> str | None:
        """Which budget has run out, if any."""
        spent = {
            "time": self.search_seconds_left <= 0,
            "tokens": self.llm_calls > 0 and self.tokens_left <= 0,
            "sources": self.sources >= self.limits.sources,
            "queries": self.queries >= self.limits.queries,
        }
        return next((name for name, gone in spent.items() if gone), None)

    @contextmanager
    def stopped_clock(self) -> Iterator[None]:
        """Waiting for the user costs no time."""
        began = self._clock()
        try:
            yield
        finally:
            self._start += self._clock() - began

    def usage(self) -> Usage:
        tokens = self.prompt_tokens, self.output_tokens
        return Usage(self.cycles, self.queries, self.llm_calls, *tokens, round(self.seconds, 2))

    def add(self, usage: Usage) -> None:
        """What a call or a part of the run has spent. Any thread may tell."""
        with self._adding:
            self.cycles += usage.cycles
            self.queries += usage.queries
            self.llm_calls += usage.llm_calls
            self.prompt_tokens += usage.prompt_tokens
            self.output_tokens += usage.output_tokens

    def left(self) -> Limits:
        limits = self.limits
        counts = self.tokens_left, limits.sources - self.sources, limits.queries - self.queries
        return Limits(limits.cycles - self.cycles, round(max(self.seconds_left, 0), 1), *(max(n, 0) for n in counts))
