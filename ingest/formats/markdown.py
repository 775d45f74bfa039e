"""Markdown, with front matter, tables and wiki links."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ingest.blocks import Block, Heading, Paragraph, Parsed, Source, Table, bullet
from ingest.decode import clean
from ingest.document import Place
from ingest.superscripts import subscript, superscript
from ingest.wrapping import unwrap

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S)
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()\n]|\([^()\n]*\))*+\)")
_CODE = re.compile(r"(?<!`)(`{1,3})([^`]+)\1")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3})(?=[^\s*_])([^\n]{1,500}?)(?<=[^\s*_\\])\1(?![\w*])")
_ESCAPE = re.compile(r"\\([\\`*_{}\[\]()#+.!|<>$-])")
_CONTENTS_ENTRY = re.compile(r"\[[^\[\]]+\]\(#[^()]*\)")
_MARKUP = re.compile(r"[\[`*_\\]|<su[bp]>")
# Code comes first, and is kept.
_STRUCK = re.compile(
    r"(?P<code>(?<!`)(`{1,3})[^`]+\2)|(?<![\\~])~~(?=[^\s~])(?:(?!~~).){1,5000}?(?<=[^\s\\])~~|\{--.{1,2000}?--\}"
    r"|<!--.{0,5000}?-->"
    r"|<(?P<tag>s|del|strike)(?:\s[^<>]*)?>.{0,5000}?</(?P=tag)>"
    r"|<(?P<styled>\w+)\s[^<>]*line-through[^<>]*>.{0,5000}?</(?P=styled)>",
    re.S | re.I,
)
_MAY_BE_STRUCK = re.compile(r"~~|\{--|<!--|</(?:s|del|strike)>|line-through", re.I)
_SCRIPT = re.compile(r"<(su[bp])>([^<>]*)</\1>")
# The YAML parser takes time by the square of the depth, and real front matter is a few lines, two or three deep.
_DEEPEST_FRONT_MATTER = 20
_LONGEST_FRONT_MATTER = 65536


def read(source: Source) -> Parsed:
    text = clean(source.text())
    fields, body = _front_matter(text)
    header = [Paragraph(f"{name}: {value}", "header", Place(line=1)) for name, value in fields.items()]
    links = (found[1].partition("#")[0].strip().rstrip("\\") for found in _WIKI_LINK.finditer(text))
    return Parsed([*header, *markdown_blocks(body)], fields=fields, links=tuple(dict.fromkeys(filter(None, links))))


def markdown_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    tokens = _parser().parse(text)
    marker = ""
    rows: list[list[str]] = []
    table_line = open_items = 0
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        opener = tokens[index - 1]
        if token.type in ("inline", "html_block"):
            token.content = _without_struck(token.content)
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} " if token.info else bullet(open_items > 0)
            open_items += 1
        elif token.type == "list_item_close":
            marker, open_items = "", open_items - 1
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
            blocks.append(Heading(plain_text(token.content), int(opener.tag[1]), Place(line=line)))
        elif opener.type in ("th_open", "td_open"):
            rows[-1].append(re.sub(r"<br ?/?>", " ", plain_text(token.content)))
        elif marker and _CONTENTS_ENTRY.fullmatch(token.content):
            blocks.append(Paragraph(marker + plain_text(token.content), "contents", Place(line=line)))
            marker = ""
        else:
            blocks += _paragraphs(marker + token.content, line) if token.content.strip() else []
            marker = ""
    return blocks


@cache
def _parser() -> MarkdownIt:
    # Only the block structure is parsed. The words stay as typed, so a quotation can be found in the file.
    return MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable(["inline", "text_join", "reference"])


def _without_struck(text: str) -> str:
    return _STRUCK.sub(lambda found: found["code"] or "", text) if _MAY_BE_STRUCK.search(text) else text


def _with_scripts(text: str) -> str:
    def script(found: re.Match[str]) -> str:
        before = text[max(0, found.start() - 1) : found.start()]
        return superscript(found[2]) if found[1] == "sup" else subscript(found[2], before)

    return _SCRIPT.sub(script, text)


def _lone_row(cells: list[str], line: int) -> Table:
    return Table((), [cells], at=Place(line=line))


def _paragraphs(content: str, line: int) -> list[Block]:
    lines = content.split("\n")
    # `**Date:** 3 May` is a field, and must be seen as one before lines are joined.
    lines = [plain_text(text) if text.startswith(("**", "__")) else text for text in lines]
    return [
        Paragraph(
            plain_text(text),
            "boilerplate" if re.fullmatch(r"\[[^\]^]+\]: \S+", text) else "body",
            Place(line=line + at),
        )
        for at, text in unwrap(lines)
    ]


def _html(token: Token, line: int) -> list[Block]:
    text = re.sub(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)", "", token.content, flags=re.S)
    text = re.sub(r"</?[a-zA-Z][^<>]*>", " ", re.sub(r"</t[dh]>\s*<t[dh][^<>]*>", ", ", _with_scripts(text)))
    return _paragraphs(text.strip(), line) if text.strip() else []


def plain_text(text: str) -> str:
    if not _MARKUP.search(text):
        return text
    pieces = _CODE.split(_LINK.sub(r"\1", _WIKI_LINK.sub(lambda link: link[2] or link[1], text)))
    prose = [_ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", piece))) for piece in pieces[::3]]
    prose = [_with_scripts(piece) for piece in prose]
    return "".join(words + code for words, code in zip(prose, [*pieces[2::3], ""], strict=True))


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields, and the text with blank lines in their place. What does not parse as fields stays text."""
    found = _FRONT_MATTER.match(text)
    values = _load(found[1], found[2]) if found and len(found[2]) <= _LONGEST_FRONT_MATTER else None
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
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            # Aliases can multiply a few lines into gigabytes.
            if isinstance(event, yaml.AliasEvent) or depth > _DEEPEST_FRONT_MATTER:
                return None
        # The base loader keeps every value as typed: `no` is not false, and `1.10` is not 1.1.
        return yaml.load(text, yaml.BaseLoader)
    except RecursionError:
        return None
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
