"""Text as the keyword index sees it. Documents and queries pass through the same function.

SQLite's own tokenizers miss words inside Chinese or Japanese text, and read `C++` as `c`. So words are cut here,
and SQLite only stems them. A change to `fold` needs a migration that makes libraries read their files again.
"""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePath

# Scripts written without spaces, and Korean, whose endings join the word: each character is a token.
_UNSPACED = (
    "\u0e01-\u0e4e\u0e80-\u0ecf\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc"
    "\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
)
# The vowel signs of Indic scripts belong to their word, though `\w` leaves them out.
_INDIC = "\u0900-\u0963\u0971-\u0dff"
_ASCII_TOKEN = r"[a-z]+|[0-9]+"
# These two are compiled on first use, which takes 10 ms that most commands need not spend.
_TOKEN = rf"[{_UNSPACED}]|\d+|(?:[^\W\d_{_UNSPACED}]+|[{_INDIC}])+"
_IS_UNSPACED = f"[{_UNSPACED}]"
# Accents, Hebrew and Arabic vowel marks, and characters that are invisible inside a word.
_SILENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u00ad\u200c\u200d\u2060\ufeff]")
_MARKS = re.compile("[™℠]")
_PLAIN_LETTER = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
_ODD_LETTER = re.compile(f"[{''.join(_PLAIN_LETTER)}]")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_PLUS_PLUS = re.compile(r"(?<![a-z])([a-z])\+\+")
_SHARP = re.compile(r"(?<![a-z0-9])([a-z])#(?![a-z0-9])")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b", re.IGNORECASE)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_QUOTED = re.compile(r'["“„]([^"“”„]+)["”“]')
_QUERY_BREAK = re.compile(r"[\s;!?()\[\]{}、。，；！？]+|,(?!\d)")

# English only: in other languages the common words are found by counting.
_COMMON = """a about after also an and any are as at be been before being between both but by can could did do does
for from had has have he her him his how i if in into is it its many me much my of on or our she should so some such
than that the their them then there these they this those to was we were what when where which while who whom whose
why will with would you your"""
STOP_WORDS = frozenset(_COMMON.split())

PART_WEIGHT = 0.4
"""A piece of `covid-19`, or one character of a Chinese word, counts, but the whole must clearly beat its pieces."""
MOST_TERMS = 64
"""Each term costs a look-up, and a pasted page is no better a query than its first lines."""


@dataclass(frozen=True, slots=True)
class Term:
    words: str
    """One folded token, or several that must stand together."""
    weight: float = 1.0


def tokens(text: str) -> list[str]:
    """Lower case, without accents, and cut between letters and digits: `AB-12`, `ab12` and `AB 12` are the same."""
    if text.isascii():
        text = text.lower()
    else:
        text = _SILENT.sub("", unicodedata.normalize("NFKD", _MARKS.sub(" ", text)).casefold())
        text = _ODD_LETTER.sub(lambda found: _PLAIN_LETTER[found[0]], unicodedata.normalize("NFC", text))
    if "++" in text:
        text = _PLUS_PLUS.sub(r"\1plusplus ", text)
    if "#" in text:
        text = _SHARP.sub(r"\1sharp", text)
    return re.findall(_ASCII_TOKEN if text.isascii() else _TOKEN, _THOUSANDS.sub("", text))


def fold(text: str) -> str:
    return " ".join(tokens(text))


def fold_name(name: str) -> str:
    """The words of a file's name, without its suffix. `BoardMinutes` is found as one word and as two."""
    stem = PurePath(name).stem
    whole, parted = fold(stem), fold(_CAMEL.sub(" ", stem))
    return whole if whole == parted else f"{parted} {whole}"


def query_terms(query: str) -> list[Term]:
    """What to look up for a query. Nothing in it is syntax, except that words in quotes also count as a phrase."""
    weights: dict[str, float] = {}

    def want(words: str, weight: float) -> None:
        weights[words] = max(weight, weights.get(words, 0.0))

    query = _POSSESSIVE.sub("", query)
    for phrase in _QUOTED.findall(query):
        if len(found := tokens(phrase)) > 1:
            want(" ".join(found), 1.0)
    for word in _QUERY_BREAK.split(query):
        found = tokens(word)
        if len(found) == 1:
            # In capitals, `IT`, `WHO` and `CAN` are names.
            if found[0] not in STOP_WORDS or (len(found[0]) > 1 and word.isupper() and not query.isupper()):
                want(found[0], 1.0)
        elif any(re.match(_IS_UNSPACED, token) for token in found):
            for pair in pairwise(found):
                want(" ".join(pair), 1.0)
            for token in found:
                want(token, PART_WEIGHT if re.match(_IS_UNSPACED, token) else 1.0)
        elif found:
            want(" ".join(found), 1.0)
            for token in found:
                if len(token) > 2 and token not in STOP_WORDS:
                    want(token, PART_WEIGHT if len(token) < 4 else 2 * PART_WEIGHT)
            if all(token.isalpha() for token in found):
                want("".join(found), 1.0)
    if not weights:
        weights = dict.fromkeys(tokens(query), 1.0)
    return [Term(words, weight) for words, weight in weights.items()][:MOST_TERMS]
