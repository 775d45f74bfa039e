"""Sends a step's query, scores what comes back, and picks what is worth reading."""

from dataclasses import replace

from workstation.core.documents import Hit, Passage
from workstation.evidence.timeline import held_then, line_of
from workstation.research.bench import Workbench
from workstation.research.queries import is_repeat, wording
from workstation.research.scope import titled
from workstation.research.state import Lead, State, Work
from workstation.research.survey.gap import WIDER, worth_reading
from workstation.research.vectors import Vector
from workstation.runs.events import Searched
from workstation.runs.plan import Query
from workstation.text.times import without_times
from workstation.text.words import share, stems_of

# All in the reranker's logits. A passage this far below a step's best has hardly ever held the answer.
READING_WINDOW = 9.0
NAMED_BONUS = 2.0
LIKED_BONUS = 3.0
# The reranker wants the question's own words, so this many of the search's best are read whatever it says.
ALWAYS_READ = 4
# If it gives nothing more than this, its order is chance, and only the search's counts.
AT_A_LOSS = -7.0
PER_NAMED_DOCUMENT = 2
PER_LEAD = 3
# A survey's dimension reads this many times fewer passages than its question.
A_DIMENSION = 6
CHECKED_FOR_SUCCESSORS = 6
# Of a longer line of versions, only the one that held is searched: the others would crowd it out.
FEW_VERSIONS = 3


def search(bench: Workbench, state: State, work: Work) -> Work:
    """Sends what is pending, and then looks into whatever has replaced the best documents."""
    for query in work.pending[: bench.budget.left().queries]:
        work = _send(bench, state, work, query)
    for further in (_successor_query, _undated_query):
        if (another := further(bench, work)) and bench.budget.left().queries:
            work = _send(bench, state, work, another)
    return replace(work.shown(uses=work.topic.uses + 1), pending=(), unread=True)


def _send(bench: Workbench, state: State, work: Work, query: Query) -> Work:
    bench.budget.queries += 1
    lead = next((one for one in work.leads if one.name == query.phrase and query.move == "follow"), None)
    key = ("hits", work.step.text, query, len(work.sent))
    hits = bench.journal.once(
        key, list[Hit], lambda: _score(bench, state, work, query, _find(bench, state, work, query, lead))
    )
    hits = [hit for hit in hits if hit.passage.document.id not in state.excluded]
    merged = {hit.passage.id: hit for hit in (*hits, *work.hits)}
    work = replace(work, sent=(*work.sent, query), hits=tuple(sorted(merged.values(), key=lambda hit: -hit.score)))
    apt = [
        hit
        for hit in hits
        if bench.is_versioned(hit.passage.document) or not work.scope.is_of_another_time(hit.passage)
    ]
    useful = [hit.passage for hit in apt] if lead else _useful(bench, work, query, apt)
    documents = tuple(dict.fromkeys(one.document for one in useful))
    bench.outbox.emit(Searched(query, len(hits), len(useful), documents=documents))
    via = {one.id: lead for one in useful if lead} | dict(work.via)
    return replace(work, useful=work.useful | {one.id for one in useful}, via=via)


def _successor_query(bench: Workbench, work: Work) -> Query | None:
    best = list({hit.passage.document.id: hit.passage.document for hit in work.hits}.values())
    bench.find_successors(best[:CHECKED_FOR_SUCCESSORS])
    seen = {hit.passage.document.id for hit in work.hits if hit.passage.id in work.useful}
    ends = (bench.latest(document.id) for document in best[:3] if document.id in bench.successors)
    unseen = tuple(dict.fromkeys(end for end in ends if end not in seen and end not in bench.successors))
    query = Query(wording(bench, work), work.id, "follow", bench.private, unseen)
    return query if unseen and not work.scope.strict and not is_repeat(query, work.sent) else None


def _undated_query(bench: Workbench, work: Work) -> Query | None:
    """A rule does not name each month in which it holds, so its versions are searched without the question's date."""
    best = dict.fromkeys(hit.passage.document for hit in work.hits[:CHECKED_FOR_SUCCESSORS])
    then, context = work.question.then, bench.context
    ids = {one for document in best if bench.is_versioned(document) for one in line_of(document.id, context)}
    if not ids or not then or work.scope.strict:
        return None
    line = [bench.shelf.document(one) for one in sorted(ids)]
    wanted = (one.id for one in line if len(line) <= FEW_VERSIONS or held_then(one, then, line, context))
    query = Query(without_times(wording(bench, work)), work.id, "follow", bench.private, tuple(wanted))
    return None if is_repeat(query, work.sent) else query


