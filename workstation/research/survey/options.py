"""Finds what a comparison's options are, and what the sources say of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ingest.rows import CELL_BREAK
from workstation.core.documents import Document, Hit
from workstation.evidence.origins import shared_wording
from workstation.evidence.outline import Outline
from workstation.evidence.timeline import line_of, replaces
from workstation.research.bench import Workbench
from workstation.research.narrowing import sentences_of
from workstation.research.state import Work
from workstation.research.survey.changes import changes
from workstation.research.survey.comparison import comparison
from workstation.research.survey.points import sentences_in_all
from workstation.text.names import name_stems
from workstation.text.sentences import Sentence, date_of
from workstation.text.words import stems_of

# In characters: where a letterhead stands.
OPENING = 200
MOST_DOCUMENTS = 12
# Two named files that share this much of their wording are versions, whatever they say of themselves.
SHARED = 0.6


def compared(bench: Workbench, work: Work, hits: Sequence[Hit], words: int) -> Outline | None:
    """None if there are no options to be told apart."""
    if len(work.step.options) > 1 and not work.scope.by_file:
        said = _by_option(bench, work.step.options, hits)
        owners = [{one.document for one in own} for own in said.values()]
        documents = list(dict.fromkeys(one for own in owners for one in own)) if all(owners) else []
    else:
        documents = _documents_meant(bench, work, hits)
        names = [one.name for one in documents]
        said = {
            one.name if names.count(one.name) == 1 else one.location: [
                cell for own in sentences_in_all(bench, one) for cell in _cells_of(own)
            ]
            for one in documents
        }
    if len(documents) == len(said) == 2 and not work.step.aspects and (pair := _versions(bench, work, *documents)):
        return changes(bench, work, *pair, words)
    return comparison(bench, work, said, words) if len(said) > 1 else None


def _documents_meant(bench: Workbench, work: Work, hits: Sequence[Hit]) -> list[Document]:
    """The named files; else those that are called as the question calls them; and of versions, the last two."""
    found = [bench.shelf.document(one) for one in work.scope.documents] if work.scope.by_file else []
    if len(found) > 1:
        return found
    wanted, read = stems_of(work.step.subject), dict.fromkeys(hit.passage.document for hit in hits)
    if not found and bench.shelf.size() <= MOST_DOCUMENTS and not wanted:
        return bench.shelf.documents()
    found = found or [one for one in read if wanted <= stems_of(f"{one.meta.title} {one.name}")]
    bench.find_successors(found)
    if found and len(line := line_of(found[0].id, bench.context)) > 1 and {one.id for one in found} <= line:
        newest = bench.latest(found[0].id)
        before = next((old for old, new in bench.successors.items() if new.document_id == newest), None)
        return [bench.shelf.document(one) for one in (before, newest) if one]
    return sorted({one.version: one for one in found}.values(), key=lambda one: one.name)[:MOST_DOCUMENTS]


def _versions(bench: Workbench, work: Work, a: Document, b: Document) -> tuple[Document, Document] | None:
    """The older first. Where nothing says which that is, as the question has them."""
    bench.find_successors((a, b))
    if replaces(a, b, bench.context) or replaces(b, a, bench.context):
        return (b, a) if replaces(a, b, bench.context) else (a, b)
    if not work.scope.by_file or shared_wording(bench.text_of(a), bench.text_of(b)) < SHARED:
        return None
    return (b, a) if (date_of(b) or "9") < (date_of(a) or "") else (a, b)


def _by_option(bench: Workbench, options: Sequence[str], hits: Sequence[Hit]) -> dict[str, list[Sentence]]:
    """A sentence is about the one option that it names, or else that its heading, its title or its letterhead names."""
    keys = {one: name_stems(one) for one in options}
    common = frozenset.intersection(*keys.values())
    keys = {one: key - common or key for one, key in keys.items()}

    def named_in(*texts: str) -> list[str]:
        found = ([one for one, key in keys.items() if key <= stems_of(text)] for text in texts)
        return next(filter(None, found), [])

    sentences = [one for hit in hits for one in sentences_of(hit.passage, bench.passages_of)]
    owners = {}
    for document in dict.fromkeys(hit.passage.document for hit in hits):
        head = [line for line in bench.text_of(document)[:OPENING].splitlines()[:-1] if not line.endswith(".")]
        owners[document] = named_in(f"{document.meta.title} {document.name}", " ".join((*document.meta.authors, *head)))
        sentences += sentences_in_all(bench, document) if len(owners[document]) == 1 else []
    said: dict[str, list[Sentence]] = {one: [] for one in options}
    mentions: dict[str, list[Sentence]] = {one: [] for one in options}
    for one in dict.fromkeys(sentences):
        home = named_in(*reversed(one.passage.place.headings)) or owners[one.document]
        about = named_in(one.text, one.with_lead_in) or home
        for cell in _cells_of(one):
            # A table may have a column for each option, and not a row.
            whose = about if len(about) == 1 else named_in(cell.text) if cell != one else []
            if len(whose) == 1:
                (said if whose == home or cell != one else mentions)[whose[0]].append(cell)
    # Where each has a document, a section or a row of its own, what is said in passing would only blur the table.
    return said if all(said.values()) else {one: said[one] + mentions[one] for one in options}


def _cells_of(sentence: Sentence) -> Iterator[Sentence]:
    """A row's cells, each of which is on an aspect of its own. Any other sentence is whole."""
    start = sentence.evidence.start
    for cell in sentence.evidence.quote.split(CELL_BREAK) if sentence.passage.role == "table" else ():
        yield Sentence(replace(sentence.evidence, start=start, end=start + len(cell)))
        start += len(cell) + len(CELL_BREAK)
    if sentence.passage.role != "table":
        yield sentence
