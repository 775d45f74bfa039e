"""Keeps what striprtf would lose. It knows no formatting, and drops notes, text boxes and form fields.

`mark` rewrites the RTF so that all of these are plain text, some of it between private-use characters. `apply_marks`
resolves those in the text that the library gives.
"""

import re
from dataclasses import dataclass, replace

from ingest.blocks import Source
from ingest.formats.choices import EMPTY, TICKED
from ingest.formats.fonts import PLAIN, Font, styled
from ingest.formats.symbols import UNKNOWN, UNKNOWN_SIGN, field_sign, is_symbol_font

# The library writes a cell's end as a bar, which text also holds. Private-use characters cannot be mistaken.
CELL, ROW, MERGED, _OPEN, _THEN, _CLOSE = "\ue000\ue001\ue002\ue003\ue004\ue005"
_TOKEN = re.compile(
    r"(?P<text>(?:[^\\{}]+|\\'..|\\u-?\d+ ?|\\[\\{}~_-]|\\(?:e[mn]dash|[lr](?:dbl)?quote|bullet)\b ?)++)"
    r"|(?:\\\*\s*)?\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\.|.",
    re.S,
)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\s|\{[^{}]*\})*+([^;{}\\]{1,40})(?:\{[^{}]*\})?;")
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_THEN}]*){_THEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_ASIDES = {"footnote": "Footnote {}: ", "annotation": "Comment: ", "shptxt": "", "dptxbxtext": ""}
_GONE = {"strike": "strike", "striked": "strike", "deleted": "deleted", "v": "v"}
_SIDES = {"super": "superscript", "up": "superscript", "sub": "subscript", "dn": "subscript", "nosupersub": ""}
_UNREAD = {"object": "has an embedded object that was not read", "mmath": "has an equation that was not read"}


@dataclass(frozen=True, slots=True)
class _Group:
    output: list[str]
    start: int = 0
    gone: frozenset[str] = frozenset()
    font: Font = PLAIN
    opened: str = ""
    """The control word that made this very group a note or a field."""


def mark(rtf: str, source: Source) -> str:
    return _Marker(rtf, source).run()


def apply_marks(text: str, source: Source) -> str:
    def apply(found: re.Match[str]) -> str:
        side, _, name = found[1].partition(",")
        return styled(found[2], Font(name, False, side), text[max(0, found.start() - 1) : found.start()])

    # An exponent may have been written in several runs.
    text = re.sub(f"{_OPEN}([^{_OPEN}{_THEN}]*){_THEN}(?:[^{_OPEN}{_CLOSE}]*{_CLOSE}{_OPEN}\\1{_THEN})+", _joined, text)
    if UNKNOWN in (text := _MARKED.sub(apply, text)):
        source.warn(UNKNOWN_SIGN)
    return text


def _joined(runs: re.Match[str]) -> str:
    return runs[0].replace(f"{_CLOSE}{_OPEN}{runs[1]}{_THEN}", "")


def _literal(text: str) -> str:
    return "{\\uc0" + "".join(f"\\u{ord(character)} " for character in text) + "}"


class _Marker:
    def __init__(self, rtf: str, source: Source) -> None:
        self._rtf, self._source = rtf, source
        table = re.search(r"\\fonttbl(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+", rtf)
        self._fonts = {
            number: name for number, name in _FONT.findall(table[0] if table else "") if is_symbol_font(name)
        }
        self._fonts_end = table.end() if table else 0
        self._groups = [_Group([])]
        self._main = self._groups[0].output
        self._waiting: list[str] = []
        self._notes = self._cell = 0
        self._merged: list[bool] = [False]
        self._in_table = False

    def run(self) -> str:
        for token in _TOKEN.finditer(self._rtf):
            group = self._groups[-1]
            if token["text"]:
                group.output.append(self._text(token["text"], group))
            elif token["word"] and token.start() >= self._fonts_end:
                self._word(token, group)
            elif token[0] == "{":
                group.output.append("{")
                self._groups.append(_Group(group.output, token.start(), group.gone, group.font))
            elif token[0] == "}" and len(self._groups) > 1:
                self._close(token.end())
            else:
                group.output.append(token[0])
        self._flush()
        return "".join(self._main)

    def _text(self, text: str, group: _Group) -> str:
        if group.gone:
            return ""
        if group.font == PLAIN or not text.strip():
            return text
        return _literal(f"{_OPEN}{group.font.side},{group.font.name}{_THEN}") + text + _literal(_CLOSE)

    def _word(self, token: re.Match[str], group: _Group) -> None:
        word, is_on = token["word"], token["number"] != "0"
        if word in _ASIDES:
            self._notes += word == "footnote" and not group.gone
            label = "" if group.gone and word != "annotation" else _ASIDES[word].format(self._notes)
            gone = frozenset({"note"}) if group.gone and word != "annotation" else frozenset()
            self._groups[-1] = _Group([label], group.start, gone, opened=word)
            return
        group.output.append(self._table_word(word) or f"{token[0].rstrip()} ")
        if word in _GONE:
            self._groups[-1] = replace(group, gone=group.gone | {_GONE[word]} if is_on else group.gone - {_GONE[word]})
        elif word in _SIDES:
            self._groups[-1] = replace(group, font=replace(group.font, side=_SIDES[word] if is_on else ""))
        elif word == "f" and self._fonts:
            self._groups[-1] = replace(group, font=replace(group.font, name=self._fonts.get(token["number"], "")))
        elif word == "plain":
            self._groups[-1] = replace(group, gone=group.gone & {"note"}, font=PLAIN)
        elif word == "field":
            self._groups[-1] = replace(group, opened=word)
        elif word in _UNREAD:
            self._source.warn(_UNREAD[word])
        elif word == "par" and group.output is self._main and not self._in_table:
            self._flush()

    def _table_word(self, word: str) -> str:
        if self._groups[-1].output is not self._main:
            return " " if word in ("cell", "row") else ""
        if word in ("trowd", "intbl", "pard", "row"):
            self._in_table = word in ("trowd", "intbl")
        if word == "par" and self._in_table:
            return " "
        if word == "trowd":
            self._merged = [False]
        elif word == "clvmrg":
            self._merged[-1] = True
        elif word == "cellx":
            self._merged.append(False)
        elif word == "cell":
            self._cell += 1
            return _literal(MERGED * any(self._merged[self._cell - 1 : self._cell]) + CELL)
        elif word == "row":
            self._cell = 0
            return _literal(ROW) + "\\par "
        return ""

    def _close(self, end: int) -> None:
        group = self._groups.pop()
        output = self._groups[-1].output
        if group.output is not output:
            self._waiting.append("{" + "".join(group.output) + "}")
        if len(self._groups) == 1 and self._waiting:
            output.append("\\par ")
            self._flush()
        output.append("}")
        if group.opened == "field" and not group.gone:
            output.append(_literal(_field(self._rtf[group.start : end])))

    def _flush(self) -> None:
        self._main += [f"{aside}\\par " for aside in self._waiting]
        self._waiting = []


def _field(rtf: str) -> str:
    """What a field shows and does not store as its result."""
    if rtf.count("\\field") > 1:
        return ""
    if sign := field_sign(rtf):
        has_result = re.search(r"\\fldrslt(?:\\[a-z]+-?\d* ?|[\s{])*+[^}]", rtf)
        return "" if has_result else sign
    numbers = dict(re.findall(r"\\(fftype|ffres|ffdefres)(\d+)", rtf))
    # 25 stands for "not set".
    chosen = int(numbers["ffres"] if numbers.get("ffres", "25") != "25" else numbers.get("ffdefres", "0"))
    if numbers.get("fftype") == "1":
        return f" {TICKED if chosen else EMPTY} "
    entries = re.findall(r"\\ffl ([^{}]*)\}", rtf) if numbers.get("fftype") == "2" else []
    return "".join(entries[chosen : chosen + 1])
