"""A report as rows: one for each statement, so that each can be opened, unfolded and copied."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from textual.content import Content

from workstation.api.types import Conflict, Evidence, Line, Section
from workstation.tui.run_state import RunState
from workstation.tui.text import ACCENT, MUTED, WARN, joined, line
from workstation.tui.widgets.evidence import Statement, cites, conflict_rows, fold_mark, unfolded_rows
from workstation.tui.widgets.rows import GAP, Cell, Row, fixed, note, row

# The cursor moves by rows, so a row must fit in a small window. A longer statement takes several.
LONGEST_ROW = 700


def report_rows(state: RunState, unfolded: set[str]) -> list[Row]:
    rows = []
    for run in state.earlier:
        rows.append(row(f"question {run.id}", line(f"❯ {run.question}", f"bold {MUTED}", LONGEST_ROW)))
        # The numbers of its citations were those of its own report.
        rows += [*_section(RunState(run.question), run.id, run.sections[0], unfolded), GAP] if not run.table else [GAP]
    rows.append(row("question", line("❯ " * bool(state.earlier) + state.question, "bold", LONGEST_ROW)))
    if state.asked:
        rows.append(note(f"You asked: {state.asked}"))
    for path, change in state.changed.items():
        rows.append(row(f"changed {path}", fixed("▲", WARN), line(f"{path} {change}.", WARN)))
    for n, section in enumerate(state.sections):
        rows += [GAP, _heading(n, section.title), *_section(state, f"{n}", section, unfolded)]
    if references := list(_references(state)):
        rows += [GAP, _heading(-1, "References"), *references]
    if state.live:
        for n, title in list(enumerate(state.outline))[len(state.sections) :]:
            rows += [GAP, row(f"heading {n}", line(title, MUTED))]
        rows += [GAP, note("Being written…" if state.phase == "writing" else "The report comes when the search ends.")]
    elif not state.run:
        rows += [GAP, note("This run is unfinished, so it has no report. Resume it on the Watch page (F2).")]
    return rows


def _heading(n: int, title: str) -> Row:
    return row(f"heading {n}", line(title, f"bold {ACCENT}"))


def _section(state: RunState, key: str, section: Section, unfolded: set[str]) -> Iterator[Row]:
    lines = list(enumerate(section.lines))
    if conflict := _conflict_in(state, section):
        yield from conflict_rows(state, key, conflict)
        lines = [(n, one) for n, one in lines[len(conflict.sides) :] if one.text != conflict.reason]
    if section.style == "table" and len(section.columns) == 2:
        left, right = (line(title, f"underline {MUTED}") for title in section.columns)
        yield row(f"{key} columns", fixed(" "), left, Cell(right, weight=2, rule=True))
    width = len(section.columns) - 1
    for n, one in lines:
        # A terminal is too narrow for a column to each option, so a row's cells stand below its label.
        if width > 1 and n % width == 0:
            yield row(f"{key}.{n} label", fixed(" "), line(one.label, "underline"))
        shown = replace(one, label=section.columns[1 + n % width]) if width > 1 else one
        yield from _statement(state, f"{key}.{n}", shown, section, unfolded)


def _conflict_in(state: RunState, section: Section) -> Conflict | None:
    """The conflict whose sides are this section's first lines."""
    firsts = [one.evidence[:1] for one in section.lines]
    for found in state.findings:
        if isinstance(found, Conflict) and section.style == "bullets":
            sides = list(zip(found.sides, section.lines, firsts, strict=False))
            if len(sides) == len(found.sides) and all(
                side.evidence[:1] == first and one.label.startswith(side.statement) for side, one, first in sides
            ):
                return found
    return None


def _statement(state: RunState, key: str, one: Line, section: Section, unfolded: set[str]) -> Iterator[Row]:
    words = line(f"“{one.text}”" if one.quoted else one.text).plain
    value = Statement(f"{one.label} {words}".strip(), one.evidence, key if one.evidence else None)
    pieces = textwrap.wrap(words, LONGEST_ROW) if len(words) > LONGEST_ROW else [words]
    label = line(one.label, "bold")
    mark = fold_mark(key, unfolded) if one.evidence else fixed("•" if section.style == "bullets" else " ", MUTED)
    for n, piece in enumerate(pieces):
        text = Content(piece)
        if n == len(pieces) - 1:
            text = joined(text, cites(state, one.evidence), line(f"({one.note})", MUTED) if one.note else None)
        cells = (label, Cell(text, weight=2, rule=True)) if section.style == "table" else (joined(label, text),)
        yield row(f"{key} part {n}" if n else key, mark, *cells, value=value)
        mark, label = fixed(" "), Content()
    if key in unfolded:
        claims = [
            claim
            for claim in (state.run.claims if state.run else ())
            if claim.evidence and claim.evidence[0] in one.evidence
        ]
        # An inferred conclusion shares its first quotation with the claim that it starts from.
        claim = next((claim for claim in claims if bool(claim.steps) != one.quoted), claims[0] if claims else None)
        evidence = dict.fromkeys((*one.evidence, *(claim.evidence if claim else ())))
        yield from unfolded_rows(state, key, list(evidence), claim)


def _references(state: RunState) -> Iterator[Row]:
    cited: dict[Evidence, None] = dict.fromkeys(
        evidence for section in state.sections for one in section.lines for evidence in one.evidence
    )
    for source in state.run.sources if state.run else ():
        if source.cited:
            document, meta = source.document, source.document.meta
            date = meta.date if meta.date_source != "file" else None
            facts = " · ".join(filter(None, (document.url or document.name, source.place, date)))
            evidence = tuple(one for one in cited if source.holds(one.passage))
            replaced = line("superseded", WARN) if source.superseded_by else None
            text = joined(line(meta.title, limit=100), line(facts, MUTED), replaced, by=" · ")
            number = cites(state, evidence[:1]) or line(f"[{source.n}]")
            yield row(f"source {source.n}", Cell(number, 5), text, value=Statement(meta.title, evidence))
