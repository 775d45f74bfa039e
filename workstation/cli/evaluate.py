"""`eval`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from workstation.cli import options, output
from workstation.cli.ask import DepthOption, Quiet
from workstation.cli.progress import Display
from workstation.core.errors import Cancelled
from workstation.core.plain import one_line

if TYPE_CHECKING:
    from workstation.api.evaluation import Result, Summary

_MEASURES = (
    ("recall", "Recall@5", ".0%"),
    ("exact", "Exact answers", ".0%"),
    ("f1", "Answer F1", ".0%"),
    ("abstained", "Rightly not found", ".0%"),
    ("wrongly_abstained", "Wrongly not found", ".0%"),
    ("steps", "Steps per question", ".1f"),
    ("hit_rate", "Hit rate per step", ".0%"),
    ("citation_coverage", "Citation coverage", ".0%"),
    ("expected_cited", "Expected sources cited", ".0%"),
    ("tokens", "Tokens per question", ",.0f"),
    ("seconds", "Seconds per question", ".1f"),
)
STEPS_SHOWN = 8


def evaluate(
    file: Annotated[Path, Argument(metavar="FILE", help="CSV or JSON Lines, with question, answer and sources.")],
    within: options.Within = None,
    depth: DepthOption = None,
    limit: Annotated[int | None, Option("--limit", "-n", min=1, metavar="N", help="Only the first N.")] = None,
    as_json: options.Json = False,
    quiet: Quiet = False,
    library: options.Library = None,
    profile: options.Profile = None,
    model: options.Model = None,
    server: options.Server = None,
    no_llm: options.NoLlm = False,
) -> None:
    """Score the workstation on your own questions, beside a single search."""
    from workstation.api import evaluation

    cases, display = evaluation.read_cases(file)[:limit], Display()
    if all(case.answerable and not case.answers and not case.sources for case in cases):
        output.note('No question has an "answer" or "sources", so nothing can be marked right or wrong.')
    results: list[Result] = []
    told: set[str] = set()
    with options.open_workstation(library, profile, model, no_llm, server) as workstation:
        try:
            unknown = evaluation.unknown_sources(workstation, cases, within=within, on_progress=display)
            display.clear()
            for source in unknown:
                output.note(f'No document is named "{one_line(source.name)}", so it will count as missed.')
            for result in evaluation.evaluate(workstation, cases, within=within, depth=depth, on_progress=display):
                results.append(result)
                for notice in (one for one in result.run.notices if one not in told):
                    told.add(notice)
                    output.note(notice)
                if not quiet:
                    output.note(f"{len(results)}/{len(cases)} {_outcome(result)}")
        except KeyboardInterrupt:
            if not results:
                raise
        finally:
            display.clear()
    research = evaluation.summarise([result.research for result in results])
    search = evaluation.summarise([result.search for result in results if result.search])
    if as_json:
        whole = {"questions": len(results), "model": results[0].run.model, "unknown_sources": [*map(str, unknown)]}
        summaries = {"research": asdict(research), "search": asdict(search)}
        output.result_json({**whole, **summaries, "cases": [result.to_json() for result in results]})
    else:
        output.result("\n".join((*_table(research, search), *_misses(results))))
    if len(results) < len(cases):
        raise Cancelled("Interrupted.", f"The figures cover {len(results)} of {len(cases)} questions.")


def _outcome(result: Result) -> str:
    answer = result.research.answer
    return f"{one_line(result.case.question, 70)} -> {'not found' if answer is None else one_line(answer, 60)}"


def _table(research: Summary, search: Summary) -> Iterator[str]:
    yield f"{'':24}{'research':>10}{'one search':>12}{'n':>6}"
    for name, label, form in _MEASURES:
        ours, theirs = getattr(research, name), getattr(search, name)
        if ours.n:
            other = format(theirs.value, form) if theirs.n else "-"
            yield f"{label:24}{format(ours.value, form):>10}{other:>12}{ours.n:>6}"
    if steps := research.hit_rate_by_step[:STEPS_SHOWN]:
        yield "\nHit rate at step " + ", ".join(f"{at}: {mean.value:.0%}" for at, mean in enumerate(steps, 1))


def _misses(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        case, scores = result.case, result.research
        faults = []
        if scores.exact == 0 or scores.abstained == 0:
            faults.append(f"expected: {one_line(' | '.join(case.answers) or 'not found')}")
        if scores.recall is not None and scores.recall < 1:
            faults.append(f"recall {scores.recall:.0%} of: {one_line(', '.join(map(str, case.sources)))}")
        if faults:
            yield f"\n{one_line(case.id)}: {_outcome(result)}"
            yield from (f"  {fault}" for fault in faults)
