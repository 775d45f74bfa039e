"""Counts and durations, as the command line, the TUI and the report word them."""

from collections.abc import Sequence


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 0):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def abridged(question: str, first: int = 30, last: int = 90) -> str:
    """A very long question's first and last words, for a model. Whole, it would push the passage out of the window."""
    words = question.split()
    return question if len(words) <= first + last else " ".join((*words[:first], "…", *words[-last:]))
