"""One contestant's scores on one question."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workstation.api.evaluation.cases import Case, Expected
from workstation.core.documents import Document

RECALL_AT = 5
"""The usual depth in published results. A question that needs more sources is given as many places as it needs."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\d+(?:\.\d+)?|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_ARTICLES = ("a", "an", "the")

Found = Sequence[tuple[Document, int | None]]
"""Documents with their pages, the most useful first."""


@dataclass(frozen=True, slots=True)
class Scores:
    """Shares run from 0 to 1. None means that the question does not test it."""

    answer: str | None
    recall: float | None
    exact: float | None
    f1: float | None
    abstained: float | None
    """Said "not found", where that is right."""
    wrongly_abstained: float | None
    steps: int
    """Searches."""
    hits: tuple[bool, ...]
    """For each step, whether it brought an expected document. Empty if none is expected."""
    citation_coverage: float | None
    """The share of the report's statements that have a citation."""
    expected_cited: float | None
    tokens: int
    seconds: float


def score(
    case: Case,
    answer: str | None,
    found: Found,
    steps: Sequence[Sequence[Document]],
    seconds: float,
    *,
    cited: Found | None = None,
    citation_coverage: float | None = None,
    tokens: int = 0,
) -> Scores:
    """`steps` holds what each search brought."""
    answers, wanted = case.answers, case.sources
    hits = tuple(any(one.names(document) for one in wanted for document in step) for step in steps)
    return Scores(
        answer,
        recall=_share(wanted, _first(found, wanted)) if wanted else None,
        exact=float(answer is not None and _words(answer) in map(_words, answers)) if answers else None,
        f1=answer_f1(answer, answers) if answers else None,
        abstained=None if case.answerable else float(answer is None),
        wrongly_abstained=float(answer is None) if case.answerable and (answers or wanted) else None,
        steps=len(steps),
        hits=hits if wanted else (),
        citation_coverage=citation_coverage,
        expected_cited=_share(wanted, cited) if wanted and cited is not None else None,
        tokens=tokens,
        seconds=seconds,
    )


def answer_f1(answer: str | None, expected: Sequence[str]) -> float:
    """SQuAD's measure: the words shared with the nearest expected answer, against the words of both."""
    given = Counter(_words(answer or ""))
    others = (Counter(_words(one)) for one in expected)
    return max((2 * (given & one).total() / ((given.total() + one.total()) or 1) for one in others), default=0.0)


def _words(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    words = _WORD.findall(re.sub(r"(?<=\d),(?=\d{3})|(?<=\d)\.0+(?![.\d])", "", folded))
    # "A" may be a whole answer, such as a grade.
    return [word for word in words if word not in _ARTICLES] or words


def _first(found: Found, wanted: Sequence[Expected]) -> Found:
    """Pages count singly if the question names any. Otherwise a document takes one place."""
    by_page = any(one.page for one in wanted)
    places = {(document.location, page if by_page else None): (document, page) for document, page in found}
    return list(places.values())[: max(RECALL_AT, len(wanted))]


def _share(wanted: Sequence[Expected], found: Found) -> float:
    return sum(any(one.is_at(*place) for place in found) for one in wanted) / len(wanted)
