"""AsciiDoc: its prose is rewritten line for line as Markdown, and its tables are read here."""

import re

from ingest.blocks import Block, Parsed, Source
from ingest.decode import clean
from ingest.document import Place
from ingest.formats.grid import is_figure, table_blocks
from ingest.formats.markdown import markdown_blocks, plain_text

_COMMENT = re.compile(r"^(/{4,})\n(?:.*\n)*?\1$|^//.*", re.M)
_ATTRIBUTE = re.compile(r"^:([\w-]+): *(.*)", re.M)
_DELIMITED = re.compile(r"^(\|===+|-{4,}|\.{4,})\n((?:.*\n)*?)\1$", re.M)
_CELL = re.compile(r"(?:(?<!\S)(?=[\d.])(\d*)(?:\.(\d+))?\+[<^>a-z]*|(?<!\S)[<^>][a-z]?|^[a-z])?(?<!\\)\|", re.M)
_REWRITES = (
    (re.compile(r"\[\.?(?:line-through|strike|del)\](##?|\*\*?|__?).+?\1", re.S), ""),
    (re.compile(r"\[\.?[\w.-]+\](##?)(.+?)\1"), r"\2"),
    (re.compile(r"^(?:\[.*\]|={4,}|\*{4,}|_{4,}|--|\+|(?:image|include|toc)::.*)$", re.M), ""),
    (re.compile(r"^(\*+|\.+) ", re.M), lambda found: "  " * (len(found[1]) > 1) + "- "),
    (re.compile(r"^=+(?= )", re.M), lambda found: "#" * len(found[0])),
    (re.compile(r"^\.(?=[^\s.\d])", re.M), ""),
    (re.compile(r"\^([^\s^]+)\^"), r"<sup>\1</sup>"),
    (re.compile(r"(?<!~)~([^\s~]+)~"), r"<sub>\1</sub>"),
    (re.compile(r"footnote:\w*\[([^\]]*)\]"), r" (\1)"),
    (re.compile(r"\b(?:https?|link|xref|mailto):[^\s\[]+\[([^\]]+)\]|<<[\w-]+, ?([^<>]+)>>"), r"\1\2"),
)


def read(source: Source) -> Parsed:
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), clean(source.text()))
    values = dict(_ATTRIBUTE.findall(text))
    text = re.sub(r"\{([\w-]+)\}", lambda found: values.get(found[1], found[0])[:1000], _ATTRIBUTE.sub("", text))
    markdown, start = "", 0
    tables: list[Block] = []
    for found in _DELIMITED.finditer(text):
        markdown += _prose(text[start : found.start()])
        if found[1].startswith("|"):
            tables += table_blocks(_grid(found[2]), Place(line=markdown.count("\n") + 2))
            markdown += "\n" * found[0].count("\n")
        else:
            markdown += f"```\n{found[2]}```"
        start = found.end()
    blocks = [*markdown_blocks(markdown + _prose(text[start:])), *tables]
    blocks.sort(key=lambda block: block.at.line or 0)
    return Parsed(blocks, stored_authors=(values.get("author", ""),))


def _prose(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _grid(table: str) -> list[list[str]]:
    """Cells follow each other regardless of lines. The first line, or else the first paragraph, gives the width."""
    first = table.strip().partition("\n")[0]
    first = first if len(_CELL.findall(first)) > 1 else table.strip().partition("\n\n")[0]
    width = max(1, sum(_span(across) for across, _ in _CELL.findall(first)))
    _, *pieces = _CELL.split(table)
    cells: dict[int, str] = {}
    position = 0
    for across, down, content in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        while position in cells:
            position += 1
        text = plain_text(" ".join(_prose(content).split()))
        cells |= {position + width * row: text if not row or not is_figure(text) else "" for row in range(_span(down))}
        position += _span(across)
    return [[cells.get(start + at, "") for at in range(width)] for start in range(0, max(cells, default=0) + 1, width)]


def _span(written: str | None) -> int:
    return min(int(written or 1), 100)
