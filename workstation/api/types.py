"""The types that a run gives and takes. Importing them loads no model."""

from workstation.api.documents import Listed
from workstation.core.claims import Claim, Conflict, Evidence, Side
from workstation.core.documents import Document, Hit, Passage
from workstation.core.progress import Progress
from workstation.runs.budget import Limits, Usage
from workstation.runs.events import (
    ApprovalAnswered,
    ApprovalNeeded,
    ClaimFound,
    ConflictFound,
    CycleEnded,
    CycleStarted,
    Event,
    Finished,
    ModelCalled,
    Nearest,
    Notice,
    Outlined,
    PlanChanged,
    PlanProposed,
    RowDone,
    Searched,
    SectionWritten,
    Started,
    Steered,
    Stopped,
    TablePlanned,
)
from workstation.runs.metrics import Metrics
from workstation.runs.plan import Query, Topic
from workstation.runs.result import Line, Run, Section, Source
from workstation.runs.steering import Steering
from workstation.runs.table import Cell, Column, Row, Table
from workstation.sources.log import Exchange
from workstation.sources.source import Snapshot
from workstation.store.runs import RunSummary

__all__ = [
    "ApprovalAnswered",
    "ApprovalNeeded",
    "Cell",
    "Claim",
    "ClaimFound",
    "Column",
    "Conflict",
    "ConflictFound",
    "CycleEnded",
    "CycleStarted",
    "Document",
    "Event",
    "Evidence",
    "Exchange",
    "Finished",
    "Hit",
    "Limits",
    "Line",
    "Listed",
    "Metrics",
    "ModelCalled",
    "Nearest",
    "Notice",
    "Outlined",
    "Passage",
    "PlanChanged",
    "PlanProposed",
    "Progress",
    "Query",
    "Row",
    "RowDone",
    "Run",
    "RunSummary",
    "Searched",
    "Section",
    "SectionWritten",
    "Side",
    "Snapshot",
    "Source",
    "Started",
    "Steered",
    "Steering",
    "Stopped",
    "Table",
    "TablePlanned",
    "Topic",
    "Usage",
]
