"""Traces a model's reply back to the sentences that it was drawn from.

A small model's own citations are right less often than the ranking's first sentence, but its words give it away.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from workstation.text.answers import is_negated
from workstation.text.sentences import Sentence
from workstation.text.words import STOP_WORDS, stem, stems_of, word_spans

MOST_SENTENCES = 4
# In words of the reply. A sentence that adds fewer to those before it may share them by chance.
ADDS = 2
# A reply that opens or closes with so many of the question's words is restating it.
RESTATES = 2

_IS = re.compile(r" (?:is|are|was|were) (?=[A-Z\d£$€])")


def drawn_from(reply: str, question: str, sentences: Sequence[Sentence], first: Sequence[int] = ()) -> tuple[int, ...]:
    """The positions of the fewest sentences that have the reply's own words. Of equals, the `first` are taken."""
    wanted, ids = stems_of(reply) - stems_of(question), list[int]()
    order = list(dict.fromkeys((*first, *range(len(sentences)))))
    while wanted and len(ids) < MOST_SENTENCES:
        best = max(order, key=lambda n: len(wanted & stems_of(sentences[n].text)))
        if len(found := wanted & stems_of(sentences[best].text)) < (ADDS if ids else 1):
            break
        ids.append(best)
        wanted -= found
    return tuple(ids)


def without_restating(reply: str, question: str) -> str:
    """Of "The ferry leaves at noon", only "at noon" answers when the ferry leaves."""
    asked, words = stems_of(question), word_spans(reply)

    def echoed(run: Sequence[tuple[str, int, int]]) -> list[tuple[int, int]]:
        known = list(takewhile(lambda one: one[0] in STOP_WORDS or stem(one[0]) in asked, run))
        spans = [(start, end) for word, start, end in known if word not in STOP_WORDS]
        return spans if len(spans) >= RESTATES and len(known) < len(run) else []

    opening, closing = echoed(words), echoed(words[::-1])
    start = opening[-1][1] if opening else 0
    start = verb.end() if opening and (verb := _IS.match(reply, start)) else start
    end = len(reply)
    if closing:
        end = max(b for word, _, b in words if b <= closing[-1][0] and word not in STOP_WORDS)
    # Without its "not", a reply would say the opposite.
    return reply if is_negated(reply[:start]) or is_negated(reply[end:]) else reply[start:end].strip(" ,:")
