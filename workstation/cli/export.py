"""`export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from workstation.cli import options, output
from workstation.cli.ask import RunName

Target = Annotated[
    Path,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Ends in .md, .html, .docx, .json or .bib; for a table also .xlsx or .csv.",
    ),
]
Thread = Annotated[bool, Option("--thread", help="Begin with the questions that it follows up.")]


def export(run: RunName, file: Target, thread: Thread = False, as_json: options.Json = False) -> None:
    """Save a stored run's report as Markdown, HTML, Word, JSON or BibTeX."""
    with options.open_workstation() as workstation:
        written = workstation.export(run, file, thread=thread)
    output.result_json({"path": str(written)}) if as_json else output.result(f"Wrote {written}")
