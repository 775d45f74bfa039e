"""The index can always be rebuilt, and a damaged one is never believed."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np
import pytest

from tests.certificates import self_signed
from tests.library.shelves import folder_of, names, notes, query, start, unserved_by_chroma, write
from tests.sources.servers import Server
from workstation.api.library import Libraries
from workstation.core.errors import SettingsError, WorkstationError
from workstation.core.settings.load import Settings
from workstation.library import chroma
from workstation.library.vector_index import BATCH
from workstation.store.runs import RunStore

SECTIONS = BATCH // 20 + 10


def random_vectors(texts, query=False):
    """Chroma writes its graph to disk only after 1,000 vectors, and so many real ones would take too long."""
    vectors = np.stack([np.random.default_rng(zlib.crc32(text.encode())).normal(size=8) for text in texts])
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def add_quickly(home, folder, embedder_id):
    quick = SimpleNamespace(embedder_id=embedder_id, embed=random_vectors)
    runs = RunStore(Path(home, "runs.db"))
    with closing(Libraries(Settings(), Path(home), SimpleNamespace(encoders=quick), runs)) as libraries:
        libraries.add([folder])
        return texts(libraries.search("unheard", rerank=False))


@pytest.fixture(scope="module")
def original(tmp_path_factory, encoders):
    home = tmp_path_factory.mktemp("original")
    return home, add_quickly(home, write(tmp_path_factory.mktemp("docs"), notes(20, SECTIONS)), encoders.embedder_id)


@pytest.fixture
def large(original, home, watched):
    """Copies the library into this test's home, and gives the right result of one search."""
    shutil.copytree(original[0], home, dirs_exist_ok=True)
    watched.embed = random_vectors
    return original[1]


def texts(hits):
    return [hit.passage.text for hit in hits]


def ledger(home):
    with closing(sqlite3.connect(folder_of(home) / "chroma-ledger.db", timeout=60)) as connection:
        return SimpleNamespace(
            **dict(zip(("name", "dirty"), connection.execute("SELECT name, dirty FROM ledger").fetchone(), strict=True))
        )


def in_index(home, name):
    (path,) = folder_of(home).glob(f"chroma/**/{name}")
    return path


