"""Documents first, pages second: which documents a question's names and period point to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from workstation.core.documents import Document
from workstation.evidence.language import language_of
from workstation.evidence.words import content_words, is_ordinary
from workstation.research.question import Question, bare, find_years
from workstation.research.vocabulary import abbreviates
from workstation.sources.shelf import Shelf

# A document this long (about fifteen pages) that is named after the subject is where the answer will be. A short one
# is only the first place to look.
LONG_DOCUMENT = 50_000
MOST_DOCUMENTS = 3
MOST_NAMED = 40


@dataclass(frozen=True, slots=True)
class Scope:
    documents: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """The names that chose them."""
    strict: bool = False
    """Search in these documents only."""
    aliases: tuple[str, ...] = ()
    """What the documents call the things that the question abbreviates."""


def find_scope(question: Question, shelf: Shelf) -> Scope:
    named = {name: titled(name, shelf) for name in question.named}
    aliases = []
    if not any(named.values()):
        for name in named:
            if " " not in name and abbreviates_something(name):
                named[name] = [
                    one for one in shelf.documents() if any(abbreviates(name, label) for label in _labels(one))
                ]
                aliases += [one.meta.title for one in named[name][:1]]
    owners = [name for name, found in named.items() if _owns(name, found, shelf)]
    if owners:
        chosen = [one.id for name in owners for one in _of_period(named[name], question)[:MOST_DOCUMENTS]]
        return Scope(tuple(dict.fromkeys(chosen)), tuple(owners), True, tuple(aliases))
    close = {name: [one for one in found if is_title_of(name, one)] for name, found in named.items()}
    chosen = [one.id for found in close.values() for one in found[:MOST_DOCUMENTS]]
    return Scope(tuple(dict.fromkeys(chosen)), tuple(name for name, found in close.items() if found))


def names_a_stranger(question: Question, scope: Scope, shelf: Shelf) -> bool:
    """Whether every name in the question is unknown to the sources. Whatever they say is then about someone else."""
    telling = [
        [word for word in bare(name).split() if not is_ordinary(word)] or [bare(name)] for name in question.named
    ]
    # In another language, a capital need not mark a name.
    if language_of(question.text) != "en":
        return False
    return bool(telling) and not scope.documents and not any(shelf.count(word) for words in telling for word in words)


def _owns(name: str, found: Sequence[Document], shelf: Shelf) -> bool:
    """Whether what is said of the name is in a few long files named after it, and not all over short ones."""

    def is_long(document: Document) -> bool:
        return document.path is not None and len(shelf.text(document.id)) > LONG_DOCUMENT

    if not 0 < len(found) <= MOST_NAMED or 2 * sum(map(is_long, found)) < len(found):
        return False
    others = {passage.document for passage in shelf.containing(name, limit=400)} - set(found)
    return sum(not is_long(document) for document in list(others)[:MOST_NAMED]) <= 2


def abbreviates_something(name: str) -> bool:
    return 3 <= len(name) <= 6 and sum(map(str.isupper, name)) >= 2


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
