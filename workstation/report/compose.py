"""Puts a run's report together, section by section, and with it the finished `Run`."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from workstation.core.claims import CERTAINTY_VALUE, Claim, Evidence
from workstation.evidence.outcome import Outcome
from workstation.evidence.provenance import build_graph
from workstation.report import caveats
from workstation.report.markdown import numbered, references_markdown, section_markdown
from workstation.report.quoting import Quoter, quotation
from workstation.report.sections import conflict_sections, findings
from workstation.report.written import opening
from workstation.research import agenda
from workstation.research.bench import Workbench
from workstation.research.ranking import most_useful_first
from workstation.research.state import State, Work
from workstation.runs.events import Event, SectionWritten, Stopped
from workstation.runs.numbering import number_sources
from workstation.runs.result import Line, Run, RunStatus, Section

NOT_FOUND = "Not found. The sources that were searched give no sure answer to this."


def compose(
    bench: Workbench, state: State, stopped: Stopped, blank: Run, places: str = ""
) -> Generator[Event, None, Run]:
    """`blank` has what was known of the run when it began. `places` is where it looked, if beyond the library."""
    concluded, quoter = agenda.conclusions(bench, state), Quoter(bench.passages_of)
    several = len(concluded) > 1
    openings = [
        opening(bench, quoter, work, one, with_question=several)
        if one
        else [Line(NOT_FOUND, label=work.topic.text * several)]
        for work, one in concluded
    ]
    yield from bench.outbox.drain()
    found, unanswered = [one for _, one in concluded if one], [work for work, one in concluded if not one]
    claims = list(dict.fromkeys(claim for one in found for claim in one.all_claims))
    conflicts = tuple(dict.fromkeys(conflict for one in found for conflict in one.all_conflicts))
    passages, metrics = most_useful_first(bench, state, found), agenda.current_metrics(bench, state)
    closest = tuple(dict.fromkeys(one for work in unanswered for one in caveats.closest(state, work)))
    quoted = [evidence.passage for claim in claims for evidence in claim.evidence]
    is_list = state.root.topic.operation == "collect"
    sections = (
        Section("Answer", tuple(line for lines in openings for line in lines), "paragraphs"),
        *(
            section
            for (work, one), lines in zip(concluded, openings, strict=True)
            if one
            for section in findings(quoter, work, one, alone=not several, opening=lines)
        ),
        *conflict_sections(quoter, conflicts),
        *caveats.nearest(quoter, closest),
        *caveats.outdated(bench, [] if is_list else [passage.document for passage in passages[:2] + quoted]),
        *caveats.unread(bench, [passage.document for passage in (*quoted, *(one.passage for one in closest))]),
        *caveats.not_found(bench, state, unanswered, places),
        caveats.confidence(bench, state, found, metrics, stopped, blank.model, places),
    )
    cited = [evidence for section in sections for line in section.lines for evidence in line.evidence]
    claims = [*(_inferred(work, one) for work, one in concluded if one and one.steps), *claims]
    claims += _stated_in_passing(quoter, cited, claims)
    sides = [one for conflict in conflicts for side in conflict.sides for one in side.evidence]
    behind = [one.passage for one in (*sides, *(one for claim in claims for one in claim.evidence))]
    sources = number_sources([*passages, *behind], cited, bench.successors)
    written = [SectionWritten(section_markdown(section, numbered(sources)), section) for section in sections]
    written.append(SectionWritten(references_markdown(sources), None))
    yield from written
    answers = [_direct_answer(one, lines) for (_, one), lines in zip(concluded, openings, strict=True) if one]
    return replace(
        blank,
        status=_status(found, unanswered),
        answer="; ".join(answers) or None,
        report="".join(event.markdown for event in written).rstrip() + "\n",
        sections=sections,
        stop_reason=stopped.reason,
        metrics=metrics,
        topics=state.topics,
        claims=tuple(claims),
        conflicts=conflicts,
        sources=sources,
        usage=bench.budget.usage(),
        notices=tuple(bench.outbox.notices),
        provenance=build_graph(claims, _followed(state), bench.text_of).to_json(),
        closest=closest,
    )


def _direct_answer(found: Outcome, lines: Sequence[Line]) -> str:
    """What the Writer worded, or else the few words, or else the most telling quotation."""
    worded = [line.text for line in lines[bool(found.answer) :] if line.evidence and not line.quoted]
    return " ".join(" ".join(worded or [found.in_full or quotation(found.claims[0].evidence[0])]).split())


def _status(found: Sequence[Outcome], unanswered: Sequence[Work]) -> RunStatus:
    return "not_found" if not found else "partial" if unanswered else "answered"


def _inferred(work: Work, found: Outcome) -> Claim:
    """A conclusion is no surer than the least sure of its steps."""
    steps = [claim for one in found.leaves() for claim in one.claims[: None if one.steps else 1]]
    return Claim(
        f"{work.topic.text} {found.answer or ''}".strip(),
        tuple(dict.fromkeys(claim.evidence[0] for claim in steps)),
        found.answer,
        min(claim.origins for claim in steps),
        certainty=min((claim.certainty for claim in steps), key=CERTAINTY_VALUE.__getitem__),
        strength=found.sureness,
        steps=found.steps,
    )


def _stated_in_passing(quoter: Quoter, cited: Sequence[Evidence], claims: Sequence[Claim]) -> list[Claim]:
    """Every citation leads to a claim, also one for a related point or for a notice that a document was replaced."""
    known = {(one.passage.id, one.start) for claim in claims for one in claim.evidence}
    others = {(one.passage.id, one.start): one for one in cited}
    fresh = [one for key, one in others.items() if key not in known] if claims else []
    return [
        Claim(quoter.sentence(one).in_context, (one,), certainty="medium" if one.stance == "supports" else "low")
        for one in fresh
    ]


def _followed(state: State) -> list[tuple[str, str]]:
    """Pairs each passage that gave a lead, or an answer to build on, with a passage that this found."""
    pairs = [(lead.path[-1].passage.id, passage) for work in state.works for passage, lead in work.via.items()]
    for work in (one for one in state.works if one.topic.operation == "follow" and one.topic.parent):
        before = (one.outcome for one in state.parts(state[str(work.topic.parent)]) if one.outcome and one is not work)
        sources = [one.claims[0].evidence[0].passage.id for one in before if str(one.answer) in work.topic.text]
        pairs += [(source, passage) for source in sources for passage in work.useful]
    return sorted(pairs)
