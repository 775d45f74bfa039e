"""`--batch`: one result line for each row of a JSON Lines file. A row that fails does not stop the rest."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workstation.cli import output
from workstation.core.errors import Cancelled, ModelMissing, UsageError, WorkstationError

Handle = Callable[[str, Path | None, str | None], dict[str, Any]]


def run_batch(file: Path, field: str, handle: Handle) -> None:
    """`handle` gets each row's `field`, its `in`, and the run of the row that it comes `after`."""
    from workstation.api.rows import json_row, read_text

    runs: dict[str, str] = {}
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if not line.strip():
            continue
        row_id: object = number
        try:
            row = json_row(line, number)
            row_id = row.get("id", number)
            text, within = row.get(field), row.get("in")
            if not isinstance(text, str) or not isinstance(within, str | None):
                raise UsageError(f'Line {number} needs "{field}" as text, and "in" as a path if it has one.')
            if (after := row.get("after")) is not None and str(after) not in runs:
                raise UsageError(f'Line {number} comes after "{after}", and no earlier row of that id has a run.')
            result = handle(text, Path(within) if within else None, None if after is None else runs[str(after)])
            runs |= {str(row_id): result["run"]} if "run" in result else {}
        except (Cancelled, ModelMissing):
            raise
        except WorkstationError as error:
            result = {"error": str(error)}
        except Exception as error:  # noqa: BLE001 - a bug in one row is shown in full, and must not cost the others
            output.note(traceback.format_exc())
            result = {"error": f"A bug in the workstation: {error!r}"}
        output.result_json({"id": row_id, **result})
