"""Which topics come next, with which queries; and how each topic stands afterwards."""

from dataclasses import replace

from workstation.core.claims import Claim
from workstation.evidence.words import STOP_WORDS, plain_words
from workstation.research.inquiry import Inquiry
from workstation.research.metrics import Metrics, measure
from workstation.research.operations import survey, table
from workstation.research.plan import Query, Status
from workstation.research.search import is_repeat
from workstation.research.track import Conclusion, Track

Agenda = list[tuple[Track, list[Query]]]


def next_queries(inquiry: Inquiry, track: Track) -> list[Query]:
    """The built-in queries, with the model's added to them."""
    if track.topic.status == "irrelevant" or (track.closed and not track.suggested):
        return []
    batches = () if track.closed else table.queries(inquiry, track)
    built_in = next(
        (fresh for batch in batches if (fresh := [one for one in batch if not is_repeat(one, track.sent)])), []
    )
    wanted = track.topic.status != "answered" or track.topic.operation == "survey"
    return built_in + [
        one for one in track.suggested if wanted and track.sent and not is_repeat(one, track.sent + built_in)
    ]


def rank_topics(inquiry: Inquiry) -> Agenda:
    """Every topic that has something to try, by falling priority."""
    agenda = [(track, queries) for track in inquiry.tracks.values() if (queries := next_queries(inquiry, track))]
    if len(agenda) < 2:
        return agenda
    vectors = inquiry.embed([track.topic.text for track, _ in agenda], query=True)
    priority = {
        track.id: inquiry.compass.priority(vector, track.topic.uses, favoured=track.topic.favoured)
        for (track, _), vector in zip(agenda, vectors, strict=True)
    }
    return sorted(agenda, key=lambda item: -priority[item[0].id])


def asked(inquiry: Inquiry) -> list[Track]:
    """The user's own questions: the first, and any that were added to it."""
    return [
        track
        for track in inquiry.tracks.values()
        if track.topic.author == "user" and track.topic.status != "irrelevant"
    ]


def conclusions(inquiry: Inquiry) -> list[tuple[Track, Conclusion | None]]:
    return [(track, table.conclude(inquiry, track)) for track in asked(inquiry)]


def claims_in_hand(inquiry: Inquiry) -> list[Claim]:
    return [claim for _, found in conclusions(inquiry) if found for claim in found.claims]


def update_statuses(inquiry: Inquiry) -> None:
    for question, found in conclusions(inquiry):
        used = {part.topic: part for part in found.parts} if found else {}
        branch = [one for one in inquiry.below(question) if one.topic.author != "user"]
        for track in (*reversed(branch), question):
            on_the_way = track.id in used or any(one.id in used for one in inquiry.below(track))
            waiting = any(next_queries(inquiry, one) for one in (track, *inquiry.below(track)))
            own = table.conclude(inquiry, track) if track is not question else found
            answer = own.answer if own else used[track.id].claims[0].answer if track.id in used else None
            status: Status
            if own and track is question and track.topic.operation == "survey" and any(not one.sent for one in branch):
                status = "partial"
            elif (own and (track is question or not found or track.topic.operation == "survey")) or on_the_way:
                status = "answered"
            elif waiting and not (found and all(one.sent for one in (track, *inquiry.below(track)))):
                status = "partial" if track.findings or inquiry.children(track) else "open"
            else:
                status = (
                    "irrelevant"
                    if found
                    else "answered"
                    if track.description and inquiry.children(track)
                    else "no_sources"
                )
            track.topic = replace(track.topic, status=status, answer=answer)


def current_metrics(inquiry: Inquiry, *, for_stopping: bool = False) -> Metrics:
    """For stopping, a claim with one origin counts as corroborated once corroborating it has been tried."""
    root, claims = inquiry.root, claims_in_hand(inquiry)
    covered = survey.dimensions_covered(inquiry, root) if root.topic.operation == "survey" else None
    metrics = measure(inquiry.topics, claims, covered)
    untested = any(
        query.move in ("corroborate", "reconcile")
        for track in inquiry.tracks.values()
        for query in next_queries(inquiry, track)
    )
    return replace(metrics, consensus=1.0) if for_stopping and claims and not untested else metrics


def steer_by_evidence(inquiry: Inquiry, new_claims: list[Claim]) -> str:
    """Brings the gap and the trajectory up to date, and returns the gap in words."""
    compass = inquiry.compass
    compass.explore = max(0.0, 1 - inquiry.budget.cycles / inquiry.budget.limits.cycles)
    waiting = [track for track in inquiry.tracks.values() if not track.topic.settled or track.growing]
    if not waiting:
        compass.gap = None
        return ""
    compass.advance(inquiry.embed([claim.text for claim in new_claims]))
    held = [claim.text for claim in claims_in_hand(inquiry)]
    held = held or [
        one.statement for track in waiting for one in sorted(track.findings, key=lambda one: -one.strength)[:1]
    ]
    topics = inquiry.embed([track.topic.text for track in waiting], query=True)
    compass.find_gap(topics, inquiry.embed(held))
    if compass.gap is None:
        return waiting[0].topic.text
    nearest = waiting[int((topics @ compass.gap).argmax())].topic
    terms = list(dict.fromkeys(word for word in plain_words(nearest.text) if word not in STOP_WORDS))[:12]
    ranked = sorted(
        zip(inquiry.embed(terms, query=True) @ compass.gap if terms else [], terms, strict=True), reverse=True
    )
    name = nearest.label if nearest.operation == "survey" and nearest.label else nearest.text
    return f"{name} ({', '.join(term for _, term in ranked[:3])})"
