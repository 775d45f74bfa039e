import pypdfium2

from ingest.blocks import Block, Paragraph, Parsed, Source
from ingest.document import Place
from ingest.wrapping import unwrap


def read(source: Source) -> Parsed:
    blocks: list[Block] = []
    for number, page in enumerate(pypdfium2.PdfDocument(source.data), 1):
        lines = page.get_textpage().get_text_range().splitlines() or [""]
        blocks += [Paragraph(text, at=Place(page=number)) for _, text in unwrap(lines)]
    return Parsed(blocks)
