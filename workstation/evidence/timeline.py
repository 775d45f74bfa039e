"""When documents and statements held, and which of them have been replaced."""

import re
from collections.abc import Iterator, Sequence

from workstation.core.claims import Evidence, Successor
from workstation.core.documents import Document
from workstation.evidence.context import Context
from workstation.text.sentences import date_of
from workstation.text.times import find_times

_TAKES_EFFECT = re.compile(
    r"\b(?:effective(?: date:?| from| on)?|with effect from|in force (?:from|since)|valid from|applies from|as"
    r" (?:of|from)"
    r"|since|starting(?: on| from)?|from)\s+(?:the\s+)?$",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:now|no longer|henceforth|instead|from now on|with (?:immediate )?effect|going forward|new|newly"
    r"|t(?:ook|akes?|aken|aking) over|succeed(?:s|ed|ing)|replac(?:es|ed|ing)|appointed|promoted|postponed|delayed"
    r"|rescheduled|(?:put|pushed) back|brought forward|slipped"
    r"|(?:moved?|changed?|extended|revised|raised|increased?|reduced?|cut|lowered|rises?|risen|gone"
    r" up)\b[^.]{0,40}\bto)\b",
    re.IGNORECASE,
)
_CORRECTION = re.compile(r"\b(?:correct(?:ion|ed)|erratum|restated|in error|wrongly|should have (?:read|said))\b", re.I)


def stated_on(evidence: Evidence) -> str | None:
    """From when a statement holds: the date that it names for that, or else its document's."""
    return takes_effect(evidence.quote) or date_of(evidence.passage.document)


def takes_effect(quote: str) -> str | None:
    for time in find_times(quote):
        if time.year and _TAKES_EFFECT.search(quote[: time.start]):
            return "-".join(f"{part:02}" for part in (time.year, time.month, time.day) if part)
    return None


def is_before(a: str | None, b: str | None) -> bool:
    """Whether one date is surely earlier: "2024" is not earlier than "2024-03"."""
    length = min(len(a or ""), len(b or ""))
    return a is not None and b is not None and a[:length] < b[:length]


def tells_of_change(evidence: Evidence) -> bool:
    return bool(_CHANGE.search(evidence.quote))


def is_correction(evidence: Evidence) -> bool:
    return bool(_CORRECTION.search(f"{evidence.passage.document.meta.title} {evidence.quote}"))


def successors_of(document: Document, context: Context) -> Iterator[Successor]:
    """The chain of successors, to its end. Documents that name each other in a circle end it too."""
    seen, current = {document.id}, context.successors.get(document.id)
    while current and current.document_id not in seen:
        yield current
        if current.document_id is None:
            return
        seen.add(current.document_id)
        current = context.successors.get(current.document_id)


def replaces(new: Document, old: Document, context: Context) -> bool:
    return any(successor.document_id == new.id for successor in successors_of(old, context))


def is_versioned(document: Document, context: Context) -> bool:
    return document.id in context.successors or any(
        one.document_id == document.id for one in context.successors.values()
    )


def line_of(document_id: str, context: Context) -> set[str]:
    """The known versions of a document, itself included."""
    links = [{old, new.document_id} for old, new in context.successors.items() if new.document_id]
    line = {document_id}
    while further := [link for link in links if link & line and not link <= line]:
        line.update(*further)
    return line


def held_then(document: Document, then: str | None, others: Sequence[Document], context: Context) -> bool:
    """Whether none of the others was in force instead on that day, or is now if no day is given."""

    def had_begun(one: Document) -> bool:
        return then is None or (date_of(one) or "") <= then

    later = {one.document_id for one in successors_of(document, context)}
    if any(other.id in later and had_begun(other) for other in others):
        return False
    return had_begun(document) or not any(replaces(document, other, context) for other in others)
