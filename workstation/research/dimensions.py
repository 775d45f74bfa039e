"""The six dimensions along which a survey is covered."""

import re
from dataclasses import dataclass
from functools import lru_cache

from workstation.core.claims import Claim


@dataclass(frozen=True, slots=True)
class Dimension:
    title: str
    terms: str
    """Added to the subject, to search for it."""
    cue: re.Pattern[str]
    """Wording that marks a sentence, or a heading above it, as belonging here."""


def _dimension(title: str, terms: str, cue: str) -> Dimension:
    return Dimension(title, terms, re.compile(rf"\b(?:{cue})", re.I))


HOW = _dimension(
    "How it works", "how it is done, the method and the measures", r"specification|implementation|procedure"
)
DIMENSIONS = (
    _dimension(
        "What it is",
        "definition and overview",
        r"abstract$|(?:is|are) (?:an?|the) \w+|defines|describes|refers to|means\b|proposes|introduces|consists of",
    ),
    HOW,
    _dimension(
        "Why",
        "reasons and causes",
        r"because|reasons?\b|motivat|rationale|in order to|so that|caused?\b|due to|purpose|goal\b|aims?\b",
    ),
    _dimension("Examples", "examples and cases", r"examples?\b|for instance|such as|e\.g\.|use cases?"),
    _dimension(
        "Limits and problems",
        "problems, risks and limitations",
        r"however|cannot|can't|problem|drawback|limitation|downside|risk|fail|reject|unfortunately|concern|fault",
    ),
    _dimension(
        "Recent developments",
        "latest changes and plans",
        r"recently|will be|planned|plans? to|is now|are now|no longer|from now|future|has since|supersede",
    ),
)


def dimension_of(claim: Claim) -> Dimension:
    """By the headings above the sentence, then by its own wording. What is left over says how things are done."""
    evidence = claim.evidence[0]
    return _by_cue((*evidence.passage.place.headings[:0:-1], evidence.quote))


@lru_cache(maxsize=1024)
def _by_cue(texts: tuple[str, ...]) -> Dimension:
    in_order = (*DIMENSIONS[2:], *DIMENSIONS[:2])
    for text in texts:
        if found := next((dimension for dimension in in_order if dimension.cue.search(text)), None):
            return found
    return HOW
