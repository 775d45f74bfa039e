import json
import subprocess
import sys
from contextlib import closing

from tests.models.stand_in import says
from workstation.api import Workstation
from workstation.api.sources import RESULT_PAGES

DEFAULT = "qwen3:4b-instruct-2507-q4_K_M"
SOURCE = '[sources.web]\nkind = "searxng"\nurl = "http://search.example:8888"'


def doctor(measure=False, **options):
    with closing(Workstation(**options)) as workstation:
        checkup = workstation.models.doctor(measure=measure)
    assert all(finding.fix for finding in checkup.findings if finding.state != "ok")
    return checkup


def said(checkup, subject):
    return " | ".join(f"{one.state}: {one.detail} {one.fix}" for one in checkup.findings if one.subject == subject)


def test_a_sound_installation_is_measured(stand_in):
    stand_in.add(DEFAULT)
    stand_in.replies.extend([[{"done": True}], says('{"answer": "Twenty."}', prompt_tokens=120)])
    stand_in.replies.extend([says("No")] * 20)
    checkup = doctor(measure=True)
    assert checkup.ok
    assert "reads 20 and writes 5.0 tokens a second" in said(checkup, "language model")
    assert said(checkup, "its roles").startswith("warning: Planner 0 of 2, Reader 0 of 3")
    assert "passages a second" in said(checkup, "entailment")
    assert said(checkup, "OCR").startswith("ok")
    assert said(checkup, "Ollama").startswith("ok: version 0.24.0")


def test_an_old_ollama_with_its_cloud_on_and_no_model_gets_three_fixes(stand_in):
    stand_in.version, stand_in.cloud_disabled = "0.9.6", False
    checkup = doctor()
    assert checkup.ok
    assert "Upgrade Ollama" in said(checkup, "Ollama")
    assert "OLLAMA_NO_CLOUD=1" in said(checkup, "Ollama cloud")
    assert "Run: workstation setup" in said(checkup, "language model")


def test_the_command_fails_on_missing_encoders_and_only_warns_of_ollama(no_ollama, monkeypatch, tmp_path):
    monkeypatch.setenv("WORKSTATION_MODELS", str(tmp_path / "empty"))
    command = [sys.executable, "-c", "from workstation.cli.main import main; main()", "doctor", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    states = {finding["subject"]: finding["state"] for finding in json.loads(done.stdout)["findings"]}
    assert (done.returncode, states["reader"], states["Ollama"]) == (1, "problem", "warning")


def test_libraries_are_checked(no_ollama, home, tmp_path):
    for name in ("behind", "broken", "unplugged"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "note.txt").write_text("The gate is locked at six every evening.")
        with closing(Workstation(library=name)) as workstation:
            workstation.add(tmp_path / name, vectors=False)
    (tmp_path / "unplugged").rename(tmp_path / "elsewhere")
    with (home / "libraries" / "broken" / "library.db").open("r+b") as file:
        file.seek(8192)
        file.write(b"?" * 20_000)
    checkup = doctor()
    assert not checkup.ok
    assert 'sync --library "behind" --vectors' in said(checkup, "library behind")
    assert said(checkup, "library broken").startswith("problem") and "damaged" in said(checkup, "library broken")
    assert "Connect its drive" in said(checkup, "library unplugged")


def test_every_host_is_listed_without_its_password(no_ollama, closed_port, home, monkeypatch):
    monkeypatch.delenv("HF_ENDPOINT", raising=False)
    (home / "config.toml").write_text(f'[library]\nchroma_url = "http://me:secret@{closed_port}"\n{SOURCE}')
    checkup = doctor()
    assert [(host.name, host.is_local) for host in checkup.hosts] == [
        (closed_port, True),
        (closed_port, True),
        ("search.example:8888", False),
        (RESULT_PAGES, False),
        ("huggingface.co", False),
        ("registry.ollama.ai", False),
    ]
    assert said(checkup, "Chroma server").startswith("problem")
    assert "secret" not in json.dumps(checkup.to_json())
