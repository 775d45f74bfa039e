"""Orders everything that a run read, the most useful first."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from workstation.core.documents import Passage
from workstation.evidence.outcome import Outcome
from workstation.research.bench import Workbench
from workstation.research.state import State, Work

KEPT_UNREAD = 8


def most_useful_first(bench: Workbench, state: State, found: Sequence[Outcome]) -> list[Passage]:
    """What the answer rests on, what replaced the best documents, and then each step's best in turn."""
    leaves = [leaf for one in found for leaf in one.leaves()]
    answers = [
        claim.evidence[0].passage for one in leaves if one.answer for claim in one.claims[: None if one.steps else 1]
    ]
    # The parts of a calculation that could not be finished are still what a person would look at first.
    answers += [work.findings[0].evidence.passage for work in state.works if work.findings and work.topic.parent]
    works = sorted((work for work in state.works if work.hits), key=lambda work: work.topic.status == "irrelevant")
    best = [_kept(work) for work in works]
    replacing = [passage for kept in best[:1] for one in kept[:2] for passage in (one, *_successor(bench, state, one))]
    gathered = [claim.evidence[0].passage for one in leaves if one.answer is None for claim in one.claims]
    in_turn = [passage for rank in zip_longest(*best) for passage in rank if passage]
    return [one for one in (*answers, *replacing, *gathered, *in_turn) if one.document.id not in state.excluded]


def _kept(work: Work) -> list[Passage]:
    """The far end of a chain is as useful as its start, however little it looks like the question."""
    hits = [hit.passage for n, hit in enumerate(work.hits) if hit.passage.id in work.useful or n < KEPT_UNREAD]
    return [*hits[:1], *work.bridged, *hits[1:]]


def _successor(bench: Workbench, state: State, passage: Passage) -> Iterator[Passage]:
    if (latest := bench.latest(passage.document.id)) != passage.document.id:
        hits = (hit for work in state.works for hit in work.hits)
        yield from [hit.passage for hit in hits if hit.passage.document.id == latest][:1]
