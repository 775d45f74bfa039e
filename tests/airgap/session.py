"""A user's session, run inside the namespace: `session.py WORKSTATION FOLDER`. It prints what each step gave."""

import fcntl
import json
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

QUESTION = "What is the depth of the Orlock well?"
SECOND_QUESTION = "Who surveyed the Orlock well?"
TUI_SECONDS = 300
CTRL_Q = b"\x11"


def command(workstation, *arguments):
    return json.loads(subprocess.check_output([workstation, *arguments, "--json"], stdin=subprocess.DEVNULL))


def use_tui(workstation):
    """Types a question into the real TUI on a terminal, and quits once it is answered. Returns the stored run."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 45, 160, 0, 0))
    variables = os.environ | {"TERM": "xterm-256color"}
    drawn, deadline = bytearray(), time.monotonic() + TUI_SECONDS

    def finished():
        runs = command(workstation, "runs")["runs"]
        return next((run for run in runs if run["question"] == SECOND_QUESTION and run["status"] != "unfinished"), None)

    def watch_until(condition, every=0.1):
        while not (value := condition()):
            if time.monotonic() > deadline or (tui.poll() is not None and not condition()):
                tui.kill()
                sys.exit(f"The TUI did not get there. It drew: {bytes(drawn[-2000:])!r}")
            next_look = time.monotonic() + every
            while (left := next_look - time.monotonic()) > 0 and select.select([screen], [], [], left)[0]:
                drawn.extend(os.read(screen, 1 << 16))
        return value

    with subprocess.Popen([workstation], stdin=terminal, stdout=terminal, stderr=terminal, env=variables) as tui:
        watch_until(lambda: b"sk a question" in drawn)
        os.write(screen, f"{SECOND_QUESTION}\r".encode())
        watch_until(lambda: b"Quennell" in drawn)
        run = watch_until(finished, every=2)
        os.write(screen, CTRL_Q)
        watch_until(lambda: tui.poll() is not None)
    return {"status": tui.returncode, "run": command(workstation, "show", run["id"])}


def main(workstation, folder):
    results = {
        "add": command(workstation, "add", folder),
        "ask": command(workstation, "ask", QUESTION, "--depth", "quick"),
        "tui": use_tui(workstation),
        "doctor": command(workstation, "doctor", "--quick"),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
