"""Finds a figure among all the table rows of a few long documents.

A page of figures is a poor match for a question by keywords or by vectors, but a row's label is a close one.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ingest.rows import split_row
from workstation.core.claims import Finding
from workstation.evidence.cells import is_amount
from workstation.research.bench import Workbench
from workstation.research.queries import wording
from workstation.research.state import Work
from workstation.text.amounts import with_unit
from workstation.text.questions import YEAR, find_years
from workstation.text.sentences import Sentence, sentences_in
from workstation.text.words import STOP_WORDS, plain_words, stems_of

# The cosine between a row's label and the measure asked for. Below it, the row is left to the Reader.
SAME_MEASURE, SAME_WORDS = 0.66, 0.88
# Between those two, "Unearned revenue" is as near to "revenue" as "Total revenue" is. Only a figure that the document
# gives so many times is taken for the whole.
HEADLINE = 3
# A figure that a report gives in several tables is the one for the whole, and not for a part or a share.
REPEAT_BONUS, MOST_REPEATS = 0.02, 4
# What a table gains by a caption that is just what the question mentions.
PLACE_WEIGHT = 0.15
STRENGTH = 0.8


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
        """The label without its footnote marks."""
        return re.sub(r"\(\w\)|\d", "", self.label)


def find_figure(bench: Workbench, work: Work) -> Finding | None:
    """The cell that the step asks for, if it asks about a year, and a row has that very name."""
    if not (work.scope.strict and work.question.years and work.step.form == "fact"):
        return None
    cells = [cell for document in work.scope.documents for cell in _cells(bench, document, max(work.question.years))]
    measure = measure_of(bench, work)
    if not cells or not measure:
        return None
    embed, wanted = bench.scorers.embed, stems_of(measure)
    nearness = embed([cell.label for cell in cells]) @ embed([measure], query=True)[0]
    repeats = Counter(cell.digits for cell in cells)
    near = {
        cell: 1.0 if stems_of(cell.words) == wanted else float(cosine)
        for cell, cosine in zip(cells, nearness, strict=True)
        if stems_of(cell.words) == wanted
        or cosine >= SAME_WORDS
        or (cosine >= SAME_MEASURE and repeats[cell.digits] >= HEADLINE)
    }
    if not near:
        return None
    places = embed([cell.row.where for cell in near]) @ embed([work.question.whole], query=True)[0]
    merits = {
        cell: cosine + PLACE_WEIGHT * place + REPEAT_BONUS * min(repeats[cell.digits], MOST_REPEATS)
        for (cell, cosine), place in zip(near.items(), places, strict=True)
    }
    best = max(merits, key=merits.__getitem__)
    answer = with_unit(best.value, best.header, best.row.passage.caption, best.label)
    return Finding(best.row.evidence, best.row.in_context, answer, STRENGTH * near[best])


def measure_of(bench: Workbench, work: Work) -> str:
    """What the step asks for, without whose it is, and when."""
    text = YEAR.sub("", re.sub(r"\([^()]*\)", "", wording(bench, work)))
    return " ".join(word for word in plain_words(work.step.label.split(" (")[0] or text) if word not in STOP_WORDS)


def _cells(bench: Workbench, document: str, year: int) -> Iterator[_Cell]:
    for passage in bench.passages_of(document):
        for row in sentences_in(passage) if passage.role == "table" and str(year) in passage.text else ():
            (_, label), *rest = split_row(row.evidence.quote)
            dated = (_Cell(row, label, header, value) for header, value in rest if find_years(header) == [year])
            if any(map(str.isalpha, label)) and (cell := next((one for one in dated if is_amount(one.value)), None)):
                yield cell