def _find(bench: Workbench, state: State, work: Work, query: Query, lead: Lead | None) -> list[Passage]:
    shelf, limit = bench.shelf, bench.settings.research.results_per_query
    if query.phrase:
        return _holding(bench, work, query, lead)[: 2 * limit if work.gathers else PER_LEAD]
    # A look-up's first query is the question itself; nothing is known yet that could improve its direction.
    is_shifted = work.gathers or query.move != "ask"
    vector = bench.compass.shift(bench.scorers.embed([query.text], query=True)[0]) if is_shifted else None
    if work.gathers:
        found = _unread(bench, state, work, query, vector)
    else:
        found = [hit.passage for hit in shelf.search(query.text, vector=vector, documents=query.documents, limit=limit)]
    if query.move == "ask" and not query.documents:
        for document in work.scope.documents:
            found += [hit.passage for hit in shelf.search(query.text, documents=[document], limit=PER_NAMED_DOCUMENT)]
        found += [passage for passage in bench.earlier if work.question.words & stems_of(passage.text)][:limit]
    return found


def _unread(bench: Workbench, state: State, work: Work, query: Query, vector: Vector | None) -> list[Passage]:
    """For a list or a survey. What it has seen does not use up the limit."""
    pool, limit = state.pool_of(work), bench.settings.research.results_per_query
    feeding = (work if one.id == work.id else one for one in (pool, *state.parts(pool)))
    seen = {hit.passage.id: hit.passage for one in feeding for hit in one.hits if hit.passage.id in one.useful}
    is_spread = work.step.form == "survey" and work.step.shape != "comparison" and not work.scope.strict
    is_spread = is_spread and bench.shelf.size() > 1
    if pool.id != work.id:
        limit = max(limit // A_DIMENSION, 1)
    elif not is_spread or work.step.shape == "history":
        limit *= 2
    wanted = limit * (WIDER if is_spread else 1) + len(seen)
    hits = bench.shelf.search(query.text, vector=vector, documents=query.documents, limit=wanted)
    hits = [hit for hit in hits if hit.passage.id not in seen]
    if is_spread:
        return worth_reading(bench, query.text, hits, list(seen.values()), limit)
    return [hit.passage for hit in hits[:limit]]


def _holding(bench: Workbench, work: Work, query: Query, lead: Lead | None) -> list[Passage]:
    """The new passages that hold the query's name, or open a document named after it."""
    named = [document.id for document in titled(query.phrase, bench.shelf)[:2]] if lead else []
    about = [hit.passage for hit in bench.shelf.search(query.text, documents=named, limit=2)] if named else []
    holding = bench.shelf.containing(query.phrase, limit=40 + len(work.useful), documents=query.documents)
    weights = bench.weights(query.text)
    holding.sort(key=lambda passage: -share(weights, stems_of(passage.in_context)))
    if lead and not named and holding:
        # What is wanted may stand elsewhere in a document that names the lead, as a contract's terms do.
        homes = {one.document.id for one in lead.path}
        others = list(dict.fromkeys(one.document.id for one in holding if one.document.id not in homes))
        about = [hit.passage for hit in bench.shelf.search(query.text, documents=others, limit=2)] if others else []
    done = {one.passage.id for one in lead.path} if lead else work.useful
    return list({passage.id: passage for passage in about + holding if passage.id not in done}.values())


def _score(bench: Workbench, state: State, work: Work, query: Query, found: list[Passage]) -> list[Hit]:
    """In the order of the search. A dimension of a survey finds other passages, but on the survey's subject."""
    passages = list({passage.id: passage for passage in found}.values())
    if bench.settings.research.rerank:
        # The model's query has the words that the question lacked, so the question cannot be the judge of its hits.
        asked = query.text if query.author == "model" else wording(bench, state.pool_of(work))
        scores = bench.scorers.rerank(asked, [one.in_context for one in passages])
    else:
        scores = [-rank / 2 for rank in range(len(passages))]
    named = () if work.scope.strict else work.scope.documents
    return [
        Hit(one, score + NAMED_BONUS * (one.document.id in named) + LIKED_BONUS * (one.document.id in state.liked))
        for one, score in zip(passages, scores, strict=True)
    ]


def _useful(bench: Workbench, work: Work, query: Query, apt: list[Hit]) -> list[Passage]:
    settings = bench.settings.research
    fresh = sorted((hit for hit in apt if hit.passage.id not in work.useful), key=lambda hit: -hit.score)
    if work.gathers:
        # A broad question shares few words with what belongs in it, so its sentences are weighed one by one.
        return [hit.passage for hit in fresh]
    if settings.relevance_filter and fresh and not (query.documents and query.move == "follow"):
        floor = max(settings.relevance_threshold, work.hits[0].score - READING_WINDOW)
        trusted = ALWAYS_READ if work.hits[0].score > AT_A_LOSS else settings.useful_per_query
        first = apt[:trusted] if query.move == "ask" or query.author == "model" else []
        fresh = [hit for hit in fresh if hit.score >= floor or hit in first]
        rest = [hit for hit in fresh if hit not in first][: max(settings.useful_per_query - len(first), 0)]
        fresh = [hit for hit in fresh if hit in first or hit in rest]
    return [hit.passage for hit in fresh][: settings.useful_per_query]
