"""Answers in prose: what the span reader proposes, and the measurements that decide whether to believe it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workstation.core.documents import Passage
from workstation.core.scorers import Scorers, Span
from workstation.evidence.answers import AMOUNTS, kind_fit
from workstation.evidence.fit import Setting, period_fit, subject_fit
from workstation.evidence.instructions import without_instructions
from workstation.evidence.names import find_names, names_in
from workstation.evidence.odds import Features, clamp
from workstation.evidence.quantities import find_quantities
from workstation.evidence.question import Question, name_stems, parse_question, stems_of
from workstation.evidence.statements import has_title, standing_span
from workstation.evidence.times import find_times, years_in
from workstation.evidence.words import content_words

# A passage's second answer is kept when the reader rates it within this many logits of its first.
RUNNER_UP = 4.0
# The reader's margins level off here: beyond, they no longer tell right from wrong.
MARGIN_RANGE = 12.0


@dataclass(frozen=True, slots=True)
class Candidate:
    """`start` and `end` mark the quotation, as offsets into the passage's text."""

    passage: Passage
    start: int
    end: int
    answer: str
    features: Features


def read_prose(question: Question, settings: Sequence[Setting], scorers: Scorers) -> list[Candidate]:
    by_wording: dict[str, list[Setting]] = {}
    for setting in settings:
        by_wording.setdefault(_through_alias(question, setting), []).append(setting)
    return [found for text, group in by_wording.items() for found in _read(parse_question(text), group, scorers)]


def _read(question: Question, settings: Sequence[Setting], scorers: Scorers) -> list[Candidate]:
    found: list[tuple[Candidate, str, str]] = []
    for wording in dict.fromkeys(_wording(question, setting) for setting in settings):
        group = [setting for setting in settings if _wording(question, setting) == wording]
        prefixes = [_prefix(question, setting) for setting in group]
        texts = [prefix + without_instructions(s.passage.text) for prefix, s in zip(prefixes, group, strict=True)]
        for setting, prefix, spans in zip(group, prefixes, scorers.read(wording, texts), strict=True):
            found += [(one, wording, prefix) for one in _candidates(question, setting, prefix, spans)]
    for wording in dict.fromkeys(wording for _, wording, _ in found):
        asked = [(one, prefix) for one, used, prefix in found if used == wording]
        quotes = [prefix + one.passage.text[one.start : one.end] for one, prefix in asked]
        for (one, _), relevance in zip(asked, scorers.rerank(wording, quotes), strict=True):
            one.features["relevance"] = clamp(relevance, -10, 10) / 10
    return [one for one, _, _ in found]


def _wording(question: Question, setting: Setting) -> str:
    """A rule never says when it held, and the reader would refuse it for that. Its document's date answers instead."""
    passage = setting.passage
    undated_text = not years_in(f"{passage.context} {passage.text}") & {time.year for time in question.times}
    is_dated = passage.document.meta.date and passage.document.meta.date_source != "file"
    text = question.timeless if undated_text and is_dated else question.text
    return text if text.endswith("?") else f"{text}?"


def _prefix(question: Question, setting: Setting) -> str:
    """What a person who had opened the document would know: its title, and the question's names at its start."""
    passage = setting.passage
    context = passage.context if has_title(passage) else ". ".join(passage.place.headings[-2:])
    said = stems_of(f"{context} {passage.text}")
    about = [name for name in names_in(question.timeless) if not name_stems(name) & said]
    parts = [*(name for name in about if name_stems(name) <= setting.nearby), context]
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


def _candidates(question: Question, setting: Setting, prefix: str, spans: Sequence[Span]) -> list[Candidate]:
    passage, kept = setting.passage, []
    for span in spans:
        start, end = span.start - len(prefix), span.end - len(prefix)
        if start < 0:
            # The reader chose the title. That can be quoted only if the text has it too.
            named = prefix[span.start : span.end].rstrip(". ")
            start = passage.text.find(named) if end <= 0 else 0
            end = start + len(named) if end <= 0 else end
        if start < 0:
            continue
        start, end = _tidy(question, passage.text, start, end)
        answer = " ".join(passage.text[start:end].split())
        if re.search(r"\w", answer) and without_instructions(passage.text)[start:end] == passage.text[start:end]:
            kept.append((span.margin, answer, *standing_span(passage, start, end)))
    fitting = [one for one in kept if kind_fit(question.text, one[1]) >= 0]
    found = []
    for margin, answer, start, end in (one for one in kept if one in (kept[0], *fitting[:2])):
        if (fitting and margin < fitting[0][0] - RUNNER_UP) or any(one.answer == answer for one in found):
            continue
        quote = passage.text[start:end]
        features = _answer_features(question, answer, margin, kept[0][0])
        features |= subject_fit(question, setting, quote, answer) | period_fit(question, setting, quote, answer)
        found.append(Candidate(passage, start, end, answer, features))
    return found


def _answer_features(question: Question, answer: str, margin: float, best: float) -> Features:
    fit, stems = kind_fit(question.text, answer), stems_of(answer)
    margin_share = clamp(margin / MARGIN_RANGE, -1, 1)
    return {
        "margin": margin_share,
        "reader_answers": clamp(margin / 3, -1, 1),
        "behind": clamp((best - margin) / RUNNER_UP, 0, 1),
        "right_kind": float(fit > 0),
        "wrong_kind": float(fit < 0),
        "echo": float(bool(stems) and stems <= stems_of(question.text) and " or " not in question.text),
        "long": clamp((len(answer.split()) - 6) / 10, 0, 1),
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
        wholes = [(first, last) for first, last in find_names(text) if first <= start < last and last - first < 25]
        wholes = [(start, last) for _, last in wholes]
    for first, last in wholes:
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    while start < end and text[start] in ' \n,;:."“”)':
        start += 1
    while start < end and text[end - 1] in ' \n,;:."“”(':
        end -= 1
    return start, end
