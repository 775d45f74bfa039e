"""Whether two answers are in conflict, or merely about different things."""

import math

from workstation.core.claims import Finding
from workstation.evidence import weights
from workstation.evidence.answers import is_figure
from workstation.evidence.context import Context
from workstation.evidence.fit import period_fit, setting_of, subject_fit
from workstation.evidence.grouping import Group
from workstation.evidence.names import names_in, proper_names
from workstation.evidence.odds import Features, clamp, log_odds, probability
from workstation.evidence.quantities import Quantity, comparable, find_quantities, same_amount
from workstation.evidence.question import Question, name_stems, stems_of
from workstation.evidence.stance import CLOSE_CALL
from workstation.evidence.timeline import replaces, tells_of_change
from workstation.evidence.times import find_times, years_in

# An answer weaker than this is too likely a misreading to be set against another.
WEAKEST_RIVAL = 0.15
# "Tom Reed and his family" is a name; "a teacher from Leeds" is a description.
NAME_SHARE = 0.4
# Two sentences this alike, each with a name of its own, say the same thing of two subjects.
PARALLEL = 0.3
# A third side must be this much surer: it warns of nothing new, and a wrong one upsets the preference.
FURTHER_SIDE = 0.2
# Sentences that share this much of their other words are one sentence.
TWINS = 0.8
# Amounts this far apart count different things, unless one is the other with its scale mistaken.
FAR_APART = 100


def in_conflict(question: Question, leader: Group, rival: Group, context: Context, *, doubt: int = 0) -> bool:
    """`doubt` is 1 if the conflict has two sides already, and 2 if these are versions of one document."""
    if not could_conflict(leader, rival):
        return False
    if are_versions(leader, rival, context):
        return True
    if _is_off_the_subject(question, leader, rival, context):
        return False
    chance = probability(weights.RIVALS, rivalry(question, leader, rival, context))
    least = context.settings.min_conflict + FURTHER_SIDE * doubt
    if context.judge and not doubt and abs(chance - least) < CLOSE_CALL:
        stance = context.judge(leader.best.statement, rival.best.statement)
        if stance is not None:
            return stance == "contradicts"
    return chance >= least


def are_twins(question: Question, a: Group, b: Group, context: Context) -> bool:
    """Whether two documents have one sentence, with the answer changed."""
    x, y = _most_alike(a, b)
    if _likeness(x, y) < TWINS or x.evidence.passage.document.id == y.evidence.passage.document.id:
        return False
    return could_conflict(a, b) and not _is_off_the_subject(question, a, b, context)


def are_versions(a: Group, b: Group, context: Context) -> bool:
    return any(replaces(x, y, context) or replaces(y, x, context) for x in a.documents for y in b.documents)


def could_conflict(a: Group, b: Group) -> bool:
    """What code can rule out: one source's own list, another kind of thing, another period."""
    if b.best.strength < WEAKEST_RIVAL or a.best.evidence.passage.id == b.best.evidence.passage.id:
        return False
    if _form(a.answer) != _form(b.answer):
        return False
    amounts_a, amounts_b = find_quantities(a.answer), find_quantities(b.answer)
    if _form(a.answer) == "amount" and not _same_measure(amounts_a[0], amounts_b[0]):
        return False
    years_a, years_b = years_in(_without_answer(a.best)), years_in(_without_answer(b.best))
    apart = years_a and years_b and not years_a & years_b
    return not (apart and _form(a.answer) == "amount" and not any(map(tells_of_change, a.evidence + b.evidence)))


def _same_measure(a: Quantity, b: Quantity) -> bool:
    if not comparable(a, b) or a.unit != b.unit or not (a.value and b.value):
        return comparable(a, b)
    apart = abs(math.log10(abs(a.value / b.value)))
    return apart < math.log10(FAR_APART) or math.isclose(apart, round(apart), abs_tol=1e-6)


