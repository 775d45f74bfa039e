"""Pairs of reports for a reader who is not told which is which.

    python benchmarks/blind_pairs.py OURS OUT --rival THEIRS
    python benchmarks/blind_pairs.py OURS OUT --profile cpu

OURS and THEIRS are what `workstation ask --batch --json` printed for the same questions. With `--profile`, the rival is
that profile's model, given the best passages of the library in WORKSTATION_HOME in one prompt. OUT/pairs.md is for the
reader, and OUT/key.json says which of each pair is ours.
"""

import argparse
import json
import random
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from contest import ollama_options

from workstation.api import Workstation
from workstation.models.language_model import KEEP_ALIVE

# With so many passages, the rival spends about the tokens that one of our reports does.
PASSAGES, REPORT_TOKENS, SECONDS = 5, 600, 1800
INSTRUCTION = (
    "Write a report of about 300 words that answers the question from the passages alone. Begin with the answer, use "
    "headings where they help, and end each sentence with its passages' numbers in brackets."
)


def in_one_prompt(questions: Sequence[str], profile: str) -> Iterator[str]:
    with Workstation(profile=profile, llm=True) as station:
        model, why_none = station.models.language_model()
        if model is None:
            sys.exit(why_none)
        for question in questions:
            passages = [hit.passage for hit in station.library.view().search(question, limit=PASSAGES)]
            context = "\n\n".join(f"[{n}] {one.in_context}" for n, one in enumerate(passages, 1))
            request = {
                "model": model.name,
                "system": INSTRUCTION,
                "prompt": f"Passages:\n{context}\n\nQuestion: {question}",
                "think": False,
                "keep_alive": KEEP_ALIVE,
                "options": ollama_options(station, model) | {"temperature": 0, "num_predict": REPORT_TOKENS},
            }
            chunks = model.api.stream("/api/generate", request, time.monotonic() + SECONDS)
            report = "".join(chunk.get("response", "") for chunk in chunks).strip()
            references = (f"- [{n}] {one.document.meta.title}" for n, one in enumerate(passages, 1))
            yield "\n".join((f"# {question}\n\n{report}\n\n## References\n", *references))


def runs_in(file: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ours", type=Path)
    parser.add_argument("out", type=Path)
    rival = parser.add_mutually_exclusive_group(required=True)
    rival.add_argument("--rival", type=Path)
    rival.add_argument("--profile")
    arguments = parser.parse_args()
    ours = runs_in(arguments.ours)
    if arguments.rival:
        theirs = [run["report"] for run in runs_in(arguments.rival)]
    else:
        theirs = list(in_one_prompt([run["question"] for run in ours], arguments.profile))
    key = ["AB"[n % 2] for n in range(len(ours))]
    random.shuffle(key)
    pages = []
    for n, (run, other, side) in enumerate(zip(ours, theirs, key, strict=True), 1):
        first, second = (run["report"], other) if side == "A" else (other, run["report"])
        pages += [f"===== Pair {n}, report A =====", first, f"===== Pair {n}, report B =====", second]
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "pairs.md").write_text("\n\n".join(pages), "utf-8")
    (arguments.out / "key.json").write_text(json.dumps(key), "utf-8")


if __name__ == "__main__":
    main()
