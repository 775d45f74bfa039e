"""Which quotations go back to one text. Copies, exports, forwards, drafts and retellings count once."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations

from workstation.core.claims import Evidence
from workstation.evidence.context import TextOf
from workstation.evidence.references import names_document
from workstation.text.names import names_within, same_name
from workstation.text.words import content_words, plain_words

SHINGLE_WORDS = 4
# Two people who report one fact share a clause at most; this many words in a row were copied.
COPIED_RUN = 12
# Drafts and exports keep well over half of their wording; letters from one template, about a third.
COPIED_SHARE = 0.5
# How much text on each side of a quotation is compared, so that a long document costs no more than a short one.
REACH = 1500
# A document names its writer within this many characters of its start.
BYLINE = 300

_SOURCE = r"(?P<source>[^,.;:()\n]{3,80})"
_GROUNDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:according to|as per|citing|quoting|sources?:|(?:figures?|numbers?|data|taken|straight) from) {_SOURCE}",
        rf"\bas (?:reported|stated|set out|noted|given|recorded|shown|confirmed) (?:by|in) {_SOURCE}",
        rf"(?:^|[(,] ?)per {_SOURCE}",
        r"(?:^|[,.;] )(?P<source>[^,.;:()\n]{3,60}?) (?:says|said|states|stated|reports|reported|told \w+|tells \w+"
        r"|writes|wrote that|mentioned|puts (?:it|the \w+) at|gives the \w+ as)\b",
    )
]
_HEARSAY = re.compile(
    r"\b(?:I (?:hear|heard|gather|understand|believe|think|recall)|(?:I am|I'm|I was|we were|we are) told|apparently"
    r"|reportedly|from memory|rumou?r)",
    re.IGNORECASE,
)


def with_origins(quotations: Sequence[Evidence], text_of: TextOf) -> list[Evidence]:
    """The quotations, which all say the same, each with its origin: the id of the first document of its kind."""
    root = list(range(len(quotations)))
    for later, earlier in ((b, a) for a, b in combinations(range(len(quotations)), 2)):
        if root[earlier] != root[later] and _one_origin(quotations[earlier], quotations[later], text_of):
            keep, drop = sorted((root[earlier], root[later]))
            root = [keep if one == drop else one for one in root]
    return [replace(one, origin=quotations[root[n]].passage.document.id) for n, one in enumerate(quotations)]


def count_origins(quotations: Sequence[Evidence]) -> int:
    return len({evidence.origin for evidence in quotations})


def is_second_hand(evidence: Evidence) -> bool:
    return bool(_grounds(evidence) or _HEARSAY.search(evidence.quote))


def shared_wording(a: str, b: str) -> float:
    """The share of the shorter text's wording that the other has too."""
    small, large = sorted((_shingles(a), _shingles(b)), key=len)
    return len(small & large) / len(small) if small else 0.0


def near_copies(a: Evidence, b: Evidence, text_of: TextOf) -> bool:
    around_a, around_b = _around(a, text_of, REACH), _around(b, text_of, REACH)
    long_enough = min(len(_shingles(around_a)), len(_shingles(around_b))) >= COPIED_RUN
    return around_a == around_b or (long_enough and shared_wording(around_a, around_b) >= COPIED_SHARE)


def _one_origin(a: Evidence, b: Evidence, text_of: TextOf) -> bool:
    first, second = a.passage.document, b.passage.document
    if first.id == second.id or (first.version == second.version and first.part == second.part):
        return True
    if (site := first.meta.fields.get("source site")) and site == second.meta.fields.get("source site"):
        return True
    if near_copies(a, b, text_of) or _quotes(a, b, text_of):
        return True
    both_cite = any(same_name(x, y) for x in _grounds(a) for y in _grounds(b) if names_within(x))
    return both_cite or _rests_on(a, b, text_of) or _rests_on(b, a, text_of)


def _quotes(a: Evidence, b: Evidence, text_of: TextOf) -> bool:
    if shared_wording(a.quote, b.quote) < COPIED_SHARE:
        return False
    if any(one.passage.role == "quoted" or re.search(r'["“”]', one.quote) for one in (a, b)):
        return True
    words_a, words_b = plain_words(_around(a, text_of, 100)), plain_words(_around(b, text_of, 100))
    return SequenceMatcher(None, words_a, words_b, autojunk=False).find_longest_match().size >= COPIED_RUN


def _rests_on(retelling: Evidence, source: Evidence, text_of: TextOf) -> bool:
    """Whether the first names the second's document, or its writer, as its ground."""
    document = source.passage.document
    writers = [*document.meta.authors, *_signed(text_of(document)[:BYLINE])]
    title = set(content_words(document.meta.title))
    for ground in _grounds(retelling):
        words = set(content_words(ground))
        if names_document(ground, document) or (len(words & title) >= 2 and len(words & title) >= len(words) / 2):
            return True
        if any(same_name(name, writer) for name in names_within(ground) for writer in writers):
            return True
    return False


def _signed(opening: str) -> list[str]:
    bylines = re.findall(r"(?:\bby|From:|Author:)\s+([^,.\n]+)", opening)
    return [name for byline in bylines for name in names_within(byline)[:1]]


def _grounds(evidence: Evidence) -> list[str]:
    """What the quotation gives as its source, or the words just before it do if they end in a colon."""
    before = evidence.passage.text[: evidence.start - evidence.passage.start].rstrip('"“> \n')
    lead_in = re.split(r"[.!?]\s", before)[-1] if before.endswith(":") else ""
    text = " ".join(f"{lead_in} {evidence.quote}".split())
    found = [match["source"].strip() for pattern in _GROUNDS for match in pattern.finditer(text)]
    return [source for source in found if not re.match(r"(?:I|we|our|my|this)\b", source, re.IGNORECASE)]


def _around(evidence: Evidence, text_of: TextOf, reach: int) -> str:
    return text_of(evidence.passage.document)[max(0, evidence.start - reach) : evidence.end + reach]


@lru_cache(maxsize=512)
def _shingles(text: str) -> frozenset[int]:
    words = plain_words(text)
    return frozenset(hash(tuple(words[n : n + SHINGLE_WORDS])) for n in range(len(words) - SHINGLE_WORDS + 1))
