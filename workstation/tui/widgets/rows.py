"""A list with a cursor, whose rows are made of wrapping cells. Every list in the app is one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from workstation.tui.text import MUTED, line

CURSOR = "▌"


@dataclass(frozen=True, slots=True)
class Cell:
    content: Content
    width: int | None = None
    """None shares out what the fixed cells leave, by weight."""
    weight: int = 1
    rule: bool = False
    """Whether a vertical line stands before it."""


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    """Keeps the cursor on this row while others come and go."""
    cells: tuple[Cell, ...]
    value: object = field(default=None, compare=False)
    """The cursor passes over a row without one."""

    @property
    def plain(self) -> str:
        return " ".join(cell.content.plain for cell in self.cells if cell.content).strip()


def row(key: str, *cells: Content | Cell, value: object = None) -> Row:
    return Row(key, tuple(cell if isinstance(cell, Cell) else Cell(cell) for cell in cells), value)


def fixed(text: str, style: str = "", width: int | None = None) -> Cell:
    """A mark or a label in the app's own words."""
    return Cell(Content.styled(text, style), len(text) if width is None else width)


def note(text: str) -> Row:
    return row(f"note {text}", line(text, MUTED))


GAP = row("", Content(" "))


class Columns(Visual):
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return max(1, *(cell.content.get_height(rules, room) for cell, room in self._laid_out(width)))

    def render_strips(self, width: int, height: int | None, style: Style, options: RenderOptions) -> list[Strip]:
        lines: list[list[Strip]] = [[] for _ in range(self.get_height(options.rules, width))]
        blank, ruled = style.rich_style, (style + options.get_style(MUTED)).rich_style
        for n, (cell, room) in enumerate(self._laid_out(width)):
            strips = cell.content.render_strips(room, None, style, options)
            for y, parts in enumerate(lines):
                if n:
                    parts.append(Strip([Segment(" │ ", ruled) if cell.rule else Segment(" ", blank)]))
                parts.append(strips[y].adjust_cell_length(room, blank) if y < len(strips) else Strip.blank(room, blank))
        return [Strip.join(parts).adjust_cell_length(width, blank) for parts in lines]

    def _laid_out(self, width: int) -> list[tuple[Cell, int]]:
        cells = self._cells
        free = width - sum(cell.width or 0 for cell in cells) - sum(3 if cell.rule else 1 for cell in cells[1:])
        weights = sum(cell.weight for cell in cells if cell.width is None)
        return [(cell, max(cell.width, 1) if cell.width is not None else max(free * cell.weight // weights, 2))
                for cell in cells]  # fmt: skip


class Rows(OptionList):
    DEFAULT_CSS = """
    Rows, Rows:focus {
        height: 1fr; max-height: 100%; border: none; padding: 0; background: transparent; background-tint: transparent;
        scrollbar-size: 0 1; scrollbar-gutter: stable;
        & > .option-list--option { padding: 0 1; }
        & > .option-list--option-disabled { color: $foreground; }
        & > .option-list--option-highlighted { color: $foreground; background: transparent; text-style: none; }
        & > .option-list--option-hover { background: $foreground 5%; }
        & > .rows--cursor { color: $foreground 30%; }
    }
    Rows:focus > .option-list--option-highlighted { background: $primary 16%; }
    Rows:focus > .rows--cursor { color: $primary; }
    """
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}

    def __init__(self, id: str, title: str = "", *, menu: bool = False) -> None:
        """In a `menu` one click chooses a row. Elsewhere it moves the cursor, and a double click chooses."""
        super().__init__(id=id, markup=False, classes="pane" if title else None)
        self.border_title = title or None
        self.rows: list[Row] = []
        self._menu = menu

    @property
    def current(self) -> object:
        """The value under the cursor."""
        return None if self.highlighted is None else self.rows[self.highlighted].value

    def show(self, rows: Sequence[Row], *, afresh: bool = False) -> None:
        """Changes as little as it can, and leaves the cursor and the scrolling where they were, unless `afresh`."""
        old, rows = self.rows, list(rows)
        key = None if afresh or self.highlighted is None else old[self.highlighted].key
        place, scroll = (0, 0.0) if afresh else (self.highlighted or 0, self.scroll_y)
        self.rows = rows
        if not afresh and rows[: len(old)] == old:
            if len(rows) > len(old):
                self.add_options(map(_option, rows[len(old) :]))
            if key is not None:
                return
        else:
            self.set_options(map(_option, rows))
            self.refresh(layout=True)
        stops = [n for n, one in enumerate(rows) if one.value is not None]
        if stops:
            self.highlighted = min(stops, key=lambda n: (rows[n].key != key, abs(n - place)))
        self.scroll_to(y=scroll, animate=False, immediate=True)

    def scroll_to_row(self, at: int, *, above: int = 0) -> None:
        """Puts that row at the top, but for so many lines of those before it."""
        width = self.scrollable_content_region.width - 2
        lines = sum(Columns(one.cells).get_height(self.styles.get_rules(), width) for one in self.rows[:at])
        self.scroll_to(y=max(lines - above, 0), animate=False)

    def action_cursor_down(self) -> None:
        if not self._step(range((self.highlighted or 0) + 1, len(self.rows))):
            self.scroll_down(animate=False)

    def action_cursor_up(self) -> None:
        if not self._step(range((self.highlighted or 0) - 1, -1, -1)):
            self.scroll_up(animate=False)

    def action_first(self) -> None:
        super().action_first()
        self.scroll_home(animate=False)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        at = event.style.meta.get("option")
        if at is not None and at < len(self.rows) and self.rows[at].value is not None:
            self.highlighted = at
            if not self.clicked(event.style.meta) and (event.chain == 1 if self._menu else event.chain == 2):
                self.action_select()

    def clicked(self, meta: dict[str, object]) -> bool:
        """For a subclass with things to click inside a row. True if the click was on one."""
        return False

    def render_line(self, y: int) -> Strip:
        strip = super().render_line(y)
        style = next((segment.style for segment in strip if segment.style), None)
        if style is None or self.highlighted is None or style.meta.get("option") != self.highlighted:
            return strip
        # A mark, so that the cursor shows without colour too.
        colour = self.get_component_rich_style("rows--cursor").color
        return Strip.join([Strip([Segment(CURSOR, style + type(style)(color=colour))]), strip.crop(1)])

    def _step(self, candidates: range) -> bool:
        stop = next((n for n in candidates if self.rows[n].value is not None), None)
        if stop is not None:
            self.highlighted = stop
        return stop is not None


def _option(one: Row) -> Option:
    return Option(Columns(one.cells), disabled=one.value is None)
