"""Work that waits on the language model, done side by side where its server takes several requests at once."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby, islice
from typing import TypeVar

from workstation.research.bench import Workbench
from workstation.research.reading import read
from workstation.research.state import State, Work
from workstation.runs.events import Event

Given = TypeVar("Given")
Made = TypeVar("Made")


def width_of(bench: Workbench) -> int:
    return bench.settings.models.parallel if bench.caller.model else 1


def each(work: Callable[[Given], Made], given: Iterable[Given], width: int) -> Iterator[Made]:
    """The results in the order given. No more than `width` are begun before the earliest has been taken."""
    if width == 1:
        yield from map(work, given)
        return
    with ThreadPoolExecutor(width, "together") as pool:
        begun: deque[Future[Made]] = deque()
        for one in given:
            begun.append(pool.submit(work, one))
            if len(begun) == width:
                yield begun.popleft().result()
        yield from (one.result() for one in begun)


def in_batches(bench: Workbench, works: Sequence[Work]) -> Iterator[list[str]]:
    """The topics that may be read together. Those of a survey feed one outline, so each is alone."""
    for is_alone, run in groupby(works, lambda one: one.step.form == "survey"):
        ids = (one.id for one in run)
        while batch := list(islice(ids, 1 if is_alone else width_of(bench))):
            yield batch


def read_together(bench: Workbench, state: State, works: Sequence[Work]) -> Generator[Event, None, State]:
    if len(works) == 1:
        return (yield from read(bench, state, works[0]))

    def read_one(work: Work) -> Work:
        return to_its_end(read(bench, state, work), bench.outbox.emit)[work.id]

    return state.put(*each(read_one, works, len(works)))


def to_its_end(steps: Generator[Event, None, Made], take: Callable[[Event], object]) -> Made:
    try:
        while True:
            take(next(steps))
    except StopIteration as done:
        result: Made = done.value
        return result
