"""Writes amounts: a table's cell with its unit, and a result in the manner of the figures that it came from."""

import re

from workstation.text.quantities import CURRENCIES, find_quantities, stated_scale, stated_unit

_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALE_NAMES = {size: name for name, size in _SCALES.items()}
_CELL = re.compile(r"([£$€]?)\s*([(-]?)\s*([£$€]?)\s*(\d[\d,]*(?:\.\d+)?)\s*\)?")
_AMOUNT = re.compile(
    r"(?P<sign>[$£€¥]?)\s*\(?-?\d[\d,.]*\)?\s*(?P<scale>thousand|million|billion|bn|m\b|k\b)?\s*(?P<unit>%|[^\W\d]*)"
)


def write_amount(value: float, like: str, asked: str = "") -> str:
    """`like` is a figure as a source wrote it. A scale that the question asks for wins over that figure's."""
    model = _AMOUNT.search(like)
    sign, scale, unit = (model["sign"], model["scale"] or "", model["unit"]) if model else ("", "", "")
    wanted = re.search(r"(?i)\bin (?:\w+ )?(thousand|million|billion)s\b", asked)
    scale = wanted[1].lower() if wanted else {"bn": "billion", "m": "million", "k": "thousand"}.get(scale, scale)
    digits = f"{abs(value) / _SCALES.get(scale, 1):,.2f}".rstrip("0").rstrip(".")
    return " ".join(filter(None, (f"{'-' * (value < 0)}{sign}{digits}", scale, unit))).replace(" %", "%")


def with_unit(value: str, header: str, caption: str, label: str = "") -> str:
    """A bare figure, with the unit and the scale that its header, its row's label or its table's caption gives."""
    figure = _CELL.fullmatch(value)
    if not figure or (not find_quantities(value) and not stated_unit(f"{header} {caption}")):
        return value
    sources = (header, label, caption)
    unit = figure[1] or figure[3] or next(filter(None, map(stated_unit, sources)), "")
    scale = next((scale for scale in map(stated_scale, sources) if scale != 1), 1.0)
    # A table "in millions, except per share" gives those with two decimals.
    if unit == "%" or ("per share" in " ".join(sources).lower() and figure[4][-3:-2] == "."):
        scale = 1.0
    digits = f"{figure[4]} {_SCALE_NAMES[scale]}" if scale != 1 else figure[4]
    sign = "-" if figure[2] else ""
    if unit in CURRENCIES:
        return f"{sign}{unit}{digits}"
    plural = "s" if unit.isalpha() and unit.islower() and len(unit) > 2 and digits != "1" else ""
    return f"{sign}{digits}{'' if unit in ('', '%') else ' '}{unit}{plural}"
