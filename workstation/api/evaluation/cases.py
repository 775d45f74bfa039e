"""The file of questions: CSV or JSON Lines, as spreadsheets and scripts save them."""

import csv
import io
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workstation.api.rows import json_row, read_text
from workstation.core.documents import Document
from workstation.core.errors import UsageError

_COLUMNS = {
    "id": ("id",),
    "question": ("question", "questions", "query"),
    "answers": ("answer", "answers", "expected"),
    "sources": ("source", "sources", "file", "files", "document", "documents"),
    "in": ("in",),
}
_FIELDS = {name: field for field, names in _COLUMNS.items() for name in names}
_NO_ANSWER = ("not found", "not_found", "unanswerable")
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")
_PAGE = re.compile(r"(.+?)(?:#(?:page=)?|,? +(?:pp?\.|page) *)(\d+)", re.IGNORECASE)

Rows = Iterator[tuple[int, dict[str, Any]]]


@dataclass(frozen=True, slots=True)
class Expected:
    """A source that a good run finds."""

    name: str
    """A file's name, the end of its path, or a URL."""
    page: int | None = None

    def names(self, document: Document) -> bool:
        return f"/{_comparable(document.location)}".endswith(f"/{_comparable(self.name)}")

    def is_at(self, document: Document, page: int | None) -> bool:
        return self.names(document) and (self.page is None or page is None or self.page == page)

    def __str__(self) -> str:
        return f"{self.name}#{self.page}" if self.page else self.name


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    question: str
    answers: tuple[str, ...] = ()
    """Any one of them is right. With none, the answer is not scored."""
    sources: tuple[Expected, ...] = ()
    """All of them are needed."""
    answerable: bool = True
    """False if the right result is "not found"."""
    within: Path | None = None


def read_cases(file: str | Path) -> list[Case]:
    """Raises `UsageError`, naming the line, before any question is asked."""
    path = Path(file).expanduser()
    if path.suffix.lower() in _SPREADSHEETS:
        raise UsageError(f"{path} is a workbook.", "Save its sheet of questions as CSV.")
    text = read_text(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{")
    try:
        cases = [_case(number, row, path.parent) for number, row in (_json_rows if is_json else _csv_rows)(text)]
    except UsageError as error:
        raise UsageError(f"{path}: {error.message}", error.fix) from error
    if not cases:
        raise UsageError(f"{path} holds no questions.", "Give it the columns question, answer and sources.")
    return cases


def _json_rows(text: str) -> Rows:
    if not text.lstrip().startswith("["):
        lines = enumerate(text.split("\n"), 1)
        yield from ((number, json_row(line, number)) for number, line in lines if line.strip())
        return
    try:
        rows = json.loads(text)
    except json.JSONDecodeError as error:
        raise UsageError(f"Line {error.lineno} is not JSON: {error.msg}.", "Write one JSON object a line.") from error
    if not all(isinstance(row, dict) for row in rows):
        raise UsageError("The list holds more than JSON objects.", "Write one JSON object a line.")
    yield from enumerate(rows, 1)


def _csv_rows(text: str) -> Rows:
    start, separator = _header(text)
    lines = io.StringIO(text).readlines()[start:]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    header = next(reader, [])
    while True:
        first = reader.line_num
        try:
            cells = next(reader, None)
            # A quotation mark that is never closed would swallow the rows after it.
            if reader.line_num > first + 1:
                next(csv.reader(lines[first:], delimiter=separator, skipinitialspace=True, strict=True), None)
        except csv.Error as error:
            raise UsageError(f"Line {start + first + 1} has a quotation mark that is not closed.") from error
        if cells is None:
            return
        if any(cell.strip() for cell in cells[len(header) :]):
            fix = f'Put quotation marks around a cell that holds a "{separator}".'
            raise UsageError(f"Line {start + first + 1} has more cells than the header.", fix)
        if any(cell.strip() for cell in cells):
            yield start + first + 1, dict(zip(header, cells, strict=False))


def _header(text: str) -> tuple[int, str]:
    """Where the header is, under any title or `sep=` line, and the separator that it uses."""
    for number, line in enumerate(text.split("\n")):
        for separator in "\t;,":
            cells = [cell.strip(' "') for cell in line.split(separator)]
            if "question" in map(_field, cells):
                # A lone column has no separator, and a comma is then part of the question.
                return number, separator
    if not text.strip():
        return 0, ","
    raise UsageError('No column is headed "question".', "Begin with the line: question,answer,sources")


def _field(heading: str) -> str | None:
    words = re.findall(r"[^\W_]+", heading.casefold().replace("(s)", ""))
    plain = [word for word in words if word not in ("expected", "correct", "reference")]
    return _FIELDS.get(" ".join(plain or words))


def _case(number: int, row: dict[str, Any], folder: Path) -> Case:
    given = {field: value for name, value in row.items() if (field := _field(name)) and value not in (None, "")}
    question, within = given.get("question"), given.get("in", "")
    if not isinstance(question, str) or not question.strip():
        raise UsageError(f"Line {number} has no question.", "Write one, or delete the line.")
    if not isinstance(within, str):
        raise UsageError(f'On line {number}, "in" is not a path.')
    answers = _values(given.get("answers", []), r"\|", number)
    sources = _values(given.get("sources", []), r"[|;\n]", number)
    answerable = not any(answer.casefold().rstrip(".") in _NO_ANSWER for answer in answers)
    return Case(
        str(given.get("id", "")).strip() or str(number),
        " ".join(question.split()),
        answers if answerable else (),
        tuple(dict.fromkeys(map(_expected, sources))),
        answerable,
        folder / os.path.expanduser(within.strip()) if within.strip() else None,
    )


def _values(cell: object, separators: str, number: int) -> tuple[str, ...]:
    if isinstance(cell, str):
        # As pandas writes a list into a cell.
        listed = re.fullmatch(r"""\[\s*(?:(['"]).*\1)?\s*\]""", cell.strip(), re.DOTALL)
        cell = [found[2] for found in re.finditer(r"""(['"])(.*?)\1""", cell)] if listed else re.split(separators, cell)
    items = cell if isinstance(cell, list) else [cell]
    if not all(isinstance(item, str | int | float) for item in items):
        raise UsageError(f"Line {number} has an answer or a source that is not text.", "Give text, or a list of texts.")
    texts = (("yes" if item else "no") if isinstance(item, bool) else str(item).strip() for item in items)
    return tuple(filter(None, texts))


def _expected(source: str) -> Expected:
    paged = _PAGE.fullmatch(source)
    return Expected(paged[1].strip(), int(paged[2])) if paged else Expected(source)


def _comparable(path: str) -> str:
    """macOS and Windows ignore case, and macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", path).casefold().replace("\\", "/").removeprefix("./").removeprefix("~/")
