"""One document as a whole, in its own order. Each of its parts gets a share of the words."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from workstation.core.documents import Document
from workstation.core.plain import one_line
from workstation.core.wording import listed
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked
from workstation.research.state import Work
from workstation.research.survey.headings import (
    LONGEST_HEADING,
    heading_of,
    headings_for,
    subjects_of,
)
from workstation.research.survey.points import (
    claim_for,
    fullness,
    sentences_in_all,
    statements_among,
    telling,
    vectors_of,
)
from workstation.text.sentences import Sentence, date_of, flat, in_order
from workstation.text.times import in_words
from workstation.text.words import plain_words, stems_of

KEY_POINTS = 2
# In words: the least that a part of the summary has, and what one has that the document gives no heading.
A_PART, A_STRETCH = 20, 80
# The encoders weigh this many sentences in all. Their words choose them from the rest.
MOST_WEIGHED = 600
# What a part's first sentence gains: it mostly says what the part is about.
OPENS = 0.08
# In a stretch that has no heading: what a sentence gains for its subjects and for its share of content words, and what
# one loses whose speaker was interrupted.
ON_SUBJECT, DENSE, CUT_OFF = 0.2, 0.4, 0.15
MOST_SUBJECTS, MOST_ON_SUBJECTS = 8, 30


def summary(bench: Workbench, work: Work, document: Document, words: int) -> Outline | None:
    if not (said := statements_of(bench, document)):
        return None
    parts = _parts(said, words)
    shares = [math.sqrt(sum(one.words for one in part)) for _, part in parts]
    subjects = subjects_of([part for _, part in parts]) if not any(title for title, _ in parts) else [[]] * len(parts)
    chosen = [
        _on(bench, part, own, words * share / sum(shares))
        or central(bench, part, words * share / sum(shares), MOST_WEIGHED // len(parts))
        for (_, part), own, share in zip(parts, subjects, shares, strict=True)
    ]
    points = [one for own in chosen for one in own]
    day = f", {in_words(date)}" if (date := date_of(document)) else ""
    lead = f"This summarises “{one_line(document.meta.title, 100)}” ({document.name}{day})."
    if len(parts) == 1:
        return Outline((), tuple(claim_for(bench, work.question, one) for one in in_order(points)), lead, share=1.0)
    # No part is left empty for the sake of the opening.
    spare = [one for own, named in zip(chosen, subjects, strict=True) if len(own) > 1 and not named for one in own[:1]]
    first = in_order(central(bench, spare, words)[:KEY_POINTS])
    titles = [title or heading_of(own) for (title, _), own in zip(parts, subjects, strict=True)]
    found = titles if all(titles) else headings_for(chosen, frozenset(), bench.scorers)
    if all(subjects):
        lead += f" Its main subjects, in their order, are {listed([own[0] for own in subjects])}."
    chapters = (
        Chapter(
            title or other, entries_for(bench, work, [one for one in own if one not in first]), provisional=not title
        )
        for title, other, own in zip(titles, found, chosen, strict=True)
    )
    opening = tuple(claim_for(bench, work.question, one) for one in first)
    return Outline(tuple(one for one in chapters if one.entries), opening, lead, share=1.0)


def _on(bench: Workbench, stretch: Sequence[Sentence], subjects: Sequence[str], words: float) -> list[Sentence]:
    """What says most on its subjects. In talk, the sentence that is most like all the others says nothing."""
    weights = {stems_of(one): 1 / math.sqrt(n) for n, one in enumerate(subjects[:MOST_SUBJECTS], 1)}
    pool = []
    for one in stretch:
        text = flat(one.evidence).removeprefix(one.speaker)
        if worth := sum(weight for key, weight in weights.items() if key <= stems_of(text)):
            is_cut_off = bool(one.speaker) and not text.endswith((".", "!"))
            density = len(stems_of(text)) / len(plain_words(text))
            merit = ON_SUBJECT * min(worth, 1) + 2 * fullness(one) + DENSE * density - CUT_OFF * is_cut_off
            pool.append(Ranked(one, merit, 0))
    best = sorted(pool, key=lambda one: -one.merit)[:MOST_ON_SUBJECTS]
    return [one.sentence for one in telling(bench, best, words)]


def statements_of(bench: Workbench, document: Document) -> list[Sentence]:
    """A document that has no whole sentence gives its lines."""
    sentences = sentences_in_all(bench, document)
    return [one.sentence for one in statements_among([Ranked(one, 0, 0) for one in sentences])] or sentences


def central(
    bench: Workbench,
    sentences: Sequence[Sentence],
    words: float,
    most: int = MOST_WEIGHED,
    taken: Sequence[Sentence] = (),
) -> list[Sentence]:
    """Those that are most like all of them together, the most telling first."""
    if not (some := typical(sentences, most)):
        return []
    vectors = vectors_of(bench, some)
    merits = vectors @ vectors.mean(axis=0) + OPENS * np.array([one is sentences[0] for one in some])
    merits += np.array([fullness(one) for one in some])
    ranked = [Ranked(one, float(merit), 0) for one, merit in zip(some, merits, strict=True)]
    return [one.sentence for one in telling(bench, ranked, words, taken=taken)]


def typical(sentences: Sequence[Sentence], most: int) -> list[Sentence]:
    """In their order, those that have most of the words that recur without being everywhere."""
    own = [stems_of(flat(one.evidence)) for one in sentences]
    spread = Counter(word for words in own for word in words)
    weight = {word: math.log(n) * math.log(len(own) / n) for word, n in spread.items()}
    best = sorted(range(len(own)), key=lambda n: -sum(map(weight.__getitem__, own[n])) / math.sqrt(len(own[n]) or 1))
    return [sentences[n] for n in sorted(best[:most])]


def _parts(sentences: Sequence[Sentence], words: int) -> list[tuple[str, list[Sentence]]]:
    """By the deepest level of headings that the words suffice for. Failing that, in stretches of one length."""

    def at(level: int) -> list[tuple[str, list[Sentence]]]:
        runs = groupby(sentences, lambda one: _path(one)[:level])
        return [(one_line(path[-1], LONGEST_HEADING) if path else "", list(own)) for path, own in runs]

    if fitting := [parts for parts in map(at, (1, 2, 3)) if 1 < len(parts) <= words / A_PART]:
        return fitting[-1]
    if sum(one.words for one in sentences) <= 2 * words:
        return [("", list(sentences))]
    size = math.ceil(len(sentences) / max(words // A_STRETCH, 1))
    return [("", list(sentences[start : start + size])) for start in range(0, len(sentences), size)]


def _path(sentence: Sentence) -> list[str]:
    place = sentence.passage.place
    return [name for name in (place.sheet, *place.headings) if name and name != sentence.document.meta.title]


def entries_for(bench: Workbench, work: Work, sentences: Sequence[Sentence]) -> tuple[Entry, ...]:
    return tuple(Entry(claim_for(bench, work.question, one)) for one in in_order(sentences))
