"""A file or bytes to documents: first the main one, then its attachments or messages."""

import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path, PurePath

from ingest.blocks import Attachment, Parsed, Source, Unpacked
from ingest.decode import one_line
from ingest.document import Document, Unreadable
from ingest.formats.registry import Format, format_by_media_type, format_by_name
from ingest.formats.sniff import PEEK_BYTES, SIGNATURES, text_format, true_format
from ingest.limits import DEFAULT_LIMITS, Limits, describe_size
from ingest.metadata import describe
from ingest.passages import assemble
from ingest.roles import mark_roles, take_header


def is_supported(path: Path) -> bool:
    """By its name, or else by its first bytes. Office's lock files and macOS's resource files are not documents."""
    if path.name.startswith(("~$", "._")):
        return False
    if format_by_name(path.name):
        return True
    try:
        return path.is_file() and _begins_as_document(path)
    except OSError:
        return True  # reading it will name the cause


def _begins_as_document(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(PEEK_BYTES)
    if start.startswith(SIGNATURES):
        # Programs and their data are often zip files too, under endings of their own.
        return not path.suffix or start.startswith(b"%PDF-")
    return text_format(start) is not None


def read_file(
    path: Path, *, limits: Limits = DEFAULT_LIMITS, progress: Callable[[], None] = lambda: None
) -> list[Document]:
    """Raises `Unreadable`. Runs in this process, without a time limit: `ingest.pool` has one."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is not a regular file")
        _check_size(status.st_size, format_by_name(path.name), limits)
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror or error}") from error
    documents = _read(Source(data, path.name, limits, progress), None, None)
    main = documents[0]
    if main.meta.date is None and status.st_mtime > 0:
        day = date.fromtimestamp(status.st_mtime).isoformat()
        documents[0] = replace(main, meta=replace(main.meta, date=day, date_source="file"))
    return documents


def read_bytes(
    data: bytes, name: str, *, media_type: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> list[Document]:
    """`media_type` is a Content-Type, with its charset if it has one. Raises `Unreadable`."""
    return _read(Source(data, name, limits, lambda: None), media_type, None)


def _check_size(size: int, format: Format | None, limits: Limits) -> None:
    limit = min(limits.file_bytes, limits.text_bytes) if format and format.is_text else limits.file_bytes
    if size > limit:
        raise Unreadable(f"is {describe_size(size)}, over the limit of {describe_size(limit)}; split it into parts")
    if size == 0:
        raise Unreadable("is empty")


def _choose_format(source: Source, media_type: str | None) -> Format:
    named, typed = format_by_name(source.name), format_by_media_type(media_type)
    # Servers and mail programs call Markdown and CSV plain text, so there the name knows better.
    claimed = named if named and (typed is None or (typed.name == "text" and named.is_text)) else typed
    _check_size(len(source.data), claimed, source.limits)
    if format := true_format(source, claimed):
        _check_size(len(source.data), format, source.limits)
        return format
    raise Unreadable(f"is of a kind that cannot be read ({PurePath(source.name).suffix or media_type or 'unknown'})")


@contextmanager
def _refusing(format: Format) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except MemoryError as error:
        raise Unreadable("needs more memory than one file may use") from error
    except RecursionError as error:
        raise Unreadable("is nested too deeply") from error
    except Exception as error:
        # Parsers raise anything at all on a damaged file. The cause is passed on, so a fault of ours still shows.
        cause = one_line(f"{type(error).__name__}: {error}")[:200]
        raise Unreadable(f"could not be read as {format.name}, and may be damaged ({cause})") from error


def _read(source: Source, media_type: str | None, part: str | None) -> list[Document]:
    if source.depth > source.limits.nesting:
        raise Unreadable(f"is nested more than {source.limits.nesting} attachments deep")
    charset = re.search(r"charset=[\"']?([\w-]+)", media_type or "", re.I)
    unpacked = source.unpacked or (Unpacked() if source.data.startswith(b"PK") else None)
    source = replace(source, charset=charset[1] if charset else None, unpacked=unpacked, warnings=[])
    format = _choose_format(source, media_type)
    read = format.reader()
    with _refusing(format):
        parsed = read(source)
        source.progress()
        blocks, fields = take_header(parsed.blocks)
        fields |= {one_line(name).lower(): one_line(value) for name, value in parsed.fields.items()}
        blocks = mark_roles(blocks)
        text, passages = assemble(blocks, part)
        meta = describe(parsed, blocks, fields, source.name, format.name)
    children = _read_attachments(replace(source, archives=source.archives + (format.name == "zip")), parsed, part)
    warnings = tuple(dict.fromkeys((*parsed.warnings, *source.warnings)))
    if not passages and not children and parsed.is_legible:
        raise Unreadable("; ".join(warnings[:3]) or "holds no text")
    return [Document(text, meta, passages, part, warnings), *children]


def _read_attachments(source: Source, parsed: Parsed, part: str | None) -> list[Document]:
    documents: list[Document] = []
    taken: dict[str, int] = {}
    for attachment in parsed.attachments:
        name = _unique_name(attachment, taken)
        inner = replace(source, data=attachment.data, name=attachment.name, depth=source.depth + 1)
        try:
            if attachment.refusal:
                raise Unreadable(attachment.refusal)
            documents += _read(inner, attachment.media_type, f"{part} › {name}" if part else name)
        except Unreadable as error:
            source.warn(f"“{name}” {error}")
        source.progress()
    return documents


def _unique_name(attachment: Attachment, taken: dict[str, int]) -> str:
    base = name = one_line(attachment.name).replace("›", ">") or "attachment"
    while name in taken:
        taken[base] += 1
        name = f"{base} ({taken[base]})"
    taken[name] = 1
    return name
