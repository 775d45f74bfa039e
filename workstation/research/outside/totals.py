"""Answers a topic with a total or a count that a database works out."""

from functools import partial

from workstation.core.claims import Evidence, Finding
from workstation.evidence.aggregates import Reading, asks_for_a_total, read_aggregate
from workstation.sources.database import Database, Total
from workstation.sources.source import Deadline
from workstation.text.questions import Question
from workstation.text.words import content_words

STRENGTH = 0.97
# Verbs that only say that a row exists. Any other word that the query leaves out may be a condition, such as
# "cancelled", and a total that ignored it would be wrong.
_IDLE = frozenset(
    content_words(
        """place make take get receive spend pay buy sell order bill cost come go hold keep store exist log book raise
        issue award give work employ own ship contain bring earn worth money company currently far tell"""
    )
)


def total_for(question: Question, database: Database, description: str, deadline: Deadline) -> Total | None:
    """Raises `SourceFailed`."""
    if not asks_for_a_total(question.text):
        return None
    allowed = (_IDLE - set(content_words(" ".join(question.named)))) | set(content_words(description))
    readings = [
        reading
        for table in database.tables(deadline)
        if (
            reading := read_aggregate(
                question, table, partial(database.values, table, query=question.text, deadline=deadline)
            )
        )
        and reading.unexplained <= allowed
    ]
    readings.sort(key=_doubt)
    # Two tables that fit equally well leave it open which one is meant.
    if not readings or (len(readings) > 1 and _doubt(readings[0]) == _doubt(readings[1])):
        return None
    total = database.total(readings[0].aggregate, deadline)
    # "How many staff does it have?" means one row's figure; "how many did it sell?" means the sum of many.
    adds_up = total and total.rows > 1 and {"did", "were", "was"} & set(question.text.lower().split())
    return total if readings[0].explicit or adds_up else None


def as_finding(total: Total) -> Finding:
    """It is set against the documents like any other, so a report that gives another figure is a conflict."""
    passage = total.snapshot.passages()[0]
    return Finding(Evidence(passage, passage.start, passage.end), passage.in_context, total.answer, STRENGTH)


def _doubt(reading: Reading) -> tuple[int, bool]:
    aggregate = reading.aggregate
    return len(reading.unexplained), aggregate.function == "count" and aggregate.column is not None
