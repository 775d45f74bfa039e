"""Which language a text is in."""

from collections.abc import Collection
from functools import lru_cache

from workstation.text.words import STOP_WORDS, plain_words

NOT_CHECKED = "Not checked: the models do not know this text's language."

# In log-likelihood. A fragment or a name resembles some other language by chance, but not by this much.
CLEAR_LEAD = 12.0
ENGLISH_SHARE = 0.25
SAMPLE = 1000


@lru_cache(maxsize=4096)
def language_of(text: str) -> str:
    """An ISO 639-1 code. Text that gives no clear sign counts as English."""
    # Loading the identifier takes longer than a search, and most English shows itself at once.
    plain = plain_words(text[:SAMPLE])
    if sum(word in STOP_WORDS and len(word) > 2 for word in plain) >= ENGLISH_SHARE * len(plain):
        return "en"
    import py3langid

    # Capitals mark names such as "La Paz", which English text has too.
    words = [word for n, word in enumerate(text[:SAMPLE].split()) if not (n and word[0].isupper()) and "@" not in word]
    # Figures, and the bars of a table, are in no language.
    words = [word for word in words if any(map(str.isalpha, word))]
    scores = dict(py3langid.rank(" ".join(words).encode(errors="replace").decode()))
    best = max(scores, key=scores.__getitem__)
    return str(best) if scores[best] - scores["en"] > CLEAR_LEAD else "en"


def can_check(text: str, known: Collection[str]) -> bool:
    return language_of(text) in known
