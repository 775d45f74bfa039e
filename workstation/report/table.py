"""Puts a table's rows together as a finished `Run`, whose report is the table with its tallies."""

from collections.abc import Sequence
from dataclasses import replace

from workstation.core.claims import CERTAINTY_VALUE, Evidence
from workstation.core.wording import count
from workstation.evidence.tallies import tallied
from workstation.report.markdown import references_markdown, section_markdown
from workstation.report.tallies import DIFFERING, TALLY, differing_in, remarks_on, tally_of
from workstation.research.bench import Workbench
from workstation.runs.metrics import Metrics
from workstation.runs.numbering import number_sources
from workstation.runs.plan import Topic
from workstation.runs.result import Line, Run, Section, source_key
from workstation.runs.table import Cell, Row, Table


def compose_table(bench: Workbench, questions: Sequence[str], rows: Sequence[Row], blank: Run) -> Run:
    table = tallied(questions, rows)
    cells = [cell for row in table.rows for cell in row.cells]
    sure = [CERTAINTY_VALUE[cell.certainty] for cell in cells if cell.certainty]
    sources = number_sources((), (one for cell in cells for one in cell.evidence), bench.successors)
    numbers = {(one.document.id, one.page): one.n for one in sources}

    def cite(evidence: tuple[Evidence, ...]) -> str:
        return " ".join(dict.fromkeys(f"[{numbers[source_key(one.passage)]}]" for one in evidence))

    sections = [_grid(table), *_notes(table, bench.outbox.notices)]
    report = "".join(section_markdown(one, cite) for one in sections) + references_markdown(sources)
    return replace(
        blank,
        status="partial" if not table.is_whole else "answered" if sure else "not_found",
        answer=f"{count(len(rows), 'row')}, with {len(sure):,} of {count(len(cells), 'cell')} answered",
        report=report.rstrip() + "\n",
        sections=tuple(sections),
        stop_reason="no_queries" if table.is_whole else "user",
        metrics=Metrics(coverage=len(sure) / len(cells), confidence=sum(sure) / (len(sure) or 1)),
        topics=tuple(
            Topic(
                f"t{n}", one.question, "look_up", None, author="user", status="answered" if one.tally else "no_sources"
            )
            for n, one in enumerate(table.columns)
        ),
        sources=sources,
        usage=bench.budget.usage(),
        notices=tuple(bench.outbox.notices),
        table=table,
    )


def _grid(table: Table) -> Section:
    lines = []
    for row in table.rows:
        label = f"{row.name} ({'; '.join(remarks)})" if (remarks := remarks_on(row)) else row.name
        lines += [_line(cell, label) for cell in row.cells]
    lines += [Line(tally_of(one), label=TALLY) for one in table.columns]
    if any(one.differing for one in table.columns):
        lines += [Line(differing_in(table, one), label=DIFFERING) for one in table.columns]
    return Section("Table", tuple(lines), "table", ("Document", *(one.question for one in table.columns)))


def _line(cell: Cell, label: str) -> Line:
    return Line(cell.text, cell.evidence, label, note=f"{cell.certainty} certainty" if cell.certainty else "")


def _notes(table: Table, notices: Sequence[str]) -> list[Section]:
    unread = tuple(Line(" ".join(row.warnings), label=f"{row.name}:") for row in table.rows if row.warnings)
    stopped = ["The run was stopped before every cell was asked. Resuming it asks the rest."] * (not table.is_whole)
    notes = tuple(map(Line, (*stopped, *notices)))
    sections = Section("What could not be read", unread), Section("Notes", notes, "paragraphs")
    return [one for one in sections if one.lines]
