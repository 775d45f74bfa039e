"""Totals, averages and counts over a table's rows, when the question's words account for the whole query."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ingest.rows import split_row
from workstation.core.claims import Claim, Evidence
from workstation.core.documents import Passage
from workstation.evidence.quantities import Quantity, find_quantities
from workstation.evidence.statements import statement_of, units
from workstation.evidence.words import content_words
from workstation.research.amounts import write_amount
from workstation.research.inquiry import Inquiry, share
from workstation.research.rows import with_scale
from workstation.research.track import Conclusion, Part, Track

_SUM = re.compile(r"(?i)\b(?:total|altogether|in all|combined|overall|sum|across all|together)\b")
_MEAN = re.compile(r"(?i)\b(?:average|mean)\b")
_COUNT = re.compile(r"(?i)\bhow many\b|\bnumber of\b")
_OF_THE_SUM = frozenset(content_words("total altogether combined overall sum together average mean number amount "
                                      "two three four five six seven eight nine ten listed recorded rows"))  # fmt: skip
# The table must account for this share of the question, by the rarity of its words, and for every name and year.
EXPLAINED = 0.6
ROWS_SHOWN = 12
STRENGTH = 0.9


@dataclass(frozen=True, slots=True)
class _Row:
    evidence: Evidence
    cells: dict[str, str]


def find_total(inquiry: Inquiry, track: Track, passages: Sequence[Passage]) -> Conclusion | None:
    text = track.question.text
    if not (_SUM.search(text) or _MEAN.search(text) or _COUNT.search(text) or re.match(r"(?i)how much", text)):
        return None
    weights = {word: weight for word, weight in inquiry.weights(text).items() if word not in _OF_THE_SUM}
    tables = {(one.document.id, one.table): one for one in passages if one.role == "table" and one.place.page is None}
    found = [
        one
        for passage in list(tables.values())[:4]
        if (one := _total(track, passage, _rows(inquiry, passage), weights))
    ]
    return max(found, key=lambda one: one.strength, default=None)


def _rows(inquiry: Inquiry, one: Passage) -> list[_Row]:
    table = [
        passage
        for passage in inquiry.shelf.passages(one.document.id)
        if passage.table == one.table and passage.role == "table"
    ]
    rows = [
        _Row(Evidence(passage, passage.start + start, passage.start + end), dict(split_row(passage.text[start:end])))
        for passage in table
        for start, end in units(passage)
    ]
    # A table's own total would count everything twice.
    return [
        row
        for row in rows
        if not any(re.match(r"(?i)(?:grand |sub-?)?totals?\b", value) for value in row.cells.values())
    ]


def _words(text: str) -> set[str]:
    return set(content_words(text.replace("_", " ")))


def _total(track: Track, passage: Passage, rows: list[_Row], weights: dict[str, float]) -> Conclusion | None:
    text, asked = track.question.text, set(weights)
    headers = list(dict.fromkeys(header for row in rows for header in row.cells if header))
    amounts = [header for header in headers if _is_amount_column(header, rows)]
    chosen, conditions, matched = _filter(rows, [header for header in headers if header not in amounts], asked)
    about = _words(f"{passage.context} {passage.document.name}")
    column = _column(amounts, asked - matched, text)
    explained = (
        matched
        | about
        | _words(column or "")
        | {word for header in headers if header not in amounts for word in _words(header)}
    )
    needed = _words(" ".join([*track.question.named, *map(str, track.question.years)])) & asked
    if not needed <= explained or share(weights, explained) < EXPLAINED or not chosen:
        return None
    where = f" where {' and '.join(conditions)}" if conditions else ""
    if column is None:
        if not _COUNT.search(text) or (not conditions and not _SUM.search(text) and "there" not in text):
            return None
        answer = str(len(chosen))
        working = f"Count of the rows{where} = {answer}"
    else:
        written = [
            with_scale(row.cells[column], passage.caption) for row in chosen if _amount(row.cells.get(column, ""))
        ]
        values = [find_quantities(cell)[0].value for cell in written]
        if len(values) < 2 or not (conditions or _SUM.search(text) or _MEAN.search(text)):
            return None
        is_mean = bool(_MEAN.search(text))
        answer = write_amount(fmean(values) if is_mean else sum(values), written[0], text)
        terms = " + ".join(written) if len(written) <= ROWS_SHOWN else f"the sum of {len(written):,} values"
        terms = f"({terms}) / {len(values)}" if is_mean else terms
        working = (
            f"{'Average' if is_mean else 'Sum'} of “{column}” over {len(values):,} rows{where}: {terms} = {answer}"
        )
    claims = tuple(
        Claim(statement_of(row.evidence), (row.evidence,), certainty="high", strength=STRENGTH)
        for row in chosen[:ROWS_SHOWN]
    )
    return Conclusion(
        answer, STRENGTH * (0.8 + 0.2 * share(weights, explained)), (Part(track.id, "The rows", claims),), (working,)
    )


def _is_amount_column(header: str, rows: list[_Row]) -> bool:
    values = [row.cells[header] for row in rows[:200] if header in row.cells]
    is_label = re.search(r"(?i)\b(?:year|date|id|no|ref|code|extension|phone)\b", header.replace("_", " "))
    are_years = all(re.fullmatch(r"(?:19|20)\d\d", value) for value in values)
    numeric = sum(
        bool(re.fullmatch(r"[-(]?[$£€]? ?\d[\d,. ]*\)? ?[^\s\d]{0,4}", value) and _amount(value)) for value in values
    )
    return not is_label and not are_years and numeric >= 0.8 * len(values) > 0


def _amount(cell: str) -> list[Quantity]:
    return find_quantities(with_scale(cell, ""))


def _filter(rows: list[_Row], headers: list[str], asked: set[str]) -> tuple[list[_Row], list[str], set[str]]:
    """The rows whose cells the question names, the conditions in words, and the words that they used."""
    conditions, matched = [], set[str]()
    for header in headers:
        words = {value: _words(value) for value in {row.cells.get(header, "") for row in rows}}
        whole = {value for value, own in words.items() if own and own <= asked - matched}
        overlap = {value: own & asked - matched - _words(header) for value, own in words.items()}
        most = max(map(len, overlap.values()), default=0)
        kept = whole or {
            value for value, shared in overlap.items() if most and len(shared) == most and len(words[value]) <= 4
        }
        if kept:
            rows = [row for row in rows if row.cells.get(header, "") in kept]
            used = set[str]().union(*(words[value] & asked for value in kept))
            matched |= used
            conditions.append(
                f"{header} is {' or '.join(sorted(kept))}"
                if len(kept) <= 4
                else f"{header} has {' '.join(sorted(used))}"
            )
    return rows, conditions, matched


def _column(amounts: list[str], asked: set[str], text: str) -> str | None:
    """The column that the question names, or the only one with amounts."""
    named = sorted(amounts, key=lambda header: (-len(_words(header) & asked), len(_words(header))))
    if named and _words(named[0]) & asked:
        return named[0]
    named = [header for header in amounts if _words(header) & _words(text)]
    return (named or amounts)[0] if len(named or amounts) == 1 and not _COUNT.search(text) else None
