"""What changed from one version of a document to the next, sentence by sentence."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from workstation.core.documents import Document
from workstation.core.wording import count, listed
from workstation.evidence.outline import Chapter, Entry, Outline
from workstation.research.bench import Workbench
from workstation.research.state import Work
from workstation.research.survey.headings import place_of
from workstation.research.survey.points import claim_for, sentences_in_all, vectors_of
from workstation.text.figures import unmet
from workstation.text.sentences import Sentence
from workstation.text.words import plain_words

# From this cosine on, a sentence that has gone and one that has come are one sentence, changed.
REWORDED = 0.6
# Of more changed sentences than this on a side, only the first are paired.
MOST_PAIRED = 400

Change = tuple[Sentence | None, Sentence | None]


def changes(bench: Workbench, work: Work, old: Document, new: Document, words: int) -> Outline | None:
    before, after = sentences_in_all(bench, old), sentences_in_all(bench, new)
    if not before or not after:
        return None
    found = list(_changes(bench, before, after))
    if not found:
        both = tuple(claim_for(bench, work.question, own[0]) for own in (before, after))
        return Outline((), both, f"{old.name} and {new.name} have the same sentences. They begin:", share=1.0)
    shown = _within(found, words)
    entries = (
        Entry(claim_for(bench, work.question, one), _place(pair))
        if one
        else Entry(None, _place(pair), text="Not there")
        for pair in shown
        for one in pair
    )
    kinds = [("changed" if was and now else "added" if now else "removed") for was, now in found]
    counted = listed([f"{count(kinds.count(kind), 'sentence')} {kind}" for kind in dict.fromkeys(kinds)])
    left = f" The table has {len(shown)} of them; ask for more words to see all." * (len(shown) < len(found))
    table = Chapter("What changed", tuple(entries), ("Where", old.name, new.name))
    return Outline((table,), lead=f"From {old.name} to {new.name}: {counted}.{left}", share=1.0)


def _changes(bench: Workbench, before: Sequence[Sentence], after: Sequence[Sentence]) -> Iterator[Change]:
    """In the order of the new version. A sentence that has only moved is no change."""
    was, now = ([" ".join(plain_words(one.text)) for one in side] for side in (before, after))
    kept = set(was) & set(now)
    gone, come = ([n for n, text in enumerate(side) if text not in kept] for side in (was, now))
    sides = [before[n] for n in gone[:MOST_PAIRED]], [after[n] for n in come[:MOST_PAIRED]]
    alike = vectors_of(bench, sides[0]) @ vectors_of(bench, sides[1]).T
    became: dict[int, int] = {}
    for a, b in sorted(zip(*(alike >= REWORDED).nonzero(), strict=True), key=lambda pair: -alike[pair]):
        if come[b] not in became and gone[a] not in became.values():
            became[come[b]] = gone[a]
    removed, added = set(gone) - set(became.values()), set(come)
    for _, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        yield from ((before[became[n]] if n in became else None, after[n]) for n in range(c, d) if n in added)
        yield from ((before[n], None) for n in range(a, b) if n in removed)


def _within(found: Sequence[Change], words: int) -> list[Change]:
    """If not all fit, changed figures come first, and then what was added or removed."""

    def weight(pair: Change) -> int:
        return 1 if not (pair[0] and pair[1]) else 0 if unmet(pair[1].text, pair[0].text) else 2

    kept = set()
    for pair in sorted(found, key=weight):
        if words > 0:
            kept.add(pair)
            words -= sum(one.words for one in pair if one)
    return [pair for pair in found if pair in kept]


def _place(pair: Change) -> str:
    sentence = pair[1] or pair[0]
    return place_of(sentence) if sentence else ""
