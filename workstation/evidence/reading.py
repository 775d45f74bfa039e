"""Reads passages for a topic: answers to a question, or statements for a survey."""

import unicodedata
from collections.abc import Sequence

from workstation.core.claims import Finding
from workstation.core.documents import Passage
from workstation.core.scorers import Scorers
from workstation.evidence import weights
from workstation.evidence.answers import same_answer
from workstation.evidence.cells import read_cells
from workstation.evidence.context import TextOf
from workstation.evidence.fit import setting_of
from workstation.evidence.language import can_check, is_small_word
from workstation.evidence.odds import clamp, log_odds, probability
from workstation.evidence.question import parse_question, stems_of
from workstation.evidence.rewording import as_statement
from workstation.evidence.spans import MARGIN_RANGE, Candidate, read_prose
from workstation.evidence.statements import finding_at, is_whole, standing_span, units
from workstation.evidence.words import fold, plain_words

__all__ = ["finding_at", "read_answers", "read_statements"]

# The reranker reads this many sentences for each one that is wanted; word overlap picks them.
SHORTLIST = 5
# The reranker rates a lone sentence lower than a passage. At this logit, half were on the topic.
EVEN_RELEVANCE = -4.0
# The entailment model tests this many answers a reading. More found no further conflicts in the trial runs.
VERIFIED = 4
WORTH_VERIFYING = 0.05
# In tenths of the reranker's logits, and as a strength at first sight. Of six pairs tried, these abstained best.
AS_RELEVANT, AN_ANSWER = 0.4, 0.4
# What an answer keeps of its strength when it was not tested.
UNVERIFIED = 0.6


def read_answers(
    question: str,
    passages: Sequence[Passage],
    scorers: Scorers,
    *,
    aliases: Sequence[str] = (),
    text_of: TextOf | None = None,
) -> list[Finding]:
    """Possible answers, weak ones included, the strongest first.

    `aliases` are other names for the question's subject. With `text_of`, a subject that a document names only at its
    start counts for all of its passages. Text in a language that the models do not know gives findings without answers.
    """
    known = [passage for passage in passages if can_check(passage.text, scorers) and can_check(question, scorers)]
    found = [_unread(question, passage) for passage in passages if passage not in known]
    for candidate in candidates(question, known, scorers, aliases=aliases, text_of=text_of):
        passage = candidate.passage
        start, end = passage.start + candidate.start, passage.start + candidate.end
        found.append(finding_at(passage, start, end, answer=candidate.answer, strength=strength_of(candidate)))
    return sorted(filter(None, found), key=lambda finding: -finding.strength)


def candidates(
    question: str,
    passages: Sequence[Passage],
    scorers: Scorers,
    *,
    aliases: Sequence[str] = (),
    text_of: TextOf | None = None,
) -> list[Candidate]:
    """Possible answers with their measurements, before these are weighed."""
    asked = parse_question(question)
    settings = [setting_of(passage, text_of, aliases) for passage in passages]
    prose = [setting for setting in settings if setting.passage.role != "table"]
    rows = [setting for setting in settings if setting.passage.role in ("table", "header")]
    found = read_prose(asked, prose, scorers) + read_cells(asked, rows, scorers)
    # In a lone passage a name may be left unsaid. Beside others that have it, this one is about something else.
    is_named = any(all(name <= setting.nearby for name in asked.names) for setting in settings)
    for one in found:
        one.features["named_elsewhere"] = is_named * one.features["name_absent"]
    for wording in dict.fromkeys(one.question for one in found):
        group = [one for one in found if one.question == wording]
        for one, relevance in zip(group, scorers.rerank(wording, [one.premise for one in group]), strict=True):
            one.features["relevance"] = clamp(relevance, -10, 10) / 10
    _count_the_silent(found)
    if tested := _worth_testing(found):
        _test(tested, scorers)
    return found


def _count_the_silent(found: Sequence[Candidate]) -> None:
    """If several documents are squarely on the question and only one seems to answer it, that is often a misreading."""
    by_document: dict[str, list[Candidate]] = {}
    for one in found:
        by_document.setdefault(one.passage.document.id, []).append(one)
    for one in found:
        floor, silent = max(0.0, one.features["relevance"] - AS_RELEVANT), 0.0
        for others in (others for key, others in by_document.items() if key != one.passage.document.id):
            if max(other.features["relevance"] for other in others) < floor:
                continue
            if any(same_answer(one.answer, other.answer) for other in others):
                silent -= 0.5
            elif max(map(_first_sight, others)) < AN_ANSWER:
                silent += 1
        one.features["silent"] = clamp(silent, 0, 3)


