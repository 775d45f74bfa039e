"""The first page: what is ready and what is missing, each mended by choosing it."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from workstation.core.wording import count
from workstation.tui.desk import Desk
from workstation.tui.pages.page import Page
from workstation.tui.text import ACCENT, BAD, GOOD, KEY, MUTED, WARN, joined, line, short_path, stacked
from workstation.tui.widgets.rows import GAP, Row, Rows, fixed, note, row

_READY, _MISSING, _OPTIONAL, _BUSY = ("✓", GOOD), ("✗", BAD), ("!", WARN), ("…", MUTED)


class WelcomePage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "welcome")
        self.rows = Rows("checks", "Workstation", menu=True)

    @property
    def first(self) -> Widget:
        return self.rows

    def compose(self) -> ComposeResult:
        yield self.rows

    def draw(self) -> None:
        checks = [self._documents(), GAP, self._encoders(), GAP, self._model()]
        if any(one.plain.startswith(_MISSING[0]) for one in checks):
            opening = line("Something is missing. Press ↓ and Enter, or click it, to mend it.", "bold")
        else:
            opening = line("Type a question and press Enter.", "bold")
        promise = "Each sentence of a report opens the passage that it rests on. The report also says where the "
        self.rows.show([
            GAP, row("opening", opening), GAP, *checks, GAP,
            note(promise + "sources disagree, what is out of date and what was not found."), GAP,
        ])  # fmt: skip

    def on_option_list_option_selected(self) -> None:
        if callable(self.rows.current):
            self.rows.current()

    def _documents(self) -> Row:
        desk, status, name = self.desk, self.desk.indexer.status, "Documents"
        if desk.within:
            return self._check(_READY, name, f"Only {short_path(desk.within)}", "library", "Choose others", "F6")
        if status is None:
            return self._check(_BUSY, name, "Looking", "add_folder", "Add a folder", "^o")
        if status.documents:
            said = f"{status.documents:,} in the library “{status.library}”"
            said += f"; {count(len(status.skipped), 'file')} skipped (F4 says why)" * bool(status.skipped)
            return self._check(_READY, name, said, "add_folder", "Add a folder", "^o")
        if desk.indexer.progress:
            return self._check(_BUSY, name, "Being read", "add_folder", "Add a folder", "^o")
        said = f"The library “{status.library}” is empty"
        said += f"; {count(len(status.skipped), 'file')} could not be read (F4 says why)" * bool(status.skipped)
        return self._check(_MISSING, name, said, "add_folder", "Add a folder", "^o")

    def _encoders(self) -> Row:
        ready, name = self.desk.readiness, "Encoders"
        if not (missing := ready.status.missing):
            return self._check(_READY, name, "The small models that search and read are installed", "setup")
        if ready.progress:
            return self._check(_BUSY, name, "Being fetched", "setup")
        said = f"{count(len(missing), 'small model')} for searching and reading, not installed"
        return self._check(_MISSING, name, said, "setup", f"Download {sum(one.megabytes for one in missing):,} MB")

    def _model(self) -> Row:
        ready, name = self.desk.readiness, "Language model"
        if not ready.checked:
            return self._check(_BUSY, name, "Asking Ollama", "model", "Choose one", "F8")
        if ready.model:
            return self._check(_READY, name, ready.model, "model", "Choose another", "F8")
        if not ready.why_no_model:
            return self._check(_READY, name, "Off. Reports are made of quotations", "model", "Choose one", "F8")
        said = f"None, so reports are made of quotations. {ready.why_no_model}"
        return self._check(_OPTIONAL, name, said, "model", "Choose or fetch one", "F8")

    def _check(self, mark: tuple[str, str], name: str, said: str, action: str, offer: str = "", key: str = "") -> Row:
        mend: Callable[[], object] = partial(self.app.call_later, self.app.run_action, action)
        link = joined(line(f"{offer} →", ACCENT), line(key, KEY)) if offer else Content()
        return row(name, fixed(*mark), fixed(name, "bold", 15), stacked(line(said), link), value=mend)
