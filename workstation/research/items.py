"""Finds the items of a list in passages. Shared words nominate a name, and entailment decides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from workstation.core.claims import Finding
from workstation.evidence.names import find_names, same_name
from workstation.evidence.statements import finding_at, row_in_words, standing_span, units
from workstation.evidence.words import STOP_WORDS, content_words, is_ordinary, plain_words
from workstation.research.inquiry import Inquiry, share
from workstation.research.track import Track

# The entailment model's probability for an item. Those that it rates lower were mostly bystanders in the sentence.
BELONGS = 0.6
PAIRS_A_SEARCH = 48
NAMES_A_SENTENCE = 4
SPANS_A_SEARCH = 12

_REQUEST = re.compile(r"(?i)^(?:list|find|name|show(?: me)?|give(?: me)?|identify|enumerate)\b|\b(?:all|every|each)\b")
_PREDICATE = re.compile(
    r"(?i)^(?:(?:which|what|who)\b(?! are the)|.*? (?:that|which|who)(?= ))(?:(?! do| did).)*? (are|were|have|had|"
    r"[a-z]+ed) (.+?)\W*$"
)
_SINGULAR_VERB = {"are": "is", "were": "was", "have": "has"}


@dataclass(frozen=True, slots=True)
class _Sentence:
    finding: Finding
    text: str
    coverage: float


def key_phrases(inquiry: Inquiry, track: Track) -> list[str]:
    """The question's phrases that the sources use too, and the word for what is wanted. Each hit is a candidate."""
    words = plain_words(_REQUEST.sub("", track.question.text))
    pairs = [f"{a} {b}" for a, b in pairwise(words) if not {a, b} & STOP_WORDS]
    common = max(inquiry.shelf.size() / 2, 10)
    return [phrase for phrase in (*pairs, _kind(track)) if phrase and 0 < inquiry.shelf.count(phrase) <= common][:2]


def find_items(inquiry: Inquiry, track: Track) -> list[Finding]:
    sentences = sorted(_sentences(inquiry, track), key=lambda one: -one.coverage)
    known = [str(finding.answer) for finding in track.findings]
    pairs = [
        (sentence, name)
        for sentence in sentences
        for name in _names(track, sentence.text)
        if not any(same_name(name, one) for one in known)
    ]
    pairs = pairs[:PAIRS_A_SEARCH]
    scores = inquiry.scorers.entail([(sentence.text, _statement(track, name)) for sentence, name in pairs])
    found = []
    for (sentence, name), score in zip(pairs, scores, strict=True):
        if score.entails >= BELONGS:
            found.append(Finding(sentence.finding.evidence, sentence.finding.statement, name, score.entails))
    return found or ([] if known else _unnamed(inquiry, track, sentences[:SPANS_A_SEARCH]))


def _kind(track: Track) -> str:
    """What the items are, in the singular: "supplier"."""
    words = [word for word in plain_words(track.question.unnamed) if word not in STOP_WORDS and word != "names"]
    every = re.search(r"(?i)\b(?:every|each) (\w+)", track.question.masked)
    return (
        every[1]
        if every
        else _singular(next((word for word in words if word != _singular(word)), words[0] if words else ""))
    )


def _singular(word: str) -> str:
    return re.sub(r"(?<=\w\w)ies$", "y", word) if word.endswith("ies") else re.sub(r"(?<=\w\w[^su])s$", "", word)


def _statement(track: Track, name: str) -> str:
    """What must hold for the name to belong in the list."""
    predicate = _PREDICATE.match(track.question.text)
    if not predicate:
        return f"{name} is a {_kind(track)}."
    return f"{name} {_SINGULAR_VERB.get(predicate[1], predicate[1])} {_singular(predicate[2])}."


def _sentences(inquiry: Inquiry, track: Track) -> Iterator[_Sentence]:
    """Those that have a key phrase, or much of the question."""
    weights = inquiry.weights(_REQUEST.sub("", track.question.text))
    keys = [set(content_words(phrase)) for phrase in key_phrases(inquiry, track)]
    for passage in track.unread:
        is_row = passage.role == "table"
        for span in units(passage):
            words = set(content_words(passage.text[span[0] : span[1]] + f" {passage.context}" * is_row))
            coverage = share(weights, words) + 0.5 * any(key <= words for key in keys[:1])
            # The rows of a printed table are mostly figures under headings, not one item each.
            if coverage >= 0.5 and (passage.role in ("body", "quoted") or (is_row and passage.place.page is None)):
                start, end = standing_span(passage, *span)
                if not is_row and not find_names(passage.text[start:end]):
                    # "They are on the list" follows the sentence that says who they are.
                    start = next(
                        (a for a, _ in reversed(units(passage)) if a < start and find_names(passage.text[a:start])),
                        start,
                    )
                finding = finding_at(passage, passage.start + start, passage.start + end)
                text = (
                    f"{passage.context}: {row_in_words(finding.evidence.quote)}" if is_row else finding.evidence.quote
                )
                yield _Sentence(finding, text, coverage)


def _names(track: Track, sentence: str) -> list[str]:
    names = dict.fromkeys(sentence[start:end] for start, end in find_names(sentence))
    asked = [set(content_words(name)) for name in track.question.named]
    new = [
        name
        for name in names
        if not (words := set(content_words(name))) <= track.question.words and not any(one <= words for one in asked)
    ]
    return [name for name in new if " " in name or not is_ordinary(name)][:NAMES_A_SENTENCE]


def _unnamed(inquiry: Inquiry, track: Track, sentences: list[_Sentence]) -> list[Finding]:
    """Items that are not names are left to the span reader."""
    readings = inquiry.scorers.read(track.question.text, [sentence.text for sentence in sentences])
    return [
        Finding(sentence.finding.evidence, sentence.finding.statement, sentence.text[span.start : span.end], BELONGS)
        for sentence, spans in zip(sentences, readings, strict=True)
        for span in spans[:1]
        if span.margin > 2
    ]
