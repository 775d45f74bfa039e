"""The one gate to the network. Every request of every source is checked, paced and logged here."""

import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import TypeVar
from urllib.parse import quote, quote_plus

import httpx

from workstation.core.certificates import certificates
from workstation.core.errors import Cancelled
from workstation.core.plain import one_line
from workstation.core.settings.sources import NetworkSettings
from workstation.sources import addresses
from workstation.sources.addresses import Endpoint, endpoint, is_listed, is_own, is_public
from workstation.sources.cache import Cache, Reply
from workstation.sources.log import Exchange, Log
from workstation.sources.parallel import sleep
from workstation.sources.robots import AGENT, Robots, parse_robots
from workstation.sources.source import Deadline, SourceFailed
from workstation.sources.wire import Received, Unreachable, exchange

Value = TypeVar("Value")

RETRIES = 2
HIDDEN = "[key]"
# A shorter key is a placeholder such as "x", and blanking that would garble every reply.
SHORTEST_SECRET = 5
# A gateway's error is often over in a moment, so it gets one more try.
_PASSING = (502, 503, 504)
PASSING_SECONDS = 0.5
_REDIRECTS = (301, 302, 303, 307, 308)


class Refused(SourceFailed):
    """The gate did not let a request out."""


class BadStatus(SourceFailed):
    def __init__(self, status: int) -> None:
        super().__init__(f"answered {_status_words(status)}")
        self.status = status


@dataclass(frozen=True, slots=True)
class Key:
    value: str = field(repr=False)
    header: str = ""
    prefix: str = ""
    parameter: str = ""

    def hide(self, data: bytes) -> bytes:
        """Servers echo a request, in links to the next page and in their errors."""
        if len(self.value) < SHORTEST_SECRET:
            return data
        for form in (self.value, quote(self.value, safe=""), quote_plus(self.value), self.value.replace("/", "\\/")):
            data = data.replace(form.encode(), HIDDEN.encode())
        return data


@dataclass(frozen=True, slots=True)
class Permit:
    """Where one source's requests may go."""

    source: str
    own: str
    """The URL that the user configured or named. Its host is allowed, wherever that is, and alone gets the key."""
    open_web: bool = True
    key: Key | None = None


@dataclass(frozen=True, slots=True)
class Call:
    url: str
    body: str | None = None
    """With one, it is a POST."""
    body_type: str = "application/json"
    is_page: bool = False
    """A result, which robots.txt may forbid."""
    private: bool = False
    """Not to be cached."""


