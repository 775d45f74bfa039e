"""How often each certainty label is right.

    python benchmarks/calibration.py QUESTIONS ... [--claims FILE] [--profile cpu]

QUESTIONS are in the format of `workstation eval`. An answer is right if it has an expected one in it, or an F1 of 0.5.
The claims are JSON Lines of {"claim", "verdict", "in"?}.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workstation.api import Workstation
from workstation.api.evaluation import answer_f1, evaluate, read_cases
from workstation.core.claims import CERTAINTY_VALUE
from workstation.text.words import plain_words


def is_right(answer: str, expected: Sequence[str]) -> bool:
    said = f" {' '.join(plain_words(answer))} "
    return any(f" {' '.join(plain_words(one))} " in said for one in expected) or answer_f1(answer, expected) >= 0.5


def answers(workstation: Workstation, file: str) -> Iterator[tuple[str, bool]]:
    for result in evaluate(workstation, read_cases(file), single_search=False):
        answer, expected = result.run.answer, result.case.answers
        if answer and result.run.claims and (expected or not result.case.answerable):
            yield result.run.claims[0].certainty, is_right(answer, expected)


def verdicts(workstation: Workstation, file: str) -> Iterator[tuple[str, bool]]:
    for row in map(json.loads, Path(file).read_text("utf-8").splitlines()):
        check = workstation.check(row["claim"], within=row.get("in"))
        if check.certainty:
            yield check.certainty, check.verdict == row["verdict"]


def show(file: str, outcomes: Iterable[tuple[str, bool]]) -> None:
    by_label: dict[str, list[bool]] = defaultdict(list)
    for label, right in outcomes:
        by_label[label].append(right)
    cells = (f"{label} {sum(by_label[label])}/{len(by_label[label])}" for label in CERTAINTY_VALUE)
    print(f"{Path(file).stem:28}" + "".join(f"{cell:18}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", nargs="*")
    parser.add_argument("--claims")
    parser.add_argument("--profile", help="with this profile's language model")
    arguments = parser.parse_args()
    with Workstation(profile=arguments.profile, llm=bool(arguments.profile)) as workstation:
        for file in arguments.questions:
            show(file, answers(workstation, file))
        if arguments.claims:
            show(arguments.claims, verdicts(workstation, arguments.claims))


if __name__ == "__main__":
    main()
