"""Asking, watching and steering, on scripted events."""

from dataclasses import replace

import pytest

from tests.tui.story import QUESTION
from workstation.api import types as t
from workstation.core.errors import ModelUnreachable
from workstation.tui import researching


async def test_it_opens_in_the_question_box_and_enter_starts(open_app):
    async with open_app() as user:
        await user.press("enter")
        assert user.toasts == ["Type a question first."] and not user.script.calls
        await user.press(*"w1?", "enter")
        await user.until(lambda: user.script.calls)
        call = user.script.calls[0]
        assert (call["question"], call["depth"], call["web"]) == ("w1?", "auto", False)
        assert not call["steering"].review_plan


async def test_the_summary_comes_first_and_the_detail_on_a_key(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.opening + story.cycles)
        await user.sees("├ ✓ How tall is the lighthouse? → 31 m", "└ ○ Who keeps", "●○○ The tower is 31 m tall.")
        await user.sees("90%/80✓ ▃▇", "a second origin (1 topic without sources)", "8 cycles · 98 queries")
        assert "keeper of the light" not in user.screen
        await user.press("v")
        await user.sees("expand", "keeper of the light", "1 new of 9", "survey.pdf")


async def test_the_nearest_passages_show_until_there_is_a_claim(open_app, story):
    found = next(event for event in story.cycles if isinstance(event, t.ClaimFound))
    async with open_app() as user:
        await user.ask(QUESTION, [*story.opening, t.Nearest("t0", found.claim.evidence[:1])])
        await user.sees("The nearest passages", found.claim.evidence[0].quote[:20])
        await user.feed(found)
        await user.until(lambda: "The nearest passages" not in user.screen)


async def test_the_options_stay_in_view_on_every_page_and_over_a_dialog(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.whole)
        for key in ("enter", "escape", "f2", "f4", "f5", "f1"):
            await user.press(key)
            await user.sees(QUESTION, "Only papers", "Depth auto", "Nothing leaves the machine")


async def test_steering_keys_reach_the_run(open_app, story):
    async with open_app((160, 50)) as user:
        await user.ask(QUESTION, story.opening + story.cycles)
        await user.press("x")
        assert user.script.commands() == [] and "The question itself cannot be dropped" in user.toasts[-1]
        await user.press("down", "f", "down", "x", "a")
        await user.enter("When was it built?")
        await user.press("d", "tab", "l", "end", "x")
        assert user.script.commands() == [
            ("favour", "t1", ""),
            ("drop", "t2", ""),
            ("add", "", "When was it built?"),
            ("deeper", "", ""),
            ("like", "survey.pdf", ""),
            ("exclude", "rota.txt", ""),
        ]
        assert "Edda Voss keeps" not in user.screen
        await user.sees("Next cycle: favour a topic, drop a topic")
        await user.feed(t.Steered("Favouring the topic."))
        await user.sees("Next cycle: drop a topic", "Favouring the topic.")
        await user.feed(*story.ending)
        assert user.toasts[-1].startswith("The run ended before it could drop a topic")


async def test_pause_stops_the_clock_and_wrap_up_ends_the_search(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.opening + story.cycles)
        await user.click("Pause")
        await user.sees("Paused")
        left = user.desk.live.left
        await user.pilot.pause(0.05)
        assert user.script.steering.paused and user.desk.live.left == left
        await user.press("p")
        assert not user.script.steering.paused and user.desk.live.left.seconds < left.seconds
        await user.press("w")
        await user.sees("Wrapping up")
        assert user.script.steering.stopping.is_set() and not user.script.steering.abandoned


async def propose(user, story):
    await user.press("f7", "down", "down", "enter")
    await user.ask(QUESTION, story.opening)
    assert user.script.calls[0]["depth"] == "standard" and user.script.steering.review_plan
    user.script.steering.pause()
    await user.feed(t.PlanProposed())


async def test_a_plan_that_is_touched_waits_for_enter(open_app, story):
    async with open_app() as user:
        await propose(user, story)
        await user.sees("It starts in")
        await user.press("down", "e")
        await user.enter("How high is its lamp?")
        await user.sees("It waits for you.")
        assert user.script.commands() == [("edit", "t1", "How high is its lamp?")]
        assert user.script.steering.paused and user.desk.live.goes_on_at is None
        await user.press("enter")
        assert not user.script.steering.paused


async def test_a_plan_that_is_left_alone_goes_on(open_app, story, monkeypatch):
    monkeypatch.setattr(researching, "REVIEW_SECONDS", 0.2)
    async with open_app() as user:
        await propose(user, story)
        await user.until(lambda: not user.script.steering.paused)
        assert user.desk.live.phase == "searching"


async def test_a_second_question_leaves_the_first_run_only_on_request(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.opening)
        first = user.script.steering
        await user.press("slash")
        await user.enter("Another?")
        await user.press("escape")
        assert not first.abandoned and len(user.script.calls) == 1
        await user.press("enter", "enter")
        await user.until(lambda: len(user.script.calls) == 2)
        assert first.abandoned and user.desk.shown.question == "Another?" and user.dialog is None
    assert user.script.steering.abandoned


@pytest.mark.parametrize(
    ("error", "fix"),
    [(ModelUnreachable("Ollama has gone.", "Start it again."), "Start it again."), (KeyError("lost"), "Try again.")],
)
async def test_an_error_is_a_message_with_a_fix_and_the_run_is_kept(open_app, story, home, error, fix):
    async with open_app() as user:
        await user.ask(QUESTION, [*story.opening, *story.cycles, error])
        await user.sees(fix, "The run is kept.")
        await user.press("enter")
        await user.sees("The tower is 31 m tall.", "r Resume")
        assert user.desk.shown.phase == "unfinished"
    if isinstance(error, KeyError):
        assert "Traceback" in (home / "tui-errors.log").read_text()


async def test_the_web_is_switched_on_knowingly_and_a_private_query_needs_a_yes(open_app, story, home):
    (home / "config.toml").write_text('[sources.web]\nkind = "searxng"\nurl = "http://127.0.0.1:8888"\n')
    async with open_app() as user:
        await user.click("Web off")
        await user.sees("127.0.0.1:8888")
        await user.press("enter")
        await user.sees("Sent out: queries", "Web on")
        await user.ask(QUESTION, [replace(story.opening[0], hosts=("127.0.0.1:8888",))])
        assert user.script.calls[0]["web"] and user.script.steering.asks_approval
        for text, keys in (("Voss", ["enter"]), ("Edda", ["escape"]), ("Edda Voss lamp", ["right", "enter"])):
            await user.feed(t.ApprovalNeeded(text, "t2", ("127.0.0.1:8888",)))
            await user.sees("Send this query?", text)
            await user.press(*keys)
        assert user.script.steering.approvals == {"Voss": False, "Edda": False, "Edda Voss lamp": True}
        await user.press("f9")
        await user.sees("Web off", "Sent out: queries")
        await user.feed(*story.ending)
        await user.sees("Nothing leaves the machine")
