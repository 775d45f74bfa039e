from types import SimpleNamespace

import pytest

from workstation.api.library import Libraries
from workstation.core.settings.library import LibrarySettings
from workstation.core.settings.load import Settings
from workstation.store.runs import RunStore


class Watched:
    """The real encoders, with a record of the passages that they embedded."""

    def __init__(self, encoders):
        self._encoders = encoders
        self.embedder_id = encoders.embedder_id
        self.embedded = []
        self.thread_limits = []
        self.rerank = encoders.rerank

    def embed(self, texts, *, query=False):
        self.embedded += [] if query else texts
        return self._encoders.embed(texts, query=query)

    def limit_threads(self, threads):
        self.thread_limits.append(threads)


@pytest.fixture
def watched(encoders):
    return Watched(encoders)


@pytest.fixture
def runs(home):
    store = RunStore(home / "runs.db")
    yield store
    store.close()


@pytest.fixture
def open_libraries(home, watched, runs):
    opened = []

    def open_libraries(at=home, **settings):
        chosen = Settings(library=LibrarySettings(**settings))
        opened.append(Libraries(chosen, at, SimpleNamespace(encoders=watched), runs))
        return opened[-1]

    yield open_libraries
    for libraries in opened:
        libraries.close()


@pytest.fixture
def libraries(open_libraries):
    return open_libraries()


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    return (tmp_path / "docs").resolve()
