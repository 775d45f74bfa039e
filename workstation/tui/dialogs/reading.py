"""A whole document, as it was read."""

from textual.app import ComposeResult
from textual.widgets import TextArea

from workstation.api.types import Document
from workstation.core.plain import one_line, plain
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import Dialog


class Reading(Dialog[None]):
    AUTO_FOCUS = "TextArea"

    def __init__(self, desk: Desk, document: Document) -> None:
        super().__init__(one_line(f"{document.meta.title} ({document.name})", 70), "large")
        self._desk, self._document = desk, document
        self._text = TextArea(read_only=True, show_cursor=False, compact=True, highlight_cursor_line=False)

    def body(self) -> ComposeResult:
        yield self._text

    def on_mount(self) -> None:
        def show(text: str | None) -> None:
            if self.is_attached:
                self._text.load_text(plain(text or "The file has changed since it was listed."))

        self._desk.background.newest("reading", lambda: self._desk.workstation.library.text(self._document), show)
