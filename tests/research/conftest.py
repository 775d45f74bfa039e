import pytest

from tests.research import ferry as ferry_files
from tests.research import hall as hall_files
from workstation.api import Workstation


def written(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="session")
def ferry(tmp_path_factory):
    return written(ferry_files.FILES, tmp_path_factory.mktemp("ferry"))


@pytest.fixture(scope="session")
def hall(tmp_path_factory):
    return written(hall_files.FILES, tmp_path_factory.mktemp("hall"))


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
