"""Statements that cannot both hold, in words or in figures. Similarity nominates the pairs, and the Judge decides."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from workstation.core.claims import Claim, Finding
from workstation.core.plain import one_line
from workstation.evidence.context import Context
from workstation.evidence.rivals import are_about_two_things
from workstation.text.figures import differ_in_figures, unmet
from workstation.text.language import can_check
from workstation.text.questions import Question
from workstation.text.sentences import flat
from workstation.text.words import stems_of

# Sentences that are less alike than this are seldom about one point.
NOMINATED = 0.66
# The chance, both ways round, from which two statements are in conflict. Nobody asked about this very point.
OPPOSED = 0.8
LONGEST_POINT = 70
# Where two sentences differ in more content words than this, the entailment model takes "another" for "the opposite".
FEW_WORDS = 8


def opposites(
    question: Question, claims: Sequence[Claim], others: Sequence[Finding], context: Context, *, unasked: bool
) -> Iterator[tuple[Claim, Finding]]:
    """Each claim that another document contradicts, with what that says. Nothing is in two pairs.

    The many points of a survey or a list are `unasked`: most of their pairs tell of two different things.
    """
    own = [Finding(one.evidence[0], one.text, one.answer, one.strength) for one in claims]
    if len({one.evidence.passage.document.id for one in (*own, *others)}) < 2:
        return
    ours, theirs = ([flat(one.evidence) for one in side] for side in (own, others))
    alike = context.scorers.embed(ours) @ context.scorers.embed(theirs).T
    pairs = [
        (int(a), int(b))
        for a, b in zip(*(alike >= NOMINATED).nonzero(), strict=True)
        if ours[a] != theirs[b]
        and (not unasked or _differ_on_one_point(ours[a], theirs[b]))
        and _may_conflict(question, own[a], others[b], context)
    ]
    used: set[str] = set()
    for a, b in sorted(pairs, key=lambda pair: -alike[pair])[: context.settings.max_pairs]:
        both_ways = ((ours[a], theirs[b]), (theirs[b], ours[a]))
        if not used & {ours[a], theirs[b]} and all(
            context.judge.rule(*one).contradicts >= OPPOSED for one in both_ways
        ):
            used |= {ours[a], theirs[b]}
            yield claims[a], others[b]


def point_of(finding: Finding, other: Finding) -> str:
    """The figure, or else the words, in which it differs from the other."""
    text, theirs = flat(finding.evidence), flat(other.evidence)
    if (figures := unmet(text, theirs)) and unmet(theirs, text):
        return text[figures[0].start : figures[0].end]
    a, b = text.rstrip(".").split(), theirs.rstrip(".").split()
    start, end = (sum(takewhile(bool, map(str.__eq__, a[::way], b[::way]))) for way in (1, -1))
    return one_line(" ".join(a[max(start - 1, 0) : len(a) - max(end - 1, 0)] or a), LONGEST_POINT)


def _differ_on_one_point(a: str, b: str) -> bool:
    return len(stems_of(a) ^ stems_of(b)) <= FEW_WORDS or differ_in_figures(a, b)


def _may_conflict(question: Question, a: Finding, b: Finding, context: Context) -> bool:
    passages = a.evidence.passage, b.evidence.passage
    is_readable = all(one.role != "table" and can_check(one.text, context.scorers.languages) for one in passages)
    return is_readable and passages[0].document != passages[1].document and not are_about_two_things(question, a, b)
