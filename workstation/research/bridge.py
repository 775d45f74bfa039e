"""Reads two passages together, when a lead joins them and each holds a part of the question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workstation.core.claims import Certainty, Claim, Finding
from workstation.core.documents import Hit, Passage
from workstation.evidence.answers import kind_fit
from workstation.evidence.fit import period_fit, setting_of
from workstation.evidence.odds import Features, clamp, probability
from workstation.evidence.question import parse_question
from workstation.evidence.spans import is_withheld
from workstation.evidence.statements import finding_at, units
from workstation.evidence.words import content_words
from workstation.research.inquiry import Inquiry, share
from workstation.research.scope import is_title_of
from workstation.research.track import Conclusion, Lead, Part, Track

PAIRS_READ = 2
SENTENCES_A_SIDE = 3
# A logistic fit on about 190 questions: two multi-hop sets, office questions, and questions that have no answer.
_WEIGHTS = {
    "bias": -2.74,
    "margin": 0.9,
    "behind": -1.01,
    "relevance": 1.51,
    "coverage": 0.33,
    "own": 0.73,
    "gain": 1.53,
    "alone": -0.92,
    "long": 1.26,
    "wrong_kind": -1.79,
    "far": 0.51,
    "titled": 0.34,
    "lead": 1.03,
    "echo": -1.0,
    "withheld": -3.0,
    "period_other": -1.44,
}


@dataclass(frozen=True, slots=True)
class _Piece:
    passage: Passage
    start: int
    end: int
    at: int
    """Where the sentence begins in the joined text."""


@dataclass(frozen=True, slots=True)
class _Pair:
    lead: Lead
    far: Passage
    text: str
    pieces: tuple[_Piece, ...]
    coverage: float


@dataclass(frozen=True, slots=True)
class _Reading:
    pair: _Pair
    piece: _Piece
    answer: str
    features: Features


def read_pairs(inquiry: Inquiry, track: Track, passages: Sequence[Passage]) -> Conclusion | None:
    """The best answer from these passages, each read after the passage whose lead brought it."""
    question = track.question.text
    weights = inquiry.weights(question)
    pairs = [_join(track.via[passage.id], passage, weights) for passage in passages]
    scores = inquiry.scorers.rerank(question, [pair.text for pair in pairs])
    merits = [score + 6 * pair.coverage + 6 * pair.lead.strength for score, pair in zip(scores, pairs, strict=True)]
    ranked = [pair for _, pair in sorted(zip(merits, pairs, strict=True), key=lambda one: -one[0])]
    for rank, pair in enumerate(ranked[:3]):
        # The far passage is as relevant as the one that led to it, however little it looks like the question.
        near = track.hits[pair.lead.finding.evidence.passage.id].score
        track.hits[pair.far.id] = Hit(pair.far, max(track.hits[pair.far.id].score, near - 0.1 - 2 * rank))
    readings = list(_readings(inquiry, track, ranked[:PAIRS_READ]))
    best = max(readings, key=lambda one: probability(_WEIGHTS, one.features), default=None)
    return _conclusion(track, best, probability(_WEIGHTS, best.features)) if best else None


def _readings(inquiry: Inquiry, track: Track, pairs: Sequence[_Pair]) -> Iterator[_Reading]:
    question, texts = track.question.text, [pair.text for pair in pairs]
    asked, weights = parse_question(question), inquiry.weights(question)
    alone = max(share(weights, content_words(hit.passage.in_context)) for hit in track.hits.values())
    read = zip(pairs, inquiry.scorers.read(question, texts), inquiry.scorers.rerank(question, texts), strict=True)
    for pair, spans, relevance in read:
        for span in spans:
            answer = pair.text[span.start : span.end]
            piece = next((one for one in reversed(pair.pieces) if one.at <= span.start), None)
            if piece is None or span.end > piece.at + piece.end - piece.start or not content_words(answer):
                continue
            quote, fit = piece.passage.text[piece.start : piece.end], kind_fit(question, answer)
            other = pair.far if piece.passage is not pair.far else pair.lead.finding.evidence.passage
            said, beside = (set(content_words(text)) for text in (piece.passage.in_context, other.in_context))
            features = {
                "margin": clamp(span.margin, -12, 12) / 12,
                "behind": clamp(spans[0].margin - span.margin, 0, 4) / 4,
                "relevance": clamp(relevance, -10, 10) / 10,
                "coverage": share(weights, content_words(pair.text)),
                "own": share(weights, content_words(quote)),
                "gain": min(share(weights, beside - said), 0.3),
                "alone": alone,
                "long": min(len(track.question.words), 12) / 12,
                "wrong_kind": fit < 0,
                "far": piece.passage is pair.far,
                "titled": is_title_of(pair.lead.name, pair.far.document),
                "lead": pair.lead.strength,
                "echo": set(content_words(answer)) <= track.question.words,
                "withheld": is_withheld(quote),
            } | period_fit(asked, setting_of(piece.passage), quote, answer)
            yield _Reading(pair, piece, answer, features)


def as_claim(finding: Finding, answer: str | None, strength: float) -> Claim:
    """A single quotation that has not been set against others, and so is never of high certainty."""
    certainty: Certainty = "medium" if strength >= 0.35 else "low"
    return Claim(finding.statement, (finding.evidence,), answer, certainty=certainty, strength=strength)


def _join(lead: Lead, far: Passage, weights: dict[str, float]) -> _Pair:
    near, name = lead.finding.evidence.passage, set(content_words(lead.name))
    text, pieces = "", []
    for passage in (near, far):
        text += f"{passage.context}. "
        for start, end in _best_sentences(passage, weights, name):
            pieces.append(_Piece(passage, start, end, len(text)))
            text += passage.text[start:end] + " "
    return _Pair(lead, far, text, tuple(pieces), share(weights, content_words(f"{near.in_context} {far.in_context}")))


def _best_sentences(passage: Passage, weights: dict[str, float], name: set[str]) -> list[tuple[int, int]]:
    def merit(span: tuple[int, int]) -> float:
        words = set(content_words(passage.text[span[0] : span[1]]))
        return share(weights, words) + 0.3 * (name <= words) + 0.2 * (span[0] == 0)

    # The other rows of a table are about other things.
    rows = [span for span in units(passage) if name <= set(content_words(passage.text[span[0] : span[1]]))]
    spans = rows if rows and passage.role == "table" else units(passage)
    return sorted(sorted(spans, key=merit, reverse=True)[:SENTENCES_A_SIDE])


def _conclusion(track: Track, reading: _Reading, strength: float) -> Conclusion:
    pair, piece, answer = reading.pair, reading.piece, reading.answer

    def finding(one: _Piece) -> Finding:
        return finding_at(one.passage, one.passage.start + one.start, one.passage.start + one.end)

    if piece.passage is pair.far:
        link = pair.lead.finding
    else:
        far = [one for one in pair.pieces if one.passage is pair.far]
        link = finding(
            max(far or [piece], key=lambda one: len(track.question.words & set(content_words(finding(one).statement))))
        )
    claims = as_claim(finding(piece), answer, strength), as_claim(link, pair.lead.name, strength)
    step = f"Two sources, joined by {pair.lead.name}, each hold a part of the question."
    return Conclusion(answer, strength, (Part(track.id, track.topic.text, claims),), (step,))
