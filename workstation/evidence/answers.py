"""What kind of answer a question wants, and whether two answers are the same."""

import re
from difflib import SequenceMatcher
from typing import Literal

from workstation.evidence.names import find_names, same_name
from workstation.evidence.quantities import CURRENCIES, Quantity, dimension_of, find_quantities, same_amount
from workstation.evidence.times import MONTHS, WEEKDAYS, Time, find_times
from workstation.evidence.words import content_words, fold, plain_words

Kind = Literal["person", "firm", "place", "date", "duration", "money", "number", "reason", "yes_no", "thing"]
AMOUNTS: frozenset[Kind] = frozenset({"duration", "money", "number"})
NAMED: frozenset[Kind] = frozenset({"person", "firm", "place"})

# Two spellings of one name, such as "Mohammed" and "Muhammad", are at least this alike; two names rarely are.
SPELLING_LIKENESS = 0.84

_HEADS: dict[Kind, str] = {
    "date": "date year month day deadline birthday century decade birthdate",
    "duration": "duration",
    "money": "price cost fee salary budget revenue profit income wage rent premium expenditure capex earnings sales "
    "allowance bonus commission compensation deposit dividend excess fare fine grant payment subscription",
    "number": "number percentage percent proportion amount total count population rate ratio limit age size height "
    "length weight capacity temperature speed distance area volume headcount margin quantity extension threshold",
    "person": "person actor actress author director singer writer founder manager president chairman chair ceo",
    "firm": "company firm supplier vendor contractor customer client charity bank insurer manufacturer agency haulier "
    "organisation organization competitor",
    "place": "place town city country county state region village location address province continent birthplace",
    "reason": "reason cause purpose",
}
_HEAD_KIND = {word: kind for kind, words in _HEADS.items() for word in words.split()}
_WH = re.compile(r"\b(how \w+|what|which|whom?|whose|when|where|why)\b")
_BEFORE_ASKING = re.compile(r"\W*(?:(?:in|on|at|to|by|for|from|with|within|of|up|under|and|during|after)\W+)*")
_ENDS_PHRASE = re.compile(
    r"\b(?:of|for|in|on|at|to|by|from|with|under|that|which|who|when|where|do|does|did|is|are|was|were|has|have|had"
    r"|can|could|may|must|shall|should|will|would|during|after|before|per)\b|[?,:;(]"
)
_VERB_AFTER_NOUN = re.compile(
    r"(\s*(?:[\w-]+ ){1,3}?)(?:[a-z]{2,}[^e\W]ed (?!(?:do|does|did|is|are|was|were)\b)(?=the |an? |our |\w+ \w+ )"
    r"|(?:[a-z]+[^s\W]s|won|made|built|wrote|ran|led|sold|bought|took|gave) (?:the|an?|our|us|after)\b)"
)
_OPENINGS: dict[str, Kind] = {
    **dict.fromkeys(("who", "whom", "whose"), "person"),
    **{f"how {word}": "number" for word in ("many", "much", "old", "big", "large", "far", "high", "tall", "fast")},
    **{f"how {word}": "number" for word in ("heavy", "deep", "wide", "hot", "cold")},
    **dict.fromkeys(("how long", "how soon", "how quickly"), "duration"),
    "when": "date",
    "where": "place",
    "why": "reason",
}


def expected_kind(question: str) -> Kind:
    text = fold(question).strip()
    if re.match(r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must)\b", text):
        return "thing" if " or " in text else "yes_no"
    asking = _asking_word(text)
    if asking and asking[1] in _OPENINGS:
        return _OPENINGS[asking[1]]
    if asking and asking[1].startswith("how"):
        return "thing"
    if asking and re.match(r" caus", text[asking.end() :]):
        return "reason"
    return _HEAD_KIND.get(next(reversed(asked_phrase(question)), ""), "thing")


