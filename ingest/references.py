"""BibTeX and CSL-JSON files, as Zotero exports them, and the documents that they describe."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from ingest.dates import MONTHS, first_date
from ingest.decode import decode, one_line
from ingest.document import Metadata, Unreadable
from ingest.limits import DEFAULT_LIMITS, describe_size

_BIBTEX_SUFFIXES = (".bib", ".bibtex", ".biblatex")
_PEEK_BYTES = 16384
_CSL_TYPE = re.compile(
    r'"type"\s*:\s*"(?:article[\w-]*|book|chapter|paper-conference|report|thesis|webpage|manuscript|document|dataset'
    r'|post[\w-]*|entry[\w-]*|legal_case|legislation|patent|speech|standard|software)"'
)
_TAGS = re.compile(r"</?(?:i|b|em|strong|sub|sup|span|sc|scp)\b[^<>]*>")
# Fewer letters than this, as in "Introduction", do not identify a work.
_SHORTEST_TITLE = 20


@dataclass(frozen=True, slots=True)
class Reference:
    key: str
    title: str
    authors: tuple[str, ...] = ()
    date: str | None = None
    doi: str | None = None
    files: tuple[str, ...] = ()
    """The attachments' paths, as exported, with forward slashes."""


def is_reference_file(path: Path) -> bool:
    """By name for BibTeX. CSL-JSON is named like any JSON, so its beginning is read."""
    if path.suffix.lower() in _BIBTEX_SUFFIXES:
        return True
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = decode(file.read(_PEEK_BYTES)).lstrip()
    except (OSError, Unreadable):
        return False
    is_csl = _CSL_TYPE.search(start) and re.search(r'"(?:date-parts|family|citation-key|container-title|DOI)"', start)
    return start.startswith("[") and bool(is_csl)


def read_references(path: Path) -> list[Reference]:
    """Raises `Unreadable`. A broken entry among good ones is passed over."""
    try:
        if path.stat().st_size > DEFAULT_LIMITS.text_bytes:
            raise Unreadable(f"is over the limit of {describe_size(DEFAULT_LIMITS.text_bytes)}")
        text = decode(path.read_bytes())
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror or error}") from error
    return _from_bibtex(text) if path.suffix.lower() in _BIBTEX_SUFFIXES else _from_csl(text)


class References:
    """Entries indexed for matching. Build it once for all the files of a folder."""

    def __init__(self, references: Iterable[Reference]) -> None:
        self._index: dict[tuple[str, str], dict[tuple[str, str | None], Reference]] = {}
        for entry in references:
            title = _letters(entry.title)
            keys = [("doi", entry.doi or ""), ("key", "" if entry.key.isdigit() else entry.key), ("title", title)]
            keys.append(("title start", title[:_SHORTEST_TITLE]))
            for file in map(PurePosixPath, entry.files):
                keys += [("path", f"{file.parent.name}/{file.name}"), ("name", file.name)]
            for kind, value in keys:
                if value:
                    self._index.setdefault((kind, value.casefold()), {})[entry.title, entry.date] = entry

    def match(self, meta: Metadata, path: Path) -> Reference | None:
        """By attachment, DOI, citation key, title, then Zotero's `Author - Year - Title` name. A tie is no match."""
        name = one_line(path.name)
        keys = [("path", f"{one_line(path.parent.name)}/{name}"), ("name", name)]
        # A note about a paper often has the paper's title or DOI, and is not the paper.
        if meta.format not in ("pdf", "epub", "html"):
            keys = keys[:1]
        else:
            titles = (_letters(meta.title), _letters(path.stem))
            keys += [("doi", meta.doi or ""), ("key", path.stem)]
            keys += [("title", title) for title in titles if len(title) >= _SHORTEST_TITLE]
        candidates = [list(self._index.get((kind, value.casefold()), {}).values()) for kind, value in keys]
        if len(keys) > 1 and len(start := _letters(path.stem.split(" - ", 2)[-1])) >= _SHORTEST_TITLE:
            alike = self._index.get(("title start", start[:_SHORTEST_TITLE]), {}).values()
            candidates.append([entry for entry in alike if _letters(entry.title).startswith(start)])
        return next((found[0] for found in candidates if len(found) == 1), None)


