"""Encoders from a folder, converted for real. They are tiny and untrained, so that this takes seconds."""

import shutil
from contextlib import closing

import pytest

from tests.models.stand_in import StandIn
from workstation.api.models import Models
from workstation.core.errors import ModelMissing
from workstation.core.settings.load import Settings
from workstation.core.settings.models import ModelSettings
from workstation.models import convert
from workstation.models.folder import EncoderFiles
from workstation.models.profiles import ROLES

TEXTS = ["a cat", "the quick brown fox jumps over a lazy dog " * 3, "b"]
PROFILE = '[profiles.own]\ngenerator = ""\n' + "".join(f'{role} = "{role}"\n' for role in ROLES)
MODELS_TOML = PROFILE + "".join(f'[encoders.{role}]\nsource = "./{role}"\n' for role in ROLES)


def save_tiny(folder, role, seed=0):
    import torch
    import transformers

    letters = "abcdefghijklmnopqrstuvwxyz"
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    labels = ["CONTRADICTION", "NEUTRAL", "ENTAILMENT"] if role == "entailment" else ["score"]
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.1,
        **({} if role == "reader" else {"id2label": dict(enumerate(labels))}),
    )
    kinds = {"embedder": transformers.BertModel, "reader": transformers.BertForQuestionAnswering}
    torch.manual_seed(seed)
    kinds.get(role, transformers.BertForSequenceClassification)(config).save_pretrained(folder)
    transformers.BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)


def own(home, folder="models", **settings):
    return Models(Settings(models=ModelSettings("own", llm=False, folder=str(home / folder), **settings)), home)


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    home = tmp_path_factory.mktemp("converted")
    for role in ROLES:
        save_tiny(home / role, role)
    (home / "models.toml").write_text(MODELS_TOML)
    assert len(own(home).setup().fetched) == 4
    return home


def test_int8_agrees_with_sentence_transformers_in_every_role(converted):
    fast, exact = (own(converted, runtime=runtime).encoders for runtime in ("onnx-int8", "torch"))
    assert {fast.installed(role).runtime for role in ROLES} == {"onnx-int8"}
    assert fast.embed(TEXTS) == pytest.approx(exact.embed(TEXTS), abs=0.02)
    assert fast.rerank("cat", TEXTS) == pytest.approx(exact.rerank("cat", TEXTS), abs=0.05)
    quick, slow = ([spans[0].margin for spans in one.read("who", TEXTS)] for one in (fast, exact))
    assert quick == pytest.approx(slow, abs=0.1)
    quick, slow = ([result.entails for result in one.entail([(text, "a") for text in TEXTS])] for one in (fast, exact))
    assert quick == pytest.approx(slow, abs=0.02)


def test_the_torch_path_gives_what_the_library_gives(converted):
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(str(converted / "embedder")).encode(TEXTS, normalize_embeddings=True)
    assert own(converted, runtime="torch").encoders.embed(TEXTS) == pytest.approx(expected, abs=1e-5)


def test_a_second_setup_does_nothing(converted):
    assert own(converted).setup(lambda progress: pytest.fail(str(progress))).fetched == ()


def test_a_runtime_that_was_not_prepared_names_setup(converted):
    with pytest.raises(ModelMissing, match=r"not ready. Run: workstation setup --profile own"):
        own(converted, runtime="onnx").encoders.embed(["a"])


def test_another_machine_takes_the_models_folder_as_it_is(converted, home):
    (home / "models.toml").write_text(MODELS_TOML)
    stages = set()
    far = own(home)
    far.setup(lambda progress: stages.add(progress.stage), from_folder=converted / "models")
    assert stages == {"Copying"}
    assert far.encoders.embedder_id == own(converted).encoders.embedder_id
    assert far.encoders.rerank("cat", TEXTS) == own(converted).encoders.rerank("cat", TEXTS)


def test_changed_weights_are_noticed_and_a_wrong_kind_of_model_is_refused(converted, tmp_path):
    home = shutil.copytree(converted, tmp_path / "home")
    before = own(home).encoders.embedder_id
    save_tiny(home / "embedder", "embedder", seed=1)
    save_tiny(home / "entailment", "reranker")
    with pytest.raises(ModelMissing, match="cannot be the entailment: its labels are score"):
        own(home).setup()
    assert own(home).encoders.embedder_id != before


@pytest.mark.parametrize(("fault", "runtime"), [("int8 is wrong", "onnx"), ("it does not export", "torch")])
def test_a_model_falls_back_to_the_runtime_that_reproduces_it(converted, tmp_path, monkeypatch, fault, runtime):
    home = shutil.copytree(converted, tmp_path / "home")
    files = EncoderFiles(own(home).encoders.installed("embedder").files.path)
    files.manifest.unlink()
    if fault == "int8 is wrong":
        monkeypatch.setitem(convert.MAX_ERROR, "onnx-int8", 0)
    else:
        monkeypatch.setattr("torch.onnx.export", lambda *_, **__: 1 / 0)
    convert.convert(files, "./embedder", "embedder", "onnx-int8")
    encoders = own(home, runtime="onnx-int8").encoders
    assert encoders.installed("embedder").runtime == runtime
    assert encoders.embed(TEXTS) == pytest.approx(own(home, runtime="torch").encoders.embed(TEXTS), abs=1e-4)


def test_a_folder_that_is_no_model_is_named(home):
    (home / "models.toml").write_text(MODELS_TOML)
    (home / "embedder").mkdir()
    with pytest.raises(ModelMissing, match=r"embedder holds no config.json"):
        own(home).setup()


def test_a_folder_without_the_model_says_what_to_put_there(open_models, tmp_path):
    with pytest.raises(ModelMissing, match="Put a copy of that repository there, as all-MiniLM-L6-v2"):
        open_models(folder=str(tmp_path / "models")).setup(from_folder=tmp_path)


def test_a_failed_download_names_the_model_and_leaves_it_uninstalled(open_models, tmp_path, monkeypatch):
    with closing(StandIn()) as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://{hub.address}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        models = open_models(folder=str(tmp_path / "models"))
        with pytest.raises(ModelMissing, match=r"Could not download sentence-transformers/.*404.*run setup again"):
            models.setup()
    assert len(models.status().missing) == 4
