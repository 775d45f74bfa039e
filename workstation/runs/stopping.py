"""When a run stops, and for which reason."""

from dataclasses import dataclass
from typing import Literal

from workstation.core.settings.research import Depth
from workstation.runs.budget import QUICK_CYCLES

StopReason = Literal["targets_met", "diminishing_returns", "no_evidence", "no_queries", "max_cycles", "budget", "user"]

STOP_WORDS: dict[StopReason, str] = {
    "targets_met": "the targets were met",
    "diminishing_returns": "further searches added almost nothing",
    "no_evidence": "nothing relevant was found",
    "no_queries": "nothing new was left to try",
    "max_cycles": "it reached its limit of cycles",
    "budget": "its budget ran out",
    "user": "you asked it to wrap up",
}

DEEP_ANSWERED_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a run stands after a cycle."""

    depth: Depth
    min_cycles: int
    max_cycles: int
    min_gain: float
    gains: tuple[int, ...]
    """The new claims and leads of each cycle so far."""
    claims: int
    targets_met: bool
    answered_share: float
    untried: bool
    """A topic is still waiting for its first search, or a list is still growing."""
    queries_left: bool
    out_of_budget: bool = False
    wrap_up: bool = False


def stop_reason(now: Standing) -> StopReason | None:
    cycles = len(now.gains)
    ripe = cycles >= now.min_cycles and not now.untried
    deep_enough = now.depth == "deep" and now.answered_share > DEEP_ANSWERED_SHARE and cycles > QUICK_CYCLES
    if now.wrap_up:
        return "user"
    if ripe and now.claims and (now.targets_met or deep_enough):
        return "targets_met"
    if now.out_of_budget:
        return "budget"
    if not now.queries_left:
        return "no_queries" if now.claims else "no_evidence"
    if cycles >= now.max_cycles:
        return "max_cycles"
    # Past the quick cycles, `auto` goes on only while each cycle pays.
    recent = now.gains[-1:] if now.depth == "auto" and cycles >= QUICK_CYCLES else now.gains[-2:]
    if ripe and cycles > 2 and sum(recent) <= now.min_gain * sum(now.gains):
        return "diminishing_returns" if now.claims else "no_evidence"
    return None
