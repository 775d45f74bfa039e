"""The report, and beside it in a wide window the passage under the cursor."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from workstation.api.types import Run
from workstation.core.plain import plain
from workstation.tui import researching
from workstation.tui.desk import Desk
from workstation.tui.dialogs.saving import offer_export
from workstation.tui.pages.page import Page
from workstation.tui.pages.report_rows import report_rows
from workstation.tui.run_state import RunState
from workstation.tui.widgets.evidence import EvidenceRows
from workstation.tui.widgets.passage import PassageView
from workstation.tui.widgets.rows import note


class ReportPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "follow_up", "Follow up", priority=True, tooltip="Ask a question that builds on this report"),
        Binding(
            "e", "export", "Export", tooltip="Save the report, with its thread, as Markdown, HTML, Word, JSON or BibTeX"
        ),
        Binding("y", "copy_report", "Copy", tooltip="Copy the whole report as Markdown"),
        Binding("d", "deeper", "Deeper", show=False, tooltip="Take this run further, at the next depth"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "report")
        self.rows = EvidenceRows(desk, "statements", "Report", report_rows)
        self.preview = PassageView(desk, "cited", focusable=False)
        self.preview.add_class("pane", "preview").border_title = "Passage"
        self._passed: RunState | None = None

    @property
    def first(self) -> Widget:
        return self.rows

    @property
    def run(self) -> Run | None:
        return self.desk.shown.run if self.desk.shown else None

    def compose(self) -> ComposeResult:
        yield Horizontal(self.rows, self.preview)

    def draw(self) -> None:
        if self.desk.shown:
            self.rows.draw(self.desk.shown)
            self._pass_the_thread(self.desk.shown)
        else:
            self.rows.show([note("No report yet. Ask a question, or open one from History (F5).")])
        self.on_option_list_option_highlighted()

    def _pass_the_thread(self, state: RunState) -> None:
        """Once the answer is there, the cursor goes to it. The earlier turns are above."""
        if state.earlier and state.sections and self._passed is not state:
            self._passed, rows = state, self.rows.rows
            own = next(n for n, one in enumerate(rows) if one.key == "question")
            self.rows.highlighted = next((n for n in range(own, len(rows)) if rows[n].value), None)
            self.call_after_refresh(self.rows.scroll_to_row, own, above=2)

    def offered(self) -> dict[str, bool]:
        return dict.fromkeys(("follow_up", "export", "copy_report", "deeper"), self.run is not None)

    def on_resize(self) -> None:
        self.desk.touch()

    def on_option_list_option_highlighted(self) -> None:
        if self.screen.has_class("-wide"):
            state, evidence = self.desk.shown, self.rows.statement.evidence
            citation = state.citation(evidence[0]) if state and evidence else None
            self.preview.show(citation, "The passage behind the line under the cursor is shown here.")

    async def action_follow_up(self) -> None:
        self.desk.after = self.run
        await self.app.run_action("question(True)")

    def action_copy_report(self) -> None:
        if self.run:
            self.app.copy_to_clipboard(plain(self.run.report))
            self.desk.tell("Copied the report as Markdown.")

    def action_deeper(self) -> None:
        if self.desk.shown:
            researching.deepen(self.desk, self.desk.shown)

    def action_export(self) -> None:
        if self.run and self.desk.shown:
            offer_export(self.desk, self.run, thread=bool(self.desk.shown.earlier))
