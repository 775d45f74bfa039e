"""Collect every item of a kind, and keep searching until the list stops growing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workstation.core.claims import Assessment, Claim, Evidence, Finding
from workstation.core.documents import Document
from workstation.evidence.names import same_name
from workstation.evidence.reconcile import reconcile
from workstation.evidence.statements import units
from workstation.evidence.words import plain_words
from workstation.research.inquiry import Inquiry
from workstation.research.items import find_items, key_phrases
from workstation.research.plan import Query
from workstation.research.track import Conclusion, Track

_AUTHORSHIP = re.compile(r"(?i)\b(?:wr[io]t(?:e|ten)|(?:co-?)?author\w*|by|drafted|prepared|sent|send)\b")


def queries(inquiry: Inquiry, track: Track) -> Iterator[list[Query]]:
    text, within = track.wording, track.scope.documents if track.scope.strict else ()
    private = track.topic.private
    if not track.sent:
        phrases = [
            Query(text, track.id, "narrow", private or inquiry.private, within, phrase)
            for phrase in key_phrases(inquiry, track)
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
    track.findings += inquiry.journal.once(key, list[Finding], lambda: find_items(inquiry, track))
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
