"""Servers with the OpenAI-style API: a real llama.cpp, and a stand-in for what the others do."""

import json
import re
import shutil
import socket
import subprocess
import time

import httpx
import pytest
from pydantic import BaseModel

from tests.collection.leases import FILES, PETS, START, TERM
from tests.models.served import Served, copies
from tests.models.stand_in import HANG
from tests.research.conftest import written
from workstation.api import Workstation
from workstation.core.errors import ModelFailed, ModelMissing, SettingsError, UsageError
from workstation.core.scorers import Prompt
from workstation.models.completions import PromptTooLong
from workstation.roles.prompted.prompts import yes_odds
from workstation.roles.prompted.trials import try_roles

HELLO = Prompt("Be brief.", "Hello", 5)


class Colour(BaseModel):
    colour: str


@pytest.fixture
def served():
    server = Served(copies)
    yield server
    server.close()


@pytest.fixture
def station(encoders):
    opened = []

    def open_one(**options):
        opened.append(Workstation(**options))
        opened[-1].models.encoders = encoders
        return opened[-1]

    yield open_one
    for one in opened:
        del one.models.encoders
        one.close()


@pytest.fixture
def llama_cpp(llm):
    """It runs the weights that Ollama has."""
    if not shutil.which("llama-server"):
        pytest.skip("llama-server is not on the PATH")
    weights = re.search(r"(?m)^FROM (.*sha256-\w+)", llm.api.show(llm.name)["modelfile"])[1]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["llama-server", "-m", weights, "--port", str(port), "-c", "2048", "-np", "1", "--api-key", "letmein"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        with httpx.Client(transport=httpx.HTTPTransport(retries=8), trust_env=False) as client:
            while client.get(f"http://127.0.0.1:{port}/health").status_code != 200:
                time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
        process.kill()


def test_a_real_llama_cpp_plays_every_role(llama_cpp, station, home, monkeypatch, tmp_path):
    with pytest.raises(ModelMissing, match="WORKSTATION_API_KEY"):
        station(server=llama_cpp).models.language_model()
    monkeypatch.setenv("WORKSTATION_API_KEY", "letmein")
    # A build without vector instructions writes one token a second.
    (home / "config.toml").write_text("[models]\ntimeout = 900")
    own = station(server=llama_cpp, model="granite")
    model, _ = own.models.language_model()
    assert model.context == 2048
    assert model.ask(Prompt('Reply as JSON: {"colour": "..."}', "What colour is grass?", 30), Colour).value.colour
    said = model.say(Prompt("Reply Yes or No.", "Is ice cold?", 1)).value
    assert len(said.first) > 2 and yes_odds(said) > 0
    with pytest.raises(PromptTooLong):
        model.say(Prompt("", "7 " * 3000, 5))
    assert all(one.right for one in try_roles(model))
    run = own.research(TERM, within=written({"mill.md": FILES["mill.md"]}, tmp_path), seconds=1800)
    assert "18 months" in run.answer and run.model == "granite" and run.usage.llm_calls and not run.notices


@pytest.mark.parametrize(
    ("row", "page", "body"),
    [
        ({"max_model_len": 3000}, "/none", {}),
        ({}, "/props", {"default_generation_settings": {"n_ctx": 3000}}),
        ({}, "/api/v0/models", {"data": [{"id": "tide-2b", "loaded_context_length": 3000}]}),
    ],
    ids=["vLLM", "llama.cpp", "LM Studio"],
)
def test_a_prompt_that_would_not_fit_the_window_is_not_sent(served, open_models, row, page, body):
    served.pages = {"/v1/models": {"data": [{"id": "tide-2b", **row}]}, page: body}
    model, _ = open_models(server=served.url.removesuffix("/v1")).language_model()
    with pytest.raises(PromptTooLong, match="3000 tokens"):
        model.say(Prompt("", "word " * 3100, 5))
    assert not served.requests


def test_a_server_without_log_probabilities_is_taken_at_its_word(served, open_models):
    served.gives_chances = False
    said = open_models(server=served.url).language_model()[0].say(Prompt("", "Well?", 1))
    assert said.value.first == {} and yes_odds(said.value) > 0 and said.prompt_tokens == 50


def test_a_template_without_a_system_role_gets_it_in_the_users_turn(served, open_models):
    refusal = 400, json.dumps({"message": "System role not supported"})
    served.reply = lambda request: refusal if len(request["messages"]) > 1 else request["messages"][0]["content"]
    assert open_models(server=served.url).language_model()[0].say(HELLO).value.text == "Be brief.\n\nHello"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((500, '{"error": {"message": "out of memory"}}'), "The model server reported: out of memory"),
        ((200, 'error: {"message": "the request exceeds the available context size"}\n\n'), "do not fit"),
        ((200, 'data: {"choices": [{"delta": {"content": "Ye"}}]}\n\n'), "broke off"),
        ((200, 'data: {"choices": [{"delta": {"reasoning": "Hm"}, "finish_reason": "length"}]}\n\n'), "thinking"),
        ((307, ""), "HTTP 307"),
    ],
)
def test_a_failure_is_named(served, open_models, reply, said):
    served.reply = lambda request: reply
    with pytest.raises(ModelFailed, match=said):
        open_models(server=served.url).language_model()[0].say(HELLO)


