"""Answers in prose: what the span reader proposes, and the measurements that decide whether to believe it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.core.documents import Passage
from workstation.core.scorers import Scorers, Span
from workstation.evidence.answers import AMOUNTS, NAMED, kind_fit
from workstation.evidence.fit import Setting, background, period_fit, subject_fit, with_parties
from workstation.evidence.instructions import without_instructions
from workstation.evidence.names import find_names, names_in
from workstation.evidence.odds import Features, clamp
from workstation.evidence.quantities import find_quantities
from workstation.evidence.question import Question, holds, is_past, name_stems, parse_question, stems_of
from workstation.evidence.statements import context_of, standing_span, units, without_dateline
from workstation.evidence.timeline import date_of
from workstation.evidence.times import find_times, from_iso, years_in
from workstation.evidence.words import content_words

# A passage's second answer is kept when the reader rates it within this many logits of its first.
RUNNER_UP = 4.0
# The reader's margins level off here: beyond, they no longer tell right from wrong.
MARGIN_RANGE = 12.0
# A sentence with this much of the question offers its figure, even if the reader passed it over.
PASSED_OVER = 0.45
# A date this near a document's start, and equal to its date, is when it was written.
HEAD = 200

_PRESENT = {"was": "is", "were": "are", "could": "can"}
_WITHHELD = re.compile(
    r"\b(?:withheld|redacted|anonymi[sz]ed|undisclosed|left out|confidential \w+ and|to be (?:confirmed|decided"
    r"|agreed)|TB[CDA]"
    r"|(?:not|never|n['’]t)(?: yet| been| be| being)* (?:disclosed|given|stated|named|known|recorded|published"
    r"|discussed"
    r"|decided|agreed|set|available|shown|included)|no \w+ (?:date|figure|price|name))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Candidate:
    """`start` and `end` mark the quotation, as offsets into the passage's text."""

    passage: Passage
    start: int
    end: int
    answer: str
    features: Features
    premise: str
    """The quotation with what its document says about it."""
    question: str
    """As it was put to this passage."""


def read_prose(question: Question, settings: Sequence[Setting], scorers: Scorers) -> list[Candidate]:
    by_wording: dict[str, list[tuple[Question, Setting]]] = {}
    for setting in settings:
        asked = parse_question(_through_alias(question, setting))
        by_wording.setdefault(wording(asked, setting), []).append((asked, setting))
    found = []
    for text, group in by_wording.items():
        passages = [prefix_for(*one) + without_instructions(one[1].passage.text) for one in group]
        for (asked, setting), spans in zip(group, scorers.read(text, passages), strict=True):
            found += _candidates(asked, setting, spans)
    return found


def wording(question: Question, setting: Setting) -> str:
    """A rule never says when it held, and the models would refuse it for that. Its document's date answers instead."""
    passage = setting.passage
    years = years_in(passage.text)
    tells_periods_apart = len(years) > 1 and years & {time.year for time in question.times}
    text = question.text
    if question.times and date_of(passage.document) and not tells_periods_apart:
        text = question.timeless
        if not any(is_past(passage.text[start:end]) for start, end in units(passage)[:3]):
            text = re.sub(r"\b(?:was|were|could)\b", lambda verb: _PRESENT[verb[0]], text, count=1)
    return text if text.endswith("?") else f"{text}?"


def prefix_for(question: Question, setting: Setting) -> str:
    """What a person who had opened the document would know: its title, and the question's names at its start."""
    passage = setting.passage
    said = stems_of(f"{context_of(passage)} {passage.text}")
    about = [name for name in names_in(question.timeless) if name_stems(name) and not name_stems(name) & said]
    parts = [*(name for name in about if name_stems(name) <= setting.nearby), context_of(passage)]
    return "".join(f"{part}. " for part in parts if part and not passage.text.startswith(part))


def _through_alias(question: Question, setting: Setting) -> str:
    """The question with the alias in place of the longest description that this document does not use."""
    if setting.alias is None or name_stems(setting.alias) <= question.stems:
        return question.text
    runs: list[list[re.Match[str]]] = [[]]
    for word in re.finditer(r"\w[\w'’-]*", question.text):
        stems = set(content_words(word[0])) & question.stems
        if stems & (setting.nearby | question.focus):
            runs.append([])
        elif stems:
            runs[-1].append(word)
    run = max(runs, key=len)
    if not run:
        return question.text
    before = re.sub(r"\b(?:the|a|an|our) $", "", question.text[: run[0].start()])
    return before + setting.alias + question.text[run[-1].end() :]


def _candidates(question: Question, setting: Setting, spans: Sequence[Span]) -> list[Candidate]:
    passage, prefix = setting.passage, prefix_for(question, setting)
    placed = [span for one in spans if (span := _placed(question, passage, prefix, one))]
    fitting = [span for span in placed if kind_fit(question.text, passage.text[span.start : span.end]) >= 0]
    chosen = [span for span in placed if span in (placed[0], *fitting[:2])]
    chosen = [span for span in chosen if not fitting or span.margin >= fitting[0].margin - RUNNER_UP]
    found: list[Candidate] = []
    for span in chosen + _passed_over(question, setting, fitting):
        answer = " ".join(passage.text[span.start : span.end].split())
        if any(one.answer == answer for one in found):
            continue
        start, end = standing_span(passage, span.start, span.end)
        quote = " ".join(passage.text[start:end].split())
        features = _answer_features(question, answer, span.margin, placed[0].margin if placed else span.margin)
        features |= subject_fit(question, setting, quote, answer) | period_fit(question, setting, quote, answer)
        features["dateline"] = float(_is_dateline(question, passage, span))
        features["withheld"] = float(is_withheld(quote))
        # The reader's "no answer" means most where the wording is the question's own, as in its training.
        features["refused"] = max(-features["margin"], 0) * features["covered"]
        features["lone"] = float(features["covered"] > 0 and _is_lone_figure(question, quote, answer))
        quote = with_parties(quote, setting)
        # A sentence that names its own subject must not borrow the question's from elsewhere.
        nearby = replace(setting, nearby=frozenset()) if features["other_name"] else setting
        known = prefix_for(question, nearby)
        premise = known + background(question, nearby, quote, known) + quote
        found.append(Candidate(passage, start, end, answer, features, premise, wording(question, setting)))
    return found


