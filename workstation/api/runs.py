"""Stored runs."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from workstation.api.request import Request
from workstation.core.errors import WorkstationError
from workstation.library.plan import file_hash
from workstation.store.runs import RunStore, RunSummary

if TYPE_CHECKING:
    from workstation.runs.events import Event
    from workstation.runs.result import Run


class Runs:
    """A run is named by its id, by a part of the id that no other has, or as `last`."""

    def __init__(self, store: RunStore) -> None:
        self._store = store

    def find(
        self, text: str = "", *, limit: int = 50, library: str | None = None, within: str | Path | None = None
    ) -> list[RunSummary]:
        """The newest first: those whose question or report holds `text`, and that were asked of this place."""
        place = ("within", str(within)) if within else ("library", library) if library else None
        return self._store.summaries(text, limit, place)

    def summary(self, name: str) -> RunSummary:
        return self._store.find(name)

    def load(self, name: str) -> Run:
        from workstation.runs.journal import from_json
        from workstation.runs.result import Run

        run_id = self._store.find(name).id
        stored = self._store.result(run_id)
        if stored is None:
            raise WorkstationError(f"Run {run_id} did not finish.", f"Finish it with: workstation resume {run_id}")
        return from_json(Run, stored)

    def request(self, name: str) -> Request:
        from workstation.runs.journal import from_json

        return from_json(Request, self._store.request(self._store.find(name).id))

    def before(self, name: str) -> list[Run]:
        """The runs that it follows up, the earliest first, as far as they are still stored. A table follows none."""
        runs: list[Run] = []
        while not (request := self.request(name)).columns and request.after and self._store.result(request.after):
            runs.insert(0, self.load(name := request.after))
        return runs

    def trace(self, name: str) -> list[Event]:
        """The run's events, up to its report."""
        from workstation.runs import events
        from workstation.runs.journal import from_json

        stored = self._store.events(self._store.find(name).id)
        return [from_json(getattr(events, kind), body) for kind, body in stored]

    def changed_sources(self, run: Run) -> dict[str, str]:
        """The cited files that are no longer as the run read them, each with what has become of it."""
        changes = {}
        # A row's version is its own, and not that of its database's file.
        cited = [one.document for one in run.sources if one.cited and one.document.meta.format != "sqlite"]
        for path, version in {(document.path, document.version) for document in cited if document.path}:
            try:
                if file_hash(path) != version:
                    changes[path] = "has changed since this run"
            except OSError:
                changes[path] = "has been moved or deleted since this run"
        return dict(sorted(changes.items()))

    def quoting(self, paths: Collection[str]) -> list[str]:
        return self._store.quoting(paths)

    def follow_renames(self, renamed: Mapping[str, str]) -> None:
        self._store.follow_renames(renamed)

    def delete(self, name: str) -> None:
        self._store.delete(self._store.find(name).id)
