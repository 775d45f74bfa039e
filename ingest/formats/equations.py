"""Equations on one line, from MathML and from Office's own markup: `3×10⁶`, `(a+b)/2`, `√(x+1)`."""

import re

from ingest.formats.package import Element, attribute, tag
from ingest.superscripts import exponent, index

_TERM = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+[⁰-⁹¹²³₀-₉]*|\([^()]*\)")
_INVISIBLE_OPERATORS = str.maketrans({"\u2061": " ", "\u2062": "", "\u2063": ",", "\u2064": " "})


def fraction(above: str, below: str) -> str:
    """It begins with a space, or the whole number before it would join its numerator."""
    return f" {_term(above)}/{_term(below)} "


def root(degree: str, inside: str) -> str:
    return f"{_term(inside)}^(1/{_term(degree)})" if degree.strip() not in ("", "2") else f"√{_term(inside)}"


def _term(text: str) -> str:
    text = text.strip()
    return text if _TERM.fullmatch(text) else f"({text})"


def _scripts(base: str, below: str, above: str) -> str:
    return (f"({base.strip()})" if base.endswith(" ") else base) + index(below.strip()) + exponent(above.strip())


def mathml(element: Element) -> str:
    return " ".join(_mathml(element).translate(_INVISIBLE_OPERATORS).split())


def _mathml(element: Element) -> str:
    name = tag(element).rpartition(":")[2]
    if name in ("annotation", "annotation-xml", "mphantom") or "strike" in element.get("notation", ""):
        return ""
    parts = [_mathml(child) for child in element]
    first, second, third, *_ = *parts, "", "", ""
    match name:
        case "msup" | "mover":
            return _scripts(first, "", second)
        case "msub" | "munder":
            return _scripts(first, second, "")
        case "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "mmultiscripts":
            return _multiscripts(element, parts)
        case "mfrac":
            return fraction(first, second)
        case "msqrt":
            return root("", "".join(parts))
        case "mroot":
            return root(second, first)
        case "mfenced":
            between = element.get("separators", ",")[:1]
            return f"{element.get('open', '(')}{between.join(parts)}{element.get('close', ')')}"
        case "mtable":
            return "; ".join(parts)
        case "mtr":
            return ", ".join(parts)
        case "mspace":
            return " "
    own = element.text or ""
    return (own if name == "mtext" else own.strip()) + "".join(parts)


def _multiscripts(element: Element, parts: list[str]) -> str:
    split = next((at for at, child in enumerate(element) if tag(child).endswith("mprescripts")), len(parts))
    after, before = parts[1:split], parts[split + 1 :]
    base = _scripts("", "".join(before[::2]), "".join(before[1::2])) + "".join(parts[:1])
    return _scripts(base, "".join(after[::2]), "".join(after[1::2]))


def office_math(element: Element) -> str:
    return " ".join(_office(element).translate(_INVISIBLE_OPERATORS).split())


def _office(element: Element) -> str:
    name = tag(element)

    def part(child: str) -> str:
        return "".join(map(_office, element.iterfind(f"{{*}}{child}")))

    def sign(setting: str, default: str) -> str:
        return attribute(element.find(f"{{*}}{name}Pr/{{*}}{setting}"), "val", default)

    match name:
        case "t":
            return str(element.text or "")
        case "del" | "moveFrom":
            return ""
        case "r" if _is_struck(element):
            return ""
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripts("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return _scripts(part("e"), part("lim"), "")
        case "limUpp":
            return _scripts(part("e"), "", part("lim"))
        case "f":
            return fraction(part("num"), part("den"))
        case "rad":
            return root(part("deg"), part("e"))
        case "nary":
            return f"{_scripts(sign('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "d":
            inside = sign("sepChr", "|").join(map(_office, element.iterfind("{*}e")))
            return sign("begChr", "(") + inside + sign("endChr", ")")
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc":
            return part("e") + sign("chr", "\u0302")
        case "bar":
            return part("e") + "\u0304"
        case "m" | "eqArr" | "oMathPara" | "mr":
            rows = (_office(child) for child in element if not tag(child).endswith("Pr"))
            return (", " if name == "mr" else "; ").join(rows)
    return "".join(map(_office, element))


def _is_struck(run: Element) -> bool:
    in_word = any(attribute(mark, "val") not in ("0", "false", "off") for mark in run.iter("{*}strike", "{*}dstrike"))
    return in_word or any(style.get("strike", "noStrike") != "noStrike" for style in run.iter("{*}rPr"))
