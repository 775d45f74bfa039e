"""What a format's reader is given, and what it hands back before passages are cut."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ingest.document import Place, Role
from ingest.limits import Limits

NOWHERE = Place()


@dataclass(frozen=True, slots=True)
class Source:
    data: bytes
    name: str
    limits: Limits
    progress: Callable[[], None]
    """Called after each page, sheet or message, so that a long file is not taken for one that hangs."""
    charset: str | None = None


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 1
    at: Place = NOWHERE
    is_statement: bool = False
    """It says something, as a slide's title often does, so it also opens its passage and can be quoted."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Unwrapped text: a newline in it ends a sentence."""

    text: str
    role: Role = "body"
    at: Place = NOWHERE


@dataclass(frozen=True, slots=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    at: Place = NOWHERE
    """With `row` or `line` set, they are those of the first row, and empty rows keep the count."""


Block = Heading | Paragraph | Table


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes
    media_type: str | None = None


@dataclass(frozen=True, slots=True)
class Parsed:
    blocks: Sequence[Block]
    title: str = ""
    date: str | None = None
    """As the reader saw them in the text. The `stored_` values are the file's properties, and count for less."""
    stored_title: str = ""
    stored_authors: tuple[str, ...] = ()
    stored_date: str | None = None
    fields: dict[str, str] = field(default_factory=dict, hash=False)
    links: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    attachments: Sequence[Attachment] = ()
