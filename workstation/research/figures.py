"""Finds a figure among all the table rows of a few long documents.

A page of figures is a poor match for a question by keywords or by vectors, but a row's label is a close one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ingest.rows import split_row
from workstation.core.claims import Finding
from workstation.core.documents import Passage
from workstation.evidence.cells import is_amount
from workstation.research.bench import Workbench
from workstation.research.queries import wording
from workstation.research.state import State, Work
from workstation.text.amounts import with_unit
from workstation.text.names import spelled_out
from workstation.text.questions import AUXILIARY, YEAR, find_years
from workstation.text.sentences import Sentence, context_of, sentences_in
from workstation.text.words import STOP_WORDS, content_words, is_ordinary, plain_words, stem, word_spans

# Labels are nominated by their cosine to the measure, so many of them and down to this.
NOMINEES, RELATED = 10, 0.4
# "Unearned revenue" is as near to "revenue" as "Net sales" is. But of two names for one thing, each entails the other.
SAME_MEASURE = 0.8
# A figure that a report gives in several tables is the one for the whole, and not for a part or a share.
REPEAT_BONUS, MOST_REPEATS = 0.04, 4
# What a table gains if the question names it, or something like it. A figure is best taken from the fullest table.
NAMED_BONUS, PLACE_WEIGHT, ROW_BONUS, MOST_ROWS = 0.25, 0.3, 0.002, 40
STRENGTH = 0.8

_NO_MEASURE = re.compile(r"(?i)\([^()]*\)|\byear[- ]end\b|\bfiscal\b|\b(?:total )?amount\b")
_PREDICATE = re.compile(rf"\b{AUXILIARY}\b.*")


@dataclass(frozen=True, slots=True)
class _Cell:
    row: Sentence
    label: str
    header: str
    value: str

    @property
    def digits(self) -> str:
        return re.sub(r"\D", "", self.value)

    @property
    def words(self) -> str:
        """The label without its remarks and footnote marks."""
        return " ".join(re.sub(r"\([^()]*\)|\$|\d[\d,.]*", " ", self.label).split()).strip(" ,:—–-")

    @property
    def table(self) -> tuple[str, int | None, str]:
        passage = self.row.passage
        return passage.document.id, passage.place.page, context_of(passage)

    def finding(self, strength: float) -> Finding:
        table = self.row.passage
        answer = with_unit(self.value, self.header, table.caption or context_of(table), self.label)
        return Finding(self.row.evidence, self.row.in_context, answer, strength)


def find_figure(bench: Workbench, state: State, work: Work) -> tuple[Finding, ...]:
    """The cell that the step asks for, and its like in other tables, if a row is named as it names the figure."""
    is_about_figures = work.scope.strict and work.question.years and work.step.form == "fact"
    if not is_about_figures or not (measure := measure_of(bench, work)):
        return ()
    cells = [cell for document in work.scope.documents for cell in _cells(bench, document, max(work.question.years))]
    alike = _same_as(bench, measure, list(dict.fromkeys(cell.words for cell in cells))) if cells else {}
    if not (near := _without_look_alikes([cell for cell in cells if cell.words in alike], cells, measure)):
        return ()
    repeats, sizes = Counter(cell.digits for cell in cells), Counter(cell.table for cell in cells)
    asked, embed = state.root.question.whole, bench.scorers.embed
    for name in work.scope.names:
        asked = asked.replace(name, "")
    places = embed([_heading(cell.row.passage) for cell in near]) @ embed([asked], query=True)[0]
    aptness = {
        cell: NAMED_BONUS * _is_named(cell.row.passage, asked)
        + PLACE_WEIGHT * place
        + ROW_BONUS * min(sizes[cell.table], MOST_ROWS)
        for cell, place in zip(near, places, strict=True)
    }
    best = max(
        near, key=lambda one: alike[one.words] + aptness[one] + REPEAT_BONUS * min(repeats[one.digits], MOST_REPEATS)
    )
    same = sorted((cell for cell in near if cell.digits == best.digits), key=lambda cell: -aptness[cell])
    return tuple(cell.finding(STRENGTH * alike[best.words]) for cell in same[:MOST_REPEATS])


def measure_of(bench: Workbench, work: Work) -> str:
    """What the step asks for, without whose it is, and when."""
    text = _NO_MEASURE.sub(" ", work.step.label.split(" (")[0] or YEAR.sub("", wording(bench, work)))
    spans = [(start, end) for word, start, end in word_spans(text) if word not in STOP_WORDS]
    return " ".join(_PREDICATE.sub("", text[spans[0][0] : spans[-1][1]]).split()) if spans else ""


def _without_look_alikes(near: Sequence[_Cell], cells: Sequence[_Cell], measure: str) -> list[_Cell]:
    """Where a table has a row in the measure's own words, its other rows' figures are of something else."""
    named = [cell for cell in near if _bag(measure) <= _bag(cell.words)]
    tables = {cell.table for cell in named}
    others = {cell.digits for cell in cells if cell.table in tables} - {cell.digits for cell in named}
    return [cell for cell in near if cell.digits not in others]


def _heading(table: Passage) -> str:
    return ". ".join(filter(None, (*table.place.headings[-1:], table.caption)))


def _is_named(table: Passage, question: str) -> bool:
    """Whether two words that stand together in the table's own heading do so in the question, in either order."""
    here, there = (set(map(frozenset, pairwise(content_words(text)))) for text in (_heading(table), question))
    return bool(here & there)


