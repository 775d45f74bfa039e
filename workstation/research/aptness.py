"""Keeps an answer to the thing that was asked: that version, that year, that party."""

from collections.abc import Sequence
from dataclasses import replace

from workstation.core.documents import Document, Hit, Passage
from workstation.core.wording import abridged
from workstation.evidence.cells import in_the_right_column
from workstation.evidence.timeline import held_then, takes_effect
from workstation.research.bench import Workbench
from workstation.research.figures import measure_of
from workstation.research.narrowing import Ranked
from workstation.research.queries import wording
from workstation.research.state import Work
from workstation.roles.protocols import Pick
from workstation.text.answers import can_answer, has_figure, shape_of
from workstation.text.language import language_of
from workstation.text.names import name_stems, proper_names, spelled_out
from workstation.text.questions import bare, find_years
from workstation.text.sentences import Sentence, context_of, date_of
from workstation.text.times import find_times, without_times
from workstation.text.words import plain_words, share, stems_of

# In documents. A name in more than these, and in a third of the shelf, is the owner's own.
EVERYWHERE = 10
# In characters: the part of a document that says whom it is about.
OPENING = 300
# The share of a measure's words, by their rarity, that a sentence with its figure has.
OF_THE_MEASURE = 0.7


def in_force(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> list[Ranked]:
    """Without the versions that another one here has replaced, now or at the time asked about."""
    here, context = list(dict.fromkeys(one.sentence.document for one in ranked)), bench.context
    held = {one.id for one in here if work.scope.strict or held_then(one, work.question.then, here, context)}
    return [one for one in ranked if one.sentence.document.id in held] or list(ranked)


def is_of_a_stranger(bench: Workbench, work: Work, nearest: Sequence[Ranked]) -> bool:
    """Whether the sources lack all that it is about. An abbreviation may stand in full, or as "U.K."."""
    near, count = " ".join(one.sentence.text for one in nearest), bench.shelf.count
    return bool(work.scope.missing) and not any(
        count(name) or (name.isupper() and (spelled_out(name, near) or count(" ".join(name))))
        for name in work.scope.missing
    )


def of_the_named(work: Work, ranked: Sequence[Ranked]) -> list[Ranked]:
    """Without a table's other rows, where one has the name in question. For a survey, a document's other sections."""
    groups: dict[str, dict[Ranked, bool]] = {}
    for one in ranked:
        passage, lead = one.sentence.passage, work.via.get(one.sentence.passage.id)
        names = [name_stems(name) for name in ([lead.name] if lead else work.question.named)]
        if passage.role == "table":
            groups.setdefault(passage.id, {})[one] = any(name <= stems_of(one.sentence.text) for name in names)
        elif work.step.form == "survey" and (heading := stems_of(" ".join(passage.place.headings[-1:]))):
            groups.setdefault(passage.document.id, {})[one] = heading in names
    others = {one for group in groups.values() if any(group.values()) for one, has in group.items() if not has}
    if work.topic.author != "user" and not work.gathers and not work.step.indirect and work.scope.documents:
        # A planned step is about one thing, and a document about another can only lend it the wrong answer.
        whole = [stems_of(bare(name)) for name in work.scope.names]
        others |= {
            one
            for one in ranked
            if one.sentence.document.id not in work.scope.documents
            and not any(name <= stems_of(one.sentence.in_context) for name in whole)
        }
    return [one for one in ranked if one not in others]


def ranking_question(bench: Workbench, work: Work, hits: Sequence[Hit]) -> str:
    """Without what would draw sentences on any subject: a date that code has seen to, or a name that all share."""
    text, shelf = abridged(wording(bench, work)), bench.shelf
    versions = [one.passage for one in hits if bench.is_versioned(one.passage.document)]
    if any(time.year for time in work.question.times) and versions and not any(map(_is_by_year, versions)):
        text = without_times(text)
    if not work.gathers:
        return " ".join((text, *(query.text for query in work.sent if query.author == "model")))
    everywhere = [name for name in work.question.named if shelf.count(name) > max(EVERYWHERE, shelf.size() / 3)]
    if everywhere and stems_of(work.question.unnamed) - stems_of(" ".join(everywhere)):
        text = text.replace(everywhere[0], "it")
    return text


def reading_question(bench: Workbench, work: Work, sentences: Sequence[Sentence]) -> str:
    """A rule does not name each month in which it holds, and a file does not name itself. Code has chosen both."""
    text = abridged(work.question.whole)
    is_standing = bench.is_versioned(sentences[0].document) or "as of " in text.lower()
    if any(time.year for time in work.question.times) and is_standing and not _is_by_year(sentences[0].passage):
        text = without_times(text)
    if work.step.setting and language_of(text) == "en":
        text = f"{text.rstrip('? ')} ({work.step.setting})?"
    return text


def without_the_party(bench: Workbench, work: Work, question: str, sentence: Sentence) -> str | None:
    """A contract names its parties once, at its head. The question as a later clause would put it, if this is one."""
    opening = bench.text_of(sentence.document)[: sentence.evidence.start].rpartition("\n")[0][:OPENING]
    parties = [
        name
        for name in proper_names(work.question.text)
        if name_stems(name) <= stems_of(opening) and not name_stems(name) & stems_of(sentence.in_context)
    ]
    if len(parties) != 1:
        return None
    return (
        question.replace(f"the {parties[0]} ", "the ").replace(f"{parties[0]}'s", "their").replace(parties[0], "they")
    )


def without_its_date(work: Work, question: str, sentence: Sentence) -> str | None:
    """Minutes give their date once. The question without it, if the sentence is from the meeting asked about."""
    return without_times(question) if work.scope.series and sentence.document.id in work.scope.documents else None


def checked(bench: Workbench, work: Work, pick: Pick, sentences: Sequence[Sentence]) -> Pick:
    """No pick at all, if its sentence is about another party or another year."""
    if not pick.ids:
        return pick
    sentence = sentences[pick.ids[0]]
    if sentence.passage.id not in work.via and _is_about_another(bench, work, sentence, sentences):
        return Pick()
    if sentence.passage.id not in work.via and _is_of_another_person(work, sentence):
        return Pick()
    if pick.answer is None or work.step.form == "yes_no":
        return pick
    if stems_of(pick.answer) and stems_of(pick.answer) <= work.question.words and " or " not in work.question.text:
        return Pick()
    if not can_answer(work.question.text, sentence.text if pick.loose else pick.answer):
        return Pick()
    if work.scope.strict and work.question.years and has_figure(pick.answer) and not find_times(pick.answer):
        # A long report has a figure for the year in every line, and a Reader takes one whatever it measures.
        weights = bench.weights(measure_of(bench, work))
        # The rows of its yearly tables have all been set against the question already, by their labels.
        is_tried = work.step.form == "fact" and _is_by_year(sentence.passage)
        if is_tried or share(weights, stems_of(sentence.in_context)) < OF_THE_MEASURE:
            return Pick()
    if sentence.passage.role == "table":
        is_another = sentence.passage.id not in work.via and _is_anothers_row(bench, work, sentence)
        answer = None if is_another else in_the_right_column(pick.answer, sentence, work.question)
        pick = replace(pick, answer=answer) if answer else Pick()
    return Pick() if _is_of_another_year(bench, work, pick, sentence) else _when_it_happened(pick, sentences)


def _when_it_happened(pick: Pick, sentences: Sequence[Sentence]) -> Pick:
    """Readers take the day on which a thing was written up, even where the best sentences give the day before it."""
    document, said = sentences[pick.ids[0]].document if pick.ids else None, find_times(pick.answer or "")
    if not (document and said and said[0].day and said[0].last_day == (date_of(document) or "")[:10]):
        return pick
    for n, one in enumerate(sentences[:2]):
        earlier = [time for time in find_times(one.text) if time.day and time.year and time.last_day < said[0].last_day]
        if earlier and one.document == document:
            return replace(pick, ids=(n,), answer=one.text[earlier[0].start : earlier[0].end])
    return pick


def _is_about_another(bench: Workbench, work: Work, sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    """Whether its document has none of the question's names, nor a name from a sentence that has one."""
    shelf, names = bench.shelf, proper_names(work.question.text)
    spreads = [shelf.count(name) for name in names]
    if work.scope.strict or not any(spreads) or max(spreads) > max(2, shelf.size() / 4):
        return False

    def names_one(document: Document) -> bool:
        words = stems_of(
            f"{document.meta.title} {document.name} {' '.join(document.meta.authors)} {bench.text_of(document)}"
        )
        return any(name_stems(name) & words for name in names)

    links = (name for one in sentences if names_one(one.document) for name in proper_names(one.text))
    own = stems_of(sentence.passage.in_context)
    return not names_one(sentence.document) and not any(name_stems(name) <= own for name in links)


def _is_by_year(passage: Passage) -> bool:
    return passage.role == "table" and bool(find_years(passage.text))


def _is_anothers_row(bench: Workbench, work: Work, row: Sentence) -> bool:
    """Whether the document has rows for what the question names, and this row and its table are not about that."""
    names = [name_stems(name) for name in proper_names(work.question.text)]
    if work.scope.strict or not names or any(name <= stems_of(row.in_context) for name in names):
        return False
    tables = (one for one in bench.passages_of(row.document.id) if one.role == "table")
    return any(name <= stems_of(table.text) for table in tables for name in names)


def _is_of_another_person(work: Work, sentence: Sentence) -> bool:
    """Whether it opens with "he" or "she", in a paragraph that names someone, but no one whom the question names."""
    passage, names = sentence.passage, work.question.named
    if not names or plain_words(sentence.evidence.quote)[:1] not in (["he"], ["she"], ["his"], ["her"]):
        return False
    before = passage.text[: sentence.evidence.start - passage.start].rpartition("\n")[2]
    known = stems_of(f"{context_of(passage)} {before} {sentence.text}")
    return bool(proper_names(before)) and not any(name_stems(name) & known for name in names)


def _is_of_another_year(bench: Workbench, work: Work, pick: Pick, sentence: Sentence) -> bool:
    asked, quote = set(work.question.years), sentence.evidence.quote
    if not asked or not pick.answer or shape_of(pick.answer) != "amount" or sentence.passage.id in work.via:
        return False
    if takes_effect(quote) or bench.is_versioned(sentence.document):
        return False
    years = set(find_years(quote) or find_years(context_of(sentence.passage)))
    return bool(years) and not years & asked
