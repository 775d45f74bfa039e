"""BibTeX for the cited documents. A document that the user's own bibliography describes keeps its key."""

import mimetypes
import re
import unicodedata
from collections.abc import Collection
from itertools import chain, count
from pathlib import Path

from workstation.core.documents import Document
from workstation.core.errors import WorkstationError
from workstation.core.plain import one_line, plain
from workstation.report.exports.citing import web_address
from workstation.report.markdown import short_name
from workstation.runs.result import Run, Source
from workstation.sources.source import RETRIEVED

# BibTeX counts escaped braces too, so a lone one must not be written as a brace.
_NAMED = {"\\": "backslash", "{": "braceleft", "}": "braceright", "~": "asciitilde", "^": "asciicircum"}
_TEX = str.maketrans(
    {char: f"{{\\text{name}}}" for char, name in (_NAMED | {"<": "less", ">": "greater"}).items()}
    | {char: f"\\{char}" for char in "#$%&_"}
)
_KEY = re.compile(r"[^\s,{}\\%#$~^\"=]+")
# These would end or command a field that is written as it is.
_NOT_VERBATIM = re.compile(r"[{}\\\n]|\^\^")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def render(run: Run) -> bytes:
    documents: dict[str, list[Source]] = {}
    for source in run.sources:
        if source.cited:
            documents.setdefault(source.document.id, []).append(source)
    if not documents:
        raise WorkstationError(f"Run {run.id} cites no document, so there is no bibliography.", "Export it as .md.")
    own = {key.casefold() for sources in documents.values() if (key := _own_key(sources[0].document))}
    entries: dict[str, str] = {}
    for sources in documents.values():
        key = _own_key(sources[0].document) or _new_key(sources[0].document, own | entries.keys())
        entries.setdefault(key.casefold(), _entry(key, sources))
    return "\n".join(entries.values()).encode()


def _entry(key: str, sources: list[Source]) -> str:
    document, meta, successor = sources[0].document, sources[0].document.meta, sources[0].superseded_by
    date, pages = _date(document), sorted({source.page for source in sources if source.page})
    notes = [f"Cited: page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}."] if pages else []
    notes += [f"Superseded by {short_name(successor)}."] if successor else []
    fields = {
        "title": f"{{{_tex(meta.title)}}}",
        "author": " and ".join(_name(author) for author in meta.authors if one_line(author)),
        "year": date[:4],
        "date": date,
        "doi": "" if _NOT_VERBATIM.search(meta.doi or "") else one_line(meta.doi or ""),
        "url": web_address(document.url),
        "urldate": _tex(meta.fields.get(RETRIEVED, "")[:10]) if document.url else "",
        "note": _tex(" ".join(notes)),
        "file": _attachment(document.path),
    }
    lines = [f"  {name} = {{{value}}}" for name, value in fields.items() if value]
    lines += [f"  month = {_MONTHS[int(date[5:7]) - 1]}"] if len(date) >= 7 else []
    return f"@misc{{{key},\n" + ",\n".join(lines) + "\n}\n"


def _tex(text: str) -> str:
    return one_line(text).translate(_TEX)


def _name(author: str) -> str:
    """Braces keep whole what BibTeX would split wrongly, such as "Smith and Sons" or an address."""
    is_personal = re.fullmatch(r"[\w .'’-]+(, [\w .'’-]+)?", author) and not re.search(r"(?i)\band\b|\d", author)
    return _tex(author) if is_personal else f"{{{_tex(author)}}}"


def _date(document: Document) -> str:
    meta = document.meta
    return meta.date or "" if meta.date_source != "file" else ""


def _attachment(path: str | None) -> str:
    """As Zotero and JabRef write it: `label:path:type`."""
    written = Path(path).as_posix() if path else ""
    if not written or _NOT_VERBATIM.search(written) or plain(written) != written:
        return ""
    return ":".join(("Full Text", re.sub(r"[:;]", r"\\\g<0>", written), mimetypes.guess_type(written)[0] or ""))


def _own_key(document: Document) -> str | None:
    key = plain(document.meta.citation_key or "")
    return key if _KEY.fullmatch(key) else None


def _new_key(document: Document, taken: Collection[str]) -> str:
    """Such as `voss2024survey`."""
    meta = document.meta
    family = _words(re.split("[,<]", meta.authors[0])[0])[-1:] if meta.authors else []
    title = [word for word in _words(meta.title) if len(word) > 3 and word.isalpha()][: 2 - len(family)]
    first, *rest = [*family, *title] or ["source"]
    stem = "".join((first, _date(document)[:4], *rest))
    return next(key for key in chain([stem], (f"{stem}-{n}" for n in count(2))) if key not in taken)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower())
