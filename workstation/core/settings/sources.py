"""The `[sources.NAME]` tables and the `[network]` section."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from workstation.core.settings.fields import BadValue, within

Kind = Literal["searxng", "duckduckgo", "api", "openalex", "mediawiki", "sqlite"]
Trait = Literal["recent", "quantitative", "academic", "internal"]

FIELDS = ("title", "url", "text", "date", "authors", "doi")


@dataclass(frozen=True)
class SourceSettings:
    kind: Kind
    url: str = ""
    path: str = ""
    """A database's file. A relative path starts at the home."""
    description: str = ""
    """What it holds. The router compares this with each query."""
    good_for: tuple[Trait, ...] = ()
    """The kinds of question for which it is asked first."""
    enabled: bool = True
    """False leaves it out unless `--source` names it."""
    trusted: bool = False
    """It may be sent words from private documents, is used without `--web`, and is always `private`."""
    private: bool | None = None
    """What it returns must not shape a query to another source. The default is true for `api` and `mediawiki`."""
    max_queries: int | None = within(None, 1)
    """In one run."""

    key_env: str = ""
    """The environment variable that holds its key."""
    key_header: str = ""
    """The header for the key, after `key_prefix`. The default is `Authorization: Bearer`."""
    key_prefix: str = ""
    key_parameter: str = ""
    """Sends the key as this parameter, and in no header."""

    method: Literal["GET", "POST"] = "GET"
    """POST sends the parameters as JSON."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """`{query}`, `{limit}`, `{page}`, `{offset}` and `{cursor}` are filled in."""
    first_page: int = within(1, 0)
    results: str = ""
    """Where the list is in a reply, such as `data.items`. Empty means the reply itself."""
    next: str = ""
    """Where a reply has the value for the next page's `{cursor}`."""
    error: str = ""
    """Where a reply with status 200 reports a failure."""
    fields: dict[str, str] = field(default_factory=dict)
    """Where a result has each of `FIELDS`. Without `text`, the page at `url` is fetched."""

    tables: tuple[str, ...] = ()
    """The tables and views that may be read. Empty means all."""
    max_rows: int = within(20, 1, 10_000)
    """The rows that one query may return. A total still covers every row."""
    seconds: float = within(10.0, 0.01)
    """For one query to a database."""


@dataclass(frozen=True)
class NetworkSettings:
    allow_hosts: tuple[str, ...] = ()
    """Hosts on your own network that results and redirects may lead to: `host` (ports 80 and 443) or `host:port`."""
    results_per_query: int = within(5, 1, 100)
    """The pages or records that are read for a query."""
    seconds: float = within(20.0, 0.1)
    """For one page or reply, with its redirects and retries."""
    megabytes: float = within(25.0, 0.001)
    """For one reply."""
    unpacked_megabytes: float = within(50.0, 0.001)
    redirects: int = within(5, 0, 20)
    host_interval: float = within(0.5, 0)
    """The least seconds between two requests to one host."""
    cache_hours: float = within(24.0, 0)
    """0 turns the cache off."""
    approvals: int = within(2, 0)
    """How often one run may ask whether a query with private words may leave."""
    proxy: str = ""
    """An HTTP proxy for the open web. Proxy variables in the environment are ignored."""
    ca_file: str = ""
    """A PEM file of certificates to trust besides the usual ones, such as an intranet's. Also for a Chroma server."""
    contact: str = ""
    """An address or URL for the User-Agent header, which some services ask for."""

    def __post_init__(self) -> None:
        if self.proxy and not _is_web_address(self.proxy):
            raise BadValue("network.proxy must be an address such as http://proxy.example:3128")
        if not (self.contact.isascii() and self.contact.isprintable()):
            raise BadValue("network.contact must be one line of ASCII")


def check_sources(sources: Mapping[str, SourceSettings]) -> None:
    for name, source in sources.items():
        if name == "library" or not re.fullmatch(r"\w[\w-]*", name):
            raise BadValue(f'a source cannot be called "{name}": use one word, other than "library"')
        if problem := _problem(source):
            raise BadValue(f"sources.{name}.{problem}")


def _problem(source: SourceSettings) -> str | None:
    if source.kind == "sqlite":
        return None if source.path else "path is missing"
    if not source.url and source.kind not in ("duckduckgo", "openalex"):
        return "url is missing"
    if source.url and not _is_web_address(source.url):
        return "url must be an address that starts with http:// or https://"
    if "@" in urlsplit(source.url).netloc:
        return "url must not hold a password: name a variable with key_env"
    if source.trusted and source.kind not in ("api", "mediawiki"):
        return f"trusted cannot be set for {source.kind}, which passes queries on to the internet"
    if source.key_env and not re.fullmatch(r"[A-Za-z_]\w*", source.key_env):
        return "key_env must be the name of an environment variable, not the key"
    if not re.fullmatch(r"[A-Za-z0-9_-]*", source.key_header):
        return "key_header must be a header's name, such as X-Api-Key"
    if unknown := set(source.fields) - set(FIELDS):
        return f"fields has no {min(unknown)} (there are: {', '.join(FIELDS)})"
    if source.kind == "api" and "{query}" not in str(source.parameters):
        return 'parameters must say where the query goes, such as { q = "{query}" }'
    if source.kind == "api" and not {"text", "url"} & set(source.fields):
        return 'fields must name a result\'s text or url, such as { title = "name", text = "summary" }'
    return None


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and " " not in text
    except ValueError:
        return False
