"""The screens as text, which is also all that is left without colour. UPDATE_SNAPSHOTS=1 writes them anew."""

import os
from pathlib import Path

import pytest

from tests.tui.story import QUESTION


async def compare(user, name):
    await user.pilot.pause(0.1)
    path = Path(__file__).parent / "snapshots" / f"{name}-{user.app.size.width}x{user.app.size.height}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(user.screen + "\n", "utf-8")
    assert user.screen + "\n" == path.read_text("utf-8")


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
async def test_watch_report_and_conflict(open_app, story, size):
    async with open_app(size) as user:
        await user.ask(QUESTION, story.opening + story.cycles)
        await user.press("p")
        await user.sees("Paused")
        await compare(user, "watch")
        await user.feed(*story.ending)
        await user.sees("Answered")
        await compare(user, "report")
        await user.press("down", "down", "enter")
        await user.sees("The survey is newer.")
        await compare(user, "conflict")


async def test_a_window_can_shrink_to_almost_nothing_and_grow_again(open_app, story):
    async with open_app((160, 50)) as user:
        await user.ask(QUESTION, story.whole)
        await user.pilot.resize_terminal(12, 6)
        await user.press("f2", "v", "v", "f4", "f5", "f3", "enter", "escape")
        await user.pilot.resize_terminal(160, 50)
        await user.sees("We climbed it.", "References")
