"""The window: the bars, the page between them, and the keys that work everywhere."""

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen
from textual.theme import Theme
from textual.widgets import Input

from workstation.api import Workstation
from workstation.tui import palette, themes
from workstation.tui.desk import Desk, PageName
from workstation.tui.pages.page import Page
from workstation.tui.widgets.bars import StatusLine, TopBar
from workstation.tui.widgets.keys import KeyBar

TICK_SECONDS = 0.25


class WorkstationApp(App[None]):
    """The pages, the dialogs and the types of a run are imported after the first frame, which needs none."""

    TITLE = "Workstation"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Input, Rows, VerticalScroll"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012 (Textual declares the type)
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    # A key that moves the focus has priority: otherwise the next key is on its way to the old place before it acts.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash,ctrl+l", "question", "Ask", priority=True, tooltip="Go to the question box"),
        Binding("escape", "back", show=False),
        Binding(
            "f2,1",
            "page('watch')",
            "Watch",
            show=False,
            priority=True,
            tooltip="The run: its plan, claims and progress",
        ),
        Binding(
            "f3,2",
            "page('report')",
            "Report",
            show=False,
            priority=True,
            tooltip="The report, and the passages behind it",
        ),
        Binding(
            "f4,3", "page('library')", "Library", show=False, priority=True, tooltip="Folders, skipped files and search"
        ),
        Binding("f5,4", "page('history')", "History", show=False, priority=True, tooltip="Past runs"),
        Binding("f6", "library", "Choose library", show=False, tooltip="Another library, or only one folder or file"),
        Binding("f7", "depth", "Choose depth", show=False, tooltip="How far the next run goes"),
        Binding("f8", "model", "Choose model", show=False, tooltip="One of Ollama's models, or none"),
        Binding("f9", "web", "Web on or off", show=False, tooltip="Whether questions also go to the outside sources"),
        Binding("ctrl+n", "table", "New table", show=False, tooltip="Ask the same questions of each document"),
        Binding("ctrl+o", "add_folder", "Add folder", show=False, tooltip="Add a folder or a file to the library"),
        Binding("ctrl+t", "toggle_theme", "Light or dark", show=False, tooltip="Switch between the two themes"),
        Binding("ctrl+p", "command_palette", "Commands", priority=True, tooltip="Find any command by name"),
        Binding("f1,question_mark", "help", "Help", tooltip="The keys, and what the marks mean"),
        Binding("ctrl+q", "quit", "Quit", priority=True, tooltip="Leave at once. A run is kept, to resume"),
    ]

    def __init__(self, workstation: Workstation, within: Path | None = None) -> None:
        super().__init__()
        self.desk = Desk(self, workstation, within, self._draw)
        self.bar, self.status = TopBar(self.desk), StatusLine(self.desk)
        self.pages: dict[str, Page] = {}
        self._body = Container(id="body")
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        saved = themes.saved_theme(workstation.home)
        self.theme = saved if saved and saved in self.available_themes else themes.DARK.name

    @property
    def page(self) -> Page | None:
        shown, name = self.desk.shown, self.desk.page
        if shown and shown.columns and name in ("watch", "report"):
            return self.pages.get("grid")
        return self.pages.get("welcome" if name == "watch" and not shown else name)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Keys with priority would act through a dialog."""
        return action not in ("page", "question") or len(self.screen_stack) == 1

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self._body
        yield self.status
        yield KeyBar()

    def on_mount(self) -> None:
        self._draw()

    def on_ready(self) -> None:
        self.call_after_refresh(self.call_later, self._after_first_frame)

    async def _after_first_frame(self) -> None:
        from workstation.tui.pages.documents import DocumentsPage
        from workstation.tui.pages.grid import GridPage
        from workstation.tui.pages.history import HistoryPage
        from workstation.tui.pages.library import LibraryPage
        from workstation.tui.pages.report import ReportPage
        from workstation.tui.pages.watch import WatchPage
        from workstation.tui.pages.welcome import WelcomePage

        desk = self.desk
        self.stylesheet.add_source((Path(__file__).parent / "pages" / "pages.tcss").read_text("utf-8"))
        self.stylesheet.update(self.screen)
        pages = [
            kind(desk)
            for kind in (WelcomePage, WatchPage, ReportPage, GridPage, LibraryPage, DocumentsPage, HistoryPage)
        ]
        for page in pages:
            page.display = False
        await self._body.mount_all(pages)
        self.pages |= {str(page.id): page for page in pages}
        self.theme_changed_signal.subscribe(self, self._keep_theme)
        self.set_interval(TICK_SECONDS, self._tick)
        desk.readiness.check()
        desk.indexer.look() if desk.within else desk.indexer.follow()
        desk.touch()

    def _tick(self) -> None:
        if self.desk.busy:
            self.desk.touch()

    def _draw(self) -> None:
        if not self.is_running or not self.bar.is_attached:
            return
        current, screen = self.page, self.bar.screen
        self.bar.draw()
        self.status.draw()
        if current is None:
            return
        for page in self.pages.values():
            page.display = page is current
        current.draw()
        current.update_footer()
        stranded = screen.focused is None or not all(node.display for node in screen.focused.ancestors_with_self)
        if self.desk.wants_focus or (stranded and self.app_focus):
            self.desk.wants_focus = False
            screen.set_focus(current.first)

    def _keep_theme(self, theme: Theme) -> None:
        themes.save_theme(self.desk.workstation.home, theme.name)

    def on_unmount(self) -> None:
        if self.desk.running:
            self.desk.running.steering.abandon()
        self.desk.indexer.stop()

    def on_resize(self) -> None:
        self.desk.touch()

    def on_key(self, event: events.Key) -> None:
        if event.key == "down" and self.focused is self.bar.question and self.page:
            self.page.first.focus()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        from workstation.tui import researching

        desk, question, status = self.desk, event.value.strip(), self.desk.indexer.status
        if event.input is not self.bar.question:
            return
        if desk.readiness.status.missing:
            self.action_setup()
        elif status and not status.documents and not (desk.indexer.progress or self._has_other_sources()):
            desk.tell("The library is empty. Add a folder, then ask again.")
            self.action_add_folder()
        elif any(char.isalnum() for char in question):
            researching.ask(desk, question)
        else:
            desk.tell("Type a question first.")

    def _has_other_sources(self) -> bool:
        desk = self.desk
        return bool(desk.within or desk.after or desk.web or desk.workstation.settings.sources)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if screen is self.bar.screen and self.page:
            within_page = [screen.focused] if screen.focused and self.page in screen.focused.ancestors else []
            yield from palette.commands(self, [*within_page, self.page, self])
            yield SystemCommand("Set up the models", "Download the encoders and the language model", self.action_setup)
            yield SystemCommand("Privacy", "What may leave the machine", self.action_privacy)
        yield SystemCommand("Theme", "Choose among all the themes", self.search_themes)

    def action_page(self, name: PageName) -> None:
        self.desk.go(name)

    def action_question(self, clear: bool = False) -> None:
        if clear:
            self.bar.question.value = ""
        self.bar.screen.set_focus(self.bar.question)
        self.desk.touch()

    async def action_back(self) -> None:
        if isinstance(self.focused, Input):
            self.desk.after = None
            self.desk.go(self.desk.page)

    def action_follows(self) -> None:
        self.desk.after = None
        self.desk.touch()

    def action_toggle_theme(self) -> None:
        self.theme = themes.LIGHT.name if self.current_theme.dark else themes.DARK.name

    def action_help(self) -> None:
        from workstation.tui.dialogs.help import Help

        self.push_screen(Help())

    def action_library(self) -> None:
        from workstation.tui.choices import choose_library

        choose_library(self.desk)

    def action_table(self) -> None:
        from workstation.tui.choices import choose_columns

        choose_columns(self.desk)

    def action_depth(self) -> None:
        from workstation.tui.choices import choose_depth

        choose_depth(self.desk)

    def action_model(self) -> None:
        from workstation.tui.choices import choose_model

        choose_model(self.desk)

    def action_web(self) -> None:
        from workstation.tui.choices import switch_web

        switch_web(self.desk)

    def action_add_folder(self) -> None:
        from workstation.tui.choices import add_folder

        add_folder(self.desk)

    def action_setup(self) -> None:
        from workstation.tui.choices import offer_setup

        offer_setup(self.desk)

    def action_privacy(self) -> None:
        from workstation.tui.choices import explain_privacy

        explain_privacy(self.desk)
