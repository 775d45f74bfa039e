"""Keeps the library current in the background: one job at a time, and between jobs a watch on its folders."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from workstation.api.library import Changes, Control, Status
from workstation.core.errors import Cancelled, ModelMissing, WorkstationError
from workstation.core.progress import Progress
from workstation.core.wording import count

if TYPE_CHECKING:
    from workstation.tui.desk import Desk


class Indexer:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._library = desk, desk.workstation.library
        self._control = Control()
        self._thread: threading.Thread | None = None
        self.progress: Progress | None = None
        self.status: Status | None = None

    @property
    def paused(self) -> bool:
        return self._control.paused

    def add(self, path: Path) -> None:
        def job(control: Control) -> None:
            # Without the encoders it is still searchable by keyword, and the first page says what is missing.
            with suppress(ModelMissing):
                changes = self._library.add([path], on_progress=self._report, control=control)
                self._desk.background.deliver(self._desk.tell, f"{path.name or path}: {_summary(changes)}")

        self.progress = Progress("Looking through", detail=str(path))
        self._start(job)

    def remove(self, path: str, purge_runs: bool) -> None:
        def job(control: Control) -> None:
            removal = self._library.remove([path], purge_runs, on_progress=self._report)
            said = f"Removed {count(removal.removed, 'file')} from the library."
            if removal.runs:
                said += f" {'Deleted' if purge_runs else 'Kept'} {count(len(removal.runs), 'run')} that quoted them."
            self._desk.background.deliver(self._desk.tell, said)
            self._desk.background.deliver(self._desk.forget, removal.runs if purge_runs else ())

        self._start(job)

    def follow(self) -> None:
        """Brings the library up to date, and keeps it so."""
        self._start(lambda control: None)

    def sync(self) -> None:
        def job(control: Control) -> None:
            changes = self._library.sync(vectors=self._vectors(True), on_progress=self._report, control=control)
            self._desk.background.deliver(self._desk.tell, _summary(changes))

        self._start(job)

    def toggle_pause(self) -> None:
        self._control.resume() if self.paused else self._control.pause()
        self._desk.touch()

    def look(self) -> None:
        """Reads the library's status again."""
        self._desk.background.newest("status", self._library.status, self._looked)

    def stop(self) -> None:
        self._control.cancel()

    def _start(self, job: Callable[[Control], None]) -> None:
        """The job in hand is cancelled, not waited for: the watch that follows this one finishes its work."""
        self._control.cancel()
        self._control = control = Control()
        earlier, deliver = self._thread, self._desk.background.deliver

        def work() -> None:
            if earlier:
                earlier.join()
            try:
                job(control)
            except Cancelled:
                return
            except WorkstationError as error:
                deliver(self._desk.problem, error)
            self._settle()
            if self._library.status().folders and not control.cancelled.is_set():
                for _ in self._library.watch(vectors=self._vectors(None), on_progress=self._report, control=control):
                    self._settle()

        self._thread = self._desk.background.start("indexing", work, failed=self._failed)
        self.look()
        self._desk.touch()

    def _vectors(self, wanted: bool | None) -> bool | None:
        return False if self._desk.workstation.models.status().missing else wanted

    def _report(self, progress: Progress) -> None:
        # Only stored: a file can take a millisecond, and the app's clock draws whatever is newest.
        before, self.progress = self.progress, None if progress.done == progress.total else progress
        if before is None or self.progress is None or before.stage != progress.stage:
            self._desk.background.deliver(self.look)

    def _settle(self) -> None:
        self.progress = None
        self._desk.background.deliver(self.look)

    def _looked(self, status: Status) -> None:
        self.status = status
        self._desk.touch()

    def _failed(self, error: WorkstationError) -> None:
        self._settle()
        self._desk.problem(error, "What was indexed is kept. Sync, on the Library page, goes on from there.")


def _summary(changes: Changes) -> str:
    counts = {
        "added": changes.added,
        "updated": changes.updated,
        "removed": changes.removed,
        "unchanged": changes.unchanged,
        "skipped": len(changes.skipped),
    }
    said = ", ".join(f"{count(number, 'file')} {what}" for what, number in counts.items() if number)
    return f"{said or 'No documents were found'}."
