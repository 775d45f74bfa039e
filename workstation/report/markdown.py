"""A report's sections as Markdown. Text from documents and models is escaped, so that it stays text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from workstation.core.claims import Evidence
from workstation.core.plain import one_line
from workstation.runs.result import Line, Section, Source, citations
from workstation.sources.source import RETRIEVED

Cite = Callable[[tuple[Evidence, ...]], str]

_MARKUP = re.compile(
    r"[\\`*\[\]<>|~^]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\$(?=[^\d\s(])|(?<=\S)\$|(?<!\w)[#@](?=\w)|%(?=%)|=(?==)"
)
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+:] |[-#]+(?: |$)))")


def escape(text: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\", _MARKUP.sub(lambda match: "\\" + match[0], one_line(text)))


def numbered(sources: tuple[Source, ...]) -> Cite:
    """Citations as `[1] [2]`. The space keeps a reader of Markdown from taking them for a link."""
    return lambda evidence: " ".join(f"[{n}]" for n in citations(sources, evidence))


def section_markdown(section: Section, cite: Cite) -> str:
    if len(section.columns) > 2:
        grid = [[*map(escape, section.columns)], ["---"] * len(section.columns)]
        grid += [[escape(row[0].label), *(_line(replace(one, label=""), cite) for one in row)] for row in section.rows]
        body = "\n".join(f"| {' | '.join(row)} |" for row in grid)
    elif section.style == "table":
        head = [" | ".join(map(escape, (*section.columns, "Source"))), "--- | --- | ---"]
        rows = [f"{escape(line.label)} | {_words(line)}{_note(line)} | {cite(line.evidence)}" for line in section.lines]
        body = "\n".join(f"| {row} |" for row in head + rows)
    elif section.style == "bullets":
        body = "\n".join(f"- {_line(line, cite)}" for line in section.lines)
    else:
        body = (" " if section.style == "prose" else "\n\n").join(_line(line, cite) for line in section.lines)
    return f"## {escape(section.title)}\n\n{body}\n\n"


def describe_source(source: Source) -> str:
    """A reference, as plain text."""
    document, meta = source.document, source.document.meta
    authors = ", ".join(meta.authors[:3]) + (" and others" if len(meta.authors) > 3 else "")
    date = meta.date if meta.date_source != "file" else None
    is_snapshot = RETRIEVED in meta.fields and (document.url or meta.format == "sqlite")
    retrieved = f"retrieved {meta.fields[RETRIEVED][:10]}" if is_snapshot else ""
    parts = (
        one_line(meta.title, 100),
        authors,
        date,
        ", ".join(filter(None, (document.url or document.name, source.place, retrieved))),
    )
    replaced = f" Superseded by {short_name(source.superseded_by)}." if source.superseded_by else ""
    return ". ".join(part.rstrip(".") for part in dict.fromkeys(parts) if part) + "." + replaced


def short_name(location: str) -> str:
    """A path's last part. A URL or a title stays whole."""
    return Path(location).name if Path(location).is_absolute() else location


def references_markdown(sources: Sequence[Source]) -> str:
    lines = [f"- [{source.n}] {escape(describe_source(source))}\n" for source in sources if source.cited]
    return f"## References\n\n{''.join(lines)}" if lines else ""


def _words(line: Line) -> str:
    return f"“{escape(line.text)}”" if line.quoted else escape(line.text)


def _note(line: Line) -> str:
    return f" *({escape(line.note)})*" if line.note else ""


def _line(line: Line, cite: Cite) -> str:
    label = f"**{escape(line.label)}**" if line.label.strip() else ""
    return " ".join(filter(None, (label, _words(line), cite(line.evidence)))) + _note(line)
