"""Tells how far a sentence says that a matter has come, from the entailment model's reading and from its words."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import cast

from workstation.core.scorers import Scorers
from workstation.roles.protocols import Stage
from workstation.roles.sureness import Signs, log_odds
from workstation.text.words import plain_words, stem

READINGS = {
    "proposal": "This is a suggestion.",
    "decision": "A decision was made.",
    "reversal": "Something was cancelled.",
    "action": "Someone has a task to do.",
    "open": "The matter is not settled yet.",
}
# Against a word, which counts as 1.
A_READING = 0.3
# A sentence is better left unmarked than marked wrongly.
LEAST_CHANCE = 0.55

Weights = Mapping[str, Mapping[str, float]]


def stage_of(sentence: str, scorers: Scorers) -> Stage:
    return likeliest(signs_of(sentence, scorers), _weights())


def signs_of(sentence: str, scorers: Scorers) -> Signs:
    stems = [stem(word) for word in plain_words(sentence)]
    signs = dict.fromkeys((*stems, *map(" ".join, pairwise(("^", *stems)))), 1.0)
    for name, read in zip(READINGS, scorers.entail([(sentence, one) for one in READINGS.values()]), strict=True):
        signs |= {f"+{name}": A_READING * log_odds(read.entails), f"-{name}": A_READING * log_odds(read.contradicts)}
    return signs | {"+": 1.0}


def likeliest(signs: Signs, weights: Weights) -> Stage:
    odds = {stage: math.exp(sum(own.get(name, 0) * signs[name] for name in signs)) for stage, own in weights.items()}
    best = max(odds, key=odds.__getitem__)
    return cast(Stage, best) if odds[best] >= LEAST_CHANCE * sum(odds.values()) else "fact"


@cache
def _weights() -> Weights:
    """`benchmarks/fit_stages.py` writes them."""
    return tomllib.loads(files(__package__).joinpath("stages.toml").read_text("utf-8"))
