"""The `workstation` command: its subcommands, and how errors end it."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer

from workstation.cli import ask, check, collection, evaluate, export, library, mcp, models, options, output, runs
from workstation.core.errors import Cancelled, UsageError, WorkstationError

app = typer.Typer(
    help="Research documents that may not leave the machine. With no command, the TUI opens.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    ask.ask,
    check.check,
    collection.table,
    collection.documents,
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
    mcp.mcp,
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
    within = options.existing(within)
    from workstation.tui.launch import open_tui

    sys.exit(open_tui(options.open_workstation(library, profile, model, no_llm), within))


def _command(words: list[str]) -> Callable[[], object]:
    """Typer loads pydantic to parse options. That takes as long as these commands do, and they have none to parse."""
    if any(name.endswith("_COMPLETE") for name in os.environ):
        return app
    match words:
        case []:
            return _open_tui
        case ["status"] | ["status", "--json"]:
            return partial(library.status, json="--json" in words)
        case ["sync"] | ["sync", "--json"]:
            return partial(library.sync, json="--json" in words)
        case ["runs"] | ["runs", "--json"]:
            return partial(runs.runs, as_json="--json" in words)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        _command(sys.argv[1:])()
    except KeyboardInterrupt:
        sys.exit(Cancelled.exit_status)
    except WorkstationError as error:
        output.note(f"Error: {error}")
        sys.exit(error.exit_status)
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again while it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
