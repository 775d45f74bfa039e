"""All that a front end or a script may call. The types of a run and its events are in `workstation.api.types`."""

from workstation.api.workstation import Workstation
from workstation.core.documents import Filters
from workstation.core.errors import WorkstationError

__all__ = ["Filters", "Workstation", "WorkstationError"]
