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
from workstation.roles.built_in.judge import SIGNS_OF_YES, BuiltInJudge
from workstation.roles.built_in.kinds import kinds_of
from workstation.roles.built_in.reader import BuiltInReader
from workstation.roles.prompted.calls import Caller
from workstation.roles.prompted.judge import PromptedJudge
from workstation.roles.prompted.reader import PromptedReader
from workstation.roles.protocols import Form, Pick
from workstation.runs.budget import Budget, Limits
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox
from workstation.text.questions import parse_question
from workstation.text.sentences import set_out

Row = dict[str, Any]
RIDGE = 0.001
# In words.
SHORT = 3
# What an answer to a question that has none costs, beside a "not found" for one that has. With these, about 85% of the
# answerable tuning questions pass.
GUESS_COST = {"generator": 1.2, "span": 1.2, "closed": 0.8, "entailment": 0.8, "model": 0.6, "model_closed": 3}
# More of these cannot make an answer less likely. A fit that says so has only learnt which set a case is from.
NEVER_AGAINST = {"cosine", "told_cosine", "relevance", "margin", "agrees", "built_in", "sure", "fluent", "firm"}


def measured(trial: Trial, station: Workstation, prompted: bool) -> Iterator[tuple[str, sureness.Signs, Pick]]:
    scorers, question, sentences = station.models.encoders, trial.question, trial.sentences
    kind = kinds_of(parse_question(question), scorers)[0]
    form: Form = "account" if kind == "account" else "list" if kind == "list" else "fact"
    reader, judge = BuiltInReader(scorers), BuiltInJudge(scorers)
    model = station.models.language_model()[0] if prompted else None
    caller = Caller(model, Budget(Limits(1, 3600, 100_000, 1, 1)), Journal(), Outbox(), threading.Event())
    if prompted and kind == "yes_no":
        by_model, (yes, settled) = PromptedJudge(caller, judge, scorers), judge.weigh(question, sentences) or (0.5, 0.5)
        yield "model_closed", by_model.measure(question, sentences, settled), Pick()
        if trial.kind == "closed":
            yield "model_closed_yes", by_model.verdict(question, sentences, yes)[1], Pick()
    elif prompted:
        reading, own = PromptedReader(caller, reader, scorers), reader.read(question, sentences, form)
        signs = reading.measure(question, sentences, own)
        yield "model", signs, reading.answer(question, sentences, form, own) if trial.answers else Pick()
    elif kind == "yes_no":
        name, signs = judge.measure(question, sentences)
        for one in {name, "entailment"}:
            own_signs = {key: value for key, value in signs.items() if key != "lead" or one == "closed"}
            yield one, {key: value for key, value in own_signs.items() if key not in SIGNS_OF_YES}, Pick()
            if trial.kind == "closed":
                yield (
                    f"{one}_yes",
                    {key: value for key, value in own_signs.items() if key in (*SIGNS_OF_YES, "told")},
                    Pick(),
                )
    else:
        name, pick, signs = reader.measure(question, sentences, form)
        yield name, signs, pick
        pick, signs = reader.by_span(question, sentences)
        yield "span", signs, pick


def label(model: str, trial: Trial, pick: Pick) -> bool:
    """A short answer that is not in the picked sentence counts as no answer. A long one may be worded otherwise."""
    if model.endswith("_yes"):
        return trial.answers[0] == "yes"
    if trial.kind != "open" or not pick.ids or len(trial.answers[0].split()) > SHORT:
        return trial.kind != "absent"
    return is_right(set_out([trial.sentences[pick.ids[0]]]), trial.answers)


def fit(
    rows: list[Row], against: float | None, left_out: frozenset[str] = frozenset(), ridge: float = RIDGE
) -> dict[str, float]:
    """Logistic regression, in which a large set counts for little more than a small one.

    `against` is what the false rows weigh together, beside the true. Without it they weigh as many as they are.
    """
    names = sorted({name for row in rows for name in row["signs"]} - left_out)
    x = np.array([[1.0, *(row["signs"].get(name, 0) for name in names)] for row in rows])
    groups = [(row["case"].split("/")[0], against and row["label"]) for row in rows]
    share = np.array([Counter(groups)[group] ** -0.5 for group in groups])
    y, weights = np.array([row["label"] for row in rows], dtype=float), np.zeros(len(names) + 1)
    share /= share.sum()
    if against:
        share = np.where(y, share / share[y == 1].sum(), against * share / share[y == 0].sum()) / 2
    for _ in range(50):
        chance = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (share * (chance - y)) + ridge * weights
        weights -= np.linalg.solve((x.T * share * chance * (1 - chance)) @ x + ridge * np.eye(len(weights)), slope)
    fitted = dict(zip(["bias", *names], weights.round(2).tolist(), strict=True))
    perverse = [name for name in names if name in NEVER_AGAINST and fitted[name] < 0]
    return fit(rows, against, left_out | {min(perverse, key=fitted.__getitem__)}, ridge) if perverse else fitted


def write(models: dict[str, dict[str, float]]) -> None:
    """The file's other models stay as they are."""
    fitted = sureness.weights() | models
    tables = ("\n".join([f"[{name}]", *(f"{k} = {v}" for k, v in table.items())]) for name, table in fitted.items())
    path = Path(sureness.__file__).with_suffix(".toml")
    comment = path.read_text("utf-8").partition("\n\n")[0]
    path.write_text("\n\n".join((comment, *tables)) + "\n", "utf-8")
    sureness.weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--signs", type=Path, required=True)
    parser.add_argument("--profile", help="measure the prompted roles, with this profile's language model")
    parser.add_argument("--each", type=int, help="of each set, only so many open, unanswerable, yes and no cases")
    arguments = parser.parse_args()
    with Workstation(profile=arguments.profile) as station, arguments.signs.open("a", encoding="utf-8") as file:
        for trial in (one for given in arguments.sets for one in trials(given, station, arguments.each)):
            for model, signs, pick in measured(trial, station, bool(arguments.profile)):
                row = {"model": model, "case": trial.name, "label": label(model, trial, pick), "signs": signs}
                row |= {"answers": trial.answers, "answer": pick.answer}
                print(json.dumps(row), file=file, flush=True)
    by_model: dict[str, list[Row]] = defaultdict(list)
    lines = arguments.signs.read_text("utf-8").splitlines()
    for row in {(one["model"], one["case"]): one for one in map(json.loads, lines)}.values():
        by_model[row["model"]] += [row] if row["signs"] else []
    write({model: fit(rows, GUESS_COST.get(model, 1)) for model, rows in by_model.items()})


if __name__ == "__main__":
    main()
