"""Turns a question that asks for arithmetic into a formula over figures to look up, and works the formula out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from workstation.research.question import AUXILIARY, MASK, NAME, WH, YEAR, Question, find_years
from workstation.research.vocabulary import formulas_in


@dataclass(frozen=True, slots=True)
class Figure:
    """An amount to look up."""

    measure: str
    year: int | None = None
    question: str = ""
    """How to ask for it, where the user's own wording serves."""

    def __str__(self) -> str:
        return f"{self.measure} ({self.year})" if self.year else self.measure


@dataclass(frozen=True, slots=True)
class Step:
    operator: Literal["+", "-", "×", "/", "^", "mean"]
    parts: tuple["Term", ...]


Term = float | Figure | Step


@dataclass(frozen=True, slots=True)
class Formula:
    term: Term
    percent: bool = False
    rises: bool | None = None
    """For a closed question on a change: whether "yes" means that it is above zero."""
    interval: str = ""
    """If the figures are dates: the unit in which the time between them is wanted."""


_SPELLED = {
    "/": r"divided by|÷|as a (?:%|percent(?:age)?|share|proportion) of",
    "-": r"less|minus|[-−–]",
    "+": r"plus",
    "*": r"times|multiplied by|[×x]",
}
_DEFINITION = re.compile(
    r"(?:\bdefine (?P<a>[^.:]+?) as|(?P<b>[^.?]+?) (?:here )?is (?:defined|calculated|computed) as|(?P<c>[^.?=]+?) =)"
    r":? (?P<formula>.+?)(?:\.(?=\s|$)|$)",
    re.I,
)
_PERCENT = re.compile(r"%|\bper ?cent|\bgrowth\b|\bCAGR\b", re.I)
_RISE, _FALL = r"grow(?:th|n)?|grew|increased?|r[io]sen?", r"decreased?|declined?|f[ae]ll(?:en)?|drop(?:ped)?"
_CHANGE = rf"\b(?:{_RISE}|{_FALL}|changed?|CAGR)\b"
_MORE_THAN = re.compile(
    rf"(?i)how (?:many|much) (?P<word>more|less|fewer|higher|lower) .*?(?P<a>{NAME}|\d{{4}}).* than .*?(?P<b>{NAME}|"
    rf"\d{{4}})"
)
_INTERVAL = re.compile(
    r"(?i)how (?:many (?P<unit>day|week|month|year)s|long|much time) (?:[a-z ]*?between (?P<a>.+) and (?P<b>.+?)"
    r"|(?:was it )?(?:after|before) (?P<c>.+?) (?:did|was|were) (?P<d>.+?))\W*$"
)
_HAPPEN = re.compile(r" (?:happen|occur|take place|come)$")
_ARITHMETIC_WORDS = re.compile(
    rf"(?i)\([^()]*\)|{_CHANGE}|\b(?:\d|two|three|four|five)[ -]year\b|\byear[- ]o(?:ve)?[rn][- ]year\b|['’]s\b|[?%,]|"
    r"(?<= )-(?= )|"
    rf"\b(?:{WH}|{AUXILIARY}|much|many|by|the|percent(?:age)?|(?<=growth )rate|average|annual|compound|between|"
    r"fiscal)\b"
)
_LOOSE_ENDS = re.compile(r"(?i)^(?:(?:in|of|for|from|to|and|as|a) )+|(?: (?:in|of|for|from|to|and|as|a))+$")


