"""The plan as it is shown and stored: a tree of topics, and the queries that were sent for them."""

from dataclasses import dataclass
from typing import Literal

Operation = Literal["look_up", "follow", "collect", "compare", "calculate", "survey"]
"""`follow` is a look-up that was filled in with an earlier answer. `survey` gathers statements, not one answer."""

Status = Literal["open", "partial", "answered", "irrelevant", "no_sources"]
Author = Literal["user", "planner", "model", "evidence"]
Move = Literal["ask", "expand", "narrow", "pivot", "follow", "corroborate", "reconcile"]
"""Why a query was sent. `ask` is a topic's first query, in its own words."""

ROOT = "t0"


@dataclass(frozen=True, slots=True)
class Topic:
    id: str
    text: str
    operation: Operation = "look_up"
    parent: str | None = None
    status: Status = "open"
    author: Author = "planner"
    private: bool = False
    """Whether anything from a private document shaped it."""
    label: str = ""
    """Its part in the parent: a comparison's option, a formula's operand, a survey's dimension, a chain's lead."""
    answer: str | None = None
    uses: int = 0
    favoured: bool = False

    @property
    def settled(self) -> bool:
        return self.status not in ("open", "partial")


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    topic: str
    move: Move
    private: bool = False
    """Whether anything from a private document shaped it, its vector included."""
    documents: tuple[str, ...] = ()
    """The ids of the documents to search in. Empty means all."""
    phrase: str = ""
    """A name that the passages must hold."""
    author: Author = "planner"
