"""Looks among the sentences in hand for one that contradicts a yes or no, an account, an item or a survey's point."""

from collections.abc import Sequence
from dataclasses import replace

from workstation.core.claims import Claim, Finding
from workstation.evidence.opposites import opposites, point_of
from workstation.evidence.outcome import Outcome
from workstation.evidence.reconcile import set_against
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked
from workstation.research.state import Work
from workstation.roles.built_in.judge import BuiltInJudge

MOST_SENTENCES = 150


def with_disputes(bench: Workbench, work: Work, found: Outcome, ranked: Sequence[Ranked]) -> Outcome:
    sentences = {one.sentence.evidence: one.sentence for one in ranked[:MOST_SENTENCES]}
    others = [Finding(evidence, one.in_context, None, found.sureness) for evidence, one in sentences.items()]
    claims, conflicts, is_closed = list(found.claims), list(found.conflicts), work.step.form == "yes_no"
    for claim, rival in opposites(work.question, found.claims, others, bench.context, unasked=work.gathers):
        own = Finding(claim.evidence[0], claim.text, claim.answer, claim.strength)
        if is_closed:
            # Two sources may differ on a point, and still give one answer to the question.
            pick = BuiltInJudge(bench.scorers).decide(work.question.whole, [sentences[rival.evidence]])
            if pick.answer in (None, claim.answer):
                continue
            rival = replace(rival, answer=pick.answer)
        else:
            own, rival = replace(own, answer=point_of(own, rival)), replace(rival, answer=point_of(rival, own))
        other = next((one for one in claims if _backs(rival, one) and one != claim), None)
        both = set_against(work.question, _backing(own, claim), _backing(rival, other), bench.context)
        sides = [one if is_closed else replace(one, answer=claim.answer) for one in both.claims]
        if work.gathers:
            marked = {one.text: one for one in sides}
            claims = [replace(marked[one.text], answer=one.answer) if one.text in marked else one for one in claims]
        else:
            claims[claims.index(claim) : claims.index(claim) + 1] = sides
        conflicts += both.conflicts
    answer = claims[0].answer if is_closed else found.answer
    return replace(found, answer=answer, claims=tuple(claims), conflicts=tuple(conflicts))


def _backs(finding: Finding, claim: Claim) -> bool:
    return any(replace(one, origin="") == finding.evidence for one in claim.evidence)


def _backing(finding: Finding, claim: Claim | None) -> list[Finding]:
    """The finding, as each source of the claim gives it."""
    others = [one for one in claim.evidence if one.stance == "supports"] if claim else []
    return [finding, *(replace(finding, evidence=one) for one in others)]
