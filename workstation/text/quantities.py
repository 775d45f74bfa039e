"""Amounts in text, and whether two of them are the same."""

import re
from dataclasses import dataclass
from functools import lru_cache

from workstation.text.times import Time, find_times

# A rounded figure agrees with an exact one, but "2 million" is not "2.4 million".
ROUNDING_LIMIT = 0.05
# How far "about 300" reaches.
APPROXIMATION = 0.1

SCALES = {
    **dict.fromkeys(("k", "thousand", "thousands"), 1e3),
    **dict.fromkeys(("m", "mn", "mm", "mio", "million", "millions"), 1e6),
    **dict.fromkeys(("b", "bn", "billion", "billions"), 1e9),
    **dict.fromkeys(("tn", "trillion"), 1e12),
    "lakh": 1e5,
    "crore": 1e7,
}

# dimension -> "unit=size in the dimension's first unit", then the unit's other spellings
_MEASURES = {
    "£": ["£=1,GBP,pound,sterling", "p=0.01,pence"],
    "$": ["$=1,US$,USD,dollar", "cent=0.01,¢"],
    "€": ["€=1,EUR,euro"],
    "¥": ["¥=1,JPY,yen"],
    "₹": ["₹=1,INR,Rs,rupee"],
    "CHF": ["CHF=1,franc"],
    "share": ["%=1,percent,per cent,pct", "bp=0.01,bps,basis point"],
    "time": [
        *("day=1", "second=0.000011574,sec", "minute=0.00069444,min", "hour=0.0416667,hr,h", "week=7"),
        *("fortnight=14", "month=30.4375", "year=365.25,yr", "decade=3652.5"),
    ],
    "length": [
        *("m=1,metre,meter", "mm=0.001,millimetre,millimeter", "cm=0.01,centimetre,centimeter"),
        *("km=1000,kilometre,kilometer", "mile=1609.344,mi", "ft=0.3048,foot,feet", "inch=0.0254,inches"),
    ],
    "area": [
        *("m²=1,m2,square metre,square meter,sq m", "km²=1e6,km2,square kilometre,square kilometer,sq km"),
        *("sq ft=0.092903,square feet,square foot", "sq mi=2589988,square mile", "hectare=1e4,ha", "acre=4046.86"),
    ],
    "mass": ["kg=1,kilogram,kilo", "g=0.001,gram", "mg=1e-6,milligram", "tonne=1000,ton,metric ton", "lb=0.45359"],
    "volume": ["litre=1,liter,l,L", "ml=0.001,mL,millilitre", "m³=1000,m3,cubic metre,cubic meter", "gallon=3.785"],
    "energy": ["kWh=1", "MWh=1e3", "GWh=1e6", "TWh=1e9"],
    "power": ["kW=1,kilowatt", "W=0.001,watt", "MW=1e3,megawatt", "GW=1e6,gigawatt"],
    "data": ["MB=1,megabyte", "kB=0.001,KB,kilobyte", "GB=1e3,gigabyte", "TB=1e6,terabyte", "PB=1e9,petabyte"],
    "speed": ["km/h=1,kph", "mph=1.609344"],
    "temperature": ["°C=1,degree,°"],
    "°F": ["°F=1"],
}
CURRENCIES = frozenset({"£", "$", "€", "¥", "₹", "CHF"})

