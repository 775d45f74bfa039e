"""Any number of options side by side: a row for each aspect, a cell for each option, and what differs."""

from collections.abc import Mapping, Sequence

import numpy as np

from ingest.rows import split_row
from workstation.core.wording import listed
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.headings import aspect_of
from workstation.research.survey.points import claim_for, is_a_statement
from workstation.text.figures import unmet
from workstation.text.names import name_stems
from workstation.text.quantities import find_quantities
from workstation.text.sentences import Sentence, flat
from workstation.text.words import stems_of

# Two options' sentences are on one aspect from this cosine on. Like headings add the second figure.
ONE_ASPECT, SAME_HEADING = 0.42, 0.2
# What a row gains for having figures, and for its nearness to the question.
FIGURES, ASKED = 0.1, 0.3
# A row that is this like an earlier one repeats it.
REPEATS = 0.8
MOST_SENTENCES, READ, ALONE = 120, 3, 2
# Each says all that the other does, with this chance.
SAME = 0.9
NOT_STATED = "Not stated"

Row = list[Sentence | None]


def comparison(bench: Workbench, work: Work, said: Mapping[str, Sequence[Sentence]], words: int) -> Outline | None:
    """`said` has each option's sentences. None if there is nothing to set side by side."""
    if sum(map(bool, said.values())) < 2:
        return None
    rows = {name[0].upper() + name[1:]: [_on(bench, name, own) for own in said.values()] for name in work.step.aspects}
    rows = rows or _found_rows(bench, work, said, words)
    if not any(any(row) for row in rows.values()):
        return None
    # The longer side of the table goes down the page.
    names, grid = (list(rows), list(said)), list(rows.values())
    if len(said) > max(len(rows), 3):
        names, grid = names[::-1], [list(column) for column in zip(*grid, strict=True)]
    entries = (
        Entry(claim_for(bench, work.question, one), label) if one else Entry(None, label, text=NOT_STATED)
        for label, row in zip(names[0], grid, strict=True)
        for one in row
    )
    table = Chapter("Side by side", tuple(entries), ("", *names[1]))
    return Outline((table,), lead=_verdict(bench, list(said), rows), share=sum(map(bool, said.values())) / len(said))


def _on(bench: Workbench, aspect: str, sentences: Sequence[Sentence]) -> Sentence | None:
    """What an option's sentences say on an aspect: one that names it, or one that the Reader finds to give it."""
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


def _found_rows(bench: Workbench, work: Work, said: Mapping[str, Sequence[Sentence]], words: int) -> dict[str, Row]:
    """The aspects on which most of the options have something to say come first."""
    own = [[one for one in some if _label(one) or is_a_statement(one)][:MOST_SENTENCES] for some in said.values()]
    flat_ones = [(side, one) for side, some in enumerate(own) for one in some]
    names = frozenset().union(*map(name_stems, said))
    flat_ones = [(side, one) for side, one in flat_ones if stems_of(one.text) - names - stems_of(_label(one))]
    if not flat_ones:
        return {}
    sides, sentences = np.array([side for side, _ in flat_ones]), [one for _, one in flat_ones]
    vectors = bench.scorers.embed([_without(one.with_lead_in, names) for one in sentences])
    headings = np.array([(_label(one) or _heading(one)).casefold() for one in sentences])
    alike = vectors @ vectors.T + SAME_HEADING * ((headings[:, None] == headings) & (headings != ""))
    worth = ASKED * vectors @ bench.scorers.embed([_without(work.step.subject, names) or "?"], query=True)[0]
    worth += FIGURES * np.array([bool(find_quantities(one.text)) for one in sentences])
    free, rows = np.ones(len(sentences), dtype=bool), list[list[int]]()
    while words > 0 and free.any():
        # For each sentence, each option's likest.
        likest = [np.where(free & (sides == side), alike, -1.0) for side in range(len(own))]
        fits = np.array([one.max(axis=1) for one in likest])
        fits[sides, np.arange(len(sides))] = ONE_ASPECT
        seed = int(np.where(free, np.where(fits >= ONE_ASPECT, fits, 0).sum(axis=0) + worth, -np.inf).argmax())
        row = [
            seed if side == sides[seed] else int(one[seed].argmax())
            for side, one in enumerate(likest)
            if fits[side, seed] >= ONE_ASPECT
        ]
        free &= (vectors @ vectors[row].T).max(axis=1) < REPEATS
        free[row] = False
        # What only one option speaks of is worth a row now and then.
        if len(row) > 1 or sum(len(one) == 1 and sides[one[0]] == sides[seed] for one in rows) < ALONE:
            words -= sum(sentences[n].words for n in row)
            rows.append(row)
    rows.sort(key=min)
    groups = [[sentences[n] for n in row] for row in rows]
    found = [aspect_of(group, names, bench.scorers) or "Other" for group in groups]
    table: dict[str, Row] = {}
    for row, group, phrase in zip(rows, groups, found, strict=True):
        shared = {_label(one) or _heading(one) for one in group}
        labels = (
            *(one for one in shared if len(shared) == 1 and not stems_of(one) & names),
            phrase,
            f"{phrase} ({len(table) + 1})",
        )
        cells = {int(sides[n]): sentences[n] for n in row}
        table[next(one for one in labels if one and one not in table)] = [cells.get(side) for side in range(len(own))]
    # An option may say it in other words, so an empty cell is asked about before it is called not stated.
    taken = {one for row in table.values() for one in row}
    left = [[one for one in some if one not in taken] for some in own]
    return {label: [one or _on(bench, label, left[n]) for n, one in enumerate(row)] for label, row in table.items()}


def _label(sentence: Sentence) -> str:
    """The header of a cell, or the name before a line's colon."""
    return split_row(sentence.evidence.quote)[0][0] if sentence.passage.role == "table" else sentence.speaker


def _heading(sentence: Sentence) -> str:
    title = sentence.document.meta.title
    return next((one for one in reversed(sentence.passage.place.headings) if one != title), "")


def _without(text: str, names: frozenset[str]) -> str:
    return " ".join(word for word in text.split() if not stems_of(word) & names)


def _verdict(bench: Workbench, options: Sequence[str], rows: Mapping[str, Row]) -> str:
    """Code tells different figures apart, and the Judge different words. What neither can tell is left to the table."""
    names = frozenset().union(*map(name_stems, options))
    found: dict[bool | None, list[str]] = {True: [], False: [], None: []}
    for label, row in rows.items():
        found[_agree(bench, [_without(flat(one.evidence), names) for one in row if one])].append(label)
    said = [f"This compares {listed(options)} on {len(rows)} point{'s' * (len(rows) != 1)}."]
    said += [
        f"{words}: {'; '.join(found[key])}."
        for key, words in ((False, "They differ on"), (True, "They agree on"))
        if found[key]
    ]
    for n, option in enumerate(options):
        if silent := [label for label, row in rows.items() if not row[n]]:
            said.append(
                f"Nothing was found for {option}" + ("." if len(silent) == len(rows) else f" on: {'; '.join(silent)}.")
            )
    return " ".join(said)


def _agree(bench: Workbench, texts: Sequence[str]) -> bool | None:
    pairs = [pair for other in texts[1:] for pair in ((texts[0], other), (other, texts[0]))]
    if any(unmet(a, b) and unmet(b, a) for a, b in pairs):
        return False
    read = bench.scorers.entail(pairs)
    if pairs and all(one.entails >= SAME for one in read):
        return True
    return False if any(one.contradicts >= SAME for one in read) else None
