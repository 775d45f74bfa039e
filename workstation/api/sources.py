"""The sources beyond the library, as a front end sees them. Nothing here opens a connection."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workstation.core.settings.load import Settings
from workstation.core.settings.sources import SourceSettings
from workstation.sources.addresses import host_of
from workstation.sources.choice import available, choose, is_url
from workstation.sources.log import Exchange
from workstation.store.runs import RunStore

if TYPE_CHECKING:
    from workstation.sources.source import Snapshot

RESULT_PAGES = "the public pages that its results lead to"


@dataclass(frozen=True, slots=True)
class Destination:
    source: str
    host: str
    trusted: bool = False
    """Whether it is sent words from private documents without asking."""
    when: str = ""


class Sources:
    def __init__(self, settings: Settings, store: RunStore) -> None:
        self._settings = settings
        self._store = store

    def destinations(
        self, *, web: bool = False, sources: Sequence[str] = (), documents: Sequence[str] = (), narrowed: bool = False
    ) -> tuple[Destination, ...]:
        """Where a run with these options may send requests. `narrowed` is for one with `within` or filters."""
        chosen = choose(self._settings.sources, web=web, names=sources, narrowed=narrowed)
        named = (Destination("document", host_of(one), when="with --doc") for one in documents if is_url(one))
        return (*_destinations(chosen, self._settings), *named)

    def requests(self, run: str) -> list[Exchange]:
        """Every request of a stored run, finished or not, in the order in which they were made."""
        return [Exchange(**json.loads(body)) for body in self._store.requests(self._store.find(run).id)]

    def snapshot(self, run: str, document_id: str) -> Snapshot | None:
        """A page, a row or a named file as that run read it. None for a document of the library."""
        from workstation.research.outside.memory import recall_snapshot
        from workstation.runs.journal import Journal

        return recall_snapshot(Journal(self._store.journal(self._store.find(run).id)), document_id)


def possible_destinations(settings: Settings) -> tuple[Destination, ...]:
    """Every host that the sources could contact under these settings, but for a URL given with `--doc`."""
    return tuple(_destinations(available(settings.sources), settings))


def _destinations(sources: Mapping[str, SourceSettings], settings: Settings) -> Iterator[Destination]:
    remote = {name: source for name, source in sources.items() if source.kind != "sqlite"}
    for name, source in remote.items():
        when = f"with --source {name}" if not source.enabled else "in every run" if source.trusted else "with --web"
        yield Destination(name, host_of(source.url), source.trusted, when)
        if source.kind != "mediawiki" and "text" not in source.fields:
            for host in (*([] if source.trusted else [RESULT_PAGES]), *settings.network.allow_hosts):
                yield Destination(name, host, when=when)
    if settings.network.proxy and remote:
        yield Destination("proxy", host_of(settings.network.proxy), when="for every public address")
