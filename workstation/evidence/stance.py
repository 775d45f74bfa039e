"""Whether a quotation supports a claim, contradicts it, or is about something else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from workstation.core.claims import Stance
from workstation.core.scorers import Scorers
from workstation.evidence import weights
from workstation.evidence.names import names_in, proper_names
from workstation.evidence.odds import Features, clamp, log_odds, logit
from workstation.evidence.quantities import Quantity, comparable, find_quantities, same_amount
from workstation.evidence.question import name_stems, parse_question, stems_of
from workstation.evidence.times import find_times, years_in

# The language model is asked only when a probability lies this near its threshold.
CLOSE_CALL = 0.08
# Chosen on the tuning claims: the lowest value at which under one unsupported claim in ten passes.
SUPPORTED = 0.5
CONTRADICTED = 0.5


@dataclass(frozen=True, slots=True)
class Reading:
    """The probabilities that a quotation supports a claim, and that it contradicts it."""

    supports: float
    contradicts: float

    @property
    def stance(self) -> Stance:
        if self.supports >= SUPPORTED and self.supports >= self.contradicts:
            return "supports"
        return "contradicts" if self.contradicts >= CONTRADICTED else "neutral"

    @property
    def is_close(self) -> bool:
        return min(abs(self.supports - SUPPORTED), abs(self.contradicts - CONTRADICTED)) < CLOSE_CALL


def read_stances(claim: str, premises: Sequence[str], scorers: Scorers) -> list[Reading]:
    readings = []
    for premise, features in zip(premises, measure(claim, premises, scorers), strict=True):
        # Each model gives the odds against "about something else".
        supports, contradicts = (math.exp(logit(one, features)) for one in (weights.SUPPORTS, weights.CONTRADICTS))
        total = 1 + supports + contradicts
        if about_something_else(claim, premise):
            supports = contradicts = 0.0
        readings.append(Reading(0.0 if features["other_figure"] else supports / total, contradicts / total))
    return readings


def measure(claim: str, premises: Sequence[str], scorers: Scorers) -> list[Features]:
    if not premises:
        return []
    asked = parse_question(claim)
    verdicts = scorers.entail([(premise, claim) for premise in premises])
    return [
        {
            "entails": log_odds(verdict.entails),
            "contradicts": log_odds(verdict.contradicts),
            "relevance": clamp(relevance, -10, 10) / 10,
            "covered": asked.coverage(stems_of(premise)),
            "other_figure": float(_other_figure(claim, premise)),
            "same_figure": float(_same_figure(claim, premise)),
        }
        for premise, verdict, relevance in zip(premises, verdicts, scorers.rerank(claim, premises), strict=True)
    ]


def about_something_else(claim: str, premise: str) -> bool:
    """Entailment models call two sites' or two years' figures a contradiction. Code knows better."""
    counts = any(comparable(a, b) for a in find_quantities(claim) for b in find_quantities(premise))
    years, other_years = years_in(claim), years_in(premise)
    if counts and years and other_years and not years & other_years:
        return True
    missing = [not name_stems(name) & stems_of(premise) for name in proper_names(claim)]
    has_own = any(not name_stems(name) & stems_of(claim) for name in proper_names(premise))
    return has_own and any(missing) and (counts or all(missing))


def _same_figure(claim: str, premise: str) -> bool:
    amounts = find_quantities(claim)
    return bool(amounts) and all(_among(amount, find_quantities(premise)) for amount in amounts)


def _other_figure(claim: str, premise: str) -> bool:
    """Whether the premise has an amount or date of the claim's kind, but not the claim's."""
    amounts, times = find_quantities(premise), find_times(premise)
    return any(
        any(comparable(one, other) for other in amounts) and not _among(one, amounts) for one in find_quantities(claim)
    ) or any(times and not any(one.agrees(other) for other in times) for one in find_times(claim))


def figures_stand_in(sentence: str, source: str) -> bool:
    """Whether every amount and date of the sentence is in the source, and no more exact than it is there."""
    amounts, times = find_quantities(source), find_times(source)
    return all(_among(amount, amounts) for amount in find_quantities(sentence)) and all(
        any(time.agrees(other) and (other.day or not time.day) and (other.month or not time.month) for other in times)
        and (time.year is None or time.year in years_in(source))
        for time in find_times(sentence)
    )


def _among(amount: Quantity, others: Sequence[Quantity]) -> bool:
    return any(same_amount(amount, other) for other in others)


def names_stand_in(sentence: str, source: str) -> bool:
    return all(name_stems(name) <= stems_of(source) for name in names_in(sentence))
