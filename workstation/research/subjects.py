"""Which documents a claim is about. What one contract says is no evidence for what another says."""

from collections.abc import Sequence
from dataclasses import dataclass

from workstation.core.documents import Document
from workstation.research.scope import MOST_NAMED, titled
from workstation.sources.shelf import Shelf
from workstation.text.names import name_stems, names_in
from workstation.text.words import is_ordinary, stems_of


@dataclass(frozen=True)
class Subject:
    shelf: Shelf
    names: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    """Those that are called by one of the names."""

    def excludes(self, document: Document) -> bool:
        """Whether it goes by a name of its own, and nowhere has the subject's. A plain "Memo" may still speak."""
        if not self.names or document.id in self.documents or not _is_named(document):
            return False
        words = stems_of(f"{document.location} {document.meta.title} {self.shelf.text(document.id)}")
        return not any(name_stems(name) <= words for name in self.names)


def subject_in(texts: Sequence[str], shelf: Shelf) -> Subject:
    """By the first of the texts that names a document: a clause, say, then its sentence, then its heading."""
    for text in texts:
        named = {name: titled(name, shelf) for name in names_in(text) if _is_telling(name)}
        if named := {name: found for name, found in named.items() if 0 < len(found) <= MOST_NAMED}:
            return Subject(shelf, tuple(named), tuple(one.id for found in named.values() for one in found))
    return Subject(shelf)


def _is_named(document: Document) -> bool:
    return any(map(_is_telling, names_in(f"in {document.meta.title}")))


def _is_telling(name: str) -> bool:
    return not all(map(is_ordinary, name.split()))
