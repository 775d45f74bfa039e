"""Text for the screen. Textual obeys markup in a `str` and keeps escape characters, so all foreign text passes here."""

import os
from pathlib import Path

from textual.content import Content

from workstation.core.plain import one_line, plain
from workstation.core.progress import Progress
from workstation.core.wording import duration

MUTED = "$foreground 64%"
GOOD = "$text-success"
WARN = "$text-warning"
BAD = "$text-error"
ACCENT = "$text-primary"
KEY = "bold $text-accent"

_BAR = 16


def line(text: str, style: str = "", limit: int | None = None) -> Content:
    return Content.styled(one_line(text, limit), style)


def block(text: str, style: str = "") -> Content:
    """Keeps the line breaks."""
    return Content.styled(plain(text).expandtabs(4), style)


def joined(*parts: Content | None, by: str = " ") -> Content:
    return Content.styled(by, MUTED).join([part for part in parts if part])


def stacked(*parts: Content | None) -> Content:
    return joined(*parts, by="\n")


def short_path(path: str | Path) -> str:
    home = os.path.expanduser("~") + os.sep
    return "~" + os.sep + str(path).removeprefix(home) if str(path).startswith(home) else str(path)


def progress_line(progress: Progress) -> Content:
    done, total, facts, bar = progress.done, progress.total, [], None
    if total:
        filled = min(_BAR, _BAR * done // total)
        bar = Content.assemble(("█" * filled, ACCENT), ("░" * (_BAR - filled), MUTED))
    if done or total:
        facts.append(f"{done:,}{f'/{total:,}' if total else ''} {progress.unit}")
    if progress.seconds_left:
        facts.append(f"{duration(max(progress.seconds_left, 1))} left")
    return joined(line(progress.stage), bar, line(", ".join(facts)), line(progress.detail, MUTED))
