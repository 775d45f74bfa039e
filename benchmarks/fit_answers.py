"""Fits the weights that turn an answer's measurements into its strength, and prints them for `evidence/weights.py`.

    python benchmarks/fit_answers.py QUESTIONS[=WEIGHT] ...

Each file is in the format of `workstation eval`, with `in` naming the documents of each question, and with
unanswerable questions among them. A file's weight is how much each of its questions counts. Run it again after
changing the reader, the reranker or the entailment model.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from workstation.api import Workstation
from workstation.api.evaluation import Case, answer_f1, read_cases
from workstation.evidence import weights
from workstation.evidence.answers import same_answer
from workstation.evidence.odds import Features
from workstation.evidence.reading import candidates

PASSAGES = 8
# Each weight is pulled towards its present value, so that a measurement which is rare in the data keeps its meaning.
PULL = 1.5


@dataclass(frozen=True)
class Example:
    case: str
    features: Features
    right: bool
    weight: float


def examples(workstation: Workstation, case: Case, weight: float) -> Iterator[Example]:
    view = workstation.library.view(within=case.within)
    passages = [hit.passage for hit in workstation.search(case.question, within=case.within, limit=PASSAGES)]
    for one in candidates(case.question, passages, workstation.models.encoders, text_of=lambda d: view.text(d.id)):
        right = answer_f1(one.answer, case.answers) >= 0.5 or any(same_answer(one.answer, a) for a in case.answers)
        yield Example(case.id, one.features, right, weight)


def fit(data: Sequence[Example], present: Mapping[str, float]) -> dict[str, float]:
    """Logistic regression in which no weight changes its sign."""
    if not data:
        return dict(present)
    start = np.array(list(present.values()))
    rows = np.array([[(one.features | {"bias": 1.0})[name] for name in present] for one in data])
    signs = np.array([1.0 if one.right else -1.0 for one in data])
    counts = np.array([one.weight for one in data])

    def loss(values: np.ndarray) -> float:
        return float(counts @ np.logaddexp(0, -signs * (rows @ values)) + PULL / 2 * np.sum((values - start) ** 2))

    bounds = [(None, None) if name == "bias" else (0, None) if w >= 0 else (None, 0) for name, w in present.items()]
    return dict(zip(present, (round(float(w), 2) for w in minimize(loss, start, bounds=bounds).x), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    data: list[Example] = []
    with Workstation(llm=False) as workstation:
        for file, _, weight in (argument.partition("=") for argument in parser.parse_args().files):
            data += [one for case in read_cases(file) for one in examples(workstation, case, float(weight or 1))]
    for name in ("PROSE", "PROSE_TESTED", "CELL", "CELL_TESTED"):
        present = getattr(weights, name)
        fitting = [one for one in data if ("row" in one.features) == ("row" in present)]
        fitting = [one for one in fitting if "entailed" in one.features or "entailed" not in present]
        print(f"{name} = {fit(fitting, present)}  # {len(fitting)} answers")


if __name__ == "__main__":
    main()
