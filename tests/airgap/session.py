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
TUI_SECONDS = 240


def command(workstation, *arguments):
    return json.loads(subprocess.check_output([workstation, *arguments, "--json"], stdin=subprocess.DEVNULL))


def use_tui(workstation):
    """Types a question into the real TUI on a terminal, waits for the answer to be drawn, and quits."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 45, 160, 0, 0))
    variables = os.environ | {"TERM": "xterm-256color"}
    with subprocess.Popen([workstation], stdin=terminal, stdout=terminal, stderr=terminal, env=variables) as tui:
        deadline = time.monotonic() + TUI_SECONDS

        def read_until(done):
            drawn = b""
            while not done(drawn):
                if time.monotonic() > deadline or (tui.poll() is not None and not done(drawn)):
                    tui.kill()
                    sys.exit(f"The TUI did not get there. It drew: {drawn[-2000:]!r}")
                if select.select([screen], [], [], 0.2)[0]:
                    drawn += os.read(screen, 1 << 16)

        read_until(lambda drawn: b"Ask" in drawn)
        os.write(screen, f"{SECOND_QUESTION}\r".encode())
        read_until(lambda drawn: b"Quennell" in drawn)
        read_until(lambda _: finished(workstation))
        os.write(screen, b"\x11")
        read_until(lambda _: tui.poll() is not None)
    return tui.returncode


def finished(workstation):
    return False


def main(workstation, folder):
    results = {
        "add": command(workstation, "add", folder),
        "ask": command(workstation, "ask", QUESTION, "--depth", "quick"),
        "doctor": command(workstation, "doctor", "--quick"),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
