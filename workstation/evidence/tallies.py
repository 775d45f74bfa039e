"""Gives a table's cells their types, and counts the answers in each column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workstation.runs.table import Cell, Column, Kind, Row, Table
from workstation.text.answers import same_answer
from workstation.text.quantities import Quantity, find_quantities, in_base_units
from workstation.text.times import find_times
from workstation.text.words import plain_words

# In words. A longer answer only has a figure in it.
LONGEST_FIGURE = 14
# An answer is compared with this many of the most common, for whether it says the same in other words.
COMPARED = 12

Typed = bool | Quantity | str | None


def tallied(questions: Sequence[str], rows: Sequence[Row]) -> Table:
    found = [_column(question, [row.cells[n] for row in rows]) for n, question in enumerate(questions)]
    typed = (replace(row, cells=tuple(cells[at] for _, cells in found)) for at, row in enumerate(rows))
    return Table(tuple(column for column, _ in found), tuple(typed))


def _column(question: str, cells: Sequence[Cell]) -> tuple[Column, list[Cell]]:
    read = [_typed(cell.answer) for cell in cells]
    sorts = Counter(_sort_of(one) for one, cell in zip(read, cells, strict=True) if cell.answer)
    sort = max(sorts, key=lambda one: (sorts[one], one[0] != "text"), default=("text", ""))
    read = [one if _sort_of(one) == sort else None for one in read]
    units = Counter(one.unit for one in read if isinstance(one, Quantity))
    unit = max(units, key=units.__getitem__, default="")
    cells = [replace(cell, value=_value(one, unit)) for cell, one in zip(cells, read, strict=True)]
    groups = _groups(cells)
    has_a_rule = bool(groups) and len(groups[0]) > max(sum(map(len, groups[1:])), 1)
    return Column(
        question,
        sort[0],
        unit,
        tuple((min((cells[n].text for n in own), key=len), len(own)) for own in groups),
        sum(cell.status == "not_found" for cell in cells),
        tuple(sorted(n for own in groups[1:] for n in own)) if has_a_rule else (),
    ), cells


def _typed(answer: str | None) -> Typed:
    if answer in ("Yes", "No"):
        return answer == "Yes"
    if not answer or len(answer.split()) > LONGEST_FIGURE:
        return None
    amounts, times = find_quantities(answer), find_times(answer)
    # "Two (2) years" is one amount.
    if len({one.value for one in amounts}) == 1 and len({one.unit for one in amounts} - {""}) <= 1:
        return max(amounts, key=lambda one: one.unit)
    if len(times) == 1 and times[0].year and not amounts:
        time = times[0]
        month = time.month or (time.quarter and 3 * time.quarter - 2)
        return "-".join(f"{part:02}" for part in (time.year, month, time.day) if part)
    return None


def _sort_of(typed: Typed) -> tuple[Kind, str]:
    """Only amounts of one dimension can be set in order: not pounds among euros."""
    if isinstance(typed, Quantity):
        return "amount", typed.dimension
    return ("text" if typed is None else "yes_no" if isinstance(typed, bool) else "date"), ""


def _value(typed: Typed, unit: str) -> bool | float | str | None:
    if not isinstance(typed, Quantity):
        return typed
    return float(f"{in_base_units(typed) / in_base_units(replace(typed, value=1, unit=unit)):.12g}")


def _groups(cells: Sequence[Cell]) -> list[list[int]]:
    """The positions of the cells that give one answer, the most common first."""
    exact: dict[object, list[int]] = {}
    for n, cell in enumerate(cells):
        if cell.answer:
            exact.setdefault(tuple(plain_words(cell.answer)) if cell.value is None else cell.value, []).append(n)
    groups: list[list[int]] = []
    for own in sorted(exact.values(), key=len, reverse=True):
        like = next((group for group in groups[:COMPARED] if _agree(cells[group[0]], cells[own[0]])), None)
        like.extend(own) if like else groups.append(own)
    return sorted(groups, key=len, reverse=True)


def _agree(a: Cell, b: Cell) -> bool:
    is_short = all(one.value is None and len(one.text.split()) <= LONGEST_FIGURE for one in (a, b))
    return is_short and same_answer(a.text, b.text)
