"""The loop without each of its parts, on the library that WORKSTATION_HOME names.

    python benchmarks/ablation.py QUESTIONS [--limit N] [--only "no leads" ...] [--profile small]

QUESTIONS is in the format of `workstation eval`. For a survey or a list, give the relevant documents as its sources
and no answer. With `--profile`, a last row adds the language model.

`reached` is the share of the expected documents of which the run read a passage, and `cited` the share that its report
cites. `one search` is what the question alone reaches, when it is given as many passages as the run read.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from workstation.api import Workstation
from workstation.api.evaluation import Result, evaluate, read_cases, summarise
from workstation.core.documents import Document

VARIANTS: dict[str, dict[str, Any]] = {
    "whole loop": {},
    "no leads": {"follow_leads": False},
    "no gap": {"gap_weight": 0.0},
    "no trajectory": {"trajectory_weight": 0.0},
    "no vectors": {"gap_weight": 0.0, "trajectory_weight": 0.0},
    "double shift": {"shift_strength": 1.0},
    "no reranking": {"rerank": False, "relevance_filter": False},
}
COLUMNS = ("recall@5", "answer F1", "cited", "reached", "one search", "passages", "queries")


def share_among(result: Result, documents: Sequence[Document]) -> float:
    return fmean(any(map(one.names, documents)) for one in result.case.sources)


def reach(workstation: Workstation, result: Result) -> tuple[float, float, float]:
    passages = sum(search.useful for search in result.searches)
    hits = workstation.library.view(within=result.case.within).search(result.case.question, limit=passages)
    read = [document for search in result.searches for document in search.documents]
    return 100 * share_among(result, read), 100 * share_among(result, [hit.passage.document for hit in hits]), passages


def row(workstation: Workstation, name: str, results: list[Result]) -> str:
    summary = summarise([result.research for result in results])
    shares = (summary.recall.value, summary.f1.value, summary.expected_cited.value)
    reached = [reach(workstation, result) for result in results if result.case.sources]
    figures = (
        *(None if share is None else 100 * share for share in shares),
        *(fmean(one[n] for one in reached) if reached else None for n in range(3)),
        summary.steps.value,
    )
    return f"{name:16}" + "".join(f"{'-':>12}" if one is None else f"{one:12.1f}" for one in figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--only", nargs="*", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--profile")
    arguments = parser.parse_args()
    cases = read_cases(arguments.questions)[: arguments.limit]
    print(f"{f'{len(cases)} questions':16}" + "".join(f"{name:>12}" for name in COLUMNS))
    with Workstation(llm=False) as workstation:
        settings = workstation.settings
        for name in arguments.only:
            workstation.settings = replace(settings, research=replace(settings.research, **VARIANTS[name]))
            print(row(workstation, name, list(evaluate(workstation, cases, single_search=False))), flush=True)
    if arguments.profile:
        with Workstation(profile=arguments.profile) as workstation:
            print(row(workstation, "with the model", list(evaluate(workstation, cases, single_search=False))))


if __name__ == "__main__":
    main()
