"""How sure a claim is, and what the reader should be warned of."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workstation.core.claims import Certainty, Claim, Evidence
from workstation.evidence.context import Context
from workstation.evidence.grouping import Group
from workstation.evidence.origins import count_origins
from workstation.evidence.preference import is_only_proposed
from workstation.evidence.timeline import stated_on, successors_of
from workstation.evidence.versions import is_in_force
from workstation.text.language import NOT_CHECKED, can_check
from workstation.text.quantities import CURRENCIES, find_quantities
from workstation.text.questions import Question, is_past
from workstation.text.times import from_iso, in_words

# "High" should be right 95 times in 100, and "medium" 75. benchmarks/calibration.py counts how often they are.
HIGH_CHANCE = 0.88
MEDIUM_CHANCE = 0.65
# Two origins against one. Anything more evenly split is uncertain.
MEDIUM_AGREEMENT = 0.5

_HEDGE = re.compile(
    r"\b(?:might|perhaps|possibly|probably|apparently|reportedly|allegedly|rumou?red|unconfirmed|provisionally|(?:is"
    r"|are) provisional"
    r"|preliminary|(?:is|are) (?:expected|thought|believed|estimated) to|I (?:think|expect|guess|believe|gather)"
    r"|may (?:well )?have|could (?:be|have))\b",
    re.IGNORECASE,
)
_WHO_OR_NOW = re.compile(r"(?i)^who\b|\b(?:now|nowadays|today|currently|current|latest|still|at present)\b")


def claim_of(
    question: Question, group: Group, context: Context, *, against: Sequence[Evidence] = (), outdated: bool = False
) -> Claim:
    supporting, contradicting = group.origins, count_origins(against)
    agreement = supporting / (supporting + 2 * contradicting)
    notes = [*filter(None, (_superseded(group, context) or _not_in_force(group), _hedged(group)))]
    if group.best.answer and is_only_proposed(question, group, context):
        notes.append("The source proposes this, and does not say that it was decided.")
    if not outdated and (stale := _stale(question, group, context)):
        notes.append(stale)
    checked = can_check(group.best.evidence.passage.text, context.scorers.languages)
    certainty: Certainty = "low"
    if checked and not outdated and agreement >= MEDIUM_AGREEMENT:
        certainty = label_of(group.chance if agreement == 1 and not notes else min(group.chance, MEDIUM_CHANCE))
    return Claim(
        text=group.best.statement,
        evidence=(*group.evidence, *(replace(evidence, stance="contradicts") for evidence in against)),
        answer=group.best.answer,
        origins=supporting,
        agreement=agreement,
        certainty=certainty,
        strength=group.strength,
        notes=tuple(notes if checked else [*notes, NOT_CHECKED]),
        outdated=outdated,
    )


def label_of(chance: float) -> Certainty:
    return "high" if chance >= HIGH_CHANCE else "medium" if chance >= MEDIUM_CHANCE else "low"


def is_superseded(group: Group, context: Context) -> bool:
    return all(document.id in context.successors for document in group.documents)


def _superseded(group: Group, context: Context) -> str | None:
    chain = list(successors_of(group.documents[0], context)) if is_superseded(group, context) else []
    if not chain:
        return None
    name = re.split(r"[\\/]", chain[-1].name)[-1] if chain[-1].document_id else chain[-1].name
    return f"{group.documents[0].name} is superseded by {name}."


def _not_in_force(group: Group) -> str | None:
    statuses = [one.meta.fields.get("status") if not is_in_force(one) else None for one in group.documents]
    return f"The source's status is “{statuses[0]}”." if all(statuses) else None


def _hedged(group: Group) -> str | None:
    hedges = [_HEDGE.search(evidence.quote) for evidence in group.evidence]
    return f"The source hedges: “{hedges[0][0]}”." if hedges[0] and all(hedges) else None


def _stale(question: Question, group: Group, context: Context) -> str | None:
    """Age bears on a price, on who holds a post, and on whatever is asked about the present. What happened stays so."""
    dates = [stated_on(evidence) for evidence in group.evidence]
    if group.best.answer is None or question.times or is_past(question.text) or not all(dates):
        return None
    is_money = any(one.dimension in CURRENCIES for one in find_quantities(group.best.answer))
    if not (is_money or _WHO_OR_NOW.search(question.masked)):
        return None
    newest = max(filter(None, dates))
    then = from_iso(newest)
    months = 12 * (context.today.year - (then.year or 0)) + context.today.month - (then.month or 12)
    if months <= context.settings.stale_months or is_past(group.best.evidence.quote):
        return None
    return f"This may have changed: its newest source is from {in_words(newest)}."
