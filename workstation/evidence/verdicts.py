"""What passages say for and against one claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ingest.rows import split_row
from workstation.core.claims import Certainty, Evidence, Stance, Verdict
from workstation.core.documents import Document, Passage
from workstation.evidence.context import Context
from workstation.evidence.fit import background, setting_of, with_parties
from workstation.evidence.language import NOT_CHECKED, can_check
from workstation.evidence.origins import count_origins, with_origins
from workstation.evidence.question import Question, parse_question, stems_of
from workstation.evidence.spans import prefix_for
from workstation.evidence.stance import Reading, read_stance
from workstation.evidence.statements import has_title, premise_of, standing_span, units
from workstation.evidence.timeline import date_of, replaces, successors_of
from workstation.evidence.times import Time, years_in

# In the reranker's logits. A quotation this far below the best one is about something else.
RELEVANCE_WINDOW = 6.0
# How many quotations the most relevant passage may give. Each other passage gives one.
FROM_THE_BEST = 3
# Against a quotation that supports the claim, a contradiction must be this sure before the claim is "disputed".
DISPUTING = 0.7
# Set by benchmarks/calibration.py, so that "high" is right at least nine times in ten.
HIGH_CHANCE = 0.88
MEDIUM_CHANCE = 0.65


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Verdict
    evidence: tuple[Evidence, ...] = ()
    """With "not_found", the quotation that came closest."""
    certainty: Certainty | None = None
    supporting: int = 0
    """Independent origins."""
    contradicting: int = 0
    notes: tuple[str, ...] = ()


def rule_on(claim: str, passages: Sequence[Passage], context: Context) -> Ruling:
    asked = parse_question(claim)
    quotations = _nominees(asked, passages, context)
    readable = [one for one in quotations if can_check(one.passage.text, context.scorers)]
    if not readable or not can_check(claim, context.scorers):
        closest = tuple(replace(one, stance="neutral") for one in quotations[:1])
        return Ruling("not_found", closest, notes=(NOT_CHECKED,) if quotations else ())
    premises = [_premise(asked, one, context) for one in readable]
    # A rule never says when it held, so the claim's period is left to the documents' dates.
    wordings = [asked.timeless if _dated_by_document(asked, one, context) else claim for one in readable]
    read = []
    for one, premise, wording in zip(readable, premises, wordings, strict=True):
        reading = read_stance(wording, premise, context.scorers, titled=has_title(one.passage))
        read.append((replace(one, stance=_stance(reading, premise, wording, context)), reading))
    return _ruling(asked, read, context)


def _nominees(claim: Question, passages: Sequence[Passage], context: Context) -> list[Evidence]:
    """The most relevant quotations. The first passages offer all their sentences, since a denial may share no word."""
    found = [one for n, passage in enumerate(passages) for one in _quotations(claim, passage)[: 8 if n < 2 else 2]]
    scores = context.scorers.rerank(claim.text, [premise_of(one) for one in found]) if found else []
    kept: list[Evidence] = []
    for score, one in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0]):
        beside = [other for other in kept if other.passage.id == one.passage.id]
        overlaps = any(other.start < one.end and one.start < other.end for other in beside)
        room = len(beside) < (FROM_THE_BEST if not kept or one.passage.id == kept[0].passage.id else 1)
        if score >= max(scores) - RELEVANCE_WINDOW and room and not overlaps:
            kept.append(one)
    return kept[: context.settings.max_pairs]


def _quotations(claim: Question, passage: Passage) -> list[Evidence]:
    """The sentences, those that share most with the claim first."""
    spans = sorted(units(passage), key=lambda span: -claim.coverage(stems_of(passage.text[span[0] : span[1]])))
    title = passage.document.meta.title
    spans = [span for span in spans if passage.text[span[0] : span[1]] != title] or spans
    if passage.role == "table":
        spans = [span for span in spans if _is_named(claim, passage.text[span[0] : span[1]])]
    standing = dict.fromkeys(standing_span(passage, *span) for span in spans)
    return [Evidence(passage, passage.start + start, passage.start + end) for start, end in standing]


def _is_named(claim: Question, row: str) -> bool:
    """A row is about its label, so another row's figure contradicts nothing."""
    labels = [stems_of(value) for _, value in split_row(row) if re.search(r"[^\W\d]{2}", value)]
    return not labels or any(len(label & claim.stems) > len(label) / 2 for label in labels)


