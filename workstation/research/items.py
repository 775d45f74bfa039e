"""Finds the items of a list in passages. Shared words nominate a name, and entailment decides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ingest.rows import split_row
from workstation.core.claims import Finding
from workstation.core.documents import Passage
from workstation.evidence.names import find_names, same_name
from workstation.evidence.rewording import as_statement
from workstation.evidence.statements import finding_at, row_in_words, standing_span, units
from workstation.evidence.words import STOP_WORDS, content_words, is_ordinary, plain_words
from workstation.research.inquiry import Inquiry, share
from workstation.research.track import Track
from workstation.research.vocabulary import synonyms_in

# The entailment model's probability for an item. Those that it rates lower were mostly bystanders in the sentence.
BELONGS = 0.6
# The span reader may admit a name that entailment left open, from a sentence with a key phrase of the question.
NOT_DENIED, HAS_THE_KEY, SURELY_READ = 0.15, 0.9, 1.0
PAIRS_A_SEARCH = 48
NAMES_A_SENTENCE = 4
SPANS_A_SEARCH = 12

_REQUEST = re.compile(r"(?i)^(?:list|find|name|show(?: me)?|give(?: me)?|identify|enumerate)\b|\b(?:all|every|each)\b")
_PREDICATE = re.compile(
    r"(?i)^(?:(?:which|what|who)\b(?! are the)|.*? (?:that|which|who)(?= ))(?:(?! do| did).)*? (is|has|holds|are"
    r"|were|have|had|"
    r"[a-z]+ed) (.+?)\W*$"
)
_OURSELVES = re.compile(r" (?:from|by|with|for|to) (?:us|me|the company)\b")
_NO_CONDITION = frozenset(content_words("names code codenames use company current known different"))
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
    kinds = (_kind(track), *synonyms_in(_kind(track), inquiry.settings.synonyms).get(_kind(track), ()))
    return [phrase for phrase in (*pairs, *kinds) if phrase and 0 < inquiry.shelf.count(phrase) <= common][:3]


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
    found = [
        Finding(sentence.finding.evidence, sentence.finding.statement, name, chance)
        for (sentence, name), chance in zip(pairs, _chances(inquiry, track, pairs), strict=True)
        if chance >= BELONGS
    ]
    found += [one for one in _in_columns(inquiry, track) if one.answer not in known]
    return found or ([] if known else _unnamed(inquiry, track, sentences[:SPANS_A_SEARCH]))


def _chances(inquiry: Inquiry, track: Track, pairs: Sequence[tuple[_Sentence, str]]) -> list[float]:
    """Entailment is strict about wording, so a name that it neither accepts nor denies is put to the span reader."""
    verdicts = inquiry.scorers.entail([(sentence.text, _statement(track, name)) for sentence, name in pairs])
    chances = [verdict.entails for verdict in verdicts]
    doubtful = [
        n
        for n, verdict in enumerate(verdicts)
        if verdict.entails < BELONGS and verdict.contradicts < NOT_DENIED and pairs[n][0].coverage >= HAS_THE_KEY
    ]
    readings = inquiry.scorers.read(_asked(track), [pairs[n][0].text for n in doubtful])
    for n, spans in zip(doubtful, readings, strict=True):
        sentence, name = pairs[n]
        if spans and spans[0].margin > SURELY_READ and name in sentence.text[spans[0].start : spans[0].end + 2]:
            chances[n] = BELONGS
    return chances


def _in_columns(inquiry: Inquiry, track: Track) -> list[Finding]:
    """Where all things of a kind are wanted, a column that is headed so lists them."""
    kind = _kind(track)
    if set(content_words(_REQUEST.sub("", track.question.unnamed))) - _NO_CONDITION != set(content_words(kind)):
        return []
    headed = set(content_words(" ".join([kind, *synonyms_in(kind, inquiry.settings.synonyms).get(kind, [])])))
    more: list[Finding] = []
    for table in (passage for passage in track.unread if passage.role == "table" and passage.place.page is None):
        headers = (header for header, _ in split_row(table.text.splitlines()[0]))
        if header := next((one for one in headers if _is_headed(one, headed)), None):
            more += _column(inquiry, table, header)
    return more


def _is_headed(header: str, kind: set[str]) -> bool:
    words = set(content_words(header.replace("_", " "))) - _NO_CONDITION
    return bool(words) and words <= kind


def _column(inquiry: Inquiry, table: Passage, header: str) -> Iterator[Finding]:
    for passage in inquiry.shelf.passages(table.document.id):
        for start, end in units(passage) if passage.table == table.table else ():
            value = dict(split_row(passage.text[start:end])).get(header, "")
            if find_names(f"by {value}") and not re.match(r"(?i)(?:grand |sub-?)?totals?\b", value):
                yield finding_at(passage, passage.start + start, passage.start + end, answer=value, strength=BELONGS)


def _asked(track: Track) -> str:
    """The question without "from us" and the like, which no sentence about the item bears out."""
    return _OURSELVES.sub("", track.question.text)


def _kind(track: Track) -> str:
    """What the items are, in the singular: "supplier"."""
    asked = plain_words(_REQUEST.sub("", track.question.unnamed))
    words = [word for word in asked if word not in STOP_WORDS and word != "names"]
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
    predicate = _PREDICATE.match(_asked(track))
    if not predicate:
        # "Which firms do we hire vans from?" says more of its items than their kind.
        has_condition = re.search(r"(?i) (?:do|does|did) ", track.question.text) and len(track.question.words) > 3
        return as_statement(_asked(track), name) if has_condition else f"{name} is a {_kind(track)}."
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
