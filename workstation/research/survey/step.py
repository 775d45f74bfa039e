"""Reads for a survey: makes the outline of the report that was asked for from the passages in hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from workstation.evidence.outcome import Outcome
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.aptness import in_force, is_of_a_stranger, of_the_named, ranking_question
from workstation.research.bench import Workbench
from workstation.research.disputes import with_disputes
from workstation.research.narrowing import Ranked, rank
from workstation.research.queries import later_queries, subject_of
from workstation.research.state import State, Work
from workstation.research.survey.aim import IN_A_TABLE, IN_ONE, words_for
from workstation.research.survey.history import history
from workstation.research.survey.minutes import are_minutes, minutes
from workstation.research.survey.options import compared
from workstation.research.survey.overview import overview
from workstation.research.survey.summary import summary
from workstation.research.survey.synthesis import ON_THE_SUBJECT, on_the_subject, synthesis
from workstation.text.sentences import date_of

# A search that brings fewer new statements than this into the report has run dry.
STILL_GROWING = 2
# Up to so many documents are each summarised. More have an overview.
EACH_SUMMARISED = 3
# So many of the best sentences may spell out an abbreviation.
SPELT_AMONG = 10


def survey(bench: Workbench, state: State, work: Work) -> State:
    state = state.put(work)
    pool = state.pool_of(work)
    hits = list(
        {
            hit.passage.id: hit
            for one in (pool, *state.parts(pool))
            for hit in one.hits
            if hit.passage.id in one.useful
        }.values()
    )
    is_whole = pool.step.shape == "whole"

    @cache
    def all_ranked() -> list[Ranked]:
        """Dear, and a comparison's table does without it."""
        return [] if is_whole else rank(ranking_question(bench, pool, hits), hits, bench.scorers, bench.passages_of)

    if pool.scope.missing and is_of_a_stranger(bench, pool, all_ranked()[:SPELT_AMONG]):
        return state
    if is_whole:
        return state.put(replace(pool, outcome=_outcome(whole) if (whole := _whole(bench, state, pool)) else None))
    if pool.step.shape == "comparison" and (
        table := compared(bench, pool, hits, words_for(bench, state, pool, IN_A_TABLE))
    ):
        return state.put(replace(pool, outcome=_outcome(table)))
    answers = (one.outcome for one in state.asked if one.id != pool.id and one.outcome)
    others = [claim.evidence[0] for one in answers for claim in one.claims]
    ranked = [one for one in all_ranked() if not bench.has_told(one.sentence)]
    # What answers another of the user's questions is said there, unless there is little else.
    fresh = [one for one in ranked if not one.sentence.begins_in(others)]
    ranked = fresh if on_the_subject(pool, fresh) else ranked
    closest = tuple(
        replace(one.sentence.evidence, stance="neutral") for one in ranked[:1] if one.nearness > ON_THE_SUBJECT
    )
    outcome = _on_a_subject(bench, state, pool, ranked)
    before = {claim.text for claim in pool.outcome.claims} if pool.outcome else set()
    is_new = outcome is not None and len({claim.text for claim in outcome.claims} - before) >= STILL_GROWING
    pool = replace(pool, outcome=outcome, closest=closest, growing=is_new if pool is work else pool.growing)
    return state.put(replace(pool, pending=later_queries(bench, pool)) if pool.id == work.id else pool)


def _outcome(outline: Outline) -> Outcome:
    return Outcome(None, outline.claims[0].strength, outline.claims, outline=outline)


def _on_a_subject(bench: Workbench, state: State, work: Work, ranked: Sequence[Ranked]) -> Outcome | None:
    if work.step.shape == "history":
        told = history(bench, work, on_the_subject(work, ranked), words_for(bench, state, work))
        if told:
            return _outcome(told)
    apt = _by_its_subject(bench, work, of_the_named(work, in_force(bench, work, ranked)))
    is_one = len({one.sentence.document for one in apt}) == 1
    if not (outline := synthesis(bench, work, apt, words_for(bench, state, work, IN_ONE if is_one else 1))):
        return None
    found = with_disputes(bench, work, _outcome(outline), apt)
    return replace(found, outline=outline.with_claims(dict(zip(outline.claims, found.claims, strict=True))))


def _by_its_subject(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> list[Ranked]:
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


def _whole(bench: Workbench, state: State, work: Work) -> Outline | None:
    documents = (
        [bench.shelf.document(one) for one in work.scope.documents] if work.scope.strict else bench.shelf.documents()
    )
    documents = [one for one in documents if one.id not in state.excluded]
    if len(documents) > EACH_SUMMARISED:
        return overview(bench, work, documents, words_for(bench, state, work, IN_A_TABLE))
    words = words_for(bench, state, work, IN_A_TABLE if all(map(are_minutes, documents)) else 1, of=documents)
    found = {
        one: own
        for one in documents
        if (own := (minutes if are_minutes(one) else summary)(bench, work, one, words // len(documents)))
    }
    if len(documents) == 1 or not found:
        return next(iter(found.values()), None)
    chapters = (
        Chapter(document.name, tuple(map(Entry, sorted(own.claims, key=lambda one: one.evidence[0].start))))
        for document, own in sorted(found.items(), key=lambda pair: (date_of(pair[0]) or "", pair[0].name))
    )
    lead = f"This summary draws on {len(found)} of {len(documents)} documents, and takes each in turn."
    return Outline(tuple(chapters), lead=lead, share=len(found) / len(documents))
