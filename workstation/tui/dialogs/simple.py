"""The frame of every dialog, and the small ones: a problem, a line of text, a choice, a confirmation."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from workstation.core.errors import WorkstationError
from workstation.core.plain import one_line
from workstation.tui.desk import Desk
from workstation.tui.text import MUTED, block, joined, line
from workstation.tui.widgets.keys import KeyBar
from workstation.tui.widgets.rows import Row, Rows

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Escape, or a click outside it, closes it with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def __init__(self, title: str, classes: str = "") -> None:
        super().__init__()
        self.frame = Vertical(classes=f"dialog {classes}")
        self.frame.border_title = line(title)

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
        yield KeyBar()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def close(self, answer: Answer | None = None) -> None:
        # A second key may arrive before the first has taken the dialog away.
        if self.is_active:
            self.dismiss(answer)

    def action_close(self) -> None:
        self.close()

    def on_click(self, event: events.Click) -> None:
        if not self.frame.region.contains_point(event.screen_offset):
            self.close()


class Buttons(Dialog[int]):
    """Some text, and buttons under it. The answer is the button's index."""

    AUTO_FOCUS = "Button"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", "Choose", key_display="←→"),
    ]

    def __init__(self, title: str, text: Content, buttons: Sequence[str], classes: str = "") -> None:
        super().__init__(title, classes)
        self.text, self._buttons = text, buttons

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(self.text, markup=False), classes="words")
        buttons = (Button(label, id=f"button-{n}", compact=True) for n, label in enumerate(self._buttons))
        yield Horizontal(*buttons, classes="buttons")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.close(list(self.query(Button)).index(event.button))


class Problem(Buttons):
    def __init__(self, error: WorkstationError, afterword: str = "") -> None:
        parts = block(error.message[:1000], "bold"), block(error.fix), block(afterword, MUTED)
        super().__init__("✗ That did not work", joined(*parts, by="\n\n"), ["OK"], "problem")


class Prompt(Dialog[str]):
    def __init__(self, title: str, hint: str, value: str = "") -> None:
        super().__init__(title)
        self._hint, self._value = hint, one_line(value)

    def body(self) -> ComposeResult:
        yield Static(block(self._hint, MUTED), markup=False, classes="words")
        yield Input(self._value, compact=True, select_on_focus=False)
        yield Horizontal(Button("OK", id="ok", compact=True), Button("Cancel", compact=True), classes="buttons")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.close(event.value.strip() or None)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.close(self.query_one(Input).value.strip() or None if event.button.id == "ok" else None)


class Menu(Dialog[Callable[[], object]]):
    """Each row's value is what choosing it does."""

    def __init__(self, title: str, rows: Sequence[Row], at: int = 0) -> None:
        super().__init__(title)
        self.rows, self._rows, self._at = Rows("menu", menu=True), rows, at

    def body(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.rows.show(self._rows)
        self.rows.highlighted = self._at

    def on_option_list_option_selected(self) -> None:
        self.close(self.rows.current if callable(self.rows.current) else None)


def confirm(desk: Desk, title: str, text: str, verb: str, then: Callable[[], object]) -> None:
    def answered(button: int | None) -> None:
        if button == 0:
            then()

    desk.app.push_screen(Buttons(title, block(text), [verb, "Cancel"]), answered)


def prompt(desk: Desk, title: str, hint: str, then: Callable[[str], object], value: str = "") -> None:
    def answered(text: str | None) -> None:
        if text:
            then(text)

    desk.app.push_screen(Prompt(title, hint, value), answered)


def menu(desk: Desk, title: str, rows: Sequence[Row], at: int = 0) -> None:
    def answered(chosen: Callable[[], object] | None) -> None:
        if chosen:
            chosen()
            desk.touch()

    desk.app.push_screen(Menu(title, rows, at), answered)
