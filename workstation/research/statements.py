"""Chooses what a survey says: the sentences nearest to its subject that do not repeat each other.

The embedder judges here. A reranker wants the question's own words, and what belongs under a broad subject rarely
has them: nothing in "1,150 solar panels" says "environment".
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workstation.core.claims import Claim, Finding
from workstation.core.documents import Passage
from workstation.evidence.fit import section_names
from workstation.evidence.names import names_in
from workstation.evidence.statements import finding_at, is_whole, leans_back, standing_span, units
from workstation.evidence.versions import is_in_force
from workstation.evidence.words import content_words
from workstation.research.inquiry import Inquiry
from workstation.research.intent import REQUEST
from workstation.research.key_documents import opening_of, standing_of
from workstation.research.question import AUXILIARY
from workstation.research.track import Track
from workstation.research.vectors import Vector, unit
from workstation.research.vocabulary import synonyms_in

# About four minutes' reading. A deep run may say twice as much.
REPORT_WORDS = 780
# Statements nearer than this in the embedder's space make the same point; nearer than the second, they are one claim.
SAME_POINT, SAME_CLAIM = 0.8, 0.92
# The costs and the floors are in units of cosine, and were set by reading surveys of office files and of proposals.
LIKENESS_COST = 0.2
CROWDING_COST = 0.035
OPENING_BONUS = 0.05
KEY_DOCUMENTS = 3
SHORTEST_WITHOUT_A_FIGURE = 7
"""In words."""
BEST_FEW = 8
SHARE_OF_BEST = 0.5
PADDING = 0.3
"""The report ends when the next statement, less its costs, has under this share of the best one's merit."""
ON_THE_SUBJECT = 0.3
FEEDBACK_PASSAGES = 4
# A name in this share of the documents is the organisation's own, and narrows nothing.
EVERYWHERE = 0.2

_SECOND_PART = re.compile(r"(?i),? and (?:what|how|why)\b.*$")
_THIS_DOCUMENT = re.compile(
    r"(?i)^(?:summari[sz]e\b ?)?(?:(?:this|the|it)\b)? ?(?:paper|document|file|report|text|article|book|note)?\W*$"
)
_FIELD = re.compile(
    r"(?:[\w-]+ ){0,2}[\w-]+: (?:\S+ ){0,7}\S+$|(?:Made|Dated|Issued|Agreed|Prepared|In force|Effective) (?:on|by"
    r"|from|\d)"
)
"""Such as "Author: Ann Lee, Safety Manager." It belongs to a document's head, and says nothing of its subject."""
_ASIDE = re.compile(
    r"(?i)\b(?:I|I'm|I've|my|me|you|your|please)\b"
    r"|^(?:but|and|so|or|also|then|otherwise|instead|in fact|consequently|additionally|e\.g|for example|note)\b"
    r"|\b(?:above|below|as follows)\b"
)


def subject_of(inquiry: Inquiry, track: Track) -> str:
    """The survey's subject, without the request around it. For "summarise this", the document's title."""
    text = _SECOND_PART.sub("", REQUEST.sub("", track.question.text))
    for name in (
        set(track.question.named) - set(subject_names(inquiry, track))
        if track.scope.names or not track.scope.strict
        else ()
    ):
        text = re.sub(rf"{re.escape(name)}(?:['’]s)? ?", "", text) if inquiry.shelf.count(name) else text
    if _THIS_DOCUMENT.match(text) or not content_words(text):
        return "; ".join(document.meta.title for document in inquiry.shelf.documents()[:3])
    return text.strip(" .?")


def other_words(inquiry: Inquiry, track: Track) -> list[str]:
    """The subject as the glossary and the user's synonyms would put it."""
    subject = subject_of(inquiry, track)
    others = synonyms_in(subject, inquiry.settings.synonyms)
    return [subject.replace(term, other) for term, wordings in others.items() for other in wordings][:4]


