"""Versions of one document, told apart from documents that merely share a title or a template."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath

from workstation.core.claims import Successor
from workstation.core.documents import Document
from workstation.evidence.catalogue import Catalogue
from workstation.evidence.origins import COPIED_SHARE, shared_wording
from workstation.evidence.references import bare_title, own_codes
from workstation.evidence.timeline import is_before
from workstation.text.names import name_stems, proper_names
from workstation.text.sentences import date_of
from workstation.text.times import find_times, in_words
from workstation.text.words import content_words, plain_words, stems_of

# A document gives its version, and says whom it concerns, within this many characters of its start.
HEAD = 300
# How much of two texts is compared.
COMPARED = 6000
# Each is compared with so many namesakes on either side of it. Of more namesakes than the second figure, the
# versions are taken from their names and properties, and their texts are not opened for that.
NEIGHBOURS, READ_FOR_A_VERSION = 12, 100

_VERSION = re.compile(r"(?<![^\W_])(?:v|ver|version|rev|revision|issue|edition)\.?:?\s?(\d{1,3}(?:\.\d+)*)\b", re.I)
_OF_ANOTHER = re.compile(r"\b(?:supersed|replac|previous)", re.IGNORECASE)
_NOT_IN_FORCE = re.compile(r"\b(?:draft|proposed|rejected|withdrawn|deferred|unapproved)\b", re.IGNORECASE)
# Each of these records one occasion or period, so the next one does not replace it.
_RECORD = re.compile(
    r"\b(?:minutes|meeting|agenda|invoice|receipt|order|statement|log|newsletter|daily|weekly|monthly|quarterly|annual"
    r"|report|review|results|update|10-?[KQ]|incident|inspection|audit|visit)s?\b(?!.*\b(?:policy|procedure|guid))",
    re.IGNORECASE,
)
_PERIOD_OR_ATTENDANCE = re.compile(r"(?i)\b(?:(?:year|quarter|period|week|month)s? end(?:ed|ing)|present:|attendees:)")

Version = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class _Edition:
    document: Document
    text: str
    words: list[str]
    version: Version
    date: str | None


def version_of(text: str) -> Version:
    match = _VERSION.search(text)
    return tuple(int(part) for part in match[1].split(".")) if match else ()


def is_in_force(document: Document) -> bool:
    """A draft replaces nothing."""
    labels = f"{document.meta.fields.get('status', '')} {document.meta.title} {PurePath(document.name).stem}"
    return not _NOT_IN_FORCE.search(labels.replace("_", " "))


def later_versions(document: Document, catalogue: Catalogue) -> dict[str, Successor]:
    """The next version of each document in this one's line, by its id. The line is the catalogue's, however long."""
    title = bare_title(document)
    if not content_words(title) or document.meta.format in ("eml", "mbox", "msg", "mail"):
        return {}
    names = [_undated(title), *(" ".join(code) for code in own_codes(document)[:1])]
    namesakes = {one.id: one for name in names for one in catalogue.named(name, limit=catalogue.size())}
    others = [one for one in namesakes.values() if one.version != document.version and _same_name(one, document)]
    if not others:
        return {}
    edition = cache(lambda one: _edition(one, catalogue))
    is_few = len(others) <= READ_FOR_A_VERSION
    line = sorted(
        (document, *others), key=lambda one: (edition(one).version if is_few else _labelled(one), date_of(one) or "")
    )

    def link(pairs: Iterator[tuple[int, int]]) -> tuple[int, int, str] | None:
        tried = ((a, b, _follows(edition(line[b]), edition(line[a]))) for a, b in pairs if is_in_force(line[b]))
        return next(((a, b, reason) for a, b, reason in tried if reason), None)

    links, newest = [], line.index(document)
    oldest, seen = newest, {newest}
    while found := link((newest, n) for n in _near(newest, len(line), 1) if n not in seen):
        links.append(found)
        seen.add(newest := found[1])
    while found := link((n, oldest) for n in _near(oldest, len(line), -1) if n not in seen):
        links.append(found)
        seen.add(oldest := found[0])
    return {line[a].id: Successor(line[b].location, line[b].id, f"{line[b].name} is {why}") for a, b, why in links}


def _near(at: int, size: int, way: int) -> list[int]:
    """The places around one in a line, those that lie this way first. Undated drafts may stand on the wrong side."""
    places = (at + side * step for side in (way, -way) for step in range(1, NEIGHBOURS + 1))
    return [n for n in places if 0 <= n < size]


def _labelled(document: Document) -> Version:
    fields = " ".join(f"{name} {value}" for name, value in document.meta.fields.items() if _VERSION.match(f"{name} 1"))
    return version_of(fields) or version_of(document.meta.title) or version_of(document.name.replace("_", " "))


def _undated(title: str) -> str:
    for time in reversed(find_times(title)):
        title = title[: time.start] + title[time.end :]
    return title


def _same_name(a: Document, b: Document) -> bool:
    same_title = content_words(_undated(bare_title(a))) == content_words(_undated(bare_title(b)))
    codes_a, codes_b = set(own_codes(a)), set(own_codes(b))
    return bool(codes_a & codes_b) if codes_a and codes_b else same_title


def _edition(document: Document, catalogue: Catalogue) -> _Edition:
    text = catalogue.text(document.id)[:COMPARED]
    fields = " ".join(f"{name} {value}" for name, value in document.meta.fields.items() if _VERSION.match(f"{name} 1"))
    places = (fields, document.meta.title, _OF_ANOTHER.split(text[:HEAD])[0], document.name.replace("_", " "))
    version = next(filter(None, map(version_of, places)), ())
    return _Edition(document, text, plain_words(text), version, date_of(document))


def _follows(new: _Edition, old: _Edition) -> str | None:
    """Why `new` is a later version of `old`, if it is one."""
    shared = shared_wording(new.text, old.text)
    if new.version and old.version and new.version != old.version:
        related = shared > 0.1 or _same_parties(new, old)
        later = related and new.version > old.version and not is_before(new.date, old.date)
        return f"version {'.'.join(map(str, new.version))} of the same document" if later else None
    if new.words == old.words or not _same_parties(new, old):
        return None
    if not is_in_force(old.document) and shared >= COPIED_SHARE and not is_before(new.date, old.date):
        return "the final version of this draft"
    if _is_record(old) or not is_before(old.date, new.date):
        return None
    says_so = re.search(r"(?i)\b(?:supersedes|replaces) (?:all |any |the )?(?:previous|earlier|prior)", new.text)
    if says_so or COPIED_SHARE <= shared < 1:
        return f"a later version of the same document, from {in_words(new.date or '')}"
    return None


def _is_record(edition: _Edition) -> bool:
    return bool(_RECORD.search(edition.document.meta.title) or _PERIOD_OR_ATTENDANCE.search(edition.text[:1500]))


def _same_parties(a: _Edition, b: _Edition) -> bool:
    """Two contracts from one template each name someone whom the other does not."""

    def has_stranger(one: _Edition, other: _Edition) -> bool:
        head = re.sub(
            r"(?:\bby|From:|Author:|Owner:)\s+[^,.\n]+", "", _VERSION.sub(".", one.text[:HEAD].rpartition(" ")[0])
        )
        return any(not name_stems(name) & stems_of(other.text) for name in proper_names(head))

    return not (has_stranger(a, b) and has_stranger(b, a))
