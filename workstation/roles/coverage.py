"""Which of a statement's words a text has, as they are or in a word of like meaning."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workstation.core.scorers import Scorers
from workstation.text.words import STOP_WORDS, plain_words, stem

# Cosines between two words: unrelated ones reach the first, and two forms of one word the second.
UNRELATED, SAME = 0.4, 0.9


def matches(words: Sequence[str], texts: Sequence[str], scorers: Scorers) -> NDArray[np.float64]:
    """A row for each text and a column for each word, from 0 to 1."""
    owned = [[word for word in plain_words(text) if word not in STOP_WORDS] for text in texts]
    places = {word: n for n, word in enumerate(dict.fromkeys(word for own in owned for word in own))}
    alike = np.clip((scorers.embed(list(places)) @ scorers.embed(words).T - UNRELATED) / (SAME - UNRELATED), 0, 1)
    # To the embedder one figure is much like another.
    alike[:, [word[0].isdigit() for word in words]] = 0
    theirs, ours = (np.array([stem(word) for word in some], dtype=str) for some in (places, words))
    alike[theirs[:, None] == ours] = 1
    rows = [alike[[places[word] for word in own]].max(axis=0, initial=0) for own in owned]
    return np.array(rows, dtype=float).reshape(len(texts), len(words))
