"""Bytes from a source to snapshots, through the same readers as a library's files."""

import hashlib
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from ingest import document as parsed
from ingest.formats.registry import format_by_media_type, format_by_name
from ingest.formats.sniff import SIGNATURES
from ingest.limits import Limits
from ingest.pool import read_files
from ingest.read import read_bytes
from workstation.core.documents import Document
from workstation.sources.addresses import endpoint, site_of
from workstation.sources.cache import Reply
from workstation.sources.source import RETRIEVED, SITE, Deadline, Snapshot, SourceFailed

# Longer than nearly any article, and read in about a second. Anything larger is read in a process that can be ended.
IN_PROCESS_BYTES = 2_000_000


def read_page(reply: Reply, deadline: Deadline, *, private: bool, unpacked_bytes: int) -> list[Snapshot]:
    name = PurePosixPath(unquote(urlsplit(reply.url).path)).name or endpoint(reply.url)[0]
    format = format_by_media_type(reply.media_type) or format_by_name(name)
    limits = Limits(unpacked_bytes=unpacked_bytes, seconds=max(deadline.left, 1))
    is_text = (format is None or format.is_text) and not reply.body.startswith(SIGNATURES)
    try:
        if is_text and len(reply.body) <= IN_PROCESS_BYTES:
            documents = read_bytes(reply.body, name, media_type=reply.media_type, limits=limits)
        else:
            stem = "".join(char if char.isalnum() else " " for char in PurePosixPath(name).stem[:50]).strip()
            suffix = format.suffixes.split()[0] if format else "html"
            documents = _read_apart(reply.body, f"{stem or 'page'}.{suffix}", limits)
    except parsed.Unreadable as error:
        raise SourceFailed(str(error)) from error
    # A download's own time says nothing of its text.
    documents = [
        replace(one, meta=replace(one.meta, date=None, date_source=None)) if one.meta.date_source == "file" else one
        for one in documents
    ]
    private = private or reply.private
    return snapshots(documents, reply.body, reply.fetched, url=reply.url, site=site_of(reply.url), private=private)


def read_named_file(path: Path, limits: Limits = Limits()) -> list[parsed.Document]:  # noqa: B008
    """In a process of its own: PDFium is not safe in threads, and a damaged file may crash a parser."""
    with closing(read_files([path], workers=1, limits=limits)) as outcomes:
        _, outcome = next(outcomes)
    if isinstance(outcome, parsed.Unreadable):
        raise outcome
    return outcome


def snapshots(
    documents: Sequence[parsed.Document],
    data: bytes,
    fetched: float,
    *,
    private: bool,
    url: str | None = None,
    path: str | None = None,
    site: str = "",
) -> list[Snapshot]:
    """An id depends on place and content alone, so a page that two queries find is one document."""
    version = hashlib.sha256(data).hexdigest()
    own = {RETRIEVED: datetime.fromtimestamp(fetched).astimezone().isoformat("T", "seconds"), SITE: site}
    made = []
    for one in documents:
        identity = hashlib.sha256(ascii((url, path, one.part, one.text, private)).encode()).hexdigest()[:16]
        meta = replace(one.meta, fields={name: value for name, value in (one.meta.fields | own).items() if value})
        made.append(
            Snapshot(Document(f"s{identity}", version, meta, path, url, one.part, private), one.text, one.passages)
        )
    return made


def _read_apart(data: bytes, name: str, limits: Limits) -> list[parsed.Document]:
    with tempfile.TemporaryDirectory(prefix="workstation-") as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        return read_named_file(path, limits)