def _same_as(bench: Workbench, measure: str, labels: Sequence[str]) -> dict[str, float]:
    """The labels that mean the measure, and how surely."""
    measure, scorers = " ".join(_in_full(bench, word, labels) for word in measure.split()), bench.scorers
    nearness = scorers.embed(labels) @ scorers.embed([measure], query=True)[0]
    nominees = [labels[n] for n in (-nearness).argsort()[:NOMINEES] if nearness[n] >= RELATED]
    said = [(_stated(label), _stated(measure)) for label in nominees]
    forth, back = scorers.entail(said), scorers.entail([(b, a) for a, b in said])
    chances = {label: min(a.entails, b.entails) for label, a, b in zip(nominees, forth, back, strict=True)}
    exact = {label: 1.0 for label in labels if _bag(label) == _bag(measure)}
    return {label: chance for label, chance in chances.items() if chance >= SAME_MEASURE} | exact


def _bag(label: str) -> set[str]:
    """In a label, even "other" and "%" make another measure."""
    return {stem(word) for word in plain_words(label.replace("%", " percent ")) if word not in ("of", "the", "and")}


def _stated(measure: str) -> str:
    return f"{measure[:1].upper()}{measure[1:].lower()} in 2020: $4,210 million."


def _in_full(bench: Workbench, word: str, labels: Sequence[str]) -> str:
    """An abbreviation that no label has, as most labels spell it out, or else as a passage that uses it does."""
    if is_ordinary(word) or any(word.casefold() in label.casefold() for label in labels):
        return word
    for texts in (labels, (passage.text for passage in bench.shelf.containing(word, limit=NOMINEES))):
        if spellings := Counter(filter(None, (spelled_out(word, text) for text in texts))):
            return spellings.most_common(1)[0][0]
    return word


def _cells(bench: Workbench, document: str, year: int) -> Iterator[_Cell]:
    for passage in bench.passages_of(document):
        for row in sentences_in(passage) if passage.role == "table" and str(year) in passage.text else ():
            (_, label), *rest = split_row(row.evidence.quote)
            dated = (_Cell(row, label, header, value) for header, value in rest if find_years(header) == [year])
            if any(map(str.isalpha, label)) and (cell := next((one for one in dated if is_amount(one.value)), None)):
                yield cell
