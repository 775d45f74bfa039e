"""Sets a topic's findings against each other: what holds, what conflicts, and what is not there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from workstation.core.claims import Assessment, Claim, Conflict, Evidence, Finding
from workstation.core.documents import Document
from workstation.evidence.certainty import claim_of, is_superseded
from workstation.evidence.context import Context
from workstation.evidence.grouping import Group, group_answers, group_statements
from workstation.evidence.preference import dates_of, weigh
from workstation.evidence.rivals import in_conflict
from workstation.text.questions import Question

# A reader can follow no more sides than this.
MOST_SIDES = 4
# One contradiction is a disagreement; from here on it says something about the source.
MANY_ORIGINS = 2


@dataclass(frozen=True, slots=True)
class Doubted:
    """A source that others contradict more often than they bear it out."""

    document: Document
    contradicted_by: int
    """Independent origins."""
    conflicts: int


def reconcile(question: Question, findings: Sequence[Finding], context: Context) -> Assessment:
    """The first finding is the Reader's own. The others were each read in one source, and agree with it or not."""
    groups = group_answers(question, findings, context)
    first = findings[0].evidence
    leader = next((one for one in groups if any(_is(first, other) for other in one.evidence)), groups[0])
    rivals = [one for one in groups if one is not leader and one.strength >= context.settings.min_strength]
    sides = [
        leader,
        *(one for one in rivals[: context.settings.max_pairs] if in_conflict(question, leader, one, context)),
    ]
    if len(sides) == 1:
        return Assessment((claim_of(question, leader, context, outdated=_is_old(question, leader, context)),))
    conflict = weigh(question, sides[:MOST_SIDES], context)
    return Assessment(tuple(_claims_in(conflict, question, sides[:MOST_SIDES], context)), (conflict,))


def set_against(question: Question, own: Sequence[Finding], rivals: Sequence[Finding], context: Context) -> Assessment:
    """For two sides that are known to be in conflict."""
    sides = [group_answers(question, side, context)[0] for side in (own, rivals)]
    conflict = weigh(question, sides, context)
    note = "Another source says otherwise." if conflict.kind == "disagreement" else "This has changed over time."
    claims = (replace(one, notes=(*one.notes, note)) for one in _claims_in(conflict, question, sides, context))
    return Assessment(tuple(claims), (conflict,))


def items(question: Question, findings: Sequence[Finding], context: Context) -> list[Claim]:
    """One claim for each distinct answer of a list."""
    groups = group_answers(question, findings, context)
    return [claim_of(question, one, context, outdated=_is_old(question, one, context)) for one in groups]


def statements(question: Question, findings: Sequence[Finding], context: Context) -> list[Claim]:
    """One claim for each distinct statement of a survey."""
    groups = group_statements(findings, context)
    return [claim_of(question, one, context, outdated=_is_old(question, one, context)) for one in groups]


def _is(a: Evidence, b: Evidence) -> bool:
    return (a.passage.id, a.start) == (b.passage.id, b.start)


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
