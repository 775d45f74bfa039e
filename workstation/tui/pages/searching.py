"""A page with a search box over a list, searched as one types."""

from textual import events
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input

from workstation.tui.desk import Desk
from workstation.tui.pages.page import Page
from workstation.tui.widgets.bars import Box
from workstation.tui.widgets.rows import Rows

# Shorter than the time between two keys of a slow typist, and too short to be felt.
TYPING_PAUSE = 0.08


class SearchPage(Page):
    def __init__(self, desk: Desk, id: str, placeholder: str, rows: Rows) -> None:
        super().__init__(desk, id)
        self.box = Box(placeholder=placeholder, compact=True, classes="search")
        self.rows = rows
        self._timer: Timer | None = None

    @property
    def first(self) -> Widget:
        return self.rows

    @property
    def words(self) -> str:
        return self.box.value.strip()

    def search(self) -> None:
        raise NotImplementedError

    def action_search(self) -> None:
        # At once, or the next letter would go to the list.
        self.screen.set_focus(self.box)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(TYPING_PAUSE, self.search)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.rows.focus()

    def on_key(self, event: events.Key) -> None:
        if event.key == "down" and self.box.has_focus:
            event.stop()
            self.rows.focus()
        elif event.key == "escape" and self.box.value:
            event.stop()
            self.box.value = ""
            self.rows.focus()
