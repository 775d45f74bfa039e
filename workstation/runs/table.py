"""A table of findings: a row for each document, and a cell for each question."""

from dataclasses import dataclass
from typing import Any, Literal

from workstation.core.claims import Certainty, Evidence
from workstation.core.documents import Document

Kind = Literal["yes_no", "date", "amount", "text"]

NOT_STATED, NOT_ASKED = "Not stated", "Not asked yet"


@dataclass(frozen=True, slots=True)
class Cell:
    status: Literal["answered", "partial", "not_found", "not_asked"] = "not_asked"
    answer: str | None = None
    certainty: Certainty | None = None
    evidence: tuple[Evidence, ...] = ()
    closest: tuple[Evidence, ...] = ()
    """With no answer: the quotation that came nearest."""
    note: str = ""
    value: bool | float | str | None = None
    """If it is of its column's kind: yes or no, an amount in the column's unit, or an ISO date."""

    @property
    def text(self) -> str:
        return self.answer or (NOT_ASKED if self.status == "not_asked" else NOT_STATED)

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "answer": self.answer,
            "value": self.value,
            "certainty": self.certainty,
            "note": self.note,
            "evidence": [_quotation(one) for one in self.evidence],
            "closest": [_quotation(one) for one in self.closest],
        }


def _quotation(evidence: Evidence) -> dict[str, Any]:
    place = evidence.place
    return {
        "quote": evidence.quote,
        "page": place.page,
        "place": str(place),
        "start": evidence.start,
        "end": evidence.end,
    }


@dataclass(frozen=True, slots=True)
class Row:
    document: Document
    cells: tuple[Cell, ...] = ()
    copies: tuple[Document, ...] = ()
    """Other documents with the very same words."""
    superseded_by: str | None = None
    warnings: tuple[str, ...] = ()
    """What could not be read in its file."""

    @property
    def name(self) -> str:
        return " › ".join(filter(None, (self.document.name, self.document.part)))

    def to_json(self) -> dict[str, Any]:
        return {
            "path": self.document.path,
            "part": self.document.part,
            "title": self.document.meta.title,
            "date": self.document.meta.date,
            "copies": [one.path for one in self.copies],
            "superseded_by": self.superseded_by,
            "warnings": list(self.warnings),
            "cells": [cell.to_json() for cell in self.cells],
        }


@dataclass(frozen=True, slots=True)
class Column:
    question: str
    kind: Kind = "text"
    unit: str = ""
    tally: tuple[tuple[str, int], ...] = ()
    """Each answer with the number of rows that give it, the most common first."""
    not_stated: int = 0
    differing: tuple[int, ...] = ()
    """Where most of the answers agree: the positions of the rows with another."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]

    @property
    def is_whole(self) -> bool:
        return all(cell.status != "not_asked" for row in self.rows for cell in row.cells)

    def sorted_by(self, column: int, *, falling: bool = False) -> list[Row]:
        """Typed values by their size, then other answers by their words, and last the rows without one."""
        typed = [row for row in self.rows if row.cells[column].value is not None]
        worded = [row for row in self.rows if row.cells[column].value is None and row.cells[column].answer]
        return [
            *sorted(typed, key=lambda row: row.cells[column].value or 0, reverse=falling),
            *sorted(worded, key=lambda row: row.cells[column].text.casefold(), reverse=falling),
            *(row for row in self.rows if not row.cells[column].answer),
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "columns": [one.question for one in self.columns],
            "rows": [row.to_json() for row in self.rows],
            "tallies": [
                {
                    "kind": one.kind,
                    "unit": one.unit,
                    "answers": [{"answer": answer, "rows": rows} for answer, rows in one.tally],
                    "not_stated": one.not_stated,
                    "differing": [self.rows[n].document.path for n in one.differing],
                }
                for one in self.columns
            ],
        }
