"""Turns a question that spells out its arithmetic into figures to look up, and a formula over them."""

import re
from collections.abc import Mapping, Sequence

from workstation.roles.protocols import Step
from workstation.text.questions import AUXILIARY, NAME, WH, YEAR, Question, find_years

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
_FALL = r"decreased?|declined?|f[ae]ll(?:en)?|drop(?:ped)?"
_CHANGE = rf"\b(?:grow(?:th|n)?|grew|increased?|r[io]sen?|{_FALL}|changed?|CAGR)\b"
_MORE_THAN = re.compile(
    rf"(?i)how (?:many|much) (?P<word>more|less|fewer|higher|lower) .*?(?P<a>{NAME}|\d{{4}}).* than .*?(?P<b>{NAME}|"
    rf"\d{{4}})"
)
_INTERVAL = re.compile(
    r"(?i)how (?:many (?P<unit>day|week|month|year)s|long|much time) (?:[a-z ]*?between (?P<a>.+) and (?P<b>.+?)"
    r"|(?:was it )?(?:after|before) (?P<c>.+?) (?P<d>(?:did|was|were) .+?))\W*$"
)
_ARITHMETIC_WORDS = re.compile(
    rf"(?i)\([^()]*\)|{_CHANGE}|\b(?:\d|two|three|four|five)[ -]year\b|\byear[- ]o(?:ve)?[rn][- ]year\b|['’]s\b|[?%,]|"
    rf"(?<= )-(?= )|\b(?:{WH}|{AUXILIARY}|much|many|by|the|percent(?:age)?|(?<=growth )rate|average|annual|compound"
    r"|between|versus|vs|fiscal)\b"
)
_LOOSE_ENDS = re.compile(r"(?i)^(?:(?:in|of|for|from|to|and|as|a) )+|(?: (?:in|of|for|from|to|and|as|a))+$")
MOST_YEARS = 10


class _Figures:
    """Gives each figure that a formula needs a name, and a step."""

    def __init__(self, question: Question) -> None:
        self.question, self._steps = question, list[Step]()
        self.owners = [question.text[a:b] for a, b in question.names if _is_owner(question, a, b)]

    def name(self, measure: str, year: int | None) -> str:
        if not measure:
            raise ValueError("an operand names no measure")
        # "The VAT of Orlo" would read as one name.
        joint = "for" if measure[-1].isupper() else "of"
        whose = f"the {measure} {joint} {' '.join(self.owners)}" if self.owners else measure
        step = Step(
            f"What was {whose}{f' in {year}' if year else ''}?", label=f"{measure} ({year})" if year else measure
        )
        self._steps += [step] * (step not in self._steps)
        return f"s{self._steps.index(step) + 1}"

    def expression(self, text: str, years: Sequence[int], definitions: Mapping[str, str]) -> str:
        for sign, words in _SPELLED.items():
            text = re.sub(rf"(?i)(?<= )(?:{words})(?= )", f"\0{sign}\0", text)
        # A bracket with no operator inside, after a word, is a remark.
        text = re.sub(r"(?<=\w) \([^()\0/*+]*\)", "", text)
        tokens = filter(None, (token.strip() for token in re.split(r"\0|([()/*+])", text) if token))
        written = [one if one in tuple("()/*+-") else self._operand(one, years, definitions) for one in tokens]
        return " ".join(written).replace("( ", "(").replace(" )", ")")

    def _operand(self, phrase: str, years: Sequence[int], definitions: Mapping[str, str]) -> str:
        if phrase.replace(".", "", 1).isdecimal():
            return phrase
        own, measure = sorted(find_years(phrase)) or years, _measure(phrase)
        if measure.casefold() in definitions:
            others = {name: text for name, text in definitions.items() if name != measure.casefold()}
            return f"({self.expression(definitions[measure.casefold()], own, others)})"
        if len(own) != 2:
            return self.name(measure, own[0] if own else None)
        old, new = (self.name(measure, year) for year in own)
        return f"({new} - {old})" if re.search(_CHANGE, phrase, re.I) else f"(({old} + {new}) / 2)"

    def step(self, formula: str, *, percent: bool) -> Step | None:
        if len(self._steps) < 2:
            return None
        formula = f"percent({formula})" if percent and "/" in formula else formula
        return Step(self.question.whole, parts=tuple(self._steps), join="formula", formula=formula)