def find_formula(question: Question) -> Formula | None:
    text, years = question.text, question.years
    percent = bool(_PERCENT.search(f"{text} {question.aside}"))
    definitions = {
        (match["a"] or match["b"] or match["c"]).strip().casefold(): match["formula"]
        for match in _DEFINITION.finditer(question.aside)
    }
    if definitions and isinstance(term := _parse(next(iter(definitions.values())), years[-1:], definitions), Step):
        return Formula(term, percent)
    trend = re.search(rf"(?i)\b(?:{_RISE}|(?P<falls>{_FALL}))\b", question.masked)
    if trend and len(years) == 2 and re.match(rf"(?i){AUXILIARY}\b", text) and not re.search(r"\bQ[1-4]\b", text):
        measure = _measure(
            re.sub(r"(?i)\b(?:there|any|its|our|their|period|compared to)\b", "", _without_subject(question))
        )
        return (
            Formula(_change(measure, min(years), max(years), "", False), rises=not trend["falls"]) if measure else None
        )
    if re.match(rf"(?i){AUXILIARY}\b|.*\b(?:why|who|which)\b", question.masked):
        return None
    if (interval := _INTERVAL.match(text)) and not YEAR.fullmatch(interval["a"] or ""):
        return _interval(interval)
    if more := _MORE_THAN.match(question.masked):
        return Formula(_difference(question, more))
    subjectless = re.sub(r" ?\([^()]*\)", "", _without_subject(question))
    ratio = re.sub(r"(?i)\bratio of (.+?) to ", r"\1 divided by ", subjectless)
    is_ratio = bool(re.search(rf"(?i) (?:{_SPELLED['/']}) ", ratio))
    spanned = range(min(years), max(years) + 1) if len(years) == 2 else years
    if re.search(r"(?i)\baverage\b", text) and 1 < len(spanned) <= 10:
        yearly = YEAR.sub("", ratio).replace(" - ", " ")
        parts = [part for year in spanned if (part := _parse(yearly, [year], formulas_in(yearly))) is not None]
        return Formula(Step("mean", tuple(parts)), percent) if parts else None
    measure = _measure(subjectless)
    named = [text for name, text in formulas_in(measure).items() if measure.casefold() in (name, f"{name} ratio")]
    if named and len(years) == 1 and (term := _parse(named[0], years, {})) is not None:
        return Formula(term, percent or "margin" in measure)
    if is_ratio and (term := _parse(ratio, years[-1:], {})) is not None:
        return Formula(term, percent)
    if len(years) == 2 and re.search(_CHANGE, text, re.I) and re.search(r"(?i)\bhow m|\bwhat (?:is|was|per)", text):
        return Formula(_change(measure, min(years), max(years), text, percent), percent) if measure else None
    return None


def figures_in(term: Term) -> Iterator[Figure]:
    if isinstance(term, Figure):
        yield term
    elif isinstance(term, Step):
        for part in term.parts:
            yield from figures_in(part)


def evaluate(term: Term, values: Mapping[Figure, float]) -> float:
    """Raises `ArithmeticError` where there is no real result."""
    if not isinstance(term, Step):
        return values[term] if isinstance(term, Figure) else term
    parts = [evaluate(part, values) for part in term.parts]
    if term.operator == "mean":
        return fmean(parts)
    left, right = parts
    if term.operator == "^":
        if left < 0:
            raise ArithmeticError("the figures differ in sign")
        return float(left**right)
    return (
        left / right
        if term.operator == "/"
        else {"+": left + right, "-": left - right, "×": left * right}[term.operator]
    )


def show(term: Term, written: Mapping[Figure, str], *, outermost: bool = True) -> str:
    if not isinstance(term, Step):
        return written[term] if isinstance(term, Figure) else f"{term:g}"
    parts = [show(part, written, outermost=False) for part in term.parts]
    text = f"({' + '.join(parts)}) / {len(parts)}" if term.operator == "mean" else f" {term.operator} ".join(parts)
    return text if outermost else f"({text})"


def has_unit(term: Term) -> bool:
    """False for a ratio, whose units cancel."""
    if isinstance(term, Step):
        return any(map(has_unit, term.parts)) and not (term.operator == "/" and has_unit(term.parts[1]))
    return isinstance(term, Figure)


def _without_subject(question: Question) -> str:
    """The question without whose figures it wants. An abbreviation is a measure more often than an owner."""
    text = question.text
    for start, end in reversed(question.names):
        if is_owner(question, start, end):
            text = text[:start] + text[end:]
    return text


