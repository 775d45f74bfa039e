"""Any JSON search API, from its description in the settings; and MediaWiki, whose pages take a second call."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import quote, urljoin

import httpx

from ingest.dates import first_date
from ingest.document import Unreadable
from ingest.read import read_bytes
from workstation.core.plain import one_line
from workstation.core.settings.sources import SourceSettings
from workstation.library.words import STOP_WORDS
from workstation.sources.addresses import site_of
from workstation.sources.cache import Reply
from workstation.sources.gate import BadStatus, Call, Gate, Permit
from workstation.sources.json_paths import as_text, json_of, pick, text_at
from workstation.sources.pages import Pages
from workstation.sources.reading import snapshots
from workstation.sources.source import Deadline, Found, Snapshot, SourceFailed

MOST_PAGES = 5
LONGEST_CURSOR = 4000
_PLACEHOLDER = re.compile(r"\{(query|limit|page|offset|cursor)\}")
_MARKUP = re.compile(r"</(?:p|b|i|em|strong|span|div|a|li|td|mark|h\d)>|<br ?/?>", re.I)


class JsonApi:
    def __init__(self, settings: SourceSettings, gate: Gate, permit: Permit) -> None:
        self._settings, self._gate, self._permit = settings, gate, permit
        self._pages = Pages(gate, permit, private=bool(settings.private))

    def search(self, query: str, deadline: Deadline, *, private: bool) -> Found:
        private = private or bool(self._settings.private)
        if self._settings.kind == "openalex":
            # Its search reads these as wildcards and operators.
            query = " ".join(re.sub(r'[?*~|!"(),]', " ", query).split())
        elif self._settings.kind == "mediawiki":
            # Its search wants every word.
            query = " ".join(word for word in re.findall(r"\w+", query) if word.casefold() not in STOP_WORDS) or query
        try:
            results = self._results(query, deadline, private)
        except BadStatus as failure:
            if failure.status in (401, 403):
                variable = self._settings.key_env
                fix = f"check the key in {variable}" if variable else "if it wants a key, set key_env"
                raise SourceFailed(f"{failure}: {fix}") from failure
            if failure.status == 429 and self._settings.kind == "openalex":
                fix = f"its daily allowance is spent; a key in {self._settings.key_env} raises it"
                raise SourceFailed(f"{failure}: {fix}") from failure
            raise
        readers = {name: partial(self._read, result, private, at) for name, (result, at) in results.items()}
        return self._pages.gather(readers, deadline)

    def remember(self, found: Found) -> None:
        self._pages.remember(found)

    def _results(self, query: str, deadline: Deadline, private: bool) -> dict[str, tuple[Any, float]]:
        """The usable results by name, each with when it was fetched."""
        settings, wanted = self._settings, self._gate.settings.results_per_query
        paging = set(_PLACEHOLDER.findall(str(settings.parameters))) - {"query", "limit"}
        state: dict[str, Any] = {"query": query, "limit": wanted, "page": settings.first_page, "offset": 0}
        results: dict[str, tuple[Any, float]] = {}
        seen: set[str] = set()
        for _ in range(MOST_PAGES):
            call = self._call(_filled(settings.parameters, state), private)
            try:
                page = self._gate.fetch(call, self._permit, deadline, self._page)
            except SourceFailed:
                if results:
                    break
                raise
            if page is None:
                break
            found, cursor, fetched = page
            names = {self._name(result): result for result in found}
            results |= {name: (one, fetched) for name, one in names.items() if name not in seen and self._usable(one)}
            # A server that ignores the paging gives the same results again.
            is_last = names.keys() <= seen or not paging or (bool(settings.next) and not cursor)
            if is_last or len(results) >= wanted:
                break
            seen.update(names)
            state |= {"page": state["page"] + 1, "offset": state["offset"] + len(found), "cursor": cursor}
        return dict(list(results.items())[:wanted])

    def _call(self, parameters: dict[str, Any], private: bool) -> Call:
        if self._settings.method == "POST":
            return Call(self._settings.url, json.dumps(parameters), private=private)
        return Call(str(httpx.URL(self._settings.url).copy_merge_params(parameters)), private=private)

    def _answer(self, reply: Reply) -> Any:
        answer = json_of(reply)
        if self._settings.error and (error := pick(answer, self._settings.error)):
            raise SourceFailed(f"reported an error ({one_line(str(error), 150)})")
        return answer

    def _page(self, reply: Reply) -> tuple[list[Any], Any, float] | None:
        answer, settings = self._answer(reply), self._settings
        results = pick(answer, settings.results)
        if not isinstance(results, list):
            raise SourceFailed(f"has no list at “{settings.results}” in its reply: check its description")
        cursor = pick(answer, settings.next) if settings.next else None
        cursor = as_text(cursor)[:LONGEST_CURSOR] if isinstance(cursor, str) else cursor
        return (results, cursor if isinstance(cursor, str | int) else None, reply.fetched) if results else None

    def _field(self, result: Any, name: str) -> str:
        return text_at(result, self._settings.fields.get(name, ""))

    def _url(self, result: Any) -> str | None:
        """A citation's link is shown to the user, so it too must be a web address."""
        try:
            url = urljoin(self._settings.url, given) if (given := one_line(self._field(result, "url"))) else ""
        except ValueError:
            return None
        return url if url.startswith(("http://", "https://")) else None

    def _name(self, result: Any) -> str:
        return self._url(result) or f"{self._field(result, 'title')} ({one_line(self._field(result, 'text'), 200)})"

    def _usable(self, result: Any) -> bool:
        return bool(self._field(result, "text") if "text" in self._settings.fields else self._url(result))

    def _read(self, result: Any, private: bool, fetched: float, deadline: Deadline) -> list[Snapshot]:
        if "text" not in self._settings.fields:
            return self._pages.fetch(str(self._url(result)), deadline, private=private)
        return self._snapshots(result, self._field(result, "text"), private, fetched)

    def _snapshots(self, result: Any, text: str, private: bool, fetched: float) -> list[Snapshot]:
        media_type = "text/html" if _MARKUP.search(text) else "text/plain"
        try:
            document = read_bytes(text.encode(), "result", media_type=f"{media_type}; charset=utf-8")[0]
        except Unreadable as error:
            raise SourceFailed(str(error)) from error
        day, url = _day(self._field(result, "date")), self._url(result)
        title = one_line(re.sub(r"</?\w+[^<>]*>", "", self._field(result, "title")), 300)
        meta = replace(
            document.meta,
            title=title or one_line(document.text, 60),
            authors=tuple(_authors(pick(result, self._settings.fields.get("authors") or "?"))),
            date=day,
            date_source="metadata" if day else None,
            doi=self._field(result, "doi").rpartition("doi.org/")[2] or None,
        )
        # Each paper is an origin of its own, though all of them have their address at doi.org.
        is_paper = meta.doi or "academic" in self._settings.good_for
        site = "" if is_paper else site_of(url or self._settings.url)
        place = url or f"{self._settings.url}#{quote(meta.title)}"
        return snapshots([replace(document, meta=meta)], text.encode(), fetched, url=place, site=site, private=private)


