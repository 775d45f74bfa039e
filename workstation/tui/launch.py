"""Opens the TUI in a terminal, and leaves it without waiting for any model."""

import gc
import os
import sys
import threading
from pathlib import Path

from workstation.api import Workstation

# A thread that computes keeps the interpreter for this long each time that the screen's thread wants it. A key needs it
# many times, so Python's 5 ms would be felt.
SWITCH_SECONDS = 0.0005
# With Python's 700, collecting garbage takes a tenth of the start, and full collections stall the keys during a run.
YOUNG_OBJECTS = 50_000
# Indexing stops between two batches. Killed in mid-write, Chroma's index would have to be rebuilt.
INDEXING_SECONDS = 3.0
CLOSING_SECONDS = 1.0


def open_tui(workstation: Workstation, within: Path | None = None) -> int:
    """Closes the workstation and returns the exit status. If a thread is still at work, it ends the process."""
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(YOUNG_OBJECTS)
    from workstation.tui.app import WorkstationApp

    app = WorkstationApp(workstation, within)
    app.run()
    if (left := app.desk.running) and left.id:
        print(f"Run {left.id} is kept. Go on from History, or with: workstation resume {left.id}", file=sys.stderr)
    if app.desk.indexer.progress:
        app.desk.indexer.stop(INDEXING_SECONDS)
    closing = threading.Thread(target=workstation.close, name="tui-closing", daemon=True)
    closing.start()
    closing.join(CLOSING_SECONDS)
    status = app.return_code or 0
    if any(thread.name.startswith("tui-") for thread in threading.enumerate()):
        # Python would wait for the encoders' own threads, or tear down their memory under them.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    return status
