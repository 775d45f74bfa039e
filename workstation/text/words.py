"""Words as they are compared: folded, stemmed, and without those that carry no subject."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from pathlib import Path

STOP_WORDS = frozenset(
    """a about above after again against all also although am among an and another any anyone anything are around as at
    be because been before being below between both but by can cannot could did do does doing done down during each
    either else etc ever every for from had has have having he her here hers herself him himself his how however i if
    in into is it its itself just ll many may me might more most much must my myself neither no nor not now of off on
    once only onto or other our ours ourselves out over own per please re s same shall she should since so some someone
    something such t than that the their theirs them themselves then there these they this those though through thus
    to too under until up upon us ve versus very via vs was we were what whatever when where whether which while who
    whom whose why will with within without would yet you your yours""".split()  # noqa: SIM905
)

_NOUNS = ("children", "death", "feet", "growth", "men", "people", "women", "birth")
# A stemmer cannot join these, and questions use the base form where documents use the past.
_IRREGULAR = {
    form: forms.split("/")[0]
    for forms in """begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
    child/children choose/chose/chosen come/came die/died/death drive/drove/driven fall/fell/fallen find/found
    fly/flew/flown foot/feet get/got give/gave/given go/went/gone grow/grew/grown/growth hold/held keep/kept
    know/knew/known lead/led leave/left lose/lost make/made man/men meet/met pay/paid person/people rise/rose/risen
    run/ran say/said see/saw/seen sell/sold send/sent sing/sang/sung speak/spoke/spoken spend/spent stand/stood
    strike/struck take/took/taken teach/taught tell/told think/thought win/won woman/women write/wrote/written
    born/birth""".split()  # noqa: SIM905
    for form in forms.split("/")
}
IRREGULAR_FORMS = tuple(form for form, base in _IRREGULAR.items() if form != base and form not in _NOUNS)
"""Past forms of verbs that do not end in "ed"."""

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    # "™" and a formula's italic letters have no case until they are decomposed.
    folded = unicodedata.normalize("NFKD", text).casefold()
    for accent in filter(unicodedata.combining, set(folded)):
        folded = folded.replace(accent, "")
    return folded


def plain_words(text: str) -> list[str]:
    """Every word and number, folded. Thousands lose their commas."""
    return [word.replace(",", "") for word in _WORD.findall(fold(text))]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(EnglishStemmer().stemWord(_IRREGULAR.get(word, word)))


def content_words(text: str) -> list[str]:
    return [stem(word) for word in plain_words(text) if word not in STOP_WORDS]


def is_ordinary(word: str) -> bool:
    """Whether this is an everyday English word, which a capital at the start of a sentence does not make a name."""
    folded = fold(word)
    if folded in STOP_WORDS or folded in _ordinary_words():
        return True
    return folded.endswith(("s", "ed", "ing", "ly")) and stem(folded) in _ordinary_stems()


@cache
def _ordinary_words() -> frozenset[str]:
    _, _, words = Path(__file__).with_name("ordinary_words.txt").read_text("utf-8").partition("\n")
    return frozenset(words.split())


@cache
def _ordinary_stems() -> frozenset[str]:
    # Stemming the whole list takes half a second; cutting the commonest endings finds nearly the same.
    words = _ordinary_words()
    return words | {word[:-1] for word in words if word.endswith(("e", "s"))}


@lru_cache(maxsize=2048)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(content_words(text))


def share(weights: Mapping[str, float], words: Collection[str]) -> float:
    """How much of the weight lies on these words."""
    return sum(weight for word, weight in weights.items() if word in words) / (sum(weights.values()) or 1)


def echoed(text: str, source: str) -> float:
    """The share of its content words that the source has."""
    return share(dict.fromkeys(stems_of(text), 1.0), stems_of(source))


def word_spans(text: str) -> list[tuple[str, int, int]]:
    """`plain_words`, each with its place in the text."""
    return [(fold(match[0]).replace(",", ""), *match.span()) for match in _WORD.finditer(text)]
