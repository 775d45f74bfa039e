"""Puts a run's report together, section by section, and with it the finished `Run`."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace

from workstation.core.claims import CERTAINTY_VALUE, Claim, Evidence
from workstation.evidence.outcome import Outcome
from workstation.evidence.provenance import build_graph
from workstation.report import caveats
from workstation.report.chapters import Chapters, is_prose
from workstation.report.markdown import numbered, references_markdown, section_markdown
from workstation.report.quoting import Quoter, quotation
from workstation.report.sections import conflict_sections, findings
from workstation.report.written import opening
from workstation.research import agenda
from workstation.research.bench import Workbench
from workstation.research.ranking import most_useful_first
from workstation.research.state import State, Work
from workstation.runs.events import Event, Outlined, SectionWritten, Stopped
from workstation.runs.numbering import number_sources
from workstation.runs.result import Line, Run, RunStatus, Section, Source

ANSWER = "Answer"
NOT_FOUND = "Not found. The sources that were searched give no sure answer to this."


def compose(
    bench: Workbench, state: State, stopped: Stopped, blank: Run, places: str = ""
) -> Generator[Event, None, Run]:
    """`blank` has what was known of the run when it began. `places` is where it looked, if beyond the library."""
    concluded, quoter = agenda.conclusions(bench, state), Quoter(bench.sentence_at)
    found, unanswered = [one for _, one in concluded if one], [work for work, one in concluded if not one]
    claims = list(dict.fromkeys(claim for one in found for claim in one.all_claims))
    conflicts = tuple(dict.fromkeys(conflict for one in found for conflict in one.all_conflicts))
    passages, metrics = most_useful_first(bench, state, found), agenda.current_metrics(bench, state)
    closest = tuple(dict.fromkeys(one for work in unanswered for one in caveats.closest(state, work)))
    quoted = [evidence.passage for claim in claims for evidence in claim.evidence]
    sides = [one.passage for conflict in conflicts for side in conflict.sides for one in side.evidence]
    answers: list[str] = []
    writers = {work.id: Chapters(bench, work, one.outline) for work, one in concluded if one and one.outline}

    def all_sections() -> Iterator[Section]:
        is_list = state.root.topic.operation == "collect"
        yield from _body(bench, concluded, writers, answers)
        yield from conflict_sections(quoter, conflicts)
        yield from caveats.nearest(quoter, closest)
        yield from caveats.outdated(bench, [] if is_list else [one.document for one in passages[:2] + quoted])
        yield from caveats.unread(bench, [one.document for one in (*quoted, *(one.passage for one in closest))])
        yield from caveats.not_found(bench, state, unanswered, places)
        yield caveats.confidence(bench, state, found, metrics, stopped, blank.model, places)

    if headings := [chapter.title for one in writers.values() for chapter in one.headed]:
        yield Outlined((ANSWER, *headings))
    sections, cited, report, sources = list[Section](), list[Evidence](), "", tuple[Source, ...]()
    for section in all_sections():
        yield from bench.outbox.drain()
        sections.append(section)
        cited += [evidence for line in section.lines for evidence in line.evidence]
        sources = number_sources([*passages, *sides, *quoted], cited, bench.successors)
        report += (markdown := section_markdown(section, numbered(sources)))
        yield SectionWritten(markdown, section)
    yield (references := SectionWritten(references_markdown(sources), None))
    claims = [*(_inferred(work, one) for work, one in concluded if one and one.steps), *claims]
    claims += _stated_in_passing(quoter, cited, claims)
    return replace(
        blank,
        status=_status(found, unanswered),
        answer="; ".join(answers) or None,
        report=(report + references.markdown).rstrip() + "\n",
        sections=tuple(sections),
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


def _body(
    bench: Workbench,
    concluded: Sequence[tuple[Work, Outcome | None]],
    writers: Mapping[str, Chapters],
    answers: list[str],
) -> Iterator[Section]:
    """The answer to each question, and then what each rests on. Their direct answers are added to `answers`."""
    quoter, several = Quoter(bench.sentence_at), len(concluded) > 1
    openings = []
    for work, found in concluded:
        if not found:
            lines = [Line(NOT_FOUND, label=work.topic.text * several)]
        elif found.outline:
            lines = [Line("", label=work.topic.text)] * several + writers[work.id].opening()
        else:
            lines = opening(bench, quoter, work, found, with_question=several)
        openings.append(lines)
        answers += [_direct_answer(found, lines)] if found else []
    runs_on = bool(writers) and not several and is_prose(openings[0])
    yield Section(ANSWER, tuple(line for lines in openings for line in lines), "prose" if runs_on else "paragraphs")
    for (work, found), lines in zip(concluded, openings, strict=True):
        if found and found.outline:
            yield from map(writers[work.id].section, writers[work.id].headed)
        elif found:
            yield from findings(quoter, work, found, alone=not several, opening=lines)


def _direct_answer(found: Outcome, lines: Sequence[Line]) -> str:
    """What the Writer worded, or else the few words, or else the most telling quotation."""
    said = [line.text for line in lines[bool(found.answer) :] if line.evidence and not line.quoted]
    if found.outline and not said:
        points = (found.outline.upshot,) if found.outline.upshot else found.outline.opening
        said = [quotation(one.evidence[0]) for one in points] or [found.outline.lead]
    return " ".join(" ".join(said or [found.in_full or quotation(found.claims[0].evidence[0])]).split())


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
