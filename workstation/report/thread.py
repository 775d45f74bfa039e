"""A conversation's runs as one, so that it is exported as one document with one list of references."""

from collections.abc import Sequence
from dataclasses import replace

from workstation.report.markdown import numbered, references_markdown, section_markdown
from workstation.runs.result import Run, Source


def as_one(thread: Sequence[Run]) -> Run:
    """Each question heads its own answer. All else is the last run's."""
    if len(thread) == 1:
        return thread[0]
    pages: dict[tuple[str, int | None], Source] = {}
    for source in sorted((one for run in thread for one in run.sources), key=lambda one: not one.cited):
        pages.setdefault((source.document.id, source.page), source)
    sources = tuple(replace(source, n=n) for n, source in enumerate(pages.values(), 1))
    sections = tuple(
        replace(section, title=f"{n}. {run.question}" if not at else f"{section.title} ({n})")
        for n, run in enumerate(thread, 1)
        for at, section in enumerate(run.sections)
    )
    report = "".join(section_markdown(one, numbered(sources)) for one in sections) + references_markdown(sources)
    return replace(
        thread[-1],
        question=thread[0].question,
        asked="",
        report=report,
        sections=sections,
        sources=sources,
        claims=tuple(claim for run in thread for claim in run.claims),
        conflicts=tuple(conflict for run in thread for conflict in run.conflicts),
        table=None,
    )
