"""Reads the figures in a table's cells as the sheet writes them."""

import re
from collections.abc import Mapping, Sequence

from ingest.rows import split_row
from workstation.text.amounts import with_unit
from workstation.text.answers import as_written
from workstation.text.quantities import CURRENCIES, find_quantities
from workstation.text.questions import Question, find_years
from workstation.text.sentences import Sentence, context_of

_FIGURE = re.compile(
    r"(?P<open>[-−(]?) ?(?P<sign>[^\w\s.,()-]|[A-Z]{3} |[A-Z]{1,2}\$)? ?(?P<minus>[-−(]?)"
    r"(?P<digits>\d(?:[\d.,'’\s]{0,24}\d)?) ?\)? ?(?P<trailing>-?) ?(?P<unit>[^\s\d()-]{0,4})\)?"
)
_CODE = re.compile(r"[A-Z]{3}")
_DECIMAL_COMMA = re.compile(r",\d\d?$|,\d{4,}$|\.\d{3}[.,]|^0,")
_DECIMAL_POINT = re.compile(r"\.\d\d?$|\.\d{4,}$|,\d{3}[.,]|^0\.|^\d{4,}\.")


def is_amount(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell))


def column_amounts(header: str, rows: Sequence[Mapping[str, str]], caption: str) -> list[str]:
    """Each row's figure in one notation, with its unit. Empty where a row has none."""
    figures = [_FIGURE.fullmatch(row.get(header, "")) for row in rows]
    comma = _has_decimal_comma([one["digits"] for one in figures if one])
    return [_in_full(one, comma, header, caption, row) if one else "" for one, row in zip(figures, rows, strict=True)]


def currency_of(written: str) -> str:
    known = (one.dimension for one in find_quantities(written) if one.dimension in CURRENCIES)
    return next(known, next(iter(_CODE.findall(written)), ""))


def in_the_right_column(answer: str, row: Sentence, question: Question) -> str | None:
    """The answer with its unit, from the column of the year that is asked about. None if the row has no such year."""
    cells, caption = split_row(row.evidence.quote), row.passage.caption or context_of(row.passage)
    taken = next(((header, value) for header, value in cells if as_written(answer, value)), None)
    if taken is None:
        return answer
    if question.years and find_years(taken[0]) and not set(question.years) & set(find_years(taken[0])):
        taken = next((cell for cell in cells if set(question.years) & set(find_years(cell[0]))), None)
        return with_unit(taken[1], taken[0], caption, cells[0][1]) if taken else None
    return with_unit(taken[1], taken[0], caption, cells[0][1]) if is_amount(taken[1]) else answer


def _has_decimal_comma(digits: Sequence[str]) -> bool:
    """One clear cell settles its column. With none, "12.400" beside "950" has thousands, and beside "9.500" has not."""
    if any(map(_DECIMAL_COMMA.search, digits)) != any(map(_DECIMAL_POINT.search, digits)):
        return any(map(_DECIMAL_COMMA.search, digits))
    whole = [one for one in digits if one.isdecimal()]
    return not any("," in one for one in digits) and bool(whole) and all(100 <= int(one) < 1000 for one in whole)


def _in_full(figure: re.Match[str], comma: bool, header: str, caption: str, row: Mapping[str, str]) -> str:
    whole, _, decimals = re.sub(r"[^\d,]" if comma else r"[^\d.]", "", figure["digits"]).partition(".,"[comma])
    digits = f"{int(whole):,}{'.' * bool(decimals)}{decimals}"
    minus = "-" * bool(figure["open"] or figure["minus"] or figure["trailing"])
    beside = (value for name, value in row.items() if "curr" in name.lower() or name.lower() == "ccy")
    unit = (figure["sign"] or "").strip() or figure["unit"] or next(beside, "")
    if unit in CURRENCIES - {"CHF"} or not unit:
        return with_unit(f"{minus}{unit}{digits}", header, caption)
    return f"{minus}{digits} {unit}".replace(" %", "%")
