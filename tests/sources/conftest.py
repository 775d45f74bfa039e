"""No test here can look up a real name, or reach any address but those of the servers that it starts."""

import socket
from types import SimpleNamespace

import pytest

from tests.sources.servers import Server
from workstation.api import Workstation
from workstation.core.settings.sources import NetworkSettings, SourceSettings
from workstation.sources import addresses, choice
from workstation.sources.cache import Cache
from workstation.sources.gate import Gate
from workstation.sources.opening import open_routes


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The stub resolver. Every name under .test is the loopback address, and no other name exists."""
    looked_up = []

    def resolve(host, port):
        looked_up.append(host)
        if host == "127.0.0.1" or host.endswith(".test"):
            return ["127.0.0.1"]
        raise socket.gaierror(host)

    monkeypatch.setattr(addresses, "resolve", resolve)
    return looked_up


@pytest.fixture(autouse=True)
def serve(monkeypatch):
    servers, connect = [], socket.create_connection

    def only_ours(address, *args, **options):
        assert tuple(address) in [("127.0.0.1", server.port) for server in servers], f"a test aimed at {address}"
        return connect(address, *args, **options)

    def start(**options):
        servers.append(Server(**options))
        return servers[-1]

    monkeypatch.setattr(socket, "create_connection", only_ours)
    yield start
    for server in servers:
        server.close()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def network(tmp_path):
    """Makes a gate with these settings, with its log and a way to open a source behind it."""
    caches = []

    def make(**settings):
        settings, log = NetworkSettings(**{"host_interval": 0, **settings}), {}
        caches.append(Cache(tmp_path / "cache.sqlite3", settings.cache_hours))
        gate = Gate(settings, caches[-1], lambda exchange: log.update({exchange.id: exchange}))

        def source(kind, **table):
            return open_routes({"it": choice.completed(SourceSettings(kind, **table))}, gate, tmp_path)[0].source

        return SimpleNamespace(gate=gate, log=log.values(), source=source)

    yield make
    for cache in caches:
        cache.close()


@pytest.fixture
def station(home, tmp_path, encoders):
    """Makes a workstation from a config.toml and some private notes, on the session's encoders."""
    opened = []

    def make(config="", notes=None, *, network="", model=None):
        (home / "config.toml").write_text(f"[network]\nhost_interval = 0\n{network}\n{config}", "utf-8")
        opened.append(workstation := Workstation(home, llm=False))
        workstation.models.close()
        shared = SimpleNamespace(
            what_setup_adds=lambda: None, encoders=encoders, language_model=lambda: (model, None), close=lambda: None
        )
        workstation.models = workstation.library._models = shared
        if notes:
            (folder := tmp_path / "notes").mkdir(exist_ok=True)
            for name, text in notes.items():
                (folder / name).write_text(text, "utf-8")
            workstation.add(folder)
        return workstation

    yield make
    for workstation in opened:
        workstation.close()
