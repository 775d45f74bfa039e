"""Picks the sentences that a report is made of: each makes sense alone, and says what no other does."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from workstation.core.claims import Claim, Evidence, Finding
from workstation.core.documents import Document
from workstation.evidence.reconcile import statements
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked, sentences_of
from workstation.research.vectors import Vector
from workstation.text.questions import Question
from workstation.text.sentences import Sentence, flat
from workstation.text.words import plain_words, stems_of

# What a statement loses for repeating a chosen one, and for each chosen one from the same place.
REPEAT_COST, SAME_PLACE_COST = 0.35, 0.05
# What it gains for having so many content words.
FULL, A_FULL_SENTENCE = 0.2, 12
# From this cosine on, two sentences with the same figures make one point.
SAME_POINT = 0.9
# With fewer content words, a sentence says nothing by itself.
FEWEST_WORDS = 4
# In words: a line that has no full stop and is no longer than this is a heading or a label.
LONGEST_HEADING = 12
# In characters: where a letterhead or a title page stands.
TOP = 200
# In words: the most that a sentence and the one that it leans on may have together.
LONGEST_PAIR = 70

# Words that point back at the sentence before.
_LEANS = re.compile(
    r"(?:It|Its|They|Their|He|She|His|Her|This|These|That|Those|Such|But|However|Thus|Therefore|Instead|Otherwise)\b"
    r"|(?:\w+ ){1,2}(?:these|those|such|their)\b|\w+, (?:this|these|they)\b"
)
_EXHIBITS = ("fig", "figs", "figure", "figures", "table")
_ADDRESS = re.compile(r"\S+://\S+|\S*@\S+")


def is_a_statement(sentence: Sentence, fewest: int = FEWEST_WORDS) -> bool:
    """Not a question, a list's introduction, a row of names, nor a line of a letterhead or a title page."""
    text, passage = sentence.evidence.quote.rstrip("\"'”’) "), sentence.passage
    is_plain_line = not (sentence.listed or sentence.lead_in or sentence.speaker) and passage.role != "table"
    is_heading = is_plain_line and text[-1:].isalnum() and sentence.words <= LONGEST_HEADING and passage.start < TOP
    said = _ADDRESS.sub("", text.removeprefix(sentence.speaker))
    if passage.role != "table" and said.isascii() and 2 * sum(map(str.istitle, said.split())) > len(said.split()):
        return False
    return len(stems_of(said)) >= fewest and not text.endswith(("?", ":")) and not is_heading


def leans_back(text: str) -> bool:
    return bool(_LEANS.match(text))


def is_bound(sentence: Sentence) -> bool:
    """It points at a figure or a table, or has lost its beginning."""
    points = any(a in _EXHIBITS and b[0].isdigit() for a, b in pairwise(plain_words(sentence.text)))
    first = sentence.text[0]
    return points or (not sentence.listed and (first.islower() or first in "(.,;"))


def statements_among(ranked: Sequence[Ranked]) -> list[Ranked]:
    """An agenda item is shown with what was said under it, and is no point of its own."""
    items = {(one.sentence.document.id, one.sentence.lead_in.start) for one in ranked if one.sentence.lead_in}
    return [one for one in ranked if is_a_statement(one.sentence) and one.sentence.id not in items]


def sentences_in_all(bench: Workbench, document: Document) -> list[Sentence]:
    passages = (one for one in bench.passages_of(document.id) if one.role in ("body", "table"))
    return [sentence for one in passages for sentence in sentences_of(one, bench.passages_of)]


def vectors_of(bench: Workbench, sentences: Sequence[Sentence]) -> Vector:
    return bench.scorers.embed([one.with_lead_in for one in sentences])


