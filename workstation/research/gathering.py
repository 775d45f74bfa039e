"""Steps with many answers: the items of a list, and the documents by an author."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workstation.core.claims import Certainty, Claim
from workstation.core.documents import Document
from workstation.evidence.outcome import Outcome
from workstation.evidence.reconcile import items
from workstation.research.aptness import in_force
from workstation.research.bench import Workbench
from workstation.research.disputes import with_disputes
from workstation.research.narrowing import Ranked
from workstation.research.state import State, Work
from workstation.research.witnesses import further_findings
from workstation.text.answers import shape_of
from workstation.text.names import same_name
from workstation.text.sentences import Sentence, sentences_in
from workstation.text.words import plain_words

SOURCES_A_CYCLE = 14


def collect(bench: Workbench, work: Work, ranked: Sequence[Ranked]) -> Work:
    """The Reader's items, and those of each further source."""
    work = further_findings(bench, work, in_force(bench, work, ranked), most=SOURCES_A_CYCLE)
    sure = [one for one in work.findings if one.strength >= bench.settings.evidence.min_strength]
    if not sure:
        return replace(work, findings=())
    claims = items(
        work.question, [replace(one, answer=item) for one in sure for item in _items(str(one.answer))], bench.context
    )
    before, besides = (len(work.outcome.claims), work.outcome.besides) if work.outcome else (0, ())
    answer = "; ".join(str(claim.answer) for claim in claims)
    outcome = Outcome(answer, claims[0].strength, tuple(claims), besides=besides if len(sure) == 1 else ())
    outcome = with_disputes(bench, work, outcome, in_force(bench, work, ranked))
    return replace(work, outcome=outcome, growing=len(claims) > before)


def _items(answer: str) -> list[str]:
    """Names in a row are items each. A phrase stays whole."""
    parts = [one for one in re.split(r"[,;] (?:and )?| and ", answer) if one]
    return parts if all(shape_of(one) == "name" for one in parts) else [answer]


def by_author(bench: Workbench, state: State, work: Work) -> Outcome | None:
    """A list of documents by their author comes from the catalogue, which is complete, and not from a search."""
    for name in work.question.named:
        surname = plain_words(name)[-1]
        written = [
            document
            for document in bench.shelf.named(surname, limit=bench.shelf.size())
            if document.id not in state.excluded and any(same_name(name, author) for author in document.meta.authors)
        ]
        bylines = (_byline(bench, document, surname) for document in sorted(written, key=lambda one: one.location))
        if claims := tuple(filter(None, bylines)):
            return Outcome("; ".join(str(claim.answer) for claim in claims), claims[0].strength, claims)
    return None


def _byline(bench: Workbench, document: Document, surname: str) -> Claim | None:
    first: Sentence | None = None
    named = None
    for sentence in (one for passage in bench.shelf.passages(document.id) for one in sentences_in(passage)):
        first = first or sentence
        if surname in plain_words(sentence.text):
            named = sentence
            break
    if not (found := named or first):
        return None
    notes = () if named else ("The author is given by the file's properties, not by its text.",)
    text = f"{document.meta.title}, by {', '.join(document.meta.authors)}"
    certainty: Certainty = "high" if named else "medium"
    return Claim(text, (found.evidence,), document.meta.title, certainty=certainty, strength=0.95, notes=notes)
