"""Points in time as people write them, however partial: "14 March 2024", "14 March", "Q2 2024", "2024"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ingest.dates import find_dates

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_WITHOUT_YEAR = re.compile(
    rf"(?<![\w,.])(?P<day>{_DAY})(?:st|nd|rd|th)?\s+(?:of\s+)?(?P<month>{_MONTH})\b"
    rf"|\b(?P<month_first>{_MONTH})\.?\s+(?P<day_last>{_DAY})(?:st|nd|rd|th)?(?![\w%]|[,.]\d)",
    re.IGNORECASE,
)
_QUARTER = re.compile(
    r"\bQ(?P<first>[1-4])\s*(?:of\s+)?(?:FY\s?)?(?P<after>(?:19|20)\d\d)\b"
    r"|\b(?:FY)?(?P<before>(?:19|20)\d\d)\s?Q(?P<last>[1-4])\b"
)
# "May" and "March" are other words too, so a month that stands alone needs its capital or a preposition.
_MONTH_ALONE = re.compile(rf"(?<=\w )({'|'.join(MONTHS).title()})\b|\b(?:[Ii]n|[Dd]uring) ((?i:{'|'.join(MONTHS)}))\b")
_DECADE = re.compile(r"\b(1\d{3}|20\d\d)s\b")
_SHORT_FISCAL_YEAR = re.compile(r"\bFY\s?'?(\d\d)\b")


@dataclass(frozen=True, slots=True)
class Time:
    """`text[start:end]` names this time. A part that it leaves out is None."""

    start: int
    end: int
    year: int | None
    month: int | None = None
    day: int | None = None
    quarter: int | None = None

    def agrees(self, other: "Time") -> bool:
        """Whether both can be the same time: they share a part, and differ in none."""
        pairs = [(a, b) for a, b in zip(self._parts, other._parts, strict=True) if a and b]
        return bool(pairs) and all(a == b for a, b in pairs)

    @property
    def _parts(self) -> tuple[int | None, ...]:
        return self.year, self.quarter or (self.month and (self.month + 2) // 3), self.month, self.day

    @property
    def last_day(self) -> str:
        """An ISO string that sorts with or after every date in this period."""
        return f"{self.year or 0:04}-{self.month or 3 * (self.quarter or 4):02}-{self.day or 31:02}"


def from_iso(iso: str, start: int = 0, end: int = 0) -> Time:
    parts = [int(part) for part in iso[:10].split("-")]
    return Time(start, end, parts[0], *parts[1:3])


@lru_cache(maxsize=8192)
def find_times(text: str) -> tuple[Time, ...]:
    found: list[Time] = []

    def add(time: Time) -> None:
        if not any(time.start < other.end and other.start < time.end for other in found):
            found.append(time)

    for match in _QUARTER.finditer(text):
        year, quarter = match["after"] or match["before"], match["first"] or match["last"]
        add(Time(*match.span(), int(year), quarter=int(quarter)))
    for date in find_dates(text):
        add(from_iso(date.iso, date.start, date.end))
    for match in _WITHOUT_YEAR.finditer(text):
        name = match["month"] or match["month_first"]
        if name not in ("may", "march", "mar"):
            month = [month[:3] for month in MONTHS].index(name[:3].lower()) + 1
            add(Time(*match.span(), None, month, int(match["day"] or match["day_last"])))
    for match in _DECADE.finditer(text):
        add(Time(*match.span(), int(match[1])))
    for match in _SHORT_FISCAL_YEAR.finditer(text):
        add(Time(*match.span(), 2000 + int(match[1])))
    return tuple(sorted(found, key=lambda time: time.start))


def periods_in(text: str) -> tuple[Time, ...]:
    """`find_times`, and the months that are named without a day or a year."""
    times = find_times(text)
    months = (
        Time(*match.span(match.lastindex or 0), None, MONTHS.index((match[1] or match[2]).lower()) + 1)
        for match in _MONTH_ALONE.finditer(text)
    )
    return *times, *(one for one in months if not any(time.start <= one.start < time.end for time in times))


def without_times(text: str) -> str:
    for time in reversed(find_times(text)):
        text = re.sub(r"(?i) ?\b(?:in|on|as of|during) $", "", text[: time.start]) + text[time.end :]
    return " ".join(text.split()).lstrip(", ")


def years_in(text: str) -> set[int]:
    return {time.year for time in find_times(text) if time.year}


def in_words(iso: str) -> str:
    """`2024-03-14` as "14 March 2024"."""
    time = from_iso(iso)
    return " ".join(str(part) for part in (time.day, time.month and MONTHS[time.month - 1].title(), time.year) if part)
