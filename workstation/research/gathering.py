"""A step with many answers: the items of a list."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workstation.evidence.outcome import Outcome
from workstation.evidence.reconcile import items
from workstation.research.aptness import in_force
from workstation.research.bench import Workbench
from workstation.research.disputes import with_disputes
from workstation.research.narrowing import Ranked
from workstation.research.search import AT_A_LOSS
from workstation.research.state import Work
from workstation.research.survey.widening import NEAR
from workstation.research.witnesses import further_findings
from workstation.text.answers import shape_of

SOURCES_A_CYCLE = 14


def collect(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> Work:
    """The Reader's items, and those of each further source."""
    if _is_absent(bench, work, ranked):
        return replace(work, findings=(), outcome=None)
    work = further_findings(bench, work, in_force(bench, work, ranked), most=SOURCES_A_CYCLE)
    sure = [one for one in work.findings if one.strength >= bench.settings.evidence.min_strength]
    if not sure:
        return replace(work, findings=())
    claims = items(
        work.question, [replace(one, answer=item) for one in sure for item in _items(str(one.answer))], bench.context
    )
    before, besides = (len(work.outcome.claims), work.outcome.besides) if work.outcome else (0, ())
    answer = "; ".join(str(claim.answer) for claim in claims)
    outcome = Outcome(answer, claims[0].strength, tuple(claims), besides=besides if len(sure) == 1 else ())
    outcome = with_disputes(bench, work, outcome, in_force(bench, work, ranked))
    return replace(work, outcome=outcome, growing=len(claims) > before)


def _is_absent(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> bool:
    """Among many documents something always looks like an item, so one of the encoders must see the subject there."""
    is_seen = work.hits[0].score > AT_A_LOSS or any(one.nearness >= NEAR for one in ranked)
    return not (is_seen or work.scope.strict or bench.shelf.size() == 1)


def _items(answer: str) -> list[str]:
    """Names in a row are items each. A phrase stays whole."""
    parts = [one for one in re.split(r"[,;] (?:and )?| and ", answer) if one]
    return parts if all(shape_of(one) == "name" for one in parts) else [answer]
