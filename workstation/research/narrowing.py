"""Cuts passages down to the few sentences that a Reader is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workstation.core.documents import Hit, Passage
from workstation.core.scorers import Scorers
from workstation.text.sentences import Sentence, in_order, sentences_in
from workstation.text.words import stems_of

# A sentence's merit is its cosine to the question, plus these shares of the reranker's logits for it and for its
# passage. The reranker alone wants the question's own words. Chosen by how often the sentences held the marked
# evidence, which `benchmarks/readers.py` reports.
OWN_LOGIT, PASSAGE_LOGIT = 0.025, 0.018
# How many passages back a list's introduction, or an agenda item, is looked for.
LOOK_BACK = 6
# A sentence this near the best in merit bears on the same point.
BESIDE = 0.2
MORE, MORE_IN_FULL = 3, 4
LONGEST_LIST = 12
# In words.
A_HEADING = 5

PassagesOf = Callable[[str], Sequence[Passage]]


@dataclass(frozen=True, slots=True)
class Ranked:
    sentence: Sentence
    merit: float
    nearness: float
    """The cosine to the question."""


def sentences_of(passage: Passage, passages_of: PassagesOf) -> list[Sentence]:
    if passage.role == "table":
        return sentences_in(passage)
    before = [one for one in passages_of(passage.document.id) if one.end <= passage.start][-LOOK_BACK:]
    return sentences_in(passage, [one for one in before if one.place.headings == passage.place.headings])


def rank(question: str, hits: Sequence[Hit], scorers: Scorers, passages_of: PassagesOf) -> list[Ranked]:
    """Every sentence of the hits, the best first. A hit's score is the reranker's logit."""
    found = [(sentence, hit.score) for hit in hits for sentence in sentences_of(hit.passage, passages_of)]
    texts = [sentence.in_context for sentence, _ in found]
    cosines = scorers.embed(texts) @ scorers.embed([question], query=True)[0]
    ranked = [
        Ranked(sentence, float(cosine) + OWN_LOGIT * own + PASSAGE_LOGIT * score, float(cosine))
        for (sentence, score), cosine, own in zip(found, cosines, scorers.rerank(question, texts), strict=True)
    ]
    return sorted(ranked, key=lambda one: -one.merit)


def choose(sentences: Sequence[Sentence], words: int) -> list[Sentence]:
    """The first that fit. A sentence's place and lead-in count towards the words once, and so does a copy of it."""
    chosen: list[Sentence] = []
    given: set[str] = set()
    for sentence in sentences:
        parts = {sentence.where, sentence.lead_in.quote if sentence.lead_in else "", sentence.text} - given
        cost = sum(len(part.split()) for part in parts)
        if sentence.text in parts and (cost <= words or not chosen):
            chosen.append(sentence)
            given |= parts
            words -= cost
        elif sentence.text in parts and words < cost / 2:
            break
    return chosen


def around(picked: Sequence[Sentence], ranked: Sequence[Ranked], *, told_in_full: bool) -> list[Sentence]:
    """What goes with the first of the picked: the others, the list that it opens, and its document's next best.

    An account that is `told_in_full` also goes on as its paragraph does.
    """
    first = picked[0]
    own = [one for one in ranked if one.sentence.document.id == first.document.id]
    listed = [one.sentence for one in own if one.sentence.listed and one.sentence.lead_in == first.evidence]
    saying = [one for one in own if _says_something(one.sentence)]
    near = [one.sentence for one in saying if one.merit >= own[0].merit - BESIDE and one.sentence not in picked]
    paragraph = in_order([one.sentence for one in saying if one.sentence.passage.id == first.passage.id])
    following = [one for one in paragraph if one.id > first.id and one.lead_in == first.lead_in]
    near = list(dict.fromkeys((*following[:1], *near)))[:MORE_IN_FULL] if told_in_full else near[:MORE]
    if first.passage.role == "table":
        near = []
    return [one for one in in_order([first, *picked, *in_order(listed)[:LONGEST_LIST], *near]) if one != first]


def _says_something(sentence: Sentence) -> bool:
    """Not the heading of a clause in plain text, nor the introduction of a list that is not shown."""
    text = sentence.evidence.quote.rstrip("\"'”’) ")
    is_heading = sentence.words <= A_HEADING and (not text.endswith(".") or len(stems_of(text)) < 2)
    return sentence.listed or not (text.endswith(":") or (is_heading and not sentence.lead_in))
