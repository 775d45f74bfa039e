"""A quotation, highlighted in the text around it, under its title, page, date and origin."""

import re
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from workstation.api.types import Document, Evidence
from workstation.core.errors import WorkstationError
from workstation.tui.desk import Desk
from workstation.tui.run_state import Citation
from workstation.tui.text import ACCENT, BAD, MUTED, WARN, block, joined, line, short_path, stacked

# Characters on each side of the quotation: about a screenful at first, and at most what lays out in a blink.
CONTEXT = 1_500
MOST_CONTEXT = 24_000
# A longer paragraph is broken before the quotation, so that scrolling to the paragraph shows the quotation.
_LEAD_IN = 400
QUOTE = "bold underline $foreground on $accent 28%"

# A line break that only wrapped a long line of prose: not one before a list item, a heading or a table row.
_WRAPPED = re.compile(r"(?<=[^\n|]{55})\n(?![\s\-*•#>|]|\d+[.)] |[^\n]* \| )")
_DATED = {"name": " (from the name)", "file": " (the file's time)", "metadata": " (from the file's properties)"}


class PassageView(Vertical):
    DEFAULT_CSS = """
    PassageView { padding: 0 0 0 1; }
    PassageView > .facts { height: auto; max-height: 50%; border-bottom: solid $foreground 15%; margin-right: 1; }
    PassageView > VerticalScroll { height: 1fr; scrollbar-size-vertical: 1; scrollbar-gutter: stable; }
    """

    def __init__(self, desk: Desk, id: str, *, focusable: bool = True) -> None:
        super().__init__(id=id)
        self.citation: Citation | None = None
        self._desk, self._context_size = desk, CONTEXT
        self._stored: tuple[Document, str | None] | None = None
        self._facts = Static(markup=False, classes="facts")
        self._parts = [Static(markup=False) for _ in range(3)]
        self._scroll = VerticalScroll(*self._parts, can_focus=focusable)

    def compose(self) -> ComposeResult:
        yield self._facts
        yield self._scroll

    def show(self, citation: Citation | None, otherwise: str = "") -> None:
        if citation and citation == self.citation:
            return
        self.citation, self._context_size = citation, CONTEXT
        self._facts.display = citation is not None
        if citation is None:
            self._fill(Content(), line(otherwise, MUTED), Content())
            return
        document = citation.evidence.passage.document
        self._draw()
        if not self._stored or self._stored[0] != document:
            workstation, run = self._desk.workstation, citation.run

            def load() -> tuple[Document, str | None]:
                text = workstation.library.text(document)
                snapshot = workstation.sources.snapshot(run, document.id) if run and text is None else None
                return document, snapshot.text if snapshot else text

            self._desk.background.newest(f"context {self.id}", load, self._loaded, self._failed)

    def widen(self, *, fully: bool = False) -> None:
        self._context_size = MOST_CONTEXT if fully else min(self._context_size * 4, MOST_CONTEXT)
        self._draw()

    def _loaded(self, stored: tuple[Document, str | None]) -> None:
        self._stored = stored
        if self.is_attached:
            self._draw()

    def _failed(self, error: WorkstationError) -> None:
        """The passage itself is still there, so this is no reason to interrupt the reader."""
        self._parts[2].update(line(f"The text around it could not be read. {error}", WARN))
        self._parts[2].display = True

    def _draw(self) -> None:
        if not self.citation:
            return
        evidence = self.citation.evidence
        text = self._stored[1] if self._stored and self._stored[0] == evidence.passage.document else None
        before, after = surroundings(evidence, text, self._context_size)
        quote = evidence.quote
        if evidence.passage.role in ("body", "quoted"):
            whole = _WRAPPED.sub(" ", before + quote + after)
            start, end = len(before), len(before) + len(quote)
            before, quote, after = whole[:start], whole[start:end], whole[end:]
        above, _, lead_in = before.rpartition("\n")
        if len(lead_in) > _LEAD_IN:
            above, lead_in = before, ""
        rest, _, below = after.partition("\n")
        self._facts.update(describe(self.citation, brief=self.app.size.width < 120 and self.has_class("side")))
        self._fill(block(above, MUTED), block(lead_in) + block(quote, QUOTE) + block(rest), block(below, MUTED))

    def _fill(self, *contents: Content) -> None:
        for part, content in zip(self._parts, contents, strict=True):
            part.update(content)
            part.display = bool(content)
        self.call_after_refresh(self._scroll_to_quote)

    def on_resize(self) -> None:
        self.call_after_refresh(self._scroll_to_quote)

    def _scroll_to_quote(self) -> None:
        place, height = self._parts[1].virtual_region, self._scroll.size.height
        self._scroll.scroll_to(y=max(place.y - max(height - place.height, 0) // 3, 0), animate=False)


def surroundings(evidence: Evidence, text: str | None, size: int) -> tuple[str, str]:
    """From the document's stored text; or, once the library no longer has that version, from the passage alone."""
    passage = evidence.passage
    if not text or text[evidence.start : evidence.end] != evidence.quote:
        return passage.text[: evidence.start - passage.start], passage.text[evidence.end - passage.start :]
    before, after = text[max(evidence.start - size, 0) : evidence.start], text[evidence.end : evidence.end + size]
    if evidence.start > size:
        before = "… " + before.split(" ", 1)[-1]
    if evidence.end + size < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return before, after


def describe(citation: Citation, *, brief: bool) -> Content:
    document = citation.evidence.passage.document
    meta = document.meta
    number = line(f"[{citation.number}]", f"bold {ACCENT}") if citation.number else None
    date = meta.date + _DATED.get(meta.date_source or "", "") if meta.date else "undated"
    facts = (str(citation.evidence.place), date, ", ".join(meta.authors[:3]))
    origin = None
    if citation.copies is not None:
        shared = f"one with {', '.join(citation.copies[:4])}, so they count once"
        origin = line(f"Origin: {shared if citation.copies else 'independent'}", MUTED)
    if brief:
        return stacked(joined(number, line(document.name, "bold", 60)), joined(*map(line, facts[:2]), by=" · "))
    against = citation.evidence.stance == "contradicts"
    return stacked(
        joined(number, line(meta.title, "bold", 120)),
        joined(*(line(fact, limit=120) for fact in facts), by=" · "),
        line(document.url or _last_folders(document.location), MUTED),
        origin,
        line("✗ This contradicts the claim", BAD) if against else None,
        *(line(f"▲ {warning}", WARN) for warning in citation.warnings),
    )


def _last_folders(path: str) -> str:
    short = short_path(path)
    return short if len(short) <= 56 else str(Path("…", *Path(path).parts[-3:]))
