"""Raised digits stay raised. Set on the line, the footnote mark in "£40²" would make it "£402"."""

import re

_RAISED = str.maketrans("0123456789-−+()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺⁽⁾")


def raised(text: str) -> str:
    return text.translate(_RAISED) if re.fullmatch(r"[-−+\d,–()\s]+", text) else text
