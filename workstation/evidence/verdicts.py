"""What the sources say for and against one assertion. Each document is heard alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ingest.rows import split_row
from workstation.core.claims import Certainty, Evidence, Verdict
from workstation.core.documents import Document
from workstation.evidence.certainty import label_of
from workstation.evidence.context import Context
from workstation.evidence.grounds import Merited, grounds_for
from workstation.evidence.origins import count_origins, with_origins
from workstation.evidence.timeline import held_then, is_versioned, successors_of
from workstation.roles.built_in.judge import BuiltInJudge
from workstation.roles.protocols import Ruling
from workstation.text.language import NOT_CHECKED, can_check
from workstation.text.questions import Question, parse_question
from workstation.text.sentences import Sentence, in_order
from workstation.text.times import find_times, without_times
from workstation.text.words import stems_of

# A document whose best sentence is this far below the best of all, in merit, is about something else.
WINDOW = 0.3
# A sentence in the claim's very words has more merit than this, and must not shut out one that says the opposite.
TOP_MERIT = 0.8
MOST_DOCUMENTS, MOST_OUTDATED = 4, 2
# Against a document that supports the assertion, a contradiction must be this sure before it is "disputed".
DISPUTING = 0.7


@dataclass(frozen=True, slots=True)
class Assertion:
    """One thing that a claim asserts, and what became of it."""

    words: str
    """As the claim has them."""
    verdict: Verdict
    evidence: tuple[Evidence, ...] = ()
    """With "not_found", the quotation that came closest."""
    certainty: Certainty | None = None
    supporting: int = 0
    """Independent origins."""
    contradicting: int = 0
    correction: tuple[str, str] | None = None
    """A figure or date of the claim's that is wrong, and the source's own."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Heard:
    document: Document
    ruling: Ruling
    evidence: tuple[Evidence, ...]


def rule_on(statement: str, ranked: Sequence[Merited], context: Context) -> Assertion:
    """`ranked` is the sentences that a search found, the best first."""
    asked, languages = parse_question(statement), context.scorers.languages
    ranked = [one for one in ranked if _may_speak(asked, one[0])]
    readable = [one for one in ranked if can_check(one[0].passage.text, languages)]
    if not readable or not can_check(statement, languages):
        closest = tuple(replace(sentence.evidence, stance="neutral") for sentence, _ in ranked[:1])
        return Assertion(statement, "not_found", closest, notes=(NOT_CHECKED,) if ranked else ())
    heard: list[_Heard] = []
    for sentences in _by_document(asked, readable, context):
        # A rule never says when it held, so the period is left to the documents' dates.
        is_standing = is_versioned(sentences[0].document, context) and not find_times(sentences[0].evidence.quote)
        wording = without_times(statement) if is_standing else statement
        # A language model is slow. After the first document, it is asked only about one that seems to differ.
        ruling = BuiltInJudge(context.scorers).verify(wording, sentences) if heard else None
        if not ruling or ruling.stance not in ("neutral", heard[0].ruling.stance):
            ruling = context.judge.verify(wording, sentences)
        heard.append(_Heard(sentences[0].document, ruling, _quoted(ruling, sentences)))
    return _decision(asked, heard, context)


def _may_speak(claim: Question, sentence: Sentence) -> bool:
    """A title asserts nothing. A row is about its label, so another row's figure contradicts nothing."""
    if sentence.passage.role != "table":
        return sentence.text != sentence.document.meta.title or sentence.text.endswith(".")
    labels = [stems_of(value) for _, value in split_row(sentence.evidence.quote) if re.search(r"[^\W\d]{2}", value)]
    return not labels or any(len(label & claim.words) > len(label) / 2 for label in labels)


def _by_document(claim: Question, ranked: Sequence[Merited], context: Context) -> Iterator[list[Sentence]]:
    least = min(ranked[0][1], TOP_MERIT) - WINDOW
    documents = list(dict.fromkeys(one.document for one, merit in ranked if merit >= least))
    held = [one for one in documents if held_then(one, claim.then, documents, context)]
    for document in held[:MOST_DOCUMENTS] + [one for one in documents if one not in held][:MOST_OUTDATED]:
        yield grounds_for(claim.whole, [one for one in ranked if one[0].document == document], context.scorers)


def _quoted(ruling: Ruling, sentences: Sequence[Sentence]) -> tuple[Evidence, ...]:
    """An item of a list says nothing without the clause that introduces it."""
    picked = in_order([sentences[n] for n in ruling.ids or (0,)])
    spans = (span for one in picked for span in (one.lead_in, one.evidence) if span)
    return tuple(dict.fromkeys(replace(span, stance=ruling.stance) for span in spans))


def _decision(claim: Question, heard: Sequence[_Heard], context: Context) -> Assertion:
    taken = [one for one in heard if one.ruling.stance != "neutral"]
    documents = [one.document for one in taken]
    current = [one for one in taken if held_then(one.document, claim.then, documents, context)] or taken
    if not current:
        return Assertion(claim.whole, "not_found", heard[0].evidence)
    backers = [one for one in current if one.ruling.stance == "supports"]
    opponents = [one for one in current if one not in backers and (not backers or one.ruling.contradicts >= DISPUTING)]
    verdict: Verdict = "disputed" if backers and opponents else "supported" if backers else "contradicted"
    chances = [one.ruling.supports for one in backers] or [one.ruling.contradicts for one in opponents]
    chance = 0.0 if verdict == "disputed" else max(chances)
    sides = [
        with_origins([span for one in side for span in one.evidence], context.text_of) for side in (backers, opponents)
    ]
    past = [span for one in taken if one not in current for span in one.evidence]
    return Assertion(
        claim.whole,
        verdict,
        (*sides[0], *sides[1], *past),
        label_of(chance),
        count_origins(sides[0]),
        count_origins(sides[1]),
        next(filter(None, (one.ruling.correction for one in opponents)), None),
        tuple(dict.fromkeys(filter(None, (_replaced(one, context) for one in documents)))),
    )


def _replaced(document: Document, context: Context) -> str | None:
    successor = next(successors_of(document, context), None)
    return f"{document.name} is superseded: {successor.reason}." if successor else None
