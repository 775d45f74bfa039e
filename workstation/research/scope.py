"""Documents first, pages second: which documents a question's files, names and dates point to."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from workstation.core.documents import Document, Passage
from workstation.evidence.succession import find_successors
from workstation.sources.shelf import Shelf
from workstation.text.language import language_of
from workstation.text.names import abbreviates
from workstation.text.questions import Question, bare, find_years
from workstation.text.sentences import date_of
from workstation.text.times import MONTHS, Time, from_iso, periods_in
from workstation.text.words import content_words, is_ordinary, plain_words

# A document this long (about fifteen pages) that is named after the subject is where the answer will be. A short one
# is only the first place to look.
LONG_DOCUMENT = 50_000
# Two pages are enough, if no other document has the name at all.
SOLE_DOCUMENT = 6_000
MOST_DOCUMENTS = 3
MOST_NAMED = 40
MOST_DATED = 6
# So many dated documents of one name are a series, such as a year of minutes.
SERIES = 3

_FILE = re.compile(
    r"(?<![\w./-])\w[\w-]*(?:(?P<suffix>\.(?:txt|md|pdf|docx?|xlsx?|pptx?|csv|eml|msg|odt|rtf))|[-_]\w+(?:\.\w+)?)\b"
)


@dataclass(frozen=True, slots=True)
class Scope:
    documents: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """The names that chose them."""
    strict: bool = False
    """Search in these documents only."""
    by_file: bool = False
    """The names are those of files."""
    missing: tuple[str, ...] = ()
    """What the question is about, and the sources know nothing of. Whatever they say is about something else."""
    times: tuple[Time, ...] = ()
    series: frozenset[str] = frozenset()
    """Of each of these, only the documents of those times are meant."""

    def is_of_another_time(self, passage: Passage) -> bool:
        """Whether it is from another meeting's minutes, say, and does not itself mention the time asked about."""
        if not self.series or _series(passage.document) not in self.series or _is_dated(passage.document, self.times):
            return False
        return not any(_covers(time, one) for time in self.times for one in periods_in(passage.in_context))


def find_scope(question: Question, shelf: Shelf) -> Scope:
    scope = _by_file(question, shelf) or _by_name(question, shelf)
    if not scope.documents and not scope.missing:
        scope = replace(scope, missing=_strangers(question, shelf))
    return scope if scope.strict else _by_date(question, scope, shelf)


def _by_file(question: Question, shelf: Shelf) -> Scope | None:
    found: dict[str, list[str]] = {}
    missing = []
    for match in _FILE.finditer(question.whole):
        name = match[0].casefold()
        files = (one for one in shelf.named(PurePath(name).stem, limit=MOST_NAMED) if one.path)
        own = [one.id for one in files if name in (one.name.casefold(), PurePath(one.name).stem.casefold())]
        # "Day-off" is a word before it is a file's name.
        if own and (match["suffix"] or not all(map(is_ordinary, plain_words(name))) or re.search(r"[\d_]", name)):
            found[match[0]] = own
        elif match["suffix"] and not shelf.count(match[0]):
            missing.append(match[0])
    if missing:
        return Scope(missing=tuple(missing))
    return Scope(tuple(one for own in found.values() for one in own), tuple(found), True, True) if found else None


def _by_name(question: Question, shelf: Shelf) -> Scope:
    named = {name: titled(name, shelf) for name in question.named}
    if not any(named.values()):
        for name in (name for name in named if " " not in name and sum(map(str.isupper, name)) >= 2):
            short = (one for one in shelf.documents() if any(abbreviates(name, label) for label in _labels(one)))
            named[name] = list(short) if 3 <= len(name) <= 6 else []
    if owners := [name for name, found in named.items() if _owns(name, found, shelf)]:
        chosen = [one.id for name in owners for one in _of_period(named[name], question)[:MOST_DOCUMENTS]]
        return Scope(tuple(dict.fromkeys(chosen)), tuple(owners), True)
    close = {name: [one for one in found if is_title_of(name, one)] for name, found in named.items()}
    chosen = [one.id for found in close.values() for one in found[:MOST_DOCUMENTS]]
    return Scope(tuple(dict.fromkeys(chosen)), tuple(name for name, found in close.items() if found))


