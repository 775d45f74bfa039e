"""The questions of a new table, one a line."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Static, TextArea

from workstation.tui.dialogs.simple import Dialog
from workstation.tui.text import MUTED, line


class ColumnsDialog(Dialog[list[str]]):
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "start", "Start")]

    def __init__(self, documents: str) -> None:
        super().__init__("New table")
        self._documents = documents

    def body(self) -> ComposeResult:
        yield Static(line(f"One question a line. Each is asked of {self._documents}.", MUTED), classes="words")
        yield TextArea(compact=True, id="columns", placeholder="When does it end?")
        yield Horizontal(Button("Start", id="ok", compact=True), Button("Cancel", compact=True), classes="buttons")

    def action_start(self) -> None:
        self.close([one for one in self.query_one(TextArea).text.splitlines() if one.strip()])

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_start() if event.button.id == "ok" else self.close()