def find_definition(question: Question) -> Step | None:
    """For a question that is followed by the formula which it means."""
    definitions = {
        (match["a"] or match["b"] or match["c"]).strip().casefold(): match["formula"]
        for match in _DEFINITION.finditer(question.aside)
    }
    figures = _Figures(question)
    try:
        formula = figures.expression(next(iter(definitions.values()), ""), question.years[-1:], definitions)
    except ValueError:
        return None
    return figures.step(formula, percent=bool(_PERCENT.search(question.whole)))


def find_calculation(question: Question) -> Step | None:
    if (interval := _INTERVAL.match(question.text)) and not YEAR.fullmatch(interval["a"] or ""):
        second = f"When {interval['d']}?" if interval["d"] else f"When did {interval['b']} happen?"
        parts = Step(f"When did {interval['a'] or interval['c']} happen?"), Step(second)
        return Step(question.whole, parts=parts, join="interval", formula=(interval["unit"] or "day").lower())
    if more := _MORE_THAN.match(question.masked):
        return _difference(question, more)
    figures = _Figures(question)
    try:
        return figures.step(_over_years(figures), percent=bool(_PERCENT.search(question.whole)))
    except ValueError:
        return None


def _over_years(figures: _Figures) -> str:
    """A ratio, an average over years or a change. Empty for anything else."""
    text, years = figures.question.text, figures.question.years
    for owner in figures.owners:
        text = text.replace(owner, "")
    text = re.sub(r"(?i)\bratio of (.+?) to ", r"\1 divided by ", re.sub(r" ?\([^()]*\)", "", text))
    spanned = range(min(years), max(years) + 1) if len(years) == 2 else years
    if "average" in text.lower() and 1 < len(spanned) <= MOST_YEARS:
        yearly = (figures.expression(YEAR.sub("", text).replace(" - ", " "), [year], {}) for year in spanned)
        return f"({' + '.join(yearly)}) / {len(spanned)}"
    if re.search(rf"(?i) (?:{_SPELLED['/']}) ", text):
        return figures.expression(text, years[-1:], {})
    if len(years) != 2 or not re.search(_CHANGE, text, re.I):
        return ""
    old, new = (figures.name(_measure(text), year) for year in sorted(years))
    if re.match(rf"(?i){AUXILIARY}\b", text):
        return f"{new} {'<' if re.search(_FALL, text) else '!=' if 'change' in text else '>'} {old}"
    if re.search(r"(?i)\bCAGR\b|\bcompound\b", text):
        return f"({new} / {old}) ** (1 / {max(years) - min(years)}) - 1"
    return f"({new} - {old}) / {old}" if _PERCENT.search(figures.question.whole) else f"{new} - {old}"


def _difference(question: Question, more: re.Match[str]) -> Step:
    text = question.text
    stem = text[: more.start("word")] + text[more.end("word") + 1 : more.start("a")]
    tail = text[more.end("a") : text.rindex(" than ")] + text[more.end("b") :]
    options = [text[more.start(side) : more.end(side)] for side in "ab"]
    formula = "s1 - s2" if more["word"].lower() in ("more", "higher") else "s2 - s1"
    parts = tuple(Step(f"{stem}{option}{tail}", label=option) for option in options)
    return Step(question.whole, parts=parts, join="formula", formula=formula)


def _is_owner(question: Question, start: int, end: int) -> bool:
    """An abbreviation is a measure more often than an owner."""
    marked = question.text[end:].startswith(("'s", "’s")) or question.text[:start].endswith(" for ")
    return marked or not question.text[start:end].isupper()


def _measure(phrase: str) -> str:
    return _LOOSE_ENDS.sub("", " ".join(_ARITHMETIC_WORDS.sub(" ", YEAR.sub(" ", phrase)).split()))
