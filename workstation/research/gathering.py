"""Steps with many answers: the statements of a survey, the items of a list, and the documents by an author."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.core.claims import Certainty, Claim, Finding
from workstation.core.documents import Document, Hit
from workstation.evidence.outcome import Outcome
from workstation.evidence.reconcile import items, statements
from workstation.research.aptness import in_force, of_the_named, ranking_question
from workstation.research.bench import Workbench
from workstation.research.disputes import with_disputes
from workstation.research.narrowing import Ranked, rank
from workstation.research.queries import later_queries, subject_of
from workstation.research.state import State, Work
from workstation.research.witnesses import further_findings
from workstation.text.answers import shape_of
from workstation.text.names import same_name
from workstation.text.sentences import Sentence, flat, sentences_in
from workstation.text.words import plain_words, stems_of

WORDS = {"quick": 450, "auto": 650, "standard": 650, "deep": 1200}
# A statement belongs in a survey from this cosine on, and down to this far below the best one's merit.
ON_THE_SUBJECT, WINDOW = 0.22, 0.42
# With no sentence this near, the sources do not have the subject at all.
HAS_THE_SUBJECT = 0.33
# What a statement loses for repeating a chosen one, and for each chosen one from the same place.
REPEAT_COST, SAME_PLACE_COST = 0.35, 0.03
# With fewer content words, a sentence says nothing by itself.
FEWEST_WORDS = 4
# In words, and in characters from a document's start.
LONGEST_HEADING, TOP = 12, 200
# A search that brings fewer new statements than this into the report has run dry.
STILL_GROWING = 4
MOST_PASSAGES = 400
SOURCES_A_CYCLE = 14


def survey(bench: Workbench, state: State, work: Work) -> State:
    state = state.put(work)
    pool = state.pool_of(work)
    if pool.scope.missing and not any(map(bench.shelf.count, pool.scope.missing)):
        return state
    # A document that is asked about as a whole is read as a whole.
    whole = (
        pool.scope.documents
        if pool.scope.strict
        else [one.id for one in bench.shelf.documents()]
        if bench.shelf.size() == 1
        else ()
    )
    passages = [one for document in whole for one in bench.passages_of(document) if one.role in ("body", "table")]
    feeding = (pool, *state.parts(pool))
    hits = {hit.passage.id: hit for one in feeding for hit in one.hits if hit.passage.id in one.useful}
    if 0 < len(passages) <= MOST_PASSAGES:
        hits = {one.id: Hit(one, 0.0) for one in passages}
    ranked = rank(
        ranking_question(bench, pool, list(hits.values())), list(hits.values()), bench.scorers, bench.passages_of
    )
    apt = _on_the_subject(bench, pool, of_the_named(pool, in_force(bench, pool, ranked)))
    chosen = _telling(bench, apt, WORDS[state.depth], whole=bool(whole))
    findings = [
        Finding(one.sentence.evidence, one.sentence.in_context, None, min(0.6 + one.nearness / 2, 0.9))
        for one in chosen
    ]
    claims = tuple(statements(pool.question, findings, bench.context))
    before = {claim.text for claim in pool.outcome.claims} if pool.outcome else set()
    growing = len({claim.text for claim in claims} - before) >= STILL_GROWING if pool is work else pool.growing
    closest = tuple(
        replace(one.sentence.evidence, stance="neutral") for one in ranked[:1] if one.nearness > ON_THE_SUBJECT
    )
    outcome = with_disputes(bench, pool, Outcome(None, claims[0].strength, claims), apt) if claims else None
    pool = replace(pool, outcome=outcome, closest=closest)
    pool = replace(pool, growing=growing and not whole)
    return state.put(replace(pool, pending=later_queries(bench, pool)) if pool.id == work.id else pool)


def _on_the_subject(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> list[Ranked]:
    """A name draws every sentence that stands under it, so each is also weighed against the question without it."""
    if not ranked or not (subject := subject_of(work)):
        return list(ranked)
    embed = bench.scorers.embed
    cosines = embed([one.sentence.in_context for one in ranked]) @ embed([subject], query=True)[0]
    weighed = (
        Ranked(one.sentence, (one.merit - one.nearness) / 2 + float(cosine), min(one.nearness, float(cosine)))
        for one, cosine in zip(ranked, cosines, strict=True)
    )
    return sorted(weighed, key=lambda one: -one.merit)


def _telling(bench: Workbench, ranked: Sequence[Ranked], words: int, *, whole: bool) -> list[Ranked]:
    """The sentences that say most on the subject and least of what the others say, the best first."""
    pool = [one for one in ranked if _is_a_statement(one.sentence)]
    if not whole:
        has_it = any(one.nearness >= HAS_THE_SUBJECT for one in pool)
        pool = [
            one for one in pool if has_it and one.nearness >= ON_THE_SUBJECT and one.merit >= pool[0].merit - WINDOW
        ]
    if not pool:
        return []
    vectors = bench.scorers.embed(
        [f"{flat(one.sentence.lead_in) if one.sentence.lead_in else ''} {one.sentence.text}" for one in pool]
    )
    alike = vectors @ vectors.T
    # What many sentences bear on is what the sources are about.
    merits = np.array([one.merit for one in pool]) + alike.mean(axis=1) * (1.0 if whole else 0.3)
    places = [(one.sentence.where, one.sentence.lead_in and one.sentence.lead_in.start) for one in pool]
    chosen: list[int] = []
    while words > 0 and len(chosen) < len(pool):
        worth = merits - REPEAT_COST * (alike[:, chosen].max(axis=1) if chosen else 0)
        worth[chosen] = -np.inf
        chosen.append(best := int(worth.argmax()))
        merits -= SAME_PLACE_COST * np.array([place == places[best] for place in places])
        words -= pool[best].sentence.words
    return [pool[n] for n in chosen]


def _is_a_statement(sentence: Sentence) -> bool:
    """Not a question, nor a line of a letterhead or a title page."""
    text, passage = sentence.text.rstrip("\"'”’)"), sentence.passage
    is_plain_line = not (sentence.listed or sentence.lead_in or sentence.speaker) and passage.role != "table"
    is_heading = is_plain_line and text[-1:].isalnum() and sentence.words <= LONGEST_HEADING and passage.start < TOP
    return len(stems_of(text)) >= FEWEST_WORDS and not text.endswith("?") and not is_heading


def collect(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> Work:
    """The Reader's items, and those of each further source."""
    work = further_findings(bench, work, in_force(bench, work, ranked), most=SOURCES_A_CYCLE)
    sure = [one for one in work.findings if one.strength >= bench.settings.evidence.min_strength]
    if not sure:
        return replace(work, findings=())
    claims = items(
        work.question, [replace(one, answer=item) for one in sure for item in _items(str(one.answer))], bench.context
    )
    before, besides = (len(work.outcome.claims), work.outcome.besides) if work.outcome else (0, ())
    answer = "; ".join(str(claim.answer) for claim in claims)
    outcome = Outcome(answer, claims[0].strength, tuple(claims), besides=besides if len(sure) == 1 else ())
    outcome = with_disputes(bench, work, outcome, in_force(bench, work, ranked))
    return replace(work, outcome=outcome, growing=len(claims) > before)


