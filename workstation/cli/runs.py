"""`runs` and `show`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from workstation.cli import options, output
from workstation.cli.ask import RunName, print_report
from workstation.core.plain import one_line


def runs(
    text: Annotated[str, Argument(help="Only runs whose question or report holds this.")] = "",
    limit: Annotated[int, Option(min=1, help="How many to list.")] = 20,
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
    full: Annotated[bool, Option("--full", help="Every event in full, and every source that was read.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show a stored run: its trace, its plan and its report."""
    from workstation.cli.trace import describe, plan_lines

    with options.open_workstation() as workstation:
        trace = workstation.runs.trace(run)
        for line in () if as_json else (line for event in trace for line in describe(event, full=full)):
            output.result(line)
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
