"""PDFium's functions with plain integers for pointers, which `map` can call for a whole page with no Python between."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as pdfium


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def _plain(function: Any, result: Any, arguments: str) -> Callable[..., Any]:
    """`arguments` has a letter for each: p a pointer, i an integer. They are too short to release the GIL for."""
    kinds = (ctypes.c_void_p if kind == "p" else ctypes.c_int for kind in arguments)
    return ctypes.PYFUNCTYPE(result, *kinds)(address(function))


loose_box = _plain(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int, "pip")
angle = _plain(pdfium.FPDFText_GetCharAngle, ctypes.c_float, "pi")
text_matrix = _plain(pdfium.FPDFText_GetMatrix, ctypes.c_int, "pip")
font_size = _plain(pdfium.FPDFText_GetFontSize, ctypes.c_double, "pi")
font_info = _plain(pdfium.FPDFText_GetFontInfo, ctypes.c_int, "pippp")
page_object = _plain(pdfium.FPDFPage_GetObject, ctypes.c_void_p, "pi")
form_object = _plain(pdfium.FPDFFormObj_GetObject, ctypes.c_void_p, "pp")
object_type = _plain(pdfium.FPDFPageObj_GetType, ctypes.c_int, "p")
bounds = _plain(pdfium.FPDFPageObj_GetBounds, ctypes.c_int, "ppppp")
draw_mode = _plain(pdfium.FPDFPath_GetDrawMode, ctypes.c_int, "ppp")
