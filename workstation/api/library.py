"""The libraries, as a front end sees them."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from workstation.api.filters import check_query
from workstation.core.documents import Document, Filters, Hit
from workstation.core.errors import Cancelled, UsageError, WorkstationError
from workstation.core.progress import OnProgress, ignore_progress
from workstation.library import forget, indexing, roots, status, within
from workstation.library.cache import Cache
from workstation.library.control import CHROMA_LOCK, Control, Job, try_lock
from workstation.library.library import FILE, Library
from workstation.library.paths import canonical
from workstation.library.plan import Retry
from workstation.library.scope import NO_FILTERS
from workstation.library.status import Status
from workstation.library.sync import Changes, Note, unfinished
from workstation.library.view import View
from workstation.store.database import close_to_others

if TYPE_CHECKING:
    from workstation.api.models import Models
    from workstation.core.scorers import Scorers
    from workstation.core.settings.load import Settings

__all__ = ["NO_FILTERS", "Changes", "Control", "Libraries", "Note", "Removal", "Status", "View"]

_NAME = re.compile(r"\w(?:[\w .-]{0,62}\w)?")


class StoredRuns(Protocol):
    def quoting(self, paths: Collection[str]) -> list[str]: ...

    def follow_renames(self, renamed: Mapping[str, str]) -> None: ...

    def delete(self, run_id: str) -> object: ...


@dataclass(frozen=True, slots=True)
class Removal:
    removed: int
    """Files taken out of the library."""
    cache_cleared: tuple[str, ...]
    runs: tuple[str, ...]
    """The stored runs that quote those files."""
    runs_purged: bool
    other_libraries: tuple[str, ...]
    """Those that still hold some of the files."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Libraries:
    """All the libraries in a home, one of them in use. Threads may share it, and processes the home."""

    def __init__(self, settings: Settings, home: Path, models: Models, runs: StoredRuns) -> None:
        self._settings, self._home, self._models, self._runs = settings.library, home, models, runs
        self._cache = Cache(home / "cache", settings.library)
        self._open: dict[str, Library] = {}
        self._lock = threading.RLock()
        self._cores, self._ca_file = settings.library.cores, settings.network.ca_file
        self.use(settings.library.name)

    def use(self, name: str) -> None:
        """Switches to another library, which the first `add` creates."""
        if not _NAME.fullmatch(name):
            raise UsageError(f"{name!r} cannot name a library.", "Use up to 64 letters, digits, spaces and dashes.")
        self.name = name

    def limit_cores(self, cores: int) -> None:
        """For indexing from now on, in place of the setting. 0 is all of them, up to 8."""
        self._cores = cores

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in (self._home / "libraries").glob(f"*/{FILE}"))

    def add(
        self,
        paths: Iterable[str | Path],
        *,
        vectors: bool = True,
        reread: bool = False,
        on_progress: OnProgress = ignore_progress,
        control: Control | None = None,
    ) -> Changes:
        """Follows these files and folders, and brings them up to date. Skipped files are tried again."""
        tops = [_existing(path) for path in paths]
        if not tops:
            raise UsageError("No file or folder was given.")
        library = self._library(self.name)
        roots.follow(library.writer, tops, vectors=vectors)
        job = self._job(on_progress, control)
        changes = self._index(library, tops, vectors, "everything" if reread else "skipped", job)
        if not (changes.added or changes.updated or changes.unchanged or changes.removed or changes.skipped):
            changes.notices.append(f"There are no documents in {', '.join(tops)}. Put some there, and run sync.")
        return changes

    def sync(
        self, *, vectors: bool | None = None, on_progress: OnProgress = ignore_progress, control: Control | None = None
    ) -> Changes:
        """Follows edits, renames and deletions. By default, what was added without vectors stays without."""
        return self._sync(self._filled(), vectors, self._job(on_progress, control))

    def watch(
        self, *, vectors: bool | None = None, on_progress: OnProgress = ignore_progress, control: Control | None = None
    ) -> Generator[Changes, None, None]:
        """Yields the first sync, then each later one that changed anything, until `control` is cancelled."""
        from workstation.library.watch import wakings

        library, job = self._filled(), self._job(on_progress, control)
        skipped = None
        with suppress(Cancelled), closing(wakings(library, self._home, job.control)) as due:
            for _ in due:
                changes = self._sync(library, vectors, job)
                if changes.added or changes.updated or changes.removed or changes.skipped != skipped:
                    skipped = changes.skipped
                    yield changes

    def remove(
        self,
        paths: Iterable[str | Path],
        purge_runs: bool = False,
        *,
        cache: bool = False,
        on_progress: OnProgress = ignore_progress,
    ) -> Removal:
        """Erases files and folders from the library and from the cache; with `cache`, all of the cache too."""
        library = self._library(self.name) if self.name in self.names() else None
        tops, followed = [], []
        caches = set(filter(None, self._cache.entries().values())) if cache else set()
        for path in paths:
            top = forget.known_as(library, _given(path)) if library else None
            followed += [top] if top else []
            tops.append(top := top or canonical(path))
            caches.update(holders := forget.caches_holding(self._cache, canonical(path)))
            if not (top in followed or holders or self._runs.quoting([top])):
                message = f"The library “{self.name}” and the cache hold nothing at {top}."
                raise WorkstationError(message, "See what they hold with: workstation status")
        quoted = {*tops, *(caches if cache else ())}
        for path in caches:
            for top in [path] if cache else tops:
                quoted.update(forget.files_under(self._cache.open(path), top))
            self._cache.delete(path)
        if cache:
            self._cache.clear()
        removed = forget.forget(library, followed, Job(on_progress)) if library and followed else []
        runs = self._runs.quoting(quoted.union(removed))
        for run in runs if purge_runs else ():
            self._runs.delete(run)
        others = (one.folder.name for one in self._others() if any(forget.files_under(one, top) for top in tops))
        return Removal(len(removed), tuple(sorted(caches)), tuple(runs), purge_runs, tuple(others))

    def status(self) -> Status:
        names = self.names()
        held = status.describe(self._library(self.name)) if self.name in names else {}
        location = str(self._home / "libraries" / self.name)
        return Status(self.name, tuple(names), location, status.cached(self._cache), **held)

    def search(
        self,
        query: str,
        *,
        filters: Filters = NO_FILTERS,
        within: Path | None = None,
        limit: int = 10,
        rerank: bool = True,
        keywords_only: bool = False,
        on_progress: OnProgress = ignore_progress,
    ) -> list[Hit]:
        """Scores run from 0 to 1. `keywords_only` loads no model, and allows the last word to be unfinished."""
        check_query(query)
        view = self.view(within=within, filters=filters, on_progress=on_progress, vectors=not keywords_only)
        if keywords_only:
            return view.search_keywords(query, limit=limit, prefix=True)
        return view.search_reranked(query, limit=limit) if rerank else view.search(query, limit=limit)

    def view(
        self,
        *,
        within: Path | None = None,
        filters: Filters = NO_FILTERS,
        on_progress: OnProgress = ignore_progress,
        vectors: bool = True,
    ) -> View:
        """The documents that a question may use: the library's, or those at `within`."""
        if within is None:
            library = self._filled()
            view = View(library, self._encoders, filters=filters, skipped=unfinished(library.reader))
        else:
            view = self._view_within(_existing(within), filters, self._job(on_progress), vectors)
        if view.size():
            return view
        if within is None and view.skipped:
            raise WorkstationError(f"Nothing can be searched so far: {view.skipped[0].path} {view.skipped[0].reason}.")
        if filters != NO_FILTERS:
            raise WorkstationError("No document passes the filters.", "Loosen --path, --type, --author or the dates.")
        fix = "Run `workstation status` to see what was skipped, or add more with: workstation add FOLDER"
        raise WorkstationError(f"The library “{self.name}” holds no documents.", fix)

    def text(self, document: Document) -> str | None:
        """The stored text of a document that a run cites, if a library or the cache still has that version."""
        libraries = [self._library(self.name)] if self.name in self.names() else []
        caches = (self._cache.open(path) for path in self._cache.overlapping(document.path or ""))
        for library in chain(libraries, self._others(), caches) if document.path else ():
            # An id is never given to another version, or in another library.
            if text := View(library, self._encoders).text(document.id):
                return text
        return None

    @contextmanager
    def at_rest(self, seconds: float) -> Iterator[None]:
        """Waits up to this long for a call to Chroma to end, and lets no other begin. The process may then be ended."""
        with ExitStack() as held:
            for library in [one for one in self._open.values() if not one.reader.is_read_only]:
                held.enter_context(try_lock(library.folder / CHROMA_LOCK, seconds))
            yield

    def close(self) -> None:
        with self._lock:
            self._cache.close()
            while self._open:
                self._open.popitem()[1].close()

    def _job(self, on_progress: OnProgress, control: Control | None = None) -> Job:
        return Job(on_progress, control or Control(), self._cores, self._runs.follow_renames)

    def _sync(self, library: Library, vectors: bool | None, job: Job) -> Changes:
        if vectors:
            roots.want_all_vectors(library.writer)
        tops = [root.path for root in roots.read_roots(library.writer)]
        return self._index(library, tops, vectors is not False, "nothing", job)

    def _view_within(self, path: str, filters: Filters, job: Job, vectors: bool) -> View:
        current = [self._library(self.name)] if self.name in self.names() else []
        library, changes = (
            within.from_holder(current, path, self._home, job)
            or within.from_holder(self._others(), path, self._home, job)
            or within.from_holder(self._cache.above(path), path, self._home, job)
            or within.into_cache(self._cache, path, self._home, job)
        )
        within.require_documents(library, path, changes, self._cache)
        if library.is_cache and vectors:
            within.embed_if_small(library, path, self._encoders, job)
        return View(
            library, self._encoders, within=path, filters=filters, skipped=changes.skipped, warnings=changes.warnings
        )

    def _library(self, name: str) -> Library:
        with self._lock:
            if name not in self._open:
                close_to_others(self._home)
                self._open[name] = Library(self._home / "libraries" / name, self._settings, ca_file=self._ca_file)
            return self._open[name]

    def _others(self) -> Iterator[Library]:
        for name in self.names():
            if name != self.name:
                try:
                    yield self._library(name)
                except WorkstationError:
                    # A damaged or newer library says so when it is asked for by name.
                    continue

    def _filled(self) -> Library:
        names = self.names()
        if self.name in names and roots.read_roots((library := self._library(self.name)).reader):
            return library
        others = ", ".join(name for name in names if name != self.name)
        flag = "" if self.name == "default" else f' --library "{self.name}"'
        fix = f"Fill it with: workstation add{flag} FOLDER" + (f" (other libraries: {others})" if others else "")
        raise WorkstationError(f"The library “{self.name}” is empty.", fix)

    def _encoders(self) -> Scorers:
        return self._models.encoders

    def _index(self, library: Library, tops: Sequence[str], vectors: bool, retry: Retry, job: Job) -> Changes:
        if vectors and job.cores:
            self._models.encoders.limit_threads(job.cores)
        try:
            return indexing.index(library, tops, self._home, self._encoders if vectors else None, retry, job)
        finally:
            if vectors and job.cores:
                self._models.encoders.limit_threads(None)


def _given(path: str | Path) -> str | Path:
    if not str(path):
        raise UsageError("A path is empty.", "Give a file or folder.")
    return path


def _existing(path: str | Path) -> str:
    place = canonical(_given(path))
    try:
        os.stat(place)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise WorkstationError(f"There is no file or folder {place}.", "Check the path.") from error
    except OSError as error:
        raise WorkstationError(f"Cannot open {place}: {error.strerror}.", "Check the path and its rights.") from error
    return place
