"""Whether a quotation supports a claim, contradicts it, or is about something else."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.core.claims import Stance
from workstation.core.scorers import Scorers
from workstation.evidence import weights
from workstation.evidence.names import names_in, proper_names
from workstation.evidence.odds import Features, clamp, log_odds, logit
from workstation.evidence.quantities import CURRENCIES, Quantity, comparable, find_quantities, same_amount
from workstation.evidence.question import name_stems, parse_question, stems_of
from workstation.evidence.times import find_times, years_in

# The language model is asked only when a probability lies this near its threshold.
CLOSE_CALL = 0.08
# Chosen on the tuning claims: the lowest value at which under one unsupported claim in ten passes.
SUPPORTED = 0.53
CONTRADICTED = 0.4
# In log-odds. Below this, a quotation only has the claim's words.
LEAST_ENTAILMENT = -4.5
# Against a quotation that has the claim's own figure, only a contradiction this sure counts.
SURE_CONTRADICTION = 2.0
# Shares of a claim's words, names and figures aside. With fewer, a figure measures something else; with more, the same.
OTHER_MEASURE = 0.3
SAME_MEASURE = 0.5

_BOUND = re.compile(r"\b(?:than|over|under|least|most|above|below|not|between)\b")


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


def read_stance(claim: str, premise: str, scorers: Scorers, *, titled: bool = False) -> Reading:
    """`titled` says that the premise opens with its document's title, and so names its subject."""
    if _about_something_else(claim, premise, titled):
        return Reading(0.0, 0.0)
    features = measure(claim, premise, scorers)
    # Each model gives the odds against "neither".
    supports, contradicts = (math.exp(logit(one, features)) for one in (weights.SUPPORTS, weights.CONTRADICTS))
    total = 1 + supports + contradicts
    if any(same_amount(a, b) for a in find_quantities(claim)[:1] for b in find_quantities(premise)):
        contradicts *= features["contradicts"] > SURE_CONTRADICTION
    if _other_figure(claim, premise) or features["entails"] < LEAST_ENTAILMENT:
        supports = 0.0
    by_figures = _contradiction_in_figures(claim, premise)
    if by_figures is not None:
        return Reading(supports / total, max(contradicts / total, CONTRADICTED) if by_figures else 0.0)
    return Reading(supports / total, contradicts / total)


def measure(claim: str, premise: str, scorers: Scorers) -> Features:
    verdict = scorers.entail([(premise, in_notation_of(premise, claim))])[0]
    return {
        "entails": log_odds(verdict.entails),
        "contradicts": log_odds(verdict.contradicts),
        "relevance": clamp(scorers.rerank(claim, [premise])[0], -10, 10) / 10,
    }


def _about_something_else(claim: str, premise: str, titled: bool) -> bool:
    """Entailment models call two sites' or two years' figures a contradiction. Code knows better."""
    counts = any(comparable(a, b) for a in find_quantities(claim) for b in find_quantities(premise))
    years, other_years = years_in(claim), years_in(premise)
    if counts and years and other_years and not years & other_years:
        return True
    missing = [not name_stems(name) & stems_of(premise) for name in proper_names(claim)]
    has_own = any(not name_stems(name) & stems_of(claim) for name in proper_names(premise))
    return has_own and bool(missing) and (all(missing) if titled and not counts else counts and missing[0])


def _contradiction_in_figures(claim: str, premise: str) -> bool | None:
    """Whether the amounts settle it. A figure for profit does not contradict one for pay, however unlike they are."""
    amounts, given = find_quantities(claim), find_quantities(premise)
    if not amounts or not given:
        return None
    words = claim
    for amount in reversed(amounts):
        words = f"{words[: amount.start]} {words[amount.end :]}"
    asked, named = parse_question(words), stems_of(" ".join(proper_names(claim)))
    measured = replace(asked, terms=tuple(term for term in asked.terms if term.stem not in named))
    share = measured.coverage(stems_of(premise))
    alike = [other for other in given if any(_alike(amount, other) for amount in amounts)]
    if share < OTHER_MEASURE or not alike:
        return False
    plain = len(amounts) == len(alike) == 1 and not _BOUND.search(f"{claim} {premise}")
    same_thing = share >= SAME_MEASURE and bool(named) and names_stand_in(claim, premise)
    return True if plain and same_thing and not same_amount(amounts[0], alike[0]) else None


def _alike(a: Quantity, b: Quantity) -> bool:
    return comparable(a, b) or {a.dimension, b.dimension} <= CURRENCIES


def _other_figure(claim: str, premise: str) -> bool:
    """Whether the premise has an amount or date of the claim's kind, but not the claim's."""
    amounts, times = find_quantities(premise), find_times(premise)
    return any(
        any(comparable(one, other) for other in amounts) and not _among(one, amounts) for one in find_quantities(claim)
    ) or any(times and not any(one.agrees(other) for other in times) for one in find_times(claim))


def in_notation_of(source: str, sentence: str) -> str:
    """The sentence with its amounts spelt as the source spells them. The entailment model cannot convert."""
    given = find_quantities(source)
    for amount in reversed(find_quantities(sentence)):
        same = (one for one in given if bool(one.unit) == bool(amount.unit) and same_amount(amount, one))
        if (one := next(same, None)) and not _BOUND.search(sentence):
            sentence = sentence[: amount.start] + source[one.start : one.end] + sentence[amount.end :]
    return sentence


def figures_stand_in(sentence: str, source: str) -> bool:
    """Whether every amount and date of the sentence is in the source, and no more exact than it is there."""
    amounts, times = find_quantities(source), find_times(source)
    exact = [replace(amount, slack=0.0) for amount in amounts]
    return all(_among(amount, exact) for amount in find_quantities(sentence)) and all(
        any(time.agrees(other) and (other.day or not time.day) and (other.month or not time.month) for other in times)
        and (time.year is None or time.year in years_in(source))
        for time in find_times(sentence)
    )


def _among(amount: Quantity, others: Sequence[Quantity]) -> bool:
    return any(same_amount(amount, other) for other in others)


def names_stand_in(sentence: str, source: str) -> bool:
    return all(name_stems(name) <= stems_of(source) for name in names_in(sentence))