def telling(
    bench: Workbench, pool: Sequence[Ranked], words: float, *, spread: bool = True, taken: Sequence[Sentence] = ()
) -> list[Ranked]:
    """Those that say most and repeat least, the best first. With `spread`, from as many places as merit allows.

    `taken` is what the report has already.
    """
    if not pool:
        return []
    vectors, merits = vectors_of(bench, [one.sentence for one in pool]), np.array([one.merit for one in pool])
    places = [_place(one.sentence) for one in pool]
    merits -= SAME_PLACE_COST * spread * np.array([sum(place == _place(one) for one in taken) for place in places])
    nearest, chosen = np.zeros(len(pool)), list[Ranked]()
    while np.isfinite(merits).any():
        best = int((merits - REPEAT_COST * nearest).argmax())
        merits[best] = -np.inf
        own = pool[best].sentence
        if chosen and own.words > 2 * words:
            break
        whole = _with_what_it_leans_on(bench, own)
        if any(_overlap(own, one.sentence) for one in chosen) or any(_overlap(whole, one) for one in taken):
            continue
        if before := next((one for one in chosen if _overlap(whole, one.sentence)), None):
            # It goes on from a chosen sentence, and would make no sense under another heading.
            both = replace(before.sentence, evidence=replace(before.sentence.evidence, end=own.evidence.end))
            if both.words > LONGEST_PAIR:
                continue
            chosen[chosen.index(before)] = replace(before, sentence=both)
        else:
            chosen.append(replace(pool[best], sentence=whole))
        words -= own.words if before else whole.words
        nearest = np.maximum(nearest, alike := vectors @ vectors[best])
        merits[[n for n in (alike >= SAME_POINT).nonzero()[0] if _same_figures(pool[n].sentence, whole)]] = -np.inf
        merits -= SAME_PLACE_COST * spread * np.array([place == places[best] for place in places])
    return chosen


def fullness(sentence: Sentence, known: frozenset[str] = frozenset()) -> float:
    """What it gains for saying something. A sentence that only restates the question is nearest to it."""
    return FULL * min(len(stems_of(flat(sentence.evidence)) - known) / A_FULL_SENTENCE, 1)


def _place(sentence: Sentence) -> tuple[str, int | None]:
    return sentence.where, sentence.lead_in.start if sentence.lead_in else None


def _with_what_it_leans_on(bench: Workbench, sentence: Sentence) -> Sentence:
    own, passage = sentence.evidence, sentence.passage
    before = [one for one in sentences_of(passage, bench.passages_of) if one.evidence.end <= own.start][-1:]
    if not (before and leans_back(own.quote)):
        return sentence
    both = replace(sentence, evidence=replace(own, start=before[0].evidence.start))
    is_one_line = "\n" not in passage.text[before[0].evidence.end - passage.start : own.start - passage.start]
    return both if is_one_line and both.words <= LONGEST_PAIR else sentence


def _overlap(a: Sentence, b: Sentence) -> bool:
    return a.document == b.document and a.evidence.start < b.evidence.end and b.evidence.start < a.evidence.end


def _same_figures(a: Sentence, b: Sentence) -> bool:
    ours, theirs = ({word for word in plain_words(one.text) if word[0].isdigit()} for one in (a, b))
    return ours <= theirs


def claims_of(
    bench: Workbench, question: Question, points: Sequence[Ranked], others: Sequence[Ranked] = ()
) -> list[Claim]:
    """A claim for each point, in their order. Whatever among the `others` says the same is its further evidence."""
    if not points:
        return []
    alike = vectors_of(bench, [one.sentence for one in others]) @ vectors_of(bench, [one.sentence for one in points]).T
    claims = []
    for n, point in enumerate(points):
        echoes = (others[int(at)] for at in (alike[:, n] >= SAME_POINT).nonzero()[0])
        said = [point, *(one for one in echoes if one.sentence.document != point.sentence.document)]
        strength = min(0.6 + point.nearness / 2, 0.8)
        findings = [Finding(one.sentence.evidence, one.sentence.in_context, None, strength) for one in said]
        found = statements(question, findings, bench.context)
        claims.append(next(one for one in found if point.sentence.evidence in _spans(one)))
    return claims


def claim_for(bench: Workbench, question: Question, sentence: Sentence) -> Claim:
    """For a sentence that was chosen by its place, and not by its nearness to a question."""
    return claims_of(bench, question, [Ranked(sentence, 0, 0.3)])[0]


def _spans(claim: Claim) -> list[Evidence]:
    return [replace(one, origin="") for one in claim.evidence]
