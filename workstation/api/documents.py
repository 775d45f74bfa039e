"""The documents of a library, as a list."""

from dataclasses import dataclass
from typing import Any

from workstation.core.documents import Document
from workstation.library.view import View
from workstation.library.words import fold


@dataclass(frozen=True, slots=True)
class Listed:
    document: Document
    pages: int | None
    superseded_by: str | None
    warnings: tuple[str, ...]
    """What could not be read in its file."""

    @property
    def date(self) -> str | None:
        """A file's time is not the date of what it says."""
        return self.document.meta.date if self.document.meta.date_source != "file" else None

    def has(self, words: str) -> bool:
        """The last word may be unfinished, and so may any other."""
        document, meta = self.document, self.document.meta
        # The folders above the nearest are mostly those of every document.
        place = document.location.replace("\\", "/").split("/")[-2:]
        label = fold(" ".join(filter(None, (meta.title, *place, document.part, *meta.authors, self.date, meta.format))))
        return all(word in label for word in fold(words).split())

    def to_json(self) -> dict[str, Any]:
        meta = self.document.meta
        return {
            "path": self.document.path,
            "part": self.document.part,
            "title": meta.title,
            "date": self.date,
            "kind": meta.format,
            "authors": list(meta.authors),
            "pages": self.pages,
            "superseded_by": self.superseded_by,
            "warnings": list(self.warnings),
        }


def listing(view: View, words: str, *, successors: bool) -> list[Listed]:
    from workstation.evidence.succession import find_successors

    chosen = [one for one in view.documents() if Listed(one, None, None, ()).has(words)]
    later = find_successors(chosen, view) if successors else {}
    return [
        Listed(one, view.pages(one.id), later[one.id].name if one.id in later else None, view.warnings_of(one.id))
        for one in chosen
    ]
