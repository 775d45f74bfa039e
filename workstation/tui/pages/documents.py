"""The documents, filtered as one types: read one, summarise it, or tick some and ask only those."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from workstation.api.types import Listed
from workstation.core.errors import WorkstationError
from workstation.core.wording import count
from workstation.tui import researching
from workstation.tui.desk import Desk
from workstation.tui.dialogs.passages import open_document
from workstation.tui.dialogs.reading import Reading
from workstation.tui.pages.searching import SearchPage
from workstation.tui.text import GOOD, MUTED, WARN, joined, line, short_path, stacked
from workstation.tui.widgets.rows import Row, Rows, fixed, note, row

# The others are found by typing.
MOST_SHOWN = 200


class DocumentsPage(SearchPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "search", "Filter", priority=True, tooltip="Filter by title, name, author, date or kind"),
        Binding("space", "tick", "Tick", tooltip="Questions and tables then use only the ticked documents"),
        Binding("t", "app.table", "Table", tooltip="Ask the same questions of each document"),
        Binding("u", "summarise", "Summarise", tooltip="Summarise this document. Enter opens it to read"),
        Binding("a", "tick_all", "Tick all", tooltip="Tick all that the filter leaves, or untick them"),
        Binding("o", "open_file", "Open file", show=False, tooltip="Open the file in its own viewer"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "documents", "Filter the documents (s)", Rows("listed", "Documents"))
        self._all: list[Listed] = []
        self._listed_for: object = None
        self._shown_for: tuple[str, frozenset[str]] | None = None

    @property
    def listed(self) -> Listed | None:
        return self.rows.current if isinstance(self.rows.current, Listed) else None

    def compose(self) -> ComposeResult:
        yield self.box
        yield self.rows

    def on_show(self) -> None:
        self._listed_for = None
        self.draw()

    def draw(self) -> None:
        desk, status = self.desk, self.desk.indexer.status
        if (place := (desk.within, desk.workstation.library.name, status and status.documents)) != self._listed_for:
            self._listed_for = place
            self._list(successors=False)
        elif self._shown_for and self._shown_for[1] != desk.chosen.keys():
            self.search()

    def offered(self) -> dict[str, bool]:
        return dict.fromkeys(("tick", "tick_all", "summarise", "open_file"), self.listed is not None)

    def search(self) -> None:
        found = self._found()
        rows = [self._row(one) for one in found[:MOST_SHOWN]] or [
            note("No document has these words in its title or name.")
        ]
        rows += [note(f"… and {len(found) - MOST_SHOWN:,} more. Type to narrow them.")] * (len(found) > MOST_SHOWN)
        self.rows.show(rows, afresh=not self._shown_for or self._shown_for[0] != self.words)
        self._shown_for = self.words, frozenset(self.desk.chosen)
        self.rows.border_subtitle = f"{len(found):,} of " * bool(self.words) + count(len(self._all), "document")
        self.update_footer()

    def on_option_list_option_selected(self) -> None:
        if self.listed:
            self.app.push_screen(Reading(self.desk, self.listed.document))

    def action_tick(self) -> None:
        if self.listed:
            self.desk.tick([self.listed.document])
            self.rows.action_cursor_down()

    def action_tick_all(self) -> None:
        self.desk.tick([one.document for one in self._found()])

    def action_summarise(self) -> None:
        if self.listed:
            researching.ask(self.desk, "Summarise this document.", only=self.listed.document)

    def action_open_file(self) -> None:
        if self.listed:
            open_document(self.desk, self.listed.document, self.on_option_list_option_selected)

    def _found(self) -> list[Listed]:
        return [one for one in self._all if one.has(self.words)] if self.words else self._all

    def _list(self, *, successors: bool) -> None:
        """The list is shown at once, and again when the successors have been found."""
        desk, within = self.desk, self.desk.within

        def show(found: list[Listed]) -> None:
            self._all = found
            self.search()
            if not successors:
                self._list(successors=True)

        def failed(error: WorkstationError) -> None:
            self._all = []
            self.rows.show([note(error.message)])

        if not self._all:
            self.rows.show([note("Reading the documents…")])
        desk.background.newest(
            "documents", lambda: desk.workstation.documents(within=within, successors=successors), show, failed
        )

    def _row(self, listed: Listed) -> Row:
        document = listed.document
        facts = (document.name, document.part, document.meta.format, listed.pages and count(listed.pages, "page"))
        remarks = [f"Superseded by {short_path(listed.superseded_by)}"] if listed.superseded_by else []
        text = stacked(
            joined(line(document.meta.title, limit=100), *(line(one, MUTED) for one in facts if one), by=" · "),
            *(line(f"▲ {one}", WARN, 200) for one in (*remarks, *listed.warnings)),
        )
        mark = fixed("[x]", GOOD) if document.id in self.desk.chosen else fixed("[ ]", MUTED)
        return row(document.id, mark, text, fixed(listed.date or "", MUTED, 10), value=listed)
