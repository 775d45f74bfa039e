"""Checks one claim, or each sentence of a draft, against a body of documents."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from ingest.document import Document as Draft
from ingest.sentences import split_sentences
from workstation.core.claims import Certainty, Evidence, Verdict
from workstation.core.documents import Document, Passage
from workstation.evidence.context import Context
from workstation.evidence.succession import find_successors
from workstation.evidence.timeline import successors_of
from workstation.evidence.verdicts import rule_on
from workstation.runs.budget import Usage
from workstation.runs.numbering import number_sources
from workstation.runs.result import Source, evidence_json
from workstation.sources.shelf import Shelf
from workstation.text.names import names_in
from workstation.text.words import content_words

SEARCHED = 14
READ = 8
# Fewer content words than this make a greeting or a label, not a claim.
SHORTEST_CLAIM = 3

_PRONOUN = re.compile(r"^(?:(It|He|She|They)|Its|His|Her|Their)\b(?! (?:is|was) \w+ (?:that|to)\b)")


@dataclass(frozen=True, slots=True)
class Check:
    claim: str
    verdict: Verdict
    certainty: Certainty | None
    evidence: tuple[Evidence, ...]
    """For and against. With "not_found", the quotation that came closest."""
    supporting: int
    """Independent origins."""
    contradicting: int
    notes: tuple[str, ...]
    sources: tuple[Source, ...]
    usage: Usage

    def to_json(self) -> dict[str, Any]:
        return {
            "claim": self.claim,
            "verdict": self.verdict,
            "certainty": self.certainty,
            "origins": {"supporting": self.supporting, "contradicting": self.contradicting},
            "evidence": [evidence_json(self.sources, evidence) for evidence in self.evidence],
            "notes": list(self.notes),
            "sources": [source.to_json() for source in self.sources],
            "usage": asdict(self.usage),
        }


def check_claim(
    claim: str, shelf: Shelf, context: Context, *, leave_out: Callable[[Document], bool] = lambda _: False
) -> Check:
    """The usage leaves out the language model, which the caller counts."""
    started = time.monotonic()
    found = [hit.passage for hit in shelf.search(claim, limit=SEARCHED) if not leave_out(hit.passage.document)]
    passages = _most_relevant(claim, found, context)
    documents = list({passage.document.id: passage.document for passage in passages}.values())
    context = replace(context, successors=find_successors(documents, shelf))
    newer = {one.document_id for document in documents for one in successors_of(document, context)}
    unread = sorted(filter(None, newer - {document.id for document in documents}))
    for document_id in unread:
        hits = shelf.search(claim, documents=[document_id], limit=2)
        passages += [hit.passage for hit in hits if not leave_out(hit.passage.document)]
    ruling = rule_on(claim, passages, context)
    quoted = [evidence.passage for evidence in ruling.evidence]
    sources = number_sources([*quoted, *passages], ruling.evidence, context.successors)
    usage = Usage(cycles=1, queries=1 + len(unread), seconds=round(time.monotonic() - started, 2))
    origins = ruling.supporting, ruling.contradicting
    return Check(claim, ruling.verdict, ruling.certainty, ruling.evidence, *origins, ruling.notes, sources, usage)


def _most_relevant(claim: str, passages: list[Passage], context: Context) -> list[Passage]:
    if len(passages) <= READ:
        return passages
    scores = context.scorers.rerank(claim, [passage.in_context for passage in passages])
    return [passage for _, passage in sorted(zip(scores, passages, strict=True), key=lambda one: -one[0])][:READ]


def claims_in(draft: Draft) -> Iterator[str]:
    """The sentences and rows that assert something. An opening "It" or "She" becomes the name last met."""
    for passage in draft.passages:
        if passage.role not in ("body", "table"):
            continue
        subject = None
        for start, end in split_sentences(passage.text):
            sentence = " ".join(passage.text[start:end].lstrip("-*• ").split())
            is_heading = sentence in (draft.meta.title, *passage.place.headings) and not sentence.endswith(".")
            if subject and (pronoun := _PRONOUN.match(sentence)):
                sentence = subject + ("" if pronoun[1] else "'s") + sentence[pronoun.end() :]
            subject = next(iter(names_in(sentence)), None)
            if not is_heading and not sentence.endswith(("?", ":")) and len(content_words(sentence)) >= SHORTEST_CLAIM:
                yield sentence
