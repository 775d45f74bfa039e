"""Raised digits stay raised. Set on the line, the footnote mark in "£40²" would make it "£402"."""

import re

_RAISED = str.maketrans("0123456789-−–+()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺⁽⁾")
_LOWERED = str.maketrans("0123456789-−+()", "₀₁₂₃₄₅₆₇₈₉₋₋₊₍₎")
_DIGITS = re.compile(r"[-−+\d,–()\s]+")


def raised(text: str) -> str:
    return text.translate(_RAISED) if _DIGITS.fullmatch(text) else text


def superscript(text: str) -> str:
    """All that a file marks as raised. What has no raised form follows a caret, unless it cannot alter a figure."""
    core = text.strip()
    is_harmless = not re.search(r"\d", core) and not re.fullmatch(r"[-−+]?[^\W\deoa⁰-⁹¹²³]", core)
    if _DIGITS.fullmatch(text) or is_harmless or re.fullmatch(r"\[[^\[\]]*\]", core):
        return raised(text)
    return text.replace(core, exponent(core))


def subscript(text: str, before: str) -> str:
    """Lowered only after a digit, which it would join. "CO2" is how people search for it."""
    return index(text) if before[-1:].isdecimal() and text[:1].isdecimal() else text


def exponent(text: str) -> str:
    """In an equation, where "xn" and "x^n" differ."""
    return raised(text) if _DIGITS.fullmatch(text) or re.fullmatch("[′″'°∘*†]*", text) else f"^{_one_sign(text)}"


def index(text: str) -> str:
    return text.translate(_LOWERED) if not text or _DIGITS.fullmatch(text) else f"_{_one_sign(text)}"


def _one_sign(text: str) -> str:
    return text if len(text) == 1 else f"({text})"
