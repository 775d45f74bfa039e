"""How soon the TUI draws its first frame, answers a key and quits, in a real pseudo-terminal (so not on Windows).

    python benchmarks/tui.py FOLDER "A question about it" [--seconds 20] [-- --profile small]

FOLDER is any folder of documents that takes longer than `--seconds` to index, such as the Python Enhancement Proposals.
Without options after `--`, the run uses no language model.
An empty Textual app is measured in the same run, and takes its keys at the same moments, under the same load.
"""

import argparse
import atexit
import fcntl
import itertools
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time

EMPTY = """
from textual.app import App
from textual.widgets import {widget}
class Empty(App):
    def compose(self):
        yield {widget}({words})
Empty().run()
"""
BARE = [sys.executable, "-c", EMPTY.format(widget="Static", words="'Ask a question'")]
WITH_BOX = [sys.executable, "-c", EMPTY.format(widget="Input", words="placeholder='Ask a question'")]
WORKSTATION = [sys.executable, "-c", "from workstation.cli.main import main; main()"]

ASK, ADD, CLEAR, QUIT, BACKSPACE = "\x0c", "\x0f", "\x05\x15", "\x11", "\x7f"
WATCH, LIBRARY, HISTORY = "\x1bOQ", "\x1bOS", "\x1b[15~"
# Letters that no screen holds, so that seeing one means that its key was answered.
LETTERS = itertools.cycle("бгджзилпфцчшщэюя")
RUN_ENDED = ("Answered", "Partly answered", "∅ Not found")


class Terminal:
    def __init__(self, command, home):
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 160, 0, 0))
        env = {**os.environ, "WORKSTATION_HOME": home, "TERM": "xterm-256color"}
        # As in an installation, both apps start from bytecode.
        env |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": os.path.join(home, "bytecode")}
        began = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=env)
        atexit.register(self.process.kill)
        os.close(child)
        self.seen = b""
        self.wait_for("sk a question")
        self.first_frame = time.perf_counter() - began

    def read(self, seconds):
        if select.select([self.fd], [], [], max(seconds, 0))[0]:
            self.seen += os.read(self.fd, 1 << 20)

    def rest(self, seconds):
        until = time.perf_counter() + seconds
        while time.perf_counter() < until:
            self.read(until - time.perf_counter())

    def wait_for(self, text, since=0):
        until = time.perf_counter() + 30
        while self.seen.find(text.encode(), since) < 0:
            if time.perf_counter() > until:
                sys.exit(f"{text!r} never came. The last output: {self.seen[-2000:]!r}")
            self.read(1)

    def press(self, keys, answer=""):
        """The seconds until `answer` is drawn."""
        self.read(0)
        since, began = len(self.seen), time.perf_counter()
        os.write(self.fd, keys.encode())
        self.wait_for(answer, since)
        taken = time.perf_counter() - began
        self.rest(0.08)
        return taken

    def enter(self, text, answer=""):
        """Replaces what is in the box with pasted text, and submits it."""
        for keys in (CLEAR, f"\x1b[200~{text}\x1b[201~"):
            self.press(keys)
            self.rest(0.5)
        self.press("\r", answer)

    def type_a_letter(self):
        letter = next(LETTERS)
        taken = self.press(letter, letter)
        self.press(BACKSPACE)
        return taken

    def quit(self):
        began = time.perf_counter()
        os.write(self.fd, QUIT.encode())
        while self.process.poll() is None:
            try:
                self.read(0.01)
            except OSError:
                self.process.wait()
        os.close(self.fd)
        return time.perf_counter() - began


def measure_keys(app, empty, title, seconds, ends=()):
    since, until = len(app.seen), time.perf_counter() + seconds
    times = {"a letter": [], "a change of page": [], "a letter, empty app": []}
    while time.perf_counter() < until and not any(app.seen.find(end.encode(), since) >= 0 for end in ends):
        app.press(ASK)
        app.press("\x05")
        for _ in range(3):
            times["a letter"].append(app.type_a_letter())
            times["a letter, empty app"].append(empty.type_a_letter())
        for key, answer in ((HISTORY, "Search past"), (LIBRARY, "Search the doc")):
            times["a change of page"].append(app.press(key, answer))
        app.press(WATCH)
        # A page takes the focus once it is drawn.
        app.rest(0.6)
    for key, taken in times.items():
        ms = sorted(1000 * one for one in taken)
        within = sum(one <= 100 for one in ms) / len(ms)
        figures = f"median {statistics.median(ms):4.0f}  p95 {ms[int(0.95 * len(ms))]:4.0f}  worst {ms[-1]:4.0f} ms"
        print(f"{title:16} {key:20} {figures}  within 100 ms {within:4.0%}  n={len(ms)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("question")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--starts", type=int, default=7)
    parser.add_argument("options", nargs="*", help="for the workstation, after --")
    arguments = parser.parse_intermixed_args()
    command = WORKSTATION + arguments.options
    with tempfile.TemporaryDirectory() as home:
        if not arguments.options:
            with open(os.path.join(home, "config.toml"), "w") as settings:
                settings.write("[models]\nllm = false\n")
        starts = {"empty": [], "workstation": []}
        for _ in range(1 + arguments.starts):
            for name, started in (("empty", BARE), ("workstation", command)):
                terminal = Terminal(started, home)
                starts[name].append(terminal.first_frame)
                terminal.quit()
        bare, ours = (statistics.median(taken[1:]) for taken in starts.values())
        print(f"first frame: {ours:.2f} s, empty app {bare:.2f} s, ratio {ours / bare:.2f} (n={arguments.starts})")
        if not arguments.seconds:
            return
        app, empty = Terminal(command, home), Terminal(WITH_BOX, home)
        app.rest(2)
        measure_keys(app, empty, "idle", arguments.seconds / 4)
        app.press(ADD, "Cancel")
        app.enter(os.path.abspath(arguments.folder))
        app.rest(2)
        measure_keys(app, empty, "indexing", arguments.seconds)

        def ask():
            app.press(ASK)
            app.enter(arguments.question, "Cycle 1")

        ask()
        measure_keys(app, empty, "run + indexing", 6 * arguments.seconds, RUN_ENDED)
        if any(end.encode() in app.seen for end in RUN_ENDED):
            ask()
            app.rest(1)
        print(f"quitting in mid-run: {app.quit():.2f} s, empty app {empty.quit():.2f} s")
        print(f"load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
