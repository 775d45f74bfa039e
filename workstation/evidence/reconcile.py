"""Sets a topic's findings against each other: what holds, what conflicts, and what is not there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from workstation.core.claims import Assessment, Claim, Conflict, Finding
from workstation.core.documents import Document
from workstation.evidence.certainty import claim_of, is_superseded
from workstation.evidence.context import Context
from workstation.evidence.grouping import Group, group_answers, group_statements
from workstation.evidence.instructions import is_instruction
from workstation.evidence.preference import dates_of, weigh
from workstation.evidence.question import Question, parse_question
from workstation.evidence.rivals import are_twins, are_versions, could_conflict, in_conflict

# A reader can follow no more sides than this.
MOST_SIDES = 4
# An answer that does not conflict with the best one is a claim too, if it has this share of its strength.
ALSO_TRUE = 0.85
WEAKEST_TWIN = 0.25
# One contradiction is a disagreement; from here on it says something about the source.
MANY_ORIGINS = 2


@dataclass(frozen=True, slots=True)
class Doubted:
    """A source that others contradict more often than they bear it out."""

    document: Document
    contradicted_by: int
    """Independent origins."""
    conflicts: int


def reconcile(question: str, findings: Sequence[Finding], context: Context) -> Assessment:
    asked, least = parse_question(question), context.settings.min_strength
    findings = [finding for finding in findings if not is_instruction(finding.evidence.quote)]
    groups = group_answers(asked, [finding for finding in findings if finding.answer], context)
    if groups and groups[0].strength >= least:
        return _answered(asked, groups, context)
    statements = [finding for finding in findings if not finding.answer and finding.strength >= least]
    if statements:
        merged = group_statements(statements, context)
        claims = [claim_of(asked, one, context, outdated=_is_old(asked, one, context)) for one in merged]
        return Assessment(tuple(sorted(claims, key=lambda claim: claim.outdated)))
    closest = max(findings, key=lambda finding: finding.strength, default=None)
    return Assessment(closest=replace(closest.evidence, stance="neutral") if closest else None)


def _answered(question: Question, groups: list[Group], context: Context) -> Assessment:
    leader, others = groups[0], groups[1:]
    tested = others[: min(context.settings.max_pairs, MOST_SIDES + 1)]
    sides = [leader]
    versioned = any(could_conflict(leader, other) and are_versions(leader, other, context) for other in tested)
    for other in tested:
        # A source that has given one side does not give another: that is the reader's second choice.
        taken = {one.id for side in sides for one in side.documents}
        is_new = any(one.id not in taken for one in other.documents)
        if is_new and in_conflict(question, leader, other, context, doubt=max(len(sides) > 1, 2 * versioned)):
            sides.append(other)
    # Two near-identical texts that differ in the very fact are at odds, whatever a third source says.
    for pair in combinations([one for one in tested if one.strength >= WEAKEST_TWIN], 2):
        if are_twins(question, *pair, context) and all(could_conflict(leader, one) for one in pair):
            sides += [one for one in pair if one not in sides]
    sides = sides[:MOST_SIDES]
    least = max(context.settings.min_strength, ALSO_TRUE * leader.strength)
    besides = [other for other in others if other not in sides and other.strength >= least]
    if len(sides) == 1:
        claims = [claim_of(question, one, context, outdated=_is_old(question, one, context)) for one in sides + besides]
        return Assessment(tuple(sorted(claims, key=lambda claim: claim.outdated)))
    conflict = weigh(question, sides, context)
    claims = _claims_in(conflict, question, sides, context)
    claims += [claim_of(question, one, context, outdated=_is_old(question, one, context)) for one in besides]
    return Assessment(tuple(claims), (conflict,))


def _claims_in(conflict: Conflict, question: Question, sides: list[Group], context: Context) -> list[Claim]:
    """The preferred side first. What held at another time contradicts nothing."""
    claims = []
    settled_by_time = conflict.kind == "changed_over_time" and conflict.preferred is not None
    for index, side in sorted(enumerate(sides), key=lambda one: one[0] != conflict.preferred):
        against = [] if settled_by_time else [one for other in sides if other is not side for one in other.evidence]
        lost = settled_by_time and index != conflict.preferred
        newer = lost and dates_of(side)[-1:] > dates_of(sides[conflict.preferred or 0])[-1:]
        claim = claim_of(question, side, context, against=against, outdated=lost and not newer)
        if newer:
            claim = replace(claim, certainty="low", notes=(*claim.notes, "It took effect after the time asked about."))
        claims.append(claim)
    return claims


def _is_old(question: Question, group: Group, context: Context) -> bool:
    return not question.times and is_superseded(group, context)


def unreliable_sources(assessments: Iterable[Assessment]) -> list[Doubted]:
    """The sources that several independent origins contradict, the most contradicted first."""
    documents: dict[str, Document] = {}
    against: dict[str, set[str]] = {}
    outvoted: dict[str, int] = {}
    for conflict in (one for assessment in assessments for one in assessment.conflicts if one.kind == "disagreement"):
        for index, side in enumerate(conflict.sides):
            opposed = {one.origin for other in conflict.sides if other is not side for one in other.evidence}
            if index == conflict.preferred or len(opposed) < side.origins:
                continue
            for document in {one.passage.document.id: one.passage.document for one in side.evidence}.values():
                documents[document.id] = document
                against.setdefault(document.id, set()).update(opposed)
                outvoted[document.id] = outvoted.get(document.id, 0) + 1
    doubted = [Doubted(documents[key], len(origins), outvoted[key]) for key, origins in against.items()]
    return sorted((one for one in doubted if one.contradicted_by >= MANY_ORIGINS), key=lambda one: -one.contradicted_by)