def subject_names(inquiry: Inquiry, track: Track) -> list[str]:
    """The names that a statement should mention. The organisation's own name goes without saying in its files."""
    question, names = track.question, []
    for start, end in question.names:
        name = question.text[start:end]
        acts = re.search(rf"(?i)\b{AUXILIARY} $", question.text[:start]) or question.text[end:].startswith(("'s", "’s"))
        is_own = (
            acts
            and len(content_words(question.unnamed)) > 1
            and inquiry.shelf.count(name) > max(EVERYWHERE * inquiry.shelf.size(), 3)
        )
        if not is_own and not (track.scope.strict and (name in track.scope.names or not track.scope.names)):
            names.append(name)
    return names


def statements_in(passages: Sequence[Passage]) -> list[Finding]:
    """Every whole sentence. A row says too little away from its table."""
    found = []
    for passage in passages:
        if passage.role == "body":
            spans = dict.fromkeys(standing_span(passage, *span) for span in units(passage) if is_whole(passage, *span))
            whole = [(a, b) for a, b in spans if _stands_alone(passage.text[a:b])]
            found += [finding_at(passage, passage.start + a, passage.start + b) for a, b in whole]
    return found


def _stands_alone(sentence: str) -> bool:
    if len(sentence.split()) < SHORTEST_WITHOUT_A_FIGURE and not re.search(r"\d|(?<= )[A-Z][a-z]", sentence):
        return False
    return not (leans_back(sentence) or "\n" in sentence or _FIELD.match(sentence))


def choose(inquiry: Inquiry, track: Track) -> list[Finding]:
    pool = track.findings
    if not pool:
        return []
    vectors = inquiry.embed([finding.evidence.quote for finding in pool])
    merit = _merits(inquiry, track, vectors)
    if merit is None:
        return []
    # One outstanding sentence must not raise the bar for all the others.
    top = max(float(np.sort(merit)[-BEST_FEW:].mean()), 0.75 * float(merit.max()))
    documents = [finding.evidence.passage.document.id for finding in pool]
    # With few documents, many statements from each is the point.
    crowding = CROWDING_COST * min(
        1.0, (len({one for one, value in zip(documents, merit, strict=True) if value > 0.7 * merit.max()}) / 6) ** 2
    )
    likeness, crowd, chosen = np.zeros(len(pool)), Counter[str](), list[int]()
    words = REPORT_WORDS * (2 if inquiry.depth == "deep" else 1)
    left = [n for n in range(len(pool)) if merit[n] >= SHARE_OF_BEST * top]
    while words > 0 and left:
        worth = {n: merit[n] - LIKENESS_COST * likeness[n] - crowding * crowd[documents[n]] for n in left}
        best = max(worth, key=worth.__getitem__)
        if worth[best] < PADDING * top:
            break
        chosen.append(best)
        words -= len(pool[best].evidence.quote.split())
        crowd[documents[best]] += 1
        likeness = np.maximum(likeness, vectors @ vectors[best])
        left = [n for n in left if likeness[n] < SAME_POINT and not _overlap(pool[n], pool[best])]
    # What repeats a chosen statement goes along, as it may be a second origin.
    repeats = [
        n for n in range(len(pool)) if likeness[n] >= SAME_CLAIM and not any(_overlap(pool[n], pool[m]) for m in chosen)
    ]
    return [
        replace(pool[n], strength=0.5 + 0.42 * max(float(merit[n] / merit.max()), 0) ** 2) for n in chosen + repeats
    ]


def most_telling(inquiry: Inquiry, track: Track, claims: Sequence[Claim]) -> list[Claim]:
    """The claims that answer the survey's question most directly first. Among so few, the reranker judges well."""
    quotes = [claim.evidence[0].quote for claim in claims]
    wordings = [subject_of(inquiry, track), *other_words(inquiry, track)[:2]]
    # The quotation alone, since it will stand at the head of the report without its title.
    scores = np.max([inquiry.scorers.rerank(wording, quotes) for wording in wordings], axis=0)
    merits = dict(zip(claims, map(float, scores), strict=True))
    given = Counter(claim.evidence[0].passage.document.id for claim in claims)
    for claim, quote in zip(claims, quotes, strict=True):
        passage = claim.evidence[0].passage
        # The opening of the document that gives most of the report also heads it.
        lead = 12 * (given[passage.document.id] / max(given.values())) ** 2 * (passage.id in track.openings)
        merits[claim] += 14 * claim.strength + lead - 3 * bool(_ASIDE.search(quote))
        merits[claim] -= 9 * (claim.outdated or not is_in_force(passage.document))
    return sorted(claims, key=lambda claim: -merits[claim])