def shuffle_unseen(path):
    """As a failing disk would: the size and the time stay."""
    before, data = path.stat(), bytearray(path.read_bytes())
    for _, vector in query(path.parents[5], "SELECT id, float16 FROM vectors"):
        stored = np.frombuffer(vector, "<f2").astype(np.float32)
        for candidate in (stored, stored / np.linalg.norm(stored)):
            if (at := data.find(candidate.tobytes())) >= 0:
                data[at : at + stored.nbytes] = candidate[::-1].tobytes()
                break
    assert data != path.read_bytes()
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGE = {
    "folder deleted": lambda home: shutil.rmtree(folder_of(home) / "chroma"),
    "graph cut": lambda home: os.truncate(in_index(home, "data_level0.bin"), 1000),
    "header deleted": lambda home: in_index(home, "header.bin").unlink(),
    "database overwritten": lambda home: in_index(home, "chroma.sqlite3").write_bytes(b"junk" * 999),
    "ledger overwritten": lambda home: (folder_of(home) / "chroma-ledger.db").write_bytes(b"junk" * 999),
    "vectors rotted": lambda home: shuffle_unseen(in_index(home, "data_level0.bin")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_passed_over_and_rebuilt(large, open_libraries, home, damage):
    DAMAGE[damage](home)
    libraries = open_libraries()
    assert texts(libraries.search("unheard", rerank=False)) == large
    assert not libraries.status().index_current
    assert libraries.sync().embedded == 0
    assert libraries.status().index_current
    assert unserved_by_chroma(libraries) == set()
    assert len(list(folder_of(home).glob("chroma/*"))) == 1


def test_searching_and_copying_a_library_need_no_rebuild(large, open_libraries, home):
    before = ledger(home).name
    for _ in range(2):
        with closing(open_libraries()) as libraries:
            assert texts(libraries.search("unheard", rerank=False)) == large
            libraries.sync()
    assert ledger(home).name == before


def test_a_library_restored_from_a_backup_gets_a_new_index(open_libraries, docs, home, tmp_path):
    database, backup = folder_of(home) / "library.db", tmp_path / "backup.db"
    with closing(open_libraries()) as libraries:
        libraries.add([write(docs, notes(3))])
    shutil.copy(database, backup)
    with closing(open_libraries()) as libraries:
        (docs / "box0").rename(tmp_path / "aside")
        libraries.sync()
    (tmp_path / "aside").rename(docs / "box0")
    shutil.copy(backup, database)
    libraries = open_libraries()
    libraries.add([write(docs, {"a.txt": "One.", "b.txt": "Two."})])
    assert unserved_by_chroma(libraries) == set()


def test_open_clients_see_and_spare_what_another_process_wrote(large, open_libraries, docs, home, watched):
    first, second = open_libraries(), open_libraries()
    assert unserved_by_chroma(first) == unserved_by_chroma(second) == set()
    before = ledger(home).name
    script = "import sys; from tests.library.test_chroma import add_quickly; add_quickly(*sys.argv[1:])"
    command = [sys.executable, "-c", script, home, write(docs, notes(11, SECTIONS)), watched.embedder_id]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    assert unserved_by_chroma(first) == unserved_by_chroma(second) == set()
    first.close()
    second.close()
    assert (unserved_by_chroma(open_libraries()), ledger(home).name) == (set(), before)


def test_vectors_that_chroma_has_not_yet_got_are_searched_too(large, open_libraries, docs, monkeypatch):
    libraries = open_libraries()
    monkeypatch.setattr(libraries._library("default").index, "catch_up", lambda *arguments, **options: None)
    libraries.add([write(docs, {"late.txt": "A late arrival."})])
    view = libraries.view()
    vector = random_vectors([view.containing("late arrival")[0].in_context])[0]
    assert names(view.search("unheard", vector=vector))[0] == "late.txt"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("polite", [True, False])
def test_a_kill_in_mid_write(large, open_libraries, home, polite):
    shutil.rmtree(folder_of(home) / "chroma")
    with start(home, "sync") as process:
        while process.poll() is None and not list(folder_of(home).glob("chroma/*/chroma.sqlite3")):
            time.sleep(0.005)
        process.send_signal(signal.SIGTERM if polite else signal.SIGKILL)
    left = ledger(home)
    assert process.returncode < 0
    assert left.dirty != polite
    libraries = open_libraries()
    assert texts(libraries.search("unheard", rerank=False)) == large
    libraries.sync()
    assert (ledger(home).name == left.name) == polite
    assert unserved_by_chroma(libraries) == set()


def test_the_environment_cannot_redirect_chroma(libraries, docs, home, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("CHROMA_API_IMPL=no.such.Client\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHROMA_API_IMPL", "no.such.Client")
    libraries.add([write(docs, notes(1))])
    assert in_index(home, "chroma.sqlite3").exists()


@pytest.fixture
def server(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    program = shutil.which("chroma", path=str(Path(sys.executable).parent)) or "chroma"
    running = []

    def launch(folder):
        command = [program, "run", "--path", str(tmp_path / folder), "--host", "127.0.0.1", "--port", str(port)]
        running.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tmp_path))
        while running[-1].poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.1)
        pytest.fail("chroma run ended")

    def stop():
        running[-1].kill()
        running[-1].wait()

    launch("first")
    yield SimpleNamespace(url=f"http://127.0.0.1:{port}", launch=launch, stop=stop)
    stop()


def test_a_chroma_server(server, open_libraries, docs, home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "example.org")
        libraries = open_libraries(chroma_url=server.url, exact_search_up_to=0)
        libraries.add([write(docs, notes(9))])
    libraries.remove([docs / "box0"])
    assert (unserved_by_chroma(libraries), (folder_of(home) / "chroma").exists()) == (set(), False)
    right = libraries.search("sea animals", rerank=False)

    server.stop()
    assert libraries.search("sea animals", rerank=False) == right
    write(docs, {"late.txt": "Added while the server was down."})
    with pytest.raises(WorkstationError, match=rf"{server.url} failed.*workstation sync"):
        libraries.sync()
    assert libraries.status().missing_vectors == 0

    server.launch("emptied")
    libraries = open_libraries(chroma_url=server.url)
    assert libraries.sync().embedded == 0
    assert unserved_by_chroma(libraries) == set()
    libraries.remove([docs])
    with closing(chroma.Collection(server.url, "probe", create=True)) as probe:
        assert [collection.name for collection in probe._client.list_collections()] == ["probe"]


def test_a_chroma_server_behind_a_company_certificate(server, tmp_path, monkeypatch):
    def relay(seen):
        headers = {"content-type": "application/json"}
        got = httpx.request(seen.method, server.url + seen.target, content=seen.body, headers=headers, trust_env=False)
        return got.status_code, headers, got.content

    monkeypatch.setenv("no_proxy", "example.org")
    with closing(Server(self_signed("localhost", file := tmp_path / "ca.pem"))) as front:
        front.routes = SimpleNamespace(get=lambda *_: relay)
        url = f"https://localhost:{front.port}"
        with pytest.raises(chroma.ChromaFailed):
            chroma.Collection(url, "probe", create=True)
        assert not front.seen
        chroma.Collection(url, "probe", create=True, ca_file=str(file)).close()
    chroma.Collection(server.url, "probe", create=False).close()


def test_a_silent_server_and_a_bad_address(open_libraries, docs, monkeypatch):
    monkeypatch.setattr(chroma, "SERVER_SECONDS", 0.5)
    monkeypatch.setenv("no_proxy", "example.org")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        libraries = open_libraries(chroma_url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(WorkstationError, match="no answer"):
            libraries.add([write(docs, notes(1))])
    with pytest.raises(SettingsError, match="not a web address"):
        open_libraries(chroma_url="the big machine").sync()
