"""What pypdf reads and PDFium does not: the values typed into a form, and some damaged files."""

import io
import logging

from pypdf import PdfReader
from pypdf.errors import DependencyError, PyPdfError

from ingest.blocks import Block, Paragraph, Parsed, Source
from ingest.document import Place, Unreadable
from ingest.formats.text import paragraphs


def _open(data: bytes) -> PdfReader:
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of each flaw that it mends
    return PdfReader(io.BytesIO(data))


def read_plainly(source: Source) -> Parsed:
    """The text without its layout."""
    blocks: list[Block] = []
    warnings = ["the file is damaged, so its text was read without tables or columns"]
    try:
        reader = _open(source.data)
        for number, (page, label) in enumerate(zip(reader.pages, reader.page_labels, strict=True), 1):
            found = paragraphs(page.extract_text().splitlines(), None)
            blocks += [Paragraph(block.text, at=Place(page=number, page_label=label)) for block in found]
            warnings += [] if found else [f"page {number} gave no text"]
            source.progress()
        stored = reader.metadata
    except (PyPdfError, DependencyError) as error:
        raise Unreadable(f"is damaged or was cut short ({error}); copy or export it again") from error
    title, author = (stored.title or "", stored.author or "") if stored else ("", "")
    return Parsed(blocks, stored_title=str(title), stored_authors=(str(author),), warnings=tuple(warnings))


def form_values(data: bytes) -> dict[int, list[str]]:
    """`Name: value` for each field that is filled in, by page. They are not part of the page's text."""
    values: dict[int, list[str]] = {}
    for number, page in enumerate(_open(data).pages, 1):
        for annotation in page.annotations or ():
            widget = annotation.get_object()
            field = widget if "/T" in widget else widget.get("/Parent", widget).get_object()
            value = field["/V"] if "/V" in field else None  # noqa: SIM401 (only indexing follows references)
            text = ", ".join(map(str, value)) if isinstance(value, list) else value
            if widget.get("/Subtype") == "/Widget" and isinstance(text, str) and text.strip() not in ("", "/Off"):
                line = f"{field.get('/TU') or field.get('/T', 'Field')}: {text.removeprefix('/')}"
                values[number] = list(dict.fromkeys([*values.get(number, []), line]))
    return values
