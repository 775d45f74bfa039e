"""Other words for the same thing: synonyms, and abbreviations."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _glossary() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("glossary.toml").read_text("utf-8"))


def synonyms_in(text: str, own: Sequence[Sequence[str]] = ()) -> dict[str, list[str]]:
    """Each glossary term in the text, with its other wordings. `own` holds the user's lists."""
    found: dict[str, list[str]] = {}
    terms = [(term, group) for group in (*own, *_glossary()["synonyms"]) for term in group]
    for term, group in sorted(terms, key=lambda pair: -len(pair[0])):
        match = re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text, re.I)
        if match:
            found[match[0]] = [other for other in group if other != term]
            text = text.replace(match[0], "\0")
    for short in re.findall(r"\b[A-Z&]{3,6}\b", text):
        if spelt := next((group for term, group in terms if abbreviates(short, term, whole=True)), None):
            found[short] = list(spelt)
    return found


def formulas_in(text: str) -> dict[str, str]:
    """The textbook measures that the text names, with their definitions."""
    return {name: formula for name, formula in _glossary()["formulas"].items() if name in text.casefold()}


def spell_out_chains(text: str) -> str:
    """ "The father-in-law of X" becomes "the father of the spouse of X"."""
    text = re.sub(r"(?<= )whoever (?=[a-z])", "the person who ", text)
    for relation, chain in _glossary()["chains"].items():
        first, second = chain.split("'s ")
        text = re.sub(rf"\b{relation} of\b", f"{second} of the {first} of", text).replace(f" {relation}", f" {chain}")
    return text


def abbreviates(short: str, name: str, *, whole: bool = False) -> bool:
    """Whether `short` is made of the beginnings of two or more words of `name`, in order. N may stand for "and"."""
    words = re.findall(r"[^\W_]+|&", name.casefold())

    def fits(letters: str, at: int) -> bool:
        if not letters:
            return at >= 2 and (at == len(words) or not whole)
        if at == len(words):
            return False
        if words[at] in ("and", "&", "of", "the"):
            return fits(letters, at + 1) or (letters[0] in "n&" and len(letters) > 1 and fits(letters[1:], at + 1))
        return any(words[at].startswith(letters[:n]) and fits(letters[n:], at + 1) for n in (1, 2, 3)[: len(letters)])

    return len(short) >= 3 and sum(map(str.isupper, short)) >= 2 and fits(short.casefold(), 0)
