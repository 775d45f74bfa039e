"""The `Workstation` object: all that a front end or a script needs."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypedDict, Unpack, get_args

from workstation.api.library import NO_FILTERS, Libraries
from workstation.api.models import Models
from workstation.api.request import Request
from workstation.api.runs import Runs
from workstation.api.sources import Sources
from workstation.core.documents import Filters, Hit
from workstation.core.errors import UsageError
from workstation.core.plain import one_line
from workstation.core.progress import OnProgress, ignore_progress
from workstation.core.settings.load import find_home, load_settings
from workstation.core.settings.research import FEWEST_WORDS, MOST_WORDS, Depth, Rigour
from workstation.sources.choice import is_url
from workstation.store.runs import RunStore

if TYPE_CHECKING:
    from workstation.api.checking import Check, Checker
    from workstation.api.documents import Listed
    from workstation.api.running import Runner
    from workstation.library.sync import Changes
    from workstation.runs.events import Event
    from workstation.runs.result import Run
    from workstation.runs.steering import Steering

# The encoders read about 100 words of a question. This leaves room for definitions and instructions.
LONGEST_QUESTION = 2000
MOST_COLUMNS, LONGEST_TITLE = 50, 200


class Options(TypedDict, total=False):
    """The options of a run. What is left out comes from the settings."""

    within: str | Path | None
    """Use only this file or folder."""
    filters: Filters
    depth: Depth | None
    rigour: Rigour | None
    seconds: float | None
    words: int | None
    """About how long the report of a survey, summary, history or comparison is to be."""
    after: str | None
    """A stored run that this question follows up."""
    web: bool
    """Also search the outside sources, in this run only."""
    sources: Sequence[str]
    """Also use these sources of `config.toml`."""
    documents: Sequence[str | Path]
    """Also read these files and URLs, in this run only."""
    store: bool
    """False keeps the run out of the history, so that it cannot be shown, resumed or followed up."""
    steering: Steering | None
    on_progress: OnProgress
    """Told of any indexing that has to come first."""


class TableOptions(TypedDict, total=False):
    within: str | Path | None
    filters: Filters
    after: str | None
    """A stored table. Its columns come first, and its cells are not asked again unless their file has changed."""
    steering: Steering | None
    on_progress: OnProgress


class Workstation:
    """Cheap to make: libraries and models open on first use. Close it, or use it in a `with` block.

    The arguments beat the environment, which beats `config.toml` in the home.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        library: str | None = None,
        profile: str | None = None,
        model: str | None = None,
        llm: bool | None = None,
        server: str | None = None,
    ) -> None:
        self.home = find_home(home)
        flags = {"library.name": library, "models.profile": profile, "models.model": model, "models.llm": llm}
        self.settings = load_settings(self.home, flags | {"models.server": server})
        self._store = RunStore(self.home / "runs.sqlite3")
        self.runs = Runs(self._store)
        self.sources = Sources(self.settings, self._store)
        self.models = Models(self.settings, self.home)
        self.library = Libraries(self.settings, self.home, self.models, self.runs)

    def add(self, *paths: str | Path, vectors: bool = True, on_progress: OnProgress = ignore_progress) -> Changes:
        """Indexes files and folders, or brings them up to date."""
        return self.library.add(paths, vectors=vectors, on_progress=on_progress)

    def search(
        self, query: str, *, within: str | Path | None = None, filters: Filters = NO_FILTERS, limit: int = 10
    ) -> list[Hit]:
        """One hybrid search, reranked."""
        return self.library.search(query, within=Path(within) if within else None, filters=filters, limit=limit)

    def research(self, question: str, **options: Unpack[Options]) -> Run:
        """A whole run. `stream` takes the same options."""
        return _finished(self.stream(question, **options))

    def stream(self, question: str, **options: Unpack[Options]) -> Generator[Event, None, None]:
        """A run as it happens. The last event is `Finished`."""
        from workstation.runs.steering import Steering

        # A misspelt `within` would otherwise search the whole library without a word.
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"A run has no option {min(unknown)!r}. There are: {', '.join(Options.__annotations__)}.")
        within, after = options.get("within"), options.get("after")
        request = Request(
            checked_question(question, options),
            self.library.name,
            str(Path(within).expanduser().absolute()) if within else None,
            options.get("filters", NO_FILTERS),
            options.get("depth"),
            options.get("rigour"),
            options.get("seconds"),
            web=options.get("web", False),
            sources=tuple(options.get("sources", ())),
            documents=tuple(
                one if is_url(one) else str(Path(one).expanduser().absolute())
                for one in map(str, options.get("documents", ()))
            ),
            words=options.get("words"),
        )
        request = self._following(request, after) if after else request
        start = self._runner.run if options.get("store", True) else self._runner.run_unstored
        return start(request, options.get("steering") or Steering(), options.get("on_progress", ignore_progress))

    def table(self, columns: Sequence[str], **options: Unpack[TableOptions]) -> Run:
        """Asks each question of each document. The result is a run with a `table`."""
        return _finished(self.stream_table(columns, **options))

    def stream_table(self, columns: Sequence[str], **options: Unpack[TableOptions]) -> Generator[Event, None, None]:
        """A table as it fills: `TablePlanned`, a `RowDone` for each row, and `Finished`."""
        from workstation.runs.steering import Steering

        if unknown := options.keys() - TableOptions.__annotations__.keys():
            raise TypeError(
                f"A table has no option {min(unknown)!r}. There are: {', '.join(TableOptions.__annotations__)}."
            )
        within, after = options.get("within"), options.get("after")
        asked = [checked_question(one, {}) for one in ([columns] if isinstance(columns, str) else columns)]
        asked = list(dict.fromkeys((*(self.runs.request(after).columns if after else ()), *asked)))
        if not 0 < len(asked) <= MOST_COLUMNS:
            fix = 'Give each as a question, such as: --column "When does it end?"'
            raise UsageError(f"A table needs from 1 to {MOST_COLUMNS} columns, and has {len(asked)}.", fix)
        place = str(Path(within).expanduser().absolute()) if within else None
        title = one_line(f"Table: {' | '.join(asked)}", LONGEST_TITLE)
        request = Request(title, self.library.name, place, options.get("filters", NO_FILTERS), columns=tuple(asked))
        request = self._following(request, after) if after else request
        return self._runner.run(
            request, options.get("steering") or Steering(), options.get("on_progress", ignore_progress)
        )

    def documents(
        self,
        words: str = "",
        *,
        within: str | Path | None = None,
        filters: Filters = NO_FILTERS,
        successors: bool = True,
        on_progress: OnProgress = ignore_progress,
    ) -> list[Listed]:
        """Those whose title, path, authors, date or kind has all of `words`. The `successors` are the slow part."""
        from workstation.api.documents import listing

        view = self.library.view(
            within=Path(within) if within else None, filters=filters, on_progress=on_progress, vectors=False
        )
        return listing(view, words, successors=successors)

    def resume(
        self,
        run: str,
        *,
        depth: Depth | None = None,
        steering: Steering | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Generator[Event, None, None]:
        """Goes on with a stored run, without repeating its searches or model calls. A greater `depth` goes further."""
        from workstation.runs.steering import Steering

        summary = self.runs.summary(run)
        request = self.runs.request(summary.id)
        request = replace(request, depth=depth, seconds=None) if depth else request
        return self._runner.run(request, steering or Steering(), on_progress, summary)

    def check(
        self,
        claim: str,
        *,
        within: str | Path | None = None,
        filters: Filters = NO_FILTERS,
        on_progress: OnProgress = ignore_progress,
    ) -> Check:
        """What the sources say for and against one claim."""
        from workstation.api.checking import require_claim

        require_claim(claim)
        return self._checker(within, filters, on_progress).check(claim)

    def check_draft(
        self,
        path: str | Path,
        *,
        within: str | Path | None = None,
        filters: Filters = NO_FILTERS,
        on_progress: OnProgress = ignore_progress,
    ) -> Iterator[Check]:
        """One check for each sentence of the file that is more than an opinion or a transition."""
        from workstation.api.checking import read_draft

        # A wrong path should not cost the wait for `within` to be indexed.
        read_draft(Path(path))
        return self._checker(within, filters, on_progress).check_draft(Path(path))

    def save_findings(self, draft: str | Path, checks: Iterable[Check], path: str | Path) -> Path:
        """Writes a copy of the draft with the findings of `check_draft`: as Word comments, or as an HTML page."""
        from workstation.api.checking import open_draft
        from workstation.report.exports.saving import save_findings

        draft = Path(draft).expanduser()
        return save_findings(draft, open_draft(draft), list(checks), Path(path).expanduser().absolute())

    def export(self, run: Run | str, path: str | Path, *, thread: bool = False) -> Path:
        """Saves a run, or the stored run of that name, as md, html, docx, json or bib; a table also as xlsx or csv.

        With `thread`, the runs that it follows up come first, in the same document.
        """
        from workstation.report.exports.saving import export
        from workstation.report.thread import as_one

        loaded = self.runs.load(run) if isinstance(run, str) else run
        loaded = as_one([*self.runs.before(loaded.id), loaded]) if thread else loaded
        return export(loaded, Path(path).expanduser().absolute(), self.runs.changed_sources(loaded))

    def close(self) -> None:
        self.library.close()
        self.models.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _following(self, request: Request, after: str) -> Request:
        """The chosen documents stay chosen, unless it names others."""
        before = self.runs.request(after)
        request = replace(request, after=self.runs.summary(after).id)
        if request.within:
            return request
        filters = before.filters if request.filters == NO_FILTERS else request.filters
        return replace(request, library=before.library, within=before.within, filters=filters)

    def _checker(self, within: str | Path | None, filters: Filters, on_progress: OnProgress) -> Checker:
        from workstation.api.checking import Checker

        model, _ = self.models.language_model()
        view = self.library.view(within=Path(within) if within else None, filters=filters, on_progress=on_progress)
        return Checker(view, self.models.encoders, self.settings.evidence, lambda: model)

    @property
    def _runner(self) -> Runner:
        from workstation.api.running import Runner

        return Runner(self.settings, self.library, self.models, self._store, self.runs)


def _finished(events: Iterable[Event]) -> Run:
    from workstation.runs.events import Finished

    return next(event.run for event in events if isinstance(event, Finished))


def checked_question(question: str, options: Options) -> str:
    question = one_line(question)
    if not any(char.isalnum() for char in question):
        raise UsageError("The question is empty.", 'Ask one, such as: workstation ask "Who signed the lease?"')
    if len(question) > LONGEST_QUESTION:
        fix = "Shorten it, or test a long text with: workstation check --draft FILE"
        raise UsageError(f"The question has {len(question):,} characters, and the limit is {LONGEST_QUESTION:,}.", fix)
    for name, value, allowed in (("depth", options.get("depth"), Depth), ("rigour", options.get("rigour"), Rigour)):
        if value not in (None, *get_args(allowed)):
            raise UsageError(f'There is no {name} "{value}".', f"Choose one of: {', '.join(get_args(allowed))}.")
    if (seconds := options.get("seconds")) is not None and not 0 < seconds < float("inf"):
        raise UsageError(f"The time must be more than 0 seconds, not {seconds:g}.")
    if (words := options.get("words")) is not None and not FEWEST_WORDS <= words <= MOST_WORDS:
        raise UsageError(f"A report may have from {FEWEST_WORDS} to {MOST_WORDS:,} words, not {words:,}.")
    for location in map(str, options.get("documents", ())):
        if not is_url(location) and not Path(location).expanduser().is_file():
            raise UsageError(f"There is no file {location}.", "Give a file or a URL; for a folder, use --in.")
    return question
