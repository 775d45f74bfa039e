"""What is missing is named and mended in place; and the choices that are always at hand."""

import threading

from tests.tui.story import QUESTION
from workstation.api.models import ModelInfo, SetupResult
from workstation.core.errors import ModelMissing, WorkstationError
from workstation.core.progress import Progress


async def test_an_empty_library_is_filled_through_the_picker(open_app, tmp_path, monkeypatch):
    (tmp_path / "field notes").mkdir()
    (tmp_path / "field notes" / "heron.txt").write_text("The heron nests by the weir.")
    monkeypatch.chdir(tmp_path)
    async with open_app(scripted=False) as user:
        await user.sees("Something is missing", "The library “default” is empty")
        await user.enter("Where does the heron nest?")
        assert user.dialog == "Picker" and user.desk.live is None
        await user.press(*"fi", "enter")
        await user.sees("There is no such file or folder.", "field notes/")
        await user.until(lambda: "Add this folder" not in user.screen)
        await user.press("tab", "enter")
        await user.sees("1 in the library “default”", "Type a question and press Enter.")
        assert user.app.bar.question.value == "Where does the heron nest?"


async def test_missing_encoders_are_fetched_only_on_request_and_with_progress(open_app, monkeypatch, tmp_path):
    monkeypatch.setenv("WORKSTATION_MODELS", str(tmp_path / "none"))
    attempts, go_on = [], threading.Event()

    def prepare(station):
        installed = vars(station.models).pop("encoders")

        def setup(on_progress):
            attempts.append(1)
            if len(attempts) == 1:
                raise WorkstationError("The download broke off.", "Check the network.")
            on_progress(Progress("Downloading", 40, 160, "MB", "an-encoder"))
            go_on.wait(60)
            station.models.encoders = installed
            return SetupResult(("an-encoder",), None, None)

        station.models.setup = setup

    async with open_app(prepare=prepare) as user:
        await user.sees("✗ Encoders", "4 small models")
        await user.enter(QUESTION)
        await user.sees("This downloads:", "embedder:")
        await user.press("escape")
        assert not attempts and not user.script.calls
        await user.click("Download")
        await user.press("enter")
        await user.sees("Check the network.")
        await user.press("enter", "enter", "enter")
        await user.sees("Downloading", "40/160 MB")
        go_on.set()
        await user.sees("✓ Encoders")


async def test_a_missing_language_model_is_explained_and_another_can_be_picked(open_app):
    class Model:
        name = None

    def prepare(station):
        def language_model():
            if Model.name is None:
                raise ModelMissing("Ollama has no model “big”.", "Pull it.")
            return Model, None

        station.models.language_model = language_model
        station.models.available = lambda: ["one:1b", "two:2b"]
        station.models.use = lambda name: setattr(Model, "name", name)

    async with open_app(prepare=prepare, llm=None) as user:
        await user.sees("! Language model", "Model none")
        assert user.desk.readiness.why_no_model == "Ollama has no model “big”. Pull it."
        assert isinstance(user.desk.readiness.status.model, ModelInfo)
        await user.press("f8")
        await user.sees("Set up…")
        await user.click("two:2b")
        await user.sees("Model two:2b", "✓ Language model")


async def test_an_ollama_on_another_machine_counts_as_leaving(open_app, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "ollama.invalid:11434")

    def prepare(station):
        station.models.language_model = lambda: (None, None)

    async with open_app(prepare=prepare, llm=None) as user:
        await user.click("Sent out: prompts")
        await user.sees("ollama.invalid")


async def test_the_palette_runs_a_command_of_the_page_and_help_lists_it(open_app, story):
    async with open_app((160, 50)) as user:
        await user.ask(QUESTION, story.opening + story.cycles)
        await user.press("ctrl+p", *"wrap")
        await user.until(lambda: "Wrap up  (w)" in user.screen and "Add folder" not in user.screen)
        await user.press("enter")
        await user.until(user.script.steering.stopping.is_set)
        await user.press("question_mark")
        await user.sees("Stop searching, and write the report")


async def test_the_theme_is_remembered(open_app, home):
    (home / "tui.json").write_text("[not what we wrote")
    async with open_app() as user:
        assert user.app.current_theme.dark
        await user.press("ctrl+t")
    async with open_app() as user:
        assert not user.app.current_theme.dark
