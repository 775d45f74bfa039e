"""A statement's figures and dates set against a source's. A model can neither convert nor round, so code does."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from workstation.text.quantities import CURRENCIES, Quantity, comparable, find_quantities, in_base_units, same_amount
from workstation.text.times import Time, find_times, periods_in

# "More than 400" is a way to put 412, and no way to put 4,000.
LOOSEST_BOUND = 2

_BOUND = re.compile(
    r"(?i)\b(?:(?P<below>(?:less|fewer|no more|not more) than|under|below|at most|up to)"
    r"|(?:no less|not less|no fewer|more) than|over|above|at least) $"
)


@dataclass(frozen=True, slots=True)
class Mended:
    """A statement with one of its figures changed for one of the source's."""

    statement: str
    was: str
    now: str


def in_notation_of(source: str, statement: str) -> str:
    """The statement, with each amount that the source bears out spelt as the source spells it."""
    for amount in reversed(find_quantities(statement)):
        alike = (one for one in find_quantities(source) if bool(one.unit) == bool(amount.unit))
        given = next((one for one in alike if _bears_out(one, amount, statement)), None)
        # A limit that the source sets is not an amount that it reports, and the model must compare the two.
        if given and (not _bound(source, given) or _rounds_to(given, amount)):
            is_kept = _bound(source, given) or in_base_units(given) == in_base_units(amount)
            start = amount.start if is_kept else _start(statement, amount)
            statement = statement[:start] + source[given.start : given.end] + statement[amount.end :]
    return statement


def unmet(statement: str, source: str) -> list[Quantity | Time]:
    """The statement's amounts and dates that the source does not have, however they are rounded."""
    amounts, times = find_quantities(source), periods_in(source)
    return [
        *(one for one in find_quantities(statement) if not any(_bears_out(given, one, statement) for given in amounts)),
        *(one for one in find_times(statement) if not _has_time(times, one)),
    ]


def differ_in_figures(a: str, b: str) -> bool:
    """Whether each has an amount or a date that the other does not bear out."""
    return bool(unmet(a, b) and unmet(b, a))


def mendings(statement: str, source: str) -> Iterator[Mended]:
    """Each way to put one of the source's figures in the place of one of its kind. Those that it lacks come first.

    An amount that it has may be that of something else.
    """
    lacking = unmet(statement, source)
    for figure in dict.fromkeys((*lacking, *find_quantities(statement))):
        others: list[Quantity] | list[Time]
        if isinstance(figure, Quantity):
            start = _start(statement, figure)
            others = [one for one in find_quantities(source) if _alike(one, figure)]
            others = [one for one in others if not _bears_out(one, figure, statement)]
        else:
            start = figure.start
            others = [one for one in find_times(source) if not one.agrees(figure) and _shares_a_part(one, figure)]
        for now in dict.fromkeys(source[one.start : one.end] for one in others):
            yield Mended(statement[:start] + now + statement[figure.end :], statement[start : figure.end], now)


def _bears_out(given: Quantity, amount: Quantity, statement: str) -> bool:
    bound = _bound(statement, amount)
    if not bound or not comparable(given, amount) or min(given.value, amount.value) <= 0:
        return _rounds_to(given, amount)
    ratio = in_base_units(given) / in_base_units(amount) if given.unit and amount.unit else given.value / amount.value
    return 1 <= round(1 / ratio if bound["below"] else ratio, 3) <= LOOSEST_BOUND


def _rounds_to(given: Quantity, amount: Quantity) -> bool:
    return same_amount(given, replace(amount, slack=max(amount.slack, _rounding(amount.value))))


def _rounding(value: float) -> float:
    """412,000 may be 412,380 rounded. With one figure only, as in 400, nothing says that it is rounded."""
    digits = f"{abs(value):.0f}"
    kept = len(digits.rstrip("0"))
    return math.pow(10, len(digits) - kept) / 2 if 1 < kept < len(digits) and value.is_integer() else 0.0


def _has_time(times: tuple[Time, ...], time: Time) -> bool:
    """A source may give the day in one place, and the year in another."""
    agreeing = [one for one in times if one.agrees(time)]
    return all(any(getattr(one, part) for one in agreeing) for part in ("year", "month", "day") if getattr(time, part))


def _shares_a_part(a: Time, b: Time) -> bool:
    return bool((a.year and b.year) or (a.month and b.month))


def _alike(a: Quantity, b: Quantity) -> bool:
    return a.dimension == b.dimension or {a.dimension, b.dimension} <= CURRENCIES


def _bound(text: str, amount: Quantity) -> re.Match[str] | None:
    return _BOUND.search(text, max(amount.start - 20, 0), amount.start)


def _start(text: str, amount: Quantity) -> int:
    return bound.start() if (bound := _bound(text, amount)) else amount.start
