"""The `[evidence]` section."""

from dataclasses import dataclass

from workstation.core.settings.fields import within


@dataclass(frozen=True)
class EvidenceSettings:
    authority: tuple[str, ...] = ()
    """Folders, file patterns and sites, the most trusted first. All others come last, or where `"*"` stands."""
    min_strength: float = within(0.42, 0, 1)
    """An answer that is less likely than this is "not found"."""
    min_conflict: float = within(0.36, 0, 1)
    """A conflict that is less likely than this is not shown."""
    stale_months: int = within(24, 1)
    """A fact that can change carries a warning when its newest source is older than this."""
    max_pairs: int = within(8, 1)
    """The most rival answers, or pairs of sentences, that are compared for one topic."""
