"""The record of a run's requests."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Exchange:
    """One request. Keys are left out of every field."""

    id: str
    at: str
    """ISO 8601."""
    source: str
    method: str
    url: str
    body: str = ""
    sent: bool = True
    """False if it was refused here, or answered from the cache."""
    outcome: str = "no reply was recorded"
    size: int = 0


Log = Callable[[Exchange], None]
"""Called before a request leaves, and again with the same id once its outcome is known."""
