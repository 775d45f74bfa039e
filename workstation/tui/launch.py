"""Opens the TUI in a terminal, and leaves it without waiting for any model."""

import gc
import os
import sys
import threading
import time
from pathlib import Path

from workstation.api import Workstation

# A thread that computes keeps the interpreter for this long each time that the screen's thread wants it. A key needs it
# many times, so Python's 5 ms would be felt.
SWITCH_SECONDS = 0.0005
# With Python's 700, collecting garbage takes a tenth of the start, and full collections stall the keys during a run.
YOUNG_OBJECTS = 50_000
# Killed in mid-write, Chroma's index would have to be rebuilt. A write takes about a second, and is seldom under way.
WRITING_SECONDS = 3.0
# For threads that only have to notice that they are no longer wanted.
CLOSING_SECONDS = 0.1


def open_tui(workstation: Workstation, within: Path | None = None) -> int:
    """Closes the workstation and returns the exit status. If a thread is still at work, it ends the process."""
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(YOUNG_OBJECTS)
    from workstation.tui.app import WorkstationApp

    app = WorkstationApp(workstation, within)
    app.run()
    if (left := app.desk.running) and left.id:
        print(f"Run {left.id} is kept. Go on from History, or with: workstation resume {left.id}", file=sys.stderr)
    status, ending = app.return_code or 0, time.monotonic() + CLOSING_SECONDS
    for thread in (threads := [one for one in threading.enumerate() if one.name.startswith("tui-")]):
        thread.join(max(ending - time.monotonic(), 0))
    if any(thread.is_alive() for thread in threads):
        # Python would wait for the encoders' own threads, or tear down their memory under them.
        sys.stdout.flush()
        sys.stderr.flush()
        with workstation.library.at_rest(WRITING_SECONDS):
            os._exit(status)
    workstation.close()
    return status
