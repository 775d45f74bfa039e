"""The words in a shape (DrawingML), as slides, charts and a sheet's text boxes have them."""

from itertools import groupby

from ingest.formats.equations import office_math
from ingest.formats.package import Element, attribute, tag
from ingest.formats.symbols import in_font, private_signs
from ingest.superscripts import subscript, superscript


def drawn_lines(holder: Element) -> list[str]:
    paragraphs = (one for one in holder.iter("{*}p") if next(one.iterancestors("{*}Fallback"), None) is None)
    return [line for line in map(_line, paragraphs) if line]


def _line(paragraph: Element) -> str:
    line = ""
    for side, runs in groupby(paragraph, _side):
        text = "".join(map(_run, runs))
        line += superscript(text) if side > 0 else subscript(text, line) if side < 0 else text
    return line.strip()


def _side(run: Element) -> int:
    """Above the line, on it, or below it."""
    shift = float(attribute(run.find("{*}rPr"), "baseline", "0").rstrip("%"))
    return (shift > 0) - (shift < 0)


def _run(run: Element) -> str:
    if tag(run) == "br":
        return " "
    if (equation := run.find(".//{*}oMath")) is not None:
        return "; ".join(map(office_math, equation.getparent().iterfind("{*}oMath")))
    if run.get("type") == "slidenum" or attribute(run.find("{*}rPr"), "strike", "noStrike") != "noStrike":
        return ""
    letters, signs = (attribute(run.find(f"{{*}}rPr/{{*}}{kind}"), "typeface") for kind in ("latin", "sym"))
    return private_signs(in_font("".join(piece.text or "" for piece in run.iter("{*}t")), letters), signs)
