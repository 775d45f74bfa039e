"""What a run was asked to do. It is stored with the run, so that the run can be resumed."""

from dataclasses import dataclass, field

from workstation.core.documents import Filters
from workstation.core.settings.research import Depth, Rigour


@dataclass(frozen=True, slots=True)
class Request:
    question: str
    library: str
    within: str | None = None
    filters: Filters = field(default_factory=Filters)
    depth: Depth | None = None
    rigour: Rigour | None = None
    seconds: float | None = None
    after: str | None = None
    """The id of the run that this one follows up."""
    web: bool = False
    sources: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    """Absolute paths and URLs."""
    words: int | None = None
    columns: tuple[str, ...] = ()
    """The questions of a table."""
