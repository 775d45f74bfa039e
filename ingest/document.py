"""What reading a file gives: one text, and passages that point into it."""

from dataclasses import dataclass, field
from typing import Literal

Role = Literal["body", "table", "header", "quoted", "code", "bibliography", "contents", "boilerplate"]
"""`header` is a block of `Name: value` lines about the document itself; `quoted` is an earlier mail in a reply."""

NOT_EVIDENCE: frozenset[Role] = frozenset({"bibliography", "contents", "boilerplate"})

DateSource = Literal["reference", "text", "metadata", "name", "file"]
"""Where a date came from. A `file` date is the file's time: it never decides which version is newer."""


class Unreadable(Exception):
    """A file cannot be read. The message is the cause, in words for the user, such as "needs a password"."""


@dataclass(frozen=True, slots=True)
class Place:
    """Where a person finds a passage. Pages, slides, rows and lines count from 1."""

    page: int | None = None
    page_label: str | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None
    line: int | None = None
    headings: tuple[str, ...] = ()
    part: str | None = None
    """An attachment's name, or the subject of one message in a mailbox."""

    def __str__(self) -> str:
        printed = f" (printed {self.page_label})" if self.page_label not in (None, str(self.page)) else ""
        parts = [
            self.part,
            self.page and f"page {self.page}{printed}",
            self.slide and f"slide {self.slide}",
            self.sheet and f"sheet {self.sheet}",
            self.row and f"row {self.row}",
            self.headings and f"“{self.headings[-1]}”",
            self.line and f"line {self.line}",
        ]
        return ", ".join(part for part in parts if isinstance(part, str) and part)


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` is exactly `document.text[start:end]`, and lies on one page, slide or sheet.

    A table passage has one row a line, written by `ingest.rows`, and the rows are consecutive from `place.row`.
    """

    start: int
    end: int
    text: str
    place: Place = Place()
    role: Role = "body"
    table: int | None = None
    """The passages of one table share this number."""
    caption: str = ""
    """A table's title and units, such as "Balance sheet (in millions)"."""


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    format: str
    authors: tuple[str, ...] = ()
    date: str | None = None
    """ISO 8601, as exact as is known: `2024`, `2024-03` or `2024-03-14`."""
    date_source: DateSource | None = None
    fields: dict[str, str] = field(default_factory=dict, hash=False)
    """Front matter, mail headers and header blocks, with lower-case names."""
    links: tuple[str, ...] = ()
    """The targets of wiki links."""
    doi: str | None = None
    citation_key: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One text. A mail's attachments and a mailbox's messages are documents of their own, with `part` set."""

    text: str
    meta: Metadata
    passages: tuple[Passage, ...]
    part: str | None = None
    warnings: tuple[str, ...] = ()
    """What could not be read, such as a scanned page without OCR."""
