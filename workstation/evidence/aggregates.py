"""Reads a question as a total, an average, an extreme or a count over one table."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ingest.dates import find_dates
from workstation.sources.aggregate import Aggregate, Column, Filter, Function, Table, Test
from workstation.sources.schema import in_words
from workstation.text.questions import Question, find_years
from workstation.text.words import STOP_WORDS, content_words

_FUNCTIONS: dict[Function, str] = {
    "avg": r"average|mean",
    "max": r"highest|largest|biggest|greatest|maximum",
    "min": r"lowest|smallest|minimum",
    "sum": r"total|altogether|in all|combined|overall|sum|across all|together|between them|(?:whole|all) of|all told",
}
_COUNTED = re.compile(r"(?i)\b(?:how many|number of|count of) ((?:[\w'’-]+ ?){1,3})")
_AMOUNT_TESTS: dict[Test, str] = {
    ">=": "at least|no less than",
    "<=": "at most|up to|no more than",
    ">": "over|above|exceeding|(?:more|greater|larger|higher) than",
    "<": "under|below|(?:less|fewer|smaller|lower) than",
}
_DATE_TESTS: dict[str, Test] = {"before": "<", "after": ">", "since": ">=", "until": "<=", "through": "<=", "by": "<="}
_NUMBER = r" [$£€]?(\d[\d,]{0,24}(?:\.\d+)?)(?: ?(k|thousand|m|million)\b)?"
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
# Small words, which no count of the explained words would miss, that ask for something else than is built here.
_BEYOND = re.compile(
    r"(?i)\b(?:not|no|never|without|except|excluding|other than|each|per|than|most|more|before|after|since|until"
    r"|between|both|only|same|yet|now)\b|n['’]t\b|^(?:\w+ )?(?:who|which|when|where|why)\b"
)
_OF_ANY_TOTAL = """total altogether combined overall sum together average mean number count amount value highest largest
biggest greatest maximum lowest smallest minimum listed recorded rows records entries database table across different
distinct year month quarter whole told"""
# In words. A longer value is a remark, which a question may share words with by chance.
LONGEST_LABEL = 5
_COUNTS = frozenset(content_words("count number received"))
# Left unexplained, one of these is a period that the query would ignore.
_OF_A_PERIOD = frozenset(
    content_words("january february march april june july august september october november december last next today")
) | {"May"}
_SAYS_HOW_MUCH = frozenset(content_words("amount total value price cost revenue spend sales"))


@dataclass(frozen=True, slots=True)
class Reading:
    aggregate: Aggregate
    unexplained: frozenset[str]
    """The question's words that neither the query nor the table's names account for."""
    explicit: bool
    """The question asks for a calculation in so many words. If not, it may mean the figure of one row."""


def asks_for_a_total(text: str) -> bool:
    return bool(_function(text) or _COUNTED.search(text) or re.search(r"(?i)\bhow much\b", text))


def read_aggregate(question: Question, table: Table, values: Callable[[Column], Sequence[str]]) -> Reading | None:
    """`values` gives the values of a column of labels."""
    text, limits = _amount_limits(re.sub(r"\bbetween them\b", "together", question.text))
    text, periods = _periods(text) if table.of_kind("date") else (text, [])
    in_names = set(" ".join(question.named).lower().split())
    if any(found[0].lower() not in in_names for found in _BEYOND.finditer(text)):
        return None
    asked, own = _terms(re.sub(r"^\w", lambda first: first[0].lower(), text)), _words(table.name)
    names = set(content_words(" ".join([*question.named, *map(str, question.years)])))
    filters, matched = _label_filters(table, values, asked, names)
    flags = [one for one in table.of_kind("flag") if _words(one.name) and _words(one.name) <= asked - matched]
    filters += [Filter(column.name, "=", (1,)) for column in flags]
    amounts = table.of_kind("amount")
    named = _named(amounts, asked - matched - own) or _named(amounts, (asked - matched) & _SAYS_HOW_MUCH)
    if limits:
        if not (limited := named or _usual(amounts)):
            return None
        filters += [Filter(limited.name, test, (value,)) for test, value in limits]
    if periods:
        dates = [one for one in table.of_kind("date") if all(len(when[0]) <= one.exact_to for _, when in periods)]
        if not (dated := _named(dates, asked - own) or next(iter(dates), None)):
            return None
        filters += [Filter(dated.name, test, when) for test, when in periods]
    # Filters must all hold, so "or" can stand only between values of one column.
    if len(re.findall(r"(?i)\bor\b", question.masked)) > sum(len(one.values) - 1 for one in filters):
        return None
    if not (measure := _measure(text, table, named, matched)):
        return None
    function, column = measure
    used = [column, *flags, *(one for one in table.columns if one.name in {each.column for each in filters})]
    explained = own | matched | _words(_OF_ANY_TOTAL) | _words(" ".join(one.name for one in used if one))
    explained |= _terms(table.name)
    if any(word in _OF_A_PERIOD or word[0].isdecimal() or word.isupper() for word in asked - explained):
        return None
    aggregate = Aggregate(table.name, function, column.name if column else None, tuple(filters))
    return Reading(aggregate, frozenset(asked - explained), function == "count" or bool(_function(text)))


def _terms(text: str) -> set[str]:
    """The content words, and the names that look like small words: "IT", "US", grade "A", "May"."""
    small = (word for word in re.findall(r"\b(?:[A-Z]{2,3}|[A-HJ-Z]|May)\b", text) if word.lower() in STOP_WORDS)
    return {*content_words(text), *small}


def _words(name: str) -> set[str]:
    return set(content_words(in_words(name)))


def _function(text: str) -> Function | None:
    return next((name for name, pattern in _FUNCTIONS.items() if re.search(rf"(?i)\b(?:{pattern})\b", text)), None)


def _measure(text: str, table: Table, named: Column | None, matched: set[str]) -> tuple[Function, Column | None] | None:
    function = _function(text)
    if not (counted := _COUNTED.search(text)):
        column = named or _usual(table.of_kind("amount"))
        return (function or "sum", column) if column else None
    things = content_words(re.split(r"(?i)\b(?:in|of|did|do|does|are|were|ha\w+|with|for|from)\b", counted[1])[0])
    # What follows the word for a row is the verb, as in "how many repairs cost".
    last = max((n for n, word in enumerate(things) if word in _words(table.name)), default=len(things))
    for thing in (word for word in reversed(things[: last + 1]) if word not in matched):
        column = named if named and thing in _words(named.name) else _named(table.of_kind("amount"), {thing})
        is_a_row = thing in _words(f"{table.name} rows records entries")
        # In a table of orders, a column "late orders" counts them, and a column "order value" does not.
        heads = [word for word in content_words(in_words(column.name)) if word not in _COUNTS] if column else []
        if column and (not is_a_row or heads[-1:] == [thing]):
            return function or "sum", column
        if is_a_row and named and find_years(named.name):
            # With a column for each year, the table's name says what its figures count.
            return function or "sum", named
        if is_a_row:
            return ("count", None) if function in (None, "sum") else None
        if (column := _named(table.of_kind("label"), {thing})) and function in (None, "sum"):
            return "count", column
    return None


def _named(columns: Sequence[Column], asked: set[str]) -> Column | None:
    best = min(columns, key=lambda one: (-len(_words(one.name) & asked), len(_words(one.name))), default=None)
    return best if best and _words(best.name) & asked else None


def _usual(amounts: Sequence[Column]) -> Column | None:
    """The column that "how much" means, if there is just one of its kind."""
    fitting = [column for column in amounts if _words(column.name) & _SAYS_HOW_MUCH] or amounts
    return fitting[0] if len(fitting) == 1 else None


def _amount_limits(text: str) -> tuple[str, list[tuple[Test, float]]]:
    """The limits, and the text without them."""
    limits: list[tuple[Test, float]] = []
    for test, words in _AMOUNT_TESTS.items():
        # "Over 2024" is a period.
        pattern = re.compile(rf"(?i)\b(?:{words})(?!(?<=over) (?:19|20)\d\d\b(?! \w)){_NUMBER}")
        limits += [(test, float(n.replace(",", "")) * _SCALES.get(s.lower(), 1)) for n, s in pattern.findall(text)]
        text = pattern.sub("", text)
    return text, limits


def _periods(text: str) -> tuple[str, list[tuple[Test, tuple[str, ...]]]]:
    """The tests of a date, and the text without them. Periods that are simply listed are alternatives."""
    found = sorted(_dates(text))
    found = [one for n, one in enumerate(found) if not any(a <= one[0] < b for a, b, _ in found[:n])]
    tests: list[tuple[Test, tuple[str, ...]]] = []
    listed: list[str] = []
    rest, at, in_range = "", 0, False
    for position, (start, end, units) in enumerate(found):
        before, word = re.findall(r"(?s)^(.*?)(\w*)\s*$", text[at:start])[0]
        word, has_next = word.lower(), position + 1 < len(found)
        opens = has_next and (word == "between" or text[end : found[position + 1][0]].strip() in ("to", "-", "–"))
        test = "<=" if in_range else ">=" if opens else _DATE_TESTS.get(word)
        if test:
            tests.append((test, (units[0] if test in ("<", ">=") else units[-1],)))
        else:
            listed += units
        rest, at, in_range = f"{rest}{before if test else text[at:start]} ", end, opens
    if len(set(map(len, listed))) > 1:
        return text, []
    return rest + text[at:], [*tests, ("=", tuple(listed))] if listed else tests


def _dates(text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each period's span, and the years, months or days that it is made of."""
    for one in find_dates(text):
        # A date such as 01/02/2024 is known only by its year, which is not what was asked.
        if len(one.iso) > 4:
            yield one.start, one.end, (one.iso,)
    for quarter in re.finditer(r"\bQ([1-4]) (?:of )?((?:19|20)\d\d)\b", text):
        yield *quarter.span(), tuple(f"{quarter[2]}-{3 * int(quarter[1]) - back:02}" for back in (2, 1, 0))
    for year in re.finditer(r"(?<![\w/.,£$€])(?<![A-Za-z]-)(?:19|20)\d\d\b(?![.,/]\d)", text):
        yield *year.span(), (year[0],)


