"""Survey a subject, or one document: gather what the sources say, along the dimensions that fit it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workstation.core.claims import Assessment, Claim, Finding
from workstation.evidence.names import names_in
from workstation.evidence.reading import read_statements
from workstation.evidence.reconcile import reconcile
from workstation.evidence.words import content_words
from workstation.research.dimensions import DIMENSIONS, dimension_of
from workstation.research.inquiry import Inquiry
from workstation.research.leads import COMMON_NAME
from workstation.research.plan import Query
from workstation.research.question import Question
from workstation.research.search import relevance_text, wording
from workstation.research.track import Conclusion, Part, Track

STATEMENTS_A_SEARCH = 30
UNEXPLAINED_NAMES = 3
# About three minutes' reading. A deep run may say twice as much.
REPORT_WORDS = 700
# Statements nearer than this in the embedder's space say the same thing.
SAME_POINT = 0.82
# How much a statement loses for being like one already chosen, and for each one chosen from its document.
LIKENESS_COST = 0.35
CROWDING_COST = 0.04
WEAKEST_STATEMENT = 0.25


def queries(inquiry: Inquiry, track: Track) -> Iterator[list[Query]]:
    within = track.scope.documents if track.scope.strict else ()
    # The vectors that shift every query after the first are made from what was read.
    private = track.topic.private or (inquiry.private and bool(inquiry.gains))
    if not track.sent:
        name = track.topic.label if track.topic.author == "evidence" else ""
        yield [Query(wording(track), track.id, "follow" if name else "ask", private, within, name)]
    elif track.growing and not track.topic.parent:
        newest = [name for claim in track.assessment.claims[-6:] for name in names_in(claim.text)]
        yield [Query(f"{wording(track)} {' '.join(dict.fromkeys(newest[:6]))}", track.id, "expand", private, within)]


def read(inquiry: Inquiry, track: Track) -> None:
    """All the topics of a survey feed one pool of statements, which its root holds."""
    root = _root(inquiry, track)
    passages = [passage for passage in track.unread if track is root or passage.id not in root.read]
    root.read.update(passage.id for passage in passages)
    subject = relevance_text(inquiry, track)
    key = ("statements", subject, [passage.id for passage in passages])
    found = inquiry.journal.once(
        key, list[Finding], lambda: read_statements(subject, passages, inquiry.scorers, limit=STATEMENTS_A_SEARCH)
    )
    before = {claim.text for claim in root.assessment.claims}
    root.findings += found
    if track is not root:
        track.findings += found
    root.assessment = reconcile(root.question.text, _choose(inquiry, root), inquiry.context())
    track.growing = len({claim.text for claim in root.assessment.claims} - before) >= 3


def replan(inquiry: Inquiry, track: Track) -> None:
    root = _root(inquiry, track)
    if track is not root:
        _share_out(root, track)
    elif (
        track.assessment.claims
        and not any(child.topic.author == "planner" for child in inquiry.children(track))
        and len(inquiry.gains) <= track.topic.uses
    ):
        for dimension in DIMENSIONS:
            subject = f"{track.question.text.rstrip('?. ')}: {dimension.terms}"
            child = inquiry.add(
                Question(subject, track.question.names), track, "survey", label=dimension.title, scope=track.scope
            )
            _share_out(root, child)
        for name in _unexplained(inquiry, track) if inquiry.settings.follow_leads and not track.scope.strict else ():
            asked = Question(f"{name}: {track.question.text}", ((0, len(name)),))
            inquiry.add(asked, track, "survey", author="evidence", private=True, label=name)


def conclude(inquiry: Inquiry, track: Track) -> Conclusion | None:
    claims = track.assessment.claims
    if not claims:
        return None
    parts = [
        Part(track.id, one.title, _in_order([claim for claim in claims if dimension_of(claim) is one]))
        for one in DIMENSIONS
    ]
    parts = [part for part in parts if part.claims]
    parts[0] = replace(parts[0], conflicts=track.assessment.conflicts)
    return Conclusion(None, max(claim.strength for claim in claims), tuple(parts))


def dimensions_covered(inquiry: Inquiry, track: Track) -> float:
    """The share of the dimensions that have findings, among those that have not been searched for in vain."""
    covered = {dimension_of(claim).title for claim in track.assessment.claims}
    unfit = {one.topic.label for one in inquiry.tracks.values() if one.topic.parent == track.id and one.sent} - covered
    return len(covered) / max(len({one.title for one in DIMENSIONS} - unfit), 1)


def _root(inquiry: Inquiry, track: Track) -> Track:
    parent = inquiry.tracks.get(str(track.topic.parent))
    return parent if parent and parent.topic.operation == "survey" and track.topic.author != "user" else track


def _share_out(root: Track, track: Track) -> None:
    """Gives a topic of the survey those of the root's claims that are its own."""
    found = {finding.evidence.quote for finding in track.findings}
    claims = root.assessment.claims
    if track.topic.author == "planner":
        own = [claim for claim in claims if dimension_of(claim).title == track.topic.label]
    else:
        own = [
            claim
            for claim in claims
            if claim.evidence[0].quote in found or (track.topic.label and track.topic.label in claim.text)
        ]
    track.assessment = Assessment(tuple(own))
    if track.sent and not own:
        track.update(status="irrelevant")