class Gate:
    """One for each run. Threads share it."""

    def __init__(self, settings: NetworkSettings, cache: Cache, log: Log) -> None:
        self.settings, self._cache, self._log = settings, cache, log
        certificates(settings.ca_file)
        self._lock = threading.Lock()
        self._last_sent: dict[Endpoint, float] = {}
        self._not_before: dict[Endpoint, float] = {}
        self._robots: dict[Endpoint, Robots | SourceFailed] = {}
        self._robots_locks: dict[Endpoint, threading.Lock] = defaultdict(threading.Lock)

    def fetch(self, call: Call, permit: Permit, deadline: Deadline, read: Callable[[Reply], Value]) -> Value:
        """What `read` makes of the reply. One that it fails on or finds empty is not cached. Raises `SourceFailed`."""
        key = permit.own, call.url, call.body
        if cached := self._cache.get(key):
            self._log(replace(_entry(call, permit), sent=False, outcome="from the cache", size=len(cached.body)))
            return read(cached)
        reply = self._follow(call, permit, deadline.within(self.settings.seconds))
        value = read(reply)
        if value and not call.private:
            self._cache.put(key, reply)
        return value

    def _follow(self, call: Call, permit: Permit, deadline: Deadline) -> Reply:
        private = False
        for _ in range(self.settings.redirects + 1):
            try:
                url = _parsed(call.url)
                call = replace(call, url=str(url))
                targets, inside = self._admit(url, permit)
                if call.is_page:
                    self._obey_robots(url, permit, deadline, call.private)
            except SourceFailed as refusal:
                self._log(replace(_entry(call, permit), sent=False, outcome=str(refusal)))
                raise
            private |= inside
            got = self._send_patiently(call, permit, targets, deadline)
            if got.status == 200:
                body = permit.key.hide(got.body) if permit.key else got.body
                storable = "no-store" not in got.headers.get("cache-control", "").lower()
                return Reply(call.url, got.headers.get("content-type", ""), body, time.time(), private, storable)
            if got.status not in _REDIRECTS or not (location := got.headers.get("location")):
                raise BadStatus(got.status)
            location = permit.key.hide(location.encode()).decode() if permit.key else location
            with suppress(httpx.InvalidURL, ValueError):
                location = str(url.join(location))
            call = replace(call, url=location, body=call.body if got.status >= 307 else None)
        raise SourceFailed(f"redirects more than {self.settings.redirects} times")

    def _admit(self, url: httpx.URL, permit: Permit) -> tuple[list[str | None], bool]:
        """The addresses to connect to (None is the proxy), and whether they are on the user's own network."""
        own, listed = is_own(str(url), str(_parsed(permit.own))), is_listed(str(url), self.settings.allow_hosts)
        if not (own or listed or permit.open_web):
            raise Refused("was refused: it is not the source's own host (see network.allow_hosts)")
        host, port = endpoint(str(url))
        try:
            found = addresses.resolve(host, port)
        except (OSError, UnicodeError):
            # Behind a proxy, often the proxy alone can look up public names.
            if self.settings.proxy and "." in host and permit.open_web and not listed:
                return [None], False
            raise SourceFailed(f"could not be reached: the name {host} is not known") from None
        public = all(map(is_public, found))
        if not (public or own or listed):
            raise Refused("was refused: it leads to a private address (see network.allow_hosts)")
        return [None] if public and self.settings.proxy else [*found], not (public or own)

    def _obey_robots(self, url: httpx.URL, permit: Permit, deadline: Deadline, private: bool) -> None:
        place = endpoint(str(url))
        with self._lock:
            lock = self._robots_locks[place]
        with lock:
            if place not in self._robots:
                call = Call(str(url.copy_with(raw_path=b"/robots.txt")), private=private)
                try:
                    self._robots[place] = self.fetch(call, permit, deadline, lambda reply: parse_robots(reply.body))
                except SourceFailed as failure:
                    # A missing file allows everything; a server that is failing allows nothing.
                    missing = isinstance(failure, BadStatus) and failure.status < 500 and failure.status != 429
                    self._robots[place] = Robots() if missing else failure
        robots = self._robots[place]
        if isinstance(robots, SourceFailed):
            raise Refused(f"was left alone: its site's robots.txt {robots}")
        if not robots.allows(url.raw_path.decode()):
            raise Refused("is closed to programs by its site's robots.txt")

    def _send_patiently(self, call: Call, permit: Permit, targets: list[str | None], deadline: Deadline) -> Received:
        place = endpoint(call.url)
        for attempt in range(RETRIES + 1):
            self._wait_for_turn(place, deadline)
            got = self._send(call, permit, targets, deadline)
            wait = _retry_after(got.headers.get("retry-after", "")) if got.status in (429, 503) else None
            if wait is None and got.status in _PASSING and not attempt:
                wait = PASSING_SECONDS
            if wait is None:
                break
            with self._lock:
                self._not_before[place] = max(self._not_before.get(place, 0.0), time.monotonic() + wait)
        return got

    def _wait_for_turn(self, place: Endpoint, deadline: Deadline) -> None:
        while True:
            deadline.check()
            with self._lock:
                robots, now = self._robots.get(place), time.monotonic()
                interval = max(self.settings.host_interval, robots.delay if isinstance(robots, Robots) else 0)
                wait = max(self._last_sent.get(place, -interval) + interval, self._not_before.get(place, 0.0)) - now
                if wait <= 0:
                    self._last_sent[place] = now
                    return
            if wait >= deadline.left:
                raise SourceFailed(f"asks for a pause of {wait:.0f} seconds, and there was no time for it")
            sleep(wait, deadline)

    def _send(self, call: Call, permit: Permit, targets: list[str | None], deadline: Deadline) -> Received:
        entry, request = _entry(call, permit), self._request(call, permit)
        self._log(entry)
        try:
            for target in targets[:-1]:
                with suppress(Unreachable):
                    got = exchange(request, target, self.settings, deadline)
                    break
            else:
                got = exchange(request, targets[-1], self.settings, deadline)
        except (SourceFailed, Cancelled) as failure:
            self._log(replace(entry, outcome="was stopped" if isinstance(failure, Cancelled) else str(failure)))
            raise
        self._log(replace(entry, outcome=_status_words(got.status), size=len(got.body)))
        return got

    def _request(self, call: Call, permit: Permit) -> httpx.Request:
        url, contact = httpx.URL(call.url), self.settings.contact
        headers = {
            "User-Agent": f"{AGENT}/0.1 (a person's research tool{f'; {contact}' if contact else ''})",
            "Accept": "*/*",
            "Accept-Encoding": "gzip, deflate",
            **({} if call.body is None else {"Content-Type": call.body_type}),
        }
        if (key := permit.key) and is_own(call.url, str(_parsed(permit.own))):
            if key.parameter:
                url = url.copy_set_param(key.parameter, key.value)
            else:
                headers[key.header] = key.prefix + key.value
        return httpx.Request("GET" if call.body is None else "POST", url, headers=headers, content=call.body)


def _parsed(text: str) -> httpx.URL:
    """All checks are made on this form, which is the one that is sent. It has no password and no fragment."""
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and endpoint(str(url))[0] and "%" not in url.host:
            return url.copy_with(userinfo=b"", fragment=None)
    except (httpx.InvalidURL, ValueError):
        pass
    raise Refused("was refused: it is not an http or https address")


def _entry(call: Call, permit: Permit) -> Exchange:
    now, method = datetime.now().astimezone().isoformat("T", "seconds"), "GET" if call.body is None else "POST"
    return Exchange(secrets.token_hex(8), now, permit.source, method, one_line(call.url), call.body or "")


def _status_words(status: int) -> str:
    try:
        return f"{status} {HTTPStatus(status).phrase}"
    except ValueError:
        return str(status)


def _retry_after(value: str) -> float | None:
    if value.isascii() and value.isdecimal():
        return float(value[:9])
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
