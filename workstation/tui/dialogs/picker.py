"""Picks a folder or a file, by typing its path or by walking to it."""

import os
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Static

from workstation.core.errors import WorkstationError
from workstation.core.plain import plain
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import Dialog
from workstation.tui.text import BAD, GOOD, MUTED, line, short_path
from workstation.tui.widgets.rows import Row, Rows, fixed, note, row

# Typing narrows a longer listing.
MOST_LISTED = 300


class Picker(Dialog[Path]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus('entries')", "Browse", key_display="↓"),
        Binding("tab", "complete", "Complete"),
    ]

    def __init__(self, desk: Desk, title: str, verb: str) -> None:
        super().__init__(title, "picker")
        self._desk, self._verb = desk, verb
        self.entries = Rows("entries", menu=True)
        self._input = Input(compact=True, select_on_focus=False)
        self._problem = Static(markup=False)
        self._walked: tuple[str, Path] | None = None

    def body(self) -> ComposeResult:
        yield self._input
        yield self._problem
        yield self.entries
        yield Horizontal(Button(self._verb, id="ok", compact=True), Button("Cancel", compact=True), classes="buttons")

    def on_mount(self) -> None:
        self._walk_to(Path.cwd())

    @property
    def path(self) -> Path:
        # A name with control characters is shown without them, so the text in the box is not always the path.
        if self._walked and self._walked[0] == self._input.value:
            return self._walked[1]
        return Path(os.path.expanduser(_unquoted(self._input.value))).absolute()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        path, whole = self.path, event.value.endswith(("/", os.sep)) or not event.value
        folder, start = (path, "") if whole else (path.parent, path.name)
        self._problem.update("")
        self._desk.background.newest("listing", lambda: _listing(folder, start, self._verb), self._listed, self._failed)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._choose()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._choose() if event.button.id == "ok" else self.close()

    def on_option_list_option_selected(self) -> None:
        if isinstance(path := self.entries.current, Path):
            self.close(path) if path == self.path or not os.path.isdir(path) else self._walk_to(path)

    def action_complete(self) -> None:
        path = self.entries.current
        if self._input.has_focus and isinstance(path, Path) and self.entries.rows[0].key != "this":
            self._walk_to(path)
        else:
            self.focus_next()

    def _choose(self) -> None:
        if self._input.value.strip() and os.path.exists(self.path):
            self.close(self.path)
        else:
            self._problem.update(line("There is no such file or folder.", BAD))

    def _walk_to(self, path: Path) -> None:
        text = plain(short_path(path)).rstrip(os.sep) + os.sep * os.path.isdir(path)
        self._walked = text, path
        self._input.value, self._input.cursor_position = text, len(text)

    def _listed(self, rows: list[Row]) -> None:
        if self.is_attached:
            self.entries.show(rows, afresh=True)

    def _failed(self, error: WorkstationError) -> None:
        self._listed([note(error.message)])


def _unquoted(text: str) -> str:
    """Terminals put quotation marks round a path that is dragged in, or backslashes before its spaces."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    return text if os.sep == "\\" else text.replace("\\ ", " ")


def _listing(folder: Path, start: str, verb: str) -> list[Row]:
    with os.scandir(folder) as found:
        entries = sorted(
            (not os.path.isdir(entry), entry.name.casefold(), entry.name)
            for entry in found
            if entry.name.casefold().startswith(start.casefold()) and (start or not entry.name.startswith("."))
        )
    rows = []
    if not start:
        rows.append(row("this", fixed("✓", GOOD), line(f"{verb} this folder", "bold"), value=folder))
        if folder.parent != folder:
            rows.append(row("up", fixed("↑", MUTED), line(".."), value=folder.parent))
    for is_file, _, name in entries[:MOST_LISTED]:
        label = line(name, MUTED) if is_file else line(name + os.sep)
        rows.append(row(f"/{name}", fixed(" " if is_file else "▸", MUTED), label, value=folder / name))
    if len(entries) > MOST_LISTED:
        rows.append(note(f"… and {len(entries) - MOST_LISTED:,} more. Type to narrow the list."))
    return rows or [note("Nothing here starts like that.")]