def apply_reference(meta: Metadata, path: Path, references: References | Sequence[Reference]) -> Metadata:
    """The metadata with the values of the one reference that describes this file, or unchanged."""
    found = (references if isinstance(references, References) else References(references)).match(meta, path)
    if found is None:
        return meta
    return replace(
        meta,
        title=found.title or meta.title,
        authors=found.authors or meta.authors,
        date=found.date or meta.date,
        date_source="reference" if found.date else meta.date_source,
        doi=found.doi or meta.doi,
        citation_key=found.key or None,
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", one_line(text).casefold())


def _doi(written: object) -> str | None:
    found = re.search(r"10\.\d{4,9}/\S+", str(written or ""))
    return found[0].replace("\\", "") if found else None


def _from_bibtex(text: str) -> list[Reference]:
    import logging

    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    library = parse_string(text)
    if library.failed_blocks and not library.entries:
        raise Unreadable("is not valid BibTeX; export it again")
    references = []
    for entry in library.entries:
        fields = {field.key.lower(): " ".join(str(field.value).split()) for field in entry.fields}
        year, month = first_date(fields.get("year", "")), fields.get("month", "").lower()
        number = int(month) if month.isdecimal() else MONTHS.get(month, 0)
        dated = f"{year}-{number:02}" if year and len(year) == 4 and 1 <= number <= 12 else year
        references.append(
            Reference(
                key=entry.key,
                title=_without_latex(fields.get("title", "")),
                authors=_bibtex_names(fields.get("author") or fields.get("editor", "")),
                date=first_date(fields.get("date", "")) or dated,
                doi=_doi(fields.get("doi")),
                files=_bibtex_files(fields.get("file", "")),
            )
        )
    return references


def _without_latex(text: str) -> str:
    if "\\" in text or "$" in text:
        from ingest.formats.latex_text import latex_to_text

        text = latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", text))
    text = _TAGS.sub("", text)
    return one_line(text.replace("{", "").replace("}", "").replace("---", "—").replace("--", "–"))


def _bibtex_names(written: str) -> tuple[str, ...]:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    names = []
    for name in split_multiple_persons_names(written):
        is_organisation = name.startswith("{") and name.count("{") == 1 and name.endswith("}")
        family, *given = [name] if is_organisation else name.split(",")
        names.append(_without_latex(" ".join([*given[-1:], family, *given[:-1]])))
    return tuple(name for name in names if name and name != "others")


def _bibtex_files(written: str) -> tuple[str, ...]:
    """`Label:path:type;…` from Zotero and JabRef, or bare paths from Better BibTeX."""
    paths = []
    for attachment in filter(None, re.split(r"(?<!\\);", written)):
        parts = re.split(r"(?<!\\):", attachment)
        path = ":".join(parts[1:-1]) if len(parts) >= 3 else attachment
        paths.append(one_line(re.sub(r"\\([:;_&\\])", r"\1", path).replace("\\", "/")))
    return tuple(paths)


def _from_csl(text: str) -> list[Reference]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is not valid CSL-JSON ({error}); export it again") from error
    if not isinstance(items, list):
        raise Unreadable("is not valid CSL-JSON (it is not a list); export it again")
    return [_csl_reference(item) for item in items if isinstance(item, dict)]


def _csl_reference(item: dict[str, Any]) -> Reference:
    key = str(item.get("citation-key") or item.get("id") or "")
    people = item.get("author") or item.get("editor")
    parts = ("literal", "given", "dropping-particle", "non-dropping-particle", "family")
    return Reference(
        key="" if "://" in key else key,
        title=one_line(_TAGS.sub("", str(item.get("title") or ""))),
        authors=tuple(
            one_line(" ".join(str(person.get(part) or "") for part in parts))
            for person in (people if isinstance(people, list) else [])
            if isinstance(person, dict)
        ),
        date=_csl_date(item.get("issued")),
        doi=_doi(item.get("DOI")),
    )


def _csl_date(issued: object) -> str | None:
    match issued:
        case {"date-parts": [[*parts], *_]}:
            return first_date("-".join(str(part).zfill(2) for part in parts))
        case {"raw": str(written)} | {"literal": str(written)} | str(written):
            return first_date(written)
    return None
