"""What one file may cost. Each limit lies far above real documents, so reaching one means a refusal, not a cut."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    file_bytes: int = 1024 * MEGABYTE
    """A year's mailbox or a scanned book is a few hundred megabytes."""
    text_bytes: int = 200 * MEGABYTE
    """For formats that are all text, which cost many times their size in memory."""
    unpacked_bytes: int = 2048 * MEGABYTE
    """The parts of an Office file or e-book, together."""
    archive_bytes: int = 500 * MEGABYTE
    """The files in a zip archive, with those of the archives inside it. An export of a wiki is tens of megabytes."""
    archive_files: int = 10_000
    archive_depth: int = 3
    """Archives within archives. Exports that come in parts reach two."""
    elements: int = 5_000_000
    """In one XML file or part, other than a sheet. Word writes about a thousand for a page."""
    paragraphs: int = 500_000
    """In a Word document, counting each cell of a table."""
    cells: int = 20_000_000
    """In one sheet. Excel's million rows, at twenty columns."""
    nesting: int = 8
    """Attachments within attachments. A long chain of forwards reaches three or four."""
    seconds: float = 300
    """Without progress, which is a finished page, sheet or message. Enforced by `ingest.pool`."""
    memory_bytes: int = 6144 * MEGABYTE
    """For one worker of `ingest.pool`, where the system can enforce it."""


DEFAULT_LIMITS = Limits()


def describe_size(size: int) -> str:
    return f"{size / MEGABYTE:,.0f} MB" if size >= 10 * MEGABYTE else f"{size:,} bytes"
