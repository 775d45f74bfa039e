"""Coverage, consensus, confidence and comprehensiveness, and their targets."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from statistics import mean

from workstation.core.claims import CERTAINTY_VALUE, Claim
from workstation.core.settings.research import ResearchSettings
from workstation.runs.plan import Topic

ENOUGH_FINDINGS = 5


@dataclass(frozen=True, slots=True)
class Metrics:
    coverage: float = 0.0
    consensus: float = 0.0
    confidence: float = 0.0
    comprehensiveness: float | None = None
    """For surveys only."""

    def meet(self, targets: "Metrics") -> bool:
        pairs = ((getattr(self, field.name), getattr(targets, field.name)) for field in fields(self))
        return all(value >= target - 1e-9 for value, target in pairs if value is not None)


_PRESETS = {"exploratory": Metrics(*[0.6] * 4), "normal": Metrics(0.8, 0.7, 0.75, 0.8), "high": Metrics(*[0.9] * 4)}


def targets_for(settings: ResearchSettings) -> Metrics:
    preset = _PRESETS[settings.rigour]
    chosen = {field.name: getattr(settings, field.name) for field in fields(preset)}
    return Metrics(**{name: getattr(preset, name) if value is None else value for name, value in chosen.items()})


def is_left_out(topic: Topic) -> bool:
    """A step that the run thought of, and found nothing on, is no gap in the answer. A question of the user's is."""
    return topic.status == "no_sources" and topic.author != "user"


def measure(topics: Sequence[Topic], claims: Sequence[Claim], dimensions: float | None = None) -> Metrics:
    """`dimensions` is the share of a survey's dimensions that are covered."""
    if not claims:
        return Metrics(comprehensiveness=None if dimensions is None else 0.0)
    counted = [topic for topic in topics if topic.status != "irrelevant" and not is_left_out(topic)]
    origins = {e.origin or e.passage.document.id for claim in claims for e in claim.evidence if e.stance == "supports"}
    breadth = 0.35 * min(len(claims) / ENOUGH_FINDINGS, 1) + 0.25 * min(len(origins) / len(claims), 1)
    return Metrics(
        coverage=sum(topic.status == "answered" for topic in counted) / max(len(counted), 1),
        consensus=sum(claim.origins >= 2 for claim in claims) / len(claims),
        confidence=mean(CERTAINTY_VALUE[claim.certainty] for claim in claims),
        comprehensiveness=None if dimensions is None else 0.4 * dimensions + breadth,
    )
