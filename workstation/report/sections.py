"""The sections of a report, written from claims. Nothing here says more than its quotations do."""

from collections.abc import Sequence

from workstation.core.claims import Claim, Conflict, Evidence
from workstation.core.plain import one_line
from workstation.core.wording import count
from workstation.evidence.statements import row_in_words
from workstation.research.result import Line, Section
from workstation.research.track import Conclusion, Track

CITATIONS_A_LINE = 4
CLAIMS_A_PART = 4


def quotation(evidence: Evidence) -> str:
    """A row reads better with semicolons than with the bars that it is stored with."""
    is_row = evidence.passage.role == "table"
    return " / ".join(map(row_in_words, evidence.quote.splitlines())) if is_row else evidence.quote


def supporting(claim: Claim) -> tuple[Evidence, ...]:
    return tuple(evidence for evidence in claim.evidence if evidence.stance == "supports")[:CITATIONS_A_LINE]


def claim_line(claim: Claim, label: str = "", *, brief: bool = False) -> Line:
    """`brief` leaves out what is true of nearly every statement in a survey: one origin, and its certainty."""
    facts = [f"{claim.origins} independent origins"] if claim.origins > 1 else []
    facts += ["outdated"] * claim.outdated + ([] if brief else [f"{claim.certainty} certainty"])
    notes = [note.rstrip(".") for note in claim.notes]
    first = claim.evidence[0]
    caption = [one_line(first.passage.caption, 120)] if first.passage.role == "table" and first.passage.caption else []
    note = "; ".join([*caption, *facts, *(note[:1].lower() + note[1:] for note in notes)])
    return Line(quotation(first), supporting(claim), label, quoted=True, note=note)


def answer_line(track: Track, found: Conclusion, *, with_question: bool) -> Line:
    evidence = tuple(one for part in found.parts for one in supporting(part.claims[0])[: 1 if found.steps else None])
    conflicts = [conflict for part in found.parts for conflict in part.conflicts]
    notes = ["inferred, as the steps below show"] * bool(found.steps)
    if any(conflict.kind == "disagreement" for conflict in conflicts):
        notes.append(
            "the sources disagree" + " and none is preferred" * any(one.preferred is None for one in conflicts)
        )
    elif conflicts:
        notes.append("this has changed over time")
    if found.parts[-1].claims[0].outdated:
        notes.append("its source is outdated")
    answer = str(found.answer)
    if track.topic.operation == "collect":
        return Line(
            f"{count(len(found.claims), 'item')} found: {answer}.",
            note="" if found.complete else "the list was still growing",
        )
    if with_question:
        return Line(answer, evidence, track.topic.text, note="; ".join(notes))
    return Line("", evidence, answer, note="; ".join(notes))


def findings(track: Track, found: Conclusion, *, alone: bool, opening: Sequence[Line]) -> list[Section]:
    """`alone` says that the report answers this question only. A survey does not repeat its `opening`."""
    operation, title = track.topic.operation, "Evidence" if alone else f"Evidence: {track.topic.text}"
    if operation == "survey":
        said = {line.evidence[0] for line in opening if line.quoted}
        rest = {part.title: [claim for claim in part.claims if claim.evidence[0] not in said] for part in found.parts}
        suffix = "" if alone else f": {track.topic.text}"
        return [Section(name + suffix, by_document(claims)) for name, claims in rest.items() if claims]
    if operation == "collect":
        lines = tuple(claim_line(claim, str(claim.answer), brief=True) for claim in found.claims)
        return [Section("The list" if alone else title, lines, "table", ("Item", "Evidence"))]
    steps = [Section("How this was worked out", tuple(Line(step) for step in found.steps))] if found.steps else []
    if operation in ("compare", "calculate") and found.steps:
        lines = tuple(
            claim_line(part.claims[0], " ".join(filter(None, (part.title, part.claims[0].answer))))
            for part in found.parts
        )
        return [*steps, Section(title, lines, "table", ("Question and answer", "Evidence"))]
    disputed = {
        one.quote
        for part in found.parts
        for conflict in part.conflicts
        for side in conflict.sides
        for one in side.evidence
    }
    shown = {
        claim.evidence[0].quote: claim
        for part in found.parts
        for claim in reversed(part.claims if found.steps else part.claims[:CLAIMS_A_PART])
        if claim.evidence[0].quote not in disputed
    }
    lines = tuple(claim_line(claim) for claim in sorted(shown.values(), key=found.claims.index))
    return [*steps, Section(title, lines)] if lines else steps


def by_document(claims: Sequence[Claim]) -> tuple[Line, ...]:
    """Each run of statements from one document is headed by its title, so that none floats free of its subject."""
    lines, last = [], None
    for claim in claims:
        document = claim.evidence[0].passage.document
        lines.append(
            claim_line(claim, "" if document.id == last else f"{one_line(document.meta.title, 60)}:", brief=True)
        )
        last = document.id
    return tuple(lines)


def conflict_sections(conflicts: Sequence[Conflict]) -> list[Section]:
    sections = []
    for conflict in conflicts:
        lines = []
        for n, side in enumerate(conflict.sides):
            meta = side.evidence[0].passage.document.meta
            facts = [
                count(side.origins, "origin"),
                *([f"dated {meta.date}"] if meta.date and meta.date_source != "file" else []),
            ]
            facts += ["preferred"] * (n == conflict.preferred)
            lines.append(
                Line(
                    quotation(side.evidence[0]),
                    side.evidence[:CITATIONS_A_LINE],
                    f"{side.statement}:",
                    True,
                    "; ".join(facts),
                )
            )
        lines.append(Line(conflict.reason))
        title = "Where the sources disagree" if conflict.kind == "disagreement" else "What has changed over time"
        sections.append(Section(title, tuple(lines)))
    return sections
