"""The keys, from the bindings themselves, and what the marks and measures mean."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.widgets import Static

from workstation.tui.dialogs.passages import ConflictDialog, PassageDialog
from workstation.tui.dialogs.simple import Dialog
from workstation.tui.pages.documents import DocumentsPage
from workstation.tui.pages.grid import GridPage
from workstation.tui.pages.history import HistoryPage
from workstation.tui.pages.library import LibraryPage
from workstation.tui.pages.report import ReportPage
from workstation.tui.pages.run_rows import TOPIC_MARKS
from workstation.tui.pages.watch import PlanRows, WatchPage
from workstation.tui.palette import explained
from workstation.tui.text import ACCENT, KEY, line
from workstation.tui.widgets.evidence import EvidenceRows
from workstation.tui.widgets.keys import key_name
from workstation.tui.widgets.rows import Cell, Columns, fixed

_WORDS = (
    *((mark, f"A topic that is {words}") for mark, _, words in TOPIC_MARKS.values()),
    ("●●● ●●○ ●○○", "A claim of high, medium or low certainty"),
    ("≠", "A conflict: sources disagree, or something has changed over time"),
    ("? –", "In a table: an answer of low certainty, and one that is not stated"),
    ("Origin", "A text with all its copies, exports, forwards and versions. They count once"),
    ("Coverage", "The share of the topics with sources that are answered"),
    ("Consensus", "The share of the claims with two or more origins"),
    ("Confidence", "The mean certainty of the claims"),
    ("┃ ▁▃▆", "A gauge's target, and its course over the cycles"),
)


class Help(Dialog[None]):
    def __init__(self) -> None:
        super().__init__("Help", "large")

    def body(self) -> ComposeResult:
        groups: dict[str, tuple[type[DOMNode], ...]] = {
            "Anywhere": (type(self.app),),
            "Watch": (WatchPage, PlanRows),
            "Report": (EvidenceRows, ReportPage),
            "A passage": (PassageDialog, ConflictDialog),
            "Library": (LibraryPage,),
            "Documents": (DocumentsPage,),
            "A table": (GridPage,),
            "History": (HistoryPage,),
        }
        with VerticalScroll(id="help"):
            yield Static("Tab moves between the panes and the arrows within one. The footer's keys can be clicked.")
            for title, kinds in groups.items():
                bindings = dict.fromkeys(binding for kind in kinds for binding in explained(kind))
                yield from _section(title, [(self._keys(binding), binding.tooltip) for binding in bindings])
            yield from _section("Marks and measures", list(_WORDS))

    def _keys(self, binding: Binding) -> str:
        each = (binding.with_key(key, binding.key_display) for key in binding.key.split(","))
        return " ".join(dict.fromkeys(key_name(self.app.get_key_display(one)) for one in each))


def _section(title: str, entries: list[tuple[str, str]]) -> Iterator[Static]:
    yield Static(line(title, f"bold {ACCENT}"), classes="heading")
    for key, words in entries:
        yield Static(Columns((fixed(key, KEY, 12), Cell(line(words)))))
