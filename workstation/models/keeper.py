"""Runs a command until a line comes on stdin, or stdin closes: so it also ends when the workstation is killed."""

import contextlib
import os
import subprocess
import sys
import threading

_GRACE_SECONDS = 5


def main() -> int:
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)

    def stop_when_told() -> None:
        os.read(sys.stdin.fileno(), 1)
        if sys.platform == "win32":
            # There, ending a process leaves its children, and one of them holds the model.
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], check=False)
        child.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
        child.kill()

    threading.Thread(target=stop_when_told, daemon=True).start()
    return child.wait()


if __name__ == "__main__":
    sys.exit(main())
