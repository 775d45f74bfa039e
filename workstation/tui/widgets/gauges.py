"""The metrics against their targets with their course over the cycles, the gap, and the budget that is left."""

from collections.abc import Sequence

from textual.content import Content

from workstation.tui.run_state import RunState
from workstation.tui.text import ACCENT, GOOD, MUTED, count, duration, joined, line, stacked

METRICS = ("coverage", "consensus", "confidence", "comprehensiveness")
COURSE_CYCLES = 12
_LEVELS = "▁▂▃▄▅▆▇█"
_BESIDE_THE_BAR = len(" 100% target 100% ✓ ") + COURSE_CYCLES + 1


def gauges(state: RunState, width: int) -> Content:
    shown = [name for name in METRICS if getattr(state.metrics, name) is not None]
    label = max(map(len, shown))
    lines = []
    for name in shown:
        value, target = getattr(state.metrics, name), getattr(state.targets, name, None)
        course = [getattr(cycle.metrics, name) or 0.0 for cycle in state.cycles]
        lines.append(_gauge(name.title().ljust(label), value, target, course, max(width - label - _BESIDE_THE_BAR, 6)))
    return stacked(*lines)


def gap_and_budget(state: RunState) -> Content:
    last = state.cycles[-1] if state.cycles else None
    gap = (last.gap or "Nothing that the plan asks for is missing.") if last else "Known after the first cycle."
    if last and last.without_sources:
        gap = f"{gap.rstrip('.')} ({count(last.without_sources, 'topic')} without sources)"
    lines = [_fact("Gap", gap)]
    if left := state.left:
        parts = [duration(left.seconds), count(left.cycles, "cycle"), count(left.queries, "query", "queries")]
        lines.append(_fact("Left", " · ".join([*parts, count(left.sources, "source"), count(left.tokens, "token")])))
    if state.stopped:
        lines.append(_fact("End", f"It stopped as {state.stopped.detail}."))
    return stacked(*lines)


def _fact(label: str, text: str) -> Content:
    return joined(Content.styled(label.ljust(4), MUTED), line(text, limit=150))


def _gauge(label: str, value: float, target: float | None, course: Sequence[float], width: int) -> Content:
    met = target is not None and value >= target - 1e-9
    colour, filled = GOOD if met else ACCENT, round(value * width)
    bar = Content.assemble(("━" * filled, colour), ("┈" * (width - filled), MUTED))
    if target is not None:
        at = min(round(target * width), width - 1)
        bar = Content.assemble(bar[:at], ("┃", "$foreground"), bar[at + 1 :])
    return joined(
        Content(label),
        bar,
        Content.styled(f"{value:4.0%}", "bold"),
        Content.styled("" if target is None else f"target {target:.0%}", MUTED),
        Content.styled("✓" if met else " ", GOOD),
        Content.styled("".join(_LEVELS[round(one * (len(_LEVELS) - 1))] for one in course[-COURSE_CYCLES:]), colour),
    )
