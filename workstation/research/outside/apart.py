"""Researches the user's own words in the outside sources, on a state that nothing private can reach.

Nothing here is given the library, the main run's state or an earlier run. So no lead, vector, word count or prompt can
come from one of them, and the queries need no filter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from threading import Event as Flag

from workstation.core.scorers import LanguageModel, Scorers
from workstation.core.settings.load import Settings
from workstation.research.bench import Workbench
from workstation.research.loop import Steps, research
from workstation.research.outside.memory import Compartment
from workstation.research.outside.queries import put, shelve
from workstation.research.state import State
from workstation.runs.budget import Limits
from workstation.runs.events import Event, ModelCalled, Notice, Searched
from workstation.runs.journal import Journal
from workstation.runs.plan import ROOT, Query
from workstation.runs.steering import Steering
from workstation.sources.held import Held
from workstation.sources.joined import Joined
from workstation.sources.router import Router
from workstation.text.questions import parse_question


@dataclass(eq=False)
class Outside:
    router: Router
    outbox: Held
    """Gets everything that is fetched. It is written here, and never read."""
    scorers: Scorers
    model: LanguageModel | None
    settings: Settings
    journal: Journal
    stopping: Flag
    today: date

    def __post_init__(self) -> None:
        self._public = Held(self.scorers)

    def bench(self, words: str, limits: Limits) -> Workbench:
        """With roles of its own: those of the main run would bring its private words into the prompts."""
        steering = Steering()
        steering.stopping = self.stopping
        # The user's synonyms are the vocabulary of their documents, code names included.
        settings = replace(self.settings, research=replace(self.settings.research, synonyms=()))
        shelf, journal = Joined(None, self._public), Compartment(self.journal, words)
        bench = Workbench(
            shelf, self.scorers, settings, self.model, journal, steering, self.today, private=False, grows=True
        )
        bench.budget.limits = limits
        return bench

    def research(self, bench: Workbench, words: str) -> Iterator[Event]:
        """The events that concern the user: searches of sources, calls to the model and notices."""
        yield from self._fetch(bench, [Query(parse_question(words).text, ROOT, "ask", author="user")])
        # With every source down, other wordings would only fail too.
        if all(answer.failure for answer in self.router.answers):
            return
        for event in research(bench, words, self):
            if isinstance(event, ModelCalled | Notice) or (isinstance(event, Searched) and event.source != "library"):
                yield event

    def gather(self, bench: Workbench, state: State, topics: Sequence[str]) -> Steps:
        yield from self._fetch(bench, [one for topic in topics for one in state[topic].pending if _is_for_sources(one)])
        return state

    def last_resort(self, bench: Workbench, state: State) -> Steps:
        yield from ()
        return state

    def close(self) -> None:
        self._public.close()

    def _fetch(self, bench: Workbench, queries: Sequence[Query]) -> Iterator[Event]:
        answers = put(bench, self.router, queries)
        # What an intranet gave must not become a lead for the open web.
        self._public.add(one for _, answer in answers for one in answer.found.snapshots if not one.document.private)
        yield from shelve(answers, self.outbox)


def _is_for_sources(query: Query) -> bool:
    """Not one within documents that are already here; nor a pivot, which leaves out what it is about."""
    return not query.documents and query.move != "pivot"