class MediaWiki(JsonApi):
    """`url` is the wiki's api.php. Pages come through it too, so that one key serves and no skin is read."""

    def _title(self, result: Any) -> str:
        return one_line(self._field(result, "title"), 300)

    def _url(self, result: Any) -> str | None:
        title = self._title(result).replace(" ", "_")
        return urljoin(self._settings.url, f"index.php?title={quote(title, safe=':/')}") if title else None

    def _read(self, result: Any, private: bool, fetched: float, deadline: Deadline) -> list[Snapshot]:
        def read(reply: Reply) -> list[Snapshot]:
            # Before format version 2 the text is under "*".
            html = pick(self._answer(reply), "parse.text.*|parse.text")
            return self._snapshots(result, f"<div>{as_text(html)}</div>", private, reply.fetched)

        parameters = {"action": "parse", "page": self._title(result), "prop": "text", "format": "json"}
        url = httpx.URL(self._settings.url).copy_merge_params({**parameters, "formatversion": 2, "redirects": 1})
        return self._gate.fetch(Call(str(url), private=private), self._permit, deadline, read)


def _filled(template: Any, state: dict[str, Any]) -> Any:
    """A value that is one placeholder keeps that one's type. A cursor that there is not yet is left out."""
    if isinstance(template, dict):
        return {name: value for name, one in template.items() if (value := _filled(one, state)) is not None}
    if isinstance(template, list):
        return [_filled(one, state) for one in template]
    if not isinstance(template, str):
        return template if isinstance(template, int | float) else str(template)
    if whole := _PLACEHOLDER.fullmatch(template):
        return state.get(whole[1])
    return _PLACEHOLDER.sub(lambda name: str(state.get(name[1], "")), template)


def _authors(value: Any) -> Iterator[str]:
    for one in value if isinstance(value, list) else [value]:
        if isinstance(one, str) and (name := one_line(as_text(one), 100)):
            yield name


def _day(written: str) -> str | None:
    if iso := re.fullmatch(r"(\d{4}(?:-\d\d){0,2})(?:[T ]\d\d:.*)?", written, re.ASCII):
        return iso[1] if len(iso[1]) == 4 or first_date(iso[1]) == iso[1] else None
    if re.fullmatch(r"\d{10}(?:\d{3})?", written, re.ASCII) and int(written[:10]) <= time.time():
        return datetime.fromtimestamp(int(written[:10]), UTC).date().isoformat()
    return first_date(written)
