"""Scans and photographs of pages. A TIFF may hold many."""

import io

from ingest import ocr
from ingest.blocks import Parsed, Source
from ingest.document import Unreadable
from ingest.formats.choices import spell_out
from ingest.formats.pdf.hyphens import mend_hyphens
from ingest.formats.pdf.layout import lay_out
from ingest.formats.pdf.margins import Page
from ingest.formats.pdf.spans import form_rows

# The layout's lengths are points; a picture is taken for an A4 page.
_PAGE_HEIGHT = 842


def read(source: Source) -> Parsed:
    if not ocr.is_installed():
        raise Unreadable(f"is a picture, which cannot be read without OCR; {ocr.HOW_TO_INSTALL}")
    from PIL import Image, ImageOps, ImageSequence

    pages = []
    problems: dict[int, str] = {}
    try:
        with Image.open(io.BytesIO(source.data), formats=["PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF"]) as file:
            for number, frame in enumerate(ImageSequence.Iterator(file) if file.format == "TIFF" else [file], 1):
                picture = ImageOps.exif_transpose(frame).convert("RGBA")
                picture.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
                # Dropping the transparency would leave black text on black.
                on_paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
                spans, is_legible = ocr.read_and_judge(on_paper, _PAGE_HEIGHT)
                pages.append(Page(number, _PAGE_HEIGHT, form_rows(spans)))
                if not (is_legible and spans):
                    problems[number] = "held a picture in which OCR found no text" if is_legible else ocr.ILLEGIBLE
                source.progress()
    except Image.DecompressionBombError as error:
        raise Unreadable(f"is a picture of more than {2 * (Image.MAX_IMAGE_PIXELS or 0):,} pixels") from error
    warnings = tuple(f"page {number} {problem}" for number, problem in problems.items())
    text = " ".join(span.text for page in pages for row in page.rows for span in row)
    blocks = spell_out(mend_hyphens(lay_out(pages), text))
    return Parsed(blocks, warnings=warnings, is_legible=ocr.ILLEGIBLE not in problems.values())
