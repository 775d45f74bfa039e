"""Checks a claim against a body of documents. It is supported only if each of its assertions is."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from workstation.core.claims import CERTAINTY_VALUE, Certainty, Evidence, Verdict
from workstation.core.documents import Document, Hit, Passage
from workstation.evidence.context import Context
from workstation.evidence.succession import find_successors
from workstation.evidence.timeline import held_then, line_of
from workstation.evidence.verdicts import Assertion, rule_on
from workstation.research.narrowing import rank
from workstation.research.subjects import Subject, subject_in
from workstation.runs.budget import Usage
from workstation.runs.numbering import number_sources
from workstation.runs.result import Source, evidence_json
from workstation.sources.shelf import Shelf
from workstation.text.clauses import Clause, clauses_of
from workstation.text.questions import parse_question

SEARCHED = 12
PER_VERSION = 2
# The claim's verdict is the first of these that one of its assertions has.
WORST_FIRST: tuple[Verdict, ...] = ("contradicted", "disputed", "not_found", "supported")

LeaveOut = Callable[[Document], bool]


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
    parts: tuple[Assertion, ...] = ()
    """Each thing that the claim asserts, with a verdict of its own."""
    span: tuple[int, int] | None = None
    """Where a draft's text has the sentence."""

    def to_json(self) -> dict[str, Any]:
        return {
            "claim": self.claim,
            "verdict": self.verdict,
            "certainty": self.certainty,
            "origins": {"supporting": self.supporting, "contradicting": self.contradicting},
            "evidence": [evidence_json(self.sources, evidence) for evidence in self.evidence],
            "parts": [
                {
                    "text": part.words,
                    "verdict": part.verdict,
                    "correction": part.correction and dict(zip(("claim", "source"), part.correction, strict=True)),
                    "evidence": [evidence_json(self.sources, evidence) for evidence in part.evidence],
                }
                for part in self.parts
            ],
            "notes": list(self.notes),
            "sources": [source.to_json() for source in self.sources],
            "usage": asdict(self.usage),
        }


def check_claim(
    claim: str, shelf: Shelf, context: Context, *, leave_out: LeaveOut = lambda _: False, heading: str = ""
) -> Check:
    """`heading` is what a draft has it under. The caller counts the time and the language model."""
    passages: list[Passage] = []
    queries, passages_of = 0, cache(shelf.passages)

    def judged(clause: Clause) -> Assertion:
        nonlocal context, queries
        subject = subject_in((clause.statement, claim, heading), shelf)
        hits, context, sent = _search(clause.statement, subject, context, leave_out)
        passages.extend(hit.passage for hit in hits)
        queries += sent
        ranked = [(one.sentence, one.merit) for one in rank(clause.statement, hits, context.scorers, passages_of)]
        return replace(rule_on(clause.statement, ranked, context), words=clause.words)

    parts = [judged(clause) for clause in clauses_of(claim)]
    # A clause may have lost, with its neighbours, what it needs to be understood.
    doubted = [part for part in parts if part.verdict != "supported"]
    if len(parts) > 1 and doubted and all(part.certainty in (None, "low") and not part.supporting for part in doubted):
        parts = [whole] if (whole := judged(Clause(claim, claim))).verdict == "supported" else parts
    verdict = next(one for one in WORST_FIRST if any(part.verdict == one for part in parts))
    deciding = [part for part in parts if part.verdict == verdict]
    evidence = tuple(dict.fromkeys(one for part in (*deciding, *parts) for one in part.evidence))
    return Check(
        claim,
        verdict,
        _certainty(verdict, deciding),
        evidence,
        min(part.supporting for part in parts),
        max(part.contradicting for part in parts),
        tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        number_sources([*(one.passage for one in evidence), *passages], evidence, context.successors),
        Usage(cycles=1, queries=queries),
        tuple(parts),
    )


def _search(statement: str, subject: Subject, context: Context, leave_out: LeaveOut) -> tuple[list[Hit], Context, int]:
    """The best hits first, with those in the versions that held; the context with their successors; the queries."""
    shelf, is_out = subject.shelf, cache(lambda one: leave_out(one) or subject.excludes(one))
    best = [hit.passage for hit in shelf.search(statement, limit=SEARCHED)]
    is_crowded = bool(subject.documents) and any(is_out(passage.document) for passage in best)
    if is_crowded:
        best += [hit.passage for hit in shelf.search(statement, documents=subject.documents, limit=SEARCHED // 2)]
    found = [passage for passage in dict.fromkeys(best) if not is_out(passage.document)]
    documents = list(dict.fromkeys(passage.document for passage in found))
    context = replace(context, successors={**context.successors, **find_successors(documents, shelf)})
    then, unread = parse_question(statement).then, list[Document]()
    for ids in dict.fromkeys(tuple(sorted(line_of(one.id, context))) for one in documents):
        line = [shelf.document(one) for one in ids]
        unread += [one for one in line if one not in documents and held_then(one, then, line, context)]
    for document in (one for one in unread if not leave_out(one)):
        found += [hit.passage for hit in shelf.search(statement, documents=[document.id], limit=PER_VERSION)]
    hits = map(Hit, found, context.scorers.rerank(statement, [passage.in_context for passage in found]))
    return sorted(hits, key=lambda hit: -hit.score), context, 1 + is_crowded + len(unread)


def _certainty(verdict: Verdict, deciding: Sequence[Assertion]) -> Certainty | None:
    """One sure contradiction is enough, and support is as sure as its weakest part."""
    labels = sorted((part.certainty for part in deciding if part.certainty), key=CERTAINTY_VALUE.__getitem__)
    return labels[-1 if verdict == "contradicted" else 0] if labels else None
