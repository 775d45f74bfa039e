"""reStructuredText, read line by line. Docutils rejects Sphinx's roles and directives, and is many times slower."""

import re
import textwrap
from itertools import pairwise

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source, Table
from ingest.decode import clean
from ingest.document import Place, Role
from ingest.formats.text import line_groups
from ingest.passages import estimate_pieces
from ingest.superscripts import subscript, superscript
from ingest.wrapping import FIELD, LIST_ITEM, join_lines

_ADORNMENT = re.compile(r"""([-=~^"'`#*+_.:])\1{2,}""")
_DIRECTIVE = re.compile(r"\s*\.\. +([\w:-]+):: *(.*)")
_FOOTNOTE = re.compile(r"\s*\.\. +(\[[^\]]+\].*)")
_OPTION = re.compile(r"\s*:([\w -]+):(?:\s+(.*))?$")
_SIMPLE_BORDER = re.compile(r"\s*=+(?: +=+)+")
_GRID_BORDER = re.compile(r"\s*\+(?:[-=]+\+)+")
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "parsed-literal", "math", "productionlist", "doctest")
_SILENT_DIRECTIVES = ("contents", "toctree", "image", "highlight", "index", "raw", "include", "meta", "sectnum")
_INLINE = re.compile(
    r"``(?P<literal>.+?)``|(?::(?P<role>[\w:+-]+):)?`(?P<text>[^`]+)`_{0,2}"
    r"|(?<![\w*])(?P<stars>\*\*?)(?P<stressed>[^\s*][^*]*)(?P=stars)(?![\w*])|(?P<note> ?\[(?:\d+|#[\w-]*|\*)\]_)"
)
# An escaped space only parts markup from its word. The brackets are how Pandoc writes what is struck out.
_UNPRINTED = re.compile(r"\\ (?=:su(?:[bp]|perscript|bscript):`)|(?<=`)\\ |\[STRIKEOUT:[^\[\]]*\]")
# An example of a line or two belongs to the sentence that leads into it.
_SHORT_EXAMPLE_PIECES = 60


def read(source: Source) -> Parsed:
    lines = [line.rstrip() for line in clean(source.text()).expandtabs().split("\n")]
    return Parsed(_Reader(lines).blocks())


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._styles: list[str] = []
        self._blocks: list[Block] = []
        # Only `Name: value` lines so far, as at the top of a mail or a proposal.
        self._in_header = True

    def blocks(self) -> list[Block]:
        resume = 0
        for number, group in line_groups(self._lines):
            start, end = max(number - 1, resume), number - 1 + len(group)
            while start < end:
                start = resume = self._take(start, end)
        return self._blocks

    def _take(self, start: int, end: int) -> int:
        """Reads one construct that begins at `start`, and gives the index after it."""
        lines = self._lines
        first = lines[start]
        if _SIMPLE_BORDER.fullmatch(first) or _GRID_BORDER.fullmatch(first):
            return self._table(start, end)
        if end - start >= 3 and _ADORNMENT.fullmatch(first) and lines[start + 2] == first:
            return self._heading(start + 1, first[0] * 2)
        if _ADORNMENT.fullmatch(first):
            return start + 1
        if end - start >= 2 and not first[0].isspace() and _ADORNMENT.fullmatch(lines[start + 1]):
            return self._heading(start, lines[start + 1][0])
        if first.lstrip().startswith(".. ") or first.strip() == "..":
            return self._explicit(start, end)
        if first.lstrip().startswith(">>>"):
            return self._code(start, end)
        return self._prose(start, end)

    def _heading(self, index: int, style: str) -> int:
        if style not in self._styles:
            self._styles.append(style)
        level = self._styles.index(style) + 1
        self._blocks.append(Heading(_plain(self._lines[index]), level, Place(line=index + 1)))
        return index + 2

    def _indented_end(self, start: int, indent: int) -> int:
        while start < len(self._lines) and (not self._lines[start] or _indent(self._lines[start]) > indent):
            start += 1
        return start

    def _explicit(self, start: int, end: int) -> int:
        first = self._lines[start]
        after = self._indented_end(start + 1, _indent(first))
        if note := _FOOTNOTE.match(first):
            text = join_lines([note[1], *filter(None, (line.strip() for line in self._lines[start + 1 : after]))])
            self._add(_plain(text), start)
            return after
        directive = _DIRECTIVE.match(first)
        if not directive or directive[1] in _SILENT_DIRECTIVES:
            return after
        body = start + 1
        while body < end and _OPTION.match(self._lines[body]):
            body += 1
        if directive[1] in _CODE_DIRECTIVES:
            return self._code(body, after)
        if not directive[2]:
            return body
        name = directive[1].replace("-", " ").capitalize()
        rest = [line.strip() for line in self._lines[body : min(end, after)]]
        self._add(_plain(join_lines([f"{name}: {directive[2]}", *rest])), start)
        return min(end, after)

    def _code(self, start: int, end: int) -> int:
        while start < end and not self._lines[start]:
            start += 1
        text = textwrap.dedent("\n".join(self._lines[start:end]))
        self._add(text, start, "body" if estimate_pieces(text) <= _SHORT_EXAMPLE_PIECES else "code")
        return end

    def _prose(self, start: int, end: int) -> int:
        lines = self._lines
        opening = lines[start]
        listed = LIST_ITEM.match(opening)
        field = _OPTION.match(opening) or (self._in_header and FIELD.match(opening))
        self._in_header = self._in_header and bool(field)
        stop = start + 1
        while stop < end:
            line, deeper = lines[stop], _indent(lines[stop]) > _indent(opening)
            if (listed or deeper or lines[stop - 1].endswith(":")) and LIST_ITEM.match(line):
                break
            # A deeper second line is the definition of a term.
            if (field and not deeper and (FIELD.match(line) or _OPTION.match(line))) or (
                deeper and not listed and not field
            ):
                break
            stop += 1
        text = join_lines([line.strip().removeprefix("| ") for line in lines[start:stop]])
        if option := _OPTION.match(text):
            text = f"{option[1]}: {option[2] or ''}"
        if not text.endswith("::"):
            self._add(_plain(text), start)
            return stop
        self._add(_plain(text[:-2].rstrip() + ":" if text != "::" else ""), start)
        return self._code(stop, self._indented_end(stop, _indent(lines[stop - 1])))

    def _table(self, start: int, end: int) -> int:
        lines = self._lines
        grid = lines[start].lstrip().startswith("+")
        if not grid:
            # Rows may have blank lines between them. The last border has one after it.
            borders = (i for i in range(start + 1, len(lines)) if lines[i] == lines[start])
            end = next((i + 1 for i in borders if i + 1 == len(lines) or not lines[i + 1]), end)
        headers, rows = (_grid_rows if grid else _simple_rows)(lines[start:end])
        if not rows:
            return self._code(start, end)
        cells = [[_plain(cell) for cell in row] for row in rows]
        self._blocks.append(Table([_plain(cell) for cell in headers], cells, at=Place(line=start + 1)))
        return end

    def _add(self, text: str, index: int, role: Role = "body") -> None:
        if text.strip():
            self._blocks.append(Paragraph(text, role, Place(line=index + 1)))


