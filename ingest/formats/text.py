"""Plain text, with the headings that people make in it."""

import re
from collections.abc import Iterator

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source
from ingest.document import Place, Role
from ingest.wrapping import unwrap

_RULE = re.compile(r"\s*([-=_*~#])(?: ?\1){2,}\s*")
_LONGEST_HEADING = 80


def read(source: Source) -> Parsed:
    return Parsed(text_blocks(source.text()))


def text_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    groups = list(line_groups(text.split("\n")))
    for index, (number, lines) in enumerate(groups):
        if len(lines) >= 2 and _RULE.fullmatch(lines[1]) and len(lines[0]) <= _LONGEST_HEADING:
            blocks.append(Heading(lines[0], 1 if "=" in lines[1] else 2, Place(line=number)))
            number, lines = number + 2, lines[2:]
        elif len(lines) == 1 and 0 < index < len(groups) - 1 and _is_shouted(lines[0]):
            blocks.append(Heading(lines[0], 2, Place(line=number)))
            continue
        blocks += paragraphs(["" if _RULE.fullmatch(line) else line for line in lines], number)
    return blocks


def paragraphs(lines: list[str], first_line: int | None, role: Role = "body") -> list[Paragraph]:
    if not lines:
        return []
    return [Paragraph(text, role, Place(line=first_line and first_line + at)) for at, text in unwrap(lines) if text]


def line_groups(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The runs of lines between blank ones, each with the number of its first line."""
    group: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        if line.strip():
            group.append(line.rstrip())
        elif group:
            yield number - len(group), group
            group = []


def _is_shouted(line: str) -> bool:
    return line.isupper() and len(line) <= _LONGEST_HEADING and line[-1].isalpha() and ":" not in line
