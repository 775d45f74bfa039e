"""The library: its folders, what was skipped and why, and a search of its passages."""

import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input

from workstation.api.library import Note, Status
from workstation.api.types import Evidence, Hit
from workstation.core.errors import WorkstationError
from workstation.core.wording import count
from workstation.tui.desk import Desk
from workstation.tui.dialogs.passages import PassageDialog, open_document
from workstation.tui.dialogs.simple import Buttons
from workstation.tui.pages.searching import SearchPage
from workstation.tui.run_state import Citation
from workstation.tui.text import ACCENT, BAD, GOOD, MUTED, WARN, block, joined, line, short_path, stacked
from workstation.tui.widgets.passage import PassageView
from workstation.tui.widgets.rows import GAP, Row, Rows, fixed, note, row

HITS = 30
MOST_NOTES = 200
_EXCERPT = 200
_STATUS_SECONDS = 3.0


class LibraryPage(SearchPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "s",
            "search",
            "Search",
            priority=True,
            tooltip="Search by keyword as you type; Enter searches by meaning too",
        ),
        Binding("d", "app.page('documents')", "Documents", priority=True, tooltip="List them, read one, or tick some"),
        Binding("a", "app.add_folder", "Add", tooltip="Add a folder or a file"),
        Binding("x,delete", "remove", "Remove", tooltip="Take the folder out of the library. Its files stay on disk"),
        Binding("r", "sync", "Sync", tooltip="Look for changed files now, and make any missing vectors"),
        Binding("p", "pause", "Pause", tooltip="Pause the indexing"),
        Binding("p", "go_on", "Go on", tooltip="Let the indexing go on"),
        Binding("o", "open_file", "Open file", tooltip="Open the hit's file in its own viewer"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "library", "Search the documents (s)", Rows("shelf", "Library"))
        self.preview = PassageView(desk, "found", focusable=False)
        self.preview.add_class("pane", "preview").border_title = "Passage"
        self._status: Status | None = None
        self._looked_at = 0.0

    def compose(self) -> ComposeResult:
        yield self.box
        yield Horizontal(self.rows, self.preview)

    def on_show(self) -> None:
        self.desk.indexer.look()

    def draw(self) -> None:
        indexer = self.desk.indexer
        if indexer.progress and time.monotonic() > self._looked_at + _STATUS_SECONDS:
            self._looked_at = time.monotonic()
            indexer.look()
        self.set_class(not self.words, "-overview")
        if not self.words and indexer.status and indexer.status != self._status:
            self.rows.show(list(_overview(indexer.status)), afresh=self._status is None)
            self.rows.border_title, self.rows.border_subtitle = line(f"Library “{indexer.status.library}”"), None
            self._status = indexer.status

    def offered(self) -> dict[str, bool]:
        indexer = self.desk.indexer
        return {
            "remove": isinstance(self.rows.current, str),
            "sync": bool(indexer.status and indexer.status.folders) and not self.words,
            "pause": bool(indexer.progress) and not indexer.paused,
            "go_on": indexer.paused,
            "open_file": isinstance(self.rows.current, Citation),
        }

    def search(self, *, by_meaning: bool = False) -> None:
        words, library, within = self.words, self.desk.workstation.library, self.desk.within
        self._status = None
        if not words:
            self.desk.touch()
            return

        def show(rows: Sequence[Row], how: str = "") -> None:
            if self.words == words:
                self.rows.show(rows, afresh=True)
                self.rows.border_title, self.rows.border_subtitle = "Passages", how or None
                self.desk.touch()

        def found(hits: list[Hit]) -> None:
            rows = [one for n, hit in enumerate(hits) for one in (_hit(n, hit, words), GAP)]
            how = "by meaning and keyword" if by_meaning else "by keyword; Enter searches by meaning"
            show(rows or [note("No passage has these words.")], how)

        def failed(error: WorkstationError) -> None:
            show([note(str(error))])

        def find() -> list[Hit]:
            return library.search(words, within=within, limit=HITS, keywords_only=not by_meaning)

        self.desk.background.newest("search", find, found, failed)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.words and not self.desk.readiness.status.missing:
            if self._timer:
                self._timer.stop()
            self.rows.border_subtitle = "searching by meaning…"
            self.search(by_meaning=True)

    def on_option_list_option_highlighted(self) -> None:
        if self.screen.has_class("-wide"):
            self.preview.show(self.rows.current if isinstance(self.rows.current, Citation) else None)
        self.update_footer()

    def on_option_list_option_selected(self) -> None:
        if isinstance(self.rows.current, Citation):
            self.app.push_screen(PassageDialog(self.desk, [self.rows.current]))

    def action_open_file(self) -> None:
        if isinstance(hit := self.rows.current, Citation):
            whole = PassageDialog(self.desk, [hit], whole=True)
            open_document(self.desk, hit.evidence.passage.document, lambda: self.app.push_screen(whole))

    def action_remove(self) -> None:
        def answered(button: int | None) -> None:
            if button in (0, 1):
                self.desk.indexer.remove(str(path), purge_runs=button == 1)

        path = self.rows.current
        text = f"{path}\n\nIts text is erased from the library, and the files stay on disk. Stored runs may quote them."
        buttons = ["Remove", "Remove with those runs", "Cancel"]
        self.app.push_screen(Buttons("Remove from the library?", block(text), buttons), answered)

    def action_sync(self) -> None:
        self.desk.indexer.sync()

    def action_pause(self) -> None:
        self.desk.indexer.toggle_pause()

    action_go_on = action_pause


