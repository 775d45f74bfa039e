"""Fits the Judges' verdicts on claims into `workstation/roles/sureness.toml`, and says how often they are right.

    python benchmarks/fit_verdicts.py CLAIMS=FOLDER… --signs signs.jsonl                 # the built-in Judge
    python benchmarks/fit_verdicts.py CLAIMS=FOLDER… --signs signs.jsonl --profile cpu   # then the prompted one

CLAIMS is JSON Lines of {"claim", "in", "verdict"}, where `in` is a file of FOLDER. A row with "support" in the place
of a verdict says only whether the claim is "supported". What is measured is added to the file of signs.
"""

import argparse
import json
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fit_sureness import Row, fit, write

from workstation.api import Workstation
from workstation.core.documents import Hit
from workstation.evidence.certainty import HIGH_CHANCE, MEDIUM_CHANCE
from workstation.evidence.grounds import grounds_for
from workstation.research.checking import SEARCHED
from workstation.research.narrowing import rank
from workstation.roles import sureness
from workstation.roles.built_in.claims import BY_GENERATOR, signs_of
from workstation.roles.built_in.judge import BuiltInJudge
from workstation.roles.prompted.calls import Caller
from workstation.roles.prompted.judge import PromptedJudge
from workstation.runs.budget import Budget, Limits
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox

# What the other claims weigh together, beside those with the verdict. A false "supported" is the worst mistake.
AGAINST = {"supports": 1.5, "contradicts": 2.0}
# On a few hundred claims these signs get weights that point the wrong way.
LEFT_OUT = {"model_supports": frozenset({"contradicts", "false"}), "model_contradicts": frozenset({"supports"})}
VERDICTS = {"supports": "supported", "contradicts": "contradicted"}


def cases_of(file: Path, each: int | None) -> Iterator[dict[str, Any]]:
    seen = Counter[str]()
    for case in map(json.loads, file.read_text("utf-8").splitlines()):
        case.setdefault("verdict", "supported" if case.get("support") == "supported" else None)
        seen[case["verdict"]] += 1
        if each is None or seen[case["verdict"]] <= each:
            yield case


def measured(claim: str, within: Path, station: Workstation, prompted: bool) -> sureness.Signs:
    scorers, view = station.models.encoders, station.library.view(within=within)
    found = [hit.passage for hit in view.search(claim, limit=SEARCHED)]
    hits = list(map(Hit, found, scorers.rerank(claim, [one.in_context for one in found])))
    ranked = [(one.sentence, one.merit) for one in rank(claim, hits, scorers, view.passages)]
    sentences, judge = grounds_for(claim, ranked, scorers), BuiltInJudge(scorers)
    if not prompted:
        return signs_of(claim, sentences, scorers)
    budget = Budget(Limits(1, 3600, 100_000, 1, 1))
    caller = Caller(station.models.language_model()[0], budget, Journal(), Outbox(), threading.Event())
    return PromptedJudge(caller, judge, scorers).signs_of(claim, sentences, judge.chances(claim, sentences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="CLAIMS=FOLDER")
    parser.add_argument("--signs", type=Path, required=True)
    parser.add_argument("--profile", help="measure the prompted Judge, with this profile's language model")
    parser.add_argument("--each", type=int, help="of each set, only so many claims of each verdict")
    arguments = parser.parse_args()
    prefix = "model_" * bool(arguments.profile)
    with Workstation(profile=arguments.profile) as station, arguments.signs.open("a", encoding="utf-8") as file:
        for claims, folder in (map(Path, given.split("=")) for given in arguments.sets):
            for case in cases_of(claims, arguments.each):
                signs = measured(case["claim"], folder / case["in"], station, bool(prefix))
                name = f"{claims.parent.name}-{claims.stem}/{case['in']}/{case['claim']}"
                row = {"judge": prefix, "case": name, "verdict": case["verdict"], "signs": signs}
                print(json.dumps(row), file=file, flush=True)
    lines = map(json.loads, arguments.signs.read_text("utf-8").splitlines())
    found = {one["case"]: one for one in lines if one["judge"] == prefix and one["signs"]}.values()
    for stance, verdict in VERDICTS.items():
        known = (one for one in found if one["verdict"] or stance == "supports")
        rows: list[Row] = [one | {"label": one["verdict"] == verdict} for one in known]
        write({prefix + stance: fit(rows, AGAINST[stance], LEFT_OUT.get(prefix + stance, frozenset()))})
        if not prefix:
            write({f"entailment_{stance}": fit(rows, AGAINST[stance], BY_GENERATOR)})
        for least in (HIGH_CHANCE, MEDIUM_CHANCE):
            right = [one["label"] for one in rows if sureness.sureness(prefix + stance, one["signs"]) >= least]
            print(f"{verdict}, from {least}: {sum(right)} of {len(right)} right")


if __name__ == "__main__":
    main()
