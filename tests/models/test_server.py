"""Running with Ollama absent, missing a model, or not yet started."""

import subprocess
import sys

import psutil
import pytest

from workstation.core.errors import ModelMissing


def ollamas(process):
    """Each server is the child of a keeper. Its own children come and go."""
    return [child for keeper in process.children() for child in keeper.children() if child.name() == "ollama"]


def test_without_ollama_one_line_says_how_to_mend_it(no_ollama, open_models):
    for profile in ("default", "small"):
        model, why = open_models(profile=profile).language_model()
        assert model is None
        assert "without a language model" in why and "Install it" in why and "\n" not in why
    assert open_models().available() == []


def test_without_the_default_model_one_line_names_setup(stand_in, open_models):
    model, why = open_models().language_model()
    assert model is None
    assert why.endswith("Run: workstation setup")
    assert stand_in.sent("/api/pull") == []


def test_a_missing_model_that_was_asked_for_by_name_is_an_error(stand_in, open_models):
    with pytest.raises(ModelMissing, match=r"Ollama has no model .*setup --model absent"):
        open_models(model="absent").language_model()


def test_a_profiles_missing_model_is_named_with_its_remedy(stand_in, open_models):
    model, why = open_models(profile="cpu").language_model()
    assert model is None and "granite3.3:2b" in why and why.endswith("setup --profile cpu")


def test_a_named_model_without_ollama_is_an_error(no_ollama, open_models):
    with pytest.raises(ModelMissing, match="Ollama is not running"):
        open_models(model="mine").language_model()


def test_switched_off_it_contacts_nothing(stand_in, open_models):
    assert open_models(llm=False, model="mine").language_model() == (None, None)
    assert stand_in.requests == []


def test_another_server_on_the_port_is_named(stand_in, open_models):
    stand_in.version = None
    assert "is not Ollama" in open_models().language_model()[1]


def test_status_shows_a_host_on_the_network_without_contacting_it(open_models):
    status = open_models(ollama_host="box.example").status()
    assert (status.ollama_host, status.ollama_is_local) == ("box.example:11434", False)


@pytest.mark.skipif(sys.platform == "win32", reason="the broken program is a shell script")
def test_an_ollama_that_does_not_start_is_quoted(no_ollama, open_models, tmp_path):
    (tmp_path / "ollama").write_text("#!/bin/sh\necho 'Error: no room for the keys' >&2; exit 1\n")
    (tmp_path / "ollama").chmod(0o755)
    assert "did not start: Error: no room for the keys. Try: ollama serve" in open_models().language_model()[1]


def test_it_starts_ollama_with_cloud_off_and_stops_only_its_own(own_ollama, open_models):
    before = set(ollamas(psutil.Process()))
    starter, guest = open_models(), open_models()
    assert starter.ollama.connect().cloud_disabled() is True
    started = set(ollamas(psutil.Process())) - before
    listening = {c.laddr.ip for p in started for c in p.net_connections()}
    assert listening == {"127.0.0.1"}
    guest.ollama.connect()
    guest.close()
    assert starter.ollama.connect().version()
    starter.close()
    assert psutil.wait_procs(started, timeout=30)[1] == []


def test_an_ollama_that_died_is_started_again(own_ollama, open_models):
    models, before = open_models(), set(ollamas(psutil.Process()))
    models.ollama.connect()
    [server] = set(ollamas(psutil.Process())) - before
    server.kill()
    server.wait(30)
    assert models.ollama.connect().version()


def test_ollama_does_not_outlive_a_killed_workstation(own_ollama):
    code = "from workstation.api import Workstation as W; w = W(); w.models.ollama.connect(); print(); input()"
    with subprocess.Popen([sys.executable, "-uc", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        started = ollamas(psutil.Process(process.pid))
        process.kill()
    assert started
    assert psutil.wait_procs(started, timeout=30)[1] == []
