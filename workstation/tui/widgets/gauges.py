"""The metrics against their targets with their course over the cycles, the gap, and the budget that is left."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.content import Content

from workstation.core.wording import count, duration
from workstation.tui.run_state import RunState
from workstation.tui.text import ACCENT, GOOD, MUTED, joined, line, stacked

METRICS = ("coverage", "consensus", "confidence", "comprehensiveness")
_LEVELS = "▁▂▃▄▅▆▇█"
_LEAST_BAR = 5


def gauges(state: RunState, width: int, *, compact: bool) -> Content:
    """`compact` sets them in two columns, for a window with few lines."""
    names = [name for name in METRICS if getattr(state.metrics, name) is not None]
    columns, cycles = ([names[:2], names[2:]], 5) if compact else ([names], 12)

    def drawn(bar: int) -> list[Content]:
        each = [[_gauge(state, name, column, bar, cycles, compact) for name in column] for column in columns]
        return [joined(*parts) for parts in zip_longest(*each)]

    spare = width - max(one.cell_length for one in drawn(_LEAST_BAR))
    return stacked(*drawn(_LEAST_BAR + max(spare, 0) // len(columns)))


def gap_and_budget(state: RunState, width: int) -> Content:
    last = state.cycles[-1] if state.cycles else None
    gap = (last.gap or "Nothing that the plan asks for is missing.") if last else "Known after the first cycle."
    lacking = f" ({count(last.without_sources, 'topic')} without sources)" if last and last.without_sources else ""
    lines = [_fact("Gap", line(gap, limit=max(2 * width - len(lacking) - 20, 20)) + lacking)]
    if state.stopped:
        lines.append(_fact("End", line(f"It stopped as {state.stopped.detail}.")))
    if left := state.left:
        parts = [duration(left.seconds), count(left.cycles, "cycle"), count(left.queries, "query", "queries")]
        parts += [count(left.sources, "source"), count(left.tokens, "token")]
        lines.append(_fact("Left", line(" · ".join(parts))))
    return stacked(*lines)


def _fact(label: str, text: Content) -> Content:
    return joined(Content.styled(label.ljust(4), MUTED), text)


def _gauge(state: RunState, name: str, beside: Sequence[str], width: int, cycles: int, compact: bool) -> Content:
    value: float = getattr(state.metrics, name)
    target: float | None = getattr(state.targets, name, None)
    met = target is not None and value >= target - 1e-9
    colour, filled = GOOD if met else ACCENT, round(value * width)
    bar = Content.assemble(("━" * filled, colour), ("┈" * (width - filled), MUTED))
    if target is not None:
        at = min(round(target * width), width - 1)
        bar = Content.assemble(bar[:at], "┃", bar[at + 1 :])
    aim = "" if target is None else f"/{target * 100:.0f}" if compact else f" target {target:.0%}"
    course = (getattr(cycle.metrics, name) or 0.0 for cycle in state.cycles[-cycles:])
    return joined(
        Content(name.title().ljust(max(map(len, beside)))),
        bar,
        Content.assemble(
            (f"{value:4.0%}", "bold"), (aim.ljust(3 if compact else 12), MUTED), ("✓" if met else " ", GOOD)
        ),
        Content.styled("".join(_LEVELS[round(one * (len(_LEVELS) - 1))] for one in course).ljust(cycles), colour),
    )