def _overview(status: Status) -> Iterator[Row]:
    if not status.folders:
        yield note("This library is empty. Press a to add a folder.")
        return
    totals = count(status.documents, "document"), count(status.passages, "passage"), f"{status.bytes / 1e6:,.1f} MB"
    yield row("totals", line(" · ".join(totals), "bold"))
    if status.formats:
        yield note(", ".join(f"{number:,} {name}" for name, number in status.formats))
    if status.missing_vectors:
        waiting = f"{count(status.missing_vectors, 'passage')} can be found by keyword only, until the vectors are made"
        yield row("vectors", fixed("▲", WARN), line(waiting))
    yield from (GAP, row("folders", line("Folders", f"bold {ACCENT}")))
    for folder in status.folders:
        facts = count(folder.files, "file") + ", not there now" * (not folder.present)
        mark = fixed("✓", GOOD) if folder.present else fixed("✗", BAD)
        text = joined(
            line(short_path(folder.path)), line(facts + ", keywords only" * (not folder.vectors), MUTED), by=" · "
        )
        yield row(folder.path, mark, text, value=folder.path)
    yield from _notes("Skipped", status.skipped, ("✗", BAD), status)
    yield from _notes("Read in part", status.warnings, ("▲", WARN), status)


def _notes(title: str, notes: Sequence[Note], mark: tuple[str, str], status: Status) -> Iterator[Row]:
    if notes:
        yield from (GAP, row(title, joined(line(title, f"bold {ACCENT}"), line(count(len(notes), "file"), MUTED))))
    for one in notes[:MOST_NOTES]:
        path = Path(one.path)
        top = next((Path(top.path).parent for top in status.folders if path.is_relative_to(top.path)), None)
        name = line(str(path.relative_to(top)) if top else short_path(path))
        yield row(f"{title} {one.path}", fixed(*mark), joined(name, line(one.reason, WARN)), value=one)
    if len(notes) > MOST_NOTES:
        yield note(f"… and {len(notes) - MOST_NOTES:,} more. `workstation status --json` lists them all.")


def _hit(n: int, hit: Hit, words: str) -> Row:
    passage = hit.passage
    where = " · ".join(filter(None, (passage.document.name, str(passage.place))))
    text = stacked(joined(line(passage.document.meta.title, "bold", 70), line(where, MUTED)), _excerpt(hit, words))
    return row(f"hit {n}", text, value=Citation(Evidence(passage, passage.start, passage.end)))


def _excerpt(hit: Hit, words: str) -> Content:
    text = line(hit.passage.text).plain
    sought = sorted(re.findall(r"\w+", words), key=len, reverse=True)
    # Beside longer words, "of" and "the" would light up the whole excerpt.
    sought = [word for word in sought if len(word) > 3] or sought
    if not sought:
        return line(text, limit=_EXCERPT)
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sought))})\w*", re.IGNORECASE)
    if (first := pattern.search(text)) and first.start() > _EXCERPT // 2:
        text = "… " + text[first.start() - _EXCERPT // 4 :].split(" ", 1)[-1]
    return line(text, limit=_EXCERPT).highlight_regex(pattern, style="bold underline $text-accent")
