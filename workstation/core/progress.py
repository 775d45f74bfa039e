"""Progress of slow work outside a run: downloads and indexing."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str
    """Such as "Reading" or "Embedding"."""
    done: int = 0
    total: int | None = None
    unit: str = ""
    detail: str = ""
    """The file or model in hand."""
    rate: float | None = None
    """Units a second."""

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.total is not None and self.rate else None


OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The default for callers that show none."""
