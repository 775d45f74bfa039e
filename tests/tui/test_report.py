"""Reading a report, on scripted events."""

from dataclasses import replace

from tests.tui.story import QUESTION, Story
from workstation.api import types as t
from workstation.api.types import Line, Outlined, Section, SectionWritten
from workstation.tui.widgets.passage import surroundings


def underlined(user):
    strips = user.app.screen._compositor.render_strips()
    return "".join(part.text for strip in strips for part in strip if part.style.underline and part.style.bold)


async def test_the_report_streams_in_and_is_numbered_at_the_end(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.opening + story.cycles + story.writing[:2])
        await user.sees("31 m; Edda Voss [survey.pdf]", "Being written")
        assert user.desk.page == "report" and "disagree" not in user.screen
        await user.feed(*story.ending[2:])
        await user.sees("31 m; Edda Voss [1] [4]", "Where the sources disagree", "✓ Answered")


async def test_the_outline_is_shown_before_its_sections_and_a_table_names_each_option(open_app, story):
    cells = (Line("31 m", (story.survey,), "Height"), Line("Not stated", label="Height"))
    table = Section("Side by side", cells, "table", ("", "The tower", "The mast"))
    async with open_app() as user:
        await user.ask(QUESTION, [*story.opening, *story.cycles, story.writing[0], Outlined(("Side by side", "Costs"))])
        await user.sees("Side by side", "Costs")
        await user.feed(SectionWritten("", table))
        await user.sees("Height", "The tower", "31 m", "The mast", "Not stated", "Costs")


async def test_a_report_does_not_pull_the_user_away_from_another_page(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.opening)
        await user.press("f5")
        await user.feed(*story.ending)
        assert user.desk.page == "history" and user.toasts == ["The report is ready: 31 m"]


async def test_a_citation_opens_its_passage_by_key_and_by_click(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.whole)
        await user.press("enter")
        await user.sees("[1] Survey", "page 3", "2024-05-02", "Origin: independent", "We climbed it.")
        assert underlined(user) == "The tower is 31 m tall."
        await user.press("right")
        assert underlined(user) == "Edda Voss keeps the light."
        await user.press("escape")
        await user.click("[4]")
        assert user.dialog == "PassageDialog" and underlined(user) == "Edda Voss keeps the light."
        await user.press("c")
        assert user.app.clipboard == "“Edda Voss keeps the light.” (rota.txt, “Tower”)"
        await user.press("escape")
        await user.click("[3]")
        await user.sees("Guide, copied", "one with guide.txt")


async def test_a_wide_window_shows_the_passage_under_the_cursor(open_app, story):
    async with open_app((160, 50)) as user:
        await user.ask(QUESTION, story.whole)
        await user.sees("We climbed it.")
        await user.press("end")
        await user.sees("As of January:")
        assert user.dialog is None and "We climbed it." not in user.screen


async def test_a_conflict_has_its_sides_next_to_each_other(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.whole)
        assert any("31 m ✓ preferred" in line and "│ 28 m" in line for line in user.lines)
        await user.press("down", "down", "enter")
        await user.sees("The survey is newer.")
        assert any("We climbed it." in line and "Do visit." in line for line in user.lines)
        await user.press("right", "n")
        await user.sees("Reprinted.", "source 2 of 2")


async def test_a_claim_unfolds_into_all_its_evidence(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.whole)
        await user.press("down", "space")
        await user.sees("agreement 33%", "supports [1]", "contradicts [2]")
        await user.press("down", "down", "enter")
        await user.sees("This contradicts the claim")
        await user.press("escape", "space")
        assert "contradicts" not in user.screen
        await user.click("▸")
        await user.sees("supports [4]")


async def test_copy_and_follow_up(open_app, story):
    async with open_app() as user:
        await user.ask(QUESTION, story.whole)
        await user.press("down", "c")
        assert user.app.clipboard == "“The tower is 31 m tall.” (survey.pdf, page 3, “Tower”)"
        await user.press("y")
        assert user.app.clipboard == story.run.report
        await user.press("f")
        await user.sees("Follows How tall")
        await user.press("escape")
        assert user.desk.after is None
        await user.press("f")
        await user.ask("And its colour?")
        assert user.script.calls[-1]["after"] == "run-1" and user.desk.after is None


async def test_one_more_key_opens_the_file(open_app, tmp_path, launched):
    (tmp_path / "survey.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "rota.txt").write_text("#!/bin/sh\necho hello\n")
    async with open_app() as user:
        await user.ask(QUESTION, Story(folder=tmp_path).whole)
        await user.press("enter", "o")
        await user.until(lambda: launched)
        await user.press("right", "o")
        await user.until(lambda: any("shown here as text" in toast for toast in user.toasts))
        await user.press("escape")
        await user.click("[2]")
        await user.press("o")
        await user.sees("moved or deleted")
    assert launched == [str((tmp_path / "survey.pdf").resolve())]


async def test_all_of_a_very_long_statement_can_be_reached_by_key(open_app, story):
    words = " ".join(f"item{n}" for n in range(600))
    run = replace(story.run, sections=(t.Section("Answer", (t.Line(words),), "paragraphs"),), sources=())
    async with open_app() as user:
        await user.ask(QUESTION, [*story.opening, t.Finished(run)])
        seen = set()
        for key in ["f3"] + ["down"] * 7:
            await user.press(key)
            seen.update(user.screen.replace("▌", " ").replace("│", " ").split())
        assert seen >= set(words.split())


def test_context_comes_from_the_stored_text_only_while_the_quotation_is_there(story):
    text = story.survey.passage.text
    assert surroundings(story.survey, text + " And a later part.", 999)[1].endswith("And a later part.")
    assert surroundings(story.survey, "Edited. " + text, 999) == ("We climbed it. ", " Nothing else changed.")
    assert surroundings(story.survey, text, 10) == ("… it. ", " Nothing …")
