"""Orders everything that a run read, the most useful first."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from workstation.core.documents import Passage
from workstation.research.inquiry import Inquiry
from workstation.research.track import Conclusion, Track


def most_useful_first(inquiry: Inquiry, found: Sequence[Conclusion]) -> list[Passage]:
    """What the answer rests on, what replaced the best documents, and then each topic's best in turn."""
    answers = [part.claims[0].evidence[0].passage for one in found if one.answer for part in one.parts if part.claims]
    tracks = [track for track in inquiry.tracks.values() if track.hits]
    used = {part.topic for one in found for part in one.parts}
    tracks.sort(
        key=lambda track: (
            track.id not in used,
            track.topic.status == "irrelevant",
            -(track.lead.strength if track.lead else 1),
        )
    )
    best = [_kept(track) for track in tracks]
    replacing = [passage for kept in best[:1] for one in kept[:2] for passage in (one, *_successor(inquiry, one))]
    gathered = [claim.evidence[0].passage for one in found for claim in one.claims]
    in_turn = [passage for rank in zip_longest(*best) for passage in rank if passage]
    order = (
        (*answers, *replacing, *gathered, *in_turn)
        if any(one.answer is None for one in found)
        else (*answers, *replacing, *in_turn)
    )
    return [passage for passage in order if passage.document.id not in inquiry.excluded]


def _kept(track: Track) -> list[Passage]:
    return [hit.passage for n, hit in enumerate(track.ranked()) if hit.passage.id in track.read or n < 5]


def _successor(inquiry: Inquiry, passage: Passage) -> Iterator[Passage]:
    latest = inquiry.latest(passage.document.id)
    if latest != passage.document.id:
        hits = (hit for track in inquiry.tracks.values() for hit in track.ranked())
        yield from [hit.passage for hit in hits if hit.passage.document.id == latest][:1]
