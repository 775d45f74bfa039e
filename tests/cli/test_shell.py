"""Completion in a real shell, and the commands that must start at once."""

import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from tests.cli.test_ask import workstation
from workstation.cli.completion import run_names
from workstation.store.runs import RunStore

TAB = """
eval "$(workstation --show-completion)"
COMP_WORDS=(workstation "$@") COMP_CWORD=$#
_workstation_completion workstation
echo "${COMPREPLY[@]}"
"""


@pytest.fixture
def stored(home):
    with closing(RunStore(home / "runs.sqlite3")) as store:
        return store.create("Is `this` $(so)?", "{}").id


def offered(*words):
    path = os.pathsep.join((os.path.dirname(sys.executable), os.environ["PATH"]))
    command = ["bash", "-c", TAB, "bash", *words]
    return subprocess.check_output(command, env={**os.environ, "PATH": path}, text=True).split()


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_choices_runs_and_libraries(home, stored):
    (home / "libraries" / "papers").mkdir(parents=True)
    (home / "libraries" / "papers" / "library.db").touch()
    assert sorted(offered("e")) == ["eval", "export"]
    assert offered("ask", "--depth", "q") == ["quick"]
    assert offered("export", "") == ["last", stored]
    assert offered("search", "--library", "p") == ["papers"]


def test_a_hint_holds_nothing_that_a_shell_would_run(home, stored):
    assert run_names(stored[:4]) == [(stored, "Is this so")]
    (home / "config.toml").write_text("[broken")
    assert run_names("") == []


@pytest.mark.parametrize("command", ["--help", "status", "runs"])
def test_light_commands_import_nothing_heavy(command, stored, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = workstation(command)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and done.stdout and "typer" in imported
    assert not imported & {"pydantic", "numpy", "onnxruntime", "torch", "chromadb", "textual", "httpx", "mcp"}
