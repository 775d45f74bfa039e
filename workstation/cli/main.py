"""The `workstation` command: its subcommands, and how errors end it."""

import os
import sys
from pathlib import Path

import typer

from workstation.cli import ask, check, evaluate, export, library, models, options, output, runs
from workstation.core.errors import UsageError, WorkstationError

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
    export.export,
    models.setup,
    models.doctor,
    models.bundle,
):
    app.command()(command)
app.command("eval")(evaluate.evaluate)


@app.callback(invoke_without_command=True)
def tui(
    context: typer.Context,
    within: options.Within = None,
    library: options.Library = None,
    profile: options.Profile = None,
    model: options.Model = None,
    no_llm: options.NoLlm = False,
) -> None:
    if command := context.invoked_subcommand:
        if within or library or profile or model or no_llm:
            raise UsageError("Options go after the command's name.", f"See: workstation {command} --help")
        return
    _open_tui(within, library, profile, model, no_llm)


def _open_tui(
    within: Path | None = None,
    library: str | None = None,
    profile: str | None = None,
    model: str | None = None,
    no_llm: bool = False,
) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        fix = 'In a script or a pipe, use a command such as: workstation ask "a question". See: workstation --help'
        raise UsageError("The TUI needs a terminal.", fix)
    if within and not (within := within.expanduser().absolute()).exists():
        raise WorkstationError(f"There is no file or folder {within}.", "Check the path.")
    from workstation.tui.launch import open_tui

    sys.exit(open_tui(options.open_workstation(library, profile, model, no_llm), within))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        # Typer loads pydantic to parse options, which would hold the first frame back by a quarter.
        app() if sys.argv[1:] or any(name.endswith("_COMPLETE") for name in os.environ) else _open_tui()
    except WorkstationError as error:
        output.note(f"Error: {error}")
        sys.exit(error.exit_status)
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again while it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
