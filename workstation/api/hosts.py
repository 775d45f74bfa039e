"""Every host that the present settings could contact."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from workstation.api.sources import possible_destinations
from workstation.core.settings.load import Settings
from workstation.models.ollama_host import OllamaHost
from workstation.models.profiles import is_hub_name

if TYPE_CHECKING:
    from workstation.api.models import Models

OLLAMA_LIBRARY = "registry.ollama.ai"


@dataclass(frozen=True, slots=True)
class Host:
    name: str
    is_local: bool
    """On this machine."""
    purpose: str
    """When it is contacted, and what it is sent."""


def list_hosts(models: Models, settings: Settings) -> Iterator[Host]:
    if models.settings.llm:
        server = "the model server" if models.chosen().server else "Ollama"
        yield Host(models.host.address, models.host.is_loopback, f"{server}, in every run: questions and passages")
    if url := settings.library.chroma_url:
        yield _host(url, "the Chroma server, in indexing and search: vectors, and no text")
    for one in possible_destinations(settings):
        sent = "questions, and words from your documents" if one.trusted else "nothing private unless you approve it"
        yield Host(one.host, _is_local(one.host), f"the source {one.source}, {one.when}: {sent}")
    yield from _downloads(models)


def _downloads(models: Models) -> Iterator[Host]:
    spec = models.chosen() if models.settings.llm else None
    sources = [encoder.source for encoder in models.profile.encoders.values()] + [(spec and spec.source) or ""]
    only = "only in `setup` and `bundle`, for a model that is missing"
    if any(map(is_hub_name, sources)):
        hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        yield _host(hub, f"{only}; it redirects to its own file servers")
    if spec and spec.source is None and not spec.server:
        first, *rest = spec.name.split("/")
        library = first if rest and "." in first else OLLAMA_LIBRARY
        yield _host(library, f"{only}; by Ollama, and on to its file servers")


def _host(url: str, purpose: str) -> Host:
    """The address alone: a URL may hold a password or a key."""
    address = urlsplit(url if "//" in url else f"//{url}").netloc.rpartition("@")[2]
    return Host(address, _is_local(address), purpose)


def _is_local(address: str) -> bool:
    return OllamaHost(urlsplit(f"//{address}").hostname or "").is_loopback