def asked_phrase(question: str) -> list[str]:
    """The words that say what is wanted: "annual fee" in "What is the annual fee for the software?"."""
    text = fold(question)
    asking = _asking_word(text)
    if asking and asking[1] not in ("what", "which", "how many", "how much") and not asking[1].startswith("who"):
        return []
    rest = text[asking.end() :] if asking else text
    rest, is_copular = re.subn(r"^(?:['’]s|\s+(?:is|are|was|were|will be))\b", "", rest)
    if asking and not is_copular and (verb := _VERB_AFTER_NOUN.match(rest)):
        rest = verb[1]
    rest = re.sub(r"^\s*(?:the\s+)?(?:name|kind|type|sort) of\b", "", rest)
    phrase = re.split(r"['’]s\b", _ENDS_PHRASE.split(rest, maxsplit=1)[0])[-1]
    return [word for word in plain_words(phrase) if word not in ("the", "a", "an", "our", "my") and word.isalpha()]


def _asking_word(text: str) -> re.Match[str] | None:
    """The word that asks. In the middle of a sentence, "who" and "which" mostly open a clause."""
    found = list(_WH.finditer(text))
    if not found or _BEFORE_ASKING.fullmatch(text[: found[0].start()]):
        return found[0] if found else None
    after_comma = [match for match in found if text[: match.start()].rstrip().endswith((",", ".", ":"))]
    plain = [match for match in found if match[1] == "what" or match[1].startswith("how")]
    return (plain or after_comma or found)[-1]


def kind_fit(question: str, answer: str) -> int:
    """1 if the answer is of the kind that the question wants, -1 if it cannot be, 0 if that is open."""
    kind = expected_kind(question)
    amounts, times = find_quantities(answer), find_times(answer)
    if kind == "date":
        named = set(plain_words(answer)) & {*MONTHS, *WEEKDAYS, "century", "bc", "ad", "bce"}
        priced = any(amount.unit and amount.dimension != "time" for amount in amounts)
        return 1 if times or named else 0 if not priced and (amounts or len(answer.split()) > 1) else -1
    if kind in AMOUNTS:
        if not amounts:
            return 0 if kind == "duration" and times else -1
        return _amount_fit(kind, question, amounts[0])
    if kind in NAMED:
        return 1 if find_names(f"by {answer}") else -1 if amounts or times else 0
    return 0


def _amount_fit(kind: Kind, question: str, amount: Quantity) -> int:
    if kind == "money":
        return 1 if amount.dimension in CURRENCIES else -1 if amount.unit and amount.unit != "%" else 0
    if kind == "duration":
        return 1 if amount.dimension in ("time", "length") else -1 if amount.unit else 0
    phrase = asked_phrase(question)
    if "how many" in fold(question) and phrase and amount.unit:
        return 1 if amount.dimension in {dimension_of(word) for word in phrase} else -1
    return 1


def same_answer(a: str, b: str) -> bool:
    """Whether two answers can both be true of one thing. The vaguer agrees with the more exact."""
    words_a, words_b = content_words(a), content_words(b)
    if plain_words(a) == plain_words(b) and not any(char.isdigit() for char in a):
        return True
    if (figures := _same_figures(a, b)) is not None:
        return figures
    if _negated(a) != _negated(b):
        return False
    if same_name(a, b) or (words_a and words_b and (set(words_a) <= set(words_b) or set(words_b) <= set(words_a))):
        return True
    return SequenceMatcher(None, " ".join(words_a) or a, " ".join(words_b) or b).ratio() >= SPELLING_LIKENESS


def _same_figures(a: str, b: str) -> bool | None:
    """None where dates and amounts do not settle it."""
    if find_names(f"by {a}") and find_names(f"by {b}") and not (is_figure(a) or is_figure(b)):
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


def _negated(text: str) -> bool:
    return bool(re.search(r"\b(?:no|not|never|without)\b|n['’]t\b", text.lower()))
