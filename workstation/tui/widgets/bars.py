"""What is always in view: the pages, what may leave the machine, the question and its options, and what is going on."""

import time
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.events import Key
from textual.widgets import Input, Static

from workstation.core.plain import one_line
from workstation.tui.desk import Desk, PageName
from workstation.tui.privacy import leaving
from workstation.tui.text import ACCENT, BAD, GOOD, KEY, MUTED, WARN, joined, line, progress_line

PAGES: dict[PageName, str] = {"watch": "F2", "report": "F3", "library": "F4", "history": "F5"}
_CHIPS = ("library", "depth", "model", "follows", "web")
_CHIP_LABELS = len(" F6 Library   F7 Depth standard  F8 Model   F9 Web off  ")
_SPINNER = "◐◓◑◒"


class Label(Static):
    """Text that is redrawn only when it changes. With an action, it can be clicked."""

    ALLOW_SELECT = False

    def __init__(self, id: str, action: str | Callable[[], object] = "", classes: str = "") -> None:
        super().__init__(id=id, markup=False, classes=f"{classes} {'clickable' if action else ''}")
        self.text = Content()
        self._action = action

    def show(self, text: Content, *, layout: bool = True) -> None:
        if not text.is_same(self.text):
            self.text = text
            self.update(text, layout=layout)

    async def on_click(self) -> None:
        if callable(self._action):
            self._action()
        elif self._action:
            await self.app.run_action(self._action)


class Box(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Textual does not know the slash as a character, and would let the app's own key take it."""
        return key == "slash" or super().check_consume_key(key, character)


class QuestionBox(Box):
    def on_key(self, key: Key) -> None:
        """A slash leads here, so it begins no question."""
        if key.character == "/" and self.selected_text == self.value:
            key.prevent_default().stop()


class TopBar(Vertical):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._tabs = {name: Label(f"tab-{name}", f"page('{name}')", "tab") for name in PAGES}
        self._privacy = Label("privacy", "privacy")
        self._chips = {name: Label(f"chip-{name}", name, "chip") for name in _CHIPS}
        self._shown: object = None
        self.question = QuestionBox(id="question", placeholder="Ask a question of your documents")

    def compose(self) -> ComposeResult:
        yield Horizontal(*self._tabs.values(), self._privacy, id="tabs")
        yield Horizontal(Static("❯", id="prompt"), self.question, id="ask")
        yield Horizontal(*self._chips.values(), id="chips")

    def draw(self) -> None:
        desk, ready = self._desk, self._desk.readiness
        for name, tab in self._tabs.items():
            is_current = name == ("library" if desk.page == "documents" else desk.page)
            tab.set_class(is_current, "-current")
            tab.show(joined(line(PAGES[name], "" if is_current else KEY), line(name.title())))
        if desk.shown is not self._shown:
            self._shown = desk.shown
            if desk.shown and not (self.question.has_focus and desk.shown.live):
                self.question.value = "" if desk.shown.columns else one_line(desk.shown.question)
        ways = leaving(desk)
        self._privacy.show(
            line(f"▲ Sent out: {', '.join(dict.fromkeys(way.short for way in ways))}", f"bold {WARN}")
            if ways
            else line("● Nothing leaves the machine", GOOD),
            layout=False,
        )
        where = ("Only", desk.within.name or str(desk.within)) if desk.within else ("Library", None)
        where = ("Only", f"{len(desk.chosen):,} ticked") if desk.chosen else where
        model = ready.model or ("none" if ready.checked else "…")
        place, room = where[1] or desk.workstation.library.name, max(self.app.size.width - _CHIP_LABELS - 1, 16)
        for_place = min(len(place), max(room - len(model), room // 2))
        self._chip("library", "F6", where[0], place, for_place)
        self._chip("web", "F9", "Web", "on" if desk.web else "off")
        self._chip("depth", "F7", "Depth", desk.depth)
        self._chip("model", "F8", "Model", model, room - for_place)
        self._chips["model"].display = not desk.after
        self._chips["follows"].display = bool(desk.after)
        if desk.after:
            self._chip("follows", "✕", "Follows", desk.after.question, room - for_place)
        self.question.placeholder = "Ask a follow-up" if desk.after else "Ask a question of your documents"

    def _chip(self, name: str, key: str, label: str, value: str, room: int = 10) -> None:
        shown = line(value, "bold").truncate(room, ellipsis=True)
        self._chips[name].show(joined(line(key, KEY), line(label, MUTED), shown))


class StatusLine(Label):
    def __init__(self, desk: Desk) -> None:
        super().__init__("status")
        self._desk = desk

    def draw(self) -> None:
        desk, indexing, setup = self._desk, self._desk.indexer.progress, self._desk.readiness.progress
        if desk.indexer.paused:
            library: Content | None = line("‖ Indexing is paused", WARN)
        else:
            library = progress_line(indexing) if indexing else None
        self.show(joined(self._run(), progress_line(setup) if setup else None, library, by="  │  "), layout=False)

    def _run(self) -> Content | None:
        state = self._desk.running or self._desk.shown
        if state is None:
            return None
        if state.run:
            usage, status = state.run.usage, state.run.status
            mark = {"answered": ("✓ Answered", GOOD), "partial": ("◐ Partly answered", WARN)}
            facts = f"in {usage.seconds:.0f} s · run {state.run.id}"
            facts = f"{state.run.answer}, {facts}" if state.columns else facts
            return joined(line(*mark.get(status, ("∅ Not found", WARN))), line(facts, MUTED))
        if not state.live:
            return line(f"✗ {state.error.message}" if state.error else "✗ This run is unfinished.", BAD)
        if state.phase == "review":
            return line("‖ Waiting for you to approve the plan", WARN)
        waiting = line(f"Next cycle: {', '.join(state.waiting)}", MUTED) if state.waiting else None
        if state.paused:
            return joined(line("‖ Paused", WARN), waiting, by=" · ")
        doing = {
            "preparing": "Opening the documents and loading the models",
            "planning": "Planning",
            "searching": f"Cycle {max(state.cycle, 1)}, at depth {state.depth}: searching and reading",
            "writing": "Writing the report",
        }[state.phase]
        if state.steering.stopping.is_set() and state.phase != "writing":
            doing = "Wrapping up"
        spinner = line(_SPINNER[int(time.monotonic() * 4) % len(_SPINNER)], ACCENT)
        first = state.progress if state.progress and state.progress.done != state.progress.total else None
        return joined(joined(spinner, progress_line(first) if first else line(doing)), waiting, by=" · ")
