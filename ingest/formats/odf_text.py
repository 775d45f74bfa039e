"""The text of an OpenDocument paragraph or cell."""

from collections.abc import Callable, Iterator
from itertools import groupby

from ingest.formats.cells import cell_text
from ingest.formats.choices import EMPTY, TICKED
from ingest.formats.equations import mathml
from ingest.formats.fonts import PLAIN, Font, styled
from ingest.formats.odf_styles import Styles
from ingest.formats.package import Element, attribute, tag

NOT_TEXT = (
    *("tracked-changes", "table-of-content-source", "bibliography-source", "title", "desc", "binary-data"),
    *("forms", "placeholder", "ruby-text"),
)
_ASIDE = ("note", "annotation", "frame", "custom-shape", "rect", "ellipse", "g", "caption")


class Texts:
    def __init__(self, styles: Styles, body: Element, object_in: Callable[[Element], Element]) -> None:
        self._styles, self._object_in = styles, object_in
        self._controls = {attribute(one, "id"): one for form in body.iter("{*}forms") for one in form.iter("*")}

    def text(self, element: Element, around: Font = PLAIN) -> str:
        text = ""
        for font, pieces in groupby(self._pieces(element, around), lambda piece: piece[1]):
            text += styled("".join(words for words, _ in pieces), font, text)
        return text

    def cell(self, cell: Element, column_style: str) -> str:
        """The stored number, not the rounded one that is shown."""
        style = attribute(cell, "style-name") or column_style
        font, kind, value = self._styles.font(style), attribute(cell, "value-type"), attribute(cell, "value")
        shown = self.text(cell, font).strip()
        if (font.is_struck or cell.find("{*}p") is not None) and not shown:
            return ""
        if value and kind in ("float", "currency", "percentage") and not shown.startswith(("#", "Err:")):
            usual = "0%" if kind == "percentage" else f'"{attribute(cell, "currency")} "General'
            return cell_text(float(value), self._styles.number_code(style) or usual)
        return attribute(cell, "date-value").removesuffix("T00:00:00") or shown

    def asides(self, element: Element) -> Iterator[Element]:
        """The notes, comments and frames that hang on it."""
        for child in element:
            if tag(child) not in _ASIDE:
                is_void = self._styles.font(attribute(child, "style-name")).is_struck
                yield from (aside for aside in self.asides(child) if not is_void or tag(aside) == "annotation")
            elif self._equation(child) is None:
                yield child

    def control(self, shape: Element) -> str:
        if (control := self._controls.get(attribute(shape, "control"))) is None:
            return ""
        if tag(control) in ("checkbox", "radio"):
            state = attribute(control, "current-state") or attribute(control, "current-selected")
            return f" {TICKED if state in ('checked', 'true') else EMPTY} {attribute(control, 'label')} "
        chosen = (attribute(one, "label") for one in control if attribute(one, "current-selected") == "true")
        label = attribute(control, "label") if tag(control) == "fixed-text" else ""
        return f" {attribute(control, 'current-value') or ', '.join(chosen) or label} "

    def _equation(self, frame: Element) -> str | None:
        inner = self._object_in(frame) if tag(frame) == "frame" else None
        return mathml(inner) if inner is not None and tag(inner) == "math" else None

    def _pieces(self, element: Element, around: Font) -> Iterator[tuple[str, Font]]:
        font = self._styles.font(attribute(element, "style-name"), around)
        if element.text:
            yield element.text, font
        for child in element:
            name = tag(child)
            if name in ("s", "tab", "line-break"):
                yield "\n" if name == "line-break" else " ", font
            elif name == "control":
                yield self.control(child), PLAIN
            elif name == "fieldmark":
                yield _field(child), PLAIN
            elif name in _ASIDE:
                yield self._equation(child) or "", Font(is_struck=font.is_struck)
            elif name not in NOT_TEXT and attribute(child, "is-hidden") != "true":
                yield from self._pieces(child, font)
                yield " " * (name in ("p", "h")), PLAIN if name in ("p", "h") else font
            if child.tail:
                yield child.tail, font


def _field(mark: Element) -> str:
    """A form field that came from Word."""
    settings = [(attribute(one, "name"), attribute(one, "value")) for one in mark]
    if attribute(mark, "type").endswith("CHECKBOX"):
        return f" {TICKED if ('Checkbox_Checked', 'true') in settings else EMPTY} "
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    chosen = int(dict(settings).get("Dropdown_Selected", "0"))
    return "".join(entries[chosen : chosen + 1])
