"""Tells whether the encoders can read a text. It only has to be right about that."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from workstation.core.scorers import Scorers

NOT_CHECKED = "Not checked: the models do not know this text's language."

# Running text has a fifth or more of the words below; English that quotes a foreign name has far less.
SMALL_WORD_SHARE = 0.12

_SMALL_WORDS = {
    code: frozenset(words.split())
    for code, words in {
        "en": "the of and to in is was are were for with that this on by it as at from has have be an which what who "
        "how when did does not will a or we you he she they his her",
        "de": "der die das und ist nicht ein eine von mit den dem für auf im wurde werden sind zu des wie viele wer "
        "wann hat bei beträgt am welche wir es um",
        "fr": "le la les des est et une du dans pour que qui sur au aux sont été avec pas de quel quelle combien à un",
        "es": "el la los las es y una del en para que por con se fue son de cuál cuántos qué quién un al tiene",
        "it": "il lo gli della di che è per una con sono non nel del alla quanti qual chi ha un",
        "pt": "os da do das dos é uma para com não que em foi são de qual quantos quem tem um na",
        "nl": "het een van en niet op voor met zijn dat werd wordt de hoeveel wat wie heeft bij",
        "sv": "och att det är som på för med av inte har ett till hur många",
        "da": "og at det er som på til med af ikke har et hvor mange",
        "pl": "się nie na jest że w z do oraz przez ile jak dla",
        "tr": "ve bir bu için ile olarak kaç nedir olan",
        "fi": "ja ei että oli ovat kuinka mikä myös",
    }.items()
}
_SCRIPTS = {
    **{"CYRILLIC": "ru", "GREEK": "el", "ARABIC": "ar", "HEBREW": "he", "DEVANAGARI": "hi", "THAI": "th"},
    **{"CJK": "zh", "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko"},
}


def can_check(text: str, scorers: Scorers) -> bool:
    return language_of(text) in scorers.languages


@lru_cache(maxsize=4096)
def language_of(text: str) -> str:
    """An ISO 639-1 code, or "und" for a script that is not listed. Text that gives no sign counts as English."""
    sample = text[:1500]
    if not sample.isascii():
        scripts = Counter(unicodedata.name(char, "?").split()[0] for char in sample if char.isalpha())
        if scripts and scripts["LATIN"] < scripts.total() / 2:
            return _SCRIPTS.get(scripts.most_common(1)[0][0], "und")
    # Capitals mark names such as "La Paz", which English text has too.
    words = re.findall(r"[^\W\d_]+", re.sub(r"\S*(?:@|://)\S*", "", sample[:1].lower() + sample[1:]))
    counts = {code: sum(word in known for word in words) for code, known in _SMALL_WORDS.items()}
    best = max(counts, key=counts.__getitem__)
    varied = len(_SMALL_WORDS[best] & set(words)) >= (2 if len(words) < 15 else 3)
    return best if varied and counts[best] > max(1.5 * counts["en"], SMALL_WORD_SHARE * len(words)) else "en"


def is_small_word(word: str) -> bool:
    return any(word in known for known in _SMALL_WORDS.values())
