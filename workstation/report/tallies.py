"""What is said under a table's columns, and beside its rows."""

from workstation.core.plain import one_line
from workstation.report.markdown import short_name
from workstation.runs.table import NOT_STATED, Column, Row, Table

TALLY, DIFFERING = "Tally", "Differ from the rest"
MOST_TALLIED, MOST_DIFFERING = 4, 8


def remarks_on(row: Row) -> list[str]:
    remarks = [f"superseded by {short_name(row.superseded_by)}"] if row.superseded_by else []
    remarks += [f"the same as {', '.join(one.name for one in row.copies)}"] if row.copies else []
    return remarks + ["read only in part"] * bool(row.warnings)


def tally_of(column: Column) -> str:
    """ "Yes: 12; No: 3; Not stated: 5". Answers that stand alone are only counted."""
    common = [(answer, rows) for answer, rows in column.tally[:MOST_TALLIED] if rows > 1 or column.kind == "yes_no"]
    parts = [f"{one_line(answer, 40)}: {rows}" for answer, rows in common]
    if others := sum(rows for _, rows in column.tally[len(common) :]):
        parts.append(
            f"{'Others' if common else 'Answered, each in its own way' if others > 1 else 'Answered'}: {others}"
        )
    return "; ".join(parts + [f"{NOT_STATED}: {column.not_stated}"] * bool(column.not_stated))


def differing_in(table: Table, column: Column) -> str:
    names = [table.rows[n].name for n in column.differing]
    more = f", and {len(names) - MOST_DIFFERING} more" * (len(names) > MOST_DIFFERING)
    return ", ".join(names[:MOST_DIFFERING]) + more
