"""What weighing evidence needs besides the findings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

from workstation.core.claims import Successor
from workstation.core.documents import Document
from workstation.core.scorers import Scorers
from workstation.core.settings.evidence import EvidenceSettings
from workstation.roles.protocols import Judge

TextOf = Callable[[Document], str]


@dataclass(frozen=True)
class Context:
    scorers: Scorers
    settings: EvidenceSettings
    text_of: TextOf
    judge: Judge
    successors: Mapping[str, Successor] = field(default_factory=dict)
    """By the id of the document that is superseded."""
    today: date = field(default_factory=date.today)
