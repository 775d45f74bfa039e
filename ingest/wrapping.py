"""Joining lines that were broken only to fit a width."""

import re
from collections.abc import Sequence

LIST_ITEM = re.compile(
    r"\s*(?:[-*+–—]\s|[•◦▪■●○·‣➢✓]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]\s|\d{1,2}(?:\.\d{1,2})+\.?\s+[A-Z]|#\.\s)"
)
FIELD = re.compile(r"(?P<name>[^\W\d_][\w./'’-]*(?: [\w./'’-]+){0,3}) ?[:：](?:\s+(?P<value>.*)|$)")
_CJK = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
# Editors wrap between 60 and about 130 columns. Shorter lines are an address or a list, longer ones paragraphs.
_NARROWEST, _WIDEST = 48, 140
# Wrapping by hand is ragged: a line this full, with the next word, counts as broken for width.
_FULL = 0.85


def unwrap(lines: Sequence[str]) -> list[tuple[int, str]]:
    """The lines of one paragraph as the author meant them, each with the index of its first line."""
    if len(lines) == 1:
        return [(0, lines[0].strip())]
    width = max(map(_columns, lines))
    groups: list[tuple[int, list[str]]] = []
    for index, line in enumerate(lines):
        if not line.strip():
            continue
        if groups and _continues(lines[index - 1], line, width, groups[-1][1][0]):
            groups[-1][1].append(line.strip())
        else:
            groups.append((index, [line.strip()]))
    return [(index, join_lines(group)) for index, group in groups]


def join_lines(lines: Sequence[str]) -> str:
    """With a space between them, except after a hyphen that joins and between Chinese or Japanese characters."""
    pieces = [lines[0]]
    for line in lines[1:]:
        last = pieces[-1]
        hyphen = last.endswith("-") and last[-2:-1].isalnum() and not line.startswith(("and ", "or ", "to "))
        if not hyphen and not last.endswith("\ufffe") and not (_CJK.match(last[-1:]) and _CJK.match(line)):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


def _columns(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_CJK.findall(line))


def _is_out_of_turn(text: str, before: str, opening: str) -> bool:
    """A numeral in brackets that neither begins a list nor goes on with one, as in "thirty (30) days"."""
    number, last = _in_brackets(text), _in_brackets(opening)
    return number not in (0, 1, last + 1) and before.split()[-1] not in ("and", "or")


def _in_brackets(line: str) -> int:
    inside = line[1:5].partition(")")[0]
    return int(inside) if line.startswith("(") and inside.isdecimal() else 0


def _continues(previous: str, line: str, width: int, opening: str) -> bool:
    text, before = line.strip(), previous.rstrip()
    if not before:
        return False
    next_word = 2 if _CJK.match(text) else len(text.split(None, 1)[0])
    full = _NARROWEST <= width <= _WIDEST and _columns(before) + 1 + next_word > _FULL * width
    if LIST_ITEM.match(line):
        # A wrapped sentence may put its last number, or a dash, at the start of a line.
        return (
            full
            and (not LIST_ITEM.match(opening) or _is_out_of_turn(text, before, opening))
            and before[-1].isalpha()
            and text[0] not in "-*+•"
            and text[:2] != "1."
        )
    if FIELD.match(text) and (FIELD.match(opening) or before[-1] in ".!?") and not (full and text[0].islower()):
        return False
    if text[:4].isdigit() and text[:4] == opening[:4]:
        return False  # the lines of a log
    hanging = line[0].isspace() and bool(LIST_ITEM.match(opening) or FIELD.match(opening))
    return full or hanging or (text[0].islower() and before[-1] not in ".!?:" and len(before) >= _NARROWEST / 2)
