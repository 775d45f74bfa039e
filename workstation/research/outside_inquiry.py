"""Researches the user's own words in the outside sources, on a state that nothing private can reach.

Nothing here is given the library, the main inquiry or an earlier run. So no lead, vector, word count or prompt of this
inquiry can come from one of them, and its queries need no filter.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from threading import Event as Flag

from workstation.core.scorers import LanguageModel, Scorers
from workstation.core.settings.load import Settings
from workstation.research.advisor import Advisor
from workstation.research.agenda import Agenda
from workstation.research.budget import Budget, Limits
from workstation.research.events import Event, ModelCalled, Notice, Searched
from workstation.research.inquiry import Inquiry
from workstation.research.journal import Journal
from workstation.research.loop import research
from workstation.research.outside_memory import Compartment
from workstation.research.outside_queries import put, shelve
from workstation.research.plan import ROOT, Query
from workstation.research.question import parse_question
from workstation.research.steering import Steering
from workstation.sources.held import Held
from workstation.sources.joined import Joined
from workstation.sources.router import Router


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

    def inquiry(self, words: str, limits: Limits) -> Inquiry:
        steering = Steering()
        steering.stopping = self.stopping
        # The user's synonyms are the vocabulary of their documents, code names included.
        settings = replace(self.settings, research=replace(self.settings.research, synonyms=()))
        shelf, journal = Joined(None, self._public, grows=True), Compartment(self.journal, words)
        inquiry = Inquiry(words, shelf, self.scorers, settings, journal, steering, self.today, private=False)
        inquiry.budget = Budget(limits)
        return inquiry

    def research(self, inquiry: Inquiry) -> Iterator[Event]:
        """The events that concern the user: searches of sources, calls to the model and notices."""
        yield from self._fetch(inquiry, [Query(parse_question(inquiry.text).text, ROOT, "ask", author="user")])
        # With every source down, other wordings would only fail too.
        if all(answer.failure for answer in self.router.answers):
            return
        for event in research(inquiry, Advisor(inquiry, self.model), self):
            if isinstance(event, ModelCalled | Notice) or (isinstance(event, Searched) and event.source != "library"):
                yield event

    def gather(self, inquiry: Inquiry, agenda: Agenda) -> Iterator[Event]:
        yield from self._fetch(inquiry, [query for _, queries in agenda for query in queries if _is_for_sources(query)])

    def last_resort(self, inquiry: Inquiry) -> Generator[Event, None, Agenda]:
        yield from ()
        return []

    def close(self) -> None:
        self._public.close()

    def _fetch(self, inquiry: Inquiry, queries: Sequence[Query]) -> Iterator[Event]:
        answers = put(inquiry, self.router, queries)
        # What an intranet gave must not become a lead for the open web.
        self._public.add(one for _, answer in answers for one in answer.found.snapshots if not one.document.private)
        yield from shelve(answers, self.outbox)


def _is_for_sources(query: Query) -> bool:
    """Not one within documents that are already here; nor the built-in pivot, which leaves out what it is about."""
    return not query.documents and (query.move != "pivot" or query.author == "model")
