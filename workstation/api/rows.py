"""Files of rows that a user hands in, such as a batch or the questions of an evaluation."""

import json
from pathlib import Path
from typing import Any

from ingest.decode import decode
from ingest.document import Unreadable
from workstation.core.errors import UsageError, WorkstationError


def read_text(file: Path) -> str:
    """In whichever encoding it was saved, with plain line ends."""
    try:
        return decode(file.expanduser().read_bytes())
    except OSError as error:
        raise WorkstationError(f"Cannot read {file}: {error.strerror}.", "Check the path.") from error
    except Unreadable as error:
        raise UsageError(f"{file} {error}.", "Save it as text.") from error


def json_row(line: str, number: int) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise UsageError(f"Line {number} is not JSON: {error.msg}.", "Write one JSON object a line.") from error
    if not isinstance(row, dict):
        raise UsageError(f"Line {number} is not a JSON object.", "Write one JSON object a line.")
    return row
