"""Runs a command, and measures its time and the peak memory of all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

WORKSTATION = (sys.executable, "-c", "from workstation.cli.main import main; main()")
_UNLIKE_AN_INSTALLATION = ("WORKSTATION_SCORE_CACHE", "PYTHONDONTWRITEBYTECODE")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


def measure(*command: str | Path, home: Path | None = None, memory: bool = True) -> Cost:
    """Looking at the memory takes time of its own, so leave it out for commands that last under a second."""
    environment = {name: value for name, value in os.environ.items() if name not in _UNLIKE_AN_INSTALLATION}
    environment |= {"WORKSTATION_HOME": str(home)} if home else {}
    before, start, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=errors)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True))))
            time.sleep(0.05)
        status = process.wait()
        seconds, after = time.perf_counter() - start, os.times()
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read()}")
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Cost(seconds, cpu, peak / 1e6, output.read())
