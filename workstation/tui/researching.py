"""Starts, resumes and reopens runs, and carries their events to the screen."""

import time
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import closing

from workstation.api import Filters
from workstation.api import types as t
from workstation.core.errors import Cancelled, WorkstationError
from workstation.core.progress import OnProgress
from workstation.core.settings.research import Depth
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import Buttons, confirm
from workstation.tui.run_state import RunState
from workstation.tui.text import MUTED, block, joined, line

# Long enough to read a plan of a few topics. Any key holds it.
REVIEW_SECONDS = 12.0

Start = Callable[[t.Steering, OnProgress], Generator[t.Event, None, None]]


def ask(desk: Desk, question: str, *, only: t.Document | None = None, instead_of: RunState | None = None) -> None:
    """The run that it is `instead_of` is left without a word, and its thread goes on here."""
    within, depth, web, after = desk.within, desk.depth, desk.web and not only, None if only else desk.after
    filters = _filters([only] if only else desk.chosen.values())
    known = (one.earlier for one in (desk.shown, desk.live) if one and after and one.id == after.id)
    earlier = instead_of.earlier if instead_of else (*next(known, ()), after) if after else ()

    def start(steering: t.Steering, on_progress: OnProgress) -> Generator[t.Event, None, None]:
        return desk.workstation.stream(
            question,
            within=None if earlier else within,
            filters=Filters() if earlier else filters,
            depth=depth,
            after=earlier[-1].id if earlier else None,
            web=web,
            steering=steering,
            on_progress=on_progress,
        )

    steering = t.Steering(review_plan=depth in ("standard", "deep"), asks_approval=True)
    places = desk.workstation.sources.destinations(
        web=web, narrowed=not earlier and bool(within or filters != Filters())
    )
    state = RunState(question, steering, hosts=tuple(place.host for place in places), earlier=earlier)
    _begin(desk, state, start, unasked=instead_of is not None)


def tabulate(desk: Desk, columns: Sequence[str], *, after: RunState | None = None) -> None:
    within, filters = (None, Filters()) if after else (desk.within, _filters(desk.chosen.values()))

    def start(steering: t.Steering, on_progress: OnProgress) -> Generator[t.Event, None, None]:
        return desk.workstation.stream_table(
            columns,
            within=within,
            filters=filters,
            after=after.id if after else None,
            steering=steering,
            on_progress=on_progress,
        )

    _begin(desk, RunState("", columns=(*(after.columns if after else ()), *columns)), start)


def _filters(documents: Collection[t.Document]) -> Filters:
    """A file stays chosen when it is edited. One message of a mailbox can only be chosen as it is."""
    if any(one.part for one in documents):
        return Filters(documents=tuple(one.id for one in documents))
    return Filters(paths=tuple(one.location for one in documents))


def resume(desk: Desk, run: str, question: str, depth: Depth | None = None) -> None:
    def start(steering: t.Steering, on_progress: OnProgress) -> Generator[t.Event, None, None]:
        state.earlier = tuple(desk.workstation.runs.before(run))
        return desk.workstation.resume(run, depth=depth, steering=steering, on_progress=on_progress)

    _begin(desk, state := RunState(question, t.Steering(asks_approval=True), id=run), start)


def deepen(desk: Desk, state: RunState) -> None:
    if state.depth == "deep" and state.run and state.run.stop_reason != "user":
        desk.tell("This run was already deep. A follow-up question can take it further.")
    elif state.id:
        resume(desk, state.id, state.question, "standard" if state.depth in ("auto", "quick") else "deep")


def reopen(desk: Desk, summary: t.RunSummary) -> None:
    def load() -> RunState:
        runs, state = desk.workstation.runs, RunState(summary.question, id=summary.id)
        state.earlier = tuple(runs.before(summary.id))
        for event in runs.trace(summary.id):
            state.apply(event)
        if summary.status == "unfinished":
            state.break_off()
        else:
            state.apply(t.Finished(run := runs.load(summary.id)))
            state.changed = runs.changed_sources(run)
        return state

    def show(state: RunState) -> None:
        desk.shown = state
        desk.go("report" if state.run else "watch")

    if desk.running and desk.running.id == summary.id:
        show(desk.running)
    else:
        desk.background.newest("reopen", load, show)


def go_on(desk: Desk, state: RunState) -> None:
    """Approves the plan, or ends a pause."""
    state.mark_time()
    state.phase, state.goes_on_at = "searching", None
    state.steering.go_on()
    state.revision += 1
    desk.touch()


def _begin(desk: Desk, state: RunState, start: Start, *, unasked: bool = False) -> None:
    def report(progress: t.Progress) -> None:
        state.progress = progress
        if state.steering.abandoned:
            raise Cancelled("The run was left.")

    def work() -> None:
        with closing(start(state.steering, report)) as events:
            for event in events:
                desk.background.deliver(_take, desk, state, event)

    def failed(error: WorkstationError) -> None:
        state.break_off(None if state.steering.abandoned else error)
        desk.touch()
        if state.error:
            desk.problem(error, "The run is kept. Resume it from here, or from History." if state.id else "")

    def begin() -> None:
        if desk.running:
            desk.running.steering.abandon()
        desk.live, desk.shown, desk.after = state, state, None
        desk.go("watch")
        desk.background.start("run", work, failed=failed)

    if desk.running and not unasked:
        confirm(desk, "A run is under way", "Leave it for this one? It is kept in History, to resume.", "Leave", begin)
    else:
        begin()


def _take(desk: Desk, state: RunState, event: t.Event) -> None:
    state.apply(event)
    watching = desk.shown is state and desk.page == "watch"
    if isinstance(event, t.Started):
        # A resumed run, or a follow-up, goes back to the library that it began in.
        if desk.indexer.status and desk.indexer.status.library != desk.workstation.library.name:
            desk.indexer.follow()
    elif isinstance(event, t.PlanProposed):
        state.goes_on_at = time.monotonic() + REVIEW_SECONDS
        desk.app.set_timer(REVIEW_SECONDS, lambda: go_on(desk, state) if state.goes_on_at else None)
    elif isinstance(event, t.ApprovalNeeded) and not state.steering.stopping.is_set():
        _ask_approval(desk, state, event)
    elif watching and _opens_the_report(state, event):
        typing = desk.app.focused is not None and desk.app.focused.id == "question"
        desk.go("report", focus=not typing)
    elif isinstance(event, t.Finished):
        if watching and state.columns:
            desk.page = "report"
        elif desk.shown is not state or desk.page != "report":
            desk.tell(f"The {'table' if state.columns else 'report'} is ready: {event.run.answer or 'not found'}")
        if state.waiting:
            desk.tell(f"The run ended before it could {' or '.join(state.waiting)}.", warning=True)
    desk.touch()


def _opens_the_report(state: RunState, event: t.Event) -> bool:
    if isinstance(event, t.SectionWritten):
        return len(state.sections) == 1 and not state.outline
    return isinstance(event, t.Outlined)


def _ask_approval(desk: Desk, state: RunState, request: t.ApprovalNeeded) -> None:
    def answered(button: int | None) -> None:
        (state.steering.approve if button == 1 else state.steering.refuse)(request.text)

    text = joined(
        line(f"This query has words from your documents. It would go to {', '.join(request.hosts)}:"),
        block(request.text, "bold"),
        line("The run waits for your answer, and goes on either way.", MUTED),
        by="\n\n",
    )
    # Refusing comes first and has the focus: the dialog may open under a key that was meant for something else.
    desk.app.push_screen(Buttons("Send this query?", text, ["Keep it here", "Send"]), answered)
