"""Sends a topic's query, scores what comes back, and picks what is worth reading."""

from collections.abc import Sequence

from workstation.core.documents import Hit, Passage
from workstation.evidence.question import parse_question
from workstation.evidence.words import content_words, plain_words
from workstation.research.events import Searched
from workstation.research.inquiry import Inquiry
from workstation.research.plan import Query
from workstation.research.question import bare
from workstation.research.rows import find_figure, tables_with
from workstation.research.scope import titled
from workstation.research.track import Track

# All in the reranker's logits. A passage this far below a topic's best has hardly ever held the answer.
READING_WINDOW = 9.0
CLEARLY_RELEVANT = 2.0
NAMED_BONUS = 2.0
LIKED_BONUS = 3.0
# Two queries that share this much of their words find the same passages.
REPEAT_OVERLAP = 0.85
PER_NAMED_DOCUMENT = 2
PER_LEAD = 3
BEST_PASSAGES = 3
MENTION_WITHIN = 5000
CHECKED_FOR_SUCCESSORS = 6


def is_repeat(query: Query, earlier: Sequence[Query]) -> bool:
    words = set(content_words(query.text))
    for other in earlier:
        theirs = set(content_words(other.text))
        same_place = (other.documents, other.phrase) == (query.documents, query.phrase)
        if same_place and len(words & theirs) >= REPEAT_OVERLAP * len(words | theirs):
            return True
    return False


def send(inquiry: Inquiry, track: Track, query: Query) -> None:
    """Adds the query's hits to the track, and the useful ones to what it has to read."""
    track.sent.append(query)
    inquiry.budget.queries += 1
    key = ("search", track.question.text, query, len(track.sent))
    hits = inquiry.journal.once(key, list[Hit], lambda: _score(inquiry, track, query, _find(inquiry, track, query)))
    hits = [hit for hit in hits if hit.passage.document.id not in inquiry.excluded]
    for hit in hits:
        track.hits.setdefault(hit.passage.id, hit)
    useful = _useful(inquiry, track, query, hits)
    track.unread += useful
    track.read.update(passage.id for passage in useful)
    if lead := track.leads.get(query.phrase):
        track.via |= {passage.id: lead for passage in useful}
    inquiry.emit(
        Searched(query, len(hits), len(useful), documents=tuple(dict.fromkeys(one.document for one in useful)))
    )


def successor_query(inquiry: Inquiry, track: Track) -> Query | None:
    """A search in whatever has replaced the topic's best documents."""
    best = list({hit.passage.document.id: hit.passage.document for hit in track.ranked()}.values())
    inquiry.find_successors(best[:CHECKED_FOR_SUCCESSORS])
    seen = {hit.passage.document.id for hit in track.hits.values() if hit.passage.id in track.read}
    ends = (inquiry.latest(document.id) for document in best[:3] if document.id in inquiry.successors)
    unseen = tuple(dict.fromkeys(end for end in ends if end not in seen and end not in inquiry.successors))
    query = Query(track.wording, track.id, "follow", inquiry.private, unseen)
    return query if unseen and not is_repeat(query, track.sent) else None


def _find(inquiry: Inquiry, track: Track, query: Query) -> list[Passage]:
    shelf, limit = inquiry.shelf, inquiry.settings.results_per_query
    gathers = track.topic.operation in ("survey", "collect")
    if track.scope.strict and not gathers and not track.sent and (figure := find_figure(inquiry, track)):
        return [figure.evidence.passage]
    if query.phrase:
        return _holding(inquiry, track, query, 2 * limit if gathers and query.move != "follow" else PER_LEAD)
    # A look-up's first query is the question itself; nothing is known yet that could improve its direction.
    shifted = (
        inquiry.compass.shift(inquiry.embed([query.text], query=True)[0]) if gathers or query.move != "ask" else None
    )
    is_aspect = track.topic.operation == "survey" and track.topic.author != "user"
    limit = limit // 2 if is_aspect else 2 * limit if gathers else limit
    # What the topic has seen does not use up the limit, so that a list is not capped by it.
    seen = (inquiry.tracks[str(track.topic.parent)] if is_aspect else track).hits.keys() if gathers else set[str]()
    hits = shelf.search(query.text, vector=shifted, documents=query.documents, limit=limit + len(seen))
    found = [hit.passage for hit in hits if hit.passage.id not in seen][:limit]
    if query.move == "ask" and not query.documents:
        for document in track.scope.documents:
            found += [hit.passage for hit in shelf.search(query.text, documents=[document], limit=PER_NAMED_DOCUMENT)]
        found += [passage for passage in inquiry.earlier if track.question.words & set(content_words(passage.text))][
            :limit
        ]
    return _about_the_subject(inquiry, track, found) if not gathers else found


