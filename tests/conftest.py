"""What every test gets: a temporary home, and on request the real encoders and a real language model."""

import os

import pytest

from tests.prepare import settings
from workstation.api.models import Models
from workstation.core.errors import ModelMissing
from workstation.sources import addresses

# Settings of the person who runs the tests. Where the models and Ollama are is kept.
_PERSONAL = ("WORKSTATION_PROFILE", "WORKSTATION_MODEL", "WORKSTATION_LIBRARY", "WORKSTATION_SCORE_CACHE")


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    """Keeps fixtures that outlive one test out of the real home too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKSTATION_HOME", str(tmp_path_factory.mktemp("home")))
        for name in _PERSONAL:
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """This test's WORKSTATION_HOME. It is outside `tmp_path`, so that a test can index all of that."""
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WORKSTATION_HOME", str(path))
    return path


@pytest.fixture(scope="session", autouse=True)
def _no_real_source():
    """A test that forgets to configure its own server must fail, and not ask the default engine."""

    def loopback_only(host, port):
        assert host == "127.0.0.1", f"a test tried to reach the source {host}"
        return [host]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(addresses, "resolve", loopback_only)
        yield


@pytest.fixture(scope="session")
def real_models(tmp_path_factory):
    models = Models(settings(), tmp_path_factory.mktemp("home"))
    yield models
    models.close()


@pytest.fixture(scope="session")
def encoders(real_models):
    return real_models.encoders


@pytest.fixture(scope="session")
def llm(real_models):
    """The `cpu` profile's model, on a real Ollama."""
    try:
        model, why = real_models.language_model()
    except ModelMissing as error:
        model, why = None, str(error)
    if model is None:
        pytest.skip(why)
    return model


def _fail_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))
