import os
import shutil
import socket

import pytest

from tests.models.stand_in import StandIn
from workstation.api.models import Models
from workstation.core.settings.load import Settings
from workstation.core.settings.models import ModelSettings


@pytest.fixture
def stand_in(monkeypatch):
    server = StandIn()
    monkeypatch.setenv("OLLAMA_HOST", server.address)
    yield server
    server.close()


@pytest.fixture
def closed_port():
    """An address of this machine that is reserved for the test, and where nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def no_ollama(monkeypatch, tmp_path, closed_port):
    monkeypatch.setenv("OLLAMA_HOST", closed_port)
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture
def own_ollama(monkeypatch, tmp_path):
    """The real program on the PATH, not running, with an empty store."""
    if not shutil.which("ollama"):
        pytest.skip("ollama is not on the PATH")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    monkeypatch.setenv("OLLAMA_HOST", address)
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "ollama-store"))
    monkeypatch.delenv("OLLAMA_NO_CLOUD", raising=False)
    return address


@pytest.fixture
def open_models(home):
    opened = []

    def open_(**settings):
        usual = {"folder": os.environ.get("WORKSTATION_MODELS"), "ollama_host": os.environ.get("OLLAMA_HOST")}
        opened.append(Models(Settings(models=ModelSettings(**usual | settings)), home))
        return opened[-1]

    yield open_
    for models in opened:
        models.close()
