"""One question of one document: a single cycle of the loop, with a budget of its own.

It is then read and checked exactly as an answer is, and no cell can starve the later ones.
"""

from dataclasses import replace

from workstation.core.claims import CERTAINTY_VALUE
from workstation.core.plain import one_line
from workstation.evidence.outcome import Outcome
from workstation.research import agenda
from workstation.research.bench import Workbench
from workstation.research.loop import research
from workstation.research.state import State
from workstation.research.together import to_its_end
from workstation.runs.events import Event, Notice
from workstation.runs.journal import Journal
from workstation.runs.table import Cell
from workstation.sources.shelf import Shelf
from workstation.text.sentences import flat

# In characters: where a quotation is itself the answer, the cell has this much of it.
LONGEST_ANSWER = 300
MOST_QUOTATIONS = 3


def ask_of(table: Workbench, shelf: Shelf, question: str) -> Cell:
    """A cell that the user's wrapping up has cut short is left to be asked again."""
    if table.steering.stopping.is_set():
        return Cell()
    # One document has no leads to follow, and no second source to bear an answer out.
    own = replace(table.settings.research, depth="quick", min_cycles=1, max_cycles=1, follow_leads=False)
    settings = replace(table.settings, research=own)
    bench = replace(table, shelf=shelf, settings=settings, model=table.caller.model, journal=Journal())
    bench.caller.failures = table.caller.failures

    def pass_on(event: Event) -> None:
        if isinstance(event, Notice):
            table.outbox.emit(event)

    state, _ = to_its_end(research(bench, question), pass_on)
    table.caller.failures = bench.caller.failures
    if bench.caller.model is None:
        table.caller.model = None
    table.budget.add(bench.budget.usage())
    return Cell() if table.steering.stopping.is_set() else _cell(bench, state)


def _cell(bench: Workbench, state: State) -> Cell:
    concluded = [one for _, one in agenda.conclusions(bench, state)]
    if not (found := [one for one in concluded if one]):
        return Cell("not_found", closest=next((work.closest[:1] for work in state.works if work.closest), ()))
    claims = [claim for one in found for claim in one.all_claims]
    notes = ["The document says both." for one in found if one.in_full != one.answer]
    notes += [*(step for one in found for step in one.steps), *claims[0].notes]
    return Cell(
        "answered" if all(concluded) else "partial",
        "; ".join(map(_in_short, found)),
        min((one.all_claims[0].certainty for one in found), key=CERTAINTY_VALUE.__getitem__),
        tuple(dict.fromkeys(claim.evidence[0] for claim in claims))[:MOST_QUOTATIONS],
        note=" ".join(notes),
    )


def _in_short(found: Outcome) -> str:
    return one_line(found.in_full or flat(found.all_claims[0].evidence[0]), LONGEST_ANSWER)
