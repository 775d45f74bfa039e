"""Dates as people write them, found in running text."""

import calendar
import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class FoundDate:
    start: int
    end: int
    iso: str
    """`2024`, `2024-03` or `2024-03-14`. Only the year of `01/02/2024` is certain, so that is all it gives."""


# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero gennaio janeiro januari",
    "february feb februar février févr febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_MONTH = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?P<year>1\d{3}|20\d\d|2100)"
_OLD_YEAR = r"(?P<year>1\d{3}|20\d\d|2100|[1-9]\d\d(?! ?[a-z%]))"
_START, _END = r"(?<![\w.,/$£€])", r"(?![\d%]|[.,]\d)"
# Longest first: a later pattern may not take what an earlier one has.
_PATTERNS = tuple(
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?<![\d.]){_YEAR}(?P<mark>[-/.])(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)(?!\d|\.\d)",
        rf"{_YEAR} ?[年년](?: ?(?P<month>[01]?\d) ?[月월](?: ?(?P<day>[0-3]?\d) ?[日일])?)?",
        rf"{_START}{_DAY}(?:\.? ?| of | day of | de ){_MONTH}(?:,? | de ){_OLD_YEAR}{_END}",
        rf"{_START}{_DAY}[-/]{_MONTH}[-/](?P<year>\d{{4}}|\d\d){_END}",
        rf"\b{_MONTH} ?{_DAY}(?: ?, ?| ){_OLD_YEAR}{_END}",
        rf"{_START}(?P<first>[0-3]?\d)(?P<mark>[-/.])(?P<second>[0-3]?\d)(?P=mark){_YEAR}{_END}",
        rf"\b{_MONTH}(?:,? | of | de |-){_YEAR}{_END}",
        rf"{_START}(?<!-){_YEAR}-(?P<month>0[1-9]|1[0-2])(?![\w-])",
    )
)
_BARE_YEAR = re.compile(
    rf"(?:(?<![\w.,$£€¥#])|(?<=FY))(?<![$£€] )(?<![A-Za-z]{{2}}-(?<!id-)(?<!re-)(?<!st-)){_YEAR}(?![\w%]|[.,:]\d)"
    r"(?! ?(?:kg|km|mm|cm|ml|mg|kWh|MW|rpm|hrs|tonnes|tons|litres|liters|metres|meters|miles|feet"
    r"|hours|units|people)\b)"
)
_NUMBERED = re.compile(r"\b(?:no\.?|number|room|ext\.?|page|box|suite|port|rfc|pep|iso|bs|en|form|usd|eur|gbp) $", re.I)
_MAYBE = re.compile(r"\d{3}|[-/]\d\d")
# Two-digit years up to this one are in this century, as POSIX has it.
_PIVOT_YEAR = 68


def find_dates(text: str) -> list[FoundDate]:
    """Every date in the text, bare years included, in order and without overlaps."""
    found: list[FoundDate] = []
    done = 0
    # The patterns are costly and dates are rare, so they run only around digits.
    for start, end in _windows(text):
        found += _dates_between(text, max(start, done), end)
        done = found[-1].end if found else 0
    return found


def first_date(text: str) -> str | None:
    dates = find_dates(text)
    return dates[0].iso if dates else None


def _windows(text: str) -> list[tuple[int, int]]:
    reach = 32  # "22nd day of September, " and "-12-31" both fit
    windows: list[tuple[int, int]] = []
    for digits in _MAYBE.finditer(text):
        start, end = max(0, digits.start() - reach), digits.end() + reach
        if windows and start <= windows[-1][1]:
            start = windows.pop()[0]
        windows.append((start, end))
    return windows


def _dates_between(text: str, start: int, end: int) -> list[FoundDate]:
    found: list[FoundDate] = []
    taken: set[int] = set()
    for pattern in (*_PATTERNS, _BARE_YEAR):
        for match in pattern.finditer(text, start, end):
            if match.start() in taken or match.end() - 1 in taken:
                continue
            if pattern is _BARE_YEAR and _is_a_number(text, match.start()):
                continue
            if iso := _iso(match.groupdict()):
                found.append(FoundDate(match.start(), match.end(), iso))
                taken.update(range(match.start(), match.end()))
    return sorted(found, key=lambda date: date.start)


def _is_a_number(text: str, start: int) -> bool:
    label = _NUMBERED.search(text, max(0, start - 8), start)
    # "EN 1090" is a standard, and "en 1990" is French.
    return label is not None and label[0] not in ("en ", "En ")


def _iso(parts: dict[str, str | None]) -> str | None:
    written = parts["year"] or ""
    year = int(written)
    if len(written) == 2:
        year += 2000 if year <= _PIVOT_YEAR else 1900
    day, month = parts.get("day"), parts.get("month")
    if (first := parts.get("first")) and (second := parts.get("second")):
        # With dots the day comes first everywhere; with slashes only an impossible month tells.
        if int(second) > 12:
            day, month = second, first
        elif int(first) > 12 or int(first) == int(second) or parts["mark"] == ".":
            day, month = first, second
    if month is None:
        return f"{year:04}"
    number = int(month) if month.isdigit() else MONTHS.get(month.lower(), 0)
    if not 1 <= number <= 12 or year == 0:
        return None
    if day is None:
        return f"{year:04}-{number:02}"
    return f"{year:04}-{number:02}-{int(day):02}" if 1 <= int(day) <= calendar.monthrange(year, number)[1] else None
