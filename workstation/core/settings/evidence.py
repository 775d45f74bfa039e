"""The `[evidence]` section."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EvidenceSettings:
    pass