def _placed(question: Question, passage: Passage, prefix: str, span: Span) -> Span | None:
    """The span as offsets into the passage's text, if it can be quoted from there."""
    start, end = max(span.start - len(prefix), 0), span.end - len(prefix)
    if end <= 0:
        named = prefix[span.start : span.end].rstrip(". ")
        start = passage.text.find(named)
        end = start + len(named)
    if start < 0:
        return None
    start, end = _tidy(question, passage.text, start, end)
    answer = passage.text[start:end]
    usable = re.search(r"\w", answer) and without_instructions(passage.text)[start:end] == answer
    return Span(start, end, span.margin) if usable else None


def _passed_over(question: Question, setting: Setting, proposed: Sequence[Span]) -> list[Span]:
    """The first figure of the right kind in the sentence that is most like the question."""
    text, sentences = setting.passage.text, units(setting.passage)
    if question.kind not in (*AMOUNTS, "date") or not sentences:
        return []
    start, end = max(sentences, key=lambda span: question.coverage(stems_of(text[span[0] : span[1]])))
    if question.coverage(stems_of(text[start:end])) < PASSED_OVER or any(start <= one.start < end for one in proposed):
        return []
    figures = find_times(text) if question.kind == "date" else find_quantities(text)
    inside = [Span(one.start, one.end, -MARGIN_RANGE) for one in figures if start <= one.start < end]
    return [span for span in inside if kind_fit(question.text, text[span.start : span.end]) > 0][:1]


def is_withheld(quote: str) -> bool:
    return bool(_WITHHELD.search(quote))


def _is_lone_figure(question: Question, quote: str, answer: str) -> bool:
    """Whether the quotation has no other amount or date that could be meant."""
    if question.kind not in (*AMOUNTS, "date") or kind_fit(question.text, answer) <= 0:
        return False
    figures = find_times(quote) if question.kind == "date" else find_quantities(quote)
    return sum(kind_fit(question.text, quote[one.start : one.end]) > 0 for one in figures) == 1


def _is_dateline(question: Question, passage: Passage, span: Span) -> bool:
    if span.start < len(passage.text) - len(without_dateline(passage.text)):
        return True
    dated, times = date_of(passage.document), find_times(passage.text[span.start : span.end])
    before = re.split(r"[.\n] ?", passage.text[: span.start])[-1]
    labelled = re.search(r"(?i)\bdate of \w+: $", before) or any(holds(question.stems, one) for one in stems_of(before))
    return bool(
        dated and times and not labelled and passage.start + span.start < HEAD and times[0].agrees(from_iso(dated))
    )


def _answer_features(question: Question, answer: str, margin: float, best: float) -> Features:
    fit, stems = kind_fit(question.text, answer), stems_of(answer)
    is_nameless = not re.search(r"[^\W_a-z]", re.sub(r"^(?:The|An?) ", "", answer))
    return {
        "margin": clamp(margin / MARGIN_RANGE, -1, 1),
        "behind": clamp((best - margin) / RUNNER_UP, 0, 1),
        "right_kind": float(fit > 0),
        "wrong_kind": float(fit < 0),
        "nameless": float(question.kind in NAMED and is_nameless),
        # "An outside firm" does not say which firm.
        "unnamed": float(is_nameless and (question.kind == "firm" or "the name of" in question.text)),
        "echo": float(bool(stems) and stems <= stems_of(question.text) and " or " not in question.text),
    }


def _tidy(question: Question, text: str, start: int, end: int) -> tuple[int, int]:
    """Whole words, whole amounts and whole dates, and no punctuation around them."""
    while 0 < start < len(text) and text[start - 1].isalnum() and text[start].isalnum():
        start -= 1
    while 0 < end < len(text) and text[end - 1].isalnum() and text[end].isalnum():
        end += 1
    if (line_end := text.find("\n", start + 1, end)) > 0:
        end = line_end
    wholes: list[tuple[int, int]] = []
    if question.kind in AMOUNTS or question.kind == "thing":
        counted = "how many" in question.text.lower()
        wholes = [(one.start, one.end) for one in find_quantities(text) if not (counted and one.dimension == "time")]
    elif question.kind == "date" and not question.focus:
        wholes = [(one.start, one.end) for one in find_times(text)]
    elif question.kind == "person":
        wholes = [(start, last) for first, last in find_names(text) if first <= start < last and last - first < 25]
    for first, last in wholes:
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    while start < end and text[start] in ' \n,;:."“”)':
        start += 1
    while start < end and text[end - 1] in ' \n,;:."“”(':
        end -= 1
    return start, end + (text.count("(", start, end) > text.count(")", start, end) and text[end : end + 1] == ")")
