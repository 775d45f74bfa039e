"""The `[research]` section."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ResearchSettings:
    pass