def _test(tested: Sequence[Candidate], scorers: Scorers) -> None:
    """Adds the dear measurements: whether the quotation alone bears the answer out, to entailment and the reader."""
    statements = [as_statement(one.question, one.answer) for one in tested]
    verdicts = scorers.entail([(one.premise, statement) for one, statement in zip(tested, statements, strict=True)])
    for one, verdict in zip(tested, verdicts, strict=True):
        one.features["entailed"] = log_odds(verdict.entails) / 5
        one.features["contradicted"] = log_odds(verdict.contradicts) / 5
        if "row" not in one.features:
            (spans,) = scorers.read(one.question, [one.premise])
            again = [span.margin for span in spans if same_answer(one.premise[span.start : span.end], one.answer)]
            one.features["reread"] = clamp(max(again, default=-MARGIN_RANGE) / MARGIN_RANGE, -1, 1)
            one.features["refused"] *= one.features["reread"] < 0


def strength_of(candidate: Candidate) -> float:
    if "entailed" not in candidate.features:
        return UNVERIFIED * _first_sight(candidate) / (1 + candidate.features["silent"])
    return probability(weights.CELL_TESTED if "row" in candidate.features else weights.PROSE_TESTED, candidate.features)


def _first_sight(candidate: Candidate) -> float:
    return probability(weights.CELL if "row" in candidate.features else weights.PROSE, candidate.features)


def _worth_testing(found: Sequence[Candidate]) -> list[Candidate]:
    """The likeliest, but each answer once before any twice: copies of one memo must not crowd out its rival."""
    ranked = sorted((one for one in found if _first_sight(one) >= WORTH_VERIFYING), key=_first_sight, reverse=True)
    firsts, repeats = [], []
    for n, one in enumerate(ranked):
        if not any(same_answer(one.answer, other.answer) for other in ranked[:n]):
            firsts.append(one)
        elif all(one.premise != other.premise for other in ranked[:n]):
            repeats.append(one)
    return (firsts + repeats)[:VERIFIED]


def _unread(question: str, passage: Passage) -> Finding | None:
    """The sentence that shares most with the question. Only words and their beginnings can be compared."""
    wanted = {part for word in plain_words(question) if not is_small_word(word) for part in _parts(word)}

    def shared(span: tuple[int, int]) -> float:
        text = fold(f"{passage.context} {passage.text[span[0] : span[1]]}")
        return sum(part in text for part in wanted) / len(wanted)

    if not wanted or not units(passage):
        return None
    start, end = max(units(passage), key=shared)
    return finding_at(passage, passage.start + start, passage.start + end, strength=0.9 * shared((start, end)) ** 1.5)


def _parts(word: str) -> list[str]:
    """A word's beginning; or, in a script that is written without spaces, its pairs of characters."""
    unspaced = unicodedata.east_asian_width(word[0]) == "W"
    return [word[n : n + 2] for n in range(max(len(word) - 1, 1))] if unspaced else [word[:5]]


def read_statements(topic: str, passages: Sequence[Passage], scorers: Scorers, *, limit: int) -> list[Finding]:
    """Up to `limit` whole sentences or rows on the topic, the most relevant first."""
    asked = parse_question(topic)
    pool = []
    for rank, passage in enumerate(passages):
        if passage.role in ("body", "quoted", "table"):
            spans = dict.fromkeys(standing_span(passage, *span) for span in units(passage) if is_whole(passage, *span))
            for place, (start, end) in enumerate(spans):
                overlap = asked.coverage(stems_of(passage.text[start:end]))
                pool.append((overlap + 0.3 / (1 + rank / 4) + 0.1 / (1 + place), passage, start, end))
    pool = sorted(pool, key=lambda one: -one[0])[: SHORTLIST * limit]
    texts = [f"{passage.context}. {passage.text[start:end]}" for _, passage, start, end in pool]
    found: list[Finding] = []
    scored = zip(scorers.rerank(topic, texts) if texts else [], pool, strict=True)
    for relevance, (_, passage, start, end) in sorted(scored, key=lambda one: -one[0]):
        start, end = passage.start + start, passage.start + end
        taken = (one.evidence for one in found if one.evidence.passage == passage)
        if not any(one.start < end and start < one.end for one in taken):
            strength = probability({"bias": -EVEN_RELEVANCE / 2, "relevance": 0.5}, {"relevance": relevance})
            found.append(finding_at(passage, start, end, strength=strength))
    return found[:limit]
