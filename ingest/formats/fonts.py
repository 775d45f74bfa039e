"""The styling that changes what a run of text says."""

from dataclasses import dataclass

from ingest.formats.symbols import in_font
from ingest.superscripts import subscript, superscript


@dataclass(frozen=True, slots=True)
class Font:
    name: str = ""
    is_struck: bool = False
    side: str = ""
    """`superscript` or `subscript`; anything else is on the line."""


PLAIN = Font()


def styled(text: str, font: Font, before: str = "") -> str:
    """What the text says in that font, after the text `before`."""
    if font.is_struck:
        return ""
    text = in_font(text, font.name)
    return (
        superscript(text)
        if font.side == "superscript"
        else subscript(text, before)
        if font.side == "subscript"
        else text
    )
