"""A table of findings as it fills, and under it all about the cell at the cursor."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import DataTable

from workstation.api.tables import differing_in, remarks_on, tally_of
from workstation.api.types import Cell, Row, Table
from workstation.core.plain import one_line
from workstation.tui import researching
from workstation.tui.desk import Desk
from workstation.tui.dialogs.passages import PassageDialog
from workstation.tui.dialogs.reading import Reading
from workstation.tui.dialogs.saving import offer_export
from workstation.tui.dialogs.simple import prompt
from workstation.tui.pages.page import Page
from workstation.tui.run_state import RunState
from workstation.tui.text import MUTED, WARN, joined, line, stacked
from workstation.tui.widgets.bars import Label

# In characters. Columns that do not fit at the narrowest are scrolled to.
NARROWEST, WIDEST, FOR_NAMES = 9, 44, 28


class GridPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "passage", "Passage", priority=True, tooltip="Open the passage behind the cell"),
        Binding("r", "resume", "Resume", tooltip="Ask the cells that are still missing"),
        Binding("w", "wrap_up", "Stop", tooltip="Stop, and keep the cells so far"),
        Binding("a", "add_column", "Add column", tooltip="Ask one more question of each document"),
        Binding("s", "sort", "Sort", tooltip="Sort by this column, and again for the other way"),
        Binding("e", "export", "Export", tooltip="Save the table as Excel, CSV, Markdown, HTML or JSON"),
        Binding("f", "follow_up", "Ask these", priority=True, tooltip="Ask one question of all these documents"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "grid")
        self.grid = DataTable[Text](fixed_columns=1, header_height=3, classes="pane", id="cells")
        self.detail = Label("cell")
        self.rows: list[Row] = []
        self._order: tuple[int, bool] | None = None
        self._drawn: tuple[object, ...] = ()
        self._state: RunState | None = None

    @property
    def first(self) -> Widget:
        return self.grid

    @property
    def table(self) -> Table | None:
        return self._state.run.table if self._state and self._state.run else None

    @property
    def row(self) -> Row | None:
        return self.rows[self.grid.cursor_row] if self.grid.cursor_row < len(self.rows) else None

    @property
    def cell(self) -> Cell | None:
        return self.row.cells[self.grid.cursor_column - 1] if self.row and self.grid.cursor_column else None

    def compose(self) -> ComposeResult:
        yield self.grid
        yield self.detail

    def draw(self) -> None:
        if not (state := self.desk.shown):
            return
        cursor, grid = self.grid.cursor_coordinate, self.grid
        if state is not self._state:
            self._state, self._order, cursor = state, None, cursor._replace(row=0, column=1)
        if (layout := (id(state), state.columns, self.table is None, self._order, self.app.size.width)) != self._drawn:
            self._drawn = layout
            self._lay_out(state)
        rows = self._ordered(state)
        for one in rows[len(self.rows) :]:
            name = Text(
                one_line("▲ " * bool(one.superseded_by or one.warnings) + one.name), overflow="ellipsis", no_wrap=True
            )
            grid.add_row(name, *map(_in_a_cell, one.cells))
        if rows and not self.rows:
            grid.move_cursor(row=cursor.row, column=max(cursor.column, 1))
        self.rows = rows
        self.detail.show(self._described(state))

    def offered(self) -> dict[str, bool]:
        state, table = self._state, self.table
        at_rest = state is not None and not state.live and state.id is not None
        return {
            "passage": self.row is not None,
            "wrap_up": state is not None and state.live,
            "resume": at_rest and not (table and table.is_whole),
            "add_column": at_rest,
            **dict.fromkeys(("sort", "export", "follow_up"), table is not None),
        }

    def on_resize(self) -> None:
        self.desk.touch()

    def on_data_table_cell_highlighted(self) -> None:
        self.desk.touch()

    def on_data_table_cell_selected(self) -> None:
        self.action_passage()

    def action_passage(self) -> None:
        if self._state and self.cell and (evidence := self.cell.evidence or self.cell.closest):
            self.app.push_screen(PassageDialog(self.desk, [self._state.citation(one) for one in evidence]))
        elif self.row:
            self.app.push_screen(Reading(self.desk, self.row.document))

    def action_sort(self) -> None:
        column = self.grid.cursor_column - 1
        self._order = (column, self._order == (column, False)) if column >= 0 else None
        self.draw()

    def action_add_column(self) -> None:
        def add(question: str) -> None:
            researching.tabulate(self.desk, [question], after=state)

        if state := self._state:
            prompt(self.desk, "Add a column", "A question for each document. The other cells are kept.", add)

    def action_export(self) -> None:
        if self._state and self._state.run:
            offer_export(self.desk, self._state.run)

    def action_wrap_up(self) -> None:
        if self._state:
            self._state.steering.wrap_up()

    def action_resume(self) -> None:
        if self._state and self._state.id:
            researching.resume(self.desk, self._state.id, self._state.question)

    async def action_follow_up(self) -> None:
        self.desk.after = self._state.run if self._state else None
        await self.app.run_action("question(True)")

    def _ordered(self, state: RunState) -> list[Row]:
        if not self.table:
            return list(state.rows)
        return self.table.sorted_by(self._order[0], falling=self._order[1]) if self._order else list(self.table.rows)

    def _lay_out(self, state: RunState) -> None:
        room, self.rows = self.app.size.width - 5, []
        names = min(FOR_NAMES, room // 5)
        width = max(NARROWEST, min((room - names) // (len(state.columns) or 1) - 2, WIDEST))
        self.grid.clear(columns=True)
        self.grid.add_column("Document", width=names)
        for n, question in enumerate(state.columns):
            mark = "▲▼"[self._order[1]] if self._order and self._order[0] == n else ""
            self.grid.add_column(Text(one_line(f"{mark} {question}"), overflow="ellipsis"), width=width)

    def _described(self, state: RunState) -> Content:
        row, cell, n = self.row, self.cell, self.grid.cursor_column - 1
        if not row:
            return line("The rows appear as they are done." if state.live else "No row was done.", MUTED)
        name = joined(line(row.name, "bold"), line("; ".join(remarks_on(row)), WARN), by=" · ")
        if not cell:
            return stacked(name, line(row.document.meta.title), *(line(one, WARN) for one in row.warnings))
        quoted = [joined(line(f"“{one.quote}”", "italic"), line(str(one.place), MUTED)) for one in cell.evidence[:1]]
        column = self.table.columns[n] if self.table else None
        differing = self.table and column and column.differing and f"Differ: {differing_in(self.table, column)}"
        return stacked(
            joined(line(state.columns[n]), name, by=" · "),
            joined(
                line(cell.text, "bold"),
                line(f"{cell.certainty} certainty. {cell.note}", MUTED) if cell.answer else None,
                by=" · ",
            ),
            *quoted or [line("Enter shows the nearest passage." if cell.closest else " ", MUTED)],
            line(f"Tally: {tally_of(column)}", MUTED) if column else None,
            line(differing, MUTED) if differing else None,
        )


def _in_a_cell(cell: Cell) -> Text:
    """A question mark stands for low certainty, so that nothing rests on colour."""
    text = (
        f"{'? ' * (cell.certainty == 'low')}{cell.answer}"
        if cell.answer
        else "…"
        if cell.status == "not_asked"
        else "–"
    )
    return Text(one_line(text), "" if cell.answer else "dim", overflow="ellipsis", no_wrap=True)
