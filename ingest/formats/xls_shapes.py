"""The text boxes and other objects of an old workbook, which xlrd passes over (MS-XLS: Obj, TxO)."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

import olefile

_BOF, _OBJECT, _TEXT, _CONTINUE = 0x809, 0x5D, 0x1B6, 0x3C
_WORKSHEET = b"\x10\x00"
# Rectangles, ovals, text boxes and other drawn shapes.
_SHAPES = (0x02, 0x03, 0x06, 0x09, 0x1E)
_UNREAD = {0x08: "pictures or objects", 0x0B: "tick boxes", 0x0C: "option buttons"}


@dataclass(slots=True)
class Shape:
    sheet: int
    text: str = ""
    runs: list[tuple[int, int]] = field(default_factory=list)
    """Where each begins, and its font."""


def read_shapes(data: bytes) -> tuple[list[Shape], list[str]]:
    """The shapes that hold text, and the kinds of object that were not read."""
    shapes: list[Shape] = []
    unread: set[str] = set()
    sheet, kind, length, is_open = -1, 0, 0, False
    for record, body in _records(data):
        if record == _CONTINUE and is_open:
            if len(shapes[-1].text) < length:
                shapes[-1].text += body[1:].decode("utf-16-le" if body[0] & 1 else "latin-1", "replace")
            else:
                shapes[-1].runs += struct.iter_unpack("<HH4x", body[: len(body) // 8 * 8])
                is_open = False
            continue
        length = int.from_bytes(body[10:12], "little") if record == _TEXT and kind in _SHAPES else 0
        if is_open := length > 0 and sheet >= 0:
            shapes.append(Shape(sheet))
        elif record == _BOF:
            sheet += body[2:4] == _WORKSHEET
        elif record == _OBJECT and (kind := int.from_bytes(body[4:6], "little")) in _UNREAD:
            unread.add(_UNREAD[kind])
    return shapes, sorted(unread)


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    if not data.startswith(olefile.MAGIC):
        return
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        stream = file.openstream("Workbook").read() if file.exists("Workbook") else b""
    at = 0
    while at + 4 <= len(stream):
        record, size = struct.unpack_from("<HH", stream, at)
        if size:
            yield record, stream[at + 4 : at + 4 + size]
        at += 4 + size
