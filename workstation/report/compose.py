"""Puts a run's report together, section by section, and with it the finished `Run`."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from workstation.core.claims import CERTAINTY_VALUE, Claim, Evidence
from workstation.evidence.provenance import build_graph
from workstation.evidence.statements import statement_of
from workstation.report import caveats
from workstation.report.markdown import numbered, references_markdown, section_markdown
from workstation.report.sections import answer_line, by_document, conflict_sections, findings
from workstation.report.written import reason_to_answer, summarise
from workstation.research import agenda
from workstation.research.advisor import Advisor
from workstation.research.events import Event, SectionWritten, Stopped
from workstation.research.inquiry import Inquiry
from workstation.research.metrics import measure
from workstation.research.numbering import number_sources
from workstation.research.ranking import most_useful_first
from workstation.research.result import Line, Run, RunStatus, Section
from workstation.research.statements import most_telling
from workstation.research.track import Conclusion, Track

KEY_POINTS = 3
NOT_FOUND = "Not found. The sources that were searched do not answer this."

Concluded = tuple[Track, Conclusion | None]


def compose(
    inquiry: Inquiry, advisor: Advisor, stopped: Stopped, blank: Run, places: str = ""
) -> Generator[Event, None, Run]:
    """`blank` has what was known of the run when it began. `places` is where it looked, if beyond the library."""
    concluded, opening = _answer(inquiry, advisor)
    yield from inquiry.drain()
    found = [one for _, one in concluded if one]
    claims = list(dict.fromkeys(claim for one in found for claim in one.claims))
    conflicts = tuple(dict.fromkeys(conflict for one in found for part in one.parts for conflict in part.conflicts))
    passages = most_useful_first(inquiry, found)
    metrics = replace(
        measure(inquiry.topics, claims), comprehensiveness=agenda.current_metrics(inquiry).comprehensiveness
    )
    is_list = inquiry.root.topic.operation == "collect"
    quoted = [evidence.passage for claim in claims for evidence in claim.evidence]
    sections = (
        Section("Answer", tuple(opening), "paragraphs"),
        *(
            section
            for track, one in concluded
            if one
            for section in findings(track, one, alone=len(concluded) == 1, opening=opening)
        ),
        *conflict_sections(conflicts),
        *caveats.outdated(inquiry, [] if is_list else [passage.document for passage in passages[:2] + quoted]),
        *caveats.not_found(inquiry, [track for track, one in concluded if not one], places),
        caveats.confidence(inquiry, claims, metrics, stopped, blank.model, places),
    )
    cited = [evidence for section in sections for line in section.lines for evidence in line.evidence]
    claims = [*(_inferred(track, one) for track, one in concluded if one and one.steps), *claims]
    claims += _stated_in_passing(cited, claims)
    sides = [evidence for conflict in conflicts for side in conflict.sides for evidence in side.evidence]
    behind = [evidence.passage for evidence in (*sides, *(one for claim in claims for one in claim.evidence))]
    sources = number_sources([*passages, *behind], cited, inquiry.successors)
    written = [SectionWritten(section_markdown(section, numbered(sources)), section) for section in sections]
    written.append(SectionWritten(references_markdown(sources), None))
    yield from written
    followed = [
        (lead.finding.evidence.passage.id, passage)
        for track in inquiry.tracks.values()
        for passage, lead in track.via.items()
    ]
    followed += [
        (track.lead.finding.evidence.passage.id, passage)
        for track in inquiry.tracks.values()
        if track.lead
        for passage in track.read
    ]
    return replace(
        blank,
        status=_status(concluded),
        answer=_direct_answer(concluded[0][1], opening),
        report="".join(event.markdown for event in written).rstrip() + "\n",
        sections=sections,
        stop_reason=stopped.reason,
        metrics=metrics,
        topics=inquiry.topics,
        claims=tuple(claims),
        conflicts=conflicts,
        sources=sources,
        usage=inquiry.budget.usage(),
        notices=tuple(inquiry.notices),
        provenance=build_graph(claims, sorted(followed), inquiry.text_of).to_json(),
    )


def _answer(inquiry: Inquiry, advisor: Advisor) -> tuple[list[Concluded], list[Line]]:
    concluded: list[Concluded] = []
    lines: list[Line] = []
    questions = agenda.conclusions(inquiry)
    for track, found in questions:
        sentence = None
        if track.topic.operation in ("look_up", "compare", "calculate"):
            found, sentence = reason_to_answer(inquiry, advisor, track, found)
        if found and found.answer:
            track.update(status="answered", answer=found.answer)
            lines += filter(None, (answer_line(track, found, with_question=len(questions) > 1), sentence))
        elif found:
            lines += summarise(inquiry, advisor, track, found) or _key_points(inquiry, track, found)
        else:
            track.update(status="no_sources" if track.sent or inquiry.children(track) else "open")
            lines.append(Line(NOT_FOUND, label=track.topic.text if len(questions) > 1 else ""))
        concluded.append((track, found))
    return concluded, lines


def _key_points(inquiry: Inquiry, track: Track, found: Conclusion) -> list[Line]:
    return list(by_document(most_telling(inquiry, track, found.claims)[:KEY_POINTS]))


def _direct_answer(found: Conclusion | None, opening: list[Line]) -> str | None:
    if found and found.answer:
        return found.answer
    return next((" ".join((line.text or line.label).split()) for line in opening if line.evidence), None)


def _status(concluded: Sequence[Concluded]) -> RunStatus:
    if not any(found for _, found in concluded):
        return "not_found"
    return "answered" if all(found and found.complete for _, found in concluded) else "partial"


def _inferred(track: Track, found: Conclusion) -> Claim:
    """A conclusion is no surer than the least sure of its steps."""
    steps = [part.claims[0] for part in found.parts]
    certainty = min((claim.certainty for claim in steps), key=CERTAINTY_VALUE.__getitem__)
    evidence = (
        tuple(dict.fromkeys(claim.evidence[0] for claim in found.claims if not claim.outdated)) or steps[0].evidence
    )
    origins = min(claim.origins for claim in steps)
    return Claim(
        f"{track.topic.text} {found.answer}",
        evidence,
        found.answer,
        origins,
        certainty=certainty,
        strength=found.strength,
        steps=found.steps,
    )


def _stated_in_passing(cited: Sequence[Evidence], claims: Sequence[Claim]) -> list[Claim]:
    """Every citation leads to a claim, also one for a notice that a document was replaced."""
    known = {(one.passage.id, one.start) for claim in claims for one in claim.evidence}
    others = {(one.passage.id, one.start): one for one in cited if one.stance == "supports"}
    return [Claim(statement_of(one), (one,)) for key, one in others.items() if key not in known] if claims else []
