"""Org files, rewritten line for line as the Markdown that says the same."""

import re

from ingest.blocks import Parsed, Source
from ingest.dates import first_date
from ingest.decode import clean
from ingest.formats.markdown import markdown_blocks

_KEYWORD = re.compile(r"^#\+(title|author|date): *(.*)", re.I | re.M)
_BLOCK = re.compile(
    r"^[ \t]*#\+begin_(comment|src|example)\b.*\n((?:(?![ \t]*#\+begin_\1).*\n)*?)[ \t]*#\+end_\1\b.*", re.I | re.M
)
_HEADING = re.compile(r"(\*+) +(.*?)(?: +:[\w:@]+:)? *")
_SILENT = re.compile(r"\s*(?:#\+\w|#(?: |$)|:(?:PROPERTIES|LOGBOOK|END):\s*$|:(?:CUSTOM_)?ID: )")
_INLINE = (
    (re.compile(r"(?<![^\s(\"'])\+(?=[^\s+])[^+\n]*(?:\n[^+\n]+)?(?<=\S)\+(?![^\s.,;:!?)\"'-])"), r"~~\g<0>~~"),
    (re.compile(r"\[\[[^\[\]]+\]\[([^\[\]]+)\]\]"), r"\1"),
    (re.compile(r"(?<![^\s(])([=~])(?=[^\s=~])([^=~\n]+)(?<=\S)\1(?![^\s.,;:!?)])"), r"`\2`"),
    (re.compile(r"(?<![^\s(])/(?=\w)([^/\n]+)(?<=\S)/(?![^\s.,;:!?)])"), r"\1"),
    (re.compile(r"\^\{([^{}\n]+)\}"), r"<sup>\1</sup>"),
    (re.compile(r"(?<=\w)_\{([^{}\n]+)\}"), r"<sub>\1</sub>"),
)


def read(source: Source) -> Parsed:
    text = clean(source.text())
    stated = {name.lower(): value for name, value in _KEYWORD.findall(text)}
    pieces = _BLOCK.split(text)
    markdown = _prose(pieces[0])
    for kind, inside, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        markdown += "\n" * (inside.count("\n") + 1) if kind.lower() == "comment" else f"```\n{inside}```"
        markdown += _prose(after)
    return Parsed(
        markdown_blocks(_without_commented_sections(markdown)),
        title=stated.get("title", ""),
        date=first_date(stated.get("date", "")),
        stored_authors=(stated.get("author", ""),),
    )


def _prose(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    return "\n".join(map(_line, text.split("\n")))


def _line(line: str) -> str:
    if heading := _HEADING.fullmatch(line):
        return f"{'#' * min(len(heading[1]), 6)} {heading[2]}"
    if line.lstrip().startswith("|-"):
        return line.strip().replace("+", "|")
    # Org indents text under its heading, which Markdown would take for code.
    return "" if _SILENT.match(line) else line.lstrip()


def _without_commented_sections(markdown: str) -> str:
    lines, level = [], 0
    for line in markdown.split("\n"):
        if (heading := re.match(r"(#+) (COMMENT\b)?", line)) and (not level or len(heading[1]) <= level):
            level = len(heading[1]) if heading[2] else 0
        lines.append("" if level else line)
    return "\n".join(lines)
