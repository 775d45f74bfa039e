"""A PDF, page by page: its own text where it has any, and OCR where a page is only a picture."""

import re
import threading
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ingest.blocks import Attachment, Block, Heading, Paragraph, Parsed, Source
from ingest.dates import first_date
from ingest.document import Place, Unreadable
from ingest.formats.choices import spell_out
from ingest.formats.pdf.annotations import attached_file
from ingest.formats.pdf.cover import filing_title, largest_heading
from ingest.formats.pdf.hyphens import mend_hyphens
from ingest.formats.pdf.layout import lay_out
from ingest.formats.pdf.margins import Page
from ingest.formats.pdf.page import ReadPage, read_page
from ingest.formats.sniff import NEEDS_PASSWORD
from ingest.limits import describe_size
from ingest.ocr import ILLEGIBLE

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()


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
            found = _pages(document, source)
            files = [*_attachments(document, source), *(file for one in found for file in one.files)]
            stored = {name: _stored(document, name) for name in ("Title", "Author", "CreationDate")}
            form = document.get_formtype()
    pages = [one.page for one in found]
    problems: dict[str, list[int]] = {}
    for one in found:
        for problem in one.problems:
            problems.setdefault(problem, []).append(one.page.number)
    title, date = filing_title(pages)
    blocks = spell_out(mend_hyphens(lay_out(pages), "\n".join(one.text for one in found)))
    if form == pdfium.FORMTYPE_XFA_FULL:
        source.warn("is a dynamic (XFA) form, whose content was not read; print it to a new PDF")
    if form != pdfium.FORMTYPE_NONE and any(one.has_fields for one in found):
        blocks += _form_blocks(source, problems)
    return Parsed(
        blocks,
        title=title or (largest_heading(blocks, pages[0]) if pages else ""),
        date=date or _stamped_date(pages),
        stored_title=stored["Title"],
        stored_authors=tuple(stored["Author"].split(";")),
        stored_date=first_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", stored["CreationDate"])),
        warnings=tuple(f"{_page_list(numbers)} {problem}" for problem, numbers in problems.items()),
        attachments=list(dict.fromkeys(files)),
        is_legible=ILLEGIBLE not in problems,
    )


def _stamped_date(pages: list[Page]) -> str | None:
    """A preprint server prints the date up the margin of the first page."""
    return first_date(pages[0].askew[-14:]) if pages and pages[0].askew.startswith("arXiv:") else None


def _stored(document: Any, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeError:
        return ""


def _pages(document: Any, source: Source) -> list[ReadPage]:
    pages = []
    for index in range(len(document)):
        try:
            with closing(document[index]) as drawn:
                pages.append(read_page(drawn, index + 1))
        except pypdfium2.PdfiumError:
            pages.append(ReadPage(Page(index + 1, 1, []), problems=["could not be read: the file is damaged there"]))
        pages[-1].page.label = document.get_page_label(index) or None
        source.progress()
    return pages


def _attachments(document: Any, source: Source) -> list[Attachment]:
    """They are held to the limits of an archive, which a portfolio is."""
    files, size = [], 0
    for index in range(pdfium.FPDFDoc_GetAttachmentCount(document)):
        if index >= source.limits.archive_files or size > source.limits.archive_bytes:
            limits = f"{source.limits.archive_files:,} files or {describe_size(source.limits.archive_bytes)}"
            source.warn(f"has attachments beyond the limit of {limits}, which were not read")
            break
        if raw := pdfium.FPDFDoc_GetAttachment(document, index):
            files.append(attached_file(raw))
            size += len(files[-1].data)
    return files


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
