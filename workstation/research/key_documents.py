"""Which documents a survey should lean on: those that are about its subject, that others name, and that still hold."""

from collections.abc import Sequence

from workstation.core.claims import Finding
from workstation.core.documents import Document, Passage
from workstation.evidence.references import codes_in, own_codes
from workstation.evidence.versions import is_in_force
from workstation.research.inquiry import Inquiry
from workstation.research.vectors import Vector

# All in units of cosine, and set by reading surveys of office files and of proposals. Titles begin to count when the
# best one is this near the subject, and count in full from the second figure on.
TELLING_TITLE = 0.35, 0.55
TITLE_WEIGHT = 0.35
NAMED_BONUS = 0.03
MOST_NAMINGS = 4
SUPERSEDED_COST = 0.12
NOT_IN_FORCE_COST = 0.07


def standing_of(inquiry: Inquiry, pool: Sequence[Finding], subject: Vector, *, past: bool) -> dict[Document, float]:
    """What each document adds to the merit of its sentences. With `past`, being replaced costs nothing."""
    documents = list(dict.fromkeys(finding.evidence.passage.document for finding in pool))
    titles = inquiry.embed([document.meta.title for document in documents]) @ subject
    least, full = TELLING_TITLE
    weight = TITLE_WEIGHT * min(max((float(titles.max()) - least) / (full - least), 0), 1)
    naming: dict[tuple[str, ...], set[str]] = {}
    for finding in pool:
        for code in codes_in(finding.evidence.quote):
            naming.setdefault(code, set()).add(finding.evidence.passage.document.id)
    standing = {}
    for document, title in zip(documents, titles, strict=True):
        others = {one for code in own_codes(document) for one in naming.get(code, ())} - {document.id}
        replaced = document.id in inquiry.successors and not past
        standing[document] = (
            weight * float(title - titles.mean())
            + NAMED_BONUS * min(len(others), MOST_NAMINGS)
            - max(SUPERSEDED_COST * replaced, NOT_IN_FORCE_COST * (not is_in_force(document)))
        )
    return standing


def opening_of(inquiry: Inquiry, document: Document) -> Passage | None:
    """The first running text, where a document says what it is for."""
    passages = inquiry.shelf.passages(document.id)
    return next((one for one in passages if one.role == "body" and len(one.text.split()) >= 20), None)