def _about_the_subject(inquiry: Inquiry, track: Track, found: list[Passage]) -> list[Passage]:
    """Where the subject has a document of its own, one that never mentions it is about something else."""
    if not track.scope.names or track.scope.strict:
        return found
    names = [set(plain_words(bare(name))) for name in track.question.named]
    documents = {passage.document for passage in found}
    words = {one: set(plain_words(f"{one.meta.title} {inquiry.text_of(one)[:MENTION_WITHIN]}")) for one in documents}
    return [
        passage
        for passage in found
        if passage.document.id in track.scope.documents
        or any(name <= words[passage.document] | set(plain_words(passage.text)) for name in names)
    ]


def _holding(inquiry: Inquiry, track: Track, query: Query, limit: int) -> list[Passage]:
    """The new passages that hold the query's name, or open a document named after it."""
    shelf = inquiry.shelf
    named = [document.id for document in titled(query.phrase, shelf)[:2]] if query.move == "follow" else []
    about = [hit.passage for hit in shelf.search(query.text, documents=named, limit=2)] if named else []
    holding = shelf.containing(query.phrase, limit=40 + len(track.read), documents=query.documents)
    weights = inquiry.weights(query.text)
    holding.sort(key=lambda passage: -sum(weights.get(word, 0) for word in set(content_words(passage.in_context))))
    lead = track.leads.get(query.phrase)
    done = {lead.finding.evidence.passage.id} if lead else track.read
    return list({passage.id: passage for passage in about + holding if passage.id not in done}.values())[:limit]


def _score(inquiry: Inquiry, track: Track, query: Query, found: list[Passage]) -> list[Hit]:
    passages = list({passage.id: passage for passage in found}.values())
    fresh = [passage for passage in passages if passage.id not in track.hits]
    if inquiry.settings.rerank:
        scores = inquiry.scorers.rerank(relevance_text(inquiry, track), [passage.in_context for passage in fresh])
        asked = parse_question(track.wording)
        if asked.times and not track.scope.strict and max(scores, default=0) < CLEARLY_RELEVANT:
            # A policy does not mention each month in which it holds.
            timeless = inquiry.scorers.rerank(asked.timeless, [passage.in_context for passage in fresh])
            scores = [max(dated, undated - 1) for dated, undated in zip(scores, timeless, strict=True)]
    else:
        scores = [-rank / 2 for rank in range(len(fresh))]
    new = {}
    for passage, score in zip(fresh, scores, strict=True):
        named = passage.document.id in track.scope.documents and not track.scope.strict
        new[passage.id] = Hit(
            passage, score + NAMED_BONUS * named + LIKED_BONUS * (passage.document.id in inquiry.liked)
        )
    hits = [new.get(passage.id) or track.hits[passage.id] for passage in passages]
    if query.move == "ask" and track.scope.strict and track.topic.operation != "survey" and not track.figure:
        # The reranker is poor at figures, so tables with the very rows asked for are placed among its best.
        best = max((hit.score for hit in hits), default=0.0)
        tables = tables_with(inquiry, query.documents, f"{track.wording} {track.question.aside}")
        hits = [Hit(passage, best + 0.5 - rank) for rank, passage in enumerate(tables)] + [
            hit for hit in hits if hit.passage not in tables
        ]
    return hits if query.phrase in track.leads else sorted(hits, key=lambda hit: -hit.score)


def relevance_text(inquiry: Inquiry, track: Track) -> str:
    """A dimension of a survey finds other passages, but they must still be about the survey's subject."""
    is_dimension = track.topic.operation == "survey" and track.topic.author != "user"
    return (inquiry.tracks[str(track.topic.parent)] if is_dimension else track).wording


def _useful(inquiry: Inquiry, track: Track, query: Query, hits: list[Hit]) -> list[Passage]:
    settings = inquiry.settings
    if query.phrase in track.leads and track.topic.operation != "collect":
        # The far end of a chain need not look like the question at all; it is judged together with its lead.
        return [hit.passage for hit in hits if hit.passage.id not in track.via]
    fresh = [hit for hit in hits if hit.passage.id not in track.read]
    if track.topic.operation in ("survey", "collect"):
        # A broad question shares few words with what belongs in it, so its sentences are judged one by one.
        return [hit.passage for hit in fresh]
    if settings.relevance_filter and len(track.hits) > 1:
        floor = max(settings.relevance_threshold, max(hit.score for hit in track.hits.values()) - READING_WINDOW)
        is_aimed = query.documents not in ((), track.scope.documents)
        fresh = [hit for hit in fresh if hit.score >= floor or is_aimed or _has_the_measure(track, hit.passage)]
    return [hit.passage for hit in fresh][: settings.useful_per_query]


def _has_the_measure(track: Track, passage: Passage) -> bool:
    """A report names its subject and date on its first page, and gives the figure further on without them."""
    focus = parse_question(track.question.text).focus
    in_a_best = any(hit.passage.document.id == passage.document.id for hit in track.ranked()[:BEST_PASSAGES])
    return in_a_best and bool(focus & set(content_words(passage.text)))
