"""A file or a URL that is named for one run."""

import time
from pathlib import Path

from ingest.document import Unreadable
from workstation.core.errors import WorkstationError
from workstation.sources.gate import Gate, Permit
from workstation.sources.pages import Pages
from workstation.sources.reading import read_named_file, snapshots
from workstation.sources.source import Deadline, Snapshot, SourceFailed

NAME = "document"


def read_file_for_run(path: Path) -> list[Snapshot]:
    try:
        return snapshots(read_named_file(path), path.read_bytes(), time.time(), path=str(path.resolve()), private=True)
    except Unreadable as error:
        raise WorkstationError(f"{path} {error}.", "Give another file.") from error


def fetch_for_run(url: str, gate: Gate, deadline: Deadline) -> list[Snapshot]:
    """The user asked for this very address, wherever it is. It counts as private, as it may be an intranet's."""
    try:
        return Pages(gate, Permit(NAME, url), private=True).fetch(url, deadline, private=True, is_result=False)
    except SourceFailed as failure:
        raise WorkstationError(f"{url} {failure}.", "Check the address, or save the page as a file.") from failure
