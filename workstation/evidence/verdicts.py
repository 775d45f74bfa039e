"""What passages say for and against one claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ingest.rows import split_row
from workstation.core.claims import Certainty, Evidence, Verdict
from workstation.core.documents import Document, Passage
from workstation.evidence.context import Context
from workstation.evidence.origins import count_origins, with_origins
from workstation.evidence.timeline import replaces, successors_of
from workstation.roles.protocols import Ruling
from workstation.text.language import NOT_CHECKED, can_check
from workstation.text.questions import Question, parse_question
from workstation.text.sentences import Sentence, context_of, date_of, sentences_in
from workstation.text.times import Time, find_times, without_times, years_in
from workstation.text.words import stems_of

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
class Decision:
    verdict: Verdict
    evidence: tuple[Evidence, ...] = ()
    """With "not_found", the quotation that came closest."""
    certainty: Certainty | None = None
    supporting: int = 0
    """Independent origins."""
    contradicting: int = 0
    notes: tuple[str, ...] = ()


def rule_on(claim: str, passages: Sequence[Passage], context: Context) -> Decision:
    asked, languages = parse_question(claim), context.scorers.languages
    nominees = _nominees(asked, passages, context)
    readable = [one for one in nominees if can_check(one.passage.text, languages)]
    if not readable or not can_check(claim, languages):
        closest = tuple(replace(one.evidence, stance="neutral") for one in nominees[:1])
        return Decision("not_found", closest, notes=(NOT_CHECKED,) if nominees else ())
    read = []
    for one in readable:
        # A rule never says when it held, so the claim's period is left to the documents' dates.
        wording = without_times(claim) if _dated_by_document(asked, one.evidence, context) else claim
        ruling = context.judge.rule(wording, _premise(asked, one))
        read.append((replace(one.evidence, stance=ruling.stance), ruling))
    return _decision(asked, read, context)


def _nominees(claim: Question, passages: Sequence[Passage], context: Context) -> list[Sentence]:
    """The most relevant sentences. The first passages offer more of theirs, since a denial may share no word."""
    found = [one for n, passage in enumerate(passages) for one in _sentences(claim, passage)[: 8 if n < 2 else 2]]
    scores = context.scorers.rerank(claim.whole, [one.in_context for one in found])
    kept: list[Sentence] = []
    for score, one in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0]):
        beside = sum(other.passage.id == one.passage.id for other in kept)
        room = FROM_THE_BEST if not kept or one.passage.id == kept[0].passage.id else 1
        if score >= max(scores) - RELEVANCE_WINDOW and beside < room:
            kept.append(one)
    return kept[: context.settings.max_pairs]


def _sentences(claim: Question, passage: Passage) -> list[Sentence]:
    """Those that share most with the claim first."""
    found = sorted(sentences_in(passage), key=lambda one: -len(claim.words & stems_of(one.text)))
    found = [one for one in found if one.text != passage.document.meta.title] or found
    return [one for one in found if passage.role != "table" or _is_named(claim, one.evidence.quote)]


def _is_named(claim: Question, row: str) -> bool:
    """A row is about its label, so another row's figure contradicts nothing."""
    labels = [stems_of(value) for _, value in split_row(row) if re.search(r"[^\W\d]{2}", value)]
    return not labels or any(len(label & claim.words) > len(label) / 2 for label in labels)


def _premise(claim: Question, sentence: Sentence) -> str:
    if sentence.passage.role != "table":
        return sentence.in_context
    # The other years' columns would read as contradictions.
    years, cells = years_in(claim.whole), split_row(sentence.evidence.quote)
    kept = [cell for cell in cells if not (years and years_in(cell[0]) and not years & years_in(cell[0]))]
    return f"{context_of(sentence.passage)}. {'; '.join(': '.join(filter(None, cell)) for cell in kept)}"


def _dated_by_document(claim: Question, evidence: Evidence, context: Context) -> bool:
    document = evidence.passage.document
    versioned = document.id in context.successors or any(
        successor.document_id == document.id for successor in context.successors.values()
    )
    return bool(claim.times) and versioned and not find_times(evidence.quote)


def _decision(claim: Question, read: list[tuple[Evidence, Ruling]], context: Context) -> Decision:
    taken = [(one, reading) for one, reading in read if one.stance != "neutral"]
    documents = [one.passage.document for one, _ in taken]
    time = next((one for one in reversed(claim.times) if one.year), None)
    current = [pair for pair in taken if _held(pair[0].passage.document, time, documents, context)] or taken
    if not current:
        return Decision("not_found", (read[0][0],))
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
    return Decision(verdict, evidence, certainty, count_origins(sides[0]), count_origins(sides[1]), tuple(notes))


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