def _by_date(question: Question, scope: Scope, shelf: Shelf) -> Scope:
    if not (times := tuple(time for time in question.times if time.month)):
        return scope
    dated = [one for one in shelf.documents() if date_of(one)]
    sizes = Counter(map(_series, dated))
    then = [one for one in dated if _is_dated(one, times)]
    series = {_series(one) for one in then if sizes[_series(one)] > 1}
    if all(time.day for time in times):
        series |= {name for name, size in sizes.items() if size >= SERIES}
    own = [one.id for one in then if _series(one) in series]
    documents = (*scope.documents, *(own if len(own) <= MOST_DATED else ()))
    return replace(scope, documents=tuple(dict.fromkeys(documents)), times=times, series=frozenset(series))


def _is_dated(document: Document, times: Sequence[Time]) -> bool:
    date = date_of(document)
    return bool(date) and any(_covers(time, from_iso(str(date))) for time in times)


def _covers(asked: Time, other: Time) -> bool:
    return asked.agrees(other) and bool(other.month) and bool(other.day or not asked.day)


def _series(document: Document) -> str:
    """What documents have in common that differ only in their dates and numbers."""
    words = [word for word in plain_words(document.meta.title) if word.isalpha() and word not in MONTHS]
    return " ".join(words) or str(PurePath(document.location).parent)


def _strangers(question: Question, shelf: Shelf) -> tuple[str, ...]:
    """The question's names, if every one is unknown to the sources."""
    # In another language, a capital need not mark a name. Nor need the sources share an abbreviation in brackets.
    if all(f"({name})" in question.text for name in question.named) or language_of(question.text) != "en":
        return ()
    telling = ([word for word in bare(name).split() if not is_ordinary(word)] or [name] for name in question.named)
    # The index does not take the plural off an abbreviation.
    spellings = (one for words in telling for word in words for one in (word, f"{word}s", word.removesuffix("s")))
    is_known = any(shelf.count(word) or is_ordinary(word) for word in spellings)
    return () if is_known else tuple(question.named)


def _owns(name: str, found: Sequence[Document], shelf: Shelf) -> bool:
    """Whether what is said of the name is in a few long files named after it, and not all over short ones."""

    def is_long(document: Document) -> bool:
        return document.path is not None and len(shelf.text(document.id)) > LONG_DOCUMENT

    if len(found) == shelf.count(name) == 1 < shelf.size() and found[0].path:
        # What replaces it may well go by another name.
        return len(shelf.text(found[0].id)) > SOLE_DOCUMENT and not find_successors(found, shelf)
    if not 0 < len(found) <= MOST_NAMED or 2 * sum(map(is_long, found)) < len(found):
        return False
    others = {passage.document for passage in shelf.containing(name, limit=400)} - set(found)
    return sum(not is_long(document) for document in list(others)[:MOST_NAMED]) <= 2


def titled(name: str, shelf: Shelf) -> list[Document]:
    """The documents that have the name in their title or file name, however it is spaced there."""
    joined = _letters(bare(name))
    found = shelf.named(name) or shelf.named(bare(name))
    if " " in bare(name):
        found += [one for one in shelf.named(joined) if one not in found]
    words = set(content_words(bare(name)))
    return [
        one
        for one in found
        if any(joined in _letters(label) or words <= set(content_words(label)) for label in _labels(one))
    ]


def is_title_of(name: str, document: Document) -> bool:
    title = bare(document.meta.title)
    return _letters(bare(name)) in (_letters(title), _letters(title.split(",")[0]))


def _labels(document: Document) -> tuple[str, str]:
    return document.meta.title, PurePath(document.name).stem.replace("_", " ")


def _letters(text: str) -> str:
    return "".join(content_words(text)) if not text.isascii() else re.sub(r"[\W_]+", "", text.casefold())


def _of_period(documents: Sequence[Document], question: Question) -> list[Document]:
    """Those for the latest year that is asked about. Failing that the next later ones, which repeat earlier years."""
    if not question.years:
        return sorted(documents, key=lambda one: one.meta.date or "", reverse=True)
    as_of = re.search(r"(?i)\bas of (.{0,20})", question.masked)
    wanted = max((as_of and find_years(as_of[1])) or question.years)

    def distance(document: Document) -> int:
        years = find_years(re.sub(r"(?<=\d{4})(?=[A-Z])", " ", " ".join(reversed(_labels(document)))))
        gap = (years or find_years(document.meta.date or "") or [wanted])[0] - wanted
        return gap if gap >= 0 else 3 - gap

    nearest = min(map(distance, documents))
    return [one for one in documents if distance(one) == nearest]
