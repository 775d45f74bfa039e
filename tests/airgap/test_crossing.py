"""A real bundle, installed where there is no network. It takes minutes and 12 GB of disk: `./run test -m slow`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.airgap.namespace import run_offline
from tests.airgap.test_offline import SESSION, WORKSTATION, check_session


@pytest.mark.slow
def test_a_bundle_installs_works_and_upgrades_with_no_network(offline, documents, tmp_path):
    bundle, app, far_home = tmp_path / "bundle.tar", tmp_path / "the app", tmp_path / "far"
    ollama = Path(shutil.which("ollama")).resolve().parent.parent
    subprocess.run([WORKSTATION, "bundle", "--profile", "cpu", "--ollama", ollama, "-o", bundle], check=True)
    far_home.mkdir()
    # The far machine has no models, no Ollama, no settings of pip's, and nothing of this Python's environment.
    tools = {str(Path(shutil.which(program)).parent) for program in ("unshare", "ip", "strace", "mount", "sh")}
    far = {"HOME": str(far_home), "PATH": os.pathsep.join(tools), "LANG": "C.UTF-8"}
    python, command = Path(sys.executable).resolve(), app / "workstation"

    trace = run_offline([python, bundle, "--to", app], tmp_path, env=far, cwd=far_home, seconds=1800)
    assert trace.strays == set()
    check_session(run_offline([python, SESSION, command, documents], tmp_path, env=far, cwd=far_home, seconds=1200))

    def kept():
        listings = [run_offline([command, name, "--json"], tmp_path, env=far).stdout for name in ("runs", "status")]
        return listings[0], json.loads(listings[1])["documents"]

    before, first = kept(), command.resolve()
    upgrade = [command, "bundle", "--install", bundle, "--to", app]
    assert run_offline(upgrade, tmp_path, env=far, cwd=far_home, seconds=1800).strays == set()
    assert not first.exists()
    assert kept() == before and before[1] == 3
    shutil.rmtree(tmp_path)
