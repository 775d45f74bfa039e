"""Rich Text Format."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from ingest.blocks import Block, Paragraph, Parsed, Source
from ingest.decode import decode
from ingest.formats.grid import table_blocks

# The library writes a cell's end as a bar, which text also holds. Private-use characters cannot be mistaken.
_CELL, _ROW = "\ue000", "\ue001"


def read(source: Source) -> Parsed:
    marked = re.sub(rb"(?<!\\)\\cell\b ?", rb"{\\uc0\\u57344 }", source.data)
    marked = re.sub(rb"(?<!\\)\\row\b ?", rb"{\\uc0\\u57345 }\\par ", marked)
    lines = re.findall(f"[^\n{_CELL}]*{_CELL}[^{_ROW}]*|[^\n{_ROW}]+|(?<=\n)\n", rtf_text(marked))
    blocks: list[Block] = []
    for is_table, group in groupby(lines, lambda line: _CELL in line):
        if is_table:
            blocks += table_blocks([line.split(_CELL) for line in group])
        else:
            blocks += map(Paragraph, group)
    return Parsed(blocks)


def rtf_text(data: bytes) -> str:
    page = re.search(rb"\\ansicpg(\d+)", data[:1024])
    encoding = f"cp{page[1].decode()}" if page and page[1] not in (b"0", b"65001") else "cp1252"
    data = re.sub(rb"\\pict\b(?:[^{}]|\{[^{}]*\})*+", b"", data.rstrip(b"\x00"))
    text: str = rtf_to_text(decode(data, encoding), encoding, errors="replace")  # type: ignore[no-untyped-call]
    # Characters beyond the first plane are stored as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
