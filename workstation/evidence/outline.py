"""A report before it is worded: its headings, and the claims under each.

The encoders make it, inside the loop. Each cycle can then see what the report lacks, and a report has the same shape
with and without a language model.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from workstation.core.claims import Claim


@dataclass(frozen=True, slots=True)
class Entry:
    claim: Claim | None
    """None for a cell on which the sources are silent."""
    label: str = ""
    note: str = ""
    text: str = ""
    """What stands there without a claim."""


@dataclass(frozen=True, slots=True)
class Chapter:
    title: str
    entries: tuple[Entry, ...]
    columns: tuple[str, ...] = ()
    """For a table, whose entries go row by row. The first column holds their labels."""
    verbatim: bool = False
    """Its entries stay quotations, whichever Writer there is."""
    provisional: bool = False
    """Its title is a phrase that the encoders picked, and the Writer may have a better one."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(entry.claim for entry in self.entries if entry.claim)


@dataclass(frozen=True, slots=True)
class Outline:
    chapters: tuple[Chapter, ...]
    opening: tuple[Claim, ...] = ()
    """The points of the first paragraph. No chapter has them again."""
    lead: str = ""
    """What code has counted, to stand before those."""
    upshot: Claim | None = None
    """The direct answer, where that is not in the opening."""
    share: float | None = None
    """Where all of some documents were asked about, the share of them that it draws on."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        below = (claim for chapter in self.chapters for claim in chapter.claims)
        return tuple(dict.fromkeys((*self.opening, *below)))

    def with_claims(self, newer: Mapping[Claim, Claim]) -> "Outline":
        """With each claim as it is after it has been set against the other sources."""
        chapters = (
            replace(own, entries=tuple(replace(one, claim=one.claim and newer[one.claim]) for one in own.entries))
            for own in self.chapters
        )
        return replace(self, chapters=tuple(chapters), opening=tuple(newer[one] for one in self.opening))
