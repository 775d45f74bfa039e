"""The research loop, as one stream of events."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Protocol

from workstation.core.claims import Claim
from workstation.core.wording import count
from workstation.research import agenda
from workstation.research.bench import Workbench
from workstation.research.commands import take_commands, wait_out_a_pause
from workstation.research.planning import conclude, fall_back, plan, replan
from workstation.research.reading import read
from workstation.research.search import search
from workstation.research.state import State
from workstation.research.together import in_batches, read_together
from workstation.runs import events
from workstation.runs.events import Event, Stopped
from workstation.runs.metrics import is_left_out
from workstation.runs.stopping import STOP_WORDS

Steps = Generator[Event, None, State]


class Reach(Protocol):
    """How a run gets more onto its shelf from the sources."""

    def gather(self, bench: Workbench, state: State, topics: Sequence[str]) -> Steps:
        """Fetches for these topics' queries, before they are run on the shelf."""

    def last_resort(self, bench: Workbench, state: State) -> Steps:
        """May find one more cycle's work for a run that has run dry."""


def research(
    bench: Workbench, question: str, reach: Reach | None = None
) -> Generator[Event, None, tuple[State, Stopped]]:
    budget, settings = bench.budget, bench.settings.research
    bench.caller.warm(on_the_clock=settings.max_seconds is not None)
    state = replan(bench, plan(bench, State(settings.depth), question))
    yield from bench.outbox.drain()
    yield events.PlanChanged(state.topics)
    if bench.steering.review_plan:
        bench.steering.pause()
        yield events.PlanProposed()
    while True:
        state = yield from take_commands(bench, state)
        if reason := agenda.reason_to_stop(bench, state):
            if not reach or reason in ("user", "budget") or budget.left().cycles <= 0:
                break
            if (further := (yield from reach.last_resort(bench, state))) is state:
                break
            state = further
        state = yield from _cycle(bench, state, reach)
    for work in state.works:
        if work.unread and work.topic.status != "irrelevant":
            state = yield from read(bench, state, state[work.id], last=True)
    state = fall_back(bench, state)
    detail = f"its budget of {budget.exhausted()} ran out" if reason == "budget" else STOP_WORDS[reason]
    yield from bench.outbox.drain()
    yield (stopped := Stopped(reason, detail))
    return replan(bench, state), stopped


def _cycle(bench: Workbench, before: State, reach: Reach | None) -> Steps:
    budget, queries = bench.budget, bench.budget.queries
    topics = [work.id for work in agenda.rank_topics(bench, before)[: bench.settings.research.topics_per_cycle]]
    budget.cycles += 1
    yield events.CycleStarted(budget.cycles, tuple(topics))
    state = (yield from reach.gather(bench, before, topics)) if reach else before
    for batch in in_batches(bench, [state[topic] for topic in topics]):
        wait_out_a_pause(bench)
        if batch[0] != topics[0] and (bench.steering.stopping.is_set() or budget.exhausted()):
            break
        works = [search(bench, state, state[topic]) for topic in batch]
        yield from bench.outbox.drain()
        state = yield from read_together(bench, state, works)
        yield from bench.outbox.drain()
    state, claims = _tell_what_is_new(bench, replan(bench, state))
    leads = sum(len(work.leads) for work in state.works) - sum(len(work.leads) for work in before.works)
    state = replace(state, gains=(*state.gains, len(claims) + leads))
    gap = agenda.steer_by_evidence(bench, state, claims)
    yield from bench.outbox.drain()
    yield events.PlanChanged(state.topics)
    yield _summary(bench, state, budget.queries - queries, len(claims), gap)
    return state


def _tell_what_is_new(bench: Workbench, state: State) -> tuple[State, list[Claim]]:
    told, new, used = set(state.told), [], set[str]()
    for work in state.works:
        found = conclude(bench, state, work) if work.topic.status != "irrelevant" else None
        for claim in found.claims if found else ():
            used.add(claim.evidence[0].passage.document.id)
            if (claim.text, claim.answer) not in told:
                told.add((claim.text, claim.answer))
                bench.outbox.emit(events.ClaimFound(work.id, claim))
                new.append(claim)
        for conflict in found.conflicts if found else ():
            if (sides := frozenset(side.statement for side in conflict.sides)) not in told:
                told.add(sides)
                bench.outbox.emit(events.ConflictFound(work.id, conflict))
    bench.used |= used
    bench.budget.sources = len(bench.used)
    return replace(state, told=frozenset(told)), new


def _summary(bench: Workbench, state: State, queries: int, claims: int, gap: str) -> events.CycleEnded:
    budget, statuses = bench.budget, [topic.status for topic in state.topics if topic.status != "irrelevant"]
    answered = f"{statuses.count('answered')} of {count(len(statuses), 'topic')} answered"
    summary = f"{count(queries, 'query', 'queries')}, {count(claims, 'new claim')}, {answered}"
    metrics, lacking = agenda.current_metrics(bench, state), sum(map(is_left_out, state.topics))
    return events.CycleEnded(budget.cycles, summary, metrics, lacking, gap, budget.limits, budget.left())
