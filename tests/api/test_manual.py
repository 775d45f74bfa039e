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


def test_every_link_in_the_manual_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}

    links = [
        (page, page.parent / path if path else page, anchor)
        for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8"))
    ]
    assert len(links) > 50
    assert [one for one in links if not one[1].exists() or (one[2] and one[2] not in anchors(one[1]))] == []
