"""LaTeX sources: sections, paragraphs, lists and tables, without comments or what is switched off."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source, bullet
from ingest.dates import first_date
from ingest.document import Place, Role, Unreadable
from ingest.formats.choices import spell_out
from ingest.formats.grid import is_figure, table_blocks
from ingest.formats.latex_text import (
    NOTE_END,
    NOTE_START,
    SECTIONS,
    STRIKING,
    WRAPPERS,
    Node,
    arguments,
    parse,
    text_of,
)

_VERBATIM = r"\\begin\{(verbatim|lstlisting|minted)\}(?:[\[{].*)?(?s:(.*?))\\end\{\1\}"
_UNPRINTED = re.compile(
    rf"{_VERBATIM}|\\verb\*?([^\w\s]).*?\3|\\[%\\]"
    r"|(?P<gone>%.*|\\begin\{comment\}(?s:.*?)(?:\\end\{comment\}|\Z)|(?<=\\end\{document\})(?s:.*))"
)
_CONDITION = re.compile(r"\\(newif\s*\\if[a-zA-Z@]*|if(?!f\b|thenelse)[a-zA-Z@]*|else\b|fi\b)")
_BRACED = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\})*+"
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand|providecommand|def)\*?\s*\{{?\\([a-zA-Z]+)\}}?(?:\[(\d)\]|((?:#\d)*))\s*\{{({_BRACED})\}}"
)
_NOTE = re.compile(f"{NOTE_START}(.*?){NOTE_END}", re.S)
_BREAKING = (*SECTIONS, "item", "bibitem", "par", "caption", "title", "author", "date")
_TABLES = ("tabular", "tabular*", "tabularx", "longtable")
_LISTS = ("itemize", "enumerate", "description")
_EQUATIONS = re.compile(r"(?:equation|align|gather|multline|eqnarray|displaymath)\*?")
# Macros may be defined by others. More rounds than this, or more growth, is a macro that calls itself.
_EXPANSIONS = 3
_MOST_GROWTH = 1_000_000


def read(source: Source) -> Parsed:
    text = _expand(_without_false_branches(_UNPRINTED.sub(_blank, source.text())))
    nodes = parse(text)
    stated = {
        name: " ".join(_NOTE.sub("", text_of(parse(found[1]))).split())
        for name in ("title", "author", "date")
        if (found := re.search(rf"\\{name}(?:\[[^\]]*\])?\s*\{{({_BRACED})\}}", text))
    }
    body = next((node.nodelist for node in nodes if getattr(node, "environmentname", "") == "document"), nodes)
    reader = _Reader(text, source)
    reader.add(body, "body")
    return Parsed(
        spell_out(reader.blocks),
        title=stated.get("title", ""),
        date=first_date(stated.get("date", "")),
        stored_authors=tuple(stated.get("author", "").split(";")),
    )


def _blank(found: re.Match[str]) -> str:
    """Empty comments take its place, so that lines keep their numbers and no paragraph ends there."""
    return _only_lines(found[0]) + "%" * found[0].startswith("%") if found["gone"] else found[0]


def _only_lines(text: str) -> str:
    return "%\n" * text.count("\n")


def _without_false_branches(text: str) -> str:
    kept, start, depth = [], 0, 0
    for found in _CONDITION.finditer(text):
        if not depth and found[1] == "iffalse":
            kept.append(text[start : found.start()])
            start, depth = found.start(), 1
        elif depth and found[1].startswith("if"):
            depth += 1
        elif depth and (found[1] == "fi" or (found[1] == "else" and depth == 1)) and not (depth := depth - 1):
            kept.append(_only_lines(text[start : found.end()]))
            start = found.end()
    return "".join(kept) + ("" if depth else text[start:])


def _expand(text: str) -> str:
    """The author's own macros, which often hold a paper's figures and names."""
    macros = {name: (int(count or len(marks) // 2), body) for name, count, marks, body in _DEFINITION.findall(text)}
    # Templates redefine these for bookmarks, or by the commands that draw the line.
    macros = {name: macro for name, macro in macros.items() if name not in STRIKING}
    text = _DEFINITION.sub(lambda found: _only_lines(found[0]), text)
    room = len(text) + _MOST_GROWTH

    def expand(found: re.Match[str]) -> str:
        nonlocal room
        count, body = macros[found[1]]
        groups = re.findall(rf"\{{({_BRACED})\}}", found[2])
        made = re.sub(r"#(\d)", lambda mark: "".join(groups[int(mark[1]) - 1 : int(mark[1])]), body.replace("%\n", ""))
        if (room := room - len(made)) < 0:
            raise Unreadable("has macros that expand without end")
        return "{" + made + "}" + "".join(f"{{{group}}}" for group in groups[count:])

    use = re.compile(rf"\\({'|'.join(macros)})(?![a-zA-Z])((?:\{{{_BRACED}\}})*)")
    for _ in range(_EXPANSIONS if macros else 0):
        text = use.sub(expand, text)
    return text


class _Reader:
    def __init__(self, text: str, source: Source) -> None:
        self.blocks: list[Block] = []
        self._source = source
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._notes = self._lists = 0

    def add(self, nodes: list[Node], role: Role, caption: str = "") -> None:
        running: list[Node] = []
        marker = ""
        for node in _unwrapped(nodes):
            macro, environment = getattr(node, "macroname", ""), getattr(node, "environmentname", "")
            is_block = environment and not _EQUATIONS.fullmatch(environment)
            if not is_block and macro not in _BREAKING:
                running.append(node)
                continue
            self._prose(running, role, marker)
            running, marker = [node] * (macro in ("item", "caption")), bullet(self._lists > 1) * (macro == "item")
            if macro in SECTIONS:
                self.blocks.append(Heading(_NOTE.sub("", text_of([node])), SECTIONS.index(macro), self._at(node)))
            elif is_block:
                self._environment(node, role, caption)
        self._prose(running, role, marker)
        self._source.progress()

    def _at(self, node: Node, below: int = 0) -> Place:
        return Place(line=bisect(self._line_starts, node.pos) + below)

    def _environment(self, node: Node, role: Role, caption: str) -> None:
        name = node.environmentname
        if code := re.fullmatch(_VERBATIM, node.latex_verbatim()):
            self.blocks.append(Paragraph(code[2], "code", self._at(node, 1)))
        elif name in _TABLES:
            grid = _grid(node.nodelist)
            self.blocks += table_blocks(
                [[_NOTE.sub("", cell) for cell in row] for row in grid], self._at(node), caption
            )
            self._add_notes("".join(cell for row in grid for cell in row), self._at(node))
        elif name in ("tikzpicture", "picture"):
            self._source.warn("has a drawing (TikZ) whose labels were not read")
        else:
            titles = (text_of([one]) for one in node.nodelist if getattr(one, "macroname", "") == "caption")
            self._lists += name in _LISTS
            self.add(node.nodelist, "bibliography" if name == "thebibliography" else role, next(titles, caption))
            self._lists -= name in _LISTS

    def _prose(self, nodes: list[Node], role: Role, marker: str) -> None:
        below = 0
        for piece in re.split(r"(\n[ \t]*\n\s*)", text_of(nodes)) if nodes else ():
            if words := " ".join(_NOTE.sub("", piece).split()):
                at = self._at(nodes[0], below + piece.startswith("\n"))
                self.blocks.append(Paragraph(marker + words, role, at))
                self._add_notes(piece, at)
                marker = ""
            below += piece.count("\n")

    def _add_notes(self, text: str, at: Place) -> None:
        for note in _NOTE.findall(text):
            self._notes += 1
            self.blocks.append(Paragraph(f"Footnote {self._notes}: {' '.join(note.split())}", at=at))


def _unwrapped(nodes: list[Node]) -> Iterator[Node]:
    """Braces around a section or a table, as a link's target or a scaled box has them, would make it running text."""
    for node in nodes:
        is_wrapper = getattr(node, "macroname", "") in WRAPPERS and node.nodeargd
        group = node.nodeargd.argnlist[-1] if is_wrapper else node
        is_group = hasattr(group, "delimiters") and not hasattr(group, "displaytype")
        yield from _unwrapped(group.nodelist) if is_group else [node]


def _grid(nodes: list[Node]) -> list[list[str]]:
    grid: list[list[str]] = []
    carried: dict[int, tuple[str, int]] = {}
    for is_end, row in groupby(nodes, lambda node: getattr(node, "macroname", "") in ("\\", "tabularnewline")):
        texts: list[str] = []
        for cell in () if is_end else _cells(list(row)):
            text, left = carried.pop(len(texts), ("", 0))
            if own := text_of(cell).strip():
                text, left = own, _span(cell, "multirow", 1)
            if left > 1 and not is_figure(text):
                carried[len(texts)] = text, left - 1
            texts += [text, *[""] * (_span(cell, "multicolumn", 0) - 1)]
        grid.append(texts)
    return grid


def _cells(row: list[Node]) -> Iterator[list[Node]]:
    cell: list[Node] = []
    for node in row:
        if getattr(node, "specials_chars", "") == "&":
            yield cell
            cell = []
        else:
            cell.append(node)
    yield cell


def _span(cell: list[Node], macro: str, position: int) -> int:
    counts = (
        "".join(arguments(one)[position : position + 1]) for one in cell if getattr(one, "macroname", "") == macro
    )
    return next((min(int(count), 100) for count in counts if count.isdecimal()), 1)
