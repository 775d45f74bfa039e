"""Work out a formula from cited figures. Code does all the arithmetic, and shows it."""

import re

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
    parts = tuple(part for one in found.values() for part in one.parts)
    return Conclusion(answer, min(one.strength for one in found.values()), parts, tuple(steps))
