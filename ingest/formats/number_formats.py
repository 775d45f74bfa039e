"""A number with what its format code adds: currency, unit, scale or a pattern of digits (ECMA-376, 18.8.31).

It is not rounded and gets no thousands separators, because totals need the whole figure.
"""

import operator
import re
from dataclasses import dataclass
from functools import lru_cache

_SECTION = re.compile(r'((?:"[^"]*"?|\[[^\]]*\]?|[\\_*].?|[^;])*)(?:;|$)')
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[(?P<test><>|[<>]=?|=)\s*(?P<bound>-?\d+(?:\.\d+)?)\]|[_*].|\[[^\]]*\]"
    r"|(?P<digits>General|@|[0#?.]*[0#?][0#?.,]*(?:[eE][-+][0#]+|/[\d#?]+)?)|(?P<plain>.)",
    re.I | re.S,
)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}


@dataclass(frozen=True, slots=True)
class _Section:
    words: tuple[str, ...]
    """What stands before, between and after the runs of digits."""
    digits: tuple[str, ...]
    is_percent: bool
    condition: tuple[str, float] | None


def format_number(value: float, code: str) -> str:
    sections = _sections(code)
    section = _section_for(value, sections)
    if not section.digits:
        if any(map(str.isalpha, section.words[0])):
            return section.words[0].strip()  # such as "Yes";;"No"
        # A dash for zero, or a value that is hidden.
        if not (section := sections[0]).digits:
            return _plain(value)
    figure = _figure(abs(value), section)
    before, after = section.words[0], section.words[-1]
    if value < 0 and section is not sections[0]:
        # One way to write a negative, whichever the format chose.
        if "(" in before and ")" in after:
            before, after = before.replace("(", "", 1), "".join(after.rsplit(")", 1))
        before, after = re.sub("[-−–]", "", before), re.sub(r"^\s*[-−]|[-−]\s*$", "", after)
    before = before.lstrip() + " " * bool(re.search(r"(?<![\w-])[A-Z]{3}$", before) and section.digits[0][0] != "0")
    return " ".join(f"{'-' * (value < 0)}{before}{figure}{after}".split())


def _plain(value: float) -> str:
    # Spreadsheets keep 15 digits; beyond them lies the noise of binary fractions.
    return str(value) if isinstance(value, int) else f"{value:.15g}"


def _figure(value: float, section: _Section) -> str:
    pattern = "".join(section.digits)
    if re.fullmatch("[0#?]+", pattern) and value == int(value) and not section.is_percent:
        return _filled(int(value), section)
    if re.fullmatch(r"0+(?:\.0+){2,}", pattern) and value == int(value):
        return _filled(int(value), _Section(("", *"." * pattern.count("."), ""), (*pattern.split("."),), False, None))
    thousands = len(pattern) - len(pattern.rstrip(",")) + sum(map(len, re.findall(r"(,+)\.", pattern)))
    return _plain(value * 100 if section.is_percent else value / 1000**thousands if thousands else value)


def _filled(number: int, section: _Section) -> str:
    """A code such as 04-02-11. The digits fill the places from the right, and the first run takes what is left."""
    left = str(number).zfill(len("".join(section.digits).lstrip("#?")))
    text = ""
    for run, joint in zip(section.digits[:0:-1], section.words[-2:0:-1], strict=True):
        left, own = left[: -len(run)], left[-len(run) :]
        text = joint * bool(left) + own + text
    return left + text


def _section_for(value: float, sections: tuple[_Section, ...]) -> _Section:
    if any(section.condition for section in sections):
        fitting = (one for one in sections if not one.condition or _TESTS[one.condition[0]](value, one.condition[1]))
        return next(fitting, sections[-1])
    wanted = 1 if value < 0 else 2 if value == 0 else 0
    return sections[wanted] if wanted < len(sections) else sections[0]


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[_Section, ...]:
    first, *others = _SECTION.findall(code)[: -1 if code else None]
    return (_section(first), *(_section(text) for text in others[:2] if "@" not in text))


def _section(code: str) -> _Section:
    words, digits, is_percent, condition = [""], [], False, None
    for token in _TOKEN.finditer(code):
        if token["digits"]:
            digits.append(token["digits"])
            words.append("")
        elif token["test"]:
            condition = token["test"], float(token["bound"])
        else:
            is_percent = is_percent or token["plain"] == "%"
            words[-1] += token["quoted"] or token["escaped"] or token["currency"] or token["plain"] or ""
    return _Section(tuple(words), tuple(digits), is_percent, condition)
