"""Reads passages for a topic: answers to a question, or statements for a survey."""

import re
from collections.abc import Sequence

from workstation.core.claims import Finding
from workstation.core.documents import Passage
from workstation.core.scorers import Scorers
from workstation.evidence import weights
from workstation.evidence.cells import read_cells
from workstation.evidence.context import TextOf
from workstation.evidence.fit import setting_of
from workstation.evidence.language import can_check
from workstation.evidence.odds import probability
from workstation.evidence.question import parse_question, stems_of
from workstation.evidence.spans import Candidate, read_prose
from workstation.evidence.statements import LONGEST_SENTENCE, finding_at, standing_span, units

__all__ = ["finding_at", "read_answers", "read_statements"]

# The reranker reads this many sentences for each one that is wanted; word overlap picks them.
SHORTLIST = 5
# The reranker rates a lone sentence lower than a passage. At this logit, half were on the topic.
EVEN_RELEVANCE = -4.0
SHORTEST_STATEMENT = 5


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
        strength = probability(weights.CELL if "row" in candidate.features else weights.PROSE, candidate.features)
        start, end = passage.start + candidate.start, passage.start + candidate.end
        found.append(finding_at(passage, start, end, answer=candidate.answer, strength=strength))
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
    return read_prose(asked, prose, scorers) + read_cells(asked, rows, scorers)


def _unread(question: str, passage: Passage) -> Finding | None:
    """The sentence that shares most with the question. Only words and their beginnings can be compared."""
    wanted = {stem[:5] for stem in stems_of(question) if len(stem) > 3 or not stem.isascii() or stem.isdigit()}

    def shared(span: tuple[int, int]) -> float:
        text = " ".join(stems_of(f"{passage.context} {passage.text[span[0] : span[1]]}"))
        return sum(part in text for part in wanted) / len(wanted)

    if not wanted or not units(passage):
        return None
    start, end = max(units(passage), key=shared)
    return finding_at(passage, passage.start + start, passage.start + end, strength=0.9 * shared((start, end)))


def read_statements(topic: str, passages: Sequence[Passage], scorers: Scorers, *, limit: int) -> list[Finding]:
    """Up to `limit` whole sentences or rows on the topic, the most relevant first."""
    asked = parse_question(topic)
    pool = []
    for rank, passage in enumerate(passages):
        if passage.role in ("body", "quoted", "table"):
            spans = dict.fromkeys(standing_span(passage, *span) for span in units(passage) if _is_whole(passage, *span))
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


def _is_whole(passage: Passage, start: int, end: int) -> bool:
    """Whether this states something: not a heading, a question, a lead-in to a list, or code."""
    text = passage.text[start:end]
    if passage.role == "table":
        return " | " in text
    if len(text.split()) < SHORTEST_STATEMENT or len(text) > LONGEST_SENTENCE:
        return False
    letters = sum(char.isalnum() or char in " ,.'’-%£$€" for char in text) / len(text)
    ends = re.search(r"[.!。][\"”')\]]*(?:\[\d+\])*$", text) or passage.place.slide
    return bool(ends) and not text.lstrip("-•* ")[:1].islower() and letters > 0.9
