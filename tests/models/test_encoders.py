"""The real encoders of the default profile."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.core.errors import ModelMissing, SettingsError
from workstation.models.quantize import round_weights
from workstation.models.spans import _whole_words

FERRY = "The ferry to the island leaves at 7:45 and carries 1,204 passengers."
BREAD = "Rye bread keeps for a week in a cool cupboard."


def test_vectors_are_unit_and_follow_meaning(encoders):
    ferry, bread = encoders.embed([FERRY, BREAD])
    [query] = encoders.embed(["When does the boat sail?"], query=True)
    assert np.linalg.norm([ferry, bread, query], axis=1) == pytest.approx(1, abs=1e-5)
    assert query @ ferry > query @ bread + 0.2


def test_the_reranker_gives_logits(encoders):
    ferry, bread = encoders.rerank("When does the ferry leave?", [FERRY, BREAD])
    assert ferry > 0 > -8 > bread


def test_the_reader_answers_or_abstains(encoders):
    ferry, bread = encoders.read("How many passengers does the ferry carry?", [FERRY, BREAD])
    assert FERRY[ferry[0].start : ferry[0].end] == "1,204"
    assert ferry[0].margin > 0 > bread[0].margin


def test_the_reader_reaches_the_end_of_a_long_text(encoders):
    text = f"{BREAD} Naïve cafés 🙂 agree. " * 25 + FERRY
    [spans] = encoders.read("How many passengers does the ferry carry?", [text])
    assert text[spans[0].start : spans[0].end] == "1,204"


def test_a_very_long_question_keeps_its_end(encoders):
    [spans] = encoders.read("Please be brief. " * 300 + "How many passengers does the ferry carry?", [FERRY])
    assert "1,204" in FERRY[spans[0].start : spans[0].end]


def test_entailment_reads_the_labels_in_the_models_order(encoders):
    claims = ["A ferry goes to the island.", "No ferry goes to the island.", "The captain is called Maria."]
    follows, opposes, unrelated = encoders.entail([(FERRY, claim) for claim in claims])
    assert min(follows.entails, opposes.contradicts, unrelated.neutral) > 0.8
    assert follows.entails + follows.neutral + follows.contradicts == pytest.approx(1)


def test_nothing_in_gives_nothing_out(encoders):
    assert encoders.embed([]).shape == (0, 384)
    assert encoders.rerank("x", []) == encoders.read("x", []) == encoders.entail([]) == []
    assert encoders.read("Who?", ["", " \n"]) == [[], []]


def test_a_score_does_not_depend_on_its_batch_or_on_threads(open_models):
    texts = [FERRY, BREAD * 9, "x", FERRY.upper() + BREAD]
    alone, together = (open_models(runtime="onnx-int8", threads=threads).encoders for threads in (1, 0))
    with ThreadPoolExecutor(3) as pool:
        batches = list(pool.map(lambda _: together.rerank("ferry", texts), range(3)))
    assert batches == [[alone.rerank("ferry", [text])[0] for text in texts]] * 3


def test_a_special_token_in_a_document_is_plain_text(encoders):
    written, spaced = encoders.embed(["one [SEP] two", "one [ sep ] two"])
    assert written == pytest.approx(spaced)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.text(st.characters() | st.sampled_from(" .,1a\ud800\x00"), max_size=40))
def test_any_text_gives_spans_inside_it_that_do_not_overlap(encoders, text):
    [spans] = encoders.read("What?", [text])
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert all(a.margin >= b.margin and (a.end <= b.start or b.end <= a.start) for a, b in combinations(spans, 2))
    assert np.isfinite(encoders.embed([text])).all()


@pytest.mark.parametrize(
    ("text", "piece", "whole"),
    [
        ("paid 1,204.50, late", "204", "1,204.50"),
        ("in Llandudno today", " Lland", "Llandudno"),
        ("12, 14 and 16.", "16", "16"),
        ("会议在北京举行", "北京", "北京"),
    ],
)
def test_a_span_never_cuts_a_word_or_a_number(text, piece, whole):
    start, end = _whole_words(text, text.index(piece), text.index(piece) + len(piece))
    assert text[start:end] == whole


def test_int8_weights_cannot_overflow_on_avx2():
    weights = np.random.default_rng(1).standard_t(3, (64, 500)).astype(np.float32)
    rounded, scale = round_weights(weights)
    assert np.abs(rounded[0::2].astype(int) + rounded[1::2]).max() * 255 < 2**15
    assert (np.abs(rounded * scale - weights) <= scale * 0.501).all()


def test_a_search_needs_no_torch():
    code = (
        "import sys; from workstation.api import Workstation\n"
        "encoders = Workstation().models.encoders; encoders.embed(['a']); encoders.rerank('a', ['b'])\n"
        "print(encoders.installed('embedder').runtime, *{'torch', 'transformers'} & set(sys.modules))"
    )
    runtime, *heavy = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert heavy == [] or runtime == "torch"


def test_a_missing_encoder_names_setup_and_downloads_nothing(open_models, tmp_path):
    models = open_models(folder=str(tmp_path), profile="test")
    with pytest.raises(ModelMissing, match=r"not installed. Run: workstation setup --profile test"):
        models.encoders.embed(["a"])
    assert [info.role for info in models.status().missing] == ["embedder", "reranker", "reader", "entailment"]
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def copied(encoders, tmp_path, request):
    """A models folder with a copy of one encoder, by default the reranker, and the copy's graph."""
    role = getattr(request, "param", "reranker")
    files = encoders.installed(role).files
    target = tmp_path / "models" / role / files.path.name
    shutil.copytree(files.path, target, ignore=shutil.ignore_patterns("source", "float.onnx", ".*"))
    if "float.onnx" in (manifest := files.read()).sizes:
        del manifest.sizes["float.onnx"]
        type(files)(target).write(manifest)
    return str(tmp_path / "models"), target / "int8.onnx"