def rivalry(question: Question, leader: Group, rival: Group, context: Context) -> Features:
    verdict = context.scorers.entail([(leader.best.statement, rival.best.statement)])[0]
    own_a, own_b = _own_names(question, leader.best, rival.best), _own_names(question, rival.best, leader.best)
    fit_a, fit_b = _fit(question, leader, context), _fit(question, rival, context)
    return {
        "weaker": clamp(log_odds(min(leader.strength, rival.strength)), -3, 3),
        "figures": float(_form(rival.answer) in ("amount", "time")),
        "alike": _likeness(*_most_alike(leader, rival)),
        "told_together": max(_told_with(leader, rival.answer), _told_with(rival, leader.answer)),
        "other_subjects": float(own_a and own_b),
        "contradiction": verdict.contradicts,
        "repeated": float(len(rival.documents) > 1),
        "leader_weight": math.log(leader.weight),
        "less_dated": max(fit_a["period_said"] - fit_b["period_said"], 0),
        "less_covered": max(fit_a["covered_nearby"] - fit_b["covered_nearby"], 0),
    }


def _fit(question: Question, group: Group, context: Context) -> Features:
    """How well the side's best-placed quotation fits the question."""
    fits = []
    for finding in group.findings[:3]:
        setting, quote = setting_of(finding.evidence.passage, context.text_of), finding.evidence.quote
        answer = finding.answer or ""
        fits.append(subject_fit(question, setting, quote, answer) | period_fit(question, setting, quote, answer))
    return min(fits, key=lambda fit: (fit["other_name"] + fit["period_other"], -fit["covered_nearby"]))


def _is_off_the_subject(question: Question, a: Group, b: Group, context: Context) -> bool:
    """Whether one side names another site or year than the question, or each is about a subject of its own."""
    fit_a, fit_b = _fit(question, a, context), _fit(question, b, context)
    misplaced = fit_b["other_name"] > fit_a["other_name"] or fit_b["name_absent"] > fit_a["name_far"]
    x, y = _most_alike(a, b)
    parallel = _likeness(x, y) >= PARALLEL and _own_names(question, x, y) and _own_names(question, y, x)
    return parallel or misplaced or fit_b["period_other"] > fit_a["period_other"]


def _form(answer: str) -> str:
    if is_figure(answer):
        return "time" if find_times(answer) else "amount"
    named = sum(map(len, names_in(f"by {answer}")))
    return "name" if named > NAME_SHARE * len(answer) else "phrase"


def _without_answer(finding: Finding) -> str:
    text = finding.statement if finding.evidence.passage.role != "table" else finding.evidence.passage.caption
    return text.replace(finding.answer or "", " ")


def _most_alike(a: Group, b: Group) -> tuple[Finding, Finding]:
    return max(((x, y) for x in a.findings[:6] for y in b.findings[:6]), key=lambda pair: _likeness(*pair))


def _likeness(a: Finding, b: Finding) -> float:
    """How far two quotations are one sentence with the answer changed."""
    stems_a, stems_b = (stems_of(one.evidence.quote) - stems_of(one.answer or "") for one in (a, b))
    return len(stems_a & stems_b) / max(len(stems_a | stems_b), 4)


def _own_names(question: Question, finding: Finding, other: Finding) -> bool:
    """Whether it is about something named that neither the question nor the other passage has."""
    known = question.stems | stems_of(other.evidence.passage.in_context) | stems_of(finding.answer or "")
    return any(not name_stems(name) & known for name in proper_names(finding.statement))


def _told_with(group: Group, other: str) -> float:
    """The share of this side's passages that give the other answer too, and so see no conflict in it."""
    told = [_mentions(one.passage.text, other) and not tells_of_change(one) for one in group.evidence]
    return sum(told) / len(told)


def _mentions(text: str, answer: str) -> bool:
    if _form(answer) == "amount":
        return any(same_amount(find_quantities(answer)[0], amount) for amount in find_quantities(text))
    return stems_of(answer) <= stems_of(text)