def is_owner(question: Question, start: int, end: int) -> bool:
    marked = re.match(r"['’]s\b", question.text[end:]) or question.text[:start].endswith(" for ")
    return bool(marked) or not question.text[start:end].isupper()


def _interval(found: re.Match[str]) -> Formula:
    first, second = found["a"] or found["c"], _HAPPEN.sub("", found["b"] or found["d"])
    asked = [f"When did {first} happen?", f"When did {second} happen?"]
    if found["d"] == second:
        # The second event has a verb of its own: "…did the plant open".
        asked[1] = f"When {found.string[found.end('c') + 1 :]}"
    events = (Figure(event, question=question) for event, question in zip((first, second), asked, strict=True))
    return Formula(Step("-", tuple(events)), interval=(found["unit"] or "day").lower())


def _difference(question: Question, more: re.Match[str]) -> Step:
    text = question.text
    stem = (text[: more.start("word")] + text[more.end("word") + 1 : more.start("a")]).replace(MASK, "")
    tail = text[more.end("a") : text.rindex(" than ")] + text[more.end("b") :]
    options = [text[more.start(side) : more.end(side)] for side in "ab"]
    figures = tuple(Figure(option, question=f"{stem}{option}{tail}") for option in options)
    return Step("-", figures if more["word"].lower() in ("more", "higher") else figures[::-1])


def _change(measure: str, first: int, last: int, text: str, percent: bool) -> Step:
    old, new = Figure(measure, first), Figure(measure, last)
    if re.search(r"(?i)\bCAGR\b|\bcompound\b", text):
        return Step("-", (Step("^", (Step("/", (new, old)), 1 / (last - first))), 1.0))
    difference = Step("-", (new, old))
    return Step("/", (difference, old)) if percent else difference


def _measure(phrase: str) -> str:
    return _LOOSE_ENDS.sub("", " ".join(_ARITHMETIC_WORDS.sub(" ", YEAR.sub(" ", phrase)).split()))


def _parse(text: str, years: list[int], definitions: Mapping[str, str]) -> Term | None:
    for sign, words in _SPELLED.items():
        text = re.sub(rf"(?i)(?<= )(?:{words})(?= )", f"\0{sign}\0", text)
    # A bracket with no operator inside, after a word, is a remark.
    text = re.sub(r"(?<=\w) \([^()\0/*+]*\)", "", text)
    tokens = [token.strip() for token in re.split(r"\0|([()/*+])", text) if token and token.strip()]

    def operand() -> Term:
        token = tokens.pop(0)
        if token != "(":
            return _operand(token, years, definitions)
        inner = expression("+-")
        tokens.remove(")")
        return inner

    def expression(operators: str) -> Term:
        term = expression("*/") if operators == "+-" else operand()
        while tokens and tokens[0] in tuple(operators):
            sign = tokens.pop(0)
            right = expression("*/") if operators == "+-" else operand()
            term = Step("+" if sign == "+" else "-" if sign == "-" else "/" if sign == "/" else "×", (term, right))
        return term

    try:
        term = expression("+-")
    except (IndexError, ValueError):
        return None
    return None if tokens else term


def _operand(phrase: str, years: list[int], definitions: Mapping[str, str]) -> Term:
    if re.fullmatch(r"\d+(?:\.\d+)?", phrase):
        return float(phrase)
    own, measure = sorted(find_years(phrase)) or years, _measure(phrase)
    if measure.casefold() in definitions:
        others = {name: text for name, text in definitions.items() if name != measure.casefold()}
        if (term := _parse(definitions[measure.casefold()], own, others)) is not None:
            return term
    if not measure:
        raise ValueError(f"{phrase!r} names no measure")
    if len(own) == 2:
        old, new = (Figure(measure, year) for year in own)
        return Step("-", (new, old)) if re.search(_CHANGE, phrase, re.I) else Step("mean", (old, new))
    return Figure(measure, own[0] if own else None)
