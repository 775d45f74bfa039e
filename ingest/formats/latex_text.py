"""LaTeX's running text as it is printed, by pylatexenc, with the macros that it lacks or would misread."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from ingest.formats.equations import fraction, root
from ingest.superscripts import exponent, index, superscript

Node = Any
"""A node of pylatexenc, which ships no types."""

NOTE_START, NOTE_END = "\ue000", "\ue001"
SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
# For each macro: its arguments (* a star, [ optional, { required), and what to make of their texts.
_Rule = tuple[str, Callable[..., str]]
_KEEP = (
    "texttt textsf textup textmd textnormal mbox fbox uline hl url nolinkurl num mathrm text ensuremath DIFadd DIFaddFL"
)
WRAPPERS = {"hypertarget": "{{", "resizebox": "{{{", "scalebox": "{{", "adjustbox": "{{"}
STRIKING = frozenset({"sout", "xout", "st", "cancel", "bcancel", "xcancel", "DIFdel", "DIFdelFL"})
_DROP = "label index phantom input include bibliographystyle pagestyle"
_UNITS = (
    "micro=µ milli=m centi=c kilo=k mega=M giga=G nano=n gram=g kilogram=kg metre=m meter=m litre=L liter=L second=s"
    " minute=min hour=h watt=W volt=V joule=J hertz=Hz pascal=Pa kelvin=K mole=mol percent=% per=/ squared=² cubed=³"
    " celsius=°C degreeCelsius=°C textless=< textgreater=> textbackslash=\\ textbar=| euro=€ pounds=£ textmu=µ"
    " square=☐ Square=☐ boxtimes=☒ XBox=☒ CheckedBox=☑"
)


def _constant(text: str) -> _Rule:
    return "", lambda: text


_RULES: dict[str, _Rule] = {
    **dict.fromkeys(_KEEP.split(), ("{", lambda text: text)),
    **dict.fromkeys((*STRIKING, *_DROP.split()), ("{", lambda _: "")),
    **dict.fromkeys(("deleted", "todo", "includegraphics", "usepackage"), ("[{", lambda *_: "")),
    **dict.fromkeys(("cite", "citep", "citet", "parencite", "autocite"), ("*[[{", lambda *texts: f"[{texts[-1]}]")),
    **dict.fromkeys(("ref", "eqref", "cref", "Cref", "autoref", "pageref"), ("{", lambda key: f"[{key}]")),
    **dict.fromkeys(("href", "colorbox", "hyperlink"), ("{{", lambda _, text: text)),
    **{name: (spec, lambda *texts: texts[-1]) for name, spec in WRAPPERS.items()},
    **dict.fromkeys(("frac", "dfrac", "tfrac", "nicefrac"), ("{{", fraction)),
    **dict.fromkeys(("SI", "qty"), ("[{{", lambda _, number, unit: f"{number} {unit}")),
    **dict.fromkeys(("si", "unit", "added"), ("[{", lambda _, text: text)),
    **dict.fromkeys(("footnote", "footnotetext", "thanks"), ("[{", lambda _, text: NOTE_START + text + NOTE_END)),
    **dict.fromkeys((*SECTIONS, "caption", "title", "author", "date"), ("*[{", lambda *texts: texts[-1])),
    **{name: _constant(sign) for name, _, sign in (unit.partition("=") for unit in _UNITS.split())},
    "replaced": ("[{{", lambda _, new, old: new),
    "textcolor": ("[{{", lambda *texts: texts[-1]),
    "multicolumn": ("{{{", lambda *texts: texts[-1]),
    "multirow": ("[{{{", lambda *texts: texts[-1]),
    "cline": ("{", lambda _: ""),
    "sqrt": ("[{", root),
    "texorpdfstring": ("{{", lambda text, _: text),
    "textsuperscript": ("{", superscript),
    "maketitle": _constant(""),
    "today": _constant(""),
    "and": _constant("; "),
    "item": ("[", lambda label: f"{label} "),
    "bibitem": ("[{", lambda *_: ""),
}
_ENVIRONMENTS = {"tabular": "[{", "tabular*": "{[{", "tabularx": "{[{", "longtable": "[{", "thebibliography": "{"}


def parse(text: str) -> list[Node]:
    return list(latexwalker.LatexWalker(text, latex_context=_parsing(), tolerant_parsing=True).get_latex_nodes()[0])


def latex_to_text(text: str) -> str:
    return text_of(parse(text))


def text_of(nodes: list[Node]) -> str:
    return str(_writer().nodelist_to_text(nodes))


def arguments(node: Node) -> list[str]:
    found = node.nodeargd.argnlist if node.nodeargd else []
    return ["" if one is None else text_of(getattr(one, "nodelist", [one])) for one in found]


class _Writer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def macro_node_to_text(self, node: Node) -> str:
        if node.macroname in _RULES:
            spec, make = _RULES[node.macroname]
            return make(*(arguments(node) + [""] * len(spec))[: len(spec)])
        try:
            return str(super().macro_node_to_text(node))
        except (IndexError, KeyError, TypeError, AttributeError):  # the library's rule wants arguments that are missing
            return " ".join(arguments(node))

    def nodelist_to_text(self, nodelist: list[Node]) -> str:
        """The library drops the braces of an exponent, and with them its end."""
        text, start = "", 0
        for at, node in enumerate(nodelist):
            chars = getattr(node, "chars", "")
            if at >= start and chars.endswith(("^", "_")) and node.parsing_state.in_math_mode:
                script = super().nodelist_to_text(nodelist[at + 1 : at + 2]).strip()
                text += super().nodelist_to_text(nodelist[start : at + 1])[:-1]
                text += exponent(script) if chars.endswith("^") else index(script)
                start = at + 2
        return text + str(super().nodelist_to_text(nodelist[start:]))

    def chars_node_to_text(self, node: Node, textcol: int = 0) -> str:
        text = str(super().chars_node_to_text(node, textcol))
        return re.sub(r"\^(\d)", lambda found: exponent(found[1]), text) if node.parsing_state.in_math_mode else text


@cache
def _writer() -> _Writer:
    return _Writer(math_mode="text", strict_latex_spaces=True)


@cache
def _parsing() -> Any:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "workstation",
        prepend=True,
        macros=[MacroSpec(name, spec) for name, (spec, _) in _RULES.items()],
        environments=[EnvironmentSpec(name, spec) for name, spec in _ENVIRONMENTS.items()],
    )
    return context