def test_what_cannot_be_used_is_refused_with_its_cause(served, open_models, closed_port):
    with pytest.raises(ModelMissing, match="one of: tide-2b"):
        open_models(server=served.url, model="other").language_model()
    with pytest.raises(ModelMissing, match="does not answer"):
        open_models(server=closed_port).language_model()
    with pytest.raises(SettingsError, match="cloud service"):
        open_models(server="https://api.openai.com/v1").status()
    with pytest.raises(SettingsError, match=r'"10\.0\.0\.5/v1" is not an address'):
        open_models(server="http://me:secret@10.0.0.5/v1").status()
    served.pages["/api/tags"] = {"models": [{"name": "tide-2b", "remote_host": "https://cloud.test"}]}
    with pytest.raises(UsageError, match="cloud model"):
        open_models(server=served.url).language_model()
    served.pages = {"/v1/models": {"data": [{"id": "tide-2b", "max_model_len": 512}]}}
    with pytest.raises(ModelMissing, match="512 tokens"):
        open_models(server=served.url).language_model()
    assert not open_models(server="http://10.0.0.5:8000/v1").status().ollama_is_local


def test_a_profile_names_the_server_and_its_key_and_doctor_tries_the_roles(served, station, home, monkeypatch):
    served.key = "letmein"
    served.reply = lambda request: '{"answer": "Yes"}' if "response_format" in request else copies(request)
    monkeypatch.setenv("BOX_KEY", "letmein")
    own = f'name = "tide-2b"\nserver = "{served.url}"\nkey_env = "BOX_KEY"\n'
    (home / "models.toml").write_text(f'[profiles.box]\nlanguage_model = "box"\n[language_models.box]\n{own}')
    checkup = station(profile="box").models.doctor()
    (roles,) = (one for one in checkup.findings if one.subject == "its roles")
    assert roles.state == "warning" and "Planner 0 of 2" in roles.detail
    assert checkup.hosts[0].name in served.url and "letmein" not in json.dumps(checkup.to_json())


def test_cells_and_steps_go_side_by_side_up_to_the_setting_and_give_the_same(served, station, home, tmp_path):
    folder, tables = written(FILES, tmp_path), []
    served.delay = 0.5
    for width in (1, 3):
        (home / "config.toml").write_text(f"[models]\nparallel = {width}")
        tables.append(station(server=served.url).table([START], within=folder))
        assert 1 <= served.most_at_once <= width and (served.most_at_once > 1) is (width > 1)
    assert tables[0].table == tables[1].table and tables[0].usage.llm_calls == tables[1].usage.llm_calls
    served.most_at_once, served.delay = 0, 2.0
    run = station(server=served.url).research(f"{START} {PETS}", within=folder / "mill.md")
    assert served.most_at_once == 2 and len(run.topics) == 3


@pytest.mark.parametrize("reply", [(500, {"error": "it broke"}), [HANG], [{"response": None, "done": True}]])
def test_an_ollama_that_fails_hangs_or_says_null_leaves_a_finished_run(stand_in, station, tmp_path, reply):
    stand_in.add("tide")
    stand_in.replies.extend([reply] * 20)
    run = station(model="tide").research(TERM, within=written({"mill.md": FILES["mill.md"]}, tmp_path), seconds=12)
    assert run.answer == "18 months" and "The model tide failed" in run.notices[0]
