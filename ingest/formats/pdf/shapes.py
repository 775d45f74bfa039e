"""What a page draws besides its text: lines, small boxes and marks, and pictures."""

import ctypes
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import compress, pairwise, repeat, starmap
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ingest.formats.pdf import calls
from ingest.formats.pdf.spans import Box, Edges

# In points. PDFium counts a stroke's width on both sides, so this admits lines of a point and a half.
THIN = 3.2
# From the dot in an option button to a large tick box.
_SMALL = 22
_DEEPEST_FORM = 8
# A page with more corners than this is a map or a chart, whose lines say nothing about its text.
_MOST_POINTS = 6000
_LIGHT = 235

Point = tuple[float, float]


class Mark(NamedTuple):
    box: Box
    path: int
    """PDFium's object, or 0 for an annotation."""


@dataclass(slots=True)
class Drawing:
    """In the frame of the page's text."""

    rules: list[Mark] = field(default_factory=list)
    uprights: list[Mark] = field(default_factory=list)
    small: list[Mark] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    paths: int = 0

    def add(self, edges: Edges, paths: list[int]) -> list[int]:
        """Sorts them by their proportions, and returns those that are neither thin nor small."""
        large = []
        for left, top, right, bottom, path in zip(*edges, paths, strict=True):
            width, height = right - left, bottom - top
            if height <= THIN:
                if width > THIN:
                    self.rules.append(Mark((left, top, right, bottom), path))
            elif width <= THIN:
                self.uprights.append(Mark((left, top, right, bottom), path))
            elif width > _SMALL or height > _SMALL:
                large.append(path)
            else:
                self.small.append(Mark((left, top, right, bottom), path))
        return large


def read_drawing(page: Any, turned: Callable[[Edges], Edges]) -> Drawing:
    """`turned` takes the page's own coordinates to the frame of its text."""
    reader = _Reader(turned)
    count = pdfium.FPDFPage_CountObjects(page)
    # Some programs make an object of each letter. `zip` reuses its tuple, so `starmap` builds none for each call.
    arguments = zip(repeat(calls.reference(page.raw)), range(count))
    reader.read(list(starmap(calls.page_object, arguments)), None, 0)
    return reader.drawing


class _Reader:
    def __init__(self, turned: Callable[[Edges], Edges]) -> None:
        self.drawing = Drawing()
        self._turned = turned
        self._points = 0

    def read(self, objects: list[int], matrix: Any, depth: int) -> None:
        kinds = bytes(starmap(calls.object_type, zip(objects)))  # noqa: RUF058

        def of_kind(kind: int) -> list[int]:
            wanted = bytes(kind) + b"\1" + bytes(255 - kind)
            return list(compress(objects, kinds.translate(wanted))) if kind in kinds else []

        if paths := of_kind(pdfium.FPDF_PAGEOBJ_PATH):
            self.drawing.paths += len(paths)
            for path in _stroked(self.drawing.add(self._placed(_bounds(paths), matrix), paths)):
                self._add_sides(path, matrix)
        if pictures := of_kind(pdfium.FPDF_PAGEOBJ_IMAGE):
            self.drawing.pictures += zip(*self._placed(_bounds(pictures), matrix), strict=True)
        for form in of_kind(pdfium.FPDF_PAGEOBJ_FORM) if depth < _DEEPEST_FORM else ():
            count = pdfium.FPDFFormObj_CountObjects(_handle(form))
            self.read(list(map(calls.form_object, repeat(form), range(count))), _matrix(form, matrix), depth + 1)

    def _placed(self, edges: Edges, matrix: Any) -> Edges:
        if matrix is not None:
            boxes = [matrix.on_rect(left, bottom, right, top) for left, top, right, bottom in zip(*edges, strict=True)]
            lefts, bottoms, rights, tops = map(list, zip(*boxes, strict=True))
            edges = lefts, tops, rights, bottoms
        return self._turned(edges)

    def _add_sides(self, path: int, matrix: Any) -> None:
        """A cell drawn as a rectangle, or a whole grid drawn in one stroke."""
        self._points += pdfium.FPDFPath_CountSegments(_handle(path))
        if self._points > _MOST_POINTS:
            return
        sides = [
            (min(one[0], other[0]), max(one[1], other[1]), max(one[0], other[0]), min(one[1], other[1]))
            for line in lines_of(path)
            for one, other in pairwise(line)
            if abs(one[0] - other[0]) < 0.1 or abs(one[1] - other[1]) < 0.1
        ]
        if sides:
            lefts, tops, rights, bottoms = map(list, zip(*sides, strict=True))
            self.drawing.add(self._placed((lefts, tops, rights, bottoms), _matrix(path, matrix)), [path] * len(sides))


def lines_of(path: int) -> Iterator[list[Point]]:
    """The corners of each stretch that is drawn without lifting the pen, in the path's own coordinates."""
    handle, x, y = _handle(path), ctypes.c_float(), ctypes.c_float()
    line: list[Point] = []
    for index in range(pdfium.FPDFPath_CountSegments(handle)):
        segment = pdfium.FPDFPath_GetPathSegment(handle, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO and line:
            yield line
            line = []
        line.append((x.value, y.value))
    yield line


def without_shading(marks: list[Mark]) -> list[Mark]:
    """Less the plain filled rectangles, of which a table's background has hundreds."""
    stroked = set(_stroked([mark.path for mark in marks if mark.path]))
    return [mark for mark in marks if not mark.path or mark.path in stroked or calls.segments(mark.path) > 5]


def is_ring(path: int) -> bool:
    segments = (pdfium.FPDFPath_GetPathSegment(_handle(path), at) for at in range(1, 13)) if path else ()
    return set(map(pdfium.FPDFPathSegment_GetType, segments)) == {pdfium.FPDF_SEGMENT_BEZIERTO}


def paint_of(path: int) -> tuple[bool, bool]:
    """Whether it has an outline, and a filling, that show on white paper."""
    if not path:
        return True, False
    handle, fill, stroke = _handle(path), ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(handle, fill, stroke)

    def shows(colour_of: Any) -> bool:
        *channels, opacity = parts = [ctypes.c_uint() for _ in range(4)]
        return not colour_of(handle, *parts) or (opacity.value > 0 and min(one.value for one in channels) < _LIGHT)

    return (
        bool(stroke.value) and shows(pdfium.FPDFPageObj_GetStrokeColor),
        bool(fill.value) and shows(pdfium.FPDFPageObj_GetFillColor),
    )


def _handle(address: int) -> Any:
    return ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)


def _matrix(inner: int, outer: Any) -> Any:
    values = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(_handle(inner), values)
    own = pypdfium2.PdfMatrix.from_raw(values)
    return own if outer is None else own.multiply(outer)


def _slots(array: Any, count: int, each: int) -> list[range]:
    """For each of a call's `each` results, where it goes in the array, call after call."""
    start = ctypes.addressof(array)
    return [range(start + 4 * count * at, start + 4 * count * (at + 1), 4) for at in range(each)]


def _bounds(objects: list[int]) -> Edges:
    count = len(objects)
    values = (ctypes.c_float * (4 * count))()
    deque(map(calls.bounds, objects, *_slots(values, count, 4)), maxlen=0)
    lefts, bottoms, rights, tops = (values[count * at : count * (at + 1)] for at in range(4))
    return lefts, tops, rights, bottoms


def _stroked(paths: list[int]) -> Iterator[int]:
    modes = (ctypes.c_int * (2 * len(paths)))()
    if paths:
        deque(map(calls.draw_mode, paths, *_slots(modes, len(paths), 2)), maxlen=0)
    return compress(paths, modes[len(paths) :])
