"""Brings what the sources beyond the library have to the main inquiry. Evidence flows in; no word flows out unasked."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace

from workstation.core.errors import Cancelled
from workstation.evidence.reconcile import reconcile
from workstation.research.agenda import Agenda
from workstation.research.budget import REPORT_SHARE
from workstation.research.commands import added_topics, take_commands
from workstation.research.events import ApprovalNeeded, Event, Notice, Searched
from workstation.research.inquiry import Inquiry
from workstation.research.operations import table
from workstation.research.outside_approval import approval, worth_asking
from workstation.research.outside_inquiry import Outside
from workstation.research.outside_memory import keep_snapshots
from workstation.research.outside_queries import as_sent, deadline_for, put, shelve
from workstation.research.outside_totals import as_finding, total_for
from workstation.research.plan import Query
from workstation.research.track import Track
from workstation.sources.addresses import host_of
from workstation.sources.database import Database, Total
from workstation.sources.held import Held
from workstation.sources.router import Answer, Router
from workstation.sources.source import Found, SourceFailed

# The outside inquiry's part of the time and the tokens that are left. The main one reads its finds again.
OUTSIDE_SHARE = 0.5


@dataclass(eq=False)
class Beyond:
    """The main inquiry's `Reach`."""

    words: str
    """The question as the user typed it."""
    held: Held
    inside: Router
    """Databases and trusted APIs, which get the main inquiry's queries as they are."""
    outside: Outside
    approved: Router
    """The outside sources again, for approved queries. What they find stays off the outside inquiry's shelf."""

    def __post_init__(self) -> None:
        self._totals: list[Answer] = []
        self._totalled: set[tuple[str, str]] = set()
        self._offered: set[str] = set()
        self.withheld: list[str] = []
        """The queries that were not sent, as there was nobody to approve them."""

    @property
    def answers(self) -> list[Answer]:
        return [*self.outside.router.answers, *self.approved.answers, *self.inside.answers, *self._totals]

    def gather(self, inquiry: Inquiry, agenda: Agenda) -> Iterator[Event]:
        if self.outside.router.routes:
            first = [(self.words, inquiry.root)] if inquiry.budget.cycles == 1 else []
            for words, track in (*first, *added_topics(inquiry, inquiry.budget.cycles - 1)):
                yield from self._research_outside(inquiry, words, track)
        for track, queries in agenda:
            if not track.sent and track.topic.operation in ("look_up", "follow"):
                yield from _told(inquiry, self._add_total(inquiry, track, queries[0]))
        # The rows of a total would only compete with it.
        wanted = [
            query
            for track, queries in agenda
            for query in queries
            if (track.id, track.question.text) not in self._totalled and query.documents in ((), track.scope.documents)
        ]
        answers = put(inquiry, self.inside, wanted)
        yield from _told(inquiry, shelve(answers, self.held))
        for track, queries in agenda:
            # A name may have narrowed the topic to a few long documents of the library.
            if track.scope.strict and not track.sent and (fetched := [one.id for one in self.held.documents()]):
                queries.append(replace(queries[0], move="pivot", documents=tuple(fetched)))

    def last_resort(self, inquiry: Inquiry) -> Generator[Event, None, Agenda]:
        """Offers the user the queries that need their approval, until one of them brings something to read."""
        hosts = tuple(dict.fromkeys(host_of(route.settings.url) for route in self.approved.routes))
        sent = self.outside.router.answers
        for track, query in worth_asking(inquiry) if any(not answer.failure for answer in sent) else ():
            text = as_sent(query)
            if text in self._offered or any(answer.query == text for answer in sent):
                continue
            if len(self._offered) >= inquiry.all_settings.network.approvals or inquiry.steering.stopping.is_set():
                break
            self._offered.add(text)
            approved = yield from approval(inquiry, ApprovalNeeded(text, track.id, hosts))
            self.withheld += [text] if approved is None else []
            answers = put(inquiry, self.approved, [query]) if approved else []
            yield from _told(inquiry, shelve(answers, self.held))
            if found := tuple(one.document.id for _, answer in answers for one in answer.found.snapshots):
                return [(track, [replace(query, documents=found)])]
        return []

    def _research_outside(self, inquiry: Inquiry, words: str, track: Track) -> Iterator[Event]:
        budget, left = inquiry.budget, inquiry.budget.left()
        seconds = OUTSIDE_SHARE * budget.search_seconds_left / (1 - REPORT_SHARE)
        limits = replace(budget.limits, seconds=seconds, tokens=int(OUTSIDE_SHARE * left.tokens))
        apart = self.outside.inquiry(words, limits)
        for event in _told(inquiry, self.outside.research(apart)):
            yield replace(event, query=replace(event.query, topic=track.id)) if isinstance(event, Searched) else event
            with apart.budget.stopped_clock():
                yield from take_commands(inquiry, between_cycles=False)
        budget.llm_calls += apart.budget.llm_calls
        budget.prompt_tokens += apart.budget.prompt_tokens
        budget.output_tokens += apart.budget.output_tokens
        if apart.tracks:
            _hand_over(apart, inquiry, track)

    def _add_total(self, inquiry: Inquiry, track: Track, query: Query) -> Iterator[Event]:
        for route in self.inside.routes:
            if not isinstance(route.source, Database):
                continue
            key = ("total", route.name, track.question.text)
            try:
                if (totals := inquiry.journal.recall(key, list[Total])) is None:
                    total = total_for(track.question, route.source, route.settings.description, deadline_for(inquiry))
                    inquiry.journal.record(key, list[Total], totals := [total] if total else [])
            except SourceFailed as failure:
                yield Notice(f"The source “{route.name}” {failure}.")
                continue
            except Cancelled:
                return
            for total in totals:
                keep_snapshots(inquiry.journal, [total.snapshot])
                self.held.add([total.snapshot], searchable=False)
                self._totalled.add((track.id, track.question.text))
                self._totals.append(Answer(route.name, query.text, Found((total.snapshot,))))
                track.findings.append(as_finding(total))
                yield Searched(query, total.rows, 1, route.name, (total.snapshot.document,))


def _told(inquiry: Inquiry, events: Iterable[Event]) -> Iterator[Event]:
    """The events; but a notice is told once, and kept for the report."""
    for event in events:
        inquiry.notice(event.text) if isinstance(event, Notice) else inquiry.emit(event)
        yield from inquiry.drain()


def _hand_over(apart: Inquiry, inquiry: Inquiry, track: Track) -> None:
    """What the outside inquiry has read need not be read again, and the chain that it followed is not lost."""
    theirs, found = apart.root, table.conclude(apart, apart.root)
    if (theirs.question.text, theirs.topic.operation) != (track.question.text, track.topic.operation):
        return
    if track.topic.operation != "look_up":
        if inquiry.steering.stopping.is_set():
            track.assessment = theirs.assessment
        return
    track.hits |= {key: hit for key, hit in theirs.hits.items() if key not in theirs.via}
    track.read |= theirs.read - theirs.via.keys()
    track.findings += theirs.findings
    track.assessment = reconcile(track.question.text, track.findings, inquiry.context())
    if found and found.steps:
        track.inferred = replace(found, parts=tuple(replace(part, topic=track.id) for part in found.parts))
