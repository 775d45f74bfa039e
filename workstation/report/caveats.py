"""The sections that say what not to rely on: what is outdated, what was not found, and how sure the rest is."""

from collections.abc import Sequence

from workstation.core.claims import Assessment, Claim, Evidence
from workstation.core.documents import Document
from workstation.core.plain import one_line
from workstation.core.wording import count
from workstation.evidence.reconcile import unreliable_sources
from workstation.report.markdown import short_name
from workstation.report.sections import quotation
from workstation.research.events import Stopped
from workstation.research.inquiry import Inquiry
from workstation.research.metrics import Metrics
from workstation.research.result import Line, Section
from workstation.research.track import Track

MOST_OUTDATED = 5
QUERIES_SHOWN = 4


def outdated(inquiry: Inquiry, documents: Sequence[Document]) -> list[Section]:
    """For each of these documents that has been replaced, the chain of its successors."""
    lines: dict[str, Line] = {}
    for document in documents:
        while (successor := inquiry.successors.get(document.id)) and document.id not in lines:
            newer = inquiry.shelf.document(successor.document_id) if successor.document_id else None
            name = _titled(newer) if newer else f"{short_name(successor.name)}, which is not among the sources"
            evidence = (successor.evidence,) if successor.evidence else ()
            lines[document.id] = Line(
                f"{_titled(document)} is superseded by {name}.",
                evidence,
                note="" if evidence else successor.reason.rstrip("."),
            )
            document = newer or document
    return [Section("What is outdated", tuple(lines.values())[:MOST_OUTDATED])] if lines else []


def _titled(document: Document) -> str:
    return f"“{one_line(document.meta.title, 80)}” ({document.name})"


def closest(inquiry: Inquiry, track: Track) -> Evidence | None:
    return next((one.assessment.closest for one in (track, *inquiry.below(track)) if one.assessment.closest), None)


def not_found(inquiry: Inquiry, unanswered: Sequence[Track], places: str = "") -> list[Section]:
    lines = []
    for track in unanswered:
        branch = (track, *inquiry.below(track))
        sent = list(dict.fromkeys(query.phrase or query.text for one in branch for query in one.sent))
        tried = "; ".join(f"“{one_line(text, 70)}”" for text in sent[:QUERIES_SHOWN])
        more = f", and {len(sent) - QUERIES_SHOWN} more" if len(sent) > QUERIES_SHOWN else ""
        where = (
            f"Searched {places or count(inquiry.shelf.size(), 'document')} for {tried}{more}."
            if sent
            else "It was not searched for."
        )
        lines.append(Line(where, label=track.topic.text))
        if absent := [name for name in track.question.named if not inquiry.shelf.count(name)]:
            lines.append(Line(f"No document mentions {' or '.join(absent)}."))
        missing = [
            one.topic.text for one in inquiry.children(track) if one.topic.status == "no_sources" and one.topic.label
        ]
        lines += [Line(text, label="Missing part:") for text in missing]
        if evidence := closest(inquiry, track):
            lines.append(Line(quotation(evidence), (evidence,), "Closest, but not an answer:", quoted=True))
    return [Section("What was not found", tuple(lines))] if lines else []


def confidence(
    inquiry: Inquiry, claims: Sequence[Claim], metrics: Metrics, stopped: Stopped, model: str | None, places: str = ""
) -> Section:
    budget = inquiry.budget
    said = [
        f"The search stopped after {count(budget.cycles, 'cycle')} and {count(budget.queries, 'query', 'queries')}, "
        f"as {stopped.detail}."
    ]
    said += [f"It looked in {places}."] if places else []
    if claims:
        single = sum(claim.origins < 2 for claim in claims)
        lacking = sum(topic.status == "no_sources" for topic in inquiry.topics)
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
    assessments: list[Assessment] = [
        track.assessment for track in inquiry.tracks.values() if track.topic.status == "answered"
    ]
    doubted: dict[int, list[str]] = {}
    for one in unreliable_sources(assessments):
        doubted.setdefault(one.contradicted_by, []).append(one.document.name)
    doubts = [f"Contradicted by {count(n, 'independent origin')}: {'; '.join(names)}." for n, names in doubted.items()]
    return Section(
        "Confidence", tuple(Line(text) for text in (" ".join(said), *doubts, *inquiry.notices)), "paragraphs"
    )
