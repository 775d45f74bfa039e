"""The `check` command."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from workstation.cli import options, output
from workstation.cli.progress import Display
from workstation.core.errors import UsageError
from workstation.core.plain import one_line
from workstation.core.wording import count

if TYPE_CHECKING:
    from workstation.api.checking import Check
    from workstation.core.claims import Verdict

_VERDICTS: dict[Verdict, str] = {
    "supported": "Supported",
    "contradicted": "Contradicted",
    "disputed": "Disputed",
    "not_found": "Not found",
}
_STANCES = {"supports": "For", "contradicts": "Against", "neutral": "Closest"}


def check(
    claim: Annotated[str | None, Argument(metavar="CLAIM", help="One statement, in quotes.")] = None,
    draft: Annotated[Path | None, Option("--draft", metavar="FILE", help="Check each sentence of this file.")] = None,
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
    no_llm: options.NoLlm = False,
    json: options.Json = False,
) -> None:
    """Show what the sources say for and against a claim, or each sentence of a draft."""
    from workstation.api.filters import make_filters
    from workstation.cli.batch import run_batch

    if sum(given is not None for given in (claim, draft, batch)) != 1:
        raise UsageError("Give one thing to check.", "That is a claim in quotes, --draft FILE or --batch FILE.")
    filters, display = make_filters(path, type_, author, since, until), Display()
    with options.open_workstation(library, profile, model, no_llm) as workstation:

        def checked(text: str, place: Path | None) -> Check:
            try:
                return workstation.check(text, within=place or within, filters=filters, on_progress=display)
            finally:
                display.clear()

        if batch:
            run_batch(batch, "claim", lambda text, place: checked(text, place).to_json())
        elif draft:
            checks = workstation.check_draft(draft, within=within, filters=filters, on_progress=display)
            _show_draft(draft, checks, display, json)
        elif json:
            output.result_json(checked(claim or "", None).to_json())
        else:
            output.result("\n".join(_lines(checked(claim or "", None))))


def _show_draft(draft: Path, checks: Iterator[Check], display: Display, json: bool) -> None:
    done = []
    try:
        for one in checks:
            done.append(one)
            if not json:
                display.clear()
                output.result("\n".join(_lines(one)) + "\n")
    finally:
        display.clear()
    counts = Counter(one.verdict for one in done)
    if json:
        summary = {verdict: counts[verdict] for verdict in _VERDICTS}
        output.result_json({"draft": str(draft), "summary": summary, "sentences": [one.to_json() for one in done]})
    else:
        tally = ", ".join(f"{counts[verdict]} {word.lower()}" for verdict, word in _VERDICTS.items() if counts[verdict])
        output.result(f"{len(done)} checked: {tally}.")


def _lines(found: Check) -> Iterator[str]:
    origins = ((found.supporting, "for"), (found.contradicting, "against"))
    counted = [f"{count(number, 'origin')} {side}" for number, side in origins if number]
    detail = ", ".join([*counted, *([f"{found.certainty} certainty"] if found.certainty else [])])
    yield f"{_VERDICTS[found.verdict]}{f' ({detail})' if detail else ''}: {one_line(found.claim)}"
    said: set[tuple[str, str]] = set()
    for evidence in found.evidence:
        where = one_line(", ".join(filter(None, (evidence.passage.document.location, str(evidence.place)))))
        if evidence.origin and (evidence.stance, evidence.origin) in said:
            yield f"    the same origin: {where}"
        else:
            yield f"  {_STANCES[evidence.stance]}: “{one_line(evidence.quote)}”\n    {where}"
        said.add((evidence.stance, evidence.origin))
    yield from (f"  Note: {one_line(note)}" for note in found.notes)
