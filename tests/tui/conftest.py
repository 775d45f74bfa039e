import asyncio
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tests.tui.driver import Script, User
from tests.tui.story import Story
from workstation.api import Workstation
from workstation.tui import opener
from workstation.tui.app import WorkstationApp


@pytest.fixture
def story():
    return Story()


@pytest.fixture
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def launched(monkeypatch):
    """What was handed to the system's viewer."""
    targets = []
    monkeypatch.setattr(opener, "launch", targets.append)
    return targets


@pytest.fixture
def open_app(encoders):
    """With `scripted`, the test feeds each run its events. `prepare` gets the workstation before the app does."""

    @asynccontextmanager
    async def open_one(size=(80, 24), *, scripted=True, within=None, prepare=None, llm=False):
        station, script = Workstation(llm=llm), Script() if scripted else None
        station.models.encoders = encoders
        if script:
            station.stream, within = script, within or Path("/papers")
            station.sources.snapshot = lambda run, document: None
        if prepare:
            prepare(station)
        app = WorkstationApp(station, within)
        try:
            async with app.run_test(size=size) as pilot:
                user = User(pilot, script)
                await user.until(lambda: user.desk.readiness.checked and user.desk.indexer.status)
                yield user
        finally:
            for thread in threading.enumerate():
                if thread.name.startswith("tui-"):
                    await asyncio.to_thread(thread.join, 30)
            vars(station.models).pop("encoders", None)
            station.close()

    return open_one
