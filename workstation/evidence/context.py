"""What weighing evidence needs besides the findings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

from workstation.core.claims import Stance, Successor
from workstation.core.documents import Document
from workstation.core.scorers import Scorers
from workstation.core.settings.evidence import EvidenceSettings

TextOf = Callable[[Document], str]
Judge = Callable[[str, str], Stance | None]


@dataclass(frozen=True)
class Context:
    scorers: Scorers
    settings: EvidenceSettings
    text_of: TextOf
    successors: Mapping[str, Successor] = field(default_factory=dict)
    """By the id of the document that is superseded."""
    today: date = field(default_factory=date.today)
    judge: Judge | None = None
    """The language model's view of (premise, hypothesis), for close calls. It gives None when it is out of budget."""
