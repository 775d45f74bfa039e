"""Past runs: search, reopen, resume and delete."""

from datetime import datetime
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from workstation.api.types import RunSummary
from workstation.core.wording import count
from workstation.tui import researching
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import confirm
from workstation.tui.pages.searching import SearchPage
from workstation.tui.text import ACCENT, BAD, GOOD, MUTED, WARN, joined, line, stacked
from workstation.tui.widgets.rows import Row, Rows, fixed, note, row

# Older runs are found by searching.
MOST_RUNS = 200
_STATUSES = {
    "answered": ("✓", GOOD, ""),
    "partial": ("◐", WARN, "partly answered"),
    "not_found": ("∅", WARN, "not found"),
    "unfinished": ("✗", BAD, "unfinished; r resumes it"),
    "running": ("▶", ACCENT, "under way"),
}


class HistoryPage(SearchPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "s",
            "search",
            "Search",
            priority=True,
            tooltip="Search the questions and reports of past runs; Enter reopens one",
        ),
        Binding("r", "resume", "Resume", tooltip="Go on with a run that was cut off"),
        Binding("a", "everywhere", "All", tooltip="Show the runs of every library and folder, or only this one's"),
        Binding("x,delete", "delete", "Delete", tooltip="Delete the run, with all the text that it quotes"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "history", "Search past questions and reports (s)", Rows("runs", "History"))
        self._live: object = None
        self._place: object = None
        self._everywhere = False
        self._searched: str | None = None

    @property
    def summary(self) -> RunSummary | None:
        return self.rows.current if isinstance(self.rows.current, RunSummary) else None

    def compose(self) -> ComposeResult:
        yield self.box
        yield self.rows

    def on_show(self) -> None:
        self.search()

    def draw(self) -> None:
        now = self.desk.running and self.desk.running.id, (self.desk.workstation.library.name, self.desk.within)
        if now != (self._live, self._place):
            self._live, self._place = now
            self.search()

    def offered(self) -> dict[str, bool]:
        run = self.summary
        at_rest = run is not None and run.id != self._live
        return {"resume": at_rest and run is not None and run.status == "unfinished", "delete": at_rest}

    def search(self) -> None:
        words, runs = self.words, self.desk.workstation.runs
        library, within = (None, None) if self._everywhere else (self.desk.workstation.library.name, self.desk.within)
        self.rows.border_title = line(
            f"History of {within.name if within else f'“{library}”' if library else 'everything'}"
        )

        def show(found: list[RunSummary]) -> None:
            nothing = note("No run holds these words." if words else "No runs yet. Each question is kept here.")
            self.rows.show([self._row(one) for one in found] or [nothing], afresh=words != self._searched)
            self._searched = words
            self.rows.border_subtitle = f"{'the newest ' * (len(found) == MOST_RUNS)}{count(len(found), 'run')}"
            self.update_footer()

        self.desk.background.newest(
            "history", lambda: runs.find(words, limit=MOST_RUNS, library=library, within=within), show
        )

    def action_everywhere(self) -> None:
        self._everywhere = not self._everywhere
        self.search()

    def on_option_list_option_highlighted(self) -> None:
        self.update_footer()

    def on_option_list_option_selected(self) -> None:
        if self.summary:
            researching.reopen(self.desk, self.summary)

    def action_resume(self) -> None:
        if self.summary:
            researching.resume(self.desk, self.summary.id, self.summary.question)

    def action_delete(self) -> None:
        desk, run = self.desk, self.summary
        if run is None:
            return

        def deleted(_: None) -> None:
            desk.forget([run.id])
            self.search()

        def delete() -> None:
            desk.background.start("delete", lambda: desk.workstation.runs.delete(run.id), deleted)

        confirm(desk, "Delete this run?", f"{run.question}\n\nThis cannot be undone.", "Delete", delete)

    def _row(self, run: RunSummary) -> Row:
        mark, colour, words = _STATUSES.get("running" if run.id == self._live else run.status, ("·", "", run.status))
        outcome = joined(line(run.answer or "", MUTED, 140), line(words, colour), by=" · ")
        when = f"{datetime.fromisoformat(run.started).astimezone():%Y-%m-%d %H:%M}"
        text = stacked(line(run.question, limit=200), outcome)
        return row(run.id, fixed(mark, colour), text, fixed(when, MUTED), value=run)
