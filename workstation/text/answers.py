"""Whether two answers are the same, and whether a text has an answer's figures and names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product
from typing import Literal

from workstation.text.names import find_names, name_stems, names_in, names_within, same_name
from workstation.text.quantities import Quantity, find_quantities, same_amount
from workstation.text.times import Time, find_times, years_in
from workstation.text.words import STOP_WORDS, content_words, plain_words, stems_of, word_spans

# Two spellings of one name, such as "Mohammed" and "Muhammad", are at least this alike; two names rarely are.
SPELLING_LIKENESS = 0.84
# "Tom Reed and his family" is a name; "a teacher from Leeds" is a description.
NAME_SHARE = 0.4
# A model drops or respells a word here and there in what it copies.
COPIED_SHARE = 0.7

_HOW_MUCH = re.compile(r"(?i)\bhow (?:much|many)\b")


def same_answer(a: str, b: str) -> bool:
    """Whether two answers can both be true of one thing. The vaguer agrees with the more exact."""
    words_a, words_b = content_words(a), content_words(b)
    if plain_words(a) == plain_words(b) and not any(char.isdigit() for char in a):
        return True
    if (figures := _same_figures(a, b)) is not None:
        return figures
    if is_negated(a) != is_negated(b):
        return False
    if same_name(a, b) or (words_a and words_b and (set(words_a) <= set(words_b) or set(words_b) <= set(words_a))):
        return True
    return SequenceMatcher(None, " ".join(words_a) or a, " ".join(words_b) or b).ratio() >= SPELLING_LIKENESS


def _same_figures(a: str, b: str) -> bool | None:
    """None where dates and amounts do not settle it."""
    if names_within(a) and names_within(b) and not (is_figure(a) or is_figure(b)):
        numbers_a, numbers_b = (set(re.findall(r"\d+", text)) for text in (a, b))
        return False if numbers_a and numbers_b and not numbers_a & numbers_b else None
    amounts_a, amounts_b = find_quantities(a), find_quantities(b)
    if amounts_a and amounts_b:
        return any(same_amount(x, y) for x in amounts_a for y in amounts_b)
    times_a, times_b = find_times(a), find_times(b)
    if times_a and times_b:
        return any(x.agrees(y) for x in times_a for y in times_b)
    return None


def is_figure(answer: str) -> bool:
    """Whether the answer is an amount or a date, rather than a name or phrase that has one in it."""
    figures: list[Quantity | Time] = [*find_quantities(answer), *find_times(answer)]
    return any(
        not any(start <= figure.start < end for start, end in find_names(answer) if start < figure.start)
        and len(content_words(answer[: figure.start])) <= 1
        for figure in figures
    )


def has_figure(text: str) -> bool:
    return bool(find_quantities(text)) or any(map(str.isdigit, text))


def can_answer(question: str, answer: str) -> bool:
    """Whether it is the sort of thing that the question word asks for: "how many" a figure, and "who" none."""
    asking = " ".join(plain_words(question)[:2])
    # "Who decided how much I get?" asks for no figure.
    if _HOW_MUCH.search(question) and not asking.startswith(("who ", "why ")):
        return has_figure(answer)
    return not asking.startswith(("who ", "where ")) or bool(names_within(answer)) or not _is_bare_figure(answer)


def _is_bare_figure(answer: str) -> bool:
    figures: list[Quantity | Time] = [*find_quantities(answer), *find_times(answer)]
    return any(not content_words(answer[: one.start] + " " + answer[one.end :]) for one in figures)


def is_negated(text: str) -> bool:
    return bool(re.search(r"\b(?:no|not|cannot|never|without)\b|n['’]t\b", text.lower()))


def shape_of(answer: str) -> Literal["time", "amount", "name", "phrase"]:
    if is_figure(answer):
        return "time" if find_times(answer) else "amount"
    return "name" if sum(map(len, names_within(answer))) > NAME_SHARE * len(answer) else "phrase"


def among(amount: Quantity, others: Sequence[Quantity]) -> bool:
    return any(same_amount(amount, other) for other in others)


def figures_stand_in(sentence: str, source: str) -> bool:
    """Whether every amount and date of the sentence is in the source, and no more exact than it is there."""
    exact, times = [replace(amount, slack=0.0) for amount in find_quantities(source)], find_times(source)
    return all(among(amount, exact) for amount in find_quantities(sentence)) and all(
        any(time.agrees(other) and (other.day or not time.day) and (other.month or not time.month) for other in times)
        and (time.year is None or time.year in years_in(source))
        for time in find_times(sentence)
    )


def names_stand_in(sentence: str, source: str) -> bool:
    return all(name_stems(name) <= stems_of(source) for name in names_in(sentence))


def states(text: str, answer: str) -> bool:
    """Whether the text has this very answer, in any notation."""
    if is_figure(answer):
        return figures_stand_in(answer, text)
    return bool(stems_of(answer)) and stems_of(answer) <= stems_of(text)


def as_written(answer: str, text: str) -> str | None:
    """The stretch of the text that the answer was copied from, with its currency sign and its per cent."""
    if is_figure(answer) and _is_bare_figure(answer):
        for said, time in product(find_times(answer), find_times(text)):
            if said.day and (said.year, said.month, said.day) == (time.year, time.month, time.day):
                return text[time.start : time.end]
    wanted, words = plain_words(answer), word_spans(text)
    matcher = SequenceMatcher(None, wanted, [word for word, _, _ in words], autojunk=False)
    anchor = matcher.find_longest_match()
    blocks = [one for one in matcher.get_matching_blocks() if one.size and abs(one.b - one.a - anchor.b + anchor.a) < 4]
    # A stray "of" or "the" further on is no part of what was copied.
    blocks = [one for one in blocks if one == anchor or not set(wanted[one.a : one.a + one.size]) <= STOP_WORDS]
    if not blocks or sum(one.size for one in blocks) < COPIED_SHARE * len(wanted):
        return None
    start, end = words[blocks[0].b][1], words[blocks[-1].b + blocks[-1].size - 1][2]
    for amount in find_quantities(text):
        if amount.start < end and start < amount.end:
            start, end = min(start, amount.start), max(end, amount.end)
    # A path, an option or a hidden file's name begins with its mark.
    mark = re.search(r"(?<![\w./-])(?:~?/|--?|\.)$", text[max(start - 3, 0) : start])
    found = text[start - len(mark[0]) if mark else start : end]
    return found + ")" * (found.count("(") > found.count(")") and text[end : end + 1] == ")")
