"""`ask` and `resume`."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from workstation.cli import options, output
from workstation.cli.batch import run_batch
from workstation.cli.completion import run_names
from workstation.cli.progress import Display
from workstation.core.errors import Cancelled, UsageError
from workstation.core.settings.research import Depth, Rigour

if TYPE_CHECKING:
    from workstation.api.types import Event, Run, Steering

DepthOption = Annotated[Depth | None, Option(help="How far to go. auto starts quick, and goes on while it pays.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
RunName = Annotated[str, Argument(metavar="RUN", help="A run's id, a part of it, or 'last'.", autocompletion=run_names)]


def ask(
    question: Annotated[str | None, Argument(metavar="QUESTION", help="What you want to know.")] = None,
    within: options.Within = None,
    depth: DepthOption = None,
    rigour: Annotated[Rigour | None, Option(help="How high the targets are.")] = None,
    seconds: Annotated[float | None, Option("--time", metavar="SECONDS", help="The time for the whole run.")] = None,
    words: Annotated[int | None, Option(metavar="N", help="About how long a survey's report is to be.")] = None,
    after: Annotated[
        str | None, Option(metavar="RUN", help="Follow up a stored run, such as 'last'.", autocompletion=run_names)
    ] = None,
    web: Annotated[bool, Option("--web", help="Also search outside, with your own words only.")] = False,
    sources: Annotated[list[str] | None, Option("--source", metavar="NAME", help="Also use this source.")] = None,
    documents: Annotated[list[str] | None, Option("--doc", metavar="FILE|URL", help="Also read this.")] = None,
    batch: options.Batch = None,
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
    """Research a question, and print a cited report."""
    from workstation.api.filters import make_filters

    if batch and question is not None:
        raise UsageError("Both a question and --batch were given.", "Give one of them.")
    filters = make_filters(paths, types, authors, since, until)
    with options.open_workstation(library, profile, model, no_llm, server) as workstation:
        told: set[str] = set()

        def answer(text: str, place: Path | None, earlier: str | None = None) -> Run:
            where = place or (None if earlier else within)

            def start(steering: Steering, display: Display) -> Iterator[Event]:
                return workstation.stream(
                    text, within=where, filters=filters, depth=depth, rigour=rigour, seconds=seconds,
                    words=words, after=earlier or after, web=web, sources=sources or (), documents=documents or (),
                    steering=steering, on_progress=display,
                )  # fmt: skip

            return watch(start, quiet or bool(batch), told, may_ask=not batch, prints=not (batch or as_json))

        def row(text: str, place: Path | None, earlier: str | None) -> dict[str, Any]:
            run = answer(text, place, earlier)
            if run.stop_reason == "user":
                raise Cancelled("Interrupted.", "The rows above are complete.")
            return run.to_json()

        if batch:
            run_batch(batch, "question", row)
        else:
            finish(answer(question or "", None), as_json)


def resume(
    run: RunName,
    depth: DepthOption = None,
    as_json: options.Json = False,
    quiet: Quiet = False,
    profile: options.Profile = None,
    model: options.Model = None,
    server: options.Server = None,
    no_llm: options.NoLlm = False,
) -> None:
    """Go on with a run that was cut off, or take a finished one deeper."""
    with options.open_workstation(None, profile, model, no_llm, server) as workstation:

        def start(steering: Steering, display: Display) -> Iterator[Event]:
            return workstation.resume(run, depth=depth, steering=steering, on_progress=display)

        finish(watch(start, quiet, set(), prints=not as_json), as_json)


def print_report(run: Run) -> None:
    _print_markdown(run.report) if sys.stdout.isatty() else output.result(run.report)


def _print_markdown(text: str) -> None:
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console()
    console.print(Markdown(text, hyperlinks=False), width=min(console.width, 110))


def finish(run: Run, as_json: bool) -> None:
    """A terminal has been shown the report already, section by section."""
    if as_json:
        output.result_json(run.to_json())
    elif run.table or not sys.stdout.isatty():
        print_report(run)
    if run.stop_reason == "user":
        if run.table:
            output.note(f"The cells so far are kept. Go on with: workstation resume {run.id}")
        raise Exit(130)


def watch(
    start: Callable[[Steering, Display], Iterator[Event]],
    quiet: bool,
    told: set[str],
    *,
    prints: bool,
    may_ask: bool = True,
) -> Run:
    """Shows a run's progress on stderr. Notices are shown even when it is `quiet`, each once."""
    from workstation.api.types import ApprovalNeeded, Finished, Notice, RowDone, SectionWritten, Steering
    from workstation.cli.trace import describe

    on_a_terminal = bool(sys.stdin and sys.stdin.isatty()) and sys.stderr.isatty()
    steering, display = Steering(asks_approval=may_ask and on_a_terminal), Display()
    events = start(steering, display)
    # Until the first event there is only indexing, which Ctrl-C may simply end.
    first = next(events)
    with _wrapping_up_on_interrupt(steering):
        for event in chain([first], events):
            display.clear()
            if isinstance(event, Finished):
                return event.run
            if isinstance(event, SectionWritten) and prints and event.markdown and sys.stdout.isatty():
                _print_markdown(event.markdown)
                output.result("")
            if isinstance(event, ApprovalNeeded):
                _ask_approval(event.text, event.hosts, steering)
            for line in describe(event, full=False):
                if not quiet or (isinstance(event, Notice) and line not in told):
                    told.add(line)
                    output.note(line)
            if isinstance(event, RowDone) and not quiet:
                display(event.progress, now=True)
    raise AssertionError("a run ends with Finished")


def _ask_approval(query: str, hosts: tuple[str, ...], steering: Steering) -> None:
    output.note(f"This query has words from your documents:\n\n    {query}\n")
    print(f"Send it to {' and '.join(hosts)}? [y/N] ", end="", file=sys.stderr, flush=True)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        steering.approve(query) if sys.stdin.readline().strip().lower() in ("y", "yes") else steering.refuse(query)
    except KeyboardInterrupt:
        steering.wrap_up()
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def _wrapping_up_on_interrupt(steering: Steering) -> Iterator[None]:
    def interrupted(number: int, frame: object) -> None:
        if steering.stopping.is_set():
            raise Cancelled("Interrupted.", "The run is stored; go on with: workstation resume last")
        steering.wrap_up()
        os.write(2, b"\nWrapping up. Press Ctrl-C again to leave at once.\n")

    before = signal.signal(signal.SIGINT, interrupted)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
