import pytest

from tests.research.ferry import FILES
from workstation.api import Workstation


@pytest.fixture(scope="session")
def ferry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ferry")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def open_station(home, encoders):
    """Opens a workstation on the session's encoders, with `[research]` settings and a model if they are given."""
    opened = []

    def open_one(model=None, settings=""):
        (home / "config.toml").write_text(f"[research]\n{settings}")
        station = Workstation(llm=False)
        station.models.encoders = encoders
        station.models.language_model = lambda: (model, None)
        opened.append(station)
        return station

    yield open_one
    for station in opened:
        del station.models.encoders
        station.close()


@pytest.fixture
def ask(open_station, ferry):
    """Gives a run and its events. `on_event` is called as the run goes, to steer it."""

    def run(question, *, model=None, settings="", on_event=lambda event: None, within=ferry, **options):
        events = []
        for event in open_station(model, settings).stream(question, within=within, **options):
            events.append(event)
            on_event(event)
        return events[-1].run, events

    return run
