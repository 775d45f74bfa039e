"""The sections that say what not to rely on: what is outdated, unread or not found, and how sure the rest is."""

from collections.abc import Sequence

from workstation.core.claims import Assessment, Evidence
from workstation.core.documents import Document
from workstation.core.plain import one_line
from workstation.core.wording import count
from workstation.evidence.outcome import Outcome
from workstation.evidence.reconcile import unreliable_sources
from workstation.report.markdown import short_name
from workstation.report.quoting import Quoter
from workstation.research.bench import Workbench
from workstation.research.state import State, Work
from workstation.runs.events import Stopped
from workstation.runs.metrics import Metrics, is_left_out
from workstation.runs.result import Line, Section

MOST_OUTDATED = 5
MOST_WARNINGS = 3
QUERIES_SHOWN = 4


def outdated(bench: Workbench, documents: Sequence[Document]) -> list[Section]:
    """For each of these documents that has been replaced, the chain of its successors."""
    lines: dict[str, Line] = {}
    for document in documents:
        while (successor := bench.successors.get(document.id)) and document.id not in lines:
            newer = bench.shelf.document(successor.document_id) if successor.document_id else None
            name = _titled(newer) if newer else f"{short_name(successor.name)}, which is not among the sources"
            evidence = (successor.evidence,) if successor.evidence else ()
            lines[document.id] = Line(
                f"{_titled(document)} is superseded by {name}.",
                evidence,
                note="" if evidence else successor.reason.rstrip("."),
            )
            document = newer or document
    return [Section("What is outdated", tuple(lines.values())[:MOST_OUTDATED])] if lines else []


def unread(bench: Workbench, documents: Sequence[Document]) -> list[Section]:
    """What was left out of these documents when their files were read."""
    lines = []
    for document in {one.id: one for one in documents}.values():
        if warnings := bench.shelf.warnings_of(document.id):
            more = f"and {len(warnings) - MOST_WARNINGS} more" if len(warnings) > MOST_WARNINGS else ""
            lines.append(Line(" ".join(warnings[:MOST_WARNINGS]), label=f"{document.name}:", note=more))
    return [Section("What could not be read", tuple(lines))] if lines else []


def _titled(document: Document) -> str:
    return f"“{one_line(document.meta.title, 80)}” ({document.name})"


def closest(state: State, work: Work) -> tuple[Evidence, ...]:
    return next((one.closest for one in (work, *state.below(work)) if one.closest), ())


def nearest(quoter: Quoter, evidence: Sequence[Evidence]) -> list[Section]:
    lines = tuple(quoter.line((one,)) for one in evidence)
    return [Section("The nearest passages, which may not answer it", lines)] if lines else []


def not_found(bench: Workbench, state: State, unanswered: Sequence[Work], places: str = "") -> list[Section]:
    lines = []
    for work in unanswered:
        sent = list(
            dict.fromkeys(query.phrase or query.text for one in (work, *state.below(work)) for query in one.sent)
        )
        tried = "; ".join(f"“{one_line(text, 70)}”" for text in sent[:QUERIES_SHOWN])
        more = f", and {len(sent) - QUERIES_SHOWN} more" if len(sent) > QUERIES_SHOWN else ""
        where = f"Searched {places or count(bench.shelf.size(), 'document')} for {tried}{more}."
        lines.append(Line(where if sent else "It was not searched for.", label=work.topic.text))
        if absent := [name for name in work.scope.missing or work.question.named if not bench.shelf.count(name)]:
            lines.append(Line(f"No document mentions {' or '.join(absent)}."))
        parts = (one for one in state.parts(work) if one.topic.status == "no_sources" and one.sent)
        lines += [Line(one.topic.text, label="Missing part:") for one in parts]
    return [Section("What was not found", tuple(lines))] if lines else []


def confidence(
    bench: Workbench,
    state: State,
    found: Sequence[Outcome],
    metrics: Metrics,
    stopped: Stopped,
    model: str | None,
    places: str,
) -> Section:
    budget, claims = bench.budget, [claim for one in found for claim in one.all_claims]
    said = [
        f"The search stopped after {count(budget.cycles, 'cycle')} and {count(budget.queries, 'query', 'queries')}, "
        f"as {stopped.detail}."
    ]
    said += [f"It looked in {places}."] if places else []
    if any(one.outline and one.outline.share is None for one in found) and bench.shelf.size() > 1:
        drawn = {one.passage.document.id for claim in claims for one in claim.evidence}
        said.append(f"The report draws on {len(drawn)} of {count(bench.shelf.size(), 'document')}.")
    if claims:
        single = sum(claim.origins < 2 for claim in claims)
        lacking = sum(map(is_left_out, state.topics))
        beside = f" (leaving out {count(lacking, 'topic')} without sources)" if lacking else ""
        breadth = "" if metrics.comprehensiveness is None else f", comprehensiveness {metrics.comprehensiveness:.0%}"
        said.insert(
            0,
            f"Confidence {metrics.confidence:.0%}, coverage {metrics.coverage:.0%}{beside}, consensus "
            f"{metrics.consensus:.0%}{breadth}.",
        )
        if single:
            share = (
                "The claim rests"
                if len(claims) == 1
                else f"{single} of the {len(claims)} claims rest{'s' * (single == 1)}"
            )
            said.insert(1, f"{share} on a single origin.")
    said.append(
        f"The language model was {model}; a sentence of its own appears only if the quotations bear it out."
        if model and budget.llm_calls
        else "No language model was used: the report is made of quotations."
    )
    assessments = [Assessment(conflicts=tuple(one.all_conflicts)) for one in found]
    doubted: dict[int, list[str]] = {}
    for one in unreliable_sources(assessments):
        doubted.setdefault(one.contradicted_by, []).append(one.document.name)
    doubts = [f"Contradicted by {count(n, 'independent origin')}: {'; '.join(names)}." for n, names in doubted.items()]
    return Section(
        "Confidence", tuple(Line(text) for text in (" ".join(said), *doubts, *bench.outbox.notices)), "paragraphs"
    )
