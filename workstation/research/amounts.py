"""Writes a computed amount in the manner of the figures that it came from."""

import re

_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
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
