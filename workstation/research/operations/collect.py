"""Collect every item of a kind, and keep searching until the list stops growing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workstation.core.claims import Assessment, Claim, Evidence, Finding
from workstation.core.documents import Document, Passage
from workstation.evidence.answers import asked_phrase
from workstation.evidence.names import find_names, same_name
from workstation.evidence.odds import probability
from workstation.evidence.reconcile import reconcile
from workstation.evidence.statements import finding_at, standing_span, units
from workstation.evidence.words import STOP_WORDS, content_words, plain_words
from workstation.research.inquiry import Inquiry, share
from workstation.research.plan import Query
from workstation.research.search import wording
from workstation.research.track import Conclusion, Track

_AUTHORSHIP = re.compile(r"(?i)\b(?:wr[io]t(?:e|ten)|(?:co-?)?author\w*|by|drafted|prepared|sent|send)\b")
_ASKING = re.compile(r"(?i)^(?:list|find|name|show(?: me)?|give(?: me)?|identify|enumerate)\b|\b(?:all|every|each)\b")
# An item is kept if it is this likely, and at least this share as likely as the best.
LIKELY_ITEM = 0.3
_WEIGHTS = {"bias": -3.2, "relevance": 0.22, "coverage": 4.0, "margin": 0.12, "head": 1.2, "read": 1.0}
SENTENCES_A_SEARCH = 24


def queries(inquiry: Inquiry, track: Track) -> Iterator[list[Query]]:
    text, within = wording(track), track.scope.documents if track.scope.strict else ()
    private = track.topic.private
    if not track.sent:
        phrases = [
            Query(text, track.id, "narrow", private or inquiry.private, within, phrase)
            for phrase in _key_phrases(inquiry, track)
        ]
        yield [Query(text, track.id, "ask", private, within), *phrases]
    elif track.growing:
        # More of the same: the items found so far show how the sources word it.
        newest = " ".join(str(claim.answer) for claim in track.assessment.claims[-4:])
        again = [
            replace(query, text=f"{text} {newest}", private=private or inquiry.private)
            for query in track.sent[1:3]
            if query.phrase
        ]
        yield [Query(f"{text} {newest}", track.id, "expand", private or inquiry.private, within), *again]


def read(inquiry: Inquiry, track: Track) -> None:
    before = len(track.assessment.claims)
    if by_author := _by_author(inquiry, track):
        track.assessment, track.closed = Assessment(by_author), True
        return
    key = ("items", track.question.text, [passage.id for passage in track.unread])
    track.findings += inquiry.journal.once(key, list[Finding], lambda: _items(inquiry, track))
    groups: list[list[Finding]] = []
    for finding in track.findings:
        group = next((one for one in groups if same_name(str(one[0].answer), str(finding.answer))), None)
        groups.append([finding]) if group is None else group.append(finding)
    claims = []
    for group in groups:
        group.sort(key=lambda finding: -finding.strength)
        merged = reconcile(
            track.question.text,
            [replace(one, answer=None, strength=max(one.strength, 0.6)) for one in group[:3]],
            inquiry.context(),
        )
        claims += [replace(claim, answer=group[0].answer) for claim in merged.claims[:1]]
    track.assessment = Assessment(tuple(claims))
    track.growing = len(claims) > before


def replan(inquiry: Inquiry, track: Track) -> None:
    """A question that only looked like a list is looked up instead."""
    if track.sent and not track.assessment.claims and not track.unread:
        track.update(operation="look_up")
        track.sent, track.read = [], set()


def conclude(inquiry: Inquiry, track: Track) -> Conclusion | None:
    claims = track.assessment.claims
    if not claims:
        return None
    strength = max(claim.strength for claim in claims)
    return Conclusion(
        "; ".join(str(claim.answer) for claim in claims), strength, (track.part(),), complete=not track.growing
    )


def _key_phrases(inquiry: Inquiry, track: Track) -> list[str]:
    """The question's phrases that the sources use too, and the word for what is wanted. Each hit is a candidate."""
    words = plain_words(_ASKING.sub("", track.question.text))
    pairs = [f"{a} {b}" for a, b in zip(words, words[1:], strict=False) if not {a, b} & STOP_WORDS]
    wanted = [word for word in words if word not in STOP_WORDS and word.endswith("s")]
    common = max(inquiry.shelf.size() / 2, 10)
    return [phrase for phrase in (*pairs, *wanted) if 0 < inquiry.shelf.count(phrase) <= common][:2]


