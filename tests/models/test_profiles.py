import subprocess
import sys
import tomllib

import pytest

from workstation.core.errors import SettingsError
from workstation.models.ollama_host import parse_host
from workstation.models.profiles import load_profile, shipped_file


def test_every_shipped_profile_states_sizes_and_licences(home):
    for name in tomllib.loads(shipped_file("models.toml").read_text())["profiles"]:
        profile = load_profile(name, home)
        for spec in (*profile.encoders.values(), profile.language_model):
            assert spec.megabytes > 0
            assert spec.licence in ("Apache-2.0", "MIT", "CC-BY-4.0")


def test_the_profiles_that_differ_in_language_model_share_their_vectors(open_models):
    ids = {
        name: open_models(profile=name).encoders.embedder_id for name in ("default", "test", "small", "multilingual")
    }
    assert ids["default"] == ids["test"] == ids["small"] != ids["multilingual"]


def test_a_prefix_or_another_precision_changes_the_embedder_id(open_models, home):
    ids = {open_models(runtime=runtime).encoders.embedder_id for runtime in ("onnx-int8", "onnx")}
    (home / "models.toml").write_text('[encoders.minilm]\npassage_prefix = "passage: "')
    assert len(ids | {open_models(runtime="onnx-int8").encoders.embedder_id}) == 3


def test_the_home_file_is_merged_key_by_key(home):
    (home / "models.toml").write_text(
        '\ufeff[language_models.qwen3]\r\ncontext = 8192\r\n[profiles.mine]\r\nlanguage_model = "own"\r\n'
        '[language_models.own]\r\nname = "own"\r\nsource = "files/own.gguf"\r\n',
        encoding="utf-8",
    )
    default, mine = load_profile("default", home), load_profile("mine", home)
    assert (default.language_model.context, default.language_model.licence) == (8192, "Apache-2.0")
    assert mine.encoders == default.encoders
    assert mine.language_model.source == str(home / "files" / "own.gguf")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[encoders.minilm]\nwindw = 3", "did you mean window"),
        ('[profiles.default]\nreader = "other"', r"no table \[encoders.other\]"),
        ("profiles = 3", "each profile must be a table"),
        ("[encoders.new]\nwindow = 256", "encoders.new.source is missing"),
        ("format = 2", "newer version"),
        ("[profiles", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(home, text, complaint):
    (home / "models.toml").write_text(text)
    with pytest.raises(SettingsError, match=complaint) as raised:
        load_profile("default", home)
    assert str(home / "models.toml") in str(raised.value)


def test_an_unknown_profile_lists_the_known(home):
    with pytest.raises(SettingsError, match=r"default, cpu, .*small, test"):
        load_profile("tiny", home)


@pytest.mark.parametrize(
    ("written", "url", "local"),
    [
        (None, "http://127.0.0.1:11434", True),
        ("localhost", "http://localhost:11434", True),
        ("http://localhost", "http://localhost:80", True),
        ("0.0.0.0", "http://127.0.0.1:11434", True),
        (":5000", "http://127.0.0.1:5000", True),
        ("::1", "http://[::1]:11434", True),
        ("[::]:9", "http://[::1]:9", True),
        (' "192.0.2.7:8080" ', "http://192.0.2.7:8080", False),
        ("HTTPS://Box.example/ollama/", "https://box.example:443/ollama", False),
        ("localhost.example", "http://localhost.example:11434", False),
    ],
)
def test_hosts_are_read_as_ollama_reads_them(written, url, local):
    assert (parse_host(written).url, parse_host(written).is_loopback) == (url, local)


@pytest.mark.parametrize("written", ["box:port", "box:99999", "ftp://box", "a b", "a..b", "https://ollama.com"])
def test_a_host_that_cannot_be_used_is_refused(written):
    with pytest.raises(SettingsError, match="OLLAMA_HOST"):
        parse_host(written)


def test_a_password_in_the_host_is_not_repeated():
    with pytest.raises(SettingsError) as raised:
        parse_host("http://me:secret@box")
    assert "secret" not in str(raised.value)


def test_status_and_the_embedder_id_import_nothing_heavy():
    code = (
        "import sys; from workstation.api import Workstation\n"
        "models = Workstation().models; models.status(); models.encoders.embedder_id; models.close()\n"
        "print(*{'numpy', 'torch', 'httpx', 'onnxruntime', 'pydantic', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
