"""Shows progress on stderr: one line that is redrawn on a terminal, and an occasional line in a log."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from workstation.core.plain import one_line
from workstation.core.progress import OnProgress, Progress
from workstation.core.wording import duration

REDRAW_SECONDS = 0.1
LOG_SECONDS = 10.0
_BAR = 20


@contextmanager
def show_progress() -> Iterator[OnProgress]:
    display = Display()
    try:
        yield display
    finally:
        display.clear()


class Display:
    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._stage = ""
        # In a log, work that ends within a moment leaves no line.
        self._due = time.monotonic() + (0 if self._terminal else 2)
        self._width = 0

    def __call__(self, progress: Progress, *, now: bool = False) -> None:
        """With `now`, a terminal is redrawn however recently it was."""
        if time.monotonic() < self._due and not (self._terminal and (now or progress.stage != self._stage)):
            return
        self._stage, self._due = progress.stage, time.monotonic() + (REDRAW_SECONDS if self._terminal else LOG_SECONDS)
        if not self._terminal:
            print(describe(progress), file=sys.stderr, flush=True)
            return
        from rich.cells import set_cell_size

        self._width = shutil.get_terminal_size().columns - 1
        print("\r" + set_cell_size(describe(progress, bar=True), self._width), end="\r", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0


def describe(progress: Progress, *, bar: bool = False) -> str:
    """`Embedding 1,024/9,000 passages, 85 a second, 2 min left: report.pdf`"""
    head, facts = progress.stage, []
    if bar and progress.total:
        filled = min(_BAR, _BAR * progress.done // progress.total)
        head += f" [{'#' * filled}{'.' * (_BAR - filled)}]"
    scale, unit = (1e6, "MB") if progress.unit == "bytes" else (1, progress.unit)
    if progress.done or progress.total:
        total = f"/{progress.total / scale:,.0f}" if progress.total else ""
        facts.append(f"{progress.done / scale:,.0f}{total} {unit}".strip())
    if progress.rate:
        rate = progress.rate / scale
        facts.append(f"{rate:,.0f} a second" if rate >= 2 else f"{rate * 60:.0f} a minute")
    if progress.seconds_left:
        facts.append(f"{duration(max(progress.seconds_left, 1))} left")
    line = f"{head} {', '.join(facts)}".strip()
    return one_line(f"{line}: {progress.detail}" if progress.detail else line)
