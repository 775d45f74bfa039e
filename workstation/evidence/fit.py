"""Measures whether a quotation is about the question's subject, period and measure."""

from collections.abc import Sequence
from dataclasses import dataclass

from workstation.core.documents import Passage
from workstation.evidence.context import TextOf
from workstation.evidence.names import names_in
from workstation.evidence.odds import Features
from workstation.evidence.question import Question, name_stems, stems_of
from workstation.evidence.times import Time, find_times

# A document says what it is about within this many characters of its start.
OPENING = 700
# Longer documents name nearly everything, so a name somewhere in them shows nothing.
SHORT_DOCUMENT = 20_000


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
    context = stems_of(passage.context) | stems_of(passage.document.name.rpartition(".")[0])
    nearby = context | stems_of(passage.text) | stems_of(opening)
    alias = next((alias for alias in aliases if name_stems(alias) and name_stems(alias) <= nearby), None)
    return Setting(passage, context, nearby, nearby | stems_of(text[:SHORT_DOCUMENT]), opening, alias)


def subject_fit(question: Question, setting: Setting, quote: str, answer: str) -> Features:
    own = stems_of(quote) | setting.context
    unsaid = [name for name in question.names if len(name & own) < len(name) / 2]
    known = question.stems | stems_of(answer)
    others = [name for name in names_in(quote) if not name_stems(name) & known]
    return {
        "covered": question.coverage(own),
        "covered_nearby": question.coverage(setting.nearby),
        "covered_document": question.coverage(setting.document),
        "name_unsaid": float(bool(unsaid)),
        "name_far": max((_lack(name, setting.nearby) for name in question.names), default=0.0),
        "name_absent": max((_lack(name, setting.document) for name in question.names), default=0.0),
        "other_name": float(bool(unsaid and others)),
        "focus_unsaid": _lack(question.focus, own | stems_of(answer)),
        "focus_absent": _lack(question.focus, setting.nearby),
    }


def _lack(wanted: frozenset[str], stems: frozenset[str]) -> float:
    return len(wanted - stems) / len(wanted) if wanted else 0.0


def period_fit(question: Question, setting: Setting, quote: str, answer: str) -> Features:
    """The nearest text that names a year settles which period a quotation is about."""
    fit = {"period_said": 0.0, "period_other": 0.0, "period_unknown": 0.0}
    if not question.times:
        return fit
    passage, asked = setting.passage, {time.year for time in question.times}
    said = [time for time in find_times(quote.replace(answer, " ", 1)) if time.year]
    if said or any(time.year in asked for time in find_times(answer)):
        agrees = not said or _same_period(question.times, said) or any(t.year in asked for t in find_times(answer))
        return fit | {"period_said" if agrees else "period_other": 1.0}
    if _same_period(question.times, find_times(f"{passage.context}. {passage.text}")):
        return fit | {"period_said": 0.5}
    meta = passage.document.meta
    dated = int(meta.date[:4]) if meta.date and meta.date_source != "file" else None
    if dated in asked or any(time.year in asked for time in find_times(setting.opening)):
        return fit
    # A rule from an earlier year may still have held. `reconcile` picks the version that did.
    in_force = dated is not None and dated < max(year or 0 for year in asked)
    return fit | {"period_unknown": 0.5 if in_force else 1.0}


def _same_period(asked: Sequence[Time], said: Sequence[Time]) -> bool:
    return any(one.year and one.agrees(time) for one in said for time in asked)
