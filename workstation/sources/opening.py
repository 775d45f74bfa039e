"""Makes a run's sources from their settings."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from workstation.core.errors import SettingsError
from workstation.core.settings.sources import Kind, SourceSettings
from workstation.sources.database import Database
from workstation.sources.gate import Gate, Key, Permit
from workstation.sources.json_api import JsonApi, MediaWiki
from workstation.sources.router import Route
from workstation.sources.source import Source
from workstation.sources.web import DuckDuckGo, SearXNG

_REMOTE: dict[Kind, Callable[[SourceSettings, Gate, Permit], Source]] = {
    "searxng": SearXNG,
    "duckduckgo": DuckDuckGo,
    "api": JsonApi,
    "openalex": JsonApi,
    "mediawiki": MediaWiki,
}


def open_routes(chosen: Mapping[str, SourceSettings], gate: Gate, home: Path) -> list[Route]:
    return [Route(name, settings, _open(name, settings, gate, home)) for name, settings in chosen.items()]


def _open(name: str, settings: SourceSettings, gate: Gate, home: Path) -> Source:
    if settings.kind == "sqlite":
        return Database(name, settings, home)
    # Which pages a private query finds says something about it, so a trusted source's results lead nowhere else.
    permit = Permit(name, settings.url, open_web=not settings.trusted, key=_key(settings))
    return _REMOTE[settings.kind](settings, gate, permit)


def _key(settings: SourceSettings) -> Key | None:
    """Without its key a source is still asked: many give a little for nothing, and the others say what they want."""
    if not (value := os.environ.get(settings.key_env, "").strip() if settings.key_env else ""):
        return None
    if not ((whole := settings.key_prefix + value).isascii() and whole.isprintable()):
        raise SettingsError(f"The key in {settings.key_env} holds a character that cannot be sent.", "Set it again.")
    if settings.key_header:
        return Key(value, settings.key_header, settings.key_prefix)
    if settings.key_parameter:
        return Key(value, parameter=settings.key_parameter)
    return Key(value, "Authorization", settings.key_prefix or "Bearer ")
