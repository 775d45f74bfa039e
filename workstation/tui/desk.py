"""What the pages share: the workstation, the user's choices, and the work under way.

State changes in the app's thread only. Whoever changes it calls `touch`, and the pages then draw themselves from it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from textual.app import App

from workstation.api import Workstation
from workstation.core.errors import WorkstationError
from workstation.core.plain import one_line
from workstation.core.settings.research import Depth
from workstation.tui.background import Background
from workstation.tui.indexer import Indexer
from workstation.tui.readiness import Readiness

if TYPE_CHECKING:
    from workstation.api.types import Document, Run
    from workstation.tui.run_state import RunState

PageName = Literal["watch", "report", "library", "documents", "history"]


class Desk:
    def __init__(self, app: App[None], workstation: Workstation, within: Path | None, draw: Callable[[], None]) -> None:
        self.app, self.workstation = app, workstation
        self.within = within
        self.depth: Depth = workstation.settings.research.depth
        self.web = False
        self.after: Run | None = None
        """The run that the next question follows up."""
        self.chosen: dict[str, Document] = {}
        """The ticked documents, by id. With none, a question uses them all."""
        self.page: PageName = "watch"
        self.live: RunState | None = None
        """The run that was started last. It goes on while another is shown."""
        self.shown: RunState | None = None
        self.background = Background(app, workstation.home, self.problem)
        self.readiness = Readiness(self)
        self.indexer = Indexer(self)
        self.wants_focus = False
        """Whether the page should take the keyboard when it is next drawn."""
        self._draw, self._draw_is_due = draw, False

    @property
    def running(self) -> RunState | None:
        return self.live if self.live and self.live.live else None

    @property
    def busy(self) -> bool:
        return bool(self.running or self.indexer.progress or self.readiness.progress)

    def touch(self) -> None:
        """However often it is called in a burst of events, the screen is drawn once."""
        if not self._draw_is_due:
            self._draw_is_due = True
            self.app.call_later(self._redraw)

    def go(self, page: PageName, *, focus: bool = True) -> None:
        self.page, self.wants_focus = page, focus
        self._draw()

    def tick(self, documents: Sequence[Document]) -> None:
        """Unticks them if all are ticked. Another choice of documents begins another thread."""
        own = {one.id: one for one in documents}
        is_undone = own.keys() <= self.chosen.keys()
        self.chosen = {key: one for key, one in (self.chosen | own).items() if not (is_undone and key in own)}
        self.after = None
        self.touch()

    def look_in(self, within: Path | None) -> None:
        self.within, self.after, self.chosen = within, None, {}
        self.touch()

    def forget(self, runs: Collection[str]) -> None:
        """Takes deleted runs off the screen."""
        if self.shown and self.shown.id in runs:
            self.shown = self.running
        if self.after and self.after.id in runs:
            self.after = None
        self.touch()

    def tell(self, text: str, *, warning: bool = False) -> None:
        self.app.notify(one_line(text, 300), markup=False, severity="warning" if warning else "information")

    def problem(self, error: WorkstationError, afterword: str = "") -> None:
        from workstation.tui.dialogs.simple import Problem

        self.app.push_screen(Problem(error, afterword))

    def _redraw(self) -> None:
        self._draw_is_due = False
        self._draw()
