"""Picks the sentences against which a statement is checked. They may lie far apart, each with a part of it."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from workstation.core.scorers import Scorers
from workstation.roles.coverage import matches
from workstation.text.sentences import Sentence
from workstation.text.words import STOP_WORDS, plain_words, stem, stems_of

# The entailment model's time grows with these words, and past them its verdicts get no better.
WORDS = 180
MOST_SENTENCES = 5
# What a sentence gains for having all of the statement's words, and for having all that those before it lack.
COVERS, ADDS = 0.6, 0.6

Merited = tuple[Sentence, float]
"""A sentence, and its merit in the narrowing."""


def rarities(statement: str, sentences: Sequence[Sentence]) -> dict[str, float]:
    """Every clause of a contract has the parties' names. It is the other words that tell which clause is meant."""
    spread = Counter(word for one in sentences for word in stems_of(one.text))
    words = (word for word in plain_words(statement) if word not in STOP_WORDS)
    return {word: math.log((len(sentences) + 2) / (spread[stem(word)] + 1)) for word in words}


def grounds_for(statement: str, ranked: Sequence[Merited], scorers: Scorers) -> list[Sentence]:
    """The most telling first."""
    sentences = [sentence for sentence, _ in ranked]
    rarity = rarities(statement, sentences)
    weights = np.array(list(rarity.values())) / (sum(rarity.values()) or 1)
    has = matches(list(rarity), [one.with_lead_in for one in sentences], scorers)
    merits = np.array([merit for _, merit in ranked]) + COVERS * has @ weights
    chosen: list[Sentence] = []
    found, words = np.zeros(len(weights)), WORDS
    while len(chosen) < MOST_SENTENCES and np.isfinite(merits).any():
        best = int((merits + ADDS * np.maximum(has - found, 0) @ weights).argmax())
        merits[best] = -np.inf
        if chosen and sentences[best].words > words:
            break
        if all(sentences[best].text != one.text for one in chosen):
            chosen.append(sentences[best])
            found, words = np.maximum(found, has[best]), words - sentences[best].words
    return chosen
