"""Reads two passages together, when a lead joins them and each holds a part of the question."""

from collections.abc import Sequence
from dataclasses import dataclass

from workstation.core.claims import Certainty, Claim, Finding
from workstation.core.documents import Hit, Passage
from workstation.evidence.answers import kind_fit
from workstation.evidence.odds import probability
from workstation.evidence.statements import finding_at, units
from workstation.evidence.words import content_words
from workstation.research.inquiry import Inquiry, share
from workstation.research.track import Conclusion, Lead, Part, Track

PAIRS_READ = 2
SENTENCES_A_SIDE = 3
# Set by hand, in the directions that a logistic fit on the tuning cases of two multi-hop sets gave.
_WEIGHTS = {
    "bias": -5.1,
    "margin": 0.22,
    "coverage": 5,
    "gain": 4,
    "rank": -0.5,
    "kind": 0.8,
    "far": 0.6,
    "lead": 1.2,
    "echo": -2.5,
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
    gain: float
    """How much more of the question the two hold than the better one alone."""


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
    best: Conclusion | None = None
    chosen = ranked[:PAIRS_READ]
    for rank, (pair, spans) in enumerate(
        zip(chosen, inquiry.scorers.read(question, [pair.text for pair in chosen]), strict=True)
    ):
        for span in spans:
            answer = pair.text[span.start : span.end]
            piece = next((one for one in reversed(pair.pieces) if one.at <= span.start), None)
            if piece is None or span.end > piece.at + piece.end - piece.start or not content_words(answer):
                continue
            features = {
                "margin": span.margin,
                "coverage": pair.coverage,
                "gain": min(pair.gain, 0.2),
                "rank": rank,
                "kind": kind_fit(question, answer),
                "far": piece.passage is pair.far,
                "lead": pair.lead.strength,
                "echo": set(content_words(answer)) <= track.question.words,
            }
            strength = probability(_WEIGHTS, features)
            if best is None or strength > best.strength:
                best = _conclusion(track, pair, piece, answer, strength)
    return best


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
    alone = [set(content_words(passage.in_context)) for passage in (near, far)]
    coverage = share(weights, alone[0] | alone[1])
    return _Pair(lead, far, text, tuple(pieces), coverage, coverage - max(share(weights, words) for words in alone))


def _best_sentences(passage: Passage, weights: dict[str, float], name: set[str]) -> list[tuple[int, int]]:
    def merit(span: tuple[int, int]) -> float:
        words = set(content_words(passage.text[span[0] : span[1]]))
        return share(weights, words) + 0.3 * (name <= words) + 0.2 * (span[0] == 0)

    return sorted(sorted(units(passage), key=merit, reverse=True)[:SENTENCES_A_SIDE])


def _conclusion(track: Track, pair: _Pair, piece: _Piece, answer: str, strength: float) -> Conclusion:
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
