"""The proof: with only loopback the workstation works, and tries to reach nothing but its own Ollama.

It adds a folder with a scanned page, asks a question with real Ollama and Chroma, runs `doctor`, and asks another in
the TUI on a terminal. Only loopback ports that those processes opened, and Ollama's usual port, may be reached. It runs
again with proxy variables set, and a `.env` that points Chroma, its telemetry and Ollama elsewhere. A control shows
that the trace does catch a connection, a proxy and a look-up.
"""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.airgap.namespace import DNS_PORT, require_namespaces, run_offline

SESSION = Path(__file__).with_name("session.py")
WORKSTATION = Path(sys.executable).with_name("workstation")

# All on the namespace's loopback. Nothing listens there, and the trace would show a try.
PROXIES = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), "http://127.0.0.1:3128")
STRAY_ENV = """CHROMA_API_IMPL=chromadb.api.fastapi.FastAPI
CHROMA_SERVER_HOST=127.0.0.1
CHROMA_SERVER_HTTP_PORT=8000
CHROMA_OTEL_COLLECTION_ENDPOINT=http://127.0.0.1:4317
CHROMA_OTEL_GRANULARITY=all
ANONYMIZED_TELEMETRY=True
OLLAMA_HOST=127.0.0.1:8002
"""
WRONGDOER = """
import socket, subprocess
subprocess.run("ip address add 192.0.2.1/32 dev lo".split(), check=True)
with socket.create_server(("192.0.2.1", 8080)):
    socket.create_connection(("192.0.2.1", 8080)).close()
socket.socket().connect_ex(("127.0.0.1", 3128))
try:
    socket.getaddrinfo("name.invalid", 80)
except OSError:
    pass
"""
OTHER_MACHINE = """
import os, subprocess
from tests.models.stand_in import StandIn
from workstation.api import Workstation
from workstation.models.diagnosis import check_ollama
subprocess.run("ip address add 192.0.2.1/32 dev lo".split(), check=True)
server = StandIn("192.0.2.1")
server.add("mine")
os.environ["OLLAMA_HOST"] = server.address
models = Workstation(model="mine").models
print(models.language_model()[0].name, models.status().ollama_is_local, models.ollama.started_here)
print(*check_ollama(models.ollama.connect(), False))
"""


def check_session(trace):
    results = json.loads(trace.stdout)
    assert (results["add"]["added"], results["add"]["skipped"]) == (3, [])
    # The model of the tests is too weak to be right, so the passage may be only the nearest one.
    assert "63 metres" in results["ask"]["report"]
    assert results["ask"]["usage"]["llm_calls"] > 0
    assert results["tui"]["status"] == 0
    assert "Quennell" in results["tui"]["run"]["report"]
    assert results["doctor"]["ok"]
    assert any(port in trace.own_ports for _, port in trace.reached), "the trace must show the calls to Ollama"
    assert trace.strays == set()


def test_the_trace_shows_another_address_a_proxy_and_a_name_look_up(tmp_path):
    require_namespaces()
    trace = run_offline([sys.executable, "-c", WRONGDOER], tmp_path)
    assert trace.strays >= {("192.0.2.1", 8080), ("127.0.0.1", 3128), ("127.0.0.1", DNS_PORT)}


@pytest.mark.parametrize("cluttered", [False, True], ids=["plain", "with proxies and a stray .env"])
def test_a_whole_session_reaches_nothing_else(offline, documents, tmp_path, cluttered):
    if cluttered:
        offline |= PROXIES | {"ALL_PROXY": "socks5://127.0.0.1:1080"}
        (tmp_path / ".env").write_text(STRAY_ENV)
    check_session(run_offline([sys.executable, SESSION, WORKSTATION, documents], tmp_path, env=offline, cwd=tmp_path))


def test_an_ollama_on_the_local_network_is_reached_directly_and_shown(tmp_path, pytestconfig):
    require_namespaces()
    command = [sys.executable, "-c", OTHER_MACHINE]
    trace = run_offline(command, tmp_path, env=os.environ | PROXIES | {"no_proxy": ""}, cwd=pytestconfig.rootpath)
    assert trace.stdout.startswith("mine False False")
    assert "go to another machine, 192.0.2.1, unencrypted" in trace.stdout
    assert {host for host, _ in trace.reached} == {"192.0.2.1"}


def test_the_torch_runtime_does_not_ask_the_hub(tmp_path, home):
    require_namespaces()
    (home / "config.toml").write_text('[models]\nruntime = "torch"')
    code = (
        "from workstation.api import Workstation\n"
        "encoders = Workstation().models.encoders\n"
        "print(encoders.embed(['a']).shape[1], len(encoders.rerank('a', ['b'])))\n"
        "print(encoders.installed('embedder').runtime)"
    )
    trace = run_offline([sys.executable, "-c", code], tmp_path)
    assert (trace.stdout.split(), trace.reached) == (["384", "1", "torch"], set())
