"""A list of statements that open, unfold into and copy their evidence: the report, and the claims of a run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.style import Style

from workstation.api.types import Claim, Conflict, Evidence, Side
from workstation.core.wording import count
from workstation.tui.desk import Desk
from workstation.tui.dialogs.passages import ConflictDialog, PassageDialog, open_document
from workstation.tui.run_state import RunState
from workstation.tui.text import ACCENT, BAD, GOOD, MUTED, WARN, joined, line, stacked
from workstation.tui.widgets.rows import Cell, Row, Rows, fixed, row

# Enough to recognise a quotation in a list. Its passage shows all of it.
QUOTE_SHOWN = 320
_STANCES = {"supports": ("+", GOOD), "contradicts": ("−", BAD), "neutral": ("·", MUTED)}


@dataclass(frozen=True, slots=True)
class Statement:
    """A row's value."""

    text: str
    evidence: tuple[Evidence, ...] = ()
    folds: str | None = None
    """The key of the row that it unfolds, which may be its own."""
    conflict: Conflict | None = None


Build = Callable[[RunState, set[str]], Sequence[Row]]


class EvidenceRows(Rows):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Passage", tooltip="Open the passage that this rests on"),
        Binding("space", "unfold", "Unfold", tooltip="Unfold the claim into all its evidence, or fold it"),
        Binding("o", "open_file", "Open file", show=False, tooltip="Open the cited file in its own viewer"),
        Binding("c", "copy", "Copy line", show=False, tooltip="Copy this line with its references"),
    ]

    def __init__(self, desk: Desk, id: str, title: str, build: Build) -> None:
        super().__init__(id, title)
        self.unfolded: set[str] = set()
        self._desk, self._build = desk, build
        self._state: RunState | None = None
        self._revision = -1

    @property
    def statement(self) -> Statement:
        return self.current if isinstance(self.current, Statement) else Statement("")

    def draw(self, state: RunState) -> None:
        afresh = state is not self._state
        if afresh:
            self.unfolded.clear()
        if afresh or state.revision != self._revision:
            self._state, self._revision = state, state.revision
            self.show(self._build(state, self.unfolded), afresh=afresh)

    def action_select(self) -> None:
        if self._state and self.statement.conflict:
            self.app.push_screen(ConflictDialog(self._desk, self._state, self.statement.conflict))
        else:
            self._open(0)

    def action_unfold(self) -> None:
        if self._state and (key := self.statement.folds):
            self.highlighted = next(n for n, one in enumerate(self.rows) if one.key == key)
            self.unfolded ^= {key}
            self.show(self._build(self._state, self.unfolded))

    def action_open_file(self) -> None:
        if evidence := self.statement.evidence:
            open_document(self._desk, evidence[0].passage.document, lambda: self._open(0, whole=True))

    def action_copy(self) -> None:
        if text := self.statement.text:
            places = (", ".join(filter(None, (one.passage.document.name, str(one.place))))
                      for one in self.statement.evidence)  # fmt: skip
            cited = "; ".join(dict.fromkeys(places))
            self.app.copy_to_clipboard(line(f"{text} ({cited})" if cited else text).plain)
            self._desk.tell("Copied the line.")

    def clicked(self, meta: dict[str, object]) -> bool:
        if isinstance(at := meta.get("cites"), int):
            self._open(at)
        elif "folds" in meta:
            self.action_unfold()
        return "cites" in meta or "folds" in meta

    def _open(self, at: int, *, whole: bool = False) -> None:
        if self._state and (evidence := self.statement.evidence):
            citations = [self._state.citation(one) for one in evidence]
            self.app.push_screen(PassageDialog(self._desk, citations, at, whole=whole))


def cites(state: RunState, evidence: Sequence[Evidence], first: int = 0) -> Content:
    """`[1][3]`, each of which can be clicked. Until the report is numbered, the files' names stand in."""
    marks: dict[str, int] = {}
    for at, one in enumerate(evidence, first):
        source = state.source_of(one)
        marks.setdefault(f"[{source.n if source else one.passage.document.name}]", at)
    style = f"bold {ACCENT}" if state.run else ACCENT
    return joined(*(line(mark, style).stylize(Style.from_meta({"cites": at})) for mark, at in marks.items()))


def fold_mark(key: str, unfolded: set[str]) -> Cell:
    return Cell(line("▾" if key in unfolded else "▸", MUTED).stylize(Style.from_meta({"folds": True})), 1)


def unfolded_rows(state: RunState, key: str, evidence: Sequence[Evidence], claim: Claim | None) -> Iterator[Row]:
    indent = fixed(" ")
    if claim:
        facts = f"{claim.certainty} certainty · {count(claim.origins, 'origin')} · agreement {claim.agreement:.0%}"
        said = (line(text, MUTED) for text in (facts, *claim.steps, *claim.notes))
        yield row(f"{key} facts", indent, stacked(*said))
    for n, one in enumerate(evidence):
        document = one.passage.document
        name = document.name if state.source_of(one) else ""
        where = " · ".join(filter(None, (name, str(one.place), document.meta.date)))
        text = stacked(
            line(f"“{one.quote}”", "italic", QUOTE_SHOWN),
            joined(line(one.stance, _STANCES[one.stance][1]), cites(state, [one]), line(where, MUTED)),
        )
        value = Statement(f"“{one.quote}”", (one,), key)
        yield row(f"{key} {n}", indent, fixed(*_STANCES[one.stance]), text, value=value)


def conflict_rows(state: RunState, key: str, conflict: Conflict) -> Iterator[Row]:
    """The sides next to each other, two to a row."""
    for first in range(0, len(conflict.sides), 2):
        sides, cells, evidence = conflict.sides[first : first + 2], [], list[Evidence]()
        for n, side in enumerate(sides, first):
            text = stacked(
                side_heading(side, n == conflict.preferred),
                line(f"“{side.evidence[0].quote}”", "italic", QUOTE_SHOWN),
                joined(cites(state, side.evidence, len(evidence)), line(_side_facts(side), MUTED)),
            )
            cells.append(Cell(text, rule=n > first))
            evidence += side.evidence
        said = " against ".join(f"{side.statement}: “{side.evidence[0].quote}”" for side in sides)
        yield row(f"{key} {first}", fixed("≠", WARN), *cells, value=Statement(said, tuple(evidence), None, conflict))
    yield row(f"{key} reason", fixed(" "), line(conflict.reason, MUTED))


def side_heading(side: Side, preferred: bool) -> Content:
    return joined(line(side.statement, "bold", 120), line("✓ preferred", GOOD) if preferred else None)


def _side_facts(side: Side) -> str:
    meta = side.evidence[0].passage.document.meta
    return " · ".join(filter(None, (count(side.origins, "origin"), meta.date if meta.date_source != "file" else "")))