def _items(answer: str) -> list[str]:
    """Names in a row are items each. A phrase stays whole."""
    parts = [one for one in re.split(r"[,;] (?:and )?| and ", answer) if one]
    return parts if all(shape_of(one) == "name" for one in parts) else [answer]


def by_author(bench: Workbench, state: State, work: Work) -> Outcome | None:
    """A list of documents by their author comes from the catalogue, which is complete, and not from a search."""
    for name in work.question.named:
        surname = plain_words(name)[-1]
        written = [
            document
            for document in bench.shelf.named(surname, limit=bench.shelf.size())
            if document.id not in state.excluded and any(same_name(name, author) for author in document.meta.authors)
        ]
        bylines = (_byline(bench, document, surname) for document in sorted(written, key=lambda one: one.location))
        if claims := tuple(filter(None, bylines)):
            return Outcome("; ".join(str(claim.answer) for claim in claims), claims[0].strength, claims)
    return None


def _byline(bench: Workbench, document: Document, surname: str) -> Claim | None:
    first: Sentence | None = None
    named = None
    for sentence in (one for passage in bench.shelf.passages(document.id) for one in sentences_in(passage)):
        first = first or sentence
        if surname in plain_words(sentence.text):
            named = sentence
            break
    if not (found := named or first):
        return None
    notes = () if named else ("The author is given by the file's properties, not by its text.",)
    text = f"{document.meta.title}, by {', '.join(document.meta.authors)}"
    certainty: Certainty = "high" if named else "medium"
    return Claim(text, (found.evidence,), document.meta.title, certainty=certainty, strength=0.95, notes=notes)
