"""Rich Text Format."""

import re
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from ingest.blocks import Block, Paragraph, Parsed, Source
from ingest.decode import decode
from ingest.formats.choices import spell_out
from ingest.formats.grid import is_figure, table_blocks
from ingest.formats.rtf_marks import CELL, MERGED, ROW, apply_marks, mark

_TWIPS_A_CENTIMETRE = 567


def read(source: Source) -> Parsed:
    lines = re.findall(f"[^\n{CELL}]*{CELL}[^{ROW}]*|[^\n{ROW}]+|(?<=\n)\n", _text(source.data, source))
    blocks: list[Block] = []
    for is_table, group in groupby(lines, lambda line: CELL in line):
        run = list(group)
        blocks += table_blocks(_grid(run)) if is_table else map(Paragraph, run)
    return Parsed(spell_out(blocks))


def rtf_text(data: bytes, source: Source) -> str:
    return re.sub(f"[{ROW}{MERGED}]", "", _text(data, source).replace(CELL, " "))


def _text(data: bytes, source: Source) -> str:
    page = re.search(rb"\\ansicpg(\d+)", data[:1024])
    encoding = f"cp{page[1].decode()}" if page and page[1] not in (b"0", b"65001") else "cp1252"
    for width, height in re.findall(rb"\\picwgoal(\d{1,6})\s*\\pichgoal(\d{1,6})", data):
        source.warn_of_picture(int(width) / _TWIPS_A_CENTIMETRE, int(height) / _TWIPS_A_CENTIMETRE)
    data = re.sub(rb"\\pict\b(?:[^{}]|\{[^{}]*\})*+", b"", data.rstrip(b"\x00"))
    marked = mark(decode(data, encoding), source)
    text: str = rtf_to_text(marked, encoding, errors="replace")  # type: ignore[no-untyped-call]
    # Characters beyond the first plane are stored as two halves.
    return apply_marks(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), source)


def _grid(lines: list[str]) -> list[list[str]]:
    grid: list[list[str]] = []
    for line in lines:
        above = grid[-1] if grid else []
        cells = [(cell, "".join(above[at : at + 1])) for at, cell in enumerate(line.split(CELL))]
        grid.append([cell if MERGED not in cell else "" if is_figure(over.strip()) else over for cell, over in cells])
    return grid