_UNIT_OF: dict[str, str] = {}
_SIZE_OF: dict[str, tuple[str, float]] = {"": ("", 1.0)}
for _dimension, _entries in _MEASURES.items():
    for _entry in _entries:
        _unit, _, _rest = _entry.partition("=")
        _size, *_spellings = _rest.split(",")
        _SIZE_OF[_unit] = (_dimension, float(_size))
        for _spelling in (_unit, *_spellings):
            _plural = [_spelling + "s"] if len(_spelling) > 1 and _spelling.islower() else []
            _UNIT_OF |= dict.fromkeys([_spelling, *_plural], _unit)
            if len(_spelling) > 3:
                _UNIT_OF |= dict.fromkeys([form.title() for form in (_spelling, *_plural)], _unit)

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
_SMALL = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{'|'.join(_ONES.split()[1:10])}))?|{_ONES.replace(' ', '|')})\b"
_UNIT = "|".join(re.escape(unit).replace(r"\ ", r"\s") for unit in sorted(_UNIT_OF, key=len, reverse=True))
_QUANTITY = re.compile(
    r"(?<![\w.,/:#])(?<![A-Za-z]-)(?<!\b(?:19|20)\d\d[–-])(?P<minus>(?<![\w%)])[-−](?=[\d£$€]))?(?P<open>\()?"
    r"(?:(?P<currency>US\$|[£$€¥₹]|(?:USD|GBP|EUR|CHF|JPY|INR|Rs\.?)(?= ?\d))\s?(?P<open_inside>\()?)?"
    r"(?:(?P<digits>\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}|\d{1,3}(?:[,\u202f\u2009']\d{3})+(?:\.\d+)?(?!\d)"
    r"|\d+(?:\.\d+|,\d\d?(?![\d,]))?)(?![:/.]?\d|(?:st|nd|rd|th)\b)"
    rf"|(?P<words>(?i:(?:{_SMALL}|a(?= (?:hundred|thousand|million|billion|dozen|fortnight)\b))"
    rf"(?: dozen| hundred(?: (?:and )?{_SMALL})?)?)))"
    r"(?P<close>\))?(?:\s?(?P<scale>(?i:thousand|million|billion|trillion|lakh|crore|bn|mn|mio|tn|mm|[kmb]))(?![\w²³/]))?"
    rf"(?:[\s-]?(?P<unit>{_UNIT})(?![\w²³]))?(?(open)(?(close)|(?P<close_last>\))?))"
)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
# "The first three quarters of the year" is a period.
_FRACTION = re.compile(
    r"(?i)(?<!first )(?<!last )(?<!second )(?<!past )(?<!the )\b(?:(?P<count>a|one|two|three|four|nine)[- ]"
    r"(?P<part>third|quarter|fifth|tenth)s?|half)(?: (?:of )?a (?P<scale>million|billion)\b|(?= of (?!an? |\d{4}\b))"
    r"|(?<=thirds)|(?<=fifths)|(?<=tenths))"
)
_ROUGHLY = re.compile(
    r"(?:about|around|approximately|approx\.?|roughly|nearly|almost|some|circa|over|more than|just under|~)\s*$", re.I
)
_CAPTION_SCALE = re.compile(
    r"(?:\bin|[£$€]|\b(?:USD|GBP|EUR))\s*(?P<word>thousands?|millions?|billions?)\b|[£$€]\s?(?P<short>k|mn?|bn|'?000)s?\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    value: float
    """With its scale applied: "£1.2m" is 1,200,000."""
    unit: str
    """One spelling for each unit, such as "£", "%", "month" or "MWh". Empty for a plain count."""
    slack: float = 0.0
    """How far the true value may lie from `value`, by the way it is written."""

    @property
    def dimension(self) -> str:
        """What is measured, such as "time" or "mass". Each currency is a dimension of its own."""
        return _SIZE_OF[self.unit][0]


def find_quantities(text: str) -> list[Quantity]:
    """The amounts in `text`. Years, dates, times of day, ordinals and codes are not amounts."""
    return list(_find(text))


def same_amount(a: Quantity, b: Quantity) -> bool:
    """Whether two amounts are equal, across units and as far as either is rounded."""
    if not comparable(a, b):
        return False
    size_a, size_b = (_SIZE_OF[a.unit][1], _SIZE_OF[b.unit][1]) if a.unit and b.unit else (1.0, 1.0)
    gap = abs(a.value * size_a - b.value * size_b)
    return gap <= max(a.slack * size_a, b.slack * size_b, 1e-4 * abs(a.value * size_a) * (size_a != size_b), 1e-9)


def in_base_units(amount: Quantity) -> float:
    return amount.value * _SIZE_OF[amount.unit][1]


def unit_in_words(unit: str, value: float) -> str:
    """ "Years" for 2, and "year" for 1. An abbreviation has no plural."""
    is_word = unit.isalpha() and unit.islower() and len(unit) > 2
    return unit + ("es" if unit == "inch" else "s") * (is_word and value != 1)


def comparable(a: Quantity, b: Quantity) -> bool:
    return a.dimension == b.dimension or not (a.unit and b.unit)


def stated_scale(text: str) -> float:
    """The factor that a caption or header sets for its figures, such as "(in millions)" or "£'000"."""
    match = _CAPTION_SCALE.search(text)
    return SCALES.get((match["word"] or match["short"]).lower(), 1e3) if match else 1.0


def stated_unit(text: str) -> str:
    """The unit that a caption, header or question names without a figure, such as "(MWh)" or "in pounds"."""
    for match in re.finditer(rf"([£$€¥₹%])|(?:[(_]|\bin\s|,\s)({_UNIT})(?![\w²³'’])", text):
        if match[1] or len(match[2]) > 1 or not match[2].isalpha():
            return _UNIT_OF[match[1] or " ".join(match[2].split())]
    return ""


def dimension_of(word: str) -> str:
    """What a unit's name measures: "time" for "weeks". Empty for any other word."""
    return _SIZE_OF[_UNIT_OF.get(word, "")][0]


@lru_cache(maxsize=8192)
def _find(text: str) -> tuple[Quantity, ...]:
    times = find_times(text)
    found = [_fraction(match) for match in _FRACTION.finditer(text)]
    taken: list[Time | Quantity] = [*times, *found]
    for match in _QUANTITY.finditer(text):
        at = match.start("digits") if match["digits"] else match.start("words")
        if not any(one.start <= at < one.end for one in taken) and (quantity := _read(match)):
            found.append(quantity)
    return tuple(sorted(found, key=lambda one: one.start))


def _fraction(match: re.Match[str]) -> Quantity:
    share = _from_words(match["count"] or "a") / _PARTS[(match["part"] or "half").lower()]
    value = share * (SCALES[match["scale"].lower()] if match["scale"] else 100)
    return Quantity(*match.span(), value, "" if match["scale"] else "%", ROUNDING_LIMIT * value)


def _read(match: re.Match[str]) -> Quantity | None:
    text, (start, end) = match.string, match.span()
    unit = _UNIT_OF[" ".join((match["currency"] or match["unit"]).rstrip(".").split())] if _has_unit(match) else ""
    if match["currency"] and match["unit"]:
        end = max(match.end(part) for part in ("digits", "words", "close", "scale"))
    written = match["scale"] or ""
    scale = SCALES.get(written.lower(), 1.0)
    if written in ("m", "mm") and not unit and not re.match(r" [a-z]+(?:s|people)\b| people", text[end:]):
        scale, unit = 1.0, written
    if match["words"] and not unit and scale == 1 and _is_pronoun(match):
        return None
    value, step = _from_digits(match["digits"]) if match["digits"] else (_from_words(match["words"]), 1.0)
    opened, closed = match["open"] or match["open_inside"], match["close"] or match["close_last"]
    # Accounts put losses in brackets; prose puts asides there, as in "thirty (30) days" or "rose by 4 (12%)".
    accounting = opened and closed and not re.search(r"[A-Za-z\d%]\s?$", text[max(0, start - 2) : start])
    if match["minus"] or accounting or (match["open_inside"] and closed):
        value = -value
    elif not (match["close"] and end > match.end("close")) or not match["open"]:
        start += bool(match["open"])
        end -= text[end - 1] == ")"
    size = abs(value) * scale
    rough = _ROUGHLY.search(text, max(0, start - 16), start)
    slack = APPROXIMATION * size if rough else min(step * scale / 2, ROUNDING_LIMIT * size)
    return Quantity(start, end, round(value * scale, 9), unit, slack)


def _has_unit(match: re.Match[str]) -> bool:
    return bool(match["currency"] or match["unit"])


def _is_pronoun(match: re.Match[str]) -> bool:
    """ "No one", "one of them" and "a one-off" count nothing."""
    before, after = match.string[max(0, match.start() - 8) : match.start()], match.string[match.end() :][:9]
    return match["words"].lower() == "one" and bool(
        re.search(r"\b(?:no|the|this|that|which|any|each|old|new) $", before, re.I)
        or re.match(r"-| (?:of|another|who|that|is|was)\b", after)
    )


def _from_digits(digits: str) -> tuple[float, float]:
    """The value, and the size of its last digit."""
    if re.search(r",\d\d?$|\.\d{3}[.,]", digits):
        digits = digits.replace(".", "").replace(",", ".")
    digits = re.sub(r"[^\d.]", "", digits)
    return float(digits), 10.0 ** -len(digits.partition(".")[2])


def _from_words(words: str) -> float:
    value = 0
    for word in re.split(r"[- ]", words.lower()):
        if word in ("hundred", "dozen"):
            value *= 100 if word == "hundred" else 12
        else:
            value += 1 if word == "a" else _NUMBER_WORDS.get(word, 0)
    return float(value)
