"""Whether two answers are in conflict, or merely about different things. Code rules out, and the Judge decides.

Without the Judge, each further conflict between answers in words that was found brought one false alarm.
"""

import math

from workstation.core.claims import Finding
from workstation.evidence.context import Context
from workstation.evidence.grouping import Group
from workstation.evidence.timeline import replaces, takes_effect, tells_of_change
from workstation.text.answers import shape_of, states
from workstation.text.names import name_stems, proper_names
from workstation.text.quantities import Quantity, comparable, find_quantities
from workstation.text.questions import Question
from workstation.text.times import WEEKDAYS, find_times, years_in
from workstation.text.words import plain_words, stems_of

# Two sentences this alike, each with a name of its own, say the same thing of two subjects.
PARALLEL = 0.3
# Sentences that share this much of their other words are one sentence.
TWINS = 0.8
# Amounts this far apart count different things, unless one is the other with its scale mistaken.
FAR_APART = 100
# Two answers that are both read this surely conflict without the Judge, if they are figures or one tells of a change.
BOTH_SURE = 0.65


def in_conflict(question: Question, leader: Group, rival: Group, context: Context) -> bool:
    if not _could_conflict(leader, rival):
        return False
    if are_versions(leader, rival, context):
        return True
    a, b = _most_alike(leader, rival)
    if (_likeness(a, b) >= PARALLEL and _have_own_names(question, a, b)) or _are_of_two_days(a, b):
        return False
    if _likeness(a, b) >= TWINS:
        return True
    if _told_together(leader, rival) or _told_together(rival, leader) or _lacks_a_name(question, leader, rival):
        return False
    is_plain = shape_of(rival.answer) in ("amount", "time") or any(map(tells_of_change, (a.evidence, b.evidence)))
    if is_plain and min(leader.best.strength, rival.best.strength) >= BOTH_SURE:
        return True
    return context.judge.rule(rival.best.statement, leader.best.statement).contradicts >= context.settings.min_conflict


def are_about_two_things(question: Question, a: Finding, b: Finding) -> bool:
    """Two bids, two sites or two days."""
    return _have_own_names(question, a, b) or _are_of_two_days(a, b)


def _have_own_names(question: Question, a: Finding, b: Finding) -> bool:
    return _has_own_name(question, a, b) and _has_own_name(question, b, a)


def _are_of_two_days(a: Finding, b: Finding) -> bool:
    """Whether each gives an amount for a day of its own. A day from which something holds is no such day."""
    pair = a.evidence, b.evidence
    if not all(find_quantities(one.quote) for one in pair) or any(find_times(one.answer or "") for one in (a, b)):
        return False
    if any(tells_of_change(one) or takes_effect(one.quote) for one in pair):
        return False
    ours, theirs = ([time for time in find_times(one.quote) if time.day] for one in pair)
    names, other_names = (set(plain_words(one.quote)) & set(WEEKDAYS) for one in pair)
    by_date = ours and theirs and not any(x.agrees(y) for x in ours for y in theirs)
    return bool(by_date or (names and other_names and not names & other_names))


def are_versions(a: Group, b: Group, context: Context) -> bool:
    return any(replaces(x, y, context) or replaces(y, x, context) for x in a.documents for y in b.documents)


def _could_conflict(a: Group, b: Group) -> bool:
    """Not one source's own list, another kind of thing, or another period."""
    shape = shape_of(a.answer)
    if {one.id for one in b.documents} <= {one.id for one in a.documents} or shape != shape_of(b.answer):
        return False
    if shape != "amount":
        return True
    years_a, years_b = years_in(_without_answer(a.best)), years_in(_without_answer(b.best))
    apart = years_a and years_b and not years_a & years_b and not any(map(tells_of_change, a.evidence + b.evidence))
    return not apart and _same_measure(find_quantities(a.answer)[0], find_quantities(b.answer)[0])


def _same_measure(a: Quantity, b: Quantity) -> bool:
    if not comparable(a, b) or a.unit != b.unit or not (a.value and b.value):
        return comparable(a, b)
    apart = abs(math.log10(abs(a.value / b.value)))
    return apart < math.log10(FAR_APART) or math.isclose(apart, round(apart), abs_tol=1e-6)


def _without_answer(finding: Finding) -> str:
    passage = finding.evidence.passage
    return (passage.caption if passage.role == "table" else finding.evidence.quote).replace(finding.answer or "", " ")


def _most_alike(a: Group, b: Group) -> tuple[Finding, Finding]:
    return max(((x, y) for x in a.findings[:6] for y in b.findings[:6]), key=lambda pair: _likeness(*pair))


def _likeness(a: Finding, b: Finding) -> float:
    """How far two quotations are one sentence with the answer changed."""
    stems_a, stems_b = (stems_of(one.evidence.quote) - stems_of(one.answer or "") for one in (a, b))
    return len(stems_a & stems_b) / max(len(stems_a | stems_b), 4)


def _has_own_name(question: Question, finding: Finding, other: Finding) -> bool:
    """Whether it is about something named that neither the question nor the other passage has."""
    known = question.words | stems_of(other.evidence.passage.in_context) | stems_of(finding.answer or "")
    return any(not name_stems(name) & known for name in proper_names(finding.statement))


def _lacks_a_name(question: Question, leader: Group, rival: Group) -> bool:
    """Whether the question names something that the leader's passage has, and the rival's has not."""
    here, there = (stems_of(" ".join(one.passage.in_context for one in side.evidence)) for side in (leader, rival))
    is_other = _has_own_name(question, rival.best, leader.best)
    return is_other and any(name_stems(name) <= here and not name_stems(name) & there for name in question.named)


def _told_together(group: Group, other: Group) -> bool:
    """A passage that gives both answers, and tells of no change, sees no conflict in them."""
    return all(states(one.passage.text, other.answer) and not tells_of_change(one) for one in group.evidence)
