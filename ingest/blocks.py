"""What a format's reader is given, and what it hands back before passages are cut."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ingest.decode import decode
from ingest.document import Place, Role
from ingest.limits import Limits

NOWHERE = Place()
# In square centimetres. A pasted table or page is larger, and a logo or a signature smaller.
_LARGE_PICTURE = 100


def bullet(is_nested: bool) -> str:
    """What a list item without a number begins with. A dash tells an item that belongs to the item above it."""
    return "– " if is_nested else "- "


@dataclass(slots=True)
class Unpacked:
    """What has come out of one zip file and of all that are inside it."""

    size: int = 0
    files: int = 0


@dataclass(frozen=True, slots=True)
class Source:
    data: bytes
    name: str
    limits: Limits
    progress: Callable[[], None]
    """Called after each page, sheet or message, so that a long file is not taken for one that hangs."""
    charset: str | None = None
    depth: int = 0
    """How many attachments deep it lies."""
    archives: int = 0
    """How many of those are archives."""
    unpacked: Unpacked | None = None
    warnings: list[str] = field(default_factory=list)

    def warn(self, warning: str) -> None:
        """Names something that was not read. It continues the file's name: "has a picture that…"."""
        self.warnings.append(warning)

    def warn_of_picture(self, width: float, height: float, where: str = "") -> None:
        """The size is in centimetres."""
        if width * height >= _LARGE_PICTURE:
            self.warn(f"has a large picture{where}; any text in it was not read")

    def text(self, declared: str | None = None) -> str:
        """`declared` is the charset that the file's own markup names."""
        return decode(self.data, self.charset or declared, self.warn)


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
    refusal: str = ""
    """Why its data could not be had."""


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
    attachments: Iterable[Attachment] = ()
    is_legible: bool = True
    """False for a page that shows text which cannot be read. It is kept for its warning, even with no passages."""
