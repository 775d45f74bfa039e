"""What lies over a page: comments, typed text, striking out, the fields of a form, and pinned files."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ingest.blocks import Attachment
from ingest.formats.pdf.extract import Edits, PageText
from ingest.formats.pdf.shapes import Drawing
from ingest.formats.pdf.spans import Box
from ingest.formats.pdf.struck import middle_band

_SILENT = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_PRINTERMARK, pdfium.FPDF_ANNOT_TRAPNET)
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_LONGEST_QUOTATION = 80


@dataclass(slots=True)
class Overlay:
    edits: Edits = field(default_factory=dict)
    typed: list[tuple[Box, str]] = field(default_factory=list)
    values: list[tuple[Box, str]] = field(default_factory=list)
    """Those of a form's text fields."""
    boxes: list[tuple[Box, bool]] = field(default_factory=list)
    """A form's tick boxes and option buttons, and whether each is on."""
    notes: list[str] = field(default_factory=list)
    files: list[Attachment] = field(default_factory=list)
    has_handwriting: bool = False
    has_fields: bool = False


def read_overlay(page: Any, text: PageText, drawing: Drawing) -> Overlay:
    """Lines and ticks that were made by hand are added to the drawing."""
    overlay = Overlay()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            if annotation and kind not in _SILENT and not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                _add(overlay, _Annotation(annotation, text), kind, drawing)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
    return overlay


def attached_file(raw: Any) -> Attachment:
    file = pypdfium2.PdfAttachment(raw, None)
    name = re.split(r"[/\\]", file.get_name())[-1]
    try:
        return Attachment(name, bytes(file.get_data()))
    except pypdfium2.PdfiumError:
        return Attachment(name, b"", refusal="is named as an attachment, but is not inside the file")


class _Annotation:
    def __init__(self, raw: Any, text: PageText) -> None:
        self.raw, self.text = raw, text
        rect = pdfium.FS_RECTF()
        pdfium.FPDFAnnot_GetRect(raw, rect)
        self.box = self._around([(rect.left, rect.top), (rect.right, rect.bottom)])

    def __getitem__(self, key: str) -> str:
        size = pdfium.FPDFAnnot_GetStringValue(self.raw, key.encode(), None, 0)
        buffer = (ctypes.c_ushort * (size // 2))()
        pdfium.FPDFAnnot_GetStringValue(self.raw, key.encode(), buffer, size)
        return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").strip()

    def said(self) -> str:
        if plain := self["Contents"]:
            return plain
        from ingest.formats.html import parse_html

        return " ".join(parse_html(self["RC"]).itertext()).strip() if self["RC"] else ""

    def marked(self) -> list[int]:
        """The characters that it highlights, underlines or strikes."""
        areas, quad = [], pdfium.FS_QUADPOINTSF()
        for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(self.raw)):
            if pdfium.FPDFAnnot_GetAttachmentPoints(self.raw, index, quad):
                areas.append(self._around([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3)]))
        return [at for area in areas or [self.box] for at in self.text.within(middle_band(area))]

    def strokes(self) -> Iterator[Box]:
        start, end = pdfium.FS_POINTF(), pdfium.FS_POINTF()
        if pdfium.FPDFAnnot_GetLine(self.raw, start, end):
            yield self._around([(start.x, start.y), (end.x, end.y)])
        for index in range(pdfium.FPDFAnnot_GetInkListCount(self.raw)):
            points = (pdfium.FS_POINTF * pdfium.FPDFAnnot_GetInkListPath(self.raw, index, None, 0))()
            if pdfium.FPDFAnnot_GetInkListPath(self.raw, index, points, len(points)):
                yield self._around([(point.x, point.y) for point in points])

    def _around(self, points: list[tuple[float, float]]) -> Box:
        xs, ys = zip(*points, strict=True)
        (left,), (top,), (right,), (bottom,) = self.text.turned(([min(xs)], [max(ys)], [max(xs)], [min(ys)]))
        return left, top, right, bottom


def _add(overlay: Overlay, annotation: _Annotation, kind: int, drawing: Drawing) -> None:
    said, label, about = annotation.said(), "Comment", ""
    match kind:
        case pdfium.FPDF_ANNOT_WIDGET:
            overlay.has_fields = True
            if state := annotation["AS"]:
                overlay.boxes.append((annotation.box, state != "Off"))
            elif annotation["FT"] != "Btn" and (value := annotation["V"]):
                overlay.values.append((annotation.box, value))
            return
        case pdfium.FPDF_ANNOT_FREETEXT if annotation["IT"] != "FreeTextCallout":
            overlay.typed += [(annotation.box, said)] * bool(said)
            return
        case pdfium.FPDF_ANNOT_STRIKEOUT:
            marked = annotation.marked()
            overlay.edits |= {at: "" for at in marked if not annotation.text.text[at].isspace()}
            # Some programs copy the marked words into the comment.
            said = "" if said.split() == _words(annotation.text, marked).split() else said
        case pdfium.FPDF_ANNOT_HIGHLIGHT | pdfium.FPDF_ANNOT_UNDERLINE | pdfium.FPDF_ANNOT_SQUIGGLY if said:
            about = _words(annotation.text, annotation.marked())
            said = "" if said.split() == about.split() else said
        case pdfium.FPDF_ANNOT_CARET:
            label = "Insertion proposed"
        case pdfium.FPDF_ANNOT_STAMP:
            # The standard stamps are named for what they say, as in NotApproved.
            name = re.fullmatch(r"(?:S[BH])?((?:[A-Z][a-z]+)+)", annotation["Name"])
            label, said = "Stamp", said or (re.sub(r"\B(?=[A-Z])", " ", name[1]) if name else "")
        case pdfium.FPDF_ANNOT_LINE | pdfium.FPDF_ANNOT_INK:
            strokes = list(annotation.strokes())
            for left, top, right, bottom in strokes:
                drawing.add(([left], [top], [right], [bottom]), [0])
            overlay.has_handwriting |= len(strokes) > 2
        case pdfium.FPDF_ANNOT_FILEATTACHMENT:
            if file := pdfium.FPDFAnnot_GetFileAttachment(annotation.raw):
                overlay.files.append(attached_file(file))
    if said:
        by = f" by {annotation['T']}" if annotation["T"] else ""
        on = f" on “{about[:_LONGEST_QUOTATION]}”" if about else ""
        overlay.notes.append(f"{label}{by}{on}: {' '.join(said.split())}")


def _words(text: PageText, indexes: list[int]) -> str:
    return " ".join(text.text[min(indexes) : max(indexes) + 1].split()) if indexes else ""
