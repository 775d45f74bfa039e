"""One document or meeting as a whole, in its own order. Each of its parts gets a share of the words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from workstation.core.documents import Document
from workstation.core.plain import one_line
from workstation.core.wording import count, listed
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked
from workstation.research.state import Work
from workstation.research.survey.headings import LONGEST_HEADING, headings_for, place_of
from workstation.research.survey.points import (
    claim_for,
    fullness,
    sentences_in_all,
    statements_among,
    telling,
    vectors_of,
)
from workstation.roles.protocols import Stage
from workstation.text.sentences import Sentence, date_of, flat, in_order
from workstation.text.times import in_words
from workstation.text.words import stems_of

KEY_POINTS = 2
# In words: the least that a part of the summary has, and what one has that the document gives no heading.
A_PART, A_STRETCH = 20, 80
# The encoders weigh this many sentences in all, and the Judge the second figure. Their words choose them from the rest.
MOST_WEIGHED, MOST_STAGED = 600, 90
# What a part's first sentence gains: it mostly says what the part is about.
OPENS = 0.08
MOST_ITEMS = 12

MEETING: dict[Stage, tuple[str, str]] = {
    "decision": ("Decisions", "decision"),
    "open": ("Open points", "open point"),
    "action": ("Who is to do what", "action"),
}
_COUNTS_AS: dict[Stage, Stage] = {"reversal": "decision", "proposal": "open"}
_MINUTES = re.compile(r"(?i)\b(?:minutes|meeting)\b")


def summary(bench: Workbench, work: Work, document: Document, words: int) -> Outline | None:
    sentences = sentences_in_all(bench, document)
    said = [one.sentence for one in statements_among([Ranked(one, 0, 0) for one in sentences])] or sentences
    if not said:
        return None
    if date_of(document) and _MINUTES.search(f"{document.meta.title} {document.name}".replace("_", " ")):
        return _minutes(bench, work, said, words)
    parts = _parts(said, words)
    shares = [math.sqrt(sum(one.words for one in part)) for _, part in parts]
    chosen = [
        central(bench, part, words * share / sum(shares), MOST_WEIGHED // len(parts))
        for (_, part), share in zip(parts, shares, strict=True)
    ]
    points = [one for own in chosen for one in own]
    day = f", {in_words(date)}" if (date := date_of(document)) else ""
    lead = f"This summarises “{one_line(document.meta.title, 100)}” ({document.name}{day})."
    if len(parts) == 1:
        return Outline((), tuple(claim_for(bench, work.question, one) for one in in_order(points)), lead, share=1.0)
    # No part is left empty for the sake of the opening.
    spare = [one for own in chosen if len(own) > 1 for one in own[:1]]
    first = in_order(central(bench, spare, words)[:KEY_POINTS])
    found = headings_for(chosen, frozenset(), bench.scorers) if not all(title for title, _ in parts) else []
    chapters = (
        Chapter(title or found[n], _entries(bench, work, [one for one in own if one not in first]))
        for n, ((title, _), own) in enumerate(zip(parts, chosen, strict=True))
    )
    opening = tuple(claim_for(bench, work.question, one) for one in first)
    return Outline(tuple(one for one in chapters if one.entries), opening, lead, share=1.0)


def central(
    bench: Workbench,
    sentences: Sequence[Sentence],
    words: float,
    most: int = MOST_WEIGHED,
    taken: Sequence[Sentence] = (),
) -> list[Sentence]:
    """Those that are most like all of them together, the most telling first."""
    if not (some := _typical(sentences, most)):
        return []
    vectors = vectors_of(bench, some)
    merits = vectors @ vectors.mean(axis=0) + OPENS * np.array([one is sentences[0] for one in some])
    merits += np.array([fullness(one) for one in some])
    ranked = [Ranked(one, float(merit), 0) for one, merit in zip(some, merits, strict=True)]
    return [one.sentence for one in telling(bench, ranked, words, taken=taken)]


def _typical(sentences: Sequence[Sentence], most: int) -> list[Sentence]:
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


def _minutes(bench: Workbench, work: Work, said: Sequence[Sentence], words: int) -> Outline:
    stages = {one: bench.team.judge.stage(flat(one.evidence)) for one in _typical(said, MOST_STAGED)}
    by_stage = {stage: [one for one, own in stages.items() if _COUNTS_AS.get(own, own) == stage] for stage in MEETING}
    by_stage = {stage: own for stage, own in by_stage.items() if own}
    size = sum(one.words for own in by_stage.values() for one in own)
    # A quarter of the words is kept for what else was said.
    kept = {
        stage: central(bench, own, sum(one.words for one in own) * min(0.75 * words / size, 1))
        for stage, own in by_stage.items()
    }
    taken = [one for own in kept.values() for one in own]
    others = [one for one in said if stages.get(one, "fact") == "fact"]
    told = central(bench, others, words - sum(one.words for one in taken), taken=taken)
    chapters = [Chapter(MEETING[stage][0], _entries(bench, work, own), verbatim=True) for stage, own in kept.items()]
    chapters += [Chapter("Also discussed" if kept else "What was discussed", _entries(bench, work, told))] * bool(told)
    document = said[0].document
    lead = f"This summarises the meeting of {in_words(date_of(document) or '')} ({document.name})."
    items = [
        one
        for one in dict.fromkeys(map(place_of, in_order(taken + told)))
        if not document.meta.title.startswith(one[:20])
    ]
    items = [one.rstrip(".?") for one in items[:MOST_ITEMS]] + ["and more"] * (len(items) > MOST_ITEMS)
    lead += f" It dealt with: {'; '.join(items)}." * bool(items)
    cut = [
        f"{len(kept[stage])} of {count(len(own), MEETING[stage][1])}"
        for stage, own in by_stage.items()
        if len(kept[stage]) < len(own) - 1
    ]
    lead += f" At this length it gives {listed(cut)}." * bool(cut)
    return Outline(tuple(chapters), lead=lead, share=1.0)


def _entries(bench: Workbench, work: Work, sentences: Sequence[Sentence]) -> tuple[Entry, ...]:
    return tuple(Entry(claim_for(bench, work.question, one)) for one in in_order(sentences))
