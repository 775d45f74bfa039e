"""The `check` command."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from workstation.cli import options, output
from workstation.cli.progress import Display
from workstation.core.errors import UsageError
from workstation.core.plain import one_line

if TYPE_CHECKING:
    from workstation.api.checking import Check


def check(
    claim: Annotated[str | None, Argument(metavar="CLAIM", help="One statement, in quotes.")] = None,
    draft: Annotated[Path | None, Option("--draft", metavar="FILE", help="Check each sentence of this file.")] = None,
    saved: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save the draft with the findings: .docx or .html.")
    ] = None,
    batch: options.Batch = None,
    within: options.Within = None,
    path: options.Paths = None,
    type_: options.Types = None,
    author: options.Authors = None,
    since: options.Since = None,
    until: options.Until = None,
    library: options.Library = None,
    profile: options.Profile = None,
    model: options.Model = None,
    server: options.Server = None,
    no_llm: options.NoLlm = False,
    json: options.Json = False,
) -> None:
    """Show what the sources say for and against a claim, or each sentence of a draft."""
    from workstation.api.filters import make_filters
    from workstation.cli.batch import run_batch

    if sum(given is not None for given in (claim, draft, batch)) != 1:
        raise UsageError("Give one thing to check.", "That is a claim in quotes, --draft FILE or --batch FILE.")
    if saved:
        _require_a_place(draft, saved)
    filters, display = make_filters(path, type_, author, since, until), Display()
    with options.open_workstation(library, profile, model, no_llm, server) as workstation:

        def checked(text: str, place: Path | None) -> Check:
            try:
                return workstation.check(text, within=place or within, filters=filters, on_progress=display)
            finally:
                display.clear()

        if batch:
            run_batch(batch, "claim", lambda text, place, _: checked(text, place).to_json())
        elif draft:
            checks = workstation.check_draft(draft, within=within, filters=filters, on_progress=display)
            done = _show_draft(draft, checks, display, json)
            if saved:
                output.note(f"Saved {workstation.save_findings(draft, done, saved)}")
        elif json:
            output.result_json(checked(claim or "", None).to_json())
        else:
            output.result("\n".join(_lines(checked(claim or "", None))))


def _require_a_place(draft: Path | None, saved: Path) -> None:
    """A wrong name should not cost the wait for the checks."""
    from workstation.api.checking import require_place_for_findings

    if draft is None:
        raise UsageError("-o saves a draft with its findings.", "Name the draft with --draft FILE.")
    require_place_for_findings(draft.expanduser(), saved.expanduser())


def _show_draft(draft: Path, checks: Iterator[Check], display: Display, json: bool) -> list[Check]:
    from workstation.api.checking import VERDICTS, read_draft, tally

    done, sentences = [], read_draft(draft)
    try:
        for one in checks:
            done.append(one)
            if not json:
                display.clear()
                output.result("\n".join(_lines(one)) + "\n")
    finally:
        display.clear()
    spans = {one.span for one in done}
    others = [one.claim for one in sentences if one.span not in spans]
    if json:
        summary = {verdict: sum(one.verdict == verdict for one in done) for verdict in VERDICTS}
        found = [one.to_json() for one in done]
        output.result_json({"draft": str(draft), "summary": summary, "sentences": found, "passed_over": others})
    else:
        output.result("\n".join((tally(done, len(others)), *(f"  {one_line(one)}" for one in others))))
    return done


def _lines(found: Check) -> Iterator[str]:
    from workstation.api.checking import heading, remarks

    yield f"{heading(found)}: {one_line(found.claim)}"
    yield from ("  " * (depth + 1) + line for depth, line in remarks(found, full_paths=True))
