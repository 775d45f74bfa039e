"""Other files inside an Office file: embedded objects, merged parts and pictures."""

import io
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import olefile

from ingest.blocks import NOWHERE, Attachment, Block, Source
from ingest.document import Unreadable
from ingest.formats.package import Element, Package
from ingest.formats.registry import BY_NAME, format_by_name
from ingest.formats.sniff import true_format

_UNITS_A_CENTIMETRE = 360_000
# A wrapped file: its name, its path, eight bytes, another path, and its length (MS-OLEDS, the Packager's data).
_WRAPPED = re.compile(rb".{6}([^\0]*)\0[^\0]*\0.{8}[^\0]*\0(.{4})", re.S)


def embedded_files(package: Package, holders: Iterable[str]) -> list[Attachment]:
    """Not the workbooks behind charts, whose figures are read with the chart."""
    parts = dict.fromkeys(
        part
        for holder in holders
        for kind, part in package.related(holder).values()
        if kind in ("package", "oleObject")
    )
    return [
        unwrap_object(posixpath.basename(part), package.read(part))
        if part in package.names
        else Attachment(posixpath.basename(part), b"", refusal="is missing from the file")
        for part in parts
    ]


def unwrap_object(name: str, data: bytes) -> Attachment:
    if not data.startswith(olefile.MAGIC):
        return Attachment(name, data)
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            if file.exists("Equation Native"):
                return Attachment(name, b"", refusal="is an equation of the old Equation Editor, and was not read")
            for stream in ("Package", "package_stream", "CONTENTS"):
                if file.exists(stream):
                    return Attachment(name, file.openstream(stream).read())
            native = file.openstream("\x01Ole10Native").read() if file.exists("\x01Ole10Native") else b""
    except (OSError, ValueError, IndexError):
        return Attachment(name, b"", refusal="is an embedded object that is damaged")
    if found := _WRAPPED.match(native):
        end = found.end() + int.from_bytes(found[2], "little")
        return Attachment(found[1].decode("cp1252", "replace") or name, native[found.end() : end])
    return Attachment(name, data)


def merged_blocks(package: Package, holder: str, link: str) -> Sequence[Block]:
    """A web page, a text or another document that Word shows in this place."""
    source, part = package.source, package.related(holder).get(link, ("", ""))[1]
    try:
        if part not in package.names:
            raise Unreadable("is missing from the file")
        if source.depth >= source.limits.nesting:
            raise Unreadable(f"is nested more than {source.limits.nesting} parts deep")
        inner = replace(source, data=package.read(part), name=part, charset=None, depth=source.depth + 1)
        claimed = format_by_name(part) or (BY_NAME["eml"] if inner.data.startswith(b"MIME-") else None)
        if (format := true_format(inner, claimed)) is None:
            raise Unreadable("is of a kind that cannot be read")
        parsed = format.reader()(inner)
    except Unreadable as error:
        source.warn(f"the merged part “{posixpath.basename(part) or link}” {error}")
        return ()
    source.warnings.extend(parsed.warnings)
    for attachment in parsed.attachments:
        source.warn(f"“{attachment.name}”, inside a merged part, was not read")
    return [replace(block, at=NOWHERE) for block in parsed.blocks]


def warn_of_pictures(source: Source, extents: Iterable[Element], where: str = "") -> None:
    """`extents` are the elements that give each drawing's size."""
    for extent in extents:
        holder = extent.getparent()
        is_picture = where or holder.find(".//{*}blip") is not None
        if is_picture:
            width, height = (int(extent.get(side, 0)) / _UNITS_A_CENTIMETRE for side in ("cx", "cy"))
            source.warn_of_picture(width, height, where)
