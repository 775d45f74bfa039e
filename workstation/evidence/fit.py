"""Measures whether a quotation is about the question's subject, period and measure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ingest.sentences import split_sentences
from workstation.core.documents import Passage
from workstation.evidence.context import TextOf
from workstation.evidence.instructions import without_instructions
from workstation.evidence.names import find_names, proper_names
from workstation.evidence.odds import Features
from workstation.evidence.question import Question, holds, name_stems, stems_of
from workstation.evidence.statements import context_of, units, without_dateline
from workstation.evidence.timeline import date_of
from workstation.evidence.times import Time, find_times

# A document says what it is about within this many characters of its start.
OPENING = 500
# Longer documents name nearly everything, so a name farther on shows nothing.
SHORT_DOCUMENT = 20_000
# The entailment model is slow, so a second sentence must be short and bring at least a word of the question.
LONGEST_BACKGROUND = 260
BACKGROUND_GAIN = 0.1

_DEFINED = re.compile(r"\.?,? ?\((?:hereinafter,? |hereafter,? )?(?:the )?[\"“']?(?:the )?([A-Z]\w+)[\"”']?\)")


@dataclass(frozen=True, slots=True)
class Setting:
    """The words around a passage's sentences, from the nearest to the farthest."""

    passage: Passage
    context: frozenset[str]
    nearby: frozenset[str]
    """The passage and the document's opening."""
    document: frozenset[str]
    opening: str
    alias: str | None
    """The other name by which this document knows the question's subject."""


def setting_of(passage: Passage, text_of: TextOf | None = None, aliases: Sequence[str] = ()) -> Setting:
    text = text_of(passage.document) if text_of else passage.text
    opening = text[:OPENING] if text_of else ""
    context = stems_of(context_of(passage))
    nearby = context | stems_of(passage.text) | stems_of(passage.document.name.rpartition(".")[0])
    # In a workbook or on a page of several sites, the opening belongs to another part than this passage.
    if not (passage.place.sheet or section_names(passage)):
        nearby |= stems_of(opening)
    alias = next((alias for alias in aliases if name_stems(alias) and name_stems(alias) <= nearby), None)
    return Setting(passage, context, nearby, nearby | stems_of(text[:SHORT_DOCUMENT]), opening, alias)


def section_names(passage: Passage) -> list[str]:
    """The proper names in the passage's own heading."""
    heading = "".join(one for one in passage.place.headings[-1:] if one != passage.document.meta.title)
    return proper_names(heading)


def defined_terms(opening: str) -> dict[str, str]:
    """What a contract calls its parties: "Acme Ltd (the Supplier)" gives {"Supplier": "Acme Ltd"}."""
    terms = {}
    for start, end in find_names(opening):
        if defined := _DEFINED.search(opening, end, end + 48):
            between = opening[end : defined.start()]
            if len(between) <= 8:
                terms[defined[1]] = opening[start:end]
    return terms


def with_parties(text: str, setting: Setting) -> str:
    """`text` with each party's name in place of its role."""
    for term, name in defined_terms(setting.opening).items():
        if name not in text:
            text = re.sub(rf"\b(?:[Tt]he )?{term}\b", name.replace("\\", ""), text)
    return text


def background(question: Question, setting: Setting, quote: str, known: str) -> str:
    """The sentence of the passage, or of the document's start, that has most of what the question says besides.

    "It lasted a week" answers a question about a strike only for a reader who has seen the strike mentioned.
    """
    text, have = setting.passage.text, stems_of(f"{known} {quote}")
    sentences = [text[start:end] for start, end in units(setting.passage)]
    if stems_of(setting.opening) <= setting.nearby:
        opening = without_instructions(setting.opening)
        sentences += [opening[start:end] for start, end in split_sentences(opening)[:-1]]
    fitting = [one for one in sentences if len(one) <= LONGEST_BACKGROUND and " ".join(one.split()) not in quote]
    best = max(fitting, key=lambda one: question.coverage(have | stems_of(one)), default="")
    adds = question.coverage(have | stems_of(best)) - question.coverage(have) >= BACKGROUND_GAIN
    return " ".join(best.rstrip(".").split()) + ". " if adds else ""


def subject_fit(question: Question, setting: Setting, quote: str, answer: str) -> Features:
    own = stems_of(with_parties(quote, setting)) | setting.context
    unsaid = [name for name in question.names if len(name & own) < len(name) / 2]
    known = question.stems | stems_of(answer)
    named = [*proper_names(quote), *section_names(setting.passage)]
    # "The Contractor" and "the Works" are a contract's words for its own subject.
    others = [name for name in named if not name_stems(name) & known and name not in defined_terms(setting.opening)]
    return {
        "covered": question.coverage(own),
        "covered_nearby": question.coverage(setting.nearby),
        "name_far": max((_lack(name, setting.nearby) for name in question.names), default=0.0),
        "name_absent": float(any(not name & setting.document for name in question.names)),
        "other_name": float(bool(unsaid and others)),
        "moved_on": float(_has_moved_on(question, setting, quote, others)),
        "focus_unsaid": _lack(question.focus, own | stems_of(answer)),
    }


def _has_moved_on(question: Question, setting: Setting, quote: str, others: Sequence[str]) -> bool:
    """Whether the document names the subject elsewhere, but this sentence or section is about someone else."""
    section = section_names(setting.passage)
    unsaid = [name for name in question.names if not name & stems_of(" ".join([quote, *section]))]
    opens = any(quote.startswith(name) for name in others)
    in_text = any(name <= stems_of(setting.passage.text) for name in unsaid)
    is_headed = any(name in others and name == setting.passage.place.headings[-1] for name in section)
    return (opens and in_text) or (is_headed and bool(unsaid) and len(unsaid) == len(question.names))


def _lack(wanted: frozenset[str], stems: frozenset[str]) -> float:
    return sum(not holds(stems, one) for one in wanted) / len(wanted) if wanted else 0.0


def period_fit(question: Question, setting: Setting, quote: str, answer: str) -> Features:
    """The nearest text that names a year settles which period a quotation is about."""
    fit = {"period_said": 0.0, "period_other": 0.0, "period_unknown": 0.0}
    if not question.times:
        return fit
    passage, asked = setting.passage, {time.year for time in question.times}
    if any(time.year in asked for time in find_times(answer)):
        return fit | {"period_said": 1.0}
    if said := [time for time in find_times(without_dateline(quote).replace(answer, " ", 1)) if time.year]:
        return fit | {"period_said" if _same_period(question.times, said) else "period_other": 1.0}
    titled = [time for time in find_times(context_of(passage)) if time.year and not time.month]
    if _same_period(question.times, [*titled, *find_times(passage.text)]):
        return fit | {"period_said": 0.5}
    if titled:
        return fit | {"period_other": 0.7}
    dated = int((date_of(passage.document) or "0")[:4])
    if dated in asked or any(time.year in asked for time in find_times(setting.opening)):
        return fit
    # A rule from an earlier year may still have held. `reconcile` picks the version that did.
    in_force = 0 < dated < max(year or 0 for year in asked)
    return fit | {"period_unknown": 0.3 if in_force else 1.0}


def _same_period(asked: Sequence[Time], said: Sequence[Time]) -> bool:
    return any(one.year and one.agrees(time) for one in said for time in asked)
