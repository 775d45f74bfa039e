"""The PDFium functions that are called for each word or object of a page, in a form that costs less.

`map` can call them with no Python between. Like PDFium itself, none of this is for two threads at once.
"""

import ctypes
from collections import deque
from collections.abc import Callable
from itertools import repeat, starmap
from typing import Any

import pypdfium2.raw as pdfium

_BATCH = 1024


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def reference(pointer: Any) -> Any:
    """The form in which ctypes passes a pointer without converting it."""
    return ctypes.byref(ctypes.c_char.from_address(address(pointer)))


def _bare(function: Any, result: Any, pointers: int = 0) -> Callable[..., Any]:
    """It takes integers and references, or else that many addresses. It is too short to release the GIL for."""
    bare = ctypes.PYFUNCTYPE(result)(address(function))
    bare.argtypes = [ctypes.c_void_p] * pointers or None  # type: ignore[assignment]
    return bare


angle = _bare(pdfium.FPDFText_GetCharAngle, ctypes.c_float)
text_matrix = _bare(pdfium.FPDFText_GetMatrix, ctypes.c_int)
font_size = _bare(pdfium.FPDFText_GetFontSize, ctypes.c_double)
font_info = _bare(pdfium.FPDFText_GetFontInfo, ctypes.c_int)
page_object = _bare(pdfium.FPDFPage_GetObject, ctypes.c_void_p)
form_object = _bare(pdfium.FPDFFormObj_GetObject, ctypes.c_void_p, 2)
object_type = _bare(pdfium.FPDFPageObj_GetType, ctypes.c_int, 1)
bounds = _bare(pdfium.FPDFPageObj_GetBounds, ctypes.c_int, 5)
draw_mode = _bare(pdfium.FPDFPath_GetDrawMode, ctypes.c_int, 3)
segments = _bare(pdfium.FPDFPath_CountSegments, ctypes.c_int, 1)
_loose_box = _bare(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int)
_boxes = (ctypes.c_float * (4 * _BATCH))()
_places = [ctypes.byref(_boxes, 16 * at) for at in range(_BATCH)]
_values = memoryview(_boxes).cast("B").cast("f")


def loose_boxes(text_page: Any, indexes: list[int]) -> list[float]:
    """Left, top, right and bottom for one character after the other. `text_page` is a reference."""
    values: list[Any] = []
    for start in range(0, len(indexes), _BATCH):
        batch = indexes[start : start + _BATCH]
        ctypes.memset(_boxes, 0, 16 * len(batch))
        deque(starmap(_loose_box, zip(repeat(text_page), batch, _places)), maxlen=0)  # noqa: RUF058
        values += _values[: 4 * len(batch)].tolist()
    return values
