"""Joins the loop and the report under one budget, and stores the run as it goes."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from workstation.api.library import Libraries
from workstation.api.models import Models
from workstation.api.request import Request
from workstation.api.runs import Runs
from workstation.api.sources import Sources
from workstation.core.claims import Evidence
from workstation.core.documents import Filters
from workstation.core.errors import Cancelled, WorkstationError
from workstation.core.progress import OnProgress
from workstation.core.scorers import LanguageModel, Scorers
from workstation.core.settings.library import LibrarySettings
from workstation.core.settings.load import Settings
from workstation.core.settings.sources import SourceSettings
from workstation.core.wording import count
from workstation.library.view import View
from workstation.report.compose import compose
from workstation.report.table import compose_table
from workstation.research.bench import Workbench
from workstation.research.collection.rows import fill
from workstation.research.conversation import stand_alone
from workstation.research.loop import research
from workstation.roles.built_in.revisions import revision_of
from workstation.runs.budget import Usage
from workstation.runs.events import Event, Finished, Notice, SectionWritten, Started
from workstation.runs.journal import Journal, to_json
from workstation.runs.metrics import Metrics, targets_for
from workstation.runs.result import Run
from workstation.runs.steering import Steering
from workstation.sources.choice import choose
from workstation.sources.held import Held
from workstation.store.runs import RunStore, RunSummary
from workstation.text.language import language_of

NAMED_FILES = 3


class Runner:
    def __init__(self, settings: Settings, library: Libraries, models: Models, store: RunStore, history: Runs) -> None:
        self._settings = settings
        self._library = library
        self._models = models
        self._store = store
        self._history = history

    def run_unstored(
        self, request: Request, steering: Steering, on_progress: OnProgress
    ) -> Generator[Event, None, None]:
        with closing(RunStore(self._store.path, in_memory=True)) as store:
            runner = Runner(self._settings, self._library, self._models, store, self._history)
            yield from runner.run(request, steering, on_progress)

    def run(
        self, request: Request, steering: Steering, on_progress: OnProgress, resumed: RunSummary | None = None
    ) -> Generator[Event, None, None]:
        if not self._store.can_keep and not resumed:
            yield Notice(f"This run is not stored, as {self._store.path.parent} cannot be written to.")
            yield from self.run_unstored(request, steering, on_progress)
            return
        after = None if request.columns else request.after
        thread = [*self._history.before(after), self._history.load(after)] if after else []
        earlier = thread[-1] if thread else None
        narrowed = bool(request.within) or request.filters != Filters()
        narrowed = narrowed or bool(request.columns)
        chosen = choose(self._settings.sources, web=request.web, names=request.sources, narrowed=narrowed)
        destinations = Sources(self._settings, self._store).destinations(
            web=request.web, sources=request.sources, documents=request.documents, narrowed=narrowed
        )
        encoders = self._models.encoders
        model, why_none = self._models.language_model()
        self._library.use(request.library)
        view = self._view(request, on_progress, optional=bool(chosen or request.documents) and not narrowed)
        encoders.warm("embedder", "reranker", "reader")
        if encoders.can_generate and not model:
            encoders.warm("generator")
        stored = to_json(Request, request)
        summary = resumed or self._store.create(request.question, stored)
        if resumed:
            self._store.restart(summary.id, stored)
        revision = revision_of(request.question, earlier, encoders) if earlier and not earlier.table else None
        request = replace(request, words=request.words or revision.words) if revision else request
        quoted = [one for claim in earlier.claims for one in claim.evidence] if earlier else []
        bench = Workbench(
            view or Held(encoders),
            encoders,
            _with_options(self._settings, request),
            model,
            Journal(self._store.journal(summary.id), partial(self._store.remember, summary.id)),
            steering,
            date.fromisoformat(summary.started[:10]),
            earlier=[one.passage for one in quoted if view and _is_current(view, one)],
            revision=revision,
        )
        question = revision.question if revision else stand_alone(bench, request.question, thread)
        lacking = why_none, self._models.what_setup_adds(), _language_notice(question, encoders, model)
        for text in filter(None, (*lacking, *(_what_the_view_lacks(view) if view else ()))):
            bench.outbox.notice(text)
        if view is None and request.library != LibrarySettings.name:
            bench.outbox.notice(f"The library “{request.library}” is empty.")
        blank = Run(
            summary.id,
            question,
            "not_found",
            None,
            "",
            (),
            "user",
            Metrics(),
            (),
            (),
            (),
            (),
            Usage(),
            summary.started,
            model.name if model else None,
            asked=request.question if question != request.question else "",
        )
        hosts = tuple(dict.fromkeys(one.host for one in destinations))
        if view and request.columns:
            known = Journal(self._store.journal(request.after) if request.after else None)
            events = _table_events(bench, blank, request.columns, view, known)
        elif chosen or request.documents:
            events = self._events_with_sources(bench, blank, hosts, request, chosen)
        else:
            events = _events(bench, blank)
        for event in events:
            if isinstance(event, Finished):
                run = event.run
                paths = {source.document.location for source in run.sources}
                paths |= {row.document.location for row in run.table.rows} if run.table else set()
                self._store.finish(run.id, run.question, run.status, run.answer, run.report, to_json(Run, run), paths)
            elif not isinstance(event, SectionWritten):
                body = to_json(type(event), event)
                self._store.add_event(summary.id, type(event).__name__, body, bench.budget.seconds)
            yield event
            if steering.abandoned and not isinstance(event, Finished):
                raise Cancelled(
                    f"Run {summary.id} was left unfinished.", f"Go on with: workstation resume {summary.id}"
                )

    def _view(self, request: Request, on_progress: OnProgress, *, optional: bool) -> View | None:
        """A run that has other sources can do without a library, but not with a damaged one."""
        within = Path(request.within) if request.within else None
        try:
            return self._library.view(within=within, filters=request.filters, on_progress=on_progress)
        except WorkstationError as error:
            if optional and type(error) is WorkstationError:
                return None
            raise

    def _events_with_sources(
        self,
        bench: Workbench,
        blank: Run,
        hosts: tuple[str, ...],
        request: Request,
        chosen: Mapping[str, SourceSettings],
    ) -> Iterator[Event]:
        from workstation.api.reaching import account, reaching

        library_size = bench.shelf.size()
        with reaching(bench, request, chosen, bench.caller.model, self._store, blank.id) as beyond:
            yield from _opening(bench, blank, hosts)
            state, stopped = yield from research(bench, blank.question, beyond)
            places = account(bench, beyond, library_size, len(request.documents))
            bench.budget.queries += len(beyond.answers)
            run = yield from compose(bench, state, stopped, blank, places)
        yield Finished(replace(run, requests=tuple(Sources(self._settings, self._store).requests(run.id))))


def _opening(bench: Workbench, blank: Run, hosts: tuple[str, ...] = ()) -> Iterator[Event]:
    own = bench.settings.research
    yield Started(
        blank.id, blank.question, own.depth, targets_for(own), bench.budget.limits, blank.model, hosts, blank.asked
    )
    yield from bench.outbox.drain()


def _events(bench: Workbench, blank: Run) -> Iterator[Event]:
    yield from _opening(bench, blank)
    state, stopped = yield from research(bench, blank.question)
    yield Finished((yield from compose(bench, state, stopped, blank)))


def _table_events(bench: Workbench, blank: Run, columns: Sequence[str], view: View, known: Journal) -> Iterator[Event]:
    yield from _opening(bench, blank)
    rows = yield from fill(bench, columns, view.only, known)
    yield Finished(compose_table(bench, columns, rows, blank))


def _language_notice(question: str, encoders: Scorers, model: LanguageModel | None) -> str | None:
    if model or language_of(question) in encoders.languages:
        return None
    return (
        "The built-in reader does not know this question's language. Use a language model, or the profile that "
        "`workstation setup --profile multilingual-full` installs."
    )


def _with_options(settings: Settings, request: Request) -> Settings:
    own = settings.research
    chosen = replace(
        own,
        depth=request.depth or own.depth,
        rigour=request.rigour or own.rigour,
        max_seconds=request.seconds or own.max_seconds,
        words=request.words or own.words,
    )
    return replace(settings, research=chosen)


def _is_current(view: View, evidence: Evidence) -> bool:
    document = evidence.passage.document
    try:
        return view.document(document.id).version == document.version
    except KeyError:
        return False


def _what_the_view_lacks(view: View) -> Iterator[str]:
    for notes, what in ((view.skipped, "could not be read"), (view.warnings, "could be read only in part")):
        if notes:
            named = "; ".join(f"{Path(note.path).name} ({note.reason})" for note in notes[:NAMED_FILES])
            yield f"{count(len(notes), 'file')} {what}: {named}{'; …' * (len(notes) > NAMED_FILES)}."
    if missing := view.missing_vectors():
        yield (
            f"The vectors were incomplete: {count(missing, 'passage')} could be found by keyword only. "
            "For a search by meaning too, run `workstation add` on the folder."
        )
