"""One contestant's scores over all the questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from workstation.api.evaluation.scores import Scores


@dataclass(frozen=True, slots=True)
class Mean:
    value: float | None
    n: int
    """How many questions, or steps, it is the mean of."""


@dataclass(frozen=True, slots=True)
class Summary:
    recall: Mean
    exact: Mean
    f1: Mean
    abstained: Mean
    wrongly_abstained: Mean
    steps: Mean
    hit_rate: Mean
    hit_rate_by_step: tuple[Mean, ...]
    """Of every run's first search, of the second, and so on."""
    citation_coverage: Mean
    expected_cited: Mean
    tokens: Mean
    seconds: Mean


def summarise(scores: Sequence[Scores]) -> Summary:
    longest = max((len(one.hits) for one in scores), default=0)
    return Summary(
        recall=_mean(one.recall for one in scores),
        exact=_mean(one.exact for one in scores),
        f1=_mean(one.f1 for one in scores),
        abstained=_mean(one.abstained for one in scores),
        wrongly_abstained=_mean(one.wrongly_abstained for one in scores),
        steps=_mean(one.steps for one in scores),
        hit_rate=_mean(hit for one in scores for hit in one.hits),
        hit_rate_by_step=tuple(_mean(one.hits[at] for one in scores if at < len(one.hits)) for at in range(longest)),
        citation_coverage=_mean(one.citation_coverage for one in scores),
        expected_cited=_mean(one.expected_cited for one in scores),
        tokens=_mean(one.tokens for one in scores),
        seconds=_mean(one.seconds for one in scores),
    )


def _mean(values: Iterable[float | None]) -> Mean:
    given = [value for value in values if value is not None]
    return Mean(fmean(given) if given else None, len(given))
