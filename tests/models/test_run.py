"""The `run` script, in a clone whose .venv holds programs that only record how they were called."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from workstation.models.profiles import shipped_file
from workstation.models.torch_index import pip_has_own_sources

ROOT = shipped_file("run").parent
RECORDER = """#!/bin/sh
echo "$(basename "$0") $*" >> "$(dirname "$0")/calls"
case "$*" in *"config list") echo "global.find-links='wheels'";; setup*) echo ready; exit ${SETUP_STATUS:-0};; esac
"""

needs_shell = pytest.mark.skipif(os.name == "nt", reason="the recording programs are shell scripts")


@pytest.fixture
def clone(tmp_path):
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    for name in ("run", "pyproject.toml", "constraints.txt", "models.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("python", "workstation"):
        (tmp_path / ".venv" / "bin" / name).write_text(RECORDER)
        (tmp_path / ".venv" / "bin" / name).chmod(0o755)
    return tmp_path


def run(clone, *arguments, status=0, **variables):
    """The calls that install or run something, and what went to stdout."""
    log = clone / ".venv" / "bin" / "calls"
    log.write_text("")
    command = [sys.executable, clone / "run", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    assert done.returncode == status, done.stderr
    calls = [line for line in log.read_text().splitlines() if "import pip" not in line and "config list" not in line]
    return [f"install {line.split()[-1]}" if "pip install" in line else line for line in calls], done.stdout


@needs_shell
def test_only_the_first_use_installs_and_sets_up_and_stdout_stays_clean(clone):
    asked = ("ask", "--profile", "small", "--json", "why?")
    calls, printed = run(clone, *asked)
    assert calls == ["install .[ocr]", "workstation setup --profile small", f"workstation {' '.join(asked)}"]
    assert printed == ""
    assert run(clone, "status")[0] == ["workstation status"]
    with (clone / "constraints.txt").open("a") as pins:
        pins.write("# changed\n")
    assert run(clone, "status")[0] == ["install .[ocr]", "workstation status"]


@needs_shell
def test_a_failed_setup_stops_the_command_and_is_tried_again(clone):
    assert run(clone, "ask", "why?", status=1, SETUP_STATUS="1")[0][-1] == "workstation setup"
    assert run(clone, "ask", "--model=mine")[0] == ["workstation setup --no-llm", "workstation ask --model=mine"]


@needs_shell
def test_help_fetches_no_model_and_test_fetches_its_own(clone):
    assert run(clone, "--help")[0] == ["install .[ocr]", "workstation --help"]
    calls, _ = run(clone, "test", "-k", "one")
    fetching = ["workstation setup --no-llm", "python -m tests.prepare"]
    assert calls == ["install .[ocr,dev]", *fetching, "python -m pytest -k one"]


def test_pips_own_index_is_noticed(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    assert not pip_has_own_sources(sys.executable)
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", "file:///mirror")
    assert pip_has_own_sources(sys.executable)


def pinned(lines):
    return {(canonicalize_name(pin.name), str(pin.specifier)) for pin in map(Requirement, lines)}


def test_the_constraints_agree_with_every_pin():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    constraints = pinned(line for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line)
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        assert pinned(group) <= constraints
