"""The only road from private evidence to an outside source: the user approves that very text."""

from collections.abc import Generator, Iterator

from workstation.research import agenda
from workstation.research.bench import Workbench
from workstation.research.commands import POLL_SECONDS
from workstation.research.state import State, Work
from workstation.runs.events import ApprovalAnswered, ApprovalNeeded, Event
from workstation.runs.plan import Query


def worth_asking(bench: Workbench, state: State) -> Iterator[tuple[Work, Query]]:
    """For each unanswered question, the queries that only the private evidence made possible, the likeliest first."""
    for question, found in agenda.conclusions(bench, state):
        for work in () if found else (*state.below(question), question):
            # A step that an earlier answer filled in, or else the first lead that was followed.
            shaped = (
                one
                for one in work.sent
                if (work.topic.private if one.move == "ask" else one.move == "follow" and one.phrase)
            )
            if not work.outcome and (query := next(shaped, None)):
                yield work, query


def approval(bench: Workbench, asked: ApprovalNeeded) -> Generator[Event, None, bool | None]:
    """None if there is nobody to ask. A resumed run remembers the answer, for the same text and the same hosts."""
    steering, key = bench.steering, ("approval", asked.text, asked.hosts)
    approved = bench.journal.recall(key, bool)
    if approved is None:
        if steering.asks_approval and asked.text not in steering.approvals:
            with bench.budget.stopped_clock():
                yield asked
                while asked.text not in steering.approvals and not steering.stopping.wait(POLL_SECONDS):
                    pass
        if (approved := steering.approvals.get(asked.text)) is None:
            return None
        bench.journal.record(key, bool, approved)
    yield ApprovalAnswered(asked.text, approved)
    return approved
