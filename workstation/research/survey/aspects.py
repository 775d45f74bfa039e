"""Finds what each option's sentences say on an aspect, and the aspects themselves where the question names none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ingest.rows import split_row
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.headings import aspect_of
from workstation.research.survey.points import is_a_statement
from workstation.text.names import name_stems
from workstation.text.quantities import find_quantities
from workstation.text.sentences import Sentence
from workstation.text.words import stems_of

# Two options' sentences are on one aspect from this cosine on. Like headings add the second figure.
ONE_ASPECT, SAME_HEADING = 0.45, 0.3
# What a row gains for having figures, and for its nearness to the question.
FIGURES, ASKED = 0.1, 0.3
# A row that is this like an earlier one repeats it.
REPEATS = 0.8
# A word that this share of the sentences has, and so many at least, tells no aspect from another.
COMMON, OFTEN = 0.25, 6
# Of an option's sentences: how many are weighed, how many read for a cell, and how many may have a row to themselves.
MOST_SENTENCES, READ, ALONE = 120, 3, 2

Row = list[Sentence | None]


def said_on(bench: Workbench, aspect: str, sentences: Sequence[Sentence]) -> Sentence | None:
    """A sentence that names the aspect, or one that the Reader finds to give it."""
    if not sentences:
        return None
    texts = [f"{_heading(one)} {one.with_lead_in}" for one in sentences]
    cosines = bench.scorers.embed(texts) @ bench.scorers.embed([aspect], query=True)[0]
    best = [int(n) for n in (-cosines).argsort()[: 2 * READ]]
    naming = [sentences[n] for n in best if stems_of(aspect) <= stems_of(texts[n])]
    nearest = naming or [sentences[n] for n in best[:READ]]
    pick = bench.team.witness.read(f"What is the {aspect}?", nearest)
    if pick.ids and pick.sureness >= bench.settings.evidence.min_strength:
        return nearest[pick.ids[0]]
    return next(iter(naming), None)


def found_rows(bench: Workbench, work: Work, said: Mapping[str, Sequence[Sentence]], words: int) -> dict[str, Row]:
    """By their labels, in the order of the first option's sentences."""
    names = frozenset().union(*map(name_stems, said))
    own = [[one for one in some if _tells(one, names)][:MOST_SENTENCES] for some in said.values()]
    sides, sentences = [side for side, some in enumerate(own) for _ in some], [one for some in own for one in some]
    spread = Counter(word for one in sentences for word in stems_of(one.text))
    names |= {word for word, n in spread.items() if n >= max(COMMON * len(sentences), OFTEN, len(own) + 1)}
    table: dict[str, Row] = {}
    for row in sorted(_aligned(bench, work, sentences, sides, names, words), key=min):
        group, cells = [sentences[n] for n in row], {sides[n]: sentences[n] for n in row}
        shared = {_label(one) or _heading(one) for one in group}
        phrase = aspect_of(group, names, bench.scorers) or "Other"
        labels = (*(one for one in shared if len(shared) == 1 and stems_of(one) - names), phrase, f"{phrase}, further")
        if label := next((one for one in labels if one not in table), None):
            table[label] = [cells.get(side) for side in range(len(own))]
    # An option may say it in other words, so an empty cell is asked about before it is called not stated.
    taken = {one for row in table.values() for one in row}
    left = [[one for one in some if one not in taken] for some in own]
    return {label: [one or said_on(bench, label, left[n]) for n, one in enumerate(row)] for label, row in table.items()}


def _aligned(
    bench: Workbench, work: Work, sentences: Sequence[Sentence], whose: Sequence[int], names: frozenset[str], words: int
) -> Iterator[list[int]]:
    """Each row's sentences. The rows on which most of the options have something to say come first."""
    sides, options = np.array(whose), sorted(set(whose))
    vectors = bench.scorers.embed([without(one.with_lead_in, names) for one in sentences])
    headings = np.array([(_label(one) or _heading(one)).casefold() for one in sentences], dtype=str)
    alike = vectors @ vectors.T + SAME_HEADING * ((headings[:, None] == headings) & (headings != ""))
    worth = ASKED * vectors @ bench.scorers.embed([without(work.step.subject, names)], query=True)[0]
    worth += FIGURES * np.array([bool(find_quantities(one.text)) for one in sentences])
    free, alone = np.ones(len(sentences), dtype=bool), Counter[int]()
    while words > 0 and free.any():
        others = [np.where(free & (sides == side) & (sides != side)[:, None], alike, -1.0) for side in options]
        fits = np.array([one.max(axis=1) for one in others])
        seed = int(np.where(free, np.where(fits >= ONE_ASPECT, fits, 0).sum(axis=0) + worth, -np.inf).argmax())
        row = sorted([seed, *(int(one[seed].argmax()) for one in others if one[seed].max() >= ONE_ASPECT)])
        free &= (vectors @ vectors[row].T).max(axis=1) < REPEATS
        free[row] = False
        alone[whose[seed]] += len(row) == 1
        if len(row) > 1 or alone[whose[seed]] <= ALONE:
            words -= sum(sentences[n].words for n in row)
            yield row


def without(text: str, names: frozenset[str]) -> str:
    return " ".join(word for word in text.split() if not stems_of(word) & names)


def _tells(sentence: Sentence, names: frozenset[str]) -> bool:
    """A cell or a labelled line counts however short it is, unless it only names its option."""
    label = _label(sentence)
    return bool(stems_of(sentence.text) - names - stems_of(label)) and (bool(label) or is_a_statement(sentence, 2))


def _label(sentence: Sentence) -> str:
    """The header of a cell, or the name before a line's colon."""
    return split_row(sentence.evidence.quote)[0][0] if sentence.passage.role == "table" else sentence.speaker


def _heading(sentence: Sentence) -> str:
    title = sentence.document.meta.title
    return next((one for one in reversed(sentence.passage.place.headings) if one != title), "")
