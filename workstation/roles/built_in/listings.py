"""Tells a question about the documents themselves from one about what they say."""

import re
from typing import cast

from workstation.core.scorers import Scorers
from workstation.roles.built_in.kinds import learnt
from workstation.roles.protocols import Listing, Step
from workstation.text.questions import Question
from workstation.text.words import STOP_WORDS, word_spans

# The catalogue's own terms. A question that has none of them is not put to the examples.
_TERMS = re.compile(r"(?i)\b(?:files?|doc(?:ument)?s?|pages?|pdfs?|mention\w*)\b")
_QUOTED = re.compile(r"(?<!\w)[\"“'‘](.{2,}?)[\"”'’](?!\w)")


def find_listing(question: Question, scorers: Scorers) -> Step | None:
    if question.aside or not _TERMS.search(question.masked):
        return None
    kinds = learnt("listings.toml", scorers)
    if (kind := kinds.rank(question.skeleton, scorers)[0]) == "content":
        return None
    subject = _subject(question, kinds.words_of(kind) & kinds.words_of(*set(kinds.names) - {kind}))
    if kind in ("mentions", "mention_count", "pages"):
        return Step(question.whole, "documents", listing=cast(Listing, kind), subject=subject) if subject else None
    # What the examples do not account for may be a type of file. Anything else is left to a search.
    known = kinds.words_of("count", "all", "newest", "oldest") - {"pdf"} | STOP_WORDS
    rest = " ".join(word for word, *_ in word_spans(question.text) if word not in known)
    return Step(question.whole, "documents", listing=cast(Listing, kind), subject=rest)


def _subject(question: Question, asking: frozenset[str]) -> str:
    """What is quoted, or named, or else the last words that do not only ask."""
    if quoted := _QUOTED.search(question.text):
        return quoted[1]
    if len(question.named) == 1:
        return question.named[0]
    words = list(word_spans(question.text))
    is_own = [not (word in asking or word in STOP_WORDS or _TERMS.match(word)) for word, *_ in words]
    if True not in is_own:
        return ""
    first = last = len(words) - 1 - is_own[::-1].index(True)
    while first and (is_own[first - 1] or (first > 1 and words[first - 1][0] in ("of", "and") and is_own[first - 2])):
        first -= 1
    return question.text[words[first][1] : words[last][2]]