def _label_filters(
    table: Table, values: Callable[[Column], Sequence[str]], asked: set[str], names: set[str]
) -> tuple[list[Filter], set[str]]:
    """The values that the question names, and the words that they use up. The longest match has the first claim."""
    free, filters = set(asked), []
    # A table that is called after a site or a year may hold rows of others too.
    generic = (_words(table.name) - names) | _words(_OF_ANY_TOTAL)
    left = {column: {value: _terms(value) for value in values(column)} for column in table.of_kind("label")}
    while options := [
        (bool(whole), max(len(worded[value] & free) for value in kept), column, kept)
        for column, worded in left.items()
        if (
            kept := (whole := _said(worded, free, generic))
            or _said_in_part(worded, free - generic - _words(column.name), names)
        )
    ]:
        _, _, column, kept = max(options, key=lambda option: (option[1], option[0]))
        filters.append(Filter(column.name, "=", tuple(sorted(kept))))
        worded = left.pop(column)
        free -= {word for value in kept for word in worded[value]}
    return filters, asked - free


def _said(worded: dict[str, set[str]], free: set[str], generic: set[str]) -> list[str]:
    """Those that the question has whole. "North East" in it does not also name "North"."""
    whole = {value: words for value, words in worded.items() if words <= free and words - generic}
    return [value for value, words in whole.items() if not any(words < other for other in whole.values())]


def _said_in_part(worded: dict[str, set[str]], free: set[str], names: set[str]) -> list[str]:
    """The short values that hold a name of the question's, or two of its words, as "Acme Tools Ltd" holds "Acme"."""
    shared = {value: words & free for value, words in worded.items() if len(words) <= LONGEST_LABEL}
    best = max((words for words in shared.values() if words & names or len(words) > 1), key=len, default=None)
    return [value for value, words in shared.items() if words == best]
