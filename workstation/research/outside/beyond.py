"""Brings what the sources beyond the library have to the main run. Evidence flows in; no word flows out unasked."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from workstation.core.errors import Cancelled
from workstation.research.bench import Workbench
from workstation.research.commands import added_topics, wait_out_a_pause
from workstation.research.loop import Steps
from workstation.research.outside.apart import Outside
from workstation.research.outside.approval import approval, worth_asking
from workstation.research.outside.memory import keep_snapshots
from workstation.research.outside.queries import as_sent, deadline_for, put, shelve
from workstation.research.outside.totals import as_finding, total_for
from workstation.research.state import State, Work
from workstation.runs.budget import REPORT_SHARE
from workstation.runs.events import ApprovalNeeded, Event, Notice, Searched
from workstation.sources.addresses import host_of
from workstation.sources.database import Database, Total
from workstation.sources.held import Held
from workstation.sources.router import Answer, Router
from workstation.sources.source import Found, SourceFailed

# The outside research's part of the time and the tokens that are left. The main one reads its finds again.
OUTSIDE_SHARE = 0.5


@dataclass(eq=False)
class Beyond:
    """The main run's `Reach`."""

    words: str
    """The question as the user typed it."""
    held: Held
    inside: Router
    """Databases and trusted APIs, which get the main run's queries as they are."""
    outside: Outside
    approved: Router
    """The outside sources again, for approved queries. What they find stays off the outside research's shelf."""

    def __post_init__(self) -> None:
        self._totals: list[Answer] = []
        self._totalled: set[str] = set()
        self._offered: set[str] = set()
        self.withheld: list[str] = []
        """The queries that were not sent, as there was nobody to approve them."""

    @property
    def answers(self) -> list[Answer]:
        return [*self.outside.router.answers, *self.approved.answers, *self.inside.answers, *self._totals]

    def gather(self, bench: Workbench, state: State, topics: Sequence[str]) -> Steps:
        if self.outside.router.routes:
            first = [(self.words, state.root)] if bench.budget.cycles == 1 else []
            for words, work in (*first, *added_topics(bench, state, bench.budget.cycles - 1)):
                yield from self._research_outside(bench, words, work)
        for work in (state[topic] for topic in topics):
            if work.pending and not work.sent and work.step.form == "fact":
                state = state.put((yield from self._with_total(bench, work)))
        # The rows of a total would only compete with it.
        works = [state[topic] for topic in topics if state[topic].step.text not in self._totalled]
        wanted = [query for work in works for query in work.pending if query.documents in ((), work.scope.documents)]
        yield from _told(bench, shelve(put(bench, self.inside, wanted), self.held))
        for work in (state[topic] for topic in topics):
            # A name may have narrowed the topic to a few long documents of the library.
            if work.scope.strict and work.pending and not work.sent and (fetched := self.held.documents()):
                wider = replace(work.pending[0], move="pivot", documents=tuple(one.id for one in fetched))
                state = state.put(replace(work, pending=(*work.pending, wider)))
        return state

    def last_resort(self, bench: Workbench, state: State) -> Steps:
        """Offers the user the queries that need their approval, until one of them brings something to read."""
        hosts = tuple(dict.fromkeys(host_of(route.settings.url) for route in self.approved.routes))
        sent = self.outside.router.answers
        for work, query in worth_asking(bench, state) if any(not answer.failure for answer in sent) else ():
            text = as_sent(query)
            if text in self._offered or any(answer.query == text for answer in sent):
                continue
            if len(self._offered) >= bench.settings.network.approvals or bench.steering.stopping.is_set():
                break
            self._offered.add(text)
            approved = yield from approval(bench, ApprovalNeeded(text, work.id, hosts))
            self.withheld += [text] if approved is None else []
            answers = put(bench, self.approved, [query]) if approved else []
            yield from _told(bench, shelve(answers, self.held))
            if found := tuple(one.document.id for _, answer in answers for one in answer.found.snapshots):
                return state.put(replace(work, pending=(replace(query, documents=found),)))
        return state

    def _research_outside(self, bench: Workbench, words: str, work: Work) -> Iterator[Event]:
        budget = bench.budget
        seconds = OUTSIDE_SHARE * budget.search_seconds_left / (1 - REPORT_SHARE)
        apart = self.outside.bench(
            words, replace(budget.limits, seconds=seconds, tokens=int(OUTSIDE_SHARE * budget.tokens_left))
        )
        for event in _told(bench, self.outside.research(apart, words)):
            yield replace(event, query=replace(event.query, topic=work.id)) if isinstance(event, Searched) else event
            with apart.budget.stopped_clock():
                wait_out_a_pause(bench)
        budget.llm_calls += apart.budget.llm_calls
        budget.prompt_tokens += apart.budget.prompt_tokens
        budget.output_tokens += apart.budget.output_tokens

    def _with_total(self, bench: Workbench, work: Work) -> Generator[Event, None, Work]:
        query = work.pending[0]
        for route in self.inside.routes:
            if not isinstance(route.source, Database):
                continue
            key = ("total", route.name, work.question.text)
            try:
                if (totals := bench.journal.recall(key, list[Total])) is None:
                    total = total_for(work.question, route.source, route.settings.description, deadline_for(bench))
                    bench.journal.record(key, list[Total], totals := [total] if total else [])
            except SourceFailed as failure:
                yield from _told(bench, [Notice(f"The source “{route.name}” {failure}.")])
                continue
            except Cancelled:
                break
            for total in totals:
                keep_snapshots(bench.journal, [total.snapshot])
                self.held.add([total.snapshot], searchable=False)
                self._totalled.add(work.step.text)
                self._totals.append(Answer(route.name, query.text, Found((total.snapshot,))))
                work = replace(work, findings=(*work.findings, as_finding(total)))
                yield Searched(query, total.rows, 1, route.name, (total.snapshot.document,))
        return work


def _told(bench: Workbench, events: Iterable[Event]) -> Iterator[Event]:
    """The events; but a notice is told once, and kept for the report."""
    for event in events:
        bench.outbox.emit(event)
        yield from bench.outbox.drain()
