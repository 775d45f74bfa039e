"""Puts each question to a research run, and to a single search."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from workstation.api.evaluation.cases import Case, Expected
from workstation.api.evaluation.scores import RECALL_AT, Scores, score
from workstation.api.workstation import Workstation, checked_question
from workstation.core.errors import UsageError
from workstation.core.progress import OnProgress, ignore_progress
from workstation.core.settings.research import Depth
from workstation.library.view import RERANKED, View
from workstation.runs.events import Finished, Searched
from workstation.runs.result import Run


@dataclass(frozen=True, slots=True)
class Result:
    case: Case
    run: Run
    searches: tuple[Searched, ...]
    research: Scores
    search: Scores | None
    """The single search's."""

    def to_json(self) -> dict[str, Any]:
        case = self.case
        return {
            "id": case.id,
            "question": case.question,
            "expected": {"answers": case.answers, "sources": [*map(str, case.sources)], "answerable": case.answerable},
            "status": self.run.status,
            "sources": [source.to_json() for source in self.run.sources],
            "research": asdict(self.research),
            "search": asdict(self.search) if self.search else None,
        }


def evaluate(
    workstation: Workstation,
    cases: Sequence[Case],
    *,
    within: str | Path | None = None,
    depth: Depth | None = None,
    single_search: bool = True,
    on_progress: OnProgress = ignore_progress,
) -> Iterator[Result]:
    """One result for each case, as it is done. The runs are not stored."""
    for case in cases:
        try:
            checked_question(case.question, {})
        except UsageError as error:
            raise UsageError(f"Question {case.id}: {error.message}", error.fix) from error
    encoders = workstation.models.encoders
    for case in cases:
        place, search = _place(case, within), None
        encoders.warm()
        if single_search:
            view = workstation.library.view(within=place, on_progress=on_progress)
            # Neither is to be timed on scores that the other has paid for.
            encoders.forget()
            search = _search_once(workstation, view, case)
            encoders.forget()
        *events, last = workstation.stream(
            case.question, within=place, depth=depth, store=False, on_progress=on_progress
        )
        assert isinstance(last, Finished)
        searches = tuple(event for event in events if isinstance(event, Searched))
        yield Result(case, last.run, searches, _score_run(case, last.run, searches), search)


def unknown_sources(
    workstation: Workstation,
    cases: Iterable[Case],
    *,
    within: str | Path | None = None,
    on_progress: OnProgress = ignore_progress,
) -> list[Expected]:
    """The expected files that are not among the documents. A misspelt name would pass for a failure to find it."""
    wanted: dict[Path | None, list[Expected]] = {}
    for case in cases:
        wanted.setdefault(_place(case, within), []).extend(one for one in case.sources if "://" not in one.name)
    unknown: list[Expected] = []
    for place, sources in wanted.items():
        documents = workstation.library.view(within=place, on_progress=on_progress).documents()
        unknown += [one for one in dict.fromkeys(sources) if not any(map(one.names, documents))]
    return unknown


def _place(case: Case, within: str | Path | None) -> Path | None:
    return case.within or (Path(within) if within else None)


def _search_once(workstation: Workstation, view: View, case: Case) -> Scores:
    """Its answer is the span reader's best on the first passages, unless the reader prefers none."""
    started = time.monotonic()
    passages = [hit.passage for hit in view.search_reranked(case.question, limit=RERANKED)]
    texts = [passage.in_context for passage in passages[:RECALL_AT]]
    read = zip(texts, workstation.models.encoders.read(case.question, texts), strict=True)
    spans = [(span.margin, text[span.start : span.end]) for text, some in read for span in some if span.margin > 0]
    answer = max(spans)[1].strip() if spans else None
    found = [(passage.document, passage.place.page) for passage in passages]
    step = [passage.document for passage in passages[: workstation.settings.research.useful_per_query]]
    return score(case, answer, found, [step], round(time.monotonic() - started, 2))


def _score_run(case: Case, run: Run, searches: Sequence[Searched]) -> Scores:
    # A section that cites nothing, such as the one on confidence, is about the run and not about the sources.
    sections = [section.lines for section in run.sections if any(line.evidence for line in section.lines)]
    statements = [bool(line.evidence) for lines in sections for line in lines]
    return score(
        case,
        None if run.status == "not_found" else run.answer or "",
        [(source.document, source.page) for source in run.sources],
        [search.documents for search in searches],
        run.usage.seconds,
        cited=[(source.document, source.page) for source in run.sources if source.cited],
        citation_coverage=None if run.status == "not_found" else sum(statements) / (len(statements) or 1),
        tokens=run.usage.prompt_tokens + run.usage.output_tokens,
    )
