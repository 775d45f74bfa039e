"""The `workstation` command: its subcommands, and how errors end it."""

import errno
import os
import sys
from collections.abc import Callable
from functools import partial
from itertools import pairwise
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
    server: options.Server = None,
    no_llm: options.NoLlm = False,
) -> None:
    if command := context.invoked_subcommand:
        if within or library or profile or model or no_llm or server:
            raise UsageError("Options go after the command's name.", f"See: workstation {command} --help")
        return
    _open_tui(within, library, profile, model, no_llm, server)


def _open_tui(
    within: Path | None = None,
    library: str | None = None,
    profile: str | None = None,
    model: str | None = None,
    no_llm: bool = False,
    server: str | None = None,
) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        fix = 'In a script or a pipe, use a command such as: workstation ask "a question". See: workstation --help'
        raise UsageError("The TUI needs a terminal.", fix)
    within = options.existing(within)
    from workstation.tui.launch import open_tui

    sys.exit(open_tui(options.open_workstation(library, profile, model, no_llm, server), within))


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


def _require_text(words: list[str]) -> None:
    """A file's name may be any bytes. Words that are not in the terminal's encoding would be misread."""
    for before, word in pairwise(("", *words)):
        is_path = words[0] == "remove" or before in ("-o", "--output", "--path") or os.path.lexists(word.split("=")[-1])
        if not is_path and any("\udc80" <= character <= "\udcff" for character in word):
            shown = os.fsencode(word).decode(errors="replace")
            raise UsageError(f'"{shown}" is not UTF-8, and no file has that name.', "Set the terminal to UTF-8.")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Redirected output on Windows would be in the system's old code page.
            stream.reconfigure(errors="replace", encoding="utf-8" if os.name == "nt" else None)
    try:
        _require_text(sys.argv[1:])
        _command(sys.argv[1:])()
    except KeyboardInterrupt:
        sys.exit(Cancelled.exit_status)
    except WorkstationError as error:
        output.note(f"Error: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC):
            raise
        # Python would complain again while it flushes at exit. A reader that has gone, as after `| head`, is no fault.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.ENOSPC:
            sys.exit(f"Error: Cannot write {error.filename or 'the output'}: the disk is full. Free some space.")
