"""Sentence boundaries, as offsets. A newline always ends a sentence.

Every passage is split, and pysbd finds nearly the same boundaries at many times the cost.
"""

import re

_CLOSERS = "\"'”’»)\\]"
_CANDIDATE = re.compile(
    rf"\n|[。！？｡।؟]+[」』）{_CLOSERS}]*"
    rf"|(?<![.!?…])(?P<stop>[.!?…]++)[{_CLOSERS}]*+(?:\[\d{{1,3}}\])*+(?=[ \t]+(?P<next>\S+))"
)
_WORD_BEFORE = re.compile(r"[\w.&'’-]*$")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]{1,2}")
_LIST_NUMBER = re.compile(
    r"(?:(?:Item|Note|Section|Article|Step|Part) )?(?:\d{1,3}[A-C]?(?:\.\d{1,3})*|[ivx]{1,4}|[IVX]{1,4})", re.I
)
_LETTER = re.compile(r"[^\W_]")
_OPENERS = "\"'“‘«„([¿¡"
# The longest abbreviation or list number that is looked at.
_LOOK_BACK = 24


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These lead into a name or an example, so no sentence ends with them.
_LEADING = _words(
    "mr mrs ms mx dr prof rev hon gen col lt sgt capt cmdr maj adm brig gov sen rep pres messrs mme mlle fr sra hr "
    "e.g i.e cf vs v viz approx incl excl esp resp z.b d.h bzw vgl ggf u.a sog evtl inkl"
)
# These lead into a number, and are otherwise words or may end a sentence.
_BEFORE_NUMBER = _words(
    "no nos nr fig figs eq eqs sec sect art ch chap vol vols p pp para ref refs tab op est ca c b d r fl ext tel "
    "abs pop max min rs jan feb mar apr jun jul aug sep sept oct nov dec"
)
# These end a sentence only when a typical first word follows.
_EITHER = _words(
    "inc ltd co corp bros plc llc jr sr st mt ft ave rd blvd dept univ assn etc al ed eds esq ph.d ste govt intl "
    "mfg jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri calif fla usw"
)
_FIRST_WORDS = _words(
    "A An The This That These Those It Its He She They We I You His Her Their Our My Your There Here In On At For "
    "From With By As If When While After Before Since Although Though However But And So Then Thus Also Both Each "
    "All Some Many Most Such What Which Who Why How During Under Because Despite According Today Later Please Other "
    "Born To Is Are Was Were Do Does Did Not Any One See Additionally Der Die Das Er Sie Es Wir Le La Les Il Elle "
    "El"
)
_GERMAN_MONTHS = _words(
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert"
)


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each sentence, without the space around it. A line of mere signs is no sentence."""
    spans: list[tuple[int, int]] = []
    start = 0
    for found in _CANDIDATE.finditer(text):
        if found["stop"] is None or _ends_sentence(text, start, found):
            _add(spans, text, start, found.end())
            start = found.end()
    _add(spans, text, start, len(text))
    return spans


def _add(spans: list[tuple[int, int]], text: str, start: int, end: int) -> None:
    piece = text[start:end]
    if _LETTER.search(piece):
        start += len(piece) - len(piece.lstrip())
        spans.append((start, start + len(piece.strip())))
    elif spans and piece.strip() and "\n" not in text[spans[-1][1] : start]:
        spans[-1] = (spans[-1][0], start + len(piece.rstrip()))


def _ends_sentence(text: str, start: int, found: re.Match[str]) -> bool:
    following = found["next"].lstrip(_OPENERS)
    first = following[:1]
    if (first and first in ",;:.)–—") or (first.islower() and not following[1:2].isupper()):
        return False
    bare = following.rstrip(",;:")
    if found["stop"] != ".":
        # The marks in a quoted title or a name, as in `"Help!" (1965)` or `Yahoo! Finance`.
        return not (found["next"][0] == "(" and bare not in _FIRST_WORDS) and not text.endswith(
            "Yahoo", 0, found.start()
        )
    before = _WORD_BEFORE.search(text, max(start, found.start() - _LOOK_BACK), found.start())
    word = before[0] if before else ""
    lower = word.lower()
    if found.end() == found.end("stop") and lower in _LEADING and not (word.isupper() or word == "ms"):
        return False
    if lower in _BEFORE_NUMBER and (first.isdigit() or first in "$£€#"):
        return False
    if len(word) == 1 and word.isupper() and not _is_list_number(text, start, found.start()):
        return bare in _FIRST_WORDS
    if _is_list_number(text, start, found.start()) or (len(word) == 1 and found.start() - start <= 2):
        return False
    if lower in _EITHER or _DOTTED.fullmatch(word):
        return bare in _FIRST_WORDS
    return not (word.isdigit() and len(word) <= 2 and bare.rstrip(".s") in _GERMAN_MONTHS and _is_ordinal(text, found))


def _is_list_number(text: str, start: int, end: int) -> bool:
    return end - start <= _LOOK_BACK and bool(_LIST_NUMBER.fullmatch(text[start:end].strip()))


def _is_ordinal(text: str, found: re.Match[str]) -> bool:
    """`am 3. April 2024`, but not `on line 3. April was worse`."""
    after = text[found.end("next") : found.end("next") + 3].strip()
    return after[:1].isdigit() or found["next"].rstrip(".,") not in ("April", "August", "September", "November")
