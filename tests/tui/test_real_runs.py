"""The app over the real library, encoders, loop and store."""

import json
import shutil
import threading

from tests.sources.servers import Server, searxng
from workstation.api import Workstation

POWER_CUT = "How long did the power cut on 9 February 2025 last?"


async def test_from_a_folder_to_a_cited_report_and_its_export(open_app, examples, tmp_path, launched):
    async with open_app((160, 50), scripted=False) as user:
        await user.press("ctrl+o")
        await user.enter(f"'{examples}'")
        await user.until(lambda: any("added" in toast for toast in user.toasts))
        await user.ask(POWER_CUT)
        run = await user.report()
        assert any("seven hours" in line and "eleven hours" in line for line in user.lines)
        await user.click("≠", times=2)
        await user.sees("The sources disagree", "Effect on the collection", "so they count once")
        await user.press("o")
        await user.until(lambda: launched)
        assert launched[0] in {source.document.path for source in run.sources}
        await user.press("escape", "e")
        await user.enter(tmp_path / "report.json")
        await user.until(lambda: any(toast.startswith("Saved") for toast in user.toasts))
        assert json.loads((tmp_path / "report.json").read_text())["run"] == run.id
        await user.press("e")
        await user.enter(tmp_path / "report.json")
        await user.sees("Replace the file?")


async def test_the_real_loop_takes_an_edited_plan(open_app, examples):
    async with open_app(scripted=False, within=examples) as user:
        await user.press("f7", "down", "down", "enter")
        await user.ask("Who leads Project Bramble?")
        await user.sees("Edit the plan")
        await user.press("a")
        await user.enter("Who is the curator?")
        await user.sees("○ Who is the curator? (yours)")
        await user.press("enter")
        run = await user.report()
        assert "Maren Oduya" in run.report and "Tomasz Whitlow" in run.report


async def test_history_resumes_searches_reopens_and_deletes(open_app, examples, tmp_path):
    folder = shutil.copytree(examples / "projects", tmp_path / "projects")
    async with open_app(scripted=False, within=folder) as user:
        await user.ask("Who leads Project Haytime?")
        first = await user.report()
        await user.press("f7", "down", "down", "enter")
        await user.ask("Who leads Project Bramble?")
        await user.sees("Edit the plan")
    with (folder / "hay-meadow-update.txt").open("a") as file:
        file.write("A later remark.\n")
    async with open_app(scripted=False) as user:
        await user.press("f5")
        await user.sees("unfinished", "2 runs")
        await user.press("r")
        assert (await user.report()).answer == "Maren Oduya"
        await user.press("f5", "s", *"leads project h")
        await user.sees("1 run ")
        await user.press("enter", "enter")
        await user.sees("Callum Reith", "has changed")
        assert user.desk.shown.run == first and user.app.bar.question.value == first.question
        await user.press("f5", "x", "enter")
        await user.sees("No run holds these words.")
        assert user.desk.shown is None
        assert [run.answer for run in user.desk.workstation.runs.find()] == ["Maren Oduya"]


async def test_the_library_page_follows_searches_and_removes(open_app, tmp_path):
    (tmp_path / "heron.txt").write_text("The heron nests by the weir.")
    (tmp_path / "torn.pdf").write_bytes(b"%PDF-1.7 and no more")
    with Workstation(llm=False) as station:
        reason = station.add(tmp_path, vectors=False).skipped[0].reason
    async with open_app((160, 50), scripted=False) as user:
        await user.press("f4")
        await user.sees("1 document", "torn.pdf", reason[:40])
        (tmp_path / "otter.txt").write_text("An otter lives under the bridge.")
        await user.sees("2 documents")
        await user.sees("keywords only")
        await user.press("r")
        await user.until(lambda: "keyword" not in user.screen)
        await user.press("s", *"ott")
        await user.sees("An otter lives under the bridge.")
        assert "heron" not in user.screen
        await user.enter("a wading bird")
        await user.sees("by meaning and keyword")
        assert user.app.page.rows.current.evidence.passage.document.name == "heron.txt"
        await user.press("escape")
        await user.sees("x Remove")
        await user.press("x", "enter")
        await user.sees("This library is empty.")
        assert (tmp_path / "heron.txt").exists()


async def test_a_question_is_answered_while_indexing_goes_on(open_app, examples, encoders, monkeypatch):
    embed, held = encoders.embed, threading.Event()

    def slow_for_indexing(texts, **options):
        if threading.current_thread().name == "tui-indexing":
            held.wait(90)
        return embed(texts, **options)

    monkeypatch.setattr(encoders, "embed", slow_for_indexing)
    async with open_app(scripted=False) as user:
        await user.press("ctrl+o")
        await user.enter(examples / "projects")
        await user.sees("Embedding")
        await user.ask("Who leads Project Bramble?")
        assert (await user.report()).answer == "Maren Oduya"
        await user.press("f4", "p")
        await user.sees("Indexing is paused", "by keyword only")
        held.set()
        await user.press("p")
        await user.until(lambda: "by keyword only" not in user.screen and not user.desk.indexer.progress)


async def test_another_library_can_be_made_and_chosen(open_app):
    async with open_app() as user:
        await user.press("f6")
        await user.click("New library…")
        await user.enter("a/b")
        await user.sees("cannot name a library")
        await user.press("enter", "f6")
        await user.click("New library…")
        await user.enter("cases")
        await user.sees("Library cases", "The library “cases” is empty")
        assert user.desk.within is None


async def test_a_web_page_is_cited_in_its_context_and_the_requests_are_listed(open_app, home, examples, launched):
    text = "The Skerry lighthouse was designed by Alba Norrie. " + "Gulls nest on its gallery every spring. " * 3
    server = searxng(Server(), {"Skerry lighthouse": text})
    settings = f'[network]\nhost_interval = 0\n[sources.web]\nkind = "searxng"\nurl = "{server.url}"\n'
    (home / "config.toml").write_text(settings)
    try:
        async with open_app((160, 50), scripted=False, within=examples / "about") as user:
            await user.press("f9", "enter")
            await user.ask("Who designed the Skerry lighthouse?")
            while user.desk.running:
                await user.until(lambda: user.dialog or not user.desk.running)
                await user.press(*["enter"] * bool(user.dialog))
            assert (await user.report()).answer == "Alba Norrie"
            await user.sees("Gulls nest")
            await user.press("f3", "o")
            await user.sees("Your browser will contact", f"{server.url}/skerry")
            await user.press("escape")
            await user.click("Sent out")
            await user.sees(f"{server.url}/search?q=Who", f"GET {server.url}/robots.txt")
    finally:
        server.close()
    assert not launched and "tarnwick" not in server.everything
