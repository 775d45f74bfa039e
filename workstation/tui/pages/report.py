"""The report, and beside it in a wide window the passage under the cursor."""

import os
import re
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from workstation.api.types import Run
from workstation.core.plain import plain
from workstation.tui import researching
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import confirm, prompt
from workstation.tui.pages.page import Page
from workstation.tui.pages.report_rows import report_rows
from workstation.tui.text import short_path
from workstation.tui.widgets.evidence import EvidenceRows
from workstation.tui.widgets.passage import PassageView
from workstation.tui.widgets.rows import note

_NAME_WORDS = 6


class ReportPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "follow_up", "Follow up", tooltip="Ask a question that builds on this report"),
        Binding("e", "export", "Export", tooltip="Save the report as Markdown, HTML, Word, JSON or BibTeX"),
        Binding("y", "copy_report", "Copy", tooltip="Copy the whole report as Markdown"),
        Binding("d", "deeper", "Deeper", show=False, tooltip="Take this run further, at the next depth"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "report")
        self.rows = EvidenceRows(desk, "statements", "Report", report_rows)
        self.preview = PassageView(desk, "cited", focusable=False)
        self.preview.add_class("pane", "preview").border_title = "Passage"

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
        else:
            self.rows.show([note("No report yet. Ask a question, or open one from History (F5).")])
        self.on_option_list_option_highlighted()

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
        desk, run = self.desk, self.run
        if run is None:
            return

        def write(path: Path) -> None:
            desk.background.start(
                "export",
                lambda: desk.workstation.export(run, path),
                lambda written: desk.tell(f"Saved {short_path(written)}"),
            )

        def named(text: str) -> None:
            path = Path(os.path.expanduser(text)).absolute()
            if os.path.isfile(path):
                confirm(desk, "Replace the file?", f"{path} exists.", "Replace", lambda: write(path))
            else:
                write(path)

        name = "-".join(re.findall(r"\w+", run.question.lower())[:_NAME_WORDS])[:60]
        hint = "The suffix chooses the format: md, html, docx, json or bib."
        prompt(desk, "Export the report", hint, named, short_path(Path.cwd() / f"{name}.md"))
