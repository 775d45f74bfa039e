"""What a look-up costs without a language model, against another checkout of the workstation.

    python benchmarks/cost.py FOLDER QUESTIONS OTHER_CHECKOUT [--limit N]

QUESTIONS is in the format of `workstation eval`. Each checkout indexes the folder in a home of its own, and then
answers all the questions in one process. The time is that of the runs, without loading and indexing.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from processes import measure

from workstation.api.evaluation import read_cases

HERE = Path(__file__).resolve().parent.parent
MAIN = "import sys; sys.path.insert(0, sys.argv.pop(1)); from workstation.cli.main import main; main()"


def cost(checkout: Path, folder: Path, questions: list[str]) -> tuple[float, float]:
    """The seconds of a run, and the peak megabytes."""
    command = (sys.executable, "-c", MAIN, checkout)
    with tempfile.TemporaryDirectory() as name:
        home, rows = Path(name), ({"id": str(n), "question": text} for n, text in enumerate(questions))
        (batch := home / "batch.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        measure(*command, "add", folder, home=home, memory=False)
        asked = measure(*command, "ask", "--no-llm", "--json", "--batch", batch, home=home)
    return fmean(json.loads(line)["usage"]["seconds"] for line in asked.output.splitlines()), asked.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("folder", "questions", "other"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--limit", type=int, default=30)
    arguments = parser.parse_args()
    questions = [case.question for case in read_cases(arguments.questions)][: arguments.limit]
    other, own = (cost(one.resolve(), arguments.folder, questions) for one in (arguments.other, HERE))
    print(f"the other: {other[0]:.2f} s a question, {other[1]:,.0f} MB")
    print(f"this one:  {own[0]:.2f} s a question, {own[1]:,.0f} MB: {own[0] / other[0]:.2f} times as long")


if __name__ == "__main__":
    main()
