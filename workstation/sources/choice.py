"""Which sources a run uses, and where they are. Nothing here opens a file or a connection."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from workstation.core.errors import UsageError
from workstation.core.settings.sources import Kind, SourceSettings

DEFAULT_ENGINE = {"web": SourceSettings("duckduckgo")}

_WEB = {"description": "The open web: news, companies, products, places, people", "good_for": ("recent",)}
_READY: dict[Kind, dict[str, Any]] = {
    "searxng": _WEB,
    "duckduckgo": {**_WEB, "url": "https://html.duckduckgo.com/html/"},
    "openalex": {
        "url": "https://api.openalex.org/works",
        "description": "Scholarly papers: studies, experiments and reviews in science, medicine and the humanities",
        "good_for": ("academic",),
        "key_env": "OPENALEX_API_KEY",
        "key_parameter": "api_key",
        "parameters": {
            "search": "{query}",
            "per-page": "{limit}",
            "page": "{page}",
            "select": "id,doi,display_name,publication_date,authorships,abstract_inverted_index",
        },
        "results": "results",
        "error": "error",
        "fields": {
            "title": "display_name",
            "url": "doi|id",
            "text": "abstract_inverted_index",
            "date": "publication_date",
            "authors": "authorships.author.display_name",
            "doi": "doi",
        },
    },
    "mediawiki": {
        "description": "The organisation's own wiki: its procedures, teams, systems and projects",
        "good_for": ("internal",),
        "private": True,
        "parameters": {
            "action": "query",
            "list": "search",
            "srsearch": "{query}",
            "srwhat": "text",
            "srlimit": "{limit}",
            "sroffset": "{cursor}",
            "format": "json",
        },
        "results": "query.search",
        "next": "continue.sroffset",
        "error": "error.info",
        "fields": {"title": "title", "date": "timestamp"},
    },
    "api": {"private": True},
    "sqlite": {"good_for": ("quantitative", "internal"), "trusted": True},
}


def completed(source: SourceSettings) -> SourceSettings:
    """The source, with its kind's ready description wherever its own table is silent."""
    blank, ready = SourceSettings(source.kind), _READY[source.kind]
    changes: dict[str, Any] = {
        field.name: {**ready[field.name], **own} if isinstance(own, dict) else ready[field.name]
        for field in fields(source)
        if field.name in ready
        and (isinstance(own := getattr(source, field.name), dict) or own == getattr(blank, field.name))
    }
    source = replace(source, **changes)
    # Whatever answers a private query says something about that query.
    return replace(source, private=source.trusted or bool(source.private))


def available(configured: Mapping[str, SourceSettings]) -> dict[str, SourceSettings]:
    """The configured sources; and the default engine, if none of them is an outside one."""
    sources = {name: completed(source) for name, source in configured.items()}
    if all(source.trusted for source in sources.values()):
        for name, source in DEFAULT_ENGINE.items():
            sources[source.kind if name in sources else name] = completed(source)
    return sources


def choose(
    configured: Mapping[str, SourceSettings], *, web: bool, names: Sequence[str] = (), narrowed: bool = False
) -> dict[str, SourceSettings]:
    """`narrowed` says that the user limited the run to some documents, which leaves out the standing sources."""
    sources = available(configured)
    for name in names:
        if name not in configured:
            known = f"There are: {', '.join(configured)}." if configured else "Describe one in config.toml."
            raise UsageError(f'There is no source "{name}".', known)
    chosen = {
        name: source
        for name, source in sources.items()
        if name in names or (source.enabled and (not narrowed if source.trusted else web))
    }
    if web and all(source.trusted for source in chosen.values()):
        raise UsageError("Every outside source is disabled.", "Enable one in config.toml, or name it with --source.")
    return chosen


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))
