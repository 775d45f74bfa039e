"""Turns named measurements into a probability."""

import math
from collections.abc import Mapping

Features = dict[str, float]


def logit(weights: Mapping[str, float], features: Features) -> float:
    return weights["bias"] + sum(weight * features[name] for name, weight in weights.items() if name != "bias")


def probability(weights: Mapping[str, float], features: Features) -> float:
    return sigmoid(logit(weights, features))


def sigmoid(odds: float) -> float:
    return 1 / (1 + math.exp(-clamp(odds, -30, 30)))


def log_odds(chance: float) -> float:
    chance = clamp(chance, 1e-4, 1 - 1e-4)
    return math.log(chance / (1 - chance))


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))
