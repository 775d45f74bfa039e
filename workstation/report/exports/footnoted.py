"""Markdown with footnotes, as Pandoc and Obsidian read it."""

import re
from collections.abc import Callable

from workstation.report import markdown
from workstation.report.exports.citing import Footnote, byline, footnotes, link_to, references
from workstation.runs.result import Line, Run, Section

# What only these readers take for markup: attributes in braces, mathematics and citations, which may reach into the
# text beside them, a heading's closing marks, an image's mark before a footnote, and at the start a list such as "a."
# or "(iv)", or a fenced block. The first branch passes over what is already escaped.
_EXTENSIONS = re.compile(r"\\(.)|([{}$]|(?<![^\W_])@|[#!]$|^[(:+])")
_LETTERED_LIST = re.compile(r"^([A-Za-z]|[ivxlcdm]+|[IVXLCDM]+|#)(?=[.)](?: |$))")


def escape(text: str) -> str:
    return _LETTERED_LIST.sub(r"\1\\", _EXTENSIONS.sub(r"\\\1\2", markdown.escape(text)))


def render(run: Run) -> bytes:
    numbers: dict[Footnote, int] = {}

    def marks(line: Line) -> str:
        # Without the space, notes 1 and 2 would read as note 12.
        return " ".join(f"[^{numbers.setdefault(note, len(numbers) + 1)}]" for note in footnotes(run, line))

    blocks = [f"# {escape(run.question)}", f"*{escape(byline(run))}*"]
    for section in run.sections:
        blocks += [f"## {escape(section.title)}", _body(section, marks)]
    if cited := references(run):
        entries = (f"- {escape(markdown.describe_source(one))}{_link(link_to(one))}" for one in cited)
        blocks += ["## References", "\n".join(entries)]
    for note, number in numbers.items():
        quote = f"“{escape(note.quote)}” " if note.quote else ""
        blocks.append(f"[^{number}]: {quote}{escape(note.reference)}{_link(note.link)}")
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _body(section: Section, marks: Callable[[Line], str]) -> str:
    if section.style == "table":
        # Pandoc shares out the width of a long table as the dashes do.
        rows = [[*map(escape, section.columns)], ["---", *["-------"] * (len(section.columns) - 1)]]
        rows += [[escape(row[0].label), *(_statement(one, "", marks(one)) for one in row)] for row in section.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    written = [_statement(line, escape(line.label), marks(line)) for line in section.lines]
    if section.style == "bullets":
        return "\n".join(f"- {line}" for line in written)
    return (" " if section.style == "prose" else "\n\n").join(written)


def _statement(line: Line, label: str, marks: str) -> str:
    words = f"“{escape(line.text)}”" if line.quoted else escape(line.text)
    note = f" *({escape(line.note)})*" if line.note else ""
    return " ".join(filter(None, (label and f"**{label}**", words))) + marks + note


def _link(address: str | None) -> str:
    return f" [Open]({address.replace('&', '&amp;')})" if address else ""
