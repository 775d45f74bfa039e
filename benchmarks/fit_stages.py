"""Fits `roles/built_in/stages.toml` on `stages/examples.toml`, and scores each fifth with that held out.

python benchmarks/fit_stages.py
"""

import json
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workstation.api import Workstation
from workstation.roles.built_in import stages
from workstation.roles.sureness import Signs

EXAMPLES = Path(__file__).parent / "stages" / "examples.toml"
NAMES = ("Ann", "Omar", "Lena Voight", "Kit")
ROUNDS, STEP, RIDGE = 1500, 0.7, 0.001
# A word that weighs less than this is left out of the file.
SLIGHT = 0.08


def fit(rows: Sequence[tuple[Signs, str]]) -> dict[str, dict[str, float]]:
    kinds, names = list(dict.fromkeys(kind for _, kind in rows)), sorted({name for signs, _ in rows for name in signs})
    values = np.array([[signs.get(name, 0) for name in names] for signs, _ in rows])
    labels = np.array([[kind == one for one in kinds] for _, kind in rows], dtype=float)
    # A word counts as far as it keeps to one stage. That a word is missing says little about a plain fact.
    seen = values.T @ labels
    purity = np.delete(seen, kinds.index("fact"), axis=1).max(axis=1) / (seen.sum(axis=1) + 0.5)
    scale = np.where([name[0] in "+-" for name in names], 1, purity)
    values, weights = values * scale, np.zeros((len(names), len(kinds)))
    for _ in range(ROUNDS):
        odds = np.exp(values @ weights)
        weights -= STEP * (values.T @ (odds / odds.sum(axis=1, keepdims=True) - labels) / len(rows) + RIDGE * weights)
    columns = zip(kinds, (weights * scale[:, None]).T, strict=True)
    return {
        kind: {name: round(float(one), 2) for name, one in zip(names, own, strict=True) if abs(one) >= SLIGHT}
        for kind, own in columns
    }


def main() -> None:
    examples = tomllib.loads(EXAMPLES.read_text("utf-8"))
    texts = [(text, kind) for kind, lines in examples.items() for text in lines.strip().splitlines()]
    with Workstation(llm=False) as workstation:
        scorers = workstation.models.encoders
        named = ((text.replace("X", NAMES[n % len(NAMES)]), kind) for n, (text, kind) in enumerate(texts))
        rows = [(stages.signs_of(text, scorers), kind) for text, kind in named]
    told: Counter[str] = Counter()
    for fifth in range(5):
        weights = fit([row for n, row in enumerate(rows) if n % 5 != fifth])
        said = ((stages.likeliest(signs, weights), kind) for signs, kind in rows[fifth::5])
        told.update("right" if one == kind else "left unmarked" if one == "fact" else "wrong" for one, kind in said)
    print(dict(told))
    lines = ["# Written by benchmarks/fit_stages.py. A name with + or - is a reading of the entailment model's."]
    for kind, own in fit(rows).items():
        lines.append(f"{kind} = {{ {', '.join(f'{json.dumps(name)} = {weight}' for name, weight in own.items())} }}")
    Path(stages.__file__).with_suffix(".toml").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
