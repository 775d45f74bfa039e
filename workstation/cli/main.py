"""The `workstation` command: its subcommands, and how errors end it."""

import os
import sys

import typer

from workstation.cli import ask, check, library, models, output, runs
from workstation.core.errors import WorkstationError

app = typer.Typer(
    help="Research documents that may not leave the machine. With no command, the TUI opens.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    ask.ask,
    check.check,
    library.add,
    library.sync,
    library.remove,
    library.status,
    library.search,
    runs.runs,
    runs.show,
    ask.resume,
    models.setup,
    models.doctor,
    models.bundle,
):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        app()
    except WorkstationError as error:
        output.note(f"Error: {error}")
        sys.exit(error.exit_status)
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again while it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
