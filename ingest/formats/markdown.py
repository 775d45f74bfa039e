"""Markdown, with front matter, tables and wiki links."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source, Table
from ingest.decode import clean, decode
from ingest.document import Place
from ingest.wrapping import unwrap

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S)
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()\n]|\([^()\n]*\))*+\)")
_CODE = re.compile(r"(?<!`)(`{1,3})([^`]+)\1")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3})(?=[^\s*_])([^\n]{1,500}?)(?<=[^\s*_\\])\1(?![\w*])")
_ESCAPE = re.compile(r"\\([\\`*_{}\[\]()#+.!|<>$-])")
_CONTENTS_ENTRY = re.compile(r"\[[^\[\]]+\]\(#[^()]*\)")
_MARKUP = re.compile(r"[\[`*_\\]")


def read(source: Source) -> Parsed:
    text = clean(decode(source.data, source.charset))
    fields, body = _front_matter(text)
    header = [Paragraph(f"{name}: {value}", "header", Place(line=1)) for name, value in fields.items()]
    links = (found[1].partition("#")[0].strip().rstrip("\\") for found in _WIKI_LINK.finditer(text))
    return Parsed([*header, *markdown_blocks(body)], fields=fields, links=tuple(dict.fromkeys(filter(None, links))))


def markdown_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    tokens = _parser().parse(text)
    marker = ""
    rows: list[list[str]] = []
    table_line = 0
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        opener = tokens[index - 1]
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} " if token.info else "- "
        elif token.type == "table_open":
            rows, table_line = [], line
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            blocks.append(
                Table(rows[0], rows[1:], at=Place(line=table_line + 2)) if rows[1:] else _lone_row(rows[0], table_line)
            )
        elif token.type in ("fence", "code_block"):
            blocks.append(Paragraph(token.content, "code", Place(line=line + (token.type == "fence"))))
        elif token.type == "html_block":
            blocks += _html(token, line)
        elif token.type != "inline":
            continue
        elif opener.type == "heading_open":
            blocks.append(Heading(_plain(token.content), int(opener.tag[1]), Place(line=line)))
        elif opener.type in ("th_open", "td_open"):
            rows[-1].append(re.sub(r"<br ?/?>", " ", _plain(token.content)))
        elif marker and _CONTENTS_ENTRY.fullmatch(token.content):
            blocks.append(Paragraph(marker + _plain(token.content), "contents", Place(line=line)))
            marker = ""
        else:
            blocks += _paragraphs(marker + token.content, line)
            marker = ""
    return blocks


@cache
def _parser() -> MarkdownIt:
    # Only the block structure is parsed. The words stay as typed, so a quotation can be found in the file.
    return MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable(["inline", "text_join", "reference"])


def _lone_row(cells: list[str], line: int) -> Table:
    return Table((), [cells], at=Place(line=line))


def _paragraphs(content: str, line: int) -> list[Block]:
    lines = content.split("\n")
    # `**Date:** 3 May` is a field, and must be seen as one before lines are joined.
    lines = [_plain(text) if text.startswith(("**", "__")) else text for text in lines]
    return [
        Paragraph(
            _plain(text), "boilerplate" if re.fullmatch(r"\[[^\]^]+\]: \S+", text) else "body", Place(line=line + at)
        )
        for at, text in unwrap(lines)
    ]


def _html(token: Token, line: int) -> list[Block]:
    text = re.sub(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)", "", token.content, flags=re.S)
    text = re.sub(r"</?[a-zA-Z][^<>]*>", " ", re.sub(r"</t[dh]>\s*<t[dh][^<>]*>", ", ", text))
    return _paragraphs(text.strip(), line) if text.strip() else []


def _plain(text: str) -> str:
    if not _MARKUP.search(text):
        return text
    pieces = _CODE.split(_LINK.sub(r"\1", _WIKI_LINK.sub(lambda link: link[2] or link[1], text)))
    prose = [_ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", piece))) for piece in pieces[::3]]
    return "".join(words + code for words, code in zip(prose, [*pieces[2::3], ""], strict=True))


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields, and the text with blank lines in their place. What does not parse as fields stays text."""
    found = _FRONT_MATTER.match(text)
    values = _load(found[1], found[2]) if found else None
    if not found or not isinstance(values, dict) or not values:
        return {}, text
    fields = {str(name): _flat(value) for name, value in values.items()}
    return {name: value for name, value in fields.items() if value}, "\n" * found[0].count("\n") + text[found.end() :]


def _load(fence: str, text: str) -> object:
    import tomllib

    import yaml

    try:
        if fence == "+++":
            return tomllib.loads(text)
        # Aliases can multiply a few lines into gigabytes.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.BaseLoader)):
            return None
        # The base loader keeps every value as typed: `no` is not false, and `1.10` is not 1.1.
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        pairs = [line.partition(": ") for line in text.split("\n") if line.strip()]
        return {name: value for name, _, value in pairs} if all(value for _, _, value in pairs) else None


def _flat(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_flat(inner)}" for name, inner in value.items())
    if isinstance(value, list):
        items = [_flat(item) for item in value]
        return ("; " if any("," in item for item in items) else ", ").join(items)
    return " ".join(str(value).split())
