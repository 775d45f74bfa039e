"""Turns what a Reader or a Judge measures into the chance that the sentences do answer the question."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from workstation.core.scorers import Scorers
from workstation.text.sentences import Sentence

Signs = dict[str, float]

# In words.
A_SITUATION = 25


def sureness(model: str, signs: Mapping[str, float]) -> float:
    """A logistic model of `sureness.toml`, which `benchmarks/fit_sureness.py` writes."""
    own = weights()[model]
    return logistic(own["bias"] + sum(own.get(name, 0) * value for name, value in signs.items()))


def closeness(question: str, sentence: Sentence, scorers: Scorers) -> Signs:
    """How near the picked sentence is to the question, in meaning and in wording."""
    cosine = float(scorers.embed([sentence.in_context])[0] @ scorers.embed([question], query=True)[0])
    relevance = scorers.rerank(question, [sentence.in_context])[0] / 10
    # A person who tells their situation gives the embedder much to go by, and the readers much to stumble on.
    told = float(len(question.split()) > A_SITUATION)
    return {"cosine": cosine, "relevance": relevance, "told": told, "told_cosine": told * 4 * (cosine - 0.5)}


def literal(near: Signs) -> float:
    """A question in the text's own words, as the reranker tells them, may only seem to be answered."""
    return logistic(5 * near["relevance"])


def second_opinion(chance: float) -> float:
    """A built-in role's sureness, as a sign for a prompted one."""
    return log_odds(chance) / 5


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-clamp(log_odds, -30, 30)))


def log_odds(chance: float) -> float:
    chance = clamp(chance, 1e-4, 1 - 1e-4)
    return math.log(chance / (1 - chance))


def clamp(value: float, least: float, most: float) -> float:
    return max(least, min(value, most))


@cache
def weights() -> dict[str, dict[str, float]]:
    return tomllib.loads(files(__package__).joinpath("sureness.toml").read_text("utf-8"))
