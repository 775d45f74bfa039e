"""Fits the chance that an answer is right into `workstation/roles/sureness.toml`, and says how each label then fares.

    python benchmarks/fit_certainty.py SET… --signs signs.jsonl                 # the built-in roles
    python benchmarks/fit_certainty.py SET… --signs signs.jsonl --profile cpu   # then the prompted ones

The sets are those of `readers.py`. What is measured is added to the file of signs, and all of that file is fitted.
"""

import argparse
import json
import threading
from collections import defaultdict
from pathlib import Path

from calibration import is_right
from fit_sureness import Row, fit, write
from readers import Trial, trials

from workstation.api import Workstation
from workstation.evidence.certainty import label_of
from workstation.roles import rightness
from workstation.roles.built_in.kinds import kinds_of
from workstation.roles.prompted.calls import Caller
from workstation.roles.protocols import Form
from workstation.roles.sureness import sureness
from workstation.roles.team import team_for
from workstation.runs.budget import Budget, Limits
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox
from workstation.text.questions import parse_question

FORMS: dict[str, Form] = {"yes_no": "yes_no", "account": "account", "list": "list"}
# A few hundred answers do not bear a closer fit.
RIDGE = 0.003


def measured(trial: Trial, station: Workstation, prompted: bool) -> Row | None:
    """Nothing, if a run would not give the answer."""
    scorers, question, sentences = station.models.encoders, trial.question, trial.sentences
    form = FORMS.get(kinds_of(parse_question(question), scorers)[0], "fact")
    model = station.models.language_model()[0] if prompted else None
    caller = Caller(model, Budget(Limits(1, 3600, 100_000, 1, 1)), Journal(), Outbox(), threading.Event())
    team = team_for(scorers, caller)
    pick = team.judge.decide(question, sentences) if form == "yes_no" else team.reader.read(question, sentences, form)
    if not pick.ids or pick.sureness < station.settings.evidence.min_strength or pick.by_model != prompted:
        return None
    name, signs = rightness.measure(pick, form)
    answer = sentences[pick.ids[0]].text if "quoted" in signs else str(pick.answer)
    row = {"model": name, "case": trial.name, "label": is_right(answer, trial.answers), "signs": signs}
    return row | {"answers": trial.answers, "answer": answer}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--signs", type=Path, required=True)
    parser.add_argument("--profile", help="measure the prompted roles, with this profile's language model")
    parser.add_argument("--each", type=int, help="of each set, only so many open, unanswerable, yes and no cases")
    arguments = parser.parse_args()
    with Workstation(profile=arguments.profile) as station, arguments.signs.open("a", encoding="utf-8") as file:
        for trial in (one for given in arguments.sets for one in trials(given, station, arguments.each)):
            if row := measured(trial, station, bool(arguments.profile)):
                print(json.dumps(row), file=file, flush=True)
    by_model: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in map(json.loads, arguments.signs.read_text("utf-8").splitlines()):
        by_model[row["model"]][row["case"]] = row
    write({model: fit(list(rows.values()), None, ridge=RIDGE) for model, rows in by_model.items()})
    for model, rows in by_model.items():
        for label in ("high", "medium", "low"):
            right = [one["label"] for one in rows.values() if label_of(sureness(model, one["signs"])) == label]
            print(f"{model}, {label}: {sum(right)} of {len(right)} right")


if __name__ == "__main__":
    main()
