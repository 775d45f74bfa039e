"""A run as it happens, and the keys that steer it."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList

from workstation.api.types import Document, Steering, Topic
from workstation.core.wording import count
from workstation.tui import researching
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import prompt
from workstation.tui.pages import run_rows
from workstation.tui.pages.page import Page
from workstation.tui.run_state import RunState
from workstation.tui.text import KEY, MUTED, joined, line
from workstation.tui.widgets.bars import Label
from workstation.tui.widgets.evidence import EvidenceRows
from workstation.tui.widgets.gauges import gap_and_budget, gauges
from workstation.tui.widgets.rows import Rows


def steer(desk: Desk, words: str, command: Callable[[Steering], None]) -> bool:
    """The loop takes commands between cycles. Until then the status line lists them."""
    state = desk.shown
    if not state or not state.steerable:
        desk.tell(f"The run ended before it could {words}.", warning=True)
        return False
    state.waiting.append(words)
    command(state.steering)
    state.revision += 1
    desk.touch()
    return True


class PlanRows(Rows):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "edit", "Edit", tooltip="Reword the topic"),
        Binding("x,delete", "drop", "Drop", tooltip="Drop the topic, and those under it"),
        Binding("f", "favour", "Favour", tooltip="Search this topic before the others"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__("plan", "Plan")
        self._desk = desk

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("edit", "drop", "favour") or bool(self._desk.shown and self._desk.shown.steerable)

    def action_edit(self) -> None:
        if isinstance(self.current, Topic) and not self.current.parent and (state := self._desk.shown):
            again = partial(researching.ask, self._desk, instead_of=state)
            prompt(self._desk, "Edit the question", "The run starts afresh with the new words.", again, state.question)
        elif topic := self._part():

            def edit(text: str) -> None:
                steer(self._desk, "reword a topic", lambda run: run.edit_topic(topic.id, text))

            prompt(self._desk, "Edit the topic", "It starts afresh with the new words.", edit, topic.text)

    def action_drop(self) -> None:
        if topic := self._part():
            steer(self._desk, "drop a topic", lambda run: run.drop_topic(topic.id))

    def action_favour(self) -> None:
        if isinstance(topic := self.current, Topic):
            steer(self._desk, "favour a topic", lambda run: run.favour_topic(topic.id))

    def _part(self) -> Topic | None:
        if isinstance(self.current, Topic) and self.current.parent:
            return self.current
        self._desk.tell("The question itself cannot be dropped. Reword it with e, or choose a topic under it.")
        return None


class WatchPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "resume", "Resume", tooltip="Go on with a run that was cut off"),
        Binding("g", "go_on", "Go on", tooltip="Approve the plan, or end the pause"),
        Binding("l", "like", "Like", tooltip="Lean towards the source under the cursor (in Claims or Sources)"),
        Binding("x,delete", "exclude", "Exclude", tooltip="Leave out the source under the cursor, and its claims"),
        Binding("p", "pause", "Pause", tooltip="Pause the run. Its clock stops"),
        Binding("w", "wrap_up", "Wrap up", tooltip="Stop searching, and write the report from what there is"),
        Binding("v", "detail", "Detail", tooltip="Show every query with its move and yield, and the sources"),
        Binding("a", "add_topic", "Add", tooltip="Add a topic to the plan"),
        Binding("d", "deeper", "Deeper", tooltip="Give the run the budget of the next depth"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "watch")
        self.banner = Label("banner", self.action_go_on)
        self.gauges, self.gap = Label("gauges"), Label("gap")
        self.plan = PlanRows(desk)
        self.claims = EvidenceRows(desk, "claims", "Claims", run_rows.claim_rows)
        self.queries, self.sources = Rows("queries", "Queries"), Rows("sources", "Sources")
        self._drawn: tuple[RunState, int, bool] | None = None

    @property
    def first(self) -> Widget:
        return self.plan

    def compose(self) -> ComposeResult:
        yield self.banner
        with Container(id="progress", classes="pane") as progress:
            progress.border_title = "Progress"
            yield self.gauges
            yield self.gap
        yield Container(self.plan, self.claims, self.queries, self.sources, id="panes")

    def draw(self) -> None:
        if not (state := self.desk.shown):
            return
        self._arrange(state)
        wide = self.screen.has_class("-wide")
        width = (self.app.size.width - 4) // (2 if wide else 1)
        self.gauges.show(gauges(state, width, compact=not wide and self.screen.has_class("-short")))
        self.gap.show(gap_and_budget(state, width))
        self.claims.draw(state)
        afresh, detail = not self._drawn or self._drawn[0] is not state, self.has_class("-detail")
        if self._drawn and not afresh and self._drawn[1:] == (state.revision, detail):
            return
        self._drawn = state, state.revision, detail
        self.plan.show(run_rows.plan_rows(state), afresh=afresh)
        self.sources.show(run_rows.source_rows(state), afresh=afresh)
        following = afresh or (self.queries.highlighted or 0) >= len(self.queries.rows) - 1
        self.queries.show(run_rows.query_rows(state, detail=detail), afresh=afresh)
        if following:
            self.queries.action_last()
        kept = [topic.status for topic in state.topics if topic.status != "irrelevant"]
        self.plan.border_subtitle = f"{kept.count('answered')} of {len(kept)} answered" if kept else None
        self.sources.border_subtitle = count(len(state.documents), "document")

    def offered(self) -> dict[str, bool]:
        state = self.desk.shown
        if state is None:
            return {}
        steerable, waits = state.steerable, state.phase == "review" or state.paused
        on_source = steerable and (self.claims.has_focus or self.sources.has_focus)
        return {
            "go_on": steerable and waits,
            "add_topic": steerable,
            "detail": state.phase != "review",
            "like": on_source,
            "exclude": on_source,
            "pause": steerable and state.phase == "searching" and not waits,
            "deeper": (steerable and state.phase != "review") or state.run is not None,
            "wrap_up": steerable and state.phase != "review",
            "resume": state.phase == "unfinished" and state.id is not None,
        }

    def on_key(self, event: events.Key) -> None:
        self._hold()
        if event.key == "p" and self.desk.shown and self.desk.shown.paused:
            event.stop()
            self.action_go_on()

    def on_click(self) -> None:
        self._hold()

    def on_resize(self) -> None:
        self.desk.touch()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self.plan:
            self.action_go_on()

    def action_go_on(self) -> None:
        if self.desk.shown and self.offered()["go_on"]:
            researching.go_on(self.desk, self.desk.shown)

    def action_add_topic(self) -> None:
        def add(text: str) -> None:
            steer(self.desk, "add a topic", lambda run: run.add_topic(text))

        self._hold()
        prompt(self.desk, "Add a topic", "Something else that the report should answer.", add)

    def action_like(self) -> None:
        state, source = self.desk.shown, self._source()
        if state and source and steer(self.desk, "like a source", partial(Steering.like_source, document_id=source.id)):
            state.ratings.setdefault(source.id, "liked")

    def action_exclude(self) -> None:
        if (state := self.desk.shown) and (source := self._source()):
            command = partial(Steering.exclude_source, document_id=source.id)
            if steer(self.desk, "exclude a source", command):
                state.ratings[source.id] = "excluded"

    def action_pause(self) -> None:
        if state := self.desk.shown:
            state.mark_time()
            state.steering.pause()
            state.revision += 1
            self.desk.touch()

    def action_deeper(self) -> None:
        if (state := self.desk.shown) and state.run:
            researching.deepen(self.desk, state)
        elif state and steer(self.desk, "go deeper", Steering.go_deeper):
            state.depth = "standard" if state.depth == "quick" else "deep"

    def action_wrap_up(self) -> None:
        if state := self.desk.shown:
            state.steering.wrap_up()
            self.desk.touch()

    def action_resume(self) -> None:
        if (state := self.desk.shown) and state.id:
            researching.resume(self.desk, state.id, state.question)

    def action_detail(self) -> None:
        self.toggle_class("-detail")
        self.draw()
        (self.queries if self.has_class("-detail") else self.plan).focus()

    def _hold(self) -> None:
        if (state := self.desk.shown) and state.goes_on_at:
            state.goes_on_at = None
            self.desk.touch()

    def _source(self) -> Document | None:
        if self.sources.has_focus:
            return self.sources.current if isinstance(self.sources.current, Document) else None
        if self.claims.statement.conflict:
            self.desk.tell("A conflict has several sources. Choose one in Sources (v).")
            return None
        return next((one.passage.document for one in self.claims.statement.evidence), None)

    def _arrange(self, state: RunState) -> None:
        reviewing, detail = state.phase == "review", self.has_class("-detail")
        wide = self.screen.has_class("-wide")
        self.set_class(reviewing, "-review")
        self.claims.display = not reviewing and (wide or not detail)
        self.queries.display = self.sources.display = not reviewing and (wide or detail)
        self.banner.display = reviewing
        if reviewing:
            self.banner.show(_invitation(state))


def _invitation(state: RunState) -> Content:
    if state.goes_on_at:
        rest = f"It starts in {math.ceil(max(state.goes_on_at - time.monotonic(), 0))} s; any key holds it."
    else:
        rest = "It waits for you."
    return joined(line("Edit the plan, or", "bold"), line("Enter", KEY), line("to start.", "bold"), line(rest, MUTED))
