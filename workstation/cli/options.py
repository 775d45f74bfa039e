"""The options that several commands share, and the Workstation that they describe."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from workstation.cli.completion import library_names
from workstation.core.errors import WorkstationError

if TYPE_CHECKING:
    from workstation.api import Workstation

Library = Annotated[
    str | None, Option("--library", metavar="NAME", help="The library to use.", autocompletion=library_names)
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Profile = Annotated[str | None, Option("--profile", metavar="NAME", help="A profile of models.toml.")]
Model = Annotated[str | None, Option("--model", metavar="NAME", help="A model that Ollama, or the --server, has.")]
Server = Annotated[str | None, Option("--server", metavar="URL", help="An OpenAI-style server, in place of Ollama.")]
NoLlm = Annotated[bool, Option("--no-llm", help="Use no language model.")]
Within = Annotated[Path | None, Option("--in", metavar="PATH", help="Use only this file or folder.")]
Batch = Annotated[Path | None, Option("--batch", metavar="FILE", help="JSON Lines: one result line for each row.")]

Paths = Annotated[list[str] | None, Option("--path", metavar="PATH", help="Only this file, folder or pattern.")]
Types = Annotated[list[str] | None, Option("--type", metavar="TYPE", help="Only this file type, such as pdf.")]
Authors = Annotated[list[str] | None, Option("--author", metavar="NAME", help="Only documents by this author.")]
Since = Annotated[str | None, Option("--since", metavar="DATE", help="Only documents from this date on.")]
Until = Annotated[str | None, Option("--until", metavar="DATE", help="Only documents up to this date.")]


def existing(within: Path | None) -> Path | None:
    """For a command that will not look at `--in` until later."""
    if within and not (within := within.expanduser().absolute()).exists():
        raise WorkstationError(f"There is no file or folder {within}.", "Check the path.")
    return within


def open_workstation(
    library: str | None = None,
    profile: str | None = None,
    model: str | None = None,
    no_llm: bool = False,
    server: str | None = None,
) -> Workstation:
    from workstation.api import Workstation

    return Workstation(library=library, profile=profile, model=model, llm=False if no_llm else None, server=server)
