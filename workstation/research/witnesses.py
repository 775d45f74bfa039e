"""Reads each further source alone, to see whether it gives the Reader's answer or another.

The built-in Reader does this also where there is a language model, which on a CPU would take minutes over them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workstation.core.claims import Finding
from workstation.evidence.twins import twins_of
from workstation.research.aptness import checked, reading_question
from workstation.research.bench import Workbench
from workstation.research.narrowing import Ranked, choose
from workstation.research.state import Work
from workstation.text.answers import states
from workstation.text.sentences import Sentence
from workstation.text.words import share, stems_of

# A source whose best sentence is this far below the best of all, in merit, is about something else.
WINDOW = 0.3
# One that has the very answer in it may be further off.
WIDER_WINDOW = 0.5
WORDS = 60
MOST_SOURCES = 6
# Given one row, a Reader takes some cell for an item, whatever the list. So it needs this share of the question.
ROW_OF_THE_LIST = 0.4
# Nothing contradicts an item that does not belong, and a dozen sources are asked for one. So each must be this sure.
AN_ITEM = 0.6
# Read less surely than this, a source only has the answer's words in it, and is no origin for it.
A_WITNESS = 0.25


def further_findings(bench: Workbench, work: Work, ranked: Sequence[Ranked], *, most: int = MOST_SOURCES) -> Work:
    """With what the sources say that have not given a finding yet, nor been read alone."""
    findings, seen = list(work.findings), set(work.witnessed)
    apt = _without_stray_rows(bench, work, ranked) if work.gathers else ranked
    for n, sentences in enumerate(_sources(work, apt)):
        if n >= most or bench.budget.seconds_left < 1:
            break
        seen.add(sentences[0].id)
        known = [one.answer for one in findings if one.answer]
        question, reader = reading_question(bench, work, sentences), bench.team.witness
        # The span reader wants one answer to a question, and sees none in a source that has one item of many.
        pick = reader.read(question, sentences) if work.gathers else reader.witness(question, sentences, known)
        pick = checked(bench, work, pick, sentences)
        if not pick.ids or not pick.answer or pick.loose:
            continue
        sentence = sentences[pick.ids[0]]
        if pick.sureness >= (AN_ITEM if work.gathers else A_WITNESS) and states(sentence.text, pick.answer):
            findings.append(Finding(sentence.evidence, sentence.in_context, pick.answer, pick.sureness))
    findings += [] if work.gathers else twins_of(findings, [one.sentence for one in ranked])
    return replace(work, findings=tuple(findings), witnessed=frozenset(seen))


def _without_stray_rows(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> list[Ranked]:
    weights = bench.weights(work.question.text)
    return [
        one
        for one in ranked
        if one.sentence.passage.role != "table" or share(weights, stems_of(one.sentence.in_context)) >= ROW_OF_THE_LIST
    ]


def _sources(work: Work, ranked: Sequence[Ranked]) -> Iterator[list[Sentence]]:
    """The best sentences of each document. For a list, each row of a table is a source of its own."""
    is_list, answers = work.step.form == "list", [one.answer for one in work.findings if one.answer]
    by_source: dict[object, list[Sentence]] = {}
    for one in ranked:
        sentence, behind = one.sentence, ranked[0].merit - one.merit
        if behind <= WINDOW or (behind <= WIDER_WINDOW and (is_list or any(states(sentence.text, a) for a in answers))):
            is_row = is_list and sentence.passage.role == "table"
            by_source.setdefault(sentence.id if is_row else sentence.document.id, []).append(sentence)
    done = {
        key
        for one in work.findings
        for key in (one.evidence.passage.document.id, (one.evidence.passage.document.id, one.evidence.start))
    }
    for source, sentences in by_source.items():
        if source not in done and sentences[0].id not in work.witnessed:
            yield choose(sentences, WORDS)
