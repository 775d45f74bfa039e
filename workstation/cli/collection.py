"""`table` and `documents`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from workstation.cli import options, output
from workstation.cli.ask import Quiet, finish, watch
from workstation.cli.completion import run_names
from workstation.cli.progress import Display, show_progress
from workstation.core.plain import one_line
from workstation.core.wording import count

if TYPE_CHECKING:
    from workstation.api.types import Event, Listed, Steering


def table(
    asked: Annotated[list[str] | None, Option("--column", metavar="QUESTION", help="One for each column.")] = None,
    listed: Annotated[Path | None, Option("--columns", metavar="FILE", help="Questions, one a line.")] = None,
    after: Annotated[
        str | None,
        Option(metavar="RUN", help="Add to a stored table, and ask only what is new.", autocompletion=run_names),
    ] = None,
    file: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save as .xlsx, .csv, .docx, .md, .html or .json.")
    ] = None,
    within: options.Within = None,
    as_json: options.Json = False,
    quiet: Quiet = False,
    library: options.Library = None,
    profile: options.Profile = None,
    model: options.Model = None,
    server: options.Server = None,
    no_llm: options.NoLlm = False,
    paths: options.Paths = None,
    types: options.Types = None,
    authors: options.Authors = None,
    since: options.Since = None,
    until: options.Until = None,
) -> None:
    """Ask the same questions of each document."""
    from workstation.api.filters import make_filters
    from workstation.api.rows import read_text
    from workstation.api.tables import require_place_for_table

    columns = [*(asked or ()), *(line for line in (read_text(listed).splitlines() if listed else ()) if line.strip())]
    filters = make_filters(paths, types, authors, since, until)
    if file:
        require_place_for_table(file.expanduser())
    with options.open_workstation(library, profile, model, no_llm, server) as workstation:

        def start(steering: Steering, display: Display) -> Iterator[Event]:
            return workstation.stream_table(
                columns, within=within, filters=filters, after=after, steering=steering, on_progress=display
            )

        run = watch(start, quiet, set(), prints=False)
        if file:
            output.note(f"Wrote {workstation.export(run, file)}")
    finish(run, as_json)


def documents(
    words: Annotated[
        list[str] | None,
        Argument(metavar="WORDS", help="Only those with these in their title, path, authors, date or kind."),
    ] = None,
    within: options.Within = None,
    as_json: options.Json = False,
    library: options.Library = None,
    paths: options.Paths = None,
    types: options.Types = None,
    authors: options.Authors = None,
    since: options.Since = None,
    until: options.Until = None,
) -> None:
    """List the documents, with their dates, kinds and successors."""
    from workstation.api.filters import make_filters

    filters = make_filters(paths, types, authors, since, until)
    with options.open_workstation(library) as workstation, show_progress() as display:
        found = workstation.documents(" ".join(words or ()), within=within, filters=filters, on_progress=display)
    if as_json:
        output.result_json({"documents": [one.to_json() for one in found]})
        return
    for one in found:
        output.result("\n".join(_lines(one)))
    output.note(
        count(len(found), "document")
        if found
        else "No document has these words in its title, path, authors, date or kind."
    )


def _lines(listed: Listed) -> Iterator[str]:
    document, pages = listed.document, f"{listed.pages} p." if listed.pages else ""
    name = " › ".join(filter(None, (document.name, document.part)))
    title = one_line(f"{one_line(document.meta.title, 60)} ({name})")
    yield f"{listed.date or '':10}  {document.meta.format:8} {pages:>7}  {title}"
    remarks = [f"Superseded by {Path(listed.superseded_by).name}"] if listed.superseded_by else []
    yield from (f"{'':30}{one_line(one)}" for one in (*remarks, *listed.warnings))
