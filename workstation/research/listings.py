"""Answers from the catalogue and the keyword index, which are complete, as a search is not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workstation.core.claims import Certainty, Claim, Evidence
from workstation.core.documents import Document, Filters, Passage
from workstation.core.wording import count
from workstation.evidence.outcome import Outcome
from workstation.library.scope import passes
from workstation.research.bench import Workbench
from workstation.research.state import State, Work
from workstation.text.names import same_name
from workstation.text.sentences import Sentence, date_of, sentences_in
from workstation.text.times import in_words
from workstation.text.words import plain_words

SURE = 0.95
# A count quotes this many of the documents, and a list that many.
SHOWN, LISTED = 5, 200


def from_the_catalogue(bench: Workbench, state: State, work: Work) -> Outcome | None:
    """None leaves the question to the search."""
    if work.step.listing == "author":
        return _by_author(bench, state, work)
    if work.step.listing in ("mentions", "mention_count", "pages"):
        within = work.scope.documents if work.scope.by_file else ()
        found = bench.shelf.containing(work.step.subject, limit=None, documents=within)
        found = sorted(found, key=lambda one: (one.document.location, one.start))
        return _mentions(work, [one for one in found if one.document.id not in state.excluded])
    kinds = Filters(types=tuple(one for word in work.step.subject.split() for one in (word, word.removesuffix("s"))))
    return _documents(bench, work, [one for one in bench.shelf.documents() if passes(one, kinds)])


def _documents(bench: Workbench, work: Work, documents: list[Document]) -> Outcome | None:
    if work.step.listing in ("newest", "oldest"):
        dated = sorted((one for one in documents if date_of(one)), key=lambda one: str(date_of(one)))
        if not dated:
            return None
        chosen = dated[-1 if work.step.listing == "newest" else 0]
        step = f"It is dated {in_words(str(date_of(chosen)))}. Documents with a date: {len(dated)} of {len(documents)}."
        return _outcome(chosen.name, [_opening(bench, chosen)], step)
    kinds = ", ".join(f"{n:,} {name}" for name, n in Counter(one.meta.format for one in documents).most_common())
    step = f"The catalogue has {count(len(documents), 'document')}: {kinds}. The command “documents” lists them."
    if work.step.listing == "count" or len(documents) > LISTED:
        return _outcome(count(len(documents), "document"), [_opening(bench, one) for one in documents[:SHOWN]], step)
    return _outcome("; ".join(one.name for one in documents), [_opening(bench, one) for one in documents])


def _mentions(work: Work, passages: Sequence[Passage]) -> Outcome | None:
    documents, phrase = {one.document.id for one in passages}, work.step.subject
    firsts: dict[tuple[str, int | None], Passage] = {}
    for one in passages:
        firsts.setdefault((one.document.id, _page(one) if work.step.listing == "pages" else None), one)
    claims = [_mention(work, one, alone=len(documents) == 1) for one in list(firsts.values())[:LISTED]]
    if work.step.listing == "mention_count" or len(firsts) > LISTED:
        step = f"The keyword index has “{phrase}” in {count(len(documents), 'document')}."
        return _outcome(count(len(documents), "document"), claims, step)
    return _outcome("; ".join(str(one.answer) for one in claims), claims)


def _page(passage: Passage) -> int | None:
    return passage.place.page or passage.place.slide


def _mention(work: Work, passage: Passage, *, alone: bool) -> Claim:
    wanted, sentences = f" {' '.join(plain_words(work.step.subject))} ", sentences_in(passage)
    holding = (one for one in sentences if wanted in f" {' '.join(plain_words(one.evidence.quote))} ")
    found = next(holding, Sentence(Evidence(passage, passage.start, passage.end)))
    place = str(replace(found.evidence.place, headings=(), line=None) if _page(passage) else found.evidence.place)
    name = passage.document.name
    answer = name if work.step.listing != "pages" or not place else place if alone else f"{name}, {place}"
    return Claim(found.in_context, (found.evidence,), answer, certainty="high", strength=SURE)


def _opening(bench: Workbench, document: Document) -> Claim | None:
    first = next((one for passage in bench.shelf.passages(document.id) for one in sentences_in(passage)), None)
    return (
        Claim(document.meta.title, (first.evidence,), document.name, certainty="high", strength=SURE) if first else None
    )


def _outcome(answer: str, claims: Sequence[Claim | None], step: str = "") -> Outcome | None:
    found = tuple(filter(None, claims))
    return Outcome(answer, SURE, found, steps=(step,) * bool(step)) if found else None


def _by_author(bench: Workbench, state: State, work: Work) -> Outcome | None:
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
    return Claim(text, (found.evidence,), document.meta.title, certainty=certainty, strength=SURE, notes=notes)
