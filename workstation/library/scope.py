"""Which documents a search may use."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from unicodedata import normalize

from workstation.core.documents import Document, Filters
from workstation.library.records import id_list
from workstation.library.schema import ORDINAL_BITS, passage_range
from workstation.library.words import tokens

NO_FILTERS = Filters()

_SAME_TYPE = {"markdown": "md", "text": "txt", "htm": "html", "jpeg": "jpg", "tif": "tiff", "yml": "yaml"}
_FAMILIES = {
    "word": {"doc", "docx", "odt", "rtf"},
    "excel": {"xls", "xlsx", "xlsm"},
    "spreadsheet": {"xls", "xlsx", "xlsm", "ods", "csv", "tsv"},
    "slides": {"ppt", "pptx", "odp"},
    "mail": {"eml", "emlx", "mbox", "msg"},
    "email": {"eml", "emlx", "mbox", "msg"},
}


@dataclass(frozen=True)
class Scope:
    documents: frozenset[int] | None = None
    """None is the whole library."""

    def __contains__(self, document: int) -> bool:
        return self.documents is None or document in self.documents

    def narrowed(self, documents: Iterable[int]) -> "Scope":
        return Scope(frozenset(number for number in documents if number in self))

    def holds_document(self, column: str) -> str:
        """SQL that is true where `column` is the id of a document in scope."""
        return "1" if self.documents is None else f"+{column} IN ({self._ids})"

    def holds_passage(self, column: str) -> str:
        """The same for a passage. The range lets SQLite skip the rest of the library."""
        if not self.documents:
            return "1" if self.documents is None else "0"
        low, high = self._ends
        span = f"{column} BETWEEN {passage_range(low)[0]} AND {passage_range(high)[1]}"
        if high - low + 1 == len(self.documents):
            return span
        return f"{span} AND {column} >> {ORDINAL_BITS} IN ({self._ids})"

    @cached_property
    def _ids(self) -> str:
        return id_list(sorted(self.documents or ()))

    @cached_property
    def _ends(self) -> tuple[int, int]:
        assert self.documents
        return min(self.documents), max(self.documents)


def passes(document: Document, filters: Filters) -> bool:
    meta = document.meta
    return (
        (not filters.documents or document.id in filters.documents)
        and (not filters.paths or any(_path_matches(document.path or "", wanted) for wanted in filters.paths))
        and (not filters.types or any(_type_matches(document, wanted) for wanted in filters.types))
        and (
            not filters.authors or any(_wrote(author, wanted) for author in meta.authors for wanted in filters.authors)
        )
        and _in_period(meta.date, filters.since, filters.until)
    )


def _path_matches(path: str, wanted: str) -> bool:
    """An absolute path matches itself and what is under it. A relative one may begin at any folder."""
    anywhere = not os.path.isabs(wanted)
    path, wanted = (normalize("NFC", text).replace(os.sep, "/").casefold().rstrip("/") for text in (path, wanted))
    if f"/{wanted}/" in f"{path}/" if anywhere else f"{path}/".startswith(f"{wanted}/"):
        return True
    pattern = ("*/" * anywhere + wanted).replace("**/", "*")
    return fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")


def _type_matches(document: Document, wanted: str) -> bool:
    suffix = os.path.splitext(document.path or "")[1]
    types = {_type(document.meta.format), _type(suffix)}
    return bool(types & {_type(wanted), *_FAMILIES.get(_type(wanted), ())})


def _type(name: str) -> str:
    name = name.lower().lstrip("*.")
    return _SAME_TYPE.get(name, name)


def _wrote(author: str, wanted: str) -> bool:
    words = set(tokens(wanted))
    return bool(words) and words <= set(tokens(author))


def _in_period(date: str | None, since: str | None, until: str | None) -> bool:
    """Dates are compared as far as both are known, so a document of 2024 is in a period that starts in June 2024."""
    if date is None:
        return not (since or until)
    after = not since or date[: len(since)] >= since[: len(date)]
    return after and (not until or date[: len(until)] <= until[: len(date)])