def _overlap(one: Finding, other: Finding) -> bool:
    a, b = one.evidence, other.evidence
    return a.passage.document.id == b.passage.document.id and a.start < b.end and b.start < a.end


def key_openings(inquiry: Inquiry, track: Track) -> list[Passage]:
    """How the documents that are most about the subject begin. A search finds their details, and misses the gist."""
    if not track.findings:
        return []
    standing = standing_of(inquiry, track.findings, _subject_vector(inquiry, track), past=bool(track.question.years))
    best = sorted((one for one in standing if standing[one] > OPENING_BONUS), key=lambda one: -standing[one])
    return [opening for document in best[:KEY_DOCUMENTS] if (opening := opening_of(inquiry, document))]


def _subject_vector(inquiry: Inquiry, track: Track) -> Vector:
    return unit(inquiry.embed([subject_of(inquiry, track), *other_words(inquiry, track)], query=True).mean(axis=0))


def _naming(name: set[str], quote: str, passage: Passage) -> float:
    """How surely a sentence is about the name. A section that is headed by another name is about that one."""
    if name <= set(content_words(quote)):
        return 1.3
    if (own := section_names(passage)) and not name <= set(content_words(" ".join(own))):
        return 0.0 if len(passage.place.headings[-1].split()) <= 3 else 0.8
    return (
        1.1 if name <= set(content_words(passage.context)) else 0.8 if name <= set(content_words(passage.text)) else 0.3
    )


def _merits(inquiry: Inquiry, track: Track, vectors: Vector) -> Vector | None:
    """How well each statement, and the passage around it, fits the subject. None if nothing is on the subject."""
    pool, names = track.findings, [set(content_words(name)) for name in subject_names(inquiry, track)]
    passages = [finding.evidence.passage for finding in pool]
    ids = np.array([passage.id for passage in passages])
    headings = inquiry.embed([passage.context for passage in passages])
    means = {one: unit(vectors[ids == one].mean(axis=0)) for one in dict.fromkeys(ids)}
    around = np.stack([unit(means[one] + 0.5 * heading) for one, heading in zip(ids, headings, strict=True)])
    subject = _subject_vector(inquiry, track)
    reranked = np.array([np.clip(track.hits[one].score if one in track.hits else -11, -11, 5) + 11 for one in ids]) / 16
    if max((vectors @ subject).max(), (around @ subject).max()) < ON_THE_SUBJECT and reranked.max() < 0.5:
        return None
    # The best passages show how the sources speak of the subject.
    best = list(dict.fromkeys(ids[np.argsort(-(around @ subject + 0.2 * reranked), kind="stable")]))[:FEEDBACK_PASSAGES]
    focus = unit(subject + 0.6 * unit(np.mean([means[one] for one in best], axis=0)))
    merit = 0.45 * vectors @ focus + 0.45 * around @ focus + 0.1 * reranked
    standing = standing_of(inquiry, pool, subject, past=bool(track.question.years))
    for n, (finding, passage) in enumerate(zip(pool, passages, strict=True)):
        quote = finding.evidence.quote
        merit[n] *= max((_naming(name, quote, passage) for name in names), default=1.0)
        merit[n] += standing[passage.document] + 0.03 * bool(names_in(quote)) + 0.02 * bool(re.search(r"\d", quote))
        merit[n] += OPENING_BONUS * (finding.evidence.start < 400 or passage.id in track.openings)
        merit[n] -= 0.06 * bool(_ASIDE.search(quote)) + 0.05 * (len(quote.split()) < 9)
    return merit.astype(np.float32) if merit.max() > 0.15 else None
