"""From a folder to a table, its documents and a thread, with the real loop."""

import openpyxl
import pytest
from textual import events

from tests.collection.leases import FILES, MAY_NOT, PETS, TERM
from tests.research.conftest import written
from tests.tui.story import QUESTION


@pytest.fixture
def leases(tmp_path):
    (tmp_path / "leases").mkdir()
    return written(FILES, tmp_path / "leases")


def in_one_burst(user, *keys):
    """As a terminal delivers what was typed quickly: each key before the last one has been dealt with."""
    for key in keys:
        user.app.post_message(events.Key(key, "/" if key == "slash" else key if len(key) == 1 else None))


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
async def test_a_table_fills_sorts_grows_and_is_saved(open_app, leases, tmp_path, size):
    async with open_app(size, scripted=False, within=leases) as user:
        await user.press("ctrl+n")
        user.app.focused.text = f"{TERM}\n"
        await user.press("ctrl+s")
        await user.sees("Tally:", "18 months", "recipe.md")
        await user.press("s")
        await user.sees("“The lease lasts 18 months.”")
        await user.press("a")
        await user.enter(PETS)
        await user.until(lambda: user.desk.live.run and len(user.desk.live.columns) == 2)
        await user.press("right", "down", "down", "down")
        await user.sees("Differ: mill.md")
        await user.press("enter")
        await user.sees("Passage", "Lease of the mill flat", "may not keep pets.")
        await user.press("escape", "e")
        await user.enter(tmp_path / "leases.xlsx")
        await user.until((tmp_path / "leases.xlsx").exists)
        await user.press("f5")
        await user.sees("2 runs")
        await user.press("enter")
        await user.sees("Tally:", "Add column")
    assert openpyxl.load_workbook(tmp_path / "leases.xlsx").active["C5"].value == "No"


async def test_a_document_is_read_and_ticked_and_stays_chosen_through_a_thread(open_app, leases, tmp_path):
    async with open_app(scripted=False, within=leases) as user:
        await user.press("f4", "d")
        await user.sees("7 documents", "Superseded by")
        await user.press("s", *"mill")
        await user.sees("1 of 7 documents")
        await user.press("enter", "enter")
        await user.sees(MAY_NOT)
        await user.press("escape", "space")
        await user.sees("Only 1 ticked")
        await user.ask(TERM)
        assert (await user.report()).answer == "18 months"
        await user.press("f3", "f")
        await user.ask("And when does it begin?")
        assert (await user.report()).answer == "15 January 2025"
        await user.press("f5")
        await user.sees("2 runs")
        await user.press("enter")
        await user.sees("❯ When does the lease begin?", "You asked: And when does it begin?")
        await user.press("home")
        await user.sees(f"❯ {TERM}", "18 months")
        await user.press("e")
        await user.enter(tmp_path / "thread.md")
        await user.until((tmp_path / "thread.md").exists)
        assert all(one in (tmp_path / "thread.md").read_text() for one in ("18 months", "15 January 2025"))
        await user.press("f4", "d", "u")
        assert {one.document.name for one in (await user.report()).sources} == {"mill.md"}


async def test_history_is_that_of_the_place_in_use(open_app, leases):
    def prepare(station):
        station.library.use("other")
        station.add(leases, vectors=False)
        station.research(TERM)
        station.library.use("default")

    async with open_app(scripted=False, prepare=prepare) as user:
        await user.press("f5")
        await user.sees("0 runs")
        await user.press("a")
        await user.sees("1 run", TERM)


async def test_no_key_of_a_burst_is_lost_or_kept_in_the_wrong_place(open_app):
    async with open_app() as user:
        in_one_burst(user, "slash", *"and", "slash", *"or")
        await user.until(lambda: user.app.bar.question.value == "and/or")
        in_one_burst(user, "f5", "s", *"tower")
        await user.until(lambda: user.app.pages["history"].words == "tower")
        in_one_burst(user, "f4", "slash", *"why")
        await user.until(lambda: user.app.bar.question.value == "why")


async def test_the_question_itself_can_be_reworded_and_the_detail_leaves_the_plan_in_view(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.whole[:3])
        await user.press("v")
        await user.sees("Plan", "Queries")
        user.app.pages["watch"].plan.focus()
        await user.press("home", "e")
        first = user.script.steering
        await user.enter("How wide is the tower?")
        await user.until(lambda: user.script.calls[-1]["question"] == "How wide is the tower?")
        assert first.abandoned and not user.dialog
