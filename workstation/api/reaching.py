"""Opens the sources of one run, and accounts for them in its report."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from workstation.api.request import Request
from workstation.core.scorers import LanguageModel
from workstation.core.settings.sources import SourceSettings
from workstation.core.wording import count
from workstation.research.bench import Workbench
from workstation.research.outside.apart import Outside
from workstation.research.outside.beyond import Beyond
from workstation.research.outside.memory import Answers, keep_snapshots
from workstation.sources import cache, named
from workstation.sources.choice import is_url
from workstation.sources.gate import Gate
from workstation.sources.held import Held
from workstation.sources.joined import Joined
from workstation.sources.log import Exchange
from workstation.sources.opening import open_routes
from workstation.sources.router import Router
from workstation.sources.source import Snapshot, in_seconds
from workstation.store.runs import RunStore

SKIPPED_NAMED = 3


@contextmanager
def reaching(
    bench: Workbench,
    request: Request,
    chosen: Mapping[str, SourceSettings],
    model: LanguageModel | None,
    store: RunStore,
    run: str,
) -> Iterator[Beyond]:
    """Joins a shelf for snapshots to the run's own, and puts the run's named documents on it."""
    settings, journal, scorers, home = bench.settings, bench.journal, bench.scorers, store.path.parent

    def log(exchange: Exchange) -> None:
        store.log_request(run, exchange.id, json.dumps(asdict(exchange)))

    with ExitStack() as opened:
        replies = opened.enter_context(closing(cache.Cache(home / cache.FILE, settings.network.cache_hours)))
        held = opened.enter_context(closing(Held(scorers)))
        gate = Gate(settings.network, replies, log)

        def router(name: str, *, trusted: bool, private: bool) -> Router:
            own = {one: source for one, source in chosen.items() if source.trusted == trusted}
            return Router(open_routes(own, gate, home), scorers, Answers(journal, name), bench.today, private=private)

        public = router("outside", trusted=False, private=False)
        outside = Outside(public, held, scorers, model, settings, journal, bench.steering.stopping, bench.today)
        opened.callback(outside.close)
        bench.shelf, bench.grows = Joined(bench.shelf, held), bool(chosen)
        with bench.budget.stopped_clock():
            for location in request.documents:
                held.add(_named(location, bench, gate))
        inside, approved = router("inside", trusted=True, private=True), router("approved", trusted=False, private=True)
        yield Beyond(request.question, held, inside, outside, approved)


def account(bench: Workbench, beyond: Beyond, library_size: int, named_count: int) -> str:
    """Adds a notice for whatever fell short, and returns where the run looked, in words."""
    sizes = (library_size, "document"), (named_count, "named document")
    asked = [count(size, noun) for size, noun in sizes if size]
    # Most questions are not for the database, so its silence is told by its count alone.
    local = {route.name for route in beyond.inside.routes if route.is_local}
    for name in dict.fromkeys(answer.source for answer in beyond.answers):
        answers = [answer for answer in beyond.answers if answer.source == name]
        found = {one.document.id for answer in answers for one in answer.found.snapshots}
        skipped = list(dict.fromkeys(reason for answer in answers for reason in answer.found.skipped))
        asked.append(f"“{name}” ({count(len(answers), 'query', 'queries')}, {count(len(found), 'result')} read)")
        if skipped:
            more = f"; and {len(skipped) - SKIPPED_NAMED} more" if len(skipped) > SKIPPED_NAMED else ""
            bench.outbox.notice(f"Not all that “{name}” found was read: {'; '.join(skipped[:SKIPPED_NAMED])}{more}.")
        elif not found and name not in local and not all(answer.failure for answer in answers):
            bench.outbox.notice(f"The source “{name}” found nothing.")
    if beyond.withheld:
        bench.outbox.notice(
            f"Not sent outside, as only you can approve a query with words from your documents: "
            f"{'; '.join(f'“{text}”' for text in beyond.withheld)}. To be asked, resume the run on a terminal."
        )
    return " and ".join(filter(None, (", ".join(asked[:-1]), *asked[-1:]))) or "no source"


def _named(location: str, bench: Workbench, gate: Gate) -> list[Snapshot]:
    def read() -> list[Snapshot]:
        if is_url(location):
            return named.fetch_for_run(location, gate, in_seconds(2 * gate.settings.seconds, bench.steering.stopping))
        return named.read_file_for_run(Path(location))

    snapshots = bench.journal.once(("document", location), list[Snapshot], read)
    keep_snapshots(bench.journal, snapshots)
    return snapshots
