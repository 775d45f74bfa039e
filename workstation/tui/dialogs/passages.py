"""A citation's passage, and the sides of a conflict next to each other."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from workstation.api.types import Conflict, Document
from workstation.core.wording import count
from workstation.tui import opener
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import Dialog, confirm
from workstation.tui.run_state import Citation, RunState
from workstation.tui.text import line
from workstation.tui.widgets.passage import PassageView


def open_document(desk: Desk, document: Document, show_as_text: Callable[[], object]) -> None:
    def opened(viewable: bool) -> None:
        if not viewable:
            desk.tell(f"{document.name} could run code when it is opened, so it is shown here as text.")
            show_as_text()

    if path := document.path:
        desk.background.start("open", lambda: opener.open_file(Path(path)), opened)
    elif (url := document.url) and url.startswith(("http://", "https://")):
        question = f"Your browser will contact this address:\n{url}"
        confirm(
            desk, "Open the page?", question, "Open", lambda: desk.background.start("open", lambda: opener.launch(url))
        )
    else:
        desk.tell("This source has no file to open.")


class _Passages(Dialog[None]):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open_file", "Open file", tooltip="Open the file in its own viewer"),
        Binding("m", "more", "More context", tooltip="Show more of the text around the quotation"),
        Binding("c", "copy", "Copy", tooltip="Copy the quotation with its reference"),
        Binding("p", "copy_path", "Copy path", show=False, tooltip="Copy the file's path"),
    ]

    def __init__(self, desk: Desk, title: str, views: Sequence[PassageView], classes: str) -> None:
        super().__init__(title, classes)
        self.views, self._desk = views, desk

    @property
    def view(self) -> PassageView:
        return next((view for view in self.views if view.has_focus_within), self.views[0])

    def action_open_file(self) -> None:
        view = self.view
        if view.citation:
            open_document(self._desk, view.citation.evidence.passage.document, lambda: view.widen(fully=True))

    def action_more(self) -> None:
        self.view.widen()

    def action_copy(self) -> None:
        if citation := self.view.citation:
            evidence = citation.evidence
            where = ", ".join(filter(None, (evidence.passage.document.name, str(evidence.place))))
            self.app.copy_to_clipboard(line(f"“{evidence.quote}” ({where})").plain)
            self._desk.tell("Copied the quotation.")

    def action_copy_path(self) -> None:
        if citation := self.view.citation:
            self.app.copy_to_clipboard(line(citation.evidence.passage.document.location).plain)
            self._desk.tell("Copied the path.")


class PassageDialog(_Passages):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", show=False, priority=True),
        Binding("right", "step(1)", "Next", key_display="←→", priority=True, tooltip="The line's other citations"),
    ]

    def __init__(self, desk: Desk, citations: Sequence[Citation], at: int = 0, *, whole: bool = False) -> None:
        super().__init__(desk, "Passage", [PassageView(desk, "passage")], "large")
        self._citations, self._at, self._whole = citations, at, whole

    def body(self) -> ComposeResult:
        yield self.views[0]

    def on_mount(self) -> None:
        self.action_step(0)
        if self._whole:
            self.view.widen(fully=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "step" or len(self._citations) > 1

    def action_step(self, by: int) -> None:
        self._at = (self._at + by) % len(self._citations)
        self.view.show(self._citations[self._at])
        if len(self._citations) > 1:
            self.frame.border_title = f"Passage {self._at + 1} of {len(self._citations)}"


class ConflictDialog(_Passages):
    """The first side stays on the left. With more than two sides, the right one goes through the others."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", show=False, priority=True),
        Binding("right", "app.focus_next", "Side", key_display="←→", priority=True),
        Binding("n", "next_quotation", "Next source", tooltip="In a conflict: this side's next source"),
        Binding("s", "next_side", "Next side", tooltip="In a conflict of more than two sides: the next one"),
    ]

    def __init__(self, desk: Desk, state: RunState, conflict: Conflict) -> None:
        title = "The sources disagree" if conflict.kind == "disagreement" else "This has changed over time"
        super().__init__(desk, title, [PassageView(desk, "side-0"), PassageView(desk, "side-1")], "large sides")
        self._state, self._conflict = state, conflict
        self._places = [(0, 0), (1, 0)]

    def body(self) -> ComposeResult:
        yield Horizontal(*self.views)
        yield Static(line(self._conflict.reason), markup=False, classes="reason")

    def on_mount(self) -> None:
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        sides = self._conflict.sides
        offered = {"next_side": len(sides) > 2, "next_quotation": any(len(side.evidence) > 1 for side in sides)}
        return offered.get(action, True)

    def action_next_quotation(self) -> None:
        which = self.views.index(self.view)
        side, at = self._places[which]
        self._places[which] = side, (at + 1) % len(self._conflict.sides[side].evidence)
        self._draw()

    def action_next_side(self) -> None:
        self._places[1] = self._places[1][0] % (len(self._conflict.sides) - 1) + 1, 0
        self._draw()

    def _draw(self) -> None:
        for view, (n, at) in zip(self.views, self._places, strict=True):
            side = self._conflict.sides[n]
            view.add_class("pane", "side")
            view.border_title = line(f"{'✓ preferred: ' * (n == self._conflict.preferred)}{side.statement}", "bold")
            view.border_subtitle = f"source {at + 1} of {len(side.evidence)} · {count(side.origins, 'origin')}"
            view.show(self._state.citation(side.evidence[at]))
