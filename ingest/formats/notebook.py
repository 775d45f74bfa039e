"""Jupyter notebooks: the prose, the code, and what the code printed."""

import json
from dataclasses import replace

from ingest.blocks import NOWHERE, Block, Paragraph, Parsed, Source
from ingest.decode import decode
from ingest.formats.markdown import markdown_blocks


def read(source: Source) -> Parsed:
    blocks: list[Block] = []
    for cell in json.loads(decode(source.data))["cells"]:
        text = "".join(cell.get("source", ""))
        if cell.get("cell_type") == "markdown":
            # A line within a cell is not a line of the file.
            blocks += (replace(block, at=NOWHERE) for block in markdown_blocks(text))
            continue
        printed = (
            output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", ())
        )
        blocks += (Paragraph("".join(lines), "code") for lines in (text, *printed))
    return Parsed(blocks)
