"""What the comparisons with other systems share: one library, one language model, and turns taken case by case."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from workstation.api import Workstation, WorkstationError
from workstation.api.evaluation import Case, answer_f1, read_cases
from workstation.core.documents import Passage
from workstation.library.library import Library, read_state
from workstation.library.nearest import to_matrix
from workstation.library.records import PASSAGE_COLUMNS, load_documents, to_passage
from workstation.models.language_model import OllamaModel
from workstation.text.words import plain_words


@dataclass(frozen=True)
class Reply:
    answer: str | None
    calls: int
    tokens: int


@dataclass(frozen=True)
class Total:
    seconds: float
    f1: float
    right: int


Contestant = Callable[[str], Reply]


def parser_for(description: str, limit: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--limit", type=int, default=limit, metavar="N", help="the first N questions (%(default)s)")
    parser.add_argument("--profile", metavar="NAME", help="a profile of models.toml")
    return parser


@contextmanager
def arena(arguments: argparse.Namespace) -> Iterator[tuple[Workstation, OllamaModel, list[Case]]]:
    """The folder is indexed and every model is loaded, so that no contestant pays for either."""
    os.environ.pop("WORKSTATION_SCORE_CACHE", None)
    try:
        cases = [case for case in read_cases(arguments.questions) if case.answers][: arguments.limit]
        with Workstation(profile=arguments.profile, llm=True) as station:
            if not cases:
                sys.exit("No question has an expected answer.")
            if station.settings.models.score_cache:
                sys.exit("Take score_cache out of config.toml: it would spare the workstation its work.")
            model, why_none = station.models.language_model()
            if model is None:
                sys.exit(why_none)
            station.add(arguments.folder)
            station.models.encoders.warm()
            station.search("warm up")
            model.warm()
            threads, documents = station.settings.models.threads or "all", station.library.view().size()
            print(f"{model.name}, threads: {threads}, {documents:,} documents, {len(cases)} questions", flush=True)
            yield station, model, cases
    except WorkstationError as error:
        sys.exit(f"Error: {error}")


def ollama_options(station: Workstation, model: OllamaModel) -> dict[str, int]:
    """The workstation's own. With any others, Ollama would load the model again for each contestant."""
    threads = station.settings.models.threads
    return {"num_ctx": model.context} | ({"num_thread": threads} if threads else {})


def stored_passages(station: Workstation) -> tuple[list[Passage], np.ndarray]:
    """The library's passages with their vectors, so that a rival has the same index and need not build one."""
    folder = Path(station.library.status().location)
    with closing(Library(folder, station.settings.library)) as library:
        reader = library.reader
        documents = load_documents(reader, read_state(reader).identity, None)
        vectors = dict(reader.execute("SELECT passage, float16 FROM embeddings JOIN vectors ON id = vector"))
        rows = [row for row in reader.execute(f"SELECT {PASSAGE_COLUMNS} FROM passages") if row[0] in vectors]
    return [to_passage(row, documents) for row in rows], to_matrix([vectors[row[0]] for row in rows])


def researcher(station: Workstation, **options: str) -> Contestant:
    def ask(question: str) -> Reply:
        run = station.research(question, store=False, **options)
        return Reply(run.answer, run.usage.llm_calls, run.usage.prompt_tokens + run.usage.output_tokens)

    return ask


def holds(answer: str | None, expected: Sequence[str]) -> bool:
    """Whether an expected answer stands anywhere in this one. Unlike F1, it does not mark a paragraph down."""

    def spaced(text: str) -> str:
        return f" {' '.join(plain_words(text))} "

    return any(spaced(one) in spaced(answer or "") for one in expected)


def compete(station: Workstation, contestants: Mapping[str, Contestant], cases: Sequence[Case]) -> dict[str, Total]:
    """Each question ends with the totals so far, so that a run which is cut short still has its result."""
    turns: dict[str, list[Total]] = {name: [] for name in contestants}
    totals: dict[str, Total] = {}
    for number, case in enumerate(cases, 1):
        print(f"{number}/{len(cases)} {case.question}")
        for name, ask in contestants.items():
            station.models.encoders.forget()
            started = time.perf_counter()
            reply = ask(case.question)
            seconds, right = time.perf_counter() - started, holds(reply.answer, case.answers)
            own = turns[name]
            own.append(Total(seconds, 100 * answer_f1(reply.answer, case.answers), right))
            totals[name] = Total(
                fmean(one.seconds for one in own), fmean(one.f1 for one in own), sum(one.right for one in own)
            )
            said = " ".join((reply.answer or "-").split())
            verdict = "right" if right else "wrong"
            print(f"  {name}: {seconds:.1f} s, {reply.calls} calls, {reply.tokens} tokens, {verdict}: {said}")
        means = (f"{name} {one.seconds:.2f} s, F1 {one.f1:.1f}, {one.right} right" for name, one in totals.items())
        print(f"  So far: {'; '.join(means)}", flush=True)
    return totals
