"""A PDF, page by page: its own text where it has any, and OCR where a page is only a picture."""

import re
import threading
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ingest import ocr
from ingest.blocks import Block, Heading, Paragraph, Parsed, Source
from ingest.dates import first_date
from ingest.document import Place, Unreadable
from ingest.formats.pdf.cover import filing_title, largest_heading
from ingest.formats.pdf.extract import PageText
from ingest.formats.pdf.hyphens import mend_hyphens
from ingest.formats.pdf.layout import lay_out
from ingest.formats.pdf.margins import Page
from ingest.formats.pdf.spans import form_rows
from ingest.formats.sniff import NEEDS_PASSWORD

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()
# A scanner's stamp or a page number is all the text that a scanned page has.
_STAMP_CHARACTERS = 120
# OCR sees a digit or two in any photograph.
_STRAY_CHARACTERS = 3
# Shares of the page that pictures cover. Beside text a smaller one is an illustration, and alone it is a logo.
_SCAN_SHARE, _SMALLEST_SHARE = 0.5, 0.02
# Letters turned into outlines are a drawing each.
_OUTLINED_OBJECTS = 200
# A font without a map to Unicode gives control codes and private characters.
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_UNMAPPED_SHARE = 0.2


def read(source: Source) -> Parsed:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(source.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise Unreadable(NEEDS_PASSWORD) from error
            from ingest.formats.pdf.fallback import read_plainly

            return read_plainly(source)
        with closing(document):
            pages, text, problems = _pages(document, source)
            stored = {name: _stored(document, name) for name in ("Title", "Author", "CreationDate")}
            has_form = document.get_formtype() != pdfium.FORMTYPE_NONE
    title, date = filing_title(pages)
    blocks = mend_hyphens(lay_out(pages), text)
    if has_form:
        blocks += _form_blocks(source, problems)
    return Parsed(
        blocks,
        title=title or (largest_heading(blocks, pages[0]) if pages else ""),
        date=date or _stamped_date(pages),
        stored_title=stored["Title"],
        stored_authors=tuple(stored["Author"].split(";")),
        stored_date=first_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", stored["CreationDate"])),
        warnings=tuple(f"{_page_list(numbers)} {problem}" for problem, numbers in problems.items()),
    )


def _stamped_date(pages: list[Page]) -> str | None:
    """A preprint server prints the date up the margin of the first page."""
    return first_date(pages[0].askew[-14:]) if pages and pages[0].askew.startswith("arXiv:") else None


def _stored(document: Any, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeError:
        return ""


def _pages(document: Any, source: Source) -> tuple[list[Page], str, dict[str, list[int]]]:
    pages, texts = [], []
    problems: dict[str, list[int]] = {}
    for index in range(len(document)):
        try:
            with closing(document[index]) as drawn:
                page, text, problem = _page(drawn, index + 1)
        except pypdfium2.PdfiumError:
            page, text, problem = Page(index + 1, 1, []), "", "could not be read: the file is damaged there"
        page.label = document.get_page_label(index) or None
        pages.append(page)
        texts.append(text)
        if problem:
            problems.setdefault(problem, []).append(index + 1)
        source.progress()
    return pages, "\n".join(texts), problems


def _page(drawn: Any, number: int) -> tuple[Page, str, str]:
    """The page, its bare text, and what went wrong with it."""
    with closing(PageText(drawn)) as own:
        is_garbled = len(_UNMAPPED.findall(own.text[:1000])) > _UNMAPPED_SHARE * len(own.text[:1000])
        spans, askew = ([], "") if is_garbled else own.spans()
        page = Page(number, own.height, form_rows(spans), askew=askew)
    if not is_garbled and (len(own.text) > _STAMP_CHARACTERS or not _is_picture(drawn, bool(spans))):
        return page, own.text, ""
    if not ocr.is_installed():
        return page, own.text, f"could not be read without OCR; {ocr.HOW_TO_INSTALL}"
    width, height = drawn.get_size()
    with closing(drawn.render(scale=ocr.LONGEST_SIDE / max(width, height))) as bitmap:
        seen = ocr.read_picture(bitmap.to_pil(), height)
    text = " ".join(span.text for span in seen)
    if len(text) <= max(len(own.text), _STRAY_CHARACTERS) and not is_garbled:
        return page, own.text, "" if spans else "held a picture in which OCR found no text"
    return (
        Page(number, height, form_rows(seen)),
        text,
        "" if seen else "held text that neither its fonts nor OCR could give",
    )


def _is_picture(drawn: Any, has_text: bool) -> bool:
    area = 0.0
    for image in drawn.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM], max_depth=1):
        left, bottom, right, top = image.get_bounds()
        area += (right - left) * (top - bottom)
    share: float = area / max(drawn.get_width() * drawn.get_height(), 1)
    if has_text:
        return share > _SCAN_SHARE
    return share > _SMALLEST_SHARE or bool(pdfium.FPDFPage_CountObjects(drawn) > _OUTLINED_OBJECTS)


def _form_blocks(source: Source, problems: dict[str, list[int]]) -> list[Block]:
    from pypdf.errors import PyPdfError

    from ingest.formats.pdf.fallback import form_values

    try:
        values = form_values(source.data)
    except (PyPdfError, AttributeError, TypeError, KeyError):
        problems["belongs to a form whose filled-in values could not be read"] = [1]
        return []
    lines = [Paragraph("\n".join(lines), at=Place(page=number)) for number, lines in values.items()]
    return [Heading("Filled-in fields", 0), *lines] if lines else []


def _page_list(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return f"page{'s' * (len(numbers) > 1)} " + ", ".join("–".join(map(str, run)) for run in runs)
