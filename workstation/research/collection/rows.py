"""A table's rows, one after the other. Each finished cell goes into the journal, and is never asked again."""

import hashlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

from workstation.core.claims import Evidence
from workstation.core.documents import Document
from workstation.research.bench import Workbench
from workstation.research.collection.cells import ask_of
from workstation.research.commands import wait_out_a_pause
from workstation.research.together import each, width_of
from workstation.runs.events import Event, RowDone, TablePlanned
from workstation.runs.journal import Journal
from workstation.runs.table import Cell, Row
from workstation.sources.shelf import Shelf
from workstation.text.words import fold

# Without a language model. A cell often gives an encoder one text, which takes one core; a second cell fills another.
CELLS_AT_ONCE = 2


@dataclass(frozen=True, slots=True)
class _Kept:
    cell: Cell
    document: Document
    """So that `remove --purge-runs` finds the run, also where no cell quotes the file."""


def fill(
    bench: Workbench, questions: Sequence[str], shelf_of: Callable[[Document], Shelf], earlier: Journal
) -> Generator[Event, None, list[Row]]:
    """Every row. Those that the user did not wait for have cells that are not asked."""
    rows, journal = _blank_rows(bench, len(questions)), bench.journal
    asks = [(row.document, question) for row in rows for question in questions]
    new = [one for one in asks if not (journal.has(_key(*one)) or earlier.has(_key(*one)))]
    yield TablePlanned(tuple(questions), len(rows), len(new))
    width = width_of(bench) if bench.caller.model else CELLS_AT_ONCE
    answers = each(lambda one: ask_of(bench, shelf_of(one[0]), one[1]), new, width)
    waiting, began = {_key(*one) for one in new}, bench.budget.seconds
    for n, row in enumerate(rows):
        cells = []
        for key in (_key(row.document, question) for question in questions):
            wait_out_a_pause(bench)
            kept = None if key in waiting else journal.recall(key, _Kept) or earlier.recall(key, _Kept)
            cells.append(cell := _moved(kept.cell, row.document) if kept else next(answers))
            waiting.discard(key)
            if cell.status != "not_asked" and not journal.has(key):
                journal.record(key, _Kept, _Kept(cell, row.document))
            yield from bench.outbox.drain()
        rows[n], asked = replace(row, cells=tuple(cells)), len(new) - len(waiting)
        if not bench.steering.stopping.is_set():
            left = round((bench.budget.seconds - began) / asked * len(waiting), 1) if asked else None
            yield RowDone(rows[n], n + 1, len(rows), left)
    return rows


def _key(document: Document, question: str) -> tuple[str | None, ...]:
    return "cell", question, document.version, document.part


def _blank_rows(bench: Workbench, width: int) -> list[Row]:
    """Only the very same words make a copy. Two contracts from one template may differ in a single figure."""
    alike: dict[bytes, list[Document]] = {}
    for document in bench.shelf.documents():
        words = " ".join(fold(bench.shelf.text(document.id)).split())
        alike.setdefault(hashlib.sha256(words.encode(errors="replace")).digest(), []).append(document)
    # Of "lease.pdf" and "lease (1).pdf", the first is the original.
    groups = [sorted(own, key=lambda one: (bool(one.part), len(one.name))) for own in alike.values()]
    bench.find_successors([first for first, *_ in groups])
    return [
        Row(
            first,
            (Cell(),) * width,
            tuple(copies),
            successor.name if (successor := bench.successors.get(first.id)) else None,
            bench.shelf.warnings_of(first.id),
        )
        for first, *copies in sorted(groups, key=lambda own: own[0].location)
    ]


def _moved(cell: Cell, document: Document) -> Cell:
    """The file may have been renamed, or indexed anew, since the cell was asked."""

    def moved(evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
        return tuple(replace(one, passage=replace(one.passage, document=document)) for one in evidence)

    return replace(cell, evidence=moved(cell.evidence), closest=moved(cell.closest))
