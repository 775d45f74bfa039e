"""What several documents, or one long one, say on a subject: the points, grouped under headings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.core.claims import Claim
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked
from workstation.research.state import Work
from workstation.research.survey.headings import clusters, headings_for
from workstation.research.survey.points import claims_of, fullness, is_bound, statements_among, telling, vectors_of
from workstation.text.names import name_stems
from workstation.text.sentences import Sentence, in_order
from workstation.text.words import stems_of

# A statement belongs in a survey from this cosine on, and down to this far below the merit of the third best.
ON_THE_SUBJECT, WINDOW, BAR = 0.22, 0.36, 3
# With no sentence this near, and no passage that the reranker gives this much, the sources do not have the subject.
HAS_THE_SUBJECT, BEARS_ON = 0.33, -3.0
# What a sentence gains for being like the best ones of other documents, of which so many are heard.
BORNE_ON, BEST = 0.5, 5
# In one document: what it gains for standing among the best ones, within so many characters, and for its speaker.
AMONG, STRETCH, SPOKEN = 0.3, 1500, 0.1
# What it gains if a Reader has found an item of the list in it. Many of those are beside the point.
AN_ITEM = 0.1
# What it gains for being near the question without its title, and near that title, as a document's main point is. What
# it loses if it needs its page to be understood.
ALONE, A_THESIS, BOUND = 0.5, 0.2, 0.3
KEY_POINTS, A_CHAPTER, MOST_CHAPTERS = 3, 3, 8


def on_the_subject(work: Work, ranked: Sequence[Ranked]) -> list[Ranked]:
    pool = statements_among(ranked)
    if not pool or not (
        any(one.nearness >= HAS_THE_SUBJECT for one in pool) or any(hit.score >= BEARS_ON for hit in work.hits)
    ):
        return []
    # One sentence in the question's very words would set the bar too high for the rest.
    floor = pool[min(BAR, len(pool)) - 1].merit - WINDOW
    return [one for one in pool if one.nearness >= ON_THE_SUBJECT and one.merit >= floor]


def synthesis(bench: Workbench, work: Work, ranked: Sequence[Ranked], words: int) -> Outline | None:
    if not (pool := on_the_subject(work, ranked)):
        return None
    is_one = len({one.sentence.document for one in pool}) == 1
    if is_one:
        pool = _in_its_stretch(work, statements_among(ranked))
    else:
        pool = _by_itself(bench, work, _with_support(bench, pool))
    # In one document, the sentence that a Reader has picked as the whole answer comes first.
    read = {one.evidence: 1 if is_one and not one.answer else AN_ITEM for one in work.findings}
    gains = (read.get(one.sentence.evidence, 0) + fullness(one.sentence, work.question.words) for one in pool)
    pool = [replace(one, merit=one.merit + gain) for one, gain in zip(pool, gains, strict=True)]
    points = telling(bench, pool, words, spread=not is_one)
    claims = dict(zip((one.sentence for one in points), claims_of(bench, work.question, points, pool), strict=True))
    return outline_of(bench, work, claims)


def _with_support(bench: Workbench, pool: Sequence[Ranked]) -> list[Ranked]:
    """A source that belongs is like the others that do, also where it lacks the question's words."""
    firsts = list({one.sentence.document: one.sentence for one in reversed(pool)}.values())
    firsts = sorted(firsts, key=[one.sentence for one in pool].index)[:BEST]
    embed = bench.scorers.embed
    alike = (
        embed([one.sentence.passage.in_context for one in pool]) @ embed([one.passage.in_context for one in firsts]).T
    )
    return [replace(one, merit=one.merit + BORNE_ON * float(row.mean())) for one, row in zip(pool, alike, strict=True)]


def _by_itself(bench: Workbench, work: Work, pool: Sequence[Ranked]) -> list[Ranked]:
    """Under a fitting title every sentence ranks well, but the reader of the report gets the sentence alone."""
    embed, own = bench.scorers.embed, vectors_of(bench, [one.sentence for one in pool])
    to_question = own @ embed([work.question.whole], query=True)[0]
    to_title = (own * embed([one.sentence.document.meta.title for one in pool])).sum(axis=1)
    gains = ALONE * to_question + A_THESIS * to_title - BOUND * np.array([is_bound(one.sentence) for one in pool])
    return [replace(one, merit=one.merit + float(gain)) for one, gain in zip(pool, gains, strict=True)]


def _in_its_stretch(work: Work, pool: Sequence[Ranked]) -> list[Ranked]:
    """A document or a meeting deals with a subject in one place, and mentions it in many."""
    starts, merits = np.array([one.sentence.evidence.start for one in pool]), np.array([one.merit for one in pool])
    around = np.exp(-abs(starts[:, None] - starts) / STRETCH) @ np.exp(10 * (merits - merits.max()))
    asked = stems_of(work.question.whole)
    is_asked = [bool(one.sentence.speaker and name_stems(one.sentence.speaker) & asked) for one in pool]
    merits += AMONG * around / around.max() + SPOKEN * np.array(is_asked)
    floor = np.sort(merits)[-BAR:][0] - WINDOW
    return [replace(one, merit=float(merit)) for one, merit in zip(pool, merits, strict=True) if merit >= floor]


def outline_of(bench: Workbench, work: Work, claims: dict[Sentence, Claim]) -> Outline:
    """`claims` come the most telling first. A few of them are one paragraph, and need no headings."""
    sentences = list(claims)
    is_one = len({one.document for one in sentences}) == 1
    if len(sentences) < KEY_POINTS + 2 or (is_one and len({one.where for one in sentences}) == 1):
        return Outline((), tuple(claims[one] for one in in_order(sentences)))
    first, rest = sentences[:KEY_POINTS], sentences[KEY_POINTS:]
    # What one source says in one place stays together.
    vectors = vectors_of(bench, rest) + bench.scorers.embed([one.passage.in_context for one in rest])
    places = np.array([f"{one.document.id} {one.where}" for one in rest])
    vectors = vectors if is_one else np.array([vectors[places == one].mean(axis=0) for one in places])
    found = clusters(vectors, min(round(len(rest) / A_CHAPTER), MOST_CHAPTERS))
    groups = [in_order([rest[n] for n in own]) for own in found]
    groups = sorted(groups, key=lambda group: group[0].evidence.start) if is_one else groups
    chapters = (
        Chapter(heading, tuple(Entry(claims[one]) for one in group), provisional=True)
        for heading, group in zip(headings_for(groups, work.question.words, bench.scorers), groups, strict=True)
    )
    return Outline(tuple(chapters), tuple(claims[one] for one in in_order(first)))
