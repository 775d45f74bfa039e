"""Fits how sure the Readers and the Judges are, and writes `workstation/roles/sureness.toml`.

    python benchmarks/fit_sureness.py SET… --signs signs.jsonl                 # the built-in roles
    python benchmarks/fit_sureness.py SET… --signs signs.jsonl --profile cpu   # the prompted ones

The sets are those of `readers.py`. What is measured is added to the file of signs, and all of that file is fitted.
"""

import argparse
import json
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from readers import Trial, is_right, trials

from workstation.api import Workstation
from workstation.roles import sureness
from workstation.roles.built_in.judge import BuiltInJudge
from workstation.roles.built_in.kinds import kinds_of
from workstation.roles.built_in.reader import BuiltInReader
from workstation.roles.prompted.calls import Caller
from workstation.roles.prompted.judge import PromptedJudge
from workstation.roles.prompted.reader import PromptedReader
from workstation.roles.protocols import Form
from workstation.runs.budget import Budget, Limits
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox
from workstation.text.questions import parse_question

Row = dict[str, Any]
RIDGE = 0.002


def measured(trial: Trial, station: Workstation, prompted: bool) -> Iterator[tuple[str, sureness.Signs, str | None]]:
    scorers, question, sentences = station.models.encoders, trial.question, trial.sentences
    kind = kinds_of(parse_question(question), scorers)[0]
    form: Form = "account" if kind == "account" else "list" if kind == "list" else "fact"
    reader, judge = BuiltInReader(scorers), BuiltInJudge(scorers)
    if prompted:
        budget = Budget(Limits(1, 3600, 100_000, 1, 1))
        caller = Caller(station.models.language_model()[0], budget, Journal(), Outbox(), threading.Event())
        if kind == "yes_no":
            yield "model_closed", PromptedJudge(caller, judge, scorers).measure(question, sentences) or {}, None
        elif found := PromptedReader(caller, reader, scorers).measure(question, sentences, form):
            yield "model", found[1], found[0].answer
    elif kind == "yes_no":
        model, signs = judge.measure(question, sentences)
        yield model, signs, None
        yield "entailment", {name: signs[name] for name in signs.keys() - {"lead", "firm"}}, None
    else:
        model, pick, signs = reader.measure(question, sentences, form)
        yield model, signs, pick.answer
        pick, signs = reader.by_span(question, sentences)
        yield "span", signs, pick.answer


def fit(rows: list[Row], labels: list[bool]) -> dict[str, float]:
    """Logistic regression, in which each set counts alike, and within it each outcome."""
    names = sorted({name for row in rows for name in row["signs"]})
    x = np.array([[1.0, *(row["signs"].get(name, 0) for name in names)] for row in rows])
    groups = [(row["case"].split("/")[0], label) for row, label in zip(rows, labels, strict=True)]
    share = np.array([Counter(groups)[group] ** -0.5 for group in groups])
    y, weights = np.array(labels, dtype=float), np.zeros(len(names) + 1)
    share = np.where(y, share / share[y == 1].sum(), share / share[y == 0].sum()) / 2
    for _ in range(50):
        chance = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (share * (chance - y)) + RIDGE * weights
        weights -= np.linalg.solve((x.T * share * chance * (1 - chance)) @ x + RIDGE * np.eye(len(weights)), slope)
    return dict(zip(["bias", *names], weights.round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--signs", type=Path, required=True)
    parser.add_argument("--profile", help="measure the prompted roles, with this profile's language model")
    parser.add_argument("--each", type=int, help="of each set, only so many open, unanswerable, yes and no cases")
    arguments = parser.parse_args()
    with Workstation(profile=arguments.profile) as station, arguments.signs.open("a", encoding="utf-8") as file:
        for trial in (one for given in arguments.sets for one in trials(given, station, arguments.each)):
            for model, signs, answer in measured(trial, station, bool(arguments.profile)):
                row = {"model": model, "case": trial.name, "answers": trial.answers, "answer": answer, "signs": signs}
                row |= {"kind": trial.kind, "right": is_right(answer or "", trial.answers or ["?"])}
                print(json.dumps(row), file=file, flush=True)
    by_model: dict[str, list[Row]] = defaultdict(list)
    lines = arguments.signs.read_text("utf-8").splitlines()
    for row in {(one["model"], one["case"]): one for one in map(json.loads, lines)}.values():
        by_model[row["model"]] += [row] if row["signs"] else []
    fitted = dict(sureness.weights())
    for model, rows in by_model.items():
        fitted[model] = fit(rows, [row["kind"] != "absent" for row in rows])
        if "closed" in model or model == "entailment":
            closed = [row for row in rows if row["kind"] == "closed"]
            fitted[f"{model}_yes"] = fit(closed, [row["answers"][0] == "yes" for row in closed])
    tables = ("\n".join([f"[{name}]", *(f"{k} = {v}" for k, v in table.items())]) for name, table in fitted.items())
    text = "\n\n".join(("# Written by benchmarks/fit_sureness.py.", *tables)) + "\n"
    Path(sureness.__file__).with_suffix(".toml").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
