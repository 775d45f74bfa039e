"""Answers in tables and header fields: the question picks a row by its labels and a column by its header."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ingest.rows import split_row
from workstation.core.scorers import Scorers
from workstation.evidence.answers import AMOUNTS, kind_fit
from workstation.evidence.fit import Setting, period_fit, subject_fit
from workstation.evidence.names import names_in
from workstation.evidence.quantities import CURRENCIES, find_quantities, stated_scale, stated_unit
from workstation.evidence.question import Question, holds, stems_of
from workstation.evidence.spans import Candidate, prefix_for, wording
from workstation.evidence.statements import units
from workstation.evidence.times import find_times

# What a header is called when a question asks for that kind of thing in other words.
_HEADERS = {
    "person": "author authors owner manager sponsor contact name by from lead assignee responsible",
    "firm": "company firm supplier vendor contractor provider by",
    "place": "site location based town city country address region office",
    "date": "date created due issued start deadline year",
    "money": "price cost amount value fee total",
}
# In the embedder's space: how near a header must be to the question, and by how much the nearest. It then counts as
# much as a header that the question names in most of its words.
NEAR_HEADER, CLEAR_LEAD, BY_MEANING = 0.4, 0.1, 0.8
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


def read_cells(question: Question, settings: Sequence[Setting], scorers: Scorers) -> list[Candidate]:
    found = []
    for setting in settings:
        passage = setting.passage
        cells = [cell for span in units(passage) for cell in _cells(question, setting, scorers, *span)]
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
            features |= dict.fromkeys(("name_far", "name_absent", "other_name", "moved_on"), 0.0)
            features |= {"covered": max(features["covered"], best.column)}
        premise = f"{prefix_for(question, setting)}{best.words}."
        found.append(
            Candidate(passage, best.start, best.end, best.answer, features, premise, wording(question, setting))
        )
    return found


def _cells(question: Question, setting: Setting, scorers: Scorers, start: int, end: int) -> list[_Cell]:
    passage = setting.passage
    line = passage.text[start:end]
    is_field = passage.role == "header"
    name, _, value = line.partition(": ")
    pairs = [(name, value)] if is_field else split_row(line)
    asked = stems_of(question.text) | stems_of(setting.alias or "")
    said = stems_of(line) | setting.context
    named = [0.0 if _is_a_sibling(question, value, said) else _share(value, asked) for _, value in pairs]
    if not is_field and not any(named):
        return []
    meant = _meant_header(question, pairs, named, scorers) if not is_field and max(named) == 1 else None
    cells = []
    for index, (header, value) in enumerate(pairs):
        if not re.search(r"\w", value) or named[index] == 1:
            continue
        labels = [pair for n, pair in enumerate(pairs) if n != index and (named[n] > 0 or n == 0 or _is_period(*pair))]
        row = max((share for n, share in enumerate(named) if n != index), default=0.0)
        if is_field:
            row = max((_share(title, asked) for title in _own_names(setting)), default=0.0)
        answer = with_unit(
            value, header, passage.caption or "".join(passage.place.headings[-1:]), pairs[0][1] if index else ""
        )
        column = _column_fit(question, header, asked, lone=len(pairs) == 2 and index == 1)
        column = max(column, BY_MEANING * (header == meant))
        words = "; ".join(f"{name}: {text}" if name else text for name, text in (*labels, (header, answer)))
        covered = question.coverage(stems_of(words)) + _share(setting.alias or "", stems_of(words))
        period = period_fit(question, setting, words, answer)
        rank = 2 * covered + row + column + kind_fit(question.text, answer) / 2 - 2 * period["period_other"]
        if row > 0:
            cells.append(_Cell(start, end, answer, words, row, column, rank + _recency(question, header)))
    return cells


def _meant_header(
    question: Question, pairs: Sequence[tuple[str, str]], named: Sequence[float], scorers: Scorers
) -> str | None:
    """The header that the question asks for in other words, as "who owns" does "Owner"."""
    labels = stems_of(" ".join(value for (_, value), share in zip(pairs, named, strict=True) if share))
    rest = " ".join(word for word in question.timeless.split() if not stems_of(word) & labels)
    headers = [
        header
        for (header, value), share in zip(pairs, named, strict=True)
        if not share and re.search(r"[^\W\d]{2}", header) and kind_fit(question.text, value) >= 0
    ]
    if not headers or any(_share(header, stems_of(rest)) > 0.5 for header in headers):
        return None
    vectors = scorers.embed([rest, *(header.replace("_", " ") for header in headers)])
    *others, (nearness, header) = sorted(zip(map(float, vectors[1:] @ vectors[0]), headers, strict=True))
    return header if nearness >= max([NEAR_HEADER, *(one + CLEAR_LEAD for one, _ in others)]) else None


def _is_a_sibling(question: Question, label: str, row: frozenset[str]) -> bool:
    """Whether the label shares a part of a name in the question, and differs in the rest: "RM-17" for "RM-22"."""
    own = stems_of(re.sub(r"\(.*?\)", "", label))
    names = (stems_of(name) for name in names_in(question.timeless))
    return any(name & own and name - row and own - stems_of(question.text) for name in names)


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
    usual = stems_of(header) & stems_of(_HEADERS.get(question.kind, "")) or (
        re.search(r"(?i)^from$|(?:^|[ _])by$", header) and question.kind in ("person", "firm")
    )
    implied = lone or (bool(years) and question.kind in (*AMOUNTS, "thing"))
    clipped = header.rstrip(".").lower()
    if len(clipped) >= 3 and any(term.word.startswith(clipped) for term in question.terms):
        return 1.0
    return max(_share(header, asked), 0.6 * bool(usual or implied))


def _recency(question: Question, header: str) -> float:
    """A question without a period means the latest column. This only breaks ties."""
    return 0.0 if question.times else max((time.year or 0 for time in find_times(header)), default=0) * 1e-6


def with_unit(value: str, header: str, caption: str, label: str) -> str:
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
