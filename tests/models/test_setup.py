"""Getting a language model into Ollama. The encoders are those that are already installed."""

import json
import os
import subprocess
import sys

import pytest
from pydantic import BaseModel

from tests.models.stand_in import DIE
from workstation.core.errors import ModelMissing, UsageError
from workstation.core.scorers import Prompt
from workstation.models.bundle.contents import language_model_files

DEFAULT = "qwen3:4b-instruct-2507-q4_K_M"
PULL = [
    {"status": "pulling manifest"},
    {"status": "pulling", "digest": "a", "total": 9_000_000},
    {"status": "pulling", "digest": "a", "total": 9_000_000, "completed": 9_000_000},
    {"status": "pulling", "digest": "b", "total": 1_000_000, "completed": 1_000_000},
    {"status": "success"},
]


def test_the_default_model_is_pulled_once_with_progress_and_no_key(stand_in, open_models, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "for the cloud only")
    stand_in.pulls.append(PULL)
    seen = []
    result = open_models().setup(seen.append)
    assert (result.fetched, result.model, result.note) == ((DEFAULT,), DEFAULT, None)
    assert [(step.done, step.total) for step in seen if step.total] == [(0, 9), (9, 9), (10, 10)]
    assert not any("Authorization" in headers for headers in stand_in.headers)
    assert open_models().setup().fetched == ()


@pytest.mark.parametrize(
    ("pull", "cause"),
    [
        ([*PULL[:2], {"error": "no space left on device"}], "no space left on device"),
        ((500, {"error": "pull model manifest: no such host"}), "no such host"),
        (PULL[:2], "stopped before it had all"),
        ([*PULL[:2], DIE], "stopped answering"),
    ],
)
def test_a_failed_pull_is_a_note_for_the_default_and_an_error_for_a_named_model(stand_in, open_models, pull, cause):
    stand_in.pulls.extend([pull, pull])
    result = open_models().setup()
    assert result.model is None
    assert "without a language model" in result.note and cause in result.note
    with pytest.raises(ModelMissing, match=cause):
        open_models(model="mine").setup()


def test_a_cloud_model_is_not_pulled(stand_in, open_models):
    with pytest.raises(UsageError, match="cloud model"):
        open_models(model="big:cloud").setup()
    assert stand_in.requests == []


def test_the_command_imports_a_file_even_with_a_socks_proxy_set(stand_in, tmp_path, closed_port):
    (tmp_path / "My Model.Q4.gguf").write_bytes(b"GGUF... <|im_start|>assistant ...")
    command = [sys.executable, "-c", "from workstation.cli.main import main; main()", "setup", "--json", "--import"]
    variables = os.environ | {"ALL_PROXY": f"socks5://{closed_port}", "NO_PROXY": "", "no_proxy": ""}
    printed = subprocess.check_output([*command, tmp_path / "My Model.Q4.gguf"], env=variables)
    assert json.loads(printed)["model"] == "my-model.q4"
    [request] = stand_in.sent("/api/create")
    assert request["parameters"] == {"stop": ["<|im_start|>", "<|im_end|>"]}


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.gguf", "There is no"), ("page.gguf", "not a language"), (".", "not a")]
)
def test_what_is_not_a_model_is_not_imported(stand_in, open_models, tmp_path, name, cause):
    (tmp_path / "page.gguf").write_text("<html>Sign in to download</html>")
    with pytest.raises(ModelMissing, match=cause):
        open_models().setup(source=tmp_path / name)
    assert stand_in.sent("/api/create") == []


def test_setup_from_a_folder_never_pulls(stand_in, open_models, tmp_path):
    assert f'does not hold "{DEFAULT}"' in open_models().setup(from_folder=tmp_path).note
    assert stand_in.sent("/api/pull") == []


class Yes(BaseModel):
    yes: bool


def test_a_packed_model_becomes_the_same_model_in_another_ollama(llm, own_ollama, open_models, encoders, tmp_path):
    for name, content in language_model_files(llm.api, llm.name).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content) if isinstance(content, bytes) else (tmp_path / name).symlink_to(content)
    for role in ("embedder", "reranker", "reader", "entailment", "generator"):
        (tmp_path / "models" / role).symlink_to(encoders.installed(role).files.path.parent)
    far = open_models(profile="cpu", folder=str(tmp_path / "models"), threads=1)
    assert far.setup().fetched == (llm.name,)
    model, _ = far.language_model()
    here, there = llm.api.show(llm.name), model.api.show(llm.name)
    assert [there[key] for key in ("template", "parameters")] == [here[key] for key in ("template", "parameters")]
    assert isinstance(model.ask(Prompt("Reply as JSON.", "Yes?", 16), Yes).value.yes, bool)


def test_an_ollama_without_a_converter_pulls_the_same_model_from_its_library(stand_in, open_models):
    stand_in.version = "0.34.1"
    stand_in.pulls.append(PULL)
    assert open_models(profile="test").setup().model == "workstation-smollm2:360m"
    assert [request["model"] for request in stand_in.sent("/api/pull")] == ["smollm2:360m-instruct-q8_0"]
    assert stand_in.sent("/api/create") == []


@pytest.mark.parametrize(("version", "quantize"), [("0.24.0", "q8_0"), ("0.34.1-rc2", None)])
def test_only_an_ollama_that_can_quantise_is_asked_to(stand_in, open_models, home, version, quantize):
    stand_in.version = version
    (home / "own.gguf").write_bytes(b"GGUF")
    (home / "models.toml").write_text('[language_models.qwen3]\nsource = "own.gguf"\nquantize = "q8_0"')
    open_models().setup()
    assert stand_in.sent("/api/create")[0].get("quantize") == quantize


def test_a_template_in_a_file_of_its_own_is_recognised_or_asked_for(stand_in, open_models, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"weights")
    (tmp_path / "chat_template.jinja").write_text("{% for m in messages %}[INST]{% endfor %}")
    with pytest.raises(ModelMissing, match="`template` in models"):
        open_models().setup(source=tmp_path)
    (tmp_path / "chat_template.jinja").write_text("{% if more %}<|im_start|>assistant{% endif %}")
    open_models().setup(source=tmp_path)
    [request] = stand_in.sent("/api/create")
    assert "<|im_start|>" in request["template"] and "chat_template.jinja" in request["files"]


@pytest.mark.parametrize(("template", "packed"), [("{{ .Prompt }}", True), ("{% if x %}{{ x }}{% endif %}", False)])
def test_a_bundle_carries_no_jinja_as_a_go_template(stand_in, open_models, tmp_path, template, packed):
    (weights := tmp_path / f"sha256-{'0' * 64}").write_bytes(b"GGUF")
    stand_in.add("own", template=template, modelfile=f"FROM {weights}\n")
    *_, recipe = language_model_files(open_models().ollama.connect(), "own").values()
    assert ("template" in json.loads(recipe)) == packed
