"""Writes the question to ask of each of the things that are compared by a date, an amount or a name."""

import re

from workstation.roles.protocols import Join, Step
from workstation.text.questions import AUXILIARY, MASK, NAME, WH, Question
from workstation.text.words import content_words

_ENDS: dict[Join, str] = {
    "earliest": "earlier earliest first sooner before older oldest elder",
    "latest": "later latest last recently recent newer newest after younger youngest",
    "least": "fewer fewest less least smaller smallest lower lowest shorter shortest cheaper cheapest",
    "most": "more most larger largest bigger biggest greater higher highest longer longest taller tallest",
}
_END_OF = {word: end for end, words in _ENDS.items() for word in words.split()}
_PAIR_AFTER_COMMA = re.compile(r"[,:?] *(?P<a>[^,:?]+?),? or (?P<b>[^,:?]+?)\W*$")
_THING = rf"{NAME}(?:, {NAME})*"
_PAIR = re.compile(rf"(?P<a>{_THING}),? (?:or|and) (?:the )?(?:[a-z]+ of )?(?:[a-z]+ )?(?P<b>{_THING})")
_SEVERAL = re.compile(rf"(?P<a>{NAME}(?:, {NAME})+),? (?:or|and) (?P<b>{NAME})")
_SUPERLATIVE = re.compile(r"\b(?:\w+est|most|least|first|last)\b")
_ROLE = re.compile(
    r"\b(?:whose|(?:has|have|had) (?:the|an?|their)) (?!same\b)([a-z]+?)s?\b"
    r"|\b(?!(?:which|one|both|either)\b)([a-z]+?)s? of (?:both |the )?(?:[a-z]+,? )?\0"
)
_FILLER = re.compile(rf"(?i)\b(?:{WH}|{AUXILIARY}|both|one|of these|of the two|between|the|that|more)\b|[,?:\0]")


def find_comparison(question: Question) -> Step | None:
    # "Paris, Texas or Rome" is two things, unless the question asks for the most of several.
    several = _SEVERAL.search(question.masked) if _SUPERLATIVE.search(question.masked) else None
    pair = several or _PAIR_AFTER_COMMA.search(question.masked) or _PAIR.search(question.masked)
    if not pair:
        return None
    options = [question.text[pair.start(side) : pair.end(side)] for side in "ab"]
    options = [*options[0].split(", "), options[1]] if several else options
    rest = f"{question.masked[: pair.start('a')]}\0{question.masked[pair.end('b') :]}".replace(MASK, "")
    # What is compared may be something that each option has: "the directors of…", "whose author…".
    role = next((found for found in map("".join, _ROLE.findall(rest)) if found not in _END_OF), None)
    words = [word for word in re.findall("[a-z]+", rest) if word in _END_OF]
    join: Join
    if shared := re.search(r"\bsame ([a-z]+(?: of [a-z]+)?)", rest):
        join, asked = "same", f"What is the {shared[1]} of {{}}?"
    elif words:
        join, asked = _END_OF[words[-1]], _ordering(rest, words[-1])
    else:
        return None
    parts = (Step(asked.replace("{}", f"the {role} of {one}" if role else one), label=one) for one in options)
    return Step(question.whole, parts=tuple(parts), join=join)


def _ordering(rest: str, word: str) -> str:
    before, _, after = rest.rpartition(word)
    if word.startswith(("old", "eld", "young")):
        return "When was {} born?"
    if _END_OF[word] in ("earliest", "latest"):
        last = _FILLER.sub(" ", before).split()[-2:]
        event = next((one for one in last[::-1] if one.endswith("ed") or one in ("born", "built", "made")), "")
        if event in ("died", "happened", "occurred"):
            return "When did {} die?" if event == "died" else "When did {} happen?"
        return f"When was {{}} {event}?" if event else "What is the date of {}?"
    what = " ".join(_FILLER.sub(" ", after).split())
    quality = re.sub(r"(?:(?<=g)g)?(?:er|est)$", "", word).replace("larg", "large")
    return f"How many {what} does {{}} have?" if content_words(what) else f"How {quality} is {{}}?"
