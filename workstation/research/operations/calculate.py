"""Work out a formula from cited figures. Code does all the arithmetic, and shows it."""

import re
from datetime import date

from workstation.evidence.quantities import Quantity, find_quantities
from workstation.research.amounts import write_amount
from workstation.research.formulas import Figure, evaluate, figures_in, has_unit, show
from workstation.research.inquiry import Inquiry
from workstation.research.operations import look_up
from workstation.research.track import Conclusion, Track

# A statement prints what is paid out in brackets. A formula that says "less capital expenditure" means its size.
_OUTFLOW = re.compile(r"(?i)capex|expenditure|purchase|paid|cost|expense|dividend|COGS")


def conclude(inquiry: Inquiry, track: Track) -> Conclusion | None:
    formula = track.formula
    assert formula is not None
    if formula.interval:
        return _time_between(inquiry, track, formula.interval)
    found: dict[Figure, Conclusion] = {}
    amounts: dict[Figure, Quantity] = {}
    for child in inquiry.children(track):
        one = look_up.conclude(inquiry, child) if child.figure else None
        if child.figure and one and (quantities := find_quantities(one.answer or "")):
            found[child.figure], amounts[child.figure] = one, quantities[0]
    if set(figures_in(formula.term)) - set(found):
        return None
    values = {
        figure: abs(one.value) if _OUTFLOW.search(figure.measure) else one.value for figure, one in amounts.items()
    }
    try:
        result = evaluate(formula.term, values)
    except ArithmeticError as error:
        inquiry.notice(f"The figures were found, but the result is undefined: {error}.")
        return None
    asked = f"{track.question.text} {track.question.aside}"
    first = next(iter(found))
    if has_unit(formula.term):
        answer = write_amount(result, str(found[first].answer), asked)
    else:
        answer = f"{100 * result:,.1f}%" if formula.percent else f"{result:,.2f}"
    written = {figure: write_amount(value, str(found[figure].answer)) for figure, value in values.items()}
    steps = [f"{str(figure)[0].upper()}{str(figure)[1:]}: {one.answer}." for figure, one in found.items()]
    steps.append(f"{show(formula.term, written)} = {answer}")
    if formula.rises is not None:
        answer = "yes" if result and (result > 0) == formula.rises else "no"
    parts = tuple(part for one in found.values() for part in one.parts)
    return Conclusion(answer, min(one.strength for one in found.values()), parts, tuple(steps))


def _time_between(inquiry: Inquiry, track: Track, unit: str) -> Conclusion | None:
    """None unless both dates are as exact as the unit needs."""
    events = [child for child in inquiry.children(track) if child.figure]
    found = [one for child in events if (one := look_up.conclude(inquiry, child))]
    dates = sorted(when for one in found if (when := one.when()))
    if len(dates) != 2 or not all(all(when[: {"year": 1, "month": 2}.get(unit, 3)]) for when in dates):
        return None
    first, last = dates
    if unit in ("day", "week"):
        try:
            count = (date(*last) - date(*first)).days // (7 if unit == "week" else 1)
        except ValueError:
            return None
    else:
        months = 12 * (last[0] - first[0]) + (last[1] - first[1] if first[1] and last[1] else 0)
        count = (months - (0 < last[2] < first[2])) // (12 if unit == "year" else 1)
    answer = f"{count:,} {unit}{'s' * (count != 1)}"
    shown = ["-".join(f"{part:02}" for part in when if part) for when in dates]
    steps = [f"{child.topic.text} {one.answer}." for child, one in zip(events, found, strict=True)]
    steps.append(f"From {shown[0]} to {shown[1]} = {answer}{'' if unit == 'day' else ', rounded down'}")
    parts = tuple(part for one in found for part in one.parts)
    return Conclusion(answer, min(one.strength for one in found), parts, tuple(steps))
