"""Where the time of a look-up, a survey and a table goes: each model's share, and the rest.

    python benchmarks/shares.py FOLDER --look-up QUESTION --survey QUESTION --column QUESTION --profile cpu

Each option may be repeated or left out. With no profile, no language model is used. FOLDER is added to the library in
WORKSTATION_HOME. Indexing and loading the models are left out, and nothing is remembered from one run to the next.
"""

import argparse
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from workstation.api import Workstation
from workstation.models.completions import ServedModel
from workstation.models.encoders import Encoders

PARTS = {
    "language model": (ServedModel, "_call"),
    "generator": (Encoders, "generate"),
    "entailment": (Encoders, "entail"),
    "span reader": (Encoders, "read"),
    "reranker": (Encoders, "rerank"),
    "embedder": (Encoders, "embed"),
}


@contextmanager
def timing(spent: Counter[str]) -> Iterator[None]:
    """Adds each part's nanoseconds to `spent`."""

    def timed(part: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            began = time.perf_counter_ns()
            try:
                return method(*arguments, **options)
            finally:
                spent[part] += time.perf_counter_ns() - began

        return call

    with ExitStack() as patches:
        # Cells that overlap would be counted twice.
        patches.enter_context(patch("workstation.research.collection.rows.CELLS_AT_ONCE", 1))
        for part, (owner, name) in PARTS.items():
            patches.enter_context(patch.object(owner, name, timed(part, getattr(owner, name))))
        yield


def measure(station: Workstation, kind: str, jobs: list[Callable[[], object]]) -> None:
    spent: Counter[str] = Counter()
    began = time.perf_counter_ns()
    with timing(spent):
        for job in jobs:
            station.models.encoders.forget()
            job()
    whole = time.perf_counter_ns() - began
    shares = [spent[part] / whole for part in PARTS]
    cells = " | ".join(f"{100 * share:.0f}" for share in (*shares, 1 - sum(shares)))
    print(f"| {kind} | {whole / 1e9 / len(jobs):.1f} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for option in ("--look-up", "--survey", "--column"):
        parser.add_argument(option, action="append", default=[], metavar="QUESTION")
    parser.add_argument("--profile", metavar="NAME", help="a profile of models.toml")
    arguments = parser.parse_args()
    os.environ.pop("WORKSTATION_SCORE_CACHE", None)
    with Workstation(profile=arguments.profile, llm=bool(arguments.profile)) as station:
        if station.settings.models.score_cache:
            sys.exit("Take score_cache out of config.toml: it would spare the workstation its work.")
        station.add(arguments.folder)
        station.models.encoders.warm()
        model, why_none = station.models.language_model()
        if arguments.profile and not model:
            sys.exit(why_none)
        station.research("Warm up", store=False, depth="quick")
        print(f"| | seconds | {' | '.join(PARTS)} | the rest |")
        for kind, questions in (("look-up", arguments.look_up), ("survey", arguments.survey)):
            ask = partial(station.research, within=arguments.folder, store=False)
            if questions:
                measure(station, kind, [partial(ask, question) for question in questions])
        if arguments.column:
            measure(station, "table", [partial(station.table, arguments.column, within=arguments.folder)])


if __name__ == "__main__":
    main()
