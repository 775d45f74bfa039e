"""Web search: SearXNG, and DuckDuckGo's plain HTML page, which needs no server and no key.

The `ddgs` package is not used, so that every request passes the one gate, with its address checks, limits and log.
"""

import re
from abc import ABC, abstractmethod
from functools import partial
from urllib.parse import parse_qs, urlencode

import httpx

from workstation.core.plain import one_line
from workstation.core.settings.sources import SourceSettings
from workstation.sources.cache import Reply
from workstation.sources.gate import BadStatus, Call, Gate, Permit
from workstation.sources.json_paths import json_of, pick
from workstation.sources.pages import Pages
from workstation.sources.source import Deadline, Found, SourceFailed

MOST_PAGES = 3
# To an engine a word that starts with one of these is a command, and "!!" sends the query on to another site.
_COMMAND = re.compile(r"(?<!\S)[!:<\\]+")


class _Engine(ABC):
    def __init__(self, settings: SourceSettings, gate: Gate, permit: Permit) -> None:
        self._settings, self._gate, self._permit = settings, gate, permit
        self._pages = Pages(gate, permit, private=bool(settings.private))

    def search(self, query: str, deadline: Deadline, *, private: bool) -> Found:
        private = private or bool(self._settings.private)
        urls = self._results(_COMMAND.sub("", query), deadline, private)[: self._gate.settings.results_per_query]
        readers = {url: partial(self._pages.fetch, url, private=private) for url in urls}
        return self._pages.gather(readers, deadline)

    def remember(self, found: Found) -> None:
        self._pages.remember(found)

    @abstractmethod
    def _results(self, query: str, deadline: Deadline, private: bool) -> list[str]: ...


class SearXNG(_Engine):
    def _results(self, query: str, deadline: Deadline, private: bool) -> list[str]:
        base = httpx.URL(self._settings.url)
        url = base.copy_with(path=base.path.rstrip("/").removesuffix("/search") + "/search")
        urls: dict[str, None] = {}
        for page in range(1, MOST_PAGES + 1):
            parameters = {**self._settings.parameters, "q": query, "format": "json", "pageno": page}
            call = Call(str(url.copy_merge_params(parameters)), private=private)
            try:
                found = self._gate.fetch(call, self._permit, deadline, _searxng_urls)
            except SourceFailed as failure:
                if urls:
                    break
                if isinstance(failure, BadStatus) and failure.status == 403:
                    raise SourceFailed(f"{failure}: add json to search.formats in its settings.yml") from failure
                raise
            urls |= dict.fromkeys(found)
            # No total is given. A full page has about ten results, so a short one is the last.
            if len(found) < 10 or len(urls) >= self._gate.settings.results_per_query:
                break
        return list(urls)


class DuckDuckGo(_Engine):
    def _results(self, query: str, deadline: Deadline, private: bool) -> list[str]:
        form = urlencode({**self._settings.parameters, "q": query})
        call = Call(self._settings.url, form, "application/x-www-form-urlencoded", private=private)
        try:
            return self._gate.fetch(call, self._permit, deadline, _duckduckgo_urls)
        except BadStatus as failure:
            if failure.status in (202, 403, 429):
                raise SourceFailed("is turning programs away for now: try later, or set up SearXNG") from failure
            raise


def _searxng_urls(reply: Reply) -> list[str]:
    answer = json_of(reply)
    if not isinstance(results := pick(answer, "results"), list):
        raise SourceFailed("did not answer as SearXNG does")
    urls = [url for result in results if isinstance(url := pick(result, "url"), str)]
    if not urls and isinstance(down := pick(answer, "unresponsive_engines"), list) and down:
        named = (": ".join(map(str, one)) if isinstance(one, list) else str(one) for one in down)
        raise SourceFailed(f"found nothing, as its engines failed ({one_line('; '.join(named), 120)})")
    return urls


def _duckduckgo_urls(reply: Reply) -> list[str]:
    import lxml.html

    page = lxml.html.fromstring(reply.body + b"<p>")
    adverts = {link for advert in page.find_class("result--ad") for link in advert.iter("a")}
    links = [link.get("href", "") for link in page.find_class("result__a") if link not in adverts]
    if not links and not adverts and not page.find_class("no-results"):
        raise SourceFailed("answered with a page that holds no results, perhaps a test for robots")
    return list(dict.fromkeys(map(_unwrapped, links)))


def _unwrapped(link: str) -> str:
    """Some links go by way of the engine's own click counter."""
    return parse_qs(link.partition("?")[2]).get("uddg", [link])[0] if "duckduckgo.com/l/?" in link[:30] else link
