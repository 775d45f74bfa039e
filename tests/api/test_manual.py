"""The examples of docs/api.md run, and print what their comments say."""

import re
import shutil
from pathlib import Path

from workstation.api.models import Models

ROOT = Path(__file__).parents[2]


def test_the_examples_print_what_they_say(encoders, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Models, "encoders", encoders)
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.DOTALL))
    exec(compile(code, "api.md", "exec"), {})
    promised = re.findall(r"print\(.*  # (.*)", code)
    assert promised and capsys.readouterr().out.splitlines() == promised
