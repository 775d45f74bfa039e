"""Finds the sentences that a written one was made from, where the Writer has not named them."""

import re
from collections.abc import Sequence

from workstation.core.scorers import Scorers
from workstation.evidence.verifying import FIRMLY, NEARLY_ALL, premise_of
from workstation.text.answers import figures_stand_in
from workstation.text.instructions import is_instruction
from workstation.text.sentences import Sentence
from workstation.text.words import echoed, stems_of

# With a smaller share of its words in any one sentence, or with fewer of them, it is the Writer's own.
TRACED, FEWEST_SHARED = 0.5, 4
# An item of a list has at least this share of its words in one sentence.
AN_ITEM = 0.75

_A_LIST = re.compile(r".+\b(?:includes?|including|such as|by|through) ([^,]+, .+, and .+)\.")
_BETWEEN_ITEMS = re.compile(r", (?:and )?(?![^(]*\))")


def origin_of(text: str, sentences: Sequence[Sentence]) -> Sentence | None:
    words = stems_of(text)
    origin = max(sentences, key=lambda one: (len(words & stems_of(one.text)), len(words & stems_of(one.in_context))))
    is_traced = echoed(text, origin.in_context) >= TRACED and len(words & stems_of(origin.text)) >= FEWEST_SHARED
    return origin if is_traced else None


def with_its_complement(text: str, origin: Sentence, sentences: Sequence[Sentence], scorers: Scorers) -> list[Sentence]:
    """Two sentences of one passage that together hold nearly all of it. Empty if there are none.

    Entailment passes a false link between any two facts, so sentences that stand further apart are never joined.
    """
    lacking = stems_of(text) - stems_of(origin.in_context)
    near = [one for one in sentences if one.passage.id == origin.passage.id and len(lacking & stems_of(one.text)) > 1]
    if not near:
        return []
    pair = [origin, max(near, key=lambda one: len(lacking & stems_of(one.text)))]
    premise = premise_of(pair)
    return (
        pair if echoed(text, premise) >= NEARLY_ALL and scorers.entail([(premise, text)])[0].entails >= FIRMLY else []
    )


def items_in(text: str, sentences: Sequence[Sentence]) -> dict[str, Sentence]:
    """Of a sentence that lists several things, those that a source names, each with that source's sentence."""
    if not (found := _A_LIST.fullmatch(text)) or is_instruction(text):
        return {}
    named = {}
    for item in filter(stems_of, _BETWEEN_ITEMS.split(found[1])):
        origin = max(sentences, key=lambda one: (echoed(item, one.text), echoed(text, one.in_context)))
        if echoed(item, origin.text) >= AN_ITEM and figures_stand_in(item, origin.text):
            named[item] = origin
    return named if len(named) > 1 else {}
