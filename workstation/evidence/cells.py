"""Answers in tables and header fields: the question picks a row by its labels and a column by its header."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ingest.rows import split_row
from workstation.evidence.answers import AMOUNTS, kind_fit
from workstation.evidence.fit import Setting, period_fit, subject_fit
from workstation.evidence.quantities import CURRENCIES, find_quantities, stated_scale, stated_unit
from workstation.evidence.question import Question, holds, stems_of
from workstation.evidence.spans import Candidate, prefix_for, wording
from workstation.evidence.statements import units
from workstation.evidence.times import find_times

# What a header is called when a question asks for that kind of thing in other words.
_HEADERS = {
    "person": "author authors owner manager sponsor contact name by from lead assignee responsible",
    "place": "site location based town city country address region office",
    "date": "date created due issued start deadline year",
    "money": "price cost amount value fee total",
}
_SCALE_NAMES = {1e3: "thousand", 1e6: "million", 1e9: "billion"}


@dataclass(frozen=True, slots=True)
class _Cell:
    start: int
    end: int
    answer: str
    words: str
    """The cell with its row's labels and its header, as the reranker reads it."""
    row: float
    """How much of its best label the question names."""
    column: float
    rank: float


def read_cells(question: Question, settings: Sequence[Setting]) -> list[Candidate]:
    found = []
    for setting in settings:
        passage = setting.passage
        cells = [cell for span in units(passage) for cell in _cells(question, setting, *span)]
        if not cells:
            continue
        best = max(cells, key=lambda cell: cell.rank)
        level = {cell.answer for cell in cells if math.isclose(cell.rank, best.rank)}
        fit = kind_fit(question.text, best.answer)
        features = {"row": best.row, "column": best.column, "ambiguous": float(len(level) > 1)}
        features |= {"right_kind": float(fit > 0), "wrong_kind": float(fit < 0)}
        features |= subject_fit(question, setting, best.words, best.answer)
        features |= period_fit(question, setting, best.words, best.answer)
        if setting.alias and stems_of(setting.alias) & stems_of(best.words):
            features |= dict.fromkeys(("name_unsaid", "name_far", "name_absent", "other_name"), 0.0)
            features |= {"covered": max(features["covered"], best.column)}
        premise = f"{prefix_for(question, setting)}{best.words}."
        found.append(
            Candidate(passage, best.start, best.end, best.answer, features, premise, wording(question, setting))
        )
    return found


def _cells(question: Question, setting: Setting, start: int, end: int) -> list[_Cell]:
    passage = setting.passage
    line = passage.text[start:end]
    is_field = passage.role == "header"
    name, _, value = line.partition(": ")
    pairs = [(name, value)] if is_field else split_row(line)
    asked = stems_of(question.text) | stems_of(setting.alias or "")
    named = [_share(value, asked) if stems_of(value) else 0.0 for _, value in pairs]
    cells = []
    for index, (header, value) in enumerate(pairs):
        if not re.search(r"\w", value) or named[index] == 1:
            continue
        labels = [pair for n, pair in enumerate(pairs) if n != index and (named[n] > 0 or n == 0 or _is_period(*pair))]
        row = max((share for n, share in enumerate(named) if n != index), default=0.0)
        if is_field:
            row = max((_share(title, asked) for title in _own_names(setting)), default=0.0)
        answer = _with_unit(
            value, header, passage.caption or "".join(passage.place.headings[-1:]), pairs[0][1] if index else ""
        )
        column = _column_fit(question, header, asked, lone=len(pairs) == 2 and index == 1)
        words = "; ".join(f"{name}: {text}" if name else text for name, text in (*labels, (header, answer)))
        covered = question.coverage(stems_of(words)) + _share(setting.alias or "", stems_of(words))
        period = period_fit(question, setting, words, answer)
        rank = 2 * covered + row + column + kind_fit(question.text, answer) / 2 - 2 * period["period_other"]
        if row > 0:
            cells.append(_Cell(start, end, answer, words, row, column, rank + _recency(question, header)))
    return cells


def _is_period(header: str, value: str) -> bool:
    return bool(find_times(value) and stems_of(header) & stems_of("year period quarter month date week"))


def _own_names(setting: Setting) -> list[str]:
    meta = setting.passage.document.meta
    return [meta.title, *(f"{name} {value}" for name, value in list(meta.fields.items())[:1])]


def _share(label: str, asked: frozenset[str]) -> float:
    """How much of a label the question has. An aside in brackets is no part of it, and a first name may stand alone."""
    stems = stems_of(re.sub(r"\(.*?\)", "", label)) or stems_of(label)
    return sum(holds(asked, stem) for stem in stems) / len(stems) if stems else 0.0


def _column_fit(question: Question, header: str, asked: frozenset[str], *, lone: bool) -> float:
    years = [time for time in find_times(header) if time.year]
    if years and question.times:
        return float(any(time.agrees(wanted) for time in years for wanted in question.times))
    usual = stems_of(header) & stems_of(_HEADERS.get(question.kind, "")) or header.lower() in ("by", "from")
    implied = lone or (bool(years) and question.kind in (*AMOUNTS, "thing"))
    return max(_share(header, asked), 0.6 * bool(usual or implied))


def _recency(question: Question, header: str) -> float:
    """A question without a period means the latest column. This only breaks ties."""
    return 0.0 if question.times else max((time.year or 0 for time in find_times(header)), default=0) * 1e-6


def _with_unit(value: str, header: str, caption: str, label: str) -> str:
    """A bare figure, with the unit and the scale that its header or its table's caption gives."""
    figure = re.fullmatch(r"([£$€]?)\s*([(-]?)\s*([£$€]?)\s*(\d[\d,]*(?:\.\d+)?)\s*\)?", value)
    if not figure or (not find_quantities(value) and not stated_unit(f"{header} {caption}")):
        return value
    sources = (header, label, caption)
    unit = figure[1] or figure[3] or next(filter(None, map(stated_unit, sources)), "")
    scale = next((scale for scale in map(stated_scale, sources) if scale != 1), 1.0)
    if unit == "%" or re.search(r"per\b.*\bshare|\bratio\b|\brate\b", f"{header} {label}", re.IGNORECASE):
        scale = 1.0
    digits = f"{figure[4]} {_SCALE_NAMES[scale]}" if scale != 1 else figure[4]
    sign = "-" if figure[2] else ""
    if unit in CURRENCIES:
        return f"{sign}{unit}{digits}"
    plural = "s" if unit.isalpha() and unit.islower() and len(unit) > 2 and digits != "1" else ""
    return f"{sign}{digits}{'' if unit in ('', '%') else ' '}{unit}{plural}"