def _premise(claim: Question, evidence: Evidence, context: Context) -> str:
    setting = setting_of(evidence.passage, context.text_of)
    prefix, quote = prefix_for(claim, setting), with_parties(" ".join(evidence.quote.split()), setting)
    if evidence.passage.role != "table":
        return prefix + background(claim, setting, quote, prefix) + quote
    # The other years' columns would read as contradictions.
    years = years_in(claim.text)
    cells = [
        cell
        for cell in split_row(evidence.quote)
        if not (years and years_in(cell[0]) and not years & years_in(cell[0]))
    ]
    return prefix + "; ".join(f"{header}: {value}" if header else value for header, value in cells)


def _dated_by_document(claim: Question, evidence: Evidence, context: Context) -> bool:
    document = evidence.passage.document
    versioned = document.id in context.successors or any(
        successor.document_id == document.id for successor in context.successors.values()
    )
    return bool(claim.times) and versioned and not parse_question(evidence.quote).times


def _stance(reading: Reading, premise: str, claim: str, context: Context) -> Stance:
    judged = context.judge(premise, claim) if context.judge and reading.is_close else None
    # The language model may settle a doubt. It may not see support where the entailment model saw none.
    chance = {"supports": reading.supports, "contradicts": reading.contradicts}
    return judged if judged and chance.get(judged, 1) >= max(chance.values()) else reading.stance


def _ruling(claim: Question, read: list[tuple[Evidence, Reading]], context: Context) -> Ruling:
    taken = [(one, reading) for one, reading in read if one.stance != "neutral"]
    documents = [one.passage.document for one, _ in taken]
    time = claim.times[-1] if claim.times else None
    current = [pair for pair in taken if _held(pair[0].passage.document, time, documents, context)] or taken
    if not current:
        return Ruling("not_found", (read[0][0],))
    supports = max((reading.supports for one, reading in current if one.stance == "supports"), default=0.0)
    if supports:
        # A document that bears a claim out does not dispute it too: its other figures are about other things.
        backing = {one.passage.document.id for one, _ in current if one.stance == "supports"}
        dropped = [
            (one, reading)
            for one, reading in current
            if one.stance == "contradicts" and (reading.contradicts < DISPUTING or one.passage.document.id in backing)
        ]
        taken, current = ([pair for pair in pairs if pair not in dropped] for pairs in (taken, current))
    contradicts = max((reading.contradicts for one, reading in current if one.stance == "contradicts"), default=0.0)
    verdict: Verdict = "disputed" if supports and contradicts else "supported" if supports else "contradicted"
    sides = [
        with_origins([one for one, _ in current if one.stance == stance], context.text_of)
        for stance in ("supports", "contradicts")
    ]
    past = [pair[0] for pair in taken if pair not in current]
    notes = dict.fromkeys(filter(None, (_replaced(one.passage.document, context) for one, _ in taken)))
    chance = max(supports, contradicts) if verdict != "disputed" else 0.0
    certainty: Certainty = "high" if chance >= HIGH_CHANCE else "medium" if chance >= MEDIUM_CHANCE else "low"
    evidence = (*sides[0], *sides[1], *past)
    return Ruling(verdict, evidence, certainty, count_origins(sides[0]), count_origins(sides[1]), tuple(notes))


def _held(document: Document, time: Time | None, others: Sequence[Document], context: Context) -> bool:
    """Whether, of the versions that speak to the claim, this is the one that was in force."""

    def begun(one: Document) -> bool:
        return time is None or (date_of(one) or "") <= time.last_day

    if any(replaces(other, document, context) and begun(other) for other in others):
        return False
    return begun(document) or not any(replaces(document, other, context) for other in others)


def _replaced(document: Document, context: Context) -> str | None:
    successor = next(successors_of(document, context), None)
    return f"{document.name} is superseded: {successor.reason}." if successor else None
