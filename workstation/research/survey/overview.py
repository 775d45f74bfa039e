"""Many documents as a whole: their themes, with the documents under each."""

import math
from collections.abc import Sequence

from workstation.core.documents import Document
from workstation.core.plain import one_line
from workstation.core.wording import count, listed
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.narrowing import sentences_of
from workstation.research.state import Work
from workstation.research.survey.headings import LONGEST_HEADING, clusters, headings_for
from workstation.research.survey.points import claim_for, is_a_statement
from workstation.research.survey.summary import central
from workstation.text.sentences import Sentence

# Of more documents than this, so many are read, evenly spaced.
MOST_DOCUMENTS = 300
# A document is known by this many sentences, from its first passages.
MOST_SENTENCES, FIRST_PASSAGES = 8, 6
# It is quoted by one of so many.
INTRODUCTION = 3
MOST_THEMES, MOST_NAMED = 9, 30
# In words.
A_DOCUMENT = 25


def overview(bench: Workbench, work: Work, documents: Sequence[Document], words: int) -> Outline | None:
    read = sorted(documents, key=lambda one: one.location)[:: math.ceil(len(documents) / MOST_DOCUMENTS) or 1]
    openings = list(filter(None, (_opening(bench, one) for one in read)))
    if not openings:
        return None
    vectors = bench.scorers.embed(
        [" ".join((own[0].document.meta.title, *(one.text for one in own))) for own in openings]
    )
    themes = sorted(clusters(vectors, min(round(math.sqrt(len(openings))), MOST_THEMES)), key=len, reverse=True)
    # Each theme's most typical documents are quoted, and the others named.
    themes = [sorted(own, key=lambda n: -vectors[n] @ vectors[own].mean(axis=0)) for own in themes]
    each = _each([len(own) for own in themes], words // A_DOCUMENT)
    quoted = [[central(bench, openings[n][:INTRODUCTION], 1)[0] for n in own[:each]] for own in themes]
    headings = headings_for([[openings[n][0] for n in own] for own in themes], frozenset(), bench.scorers, _title)
    chapters = []
    for heading, own, sentences in zip(headings, themes, quoted, strict=True):
        entries = [Entry(claim_for(bench, work.question, one), f"{one.document.name}:") for one in sentences]
        if names := sorted(openings[n][0].document.name for n in own[each:]):
            more = [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
            entries.append(Entry(None, "Also:", text=f"{listed([*names[:MOST_NAMED], *more])}."))
        chapters.append(Chapter(heading, tuple(entries), verbatim=True, provisional=True))
    drawn = f"{len(openings)} of {count(len(documents), 'document')}"
    sizes = f", of {listed([str(len(own)) for own in themes])} documents" * (len(themes) > 1)
    lead = f"This overview draws on {drawn}. They fall under {count(len(themes), 'theme')}{sizes}."
    return Outline(tuple(chapters), lead=lead, share=len(openings) / len(documents))


def _opening(bench: Workbench, document: Document) -> list[Sentence]:
    passages = [one for one in bench.passages_of(document.id) if one.role in ("body", "table")][:FIRST_PASSAGES]
    sentences = [one for passage in passages for one in sentences_of(passage, bench.passages_of)]
    return (list(filter(is_a_statement, sentences)) or sentences)[:MOST_SENTENCES]


def _title(sentence: Sentence) -> str:
    return one_line(sentence.document.meta.title, LONGEST_HEADING)


def _each(sizes: Sequence[int], in_all: int) -> int:
    """The most that each theme may have quoted."""
    return max((n for n in range(1, max(sizes) + 1) if sum(min(size, n) for size in sizes) <= in_all), default=1)
