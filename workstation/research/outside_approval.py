"""The only road from private evidence to an outside source: the user approves that very text."""

from collections.abc import Generator, Iterator

from workstation.research import agenda
from workstation.research.commands import POLL_SECONDS
from workstation.research.events import ApprovalAnswered, ApprovalNeeded, Event
from workstation.research.inquiry import Inquiry
from workstation.research.plan import Query
from workstation.research.track import Track

# An answer weaker than this is little more than a guess. Right answers mostly have 0.6 or more.
UNSURE = 0.45


def worth_asking(inquiry: Inquiry) -> Iterator[tuple[Track, Query]]:
    """For each unanswered question, the queries that only the private evidence made possible, the likeliest first."""
    for question, found in agenda.conclusions(inquiry):
        if found and (found.answer is None or found.strength >= UNSURE):
            continue
        branch = [one for one in (question, *inquiry.below(question)) if one.sent]
        filled_in = sorted((one for one in branch if one.lead), key=lambda one: -one.lead.strength if one.lead else 0)
        # A description is the user's own wording, and only the question that it fills in has something new.
        others = [one for one in branch if not one.lead and not one.description and one.topic.private]
        for track in (*filled_in, *others):
            if not track.assessment.claims or track.assessment.claims[0].strength < UNSURE:
                yield track, Query(track.question.text, track.id, "follow" if track.lead else "ask", private=True)
        for track in () if filled_in else branch:
            for lead in list(track.leads.values())[:1]:
                yield track, Query(f"{lead.name} {track.wording}", track.id, "follow", True, phrase=lead.name)


def approval(inquiry: Inquiry, asked: ApprovalNeeded) -> Generator[Event, None, bool | None]:
    """None if there is nobody to ask. A resumed run remembers the answer, for the same text and the same hosts."""
    steering, key = inquiry.steering, ("approval", asked.text, asked.hosts)
    approved = inquiry.journal.recall(key, bool)
    if approved is None:
        if steering.asks_approval and asked.text not in steering.approvals:
            with inquiry.budget.stopped_clock():
                yield asked
                while asked.text not in steering.approvals and not steering.stopping.wait(POLL_SECONDS):
                    pass
        if (approved := steering.approvals.get(asked.text)) is None:
            return None
        inquiry.journal.record(key, bool, approved)
    yield ApprovalAnswered(asked.text, approved)
    return approved
