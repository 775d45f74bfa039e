"""Which blocks are about the document, or are no evidence: header fields, contents, bibliographies, boilerplate."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ingest.blocks import Block, Heading, Paragraph, Table
from ingest.decode import clean
from ingest.document import Role
from ingest.wrapping import FIELD

# One of these must be among the names, or an interview or a glossary would pass for a header.
_HEADER_NAMES = re.compile(
    r"(?:from|to|cc|date|subject|re|title|authors?|status|version|owner|ref|reference|created|updated|effective|issued"
    r"|revision|approved|prepared|supersedes|replaces|document|von|an|betreff|datum|de|objet|fecha|asunto)\b"
)
# A header follows at most a letterhead, a title and a subtitle.
_BLOCKS_BEFORE_HEADER = 3
_NUMBER = r"(?:[\dIVX]+\.?\s+)?"
_BIBLIOGRAPHY = re.compile(
    rf"{_NUMBER}(?:references(?: and (?:foot)?notes| cited)?|bibliograph(?:y|ie)|bibliografía"
    r"|works cited|literature cited"
    r"|literatur(?:verzeichnis)?|références|referencias|further reading|参考文献)",
    re.I,
)
_CONTENTS = re.compile(
    r"(?:table of )?contents|index|inhalt(?:sverzeichnis)?|table des matières|sommaire|目录|目次", re.I
)
_CITATION = re.compile(r"\b(?:19|20)\d\d[a-z]?[).,;]|\b(?:19|20)\d\d$|https?://|\bdoi\b|\bet al\b|\bpp\. ?\d", re.I)
_LEADER = re.compile(r"(?:\. ?){5}\s*(?:\d{1,3}|[ivx]{1,5})$")
_BOILERPLATE = re.compile(
    r"(?:©|\(c\) \d{4}|copyright (?:©|\(c\)|\d{4})).{0,120}all rights reserved\.?$"
    r"|this (?:e-?mail|message|communication)\b.{0,160}\b(?:confidential|privileged)\b.{0,400}\b(?:intended|in error)"
    r"|sent from my \w+(?: \w+)?$|this page (?:is |has been )?(?:intentionally left|left intentionally) blank"
    r"|this document (?:has been|is) placed in(?:to)? the public domain"
    r"|please consider the environment before printing",
    re.I,
)
# An entry in a table of contents is a title; anything longer under that heading is the text itself.
_LONGEST_ENTRY = 120
_LONGEST_NOTICE = 900
# Explanatory notes are often listed with the references.
_NOTE = re.compile(r"Footnote \d|Endnote \d")


def is_header_name(name: str) -> bool:
    return bool(_HEADER_NAMES.match(name.lower()))


def take_header(blocks: Sequence[Block]) -> tuple[list[Block], dict[str, str]]:
    """Marks a leading run of `Name: value` lines, and gives their values."""
    marked = list(blocks)
    if marked and isinstance(marked[0], Paragraph) and marked[0].role == "header":
        return marked, {}  # the format has a header of its own
    for first in range(min(len(marked), _BLOCKS_BEFORE_HEADER + 1)):
        fields: dict[str, str] = {}
        end = first
        while end < len(marked) and (found := _fields_of(marked[end])) and not fields.keys() & found.keys():
            fields |= found
            end += 1
        if len(fields) >= 2 and any(_HEADER_NAMES.match(name) for name in fields):
            marked[first:end] = [replace(b, role="header") for b in marked[first:end] if isinstance(b, Paragraph)]
            return marked, {name: value for name, value in fields.items() if value}
    return marked, {}


def _fields_of(block: Block) -> dict[str, str]:
    if not isinstance(block, Paragraph) or block.role not in ("body", "header"):
        return {}
    fields = {}
    for line in clean(block.text).split("\n"):
        found = FIELD.fullmatch(line.strip())
        if not found:
            return {}
        value = " ".join((found["value"] or "").split())
        if value.endswith((".", "?", "!")) and len(value.split()) > 12:
            return {}  # a sentence after a label is content
        fields[found["name"].lower()] = value
    return fields


def mark_roles(blocks: Sequence[Block]) -> list[Block]:
    titles = {_bare(block.text) for block in blocks if isinstance(block, Heading)}
    marked: list[Block] = []
    for kind, section in _sections(blocks):
        texts = [block.text.strip() for block in section if isinstance(block, Paragraph)]
        # The heading alone does not decide: "References" in a staff handbook is about former employers.
        is_bibliography = kind == "bibliography" and 3 * sum(bool(_CITATION.search(text)) for text in texts) >= len(
            texts
        )
        in_contents = kind == "contents"
        for block in section:
            if isinstance(block, Paragraph) and block.role in ("body", "quoted") and (text := block.text.strip()):
                in_contents = in_contents and (_section_kind(text) == "contents" or _is_entry(text, titles))
                if is_bibliography and (len(text) < _LONGEST_ENTRY or _CITATION.search(text)) and not _NOTE.match(text):
                    block = replace(block, role="bibliography")
                elif in_contents or (_LEADER.search(text[-40:]) and _bare(text.partition("..")[0]) in titles):
                    block = replace(block, role="contents")
                elif len(text) < _LONGEST_NOTICE and _BOILERPLATE.match(text):
                    block = replace(block, role="boilerplate")
            marked.append(block)
    return marked


def _sections(blocks: Sequence[Block]) -> list[tuple[Role, list[Block]]]:
    """Plain text has no headings, so a line that is just "References" also begins a section."""
    sections: list[tuple[Role, list[Block]]] = [("body", [])]
    for block in blocks:
        kind = "body" if isinstance(block, Table) or len(block.text) > 40 else _section_kind(block.text)
        if kind != "body" or isinstance(block, Heading):
            sections.append((kind, []))
        sections[-1][1].append(block)
    return sections


def _section_kind(title: str) -> Role:
    title = title.strip().rstrip(":")
    return "bibliography" if _BIBLIOGRAPHY.fullmatch(title) else "contents" if _CONTENTS.fullmatch(title) else "body"


def _is_entry(text: str, titles: set[str]) -> bool:
    return len(text) <= _LONGEST_ENTRY and (bool(re.search(r"\s\d{1,3}$", text)) or _bare(text) in titles)


def _bare(title: str) -> str:
    return title.strip().lstrip("-–•*0123456789. ").casefold()
