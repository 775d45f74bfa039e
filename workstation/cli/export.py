"""`export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from workstation.cli import options, output
from workstation.cli.ask import RunName

Target = Annotated[Path, Option("--output", "-o", metavar="FILE", help="Ends in .md, .html, .docx, .json or .bib.")]


def export(run: RunName, file: Target, as_json: options.Json = False) -> None:
    """Save a stored run's report as Markdown, HTML, Word, JSON or BibTeX."""
    with options.open_workstation() as workstation:
        written = workstation.export(run, file)
    output.result_json({"path": str(written)}) if as_json else output.result(f"Wrote {written}")
