"""The command itself, in a process of its own."""

import json
import os
import select
import subprocess
import sys
import time

import pytest

COMMAND = "from workstation.cli.main import main; main()"

AT_THE_FIRST_FRAME = """
import json, os, sys
from workstation.tui.app import WorkstationApp

display = WorkstationApp._display

def first_frame(app, screen, update):
    if update is not None and "Ask a question" in "".join(s.text for s in screen._compositor.render_strips()):
        with open(os.environ["MODULES"], "w") as file:
            json.dump(list(sys.modules), file)
        WorkstationApp._display = display
    display(app, screen, update)

WorkstationApp._display = first_frame
"""

A_MODEL_THAT_NEVER_ANSWERS = """
import threading
from concurrent.futures import ThreadPoolExecutor
from workstation.api import Workstation, types as t

def stream(self, question, **options):
    yield t.Started("run-1", question, "auto", t.Metrics(), t.Limits(1, 1, 1, 1, 1), "slow")
    ThreadPoolExecutor().submit(threading.Event().wait).result()

Workstation.stream = stream
"""


@pytest.fixture
def terminal(home):
    (home / "config.toml").write_text("[models]\nllm = false\n")
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    started, seen = [], bytearray()

    class Terminal:
        def start(self, code, *arguments, **env):
            env = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", **env}
            command = [sys.executable, "-c", f"{code}\n{COMMAND}", *arguments]
            started.append(subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env))
            return started[-1]

        def type(self, keys):
            os.write(ours, keys.encode())

        def until(self, condition):
            deadline = time.monotonic() + 90
            while not condition(seen.decode(errors="replace")):
                assert time.monotonic() < deadline, seen[-2000:]
                if select.select([ours], [], [], 0.05)[0]:
                    seen.extend(os.read(ours, 65536))

    yield Terminal()
    for process in started:
        process.kill()
        process.wait()
    os.close(ours)
    os.close(theirs)


def test_the_first_frame_comes_before_anything_heavy_is_imported(terminal, tmp_path):
    process = terminal.start(AT_THE_FIRST_FRAME, MODULES=str(tmp_path / "modules.json"))
    terminal.until(lambda seen: "Something is missing" in seen)
    terminal.type("\x11")
    terminal.until(lambda seen: process.poll() is not None)
    modules = set(json.loads((tmp_path / "modules.json").read_text()))
    assert "textual" in modules and process.returncode == 0
    assert not modules & {"torch", "chromadb", "onnxruntime", "numpy", "pydantic", "httpx", "workstation.research"}


def test_quitting_does_not_wait_for_the_model(terminal, tmp_path):
    process = terminal.start(A_MODEL_THAT_NEVER_ANSWERS, "--in", str(tmp_path))
    terminal.until(lambda seen: "Type a question" in seen)
    terminal.type("Why?\r")
    terminal.until(lambda seen: "Planning" in seen)
    terminal.type("\x11")
    terminal.until(lambda seen: process.poll() is not None and "workstation resume run-1" in seen)
    assert process.returncode == 0


def test_a_bad_setting_or_path_is_a_plain_message(terminal, home):
    process = terminal.start("", "--in", "nowhere")
    terminal.until(lambda seen: "There is no file or folder" in seen)
    assert process.wait() == 1
    (home / "config.toml").write_text("[research\n")
    process = terminal.start("")
    terminal.until(lambda seen: "is not valid TOML" in seen)
    assert process.wait() == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [([], "The TUI needs a terminal."), (["--library", "other", "status"], "Options go after the command's name.")],
)
def test_wrong_usage_says_what_to_do(arguments, said):
    done = subprocess.run([sys.executable, "-c", COMMAND, *arguments], capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr
