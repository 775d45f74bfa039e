"""The evidence writes the next query: names in the best sentences that the question does not contain."""

import re
from collections.abc import Iterator

from workstation.core.claims import Finding
from workstation.core.documents import Passage
from workstation.evidence.names import find_names
from workstation.evidence.statements import finding_at, units
from workstation.evidence.words import content_words
from workstation.research.inquiry import Inquiry, share
from workstation.research.question import Question, bare
from workstation.research.scope import is_title_of
from workstation.research.track import Lead, Track

# A name in more documents than this (or than a third of a small shelf) is background, and leads nowhere in particular.
COMMON_NAME = 60
ANCHORS = 3
# Passages this far below the best, in the reranker's logits, give no leads.
ANCHOR_WINDOW = 5.0
SHORT_NOTE = 5
"""In passages."""
SHORT_TEXT = 6000
"""In characters."""
_NUMBERED = re.compile(r"(?i)(?:\b(?:number|no\.?|ref\.?|reference|code|id):? |#)(\d{3,})\b(?![.,]\d)")
_KINDS = ("project", "programme", "program", "operation", "scheme", "initiative")


def names_for(inquiry: Inquiry, track: Track, outer: Question) -> list[Lead]:
    """What a description may refer to, the likeliest first.

    The reader's answers and the names near the description are candidates. One that turns up elsewhere beside the
    rest of the outer question is preferred, since that is where the chain has to go on.
    """
    candidates: dict[str, Lead] = {}
    for lead in (*_answers(track), *_mentions(inquiry, track)):
        key = " ".join(content_words(lead.name))
        if _is_new(lead.name, outer) and (key not in candidates or lead.strength > candidates[key].strength):
            candidates[key] = lead
    wanted = {word: weight for word, weight in inquiry.weights(outer.text).items() if word not in track.question.words}
    leads = [
        Lead(lead.name, lead.finding, lead.strength * (0.25 + 0.75 * _promise(inquiry, lead, wanted)))
        for lead in sorted(candidates.values(), key=lambda lead: -lead.strength)[:12]
    ]
    return sorted(leads, key=lambda lead: -lead.strength)


def open_leads(inquiry: Inquiry, track: Track) -> list[Lead]:
    """Names in the topic's best passages that may lead to the part of the question which those passages leave out."""
    weights = inquiry.weights(track.question.text)
    leads: dict[str, Lead] = {}
    for lead in _mentions(inquiry, track):
        if lead.name not in leads and _is_new(lead.name, track.question):
            covered = set(content_words(lead.finding.evidence.passage.in_context))
            missing = {word: weight for word, weight in weights.items() if word not in covered}
            leads[lead.name] = Lead(lead.name, lead.finding, lead.strength * _promise(inquiry, lead, missing))
    return sorted((lead for lead in leads.values() if lead.strength > 0), key=lambda lead: -lead.strength)


def _is_new(name: str, question: Question) -> bool:
    words = set(content_words(name))
    return bool(words) and not words <= set(content_words(bare(question.text)))


def _answers(track: Track) -> Iterator[Lead]:
    for finding in track.findings:
        answer = finding.answer or ""
        spans = find_names(f"by {answer}")
        for rank, (start, end) in enumerate(spans[:3]):
            yield Lead(
                answer[start - 3 : end - 3],
                finding,
                (0.3 + 0.7 * finding.strength) * 0.8**rank * min(1, 8 * finding.strength),
            )


def _mentions(inquiry: Inquiry, track: Track) -> Iterator[Lead]:
    weights = inquiry.weights(track.question.text)
    hits = [hit for hit in track.ranked() if hit.passage.id not in track.via][:ANCHORS]
    anchors = {
        hit.passage: 1 - 0.6 * (hits[0].score - hit.score) / ANCHOR_WINDOW
        for hit in hits
        if hits[0].score - hit.score <= ANCHOR_WINDOW
    }
    # A short note is about one thing, and may name it a few lines away from the words that matched.
    whole = inquiry.shelf.passages(hits[0].passage.document.id) if hits and track.description else []
    around = {passage: 0.7 for passage in whole if passage.role in ("body", "quoted") and len(whole) <= SHORT_NOTE}
    for passage, weight in (around | anchors).items():
        for finding, name in _named_sentences(passage):
            nearness = share(weights, set(content_words(finding.evidence.quote)))
            yield Lead(_as_others_write_it(inquiry, name), finding, (0.15 + 0.3 * nearness) * weight)


def _named_sentences(passage: Passage) -> Iterator[tuple[Finding, str]]:
    title = bare(passage.document.meta.title)
    for start, end in units(passage):
        sentence = passage.text[start:end]
        names = [sentence[a:b] for a, b in find_names(sentence)] + _NUMBERED.findall(sentence)
        if start == 0 and len(title.split()) <= 6 and title.istitle():
            names.append(title)
        if names:
            finding = finding_at(passage, passage.start + start, passage.start + end)
            yield from ((finding, name) for name in names)


def _as_others_write_it(inquiry: Inquiry, name: str) -> str:
    """A table of projects lists "Project Kestrel" as "Kestrel"."""
    kind, _, rest = name.partition(" ")
    is_labelled = kind.lower() in _KINDS and rest[:1].isupper()
    return rest if is_labelled and inquiry.shelf.count(rest) > inquiry.shelf.count(name) else name


def _promise(inquiry: Inquiry, lead: Lead, wanted: dict[str, float]) -> float:
    """From 0 to 1: whether another document is about the name, or has it together with the wanted words."""
    shelf, home = inquiry.shelf, lead.finding.evidence.passage.document.id
    spread = shelf.count(lead.name)
    is_common = spread > min(COMMON_NAME, max(shelf.size() / 4, 6))
    if any(is_title_of(lead.name, one) and one.id != home for one in shelf.named(lead.name, limit=5)):
        return 0.4 if is_common else 1.0
    if spread < 2 or is_common:
        return 0.0
    others = [passage for passage in shelf.containing(lead.name, limit=20) if passage.document.id != home]
    # What is wanted may stand elsewhere in a document that names the lead, as a contract's terms do.
    near = max((share(wanted, set(content_words(passage.in_context))) for passage in others), default=0)
    texts = (inquiry.text_of(document) for document in {passage.document for passage in others[:8]})
    far = max((share(wanted, set(content_words(text))) for text in texts if len(text) < SHORT_TEXT), default=0)
    return (0.15 + 0.85 * max(near, 0.8 * far)) * (1 - 0.3 * min(spread, 20) / 20) if others else 0.0
