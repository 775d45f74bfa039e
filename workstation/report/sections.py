"""The sections of a report, written from claims. Nothing here says more than its quotations do."""

from collections.abc import Sequence

from workstation.core.claims import Claim, Conflict, Evidence
from workstation.core.wording import count
from workstation.evidence.outcome import Outcome
from workstation.report.quoting import Quoter
from workstation.research.state import Work
from workstation.runs.result import Line, Section

CITATIONS_A_LINE = 4


def supporting(claim: Claim) -> tuple[Evidence, ...]:
    return tuple(evidence for evidence in claim.evidence if evidence.stance == "supports")[:CITATIONS_A_LINE]


def claim_line(quoter: Quoter, claim: Claim, label: str = "", *, brief: bool = False, dated: bool = True) -> Line:
    """`brief` leaves out what is true of nearly every statement in a survey: one origin, and its certainty."""
    return quoter.line(supporting(claim) or claim.evidence[:1], label, facts_of(claim, brief=brief), dated=dated)


def facts_of(claim: Claim, *, brief: bool) -> list[str]:
    facts = [f"{claim.origins} independent origins"] if claim.origins > 1 else []
    facts += ["outdated"] * claim.outdated + ([] if brief else [f"{claim.certainty} certainty"])
    return facts + [note[:1].lower() + note[1:].rstrip(".") for note in claim.notes]


def answer_line(work: Work, found: Outcome, *, with_question: bool) -> Line:
    """For an outcome with a direct answer."""
    claims, conflicts = found.all_claims, found.all_conflicts
    if work.topic.operation == "collect" and len(claims) > 1:
        evidence = tuple(claim.evidence[0] for claim in claims) if len(claims) <= CITATIONS_A_LINE else ()
        note = "the list was still growing" * (work.growing and bool(work.pending))
        return Line(
            f"{count(len(claims), 'item')} found: {found.answer}.", evidence, work.topic.text * with_question, note=note
        )
    firsts = [claim for one in found.leaves() for claim in one.claims[: None if one.steps and one.claims[1:] else 1]]
    evidence = tuple(one for claim in firsts for one in supporting(claim)[: 1 if found.steps else None])
    if found.in_full != found.answer:
        others = (side.evidence[0] for one in conflicts if one.preferred is None for side in one.sides)
        evidence = tuple({(one.passage.id, one.start): one for one in (*evidence, *others)}.values())
    notes = ["inferred, as the steps below show"] * bool(found.steps)
    if any(conflict.kind == "disagreement" for conflict in conflicts):
        notes.append(
            "the sources disagree" + " and none is preferred" * any(one.preferred is None for one in conflicts)
        )
    elif conflicts:
        notes.append("this has changed over time")
    notes += ["its source is outdated"] * any(claim.outdated for claim in firsts)
    if with_question:
        return Line(str(found.in_full), evidence, work.topic.text, note="; ".join(notes))
    return Line("", evidence, str(found.in_full), note="; ".join(notes))


def findings(quoter: Quoter, work: Work, found: Outcome, *, alone: bool, opening: Sequence[Line]) -> list[Section]:
    """`alone` says that the report answers this question only. What the `opening` has quoted is not repeated."""
    suffix = "" if alone else f": {work.topic.text}"
    said = {(one.passage.id, one.start) for line in opening if line.quoted for one in line.evidence[:1]}
    said |= {(one.passage.id, one.start) for c in found.all_conflicts for side in c.sides for one in side.evidence}
    claims = [claim for claim in found.claims if (claim.evidence[0].passage.id, claim.evidence[0].start) not in said]
    sections = [Section(f"How this was worked out{suffix}", tuple(map(Line, found.steps)))]
    if found.parts:
        rows = (
            claim_line(quoter, claim, f"{part.question} {part.outcome.answer}" if not n else "")
            for part in found.parts
            for n, claim in enumerate(part.outcome.all_claims[: None if part.outcome.steps else 1])
        )
        sections.append(Section(f"Evidence{suffix}", tuple(rows), "table", ("Question and answer", "Evidence")))
    elif work.topic.operation == "collect" and len(claims) > 1:
        lines = tuple(claim_line(quoter, claim, str(claim.answer), brief=True) for claim in claims)
        sections.append(Section(f"The list{suffix}", lines, "table", ("Item", "Evidence")))
    else:
        sections.append(Section(f"Evidence{suffix}", tuple(claim_line(quoter, claim) for claim in claims)))
    besides = (quoter.line((one,)) for one in found.besides if (one.passage.id, one.start) not in said)
    title = "Conditions and related points" if work.step.form == "yes_no" else "Related points"
    sections.append(Section(title + suffix, tuple(besides)))
    return [section for section in sections if section.lines]


def conflict_sections(quoter: Quoter, conflicts: Sequence[Conflict]) -> list[Section]:
    sections = []
    for conflict in conflicts:
        lines = [
            quoter.line(
                side.evidence[:CITATIONS_A_LINE],
                f"{side.statement}:",
                [count(side.origins, "origin"), *["preferred"] * (n == conflict.preferred)],
            )
            for n, side in enumerate(conflict.sides)
        ]
        title = "Where the sources disagree" if conflict.kind == "disagreement" else "What has changed over time"
        sections.append(Section(title, (*lines, Line(conflict.reason))))
    return sections
