"""The research loop, as one stream of events."""

from collections.abc import Generator, Iterator
from typing import Protocol

from workstation.core.claims import Claim
from workstation.research import agenda as topics
from workstation.research.advice import plan_at_the_start, review
from workstation.research.advisor import Advisor
from workstation.research.agenda import Agenda
from workstation.research.commands import take_commands
from workstation.research.events import (
    ClaimFound,
    ConflictFound,
    CycleEnded,
    CycleStarted,
    Event,
    PlanChanged,
    PlanProposed,
    Stopped,
)
from workstation.research.inquiry import Inquiry
from workstation.research.metrics import targets_for
from workstation.research.operations import table
from workstation.research.planner import plan
from workstation.research.search import send, successor_query
from workstation.research.stopping import STOP_WORDS, Standing, StopReason, stop_reason


class Reach(Protocol):
    """How an inquiry gets more onto its shelf from the sources."""

    def gather(self, inquiry: Inquiry, agenda: Agenda) -> Iterator[Event]:
        """Fetches for a cycle's queries, before they are run on the shelf."""

    def last_resort(self, inquiry: Inquiry) -> Generator[Event, None, Agenda]:
        """One more cycle's work, for an inquiry that has run dry."""


def research(inquiry: Inquiry, advisor: Advisor, reach: Reach | None = None) -> Generator[Event, None, Stopped]:
    advisor.warm()
    plan(inquiry, inquiry.text)
    plan_at_the_start(inquiry, advisor)
    yield from inquiry.drain()
    yield PlanChanged(inquiry.topics)
    if inquiry.steering.review_plan:
        inquiry.steering.pause()
        yield PlanProposed()
    told: set[object] = set()
    while True:
        yield from take_commands(inquiry)
        agenda = topics.rank_topics(inquiry)
        if reason := _reason_to_stop(inquiry, agenda):
            may_go_on = reason not in ("user", "budget") and inquiry.budget.left().cycles > 0
            if not (reach and may_go_on and (agenda := (yield from reach.last_resort(inquiry)))):
                break
        agenda = agenda[: inquiry.settings.topics_per_cycle]
        inquiry.budget.cycles += 1
        yield CycleStarted(inquiry.budget.cycles, tuple(track.id for track, _ in agenda))
        queries, known = inquiry.budget.queries, len(inquiry.tracks)
        yield from reach.gather(inquiry, agenda) if reach else ()
        yield from _search_and_read(inquiry, agenda)
        for track in reversed(list(inquiry.tracks.values())):
            if track.topic.status != "irrelevant":
                table.replan(inquiry, track)
        topics.update_statuses(inquiry)
        review(inquiry, advisor)
        claims = _tell_what_is_new(inquiry, told)
        inquiry.gains.append(len(claims) + len(inquiry.tracks) - known)
        gap = topics.steer_by_evidence(inquiry, claims)
        yield from inquiry.drain()
        yield PlanChanged(inquiry.topics)
        yield _summary(inquiry, inquiry.budget.queries - queries, len(claims), gap)
    detail = f"its budget of {inquiry.budget.exhausted()} ran out" if reason == "budget" else STOP_WORDS[reason]
    yield (stopped := Stopped(reason, detail))
    return stopped


def _search_and_read(inquiry: Inquiry, agenda: Agenda) -> Iterator[Event]:
    for track, queries in agenda:
        yield from take_commands(inquiry, between_cycles=False)
        if inquiry.steering.stopping.is_set() or (inquiry.budget.queries and inquiry.budget.exhausted()):
            return
        track.update(uses=track.topic.uses + 1)
        for query in queries[: inquiry.budget.left().queries]:
            send(inquiry, track, query)
        if (newer := successor_query(inquiry, track)) and inquiry.budget.left().queries:
            send(inquiry, track, newer)
        yield from inquiry.drain()
        table.read(inquiry, track)


def _tell_what_is_new(inquiry: Inquiry, told: set[object]) -> list[Claim]:
    new = []
    for _, found in topics.conclusions(inquiry):
        for part in found.parts if found else ():
            for claim in part.claims:
                if (claim.text, claim.answer) not in told:
                    told.add((claim.text, claim.answer))
                    inquiry.used.update(evidence.passage.document.id for evidence in claim.evidence[:1])
                    inquiry.emit(ClaimFound(part.topic, claim))
                    new.append(claim)
            for conflict in part.conflicts:
                if (sides := frozenset(side.statement for side in conflict.sides)) not in told:
                    told.add(sides)
                    inquiry.emit(ConflictFound(part.topic, conflict))
    inquiry.budget.sources = len(inquiry.used)
    return new


def _reason_to_stop(inquiry: Inquiry, agenda: Agenda) -> StopReason | None:
    settings, budget = inquiry.settings, inquiry.budget
    counted = [topic for topic in inquiry.topics if topic.status != "irrelevant"]
    follows_a_lead = any(query.move == "follow" for _, queries in agenda for query in queries)
    return stop_reason(
        Standing(
            depth=inquiry.depth,
            min_cycles=settings.min_cycles,
            max_cycles=budget.limits.cycles,
            min_gain=settings.min_gain,
            gains=tuple(inquiry.gains),
            claims=len(topics.claims_in_hand(inquiry)),
            targets_met=topics.current_metrics(inquiry, for_stopping=True).meet(targets_for(settings)),
            answered_share=sum(topic.status == "answered" for topic in counted) / len(counted),
            untried=follows_a_lead
            or any(not track.sent or (track.growing and track.topic.operation == "collect") for track, _ in agenda),
            queries_left=bool(agenda),
            out_of_budget=bool(budget.cycles and budget.exhausted()),
            wrap_up=inquiry.steering.stopping.is_set(),
        )
    )


def _summary(inquiry: Inquiry, queries: int, claims: int, gap: str) -> CycleEnded:
    budget, statuses = inquiry.budget, [topic.status for topic in inquiry.topics if topic.status != "irrelevant"]
    summary = (
        f"{queries} {'query' if queries == 1 else 'queries'}, {claims} new claim{'s' * (claims != 1)}, "
        f"{statuses.count('answered')} of {len(statuses)} topic{'s' * (len(statuses) != 1)} answered"
    )
    metrics = topics.current_metrics(inquiry)
    return CycleEnded(budget.cycles, summary, metrics, statuses.count("no_sources"), gap, budget.limits, budget.left())
