"""Which module does each step of the loop, for each operation."""

from collections.abc import Iterator

from workstation.research.inquiry import Inquiry
from workstation.research.operations import calculate, collect, compare, look_up, survey
from workstation.research.plan import Query
from workstation.research.scope import names_a_stranger
from workstation.research.track import Conclusion, Track

_SEARCHING = {"look_up": look_up, "follow": look_up, "collect": collect, "survey": survey}
_COMBINING = {"compare": compare, "calculate": calculate}


def queries(inquiry: Inquiry, track: Track) -> Iterator[list[Query]]:
    if module := _SEARCHING.get(track.topic.operation):
        yield from module.queries(inquiry, track)


def read(inquiry: Inquiry, track: Track) -> None:
    _SEARCHING[track.topic.operation].read(inquiry, track)
    track.unread = []


def replan(inquiry: Inquiry, track: Track) -> None:
    if module := _SEARCHING.get(track.topic.operation):
        module.replan(inquiry, track)
    elif track.comparison and len(track.comparison.options) == 1:
        return
    elif all(one.sent or one.closed for one in inquiry.below(track)) and not conclude(inquiry, track):
        # The parts gave no result, but a source may state it outright.
        track.update(operation="look_up")


def conclude(inquiry: Inquiry, track: Track) -> Conclusion | None:
    operation = track.topic.operation
    # A look-up weighs the subject in each quotation. The other operations would answer for anyone.
    if (
        operation != "look_up"
        and inquiry.shelf.size() > 1
        and names_a_stranger(track.question, track.scope, inquiry.shelf)
    ):
        return None
    found: Conclusion | None = {**_SEARCHING, **_COMBINING}[operation].conclude(inquiry, track)
    return found
