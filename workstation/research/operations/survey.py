"""Survey a subject, or one document: gather what the sources say, along the dimensions that fit it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from workstation.core.claims import Assessment, Claim
from workstation.evidence.names import names_in
from workstation.evidence.reconcile import reconcile
from workstation.evidence.words import content_words, is_ordinary
from workstation.research.dimensions import DIMENSIONS, dimension_of
from workstation.research.inquiry import Inquiry
from workstation.research.leads import COMMON_NAME
from workstation.research.plan import Move, Query
from workstation.research.question import Question
from workstation.research.statements import choose, key_openings, other_words, statements_in, subject_names, subject_of
from workstation.research.track import Conclusion, Part, Track

UNEXPLAINED_NAMES = 3
# A search that brings fewer new statements than this into the report has run dry.
STILL_GROWING = 4


def queries(inquiry: Inquiry, track: Track) -> Iterator[list[Query]]:
    root = _root(inquiry, track)
    subject = subject_of(inquiry, root)

    def query(text: str, move: Move, phrase: str = "") -> Query:
        # The vectors that shift every query after the first are made from what was read.
        private = track.topic.private or (inquiry.private and bool(inquiry.gains or phrase))
        return Query(text, track.id, move, private, track.scope.documents if track.scope.strict else (), phrase)

    if track is root and not track.sent:
        yield [
            query(subject, "ask"),
            *(query(subject, "narrow", name) for name in subject_names(inquiry, root)[:2]),
            *(query(wording, "expand") for wording in other_words(inquiry, root)[:3]),
        ]
    elif track is root and track.growing:
        newest = [name for claim in track.assessment.claims[-6:] for name in names_in(claim.evidence[0].quote)]
        yield [query(f"{subject} {' '.join(dict.fromkeys(newest[:4]))}", "expand")]
    elif not track.sent and root.assessment.claims:
        is_lead = track.topic.author == "evidence"
        yield [query(subject, "follow", track.topic.label) if is_lead else query(track.topic.text, "ask")]


def read(inquiry: Inquiry, track: Track) -> None:
    """All the topics of a survey feed one pool of statements, which its root holds."""
    root = _root(inquiry, track)
    found = statements_in([passage for passage in track.unread if track is root or passage.id not in root.read])
    before = {claim.text for claim in root.assessment.claims}
    root.findings += found
    if track is not root:
        track.findings += found
        root.read |= track.read
        root.hits = track.hits | root.hits
    openings = key_openings(inquiry, root)
    root.findings += statements_in([passage for passage in openings if passage.id not in root.read])
    root.openings |= {passage.id for passage in openings}
    root.read |= root.openings
    root.assessment = reconcile(root.question.text, choose(inquiry, root), inquiry.context())
    track.growing = track is root and len({claim.text for claim in root.assessment.claims} - before) >= STILL_GROWING


def replan(inquiry: Inquiry, track: Track) -> None:
    root = _root(inquiry, track)
    if track is not root:
        _share_out(root, track)
    elif track.topic.uses == 1 and not any(one.topic.author == "evidence" for one in inquiry.tracks.values()):
        for name in _unexplained(inquiry, track) if inquiry.settings.follow_leads and not track.scope.strict else ():
            inquiry.add(Question(name, ((0, len(name)),)), track, "survey", author="evidence", private=True, label=name)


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
    new = (
        name
        for name, count in mentions.items()
        if count == 1
        and not is_ordinary(name)
        and not name.isupper()
        and not set(content_words(name)) & track.question.words
    )
    common = min(COMMON_NAME, max(inquiry.shelf.size() / 6, 3))
    return [name for name in list(new)[:20] if 2 <= inquiry.shelf.count(name) <= common][:UNEXPLAINED_NAMES]