def _choose(inquiry: Inquiry, root: Track) -> list[Finding]:
    """The strongest statements that do not repeat each other, up to the length of a report."""
    pool = [
        one
        for one in root.findings
        if one.strength >= WEAKEST_STATEMENT and one.evidence.passage.document.id not in inquiry.excluded
    ]
    vectors = inquiry.embed([finding.evidence.quote for finding in pool])
    merit = np.array([one.strength - 0.25 * (one.evidence.passage.document.id in inquiry.successors) for one in pool])
    likeness, crowd = np.zeros(len(pool)), Counter[str]()
    chosen: list[int] = []
    words = REPORT_WORDS * (2 if inquiry.depth == "deep" else 1)
    while words > 0 and (left := [n for n in range(len(pool)) if likeness[n] < SAME_POINT]):
        best = max(
            left,
            key=lambda n: (
                merit[n] - LIKENESS_COST * likeness[n] - CROWDING_COST * crowd[pool[n].evidence.passage.document.id]
            ),
        )
        chosen.append(best)
        words -= len(pool[best].evidence.quote.split())
        crowd[pool[best].evidence.passage.document.id] += 1
        likeness = np.maximum(likeness, vectors @ vectors[best])
    # What repeats a chosen statement is kept for reconciling, as it may be a second origin.
    repeats = [n for n in range(len(pool)) if n not in chosen and likeness[n] >= 0.92]
    return [pool[n] for n in chosen + repeats]


def _in_order(claims: list[Claim]) -> tuple[Claim, ...]:
    """The strongest document first, and its statements as it has them."""
    order = list(
        dict.fromkeys(claim.evidence[0].passage.document.id for claim in sorted(claims, key=lambda one: -one.strength))
    )
    return tuple(
        sorted(claims, key=lambda one: (order.index(one.evidence[0].passage.document.id), one.evidence[0].start))
    )


def _unexplained(inquiry: Inquiry, track: Track) -> list[str]:
    """Names that the best statements mention once, and that other documents say more about."""
    claims = sorted(track.assessment.claims, key=lambda claim: -claim.strength)
    mentions = Counter(name for claim in claims for name in set(names_in(claim.evidence[0].quote)))
    is_thing = re.compile(r"(?=.*[A-Z]).{4,40}")
    new = (
        name
        for name, count in mentions.items()
        if count == 1 and is_thing.fullmatch(name) and not set(content_words(name)) & track.question.words
    )
    common = min(COMMON_NAME, max(inquiry.shelf.size() / 6, 3))
    return [name for name in list(new)[:20] if 2 <= inquiry.shelf.count(name) <= common][:UNEXPLAINED_NAMES]
