"""Any number of options side by side: a row for each aspect, a cell for each option, and what differs."""

from collections.abc import Mapping, Sequence

from workstation.core.wording import listed
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.aspects import Row, found_rows, said_on, without
from workstation.research.survey.points import claim_for
from workstation.text.figures import differ_in_figures
from workstation.text.names import name_stems
from workstation.text.quantities import comparable, find_quantities
from workstation.text.sentences import Sentence, flat

# Each says all that the other does, with this chance.
SAME = 0.9
NOT_STATED = "Not stated"


def comparison(bench: Workbench, work: Work, said: Mapping[str, Sequence[Sentence]], words: int) -> Outline | None:
    """`said` has each option's sentences. None if there is nothing to set side by side."""
    if sum(map(bool, said.values())) < 2:
        return None
    rows = {
        name[0].upper() + name[1:]: [said_on(bench, name, own) for own in said.values()] for name in work.step.aspects
    }
    rows = rows or found_rows(bench, work, said, words)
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


def _verdict(bench: Workbench, options: Sequence[str], rows: Mapping[str, Row]) -> str:
    """Code tells different figures apart, and the Judge different words. What neither can tell is left to the table."""
    names = frozenset().union(*map(name_stems, options))
    found: dict[bool | None, list[str]] = {True: [], False: [], None: []}
    for label, row in rows.items():
        texts = [without(flat(one.evidence), names) for one in row if one]
        agree = _agree(bench, texts)
        found[agree].append(label + (_figures(texts) if agree is False and all(row) else ""))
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


def _figures(texts: Sequence[str]) -> str:
    """In the options' order, where each has just one figure of its own, and all measure one kind of thing."""
    figures = [find_quantities(text) for text in texts]
    if not all(len(own) == 1 and comparable(own[0], figures[0][0]) for own in figures):
        return ""
    written = [text[own.start : own.end] for text, (own,) in zip(texts, figures, strict=True)]
    return f" ({' against '.join(written)})" if len(set(written)) > 1 else ""


def _agree(bench: Workbench, texts: Sequence[str]) -> bool | None:
    pairs = [pair for other in texts[1:] for pair in ((texts[0], other), (other, texts[0]))]
    if any(differ_in_figures(a, b) for a, b in pairs):
        return False
    read = bench.scorers.entail(pairs)
    if pairs and all(one.entails >= SAME for one in read):
        return True
    return False if any(one.contradicts >= SAME for one in read) else None
