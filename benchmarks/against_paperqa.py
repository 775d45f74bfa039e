"""A run at the default depth against PaperQA2's `aquery`, on the same Ollama model and the same passages.

    python -m venv ENVIRONMENT && ENVIRONMENT/bin/pip install paper-qa==2026.8.12
    python benchmarks/against_paperqa.py FOLDER QUESTIONS --python ENVIRONMENT/bin/python --profile small

FOLDER and QUESTIONS are as for against_rag.py. Indexing and loading the models are left out on both sides: PaperQA2
is handed the library's passages and vectors, and each question's vector. `aquery` is its quickest way to an answer,
since its agent adds model calls to the same steps. Its answers are paragraphs, so their F1 says little: an answer
counts as right if the expected words stand anywhere in it. The answers are printed whole, to be read.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from contest import Contestant, Reply, arena, compete, ollama_options, parser_for, researcher, stored_passages

from workstation.api import Workstation
from workstation.models.language_model import OllamaModel


@contextmanager
def paperqa(python: Path, station: Workstation, model: OllamaModel) -> Iterator[Contestant]:
    command = [python, Path(__file__).with_name("paperqa_process.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def exchange(message: dict[str, Any]) -> dict[str, Any]:
            print(json.dumps(message), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline() or sys.exit("PaperQA2 has stopped; its error is above."))

        def ask(question: str) -> Reply:
            vector = station.models.encoders.embed([question], query=True)[0]
            return Reply(**exchange({"question": question, "vector": vector.tolist()}))

        stored, vectors = stored_passages(station)
        passages = [
            {"document": one.document.id, "title": one.document.meta.title, "text": one.in_context, "vector": vector}
            for one, vector in zip(stored, vectors.tolist(), strict=True)
        ]
        ollama = {"model": model.name, "url": model.api.host.url, "options": ollama_options(station, model)}
        print(f"PaperQA2 {exchange({**ollama, 'passages': passages})['version']}", flush=True)
        yield ask


def main() -> None:
    parser = parser_for(__doc__, limit=5)
    parser.add_argument("--python", type=Path, required=True, help="the Python of an environment that has paper-qa")
    arguments = parser.parse_args()
    with arena(arguments) as (station, model, cases), paperqa(arguments.python, station, model) as rival:
        totals = compete(station, {"workstation": researcher(station), "PaperQA2": rival}, cases)
    print(f"PaperQA2 takes {totals['PaperQA2'].seconds / totals['workstation'].seconds:.1f} times as long")


if __name__ == "__main__":
    main()