def test_a_damaged_encoder_names_its_fix(open_models, copied):
    folder, graph = copied
    graph.write_bytes(b"?" * graph.stat().st_size)
    with pytest.raises(ModelMissing, match=r"does not load.*Delete .* and run: workstation setup"):
        open_models(folder=folder).encoders.rerank("a", ["b"])
    graph.write_bytes(b"cut short")
    with pytest.raises(ModelMissing, match=r"not ready. Run: workstation setup"):
        open_models(folder=folder).encoders.rerank("a", ["b"])


def test_the_score_cache_serves_without_the_model_and_holds_no_text(open_models, copied, tmp_path):
    (folder, graph), cache = copied, tmp_path / "scores.db"
    first = open_models(folder=folder, score_cache=str(cache))
    scores = first.encoders.rerank("ferry", [FERRY, BREAD, FERRY])
    first.close()
    graph.write_bytes(b"?" * graph.stat().st_size)
    second = open_models(folder=folder, score_cache=str(cache)).encoders
    assert second.rerank("ferry", [BREAD, FERRY]) == scores[1:]
    assert b"ferry" not in cache.read_bytes()
    with pytest.raises(ModelMissing):
        second.rerank("ferr", ["y" + FERRY])


@pytest.mark.parametrize("copied", ["embedder"], indirect=True)
def test_the_vectors_of_examples_outlast_the_process_and_damage(open_models, encoders, copied):
    (folder, graph), texts = copied, [FERRY, BREAD]
    expected = encoders.embed(texts, query=True)
    assert np.array_equal(open_models(folder=folder).encoders.embed_examples(texts), expected)
    [kept] = graph.parent.glob(".examples*")
    for size in (0, 50, 200):
        kept.write_bytes(kept.read_bytes()[:size])
        assert np.array_equal(open_models(folder=folder).encoders.embed_examples(texts), expected)
    graph.write_bytes(b"?" * graph.stat().st_size)
    assert np.array_equal(open_models(folder=folder).encoders.embed_examples(texts), expected)
    with pytest.raises(ModelMissing):
        open_models(folder=folder).encoders.embed_examples([BREAD, FERRY])


def test_another_database_is_not_taken_for_the_score_cache(open_models, tmp_path):
    with sqlite3.connect(tmp_path / "other.db") as other:
        other.execute("CREATE TABLE notes (text)")
    other.close()
    before = (tmp_path / "other.db").read_bytes()
    with pytest.raises(SettingsError, match="holds other data"):
        open_models(score_cache=str(tmp_path / "other.db")).encoders.embed(["a"])
    assert (tmp_path / "other.db").read_bytes() == before
