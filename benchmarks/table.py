"""A table against `ask`, one document and one question at a time; and against a tenth of its documents.

    python benchmarks/table.py FOLDER QUESTIONS [--expected FILE] [--documents N]

QUESTIONS has one a line. FILE is JSON Lines of {"file", "question", "answer"}, where null stands for "not stated". No
language model is used. Each part runs in a process of its own, on documents that are already indexed.
"""

import argparse
import json
import os
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from workstation.api import Workstation

Answers = dict[tuple[str, str], str | None]


def measured(home: Path, folder: Path, questions: list[str], as_table: bool) -> tuple[Answers, float, float]:
    """The answers, the seconds, and the peak memory in MB."""
    os.environ.pop("WORKSTATION_SCORE_CACHE", None)
    with Workstation(home, llm=False) as workstation:
        workstation.models.encoders.warm("embedder", "reranker", "reader", "entailment", "generator")
        began = time.perf_counter()
        if as_table:
            table = workstation.table(questions, within=folder).table
            assert table
            rows = [(one.name, row.cells) for row in table.rows for one in (row.document, *row.copies)]
            answers = {
                (name, asked): cell.answer for name, cells in rows for asked, cell in zip(questions, cells, strict=True)
            }
        else:
            files = sorted(one for one in folder.rglob("*") if one.is_file())
            answers = {
                (one.name, asked): workstation.research(asked, within=one).answer
                for one in files
                for asked in questions
            }
        return answers, time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--expected", type=Path)
    parser.add_argument("--documents", type=int, default=30)
    arguments = parser.parse_args()
    questions = arguments.questions.read_text("utf-8").strip().splitlines()
    rows = map(json.loads, arguments.expected.read_text("utf-8").splitlines()) if arguments.expected else ()
    expected = {(row["file"], row["question"]): row["answer"] for row in rows}
    with tempfile.TemporaryDirectory() as scratch:
        home, whole, tenth = Path(scratch, "home"), Path(scratch, "all"), Path(scratch, "all", "tenth")
        tenth.mkdir(parents=True)
        files = [one for one in sorted(arguments.folder.iterdir()) if one.is_file()][: arguments.documents]
        for n, file in enumerate(sorted(files, key=lambda one: one.stat().st_size)):
            shutil.copy(file, tenth if n % 10 == 5 else whole)
        with Workstation(home, llm=False) as workstation:
            workstation.add(whole)
        print(f"{'':16}{'cells':>8}{'seconds':>10}{'MB':>8}{'right':>12}")
        for name, folder, as_table in (("ask", whole, False), ("table", whole, True), ("a tenth", tenth, True)):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                answers, seconds, memory = process.submit(measured, home, folder, questions, as_table).result()
            right = [answers[key] == answer for key, answer in expected.items() if key in answers]
            print(
                f"{name:16}{len(answers):8}{seconds:10.1f}{memory:8.0f}{f'{sum(right)} of {len(right)}':>12}",
                flush=True,
            )


if __name__ == "__main__":
    main()
