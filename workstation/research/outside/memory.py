"""What the sources gave, kept in the run's journal: a citation outlives its page, and a resumed run fetches nothing."""

from collections.abc import Iterable
from dataclasses import dataclass

from workstation.runs.journal import Journal, Value
from workstation.sources.router import Answer
from workstation.sources.source import Found, Snapshot


class Compartment(Journal):
    """A part of a journal that shares no entry with the rest."""

    def __init__(self, whole: Journal, name: object) -> None:
        super().__init__()
        self._whole, self._name = whole, name

    def recall(self, key: object, shape: type[Value]) -> Value | None:
        return self._whole.recall(("compartment", self._name, key), shape)

    def record(self, key: object, shape: type[Value], value: Value) -> None:
        self._whole.record(("compartment", self._name, key), shape, value)


@dataclass(frozen=True, slots=True)
class _Kept:
    documents: tuple[str, ...]
    skipped: tuple[str, ...]
    failure: str | None


class Answers:
    """One router's `Memory`. A snapshot is stored once, however many queries found it."""

    def __init__(self, journal: Journal, router: str) -> None:
        self._journal, self._router = journal, router

    def recall(self, source: str, query: str) -> Answer | None:
        if (kept := self._journal.recall(("answer", self._router, source, query), _Kept)) is None:
            return None
        snapshots = tuple(filter(None, (recall_snapshot(self._journal, one) for one in kept.documents)))
        return Answer(source, query, Found(snapshots, kept.skipped), kept.failure)

    def record(self, answer: Answer) -> None:
        keep_snapshots(self._journal, answer.found.snapshots)
        kept = _Kept(tuple(one.document.id for one in answer.found.snapshots), answer.found.skipped, answer.failure)
        self._journal.record(("answer", self._router, answer.source, answer.query), _Kept, kept)


def keep_snapshots(journal: Journal, snapshots: Iterable[Snapshot]) -> None:
    for snapshot in snapshots:
        if recall_snapshot(journal, snapshot.document.id) is None:
            journal.record(("snapshot", snapshot.document.id), Snapshot, snapshot)


def recall_snapshot(journal: Journal, document_id: str) -> Snapshot | None:
    return journal.recall(("snapshot", document_id), Snapshot)