def _by_author(inquiry: Inquiry, track: Track) -> tuple[Claim, ...]:
    """A list of documents by their author comes from the catalogue, which is complete, and not from a search."""
    if not _AUTHORSHIP.search(track.question.masked):
        return ()
    for name in track.question.named:
        surname = plain_words(name)[-1]
        written = [
            document
            for document in inquiry.shelf.named(surname, limit=inquiry.shelf.size())
            if document.id not in inquiry.excluded and any(same_name(name, author) for author in document.meta.authors)
        ]
        if claims := [
            claim
            for document in sorted(written, key=lambda one: one.location)
            if (claim := _byline(inquiry, document, surname))
        ]:
            return tuple(claims)
    return ()


def _byline(inquiry: Inquiry, document: Document, surname: str) -> Claim | None:
    passages = inquiry.shelf.passages(document.id)
    spans = ((passage, span) for passage in passages for span in units(passage))
    named = next(((passage, (a, b)) for passage, (a, b) in spans if surname in plain_words(passage.text[a:b])), None)
    opening = next(((passage, span) for passage in passages for span in units(passage)), None)
    if not (found := named or opening):
        return None
    passage, (start, end) = found
    evidence = Evidence(passage, passage.start + start, passage.start + end)
    notes = () if named else ("The author is given by the file's properties, not by its text.",)
    text = f"{document.meta.title}, by {', '.join(document.meta.authors)}"
    return Claim(
        text, (evidence,), document.meta.title, certainty="high" if named else "medium", strength=0.95, notes=notes
    )


def _items(inquiry: Inquiry, track: Track) -> list[Finding]:
    question = track.question.text
    weights = inquiry.weights(_ASKING.sub("", question))
    heads = set(
        content_words(" ".join(word for word in plain_words(track.question.masked) if word.endswith("s")))
    ) or set(content_words(" ".join(asked_phrase(question))))
    sentences: list[tuple[float, Passage, int, int]] = []
    for passage in track.unread:
        for span in units(passage):
            start, end = standing_span(passage, *span)
            words = set(content_words(passage.text[start:end])) | (
                set(content_words(passage.caption)) if passage.role == "table" else set()
            )
            if coverage := share(weights, words):
                sentences.append((coverage, passage, start, end))
    sentences = sorted(sentences, key=lambda one: -one[0])[:SENTENCES_A_SEARCH]
    texts = [passage.text[start:end] for _, passage, start, end in sentences]
    relevance, readings = inquiry.scorers.rerank(question, texts), inquiry.scorers.read(question, texts)
    findings = []
    for (coverage, passage, start, end), text, score, spans in zip(sentences, texts, relevance, readings, strict=True):
        names = [(a, b) for a, b in find_names(text) if not set(content_words(text[a:b])) <= track.question.words]
        chosen = next(
            (
                (span, [one for one in names if one[0] < span.end and span.start < one[1]])
                for span in spans
                if any(a < span.end and span.start < b for a, b in names)
            ),
            None,
        )
        margin = chosen[0].margin if chosen else spans[0].margin if spans else -15
        features = {
            "relevance": score + 5,
            "coverage": coverage,
            "margin": margin,
            "head": bool(heads & set(content_words(text))),
            "read": bool(chosen),
        }
        strength = probability(_WEIGHTS, features)
        items = chosen[1] if chosen else [(span.start, span.end) for span in spans[:1] if span.margin > 0]
        if strength >= LIKELY_ITEM:
            findings += [
                finding_at(passage, passage.start + start, passage.start + end, answer=text[a:b], strength=strength)
                for a, b in items
            ]
    return findings
