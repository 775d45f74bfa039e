"""Numbers the pages that a run read as its sources. Citations are built from these numbers, by code alone."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from workstation.core.claims import Evidence, Successor
from workstation.core.documents import Passage
from workstation.runs.result import Source, source_key


def number_sources(
    passages: Iterable[Passage], cited: Iterable[Evidence], successors: Mapping[str, Successor]
) -> tuple[Source, ...]:
    """`passages` come most useful first. A cited page that is not among them follows, in the order of citing."""
    quoted: dict[tuple[str, int | None], Evidence] = {}
    for evidence in cited:
        quoted.setdefault(source_key(evidence.passage), evidence)
    pages: dict[tuple[str, int | None], Passage] = {}
    for passage in (*passages, *(evidence.passage for evidence in quoted.values())):
        pages.setdefault(source_key(passage), passage)
    sources = []
    for n, (key, passage) in enumerate(pages.items(), 1):
        successor = successors.get(passage.document.id)
        at = quoted[key].place if key in quoted else passage.place
        # A document's first heading is mostly its title, which a reference has already.
        headings = tuple(one for one in at.headings if one != passage.document.meta.title)
        place = str(replace(at, headings=headings))
        sources.append(Source(n, passage.document, key[1], place, key in quoted, successor.name if successor else None))
    return tuple(sources)