def _grid_rows(lines: list[str]) -> tuple[list[str], list[list[str]]]:
    edges = [at for at, mark in enumerate(lines[0]) if mark == "+"]
    headers: list[str] = []
    rows: list[list[str]] = []
    pending: list[list[str]] = []
    for line in lines[1:]:
        if _GRID_BORDER.fullmatch(line):
            rows += [_stack(pending)] if pending else []
            pending = []
            if "=" in line and not headers:
                headers, rows = _stack(rows), []
        elif all(line[at : at + 1] == "|" for at in edges):
            pending.append([line[left + 1 : right] for left, right in pairwise(edges)])
        else:
            return [], []  # merged cells: the drawing says it better than wrong rows would
    return (headers, rows) if not pending else ([], [])


def _simple_rows(lines: list[str]) -> tuple[list[str], list[list[str]]]:
    edges = [*(run.start() for run in re.finditer("=+", lines[0])), max(map(len, lines))]
    headers: list[str] = []
    rows: list[list[str]] = []
    for index, line in enumerate(lines[1:], 2):
        if _SIMPLE_BORDER.fullmatch(line):
            if index < len(lines):
                headers, rows = _stack(rows), []
        elif line.strip(" -"):
            if any(line[at - 1 : at].strip() for at in edges[1:-1]):
                return [], []
            cells = [line[left:right].strip() for left, right in pairwise(edges)]
            rows.append(_stack([rows.pop(), cells]) if rows and not cells[0] else cells)
    return headers, rows


def _stack(lines: list[list[str]]) -> list[str]:
    return [" ".join(" ".join(column).split()) for column in zip(*lines, strict=True)]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _plain(text: str) -> str:
    return _INLINE.sub(_without_markup, _UNPRINTED.sub("", text))


def _without_markup(found: re.Match[str]) -> str:
    if found["text"] is None:
        return found["literal"] or (_plain(found["stressed"]) if found["stressed"] else "")
    if found["role"] in ("del", "strike", "strikethrough", "s"):
        return ""
    if found["role"] in ("sup", "superscript"):
        return superscript(found["text"])
    if found["role"] in ("sub", "subscript"):
        return subscript(found["text"], found.string[max(0, found.start() - 1) : found.start()])
    label, bracket, target = found["text"].rpartition("<")
    if bracket and target.endswith(">"):
        return label.strip() or target[:-1]
    if found["role"] in ("pep", "rfc"):
        return f"{found['role'].upper()} {found['text'].partition('#')[0]}"
    return found["text"].lstrip("~!") if found["role"] else found["text"]
