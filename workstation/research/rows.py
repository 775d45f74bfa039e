"""Finds a figure among all the table rows of a few long documents.

A page of figures is a poor match for a question by keywords or by vectors, but a row's label is an exact one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.rows import CELL_BREAK, split_row
from workstation.core.claims import Finding
from workstation.core.documents import Passage
from workstation.evidence.answers import AMOUNTS, expected_kind
from workstation.evidence.quantities import find_quantities
from workstation.evidence.statements import finding_at, units
from workstation.evidence.words import content_words
from workstation.research.inquiry import Inquiry
from workstation.research.question import YEAR, find_years
from workstation.research.track import Track
from workstation.research.vocabulary import formulas_in, synonyms_in

# The F1 between a row's label and the measure asked for. Below it, the row is about something else.
SAME_MEASURE = 0.72
TABLES_A_QUERY = 3
_NOT_A_MEASURE = frozenset(content_words("amount figure value year end fiscal annual usd reported total consolidated"))


@dataclass(frozen=True, slots=True)
class _Cell:
    passage: Passage
    span: tuple[int, int]
    value: str
    match: float


def find_figure(inquiry: Inquiry, track: Track) -> Finding | None:
    """The cell that the topic asks for, if it asks for an amount in a year and a row has that very name."""
    question, figure = track.question, track.figure
    year = figure.year if figure and figure.year else max(question.years, default=None)
    is_open = re.match(r"(?i)(?:what (?:is|was|were|are)|how m)", re.sub(r"^.*, ", "", question.masked))
    if year is None or not (figure or is_open or expected_kind(question.text) in AMOUNTS):
        return None
    measure = figure.measure if figure and figure.year else YEAR.sub("", track.wording)
    wordings = [_words(text) for text in _rewordings(inquiry, measure)]
    cells = [cell for document in track.scope.documents for cell in _cells(inquiry, document, year, wordings)]
    if not re.search(r"(?i)per\b.*\bshare|\bEPS\b|ratio|rate", measure):
        cells = [cell for cell in cells if not _is_per_share(cell)]
    if not cells:
        return None
    where = synonyms_in(f"{question.text} {question.aside}", inquiry.settings.synonyms)
    places = [set(content_words(name)) for term, others in where.items() for name in (term, *others) if " " in name]
    repeats = Counter(_digits(cell.value) for cell in cells)

    def merit(cell: _Cell) -> float:
        return cell.match + _placing(cell.passage, places) + 0.04 * min(repeats[_digits(cell.value)], 4)

    best = max(cells, key=merit)
    passage = best.passage
    answer = with_scale(best.value, passage.caption)
    return finding_at(
        passage,
        passage.start + best.span[0],
        passage.start + best.span[1],
        answer=answer,
        strength=min(0.95, 0.75 * merit(best)),
    )


def tables_with(inquiry: Inquiry, documents: Sequence[str], text: str) -> list[Passage]:
    """The tables that have most rows whose whole label is in the text, in any of its wordings."""
    text = " ".join((text, *formulas_in(text).values()))
    others = synonyms_in(text, inquiry.settings.synonyms)
    asked = [_words(wording) for wording in (text, *(wording for wordings in others.values() for wording in wordings))]
    places = [set(content_words(name)) for wordings in others.values() for name in wordings if " " in name]
    merits: dict[Passage, float] = {}
    for passage in (
        passage for document in documents for passage in inquiry.shelf.passages(document) if passage.role == "table"
    ):
        labels = {_words(split_row(line)[0][1]) for line in passage.text.splitlines() if CELL_BREAK in line}
        matched = frozenset[str]().union(*(label for label in labels if label <= asked[0] or label in asked))
        if matched:
            merits[passage] = len(matched) + 2 * _placing(passage, places) / 0.3
    return sorted(merits, key=lambda passage: -merits[passage])[:TABLES_A_QUERY]


def _placing(passage: Passage, places: Sequence[set[str]]) -> float:
    """A table that the question names is the best place for a figure, and one for the whole company the next best."""
    heading = " ".join((passage.caption, *passage.place.headings[-2:]))
    return 0.3 * any(place <= set(content_words(heading)) for place in places) + 0.15 * (
        "consolidated" in heading.casefold()
    )


def with_scale(value: str, caption: str) -> str:
    """A cell's amount with the scale that its table states once, such as "in millions"."""
    scale = re.search(r"(?i)\b(thousand|million|billion)s\b", caption)
    amount = re.sub(r"\(\s*([$£€]?)\s*([\d,.]+)\s*\)", r"\1\2", value).replace("$ ", "$")
    negative = "-" if amount != value.replace("$ ", "$") else ""
    # In a cell, 1200 is an amount. The comma keeps it from being read as a year later on.
    amount = re.sub(r"^(\d)(\d{3})$", r"\1,\2", amount)
    is_plain = "%" not in value and not re.search(r"\.\d\d\b", value)
    return f"{negative}{amount} {scale[1].lower()}" if scale and is_plain else f"{negative}{amount}"


def _rewordings(inquiry: Inquiry, measure: str) -> list[str]:
    others = synonyms_in(measure, inquiry.settings.synonyms)
    return [measure, *(measure.replace(term, other) for term, wordings in others.items() for other in wordings)]


def _words(text: str) -> frozenset[str]:
    text = re.sub(r"\([^()]*\)", "", text)
    # Small words that no keyword search needs, but that make a row another one: "Other assets", "Income before tax".
    qualifiers = re.findall(r"\b(?:other|before|after|per)\b", text.lower())
    return frozenset(word for word in (*content_words(text), *qualifiers) if word.isalpha()) - _NOT_A_MEASURE


def _is_per_share(cell: _Cell) -> bool:
    """A table "in millions, except per share" may repeat a label for the amount per share."""
    return "per share" in cell.passage.caption.lower() and bool(re.fullmatch(r"\D*\d{1,2}\.\d\d\D*", cell.value))


def _digits(value: str) -> str:
    return re.sub(r"\D", "", value)


def _cells(inquiry: Inquiry, document: str, year: int, wordings: list[frozenset[str]]) -> Iterator[_Cell]:
    wanted = frozenset().union(*wordings)
    for passage in inquiry.shelf.passages(document):
        if passage.role != "table" or str(year) not in passage.text or not wanted & set(content_words(passage.text)):
            continue
        for start, end in units(passage):
            (_, label), *rest = split_row(passage.text[start:end])
            words = _words(re.split(r",? net of\b|,? less\b", label)[0] + (" net" if " net of" in label else ""))
            match = max(2 * len(words & one) / (len(words) + len(one) or 1) for one in wordings)
            value = next(
                (
                    value
                    for header, value in rest
                    if find_years(header) == [year] and find_quantities(with_scale(value, ""))
                ),
                None,
            )
            if value and match >= SAME_MEASURE and ("other" in words) == ("other" in wanted):
                yield _Cell(passage, (start, end), value, match)
