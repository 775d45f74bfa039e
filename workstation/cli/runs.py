"""`runs` and `show`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from workstation.cli import options, output
from workstation.cli.ask import RunName, print_report
from workstation.core.errors import UsageError
from workstation.core.plain import one_line

if TYPE_CHECKING:
    from workstation.api import Workstation


def runs(
    text: Annotated[str, Argument(metavar="TEXT", help="Only runs whose question or report holds this.")] = "",
    limit: Annotated[int, Option(min=1, metavar="N", help="How many to list.")] = 20,
    delete: Annotated[str | None, Option(metavar="RUN", help="Delete this run instead.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the stored runs, the newest first."""
    with options.open_workstation() as workstation:
        if delete:
            gone = workstation.runs.summary(delete)
            workstation.runs.delete(gone.id)
            output.result_json({"deleted": gone.id}) if as_json else output.result(f"Deleted run {gone.id}.")
            return
        found = workstation.runs.find(text, limit=limit)
    if as_json:
        output.result_json({"runs": [asdict(run) for run in found]})
    elif not found:
        output.note(
            "No run matches." if text else 'There are no runs yet. Start one with: workstation ask "a question"'
        )
    for run in () if as_json else found:
        output.result(f"{run.id}  {run.started[:16].replace('T', ' ')}  {run.status:10}  {one_line(run.question, 70)}")


def show(
    run: RunName,
    full: Annotated[bool, Option("--full", help="Every event, every request, and every source that was read.")] = False,
    snapshot: Annotated[int | None, Option(metavar="N", help="Print source N as the run fetched it.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show a stored run: its trace, its plan and its report."""
    from workstation.cli.trace import describe, plan_lines, request_line

    with options.open_workstation() as workstation:
        if snapshot is not None:
            _show_snapshot(workstation, run, snapshot, as_json)
            return
        trace = workstation.runs.trace(run)
        for line in () if as_json else (line for event in trace for line in describe(event, full=full)):
            output.result(line)
        if not as_json and (requests := workstation.sources.requests(run)):
            sent = f"Requests: {sum(request.sent for request in requests)} sent"
            lines = [sent, *(f"  {request_line(one)}" for one in requests)] if full else [f"{sent} (--full lists them)"]
            output.result("\n".join(("", *lines)))
        stored = workstation.runs.load(run)
        changed = workstation.runs.changed_sources(stored)
    if as_json:
        events = [{"event": type(event).__name__, **asdict(event)} for event in trace] if full else None
        output.result_json({**stored.to_json(), "changed_sources": changed, **({"trace": events} if full else {})})
        return
    output.result("\n".join(("", "Plan", *plan_lines(stored.topics), "")))
    print_report(stored)
    for source in stored.sources if full else ():
        state = "cited" if source.cited else "read "
        output.result(one_line(f"{source.n:3} {state} {source.document.location} {source.place}"))
    for path, change in changed.items():
        output.result(f"Note: {one_line(path)} {change}. The quotations are as they were then.")


def _show_snapshot(workstation: "Workstation", name: str, number: int, as_json: bool) -> None:
    run = workstation.runs.load(name)
    source = next((source for source in run.sources if source.n == number), None)
    kept = workstation.sources.snapshot(run.id, source.document.id) if source else None
    if not (source and kept):
        problem = f"Source {number} is a file of the library." if source else f"The run has no source {number}."
        raise UsageError(problem, f"List its sources with: workstation show {run.id} --full")
    if as_json:
        output.result_json({**source.to_json(), "text": kept.text})
    else:
        output.result(f"{one_line(source.document.location)}\nRetrieved {kept.retrieved}\n\n{kept.text}")
