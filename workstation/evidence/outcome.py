"""What a step comes to."""

from collections.abc import Iterator
from dataclasses import dataclass

from workstation.core.claims import Claim, Conflict, Evidence
from workstation.evidence.outline import Outline


@dataclass(frozen=True, slots=True)
class Outcome:
    answer: str | None
    """The direct answer. None where the quotations themselves are the answer."""
    sureness: float
    claims: tuple[Claim, ...] = ()
    """What it rests on, the preferred first."""
    conflicts: tuple[Conflict, ...] = ()
    besides: tuple[Evidence, ...] = ()
    """What else the sources say on the point: conditions, exceptions, the rest of a procedure."""
    steps: tuple[str, ...] = ()
    """The working, where code has inferred the answer."""
    parts: tuple["Part", ...] = ()
    complete: bool = True
    outline: Outline | None = None
    """For a survey: where in the report each claim stands."""

    @property
    def in_full(self) -> str | None:
        """The answer, or each side's where the sources differ on it and no side is preferred."""
        for conflict in (one for one in self.all_conflicts if one.preferred is None):
            if self.answer in (points := [side.statement for side in conflict.sides]):
                return " or ".join(points)
        return self.answer

    def leaves(self) -> Iterator["Outcome"]:
        """Itself, and all that it was joined from."""
        yield self
        for part in self.parts:
            yield from part.outcome.leaves()

    @property
    def all_claims(self) -> list[Claim]:
        return [claim for one in self.leaves() for claim in one.claims]

    @property
    def all_conflicts(self) -> list[Conflict]:
        return [conflict for one in self.leaves() for conflict in one.conflicts]


@dataclass(frozen=True, slots=True)
class Part:
    topic: str
    question: str
    label: str
    outcome: Outcome
