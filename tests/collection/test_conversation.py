import json

import pytest
from typer.testing import CliRunner

from tests.research.conftest import written
from tests.scripted import ScriptedModel
from workstation.cli.main import app
from workstation.roles.built_in.follow_up import in_full
from workstation.roles.protocols import Turn
from workstation.text.times import from_iso

FILES = {
    "leave.md": "# Leave\n\nIn 2024 employees got 26 days of leave. In 2024 contractors got 12 days of leave.\n\n"
    "Contractors got 12 days in 2024 because they work only in the summer season.\n\n"
    "The purser, Orla Keane, decided how much leave contractors got in 2024.\n\n"
    "In 2023 contractors got 9 days of leave.\n",
    "gate.md": "# The yard\n\nThe north gate closes at 6 pm.\n",
    "dunmore.md": "# Dunmore Marine\n\nThe contract with Dunmore Marine lasts three years. "
    "Its account manager is Una Rudd.\n",
}
FIRST = "How many days of leave did employees get in 2024?"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    return written(FILES, tmp_path / "files")


def test_a_thread_holds_over_five_turns_and_exports_as_one_document(open_station, folder, tmp_path):
    station = open_station()
    run = station.research(FIRST, within=folder)
    for asked, question, answer in (
        ("and for contractors?", "How many days of leave did contractors get in 2024?", "12"),
        ("why?", "Why did contractors get 12", "summer season"),
        ("who decided that?", "Who decided how many days of leave contractors get in 2024?", "Orla Keane"),
        ("what about the year before?", "How many days of leave did contractors get in 2023?", "9"),
        ("When does the north gate close?", "When does the north gate close?", "6 pm"),
    ):
        run = station.research(asked, after=run.id)
        assert run.question.startswith(question) and run.to_json()["asked"] == asked and answer in run.answer
    text = station.export(run.id, tmp_path / "thread.md", thread=True).read_text()
    assert text.count("## References") == 1 and all(one in text for one in (FIRST, "Orla Keane", "6 pm", "gate.md"))
    station.runs.delete(station.runs.before(run.id)[2].id)
    assert len(station.runs.before(run.id)) == 2


@pytest.mark.parametrize(
    ("asked", "question"),
    [
        ("Who is the account manager?", "Who is the account manager for Dunmore Marine?"),
        ("When does the gate close?", "When does the gate close?"),
        ("Is there a north gate?", "Is there a north gate?"),
    ],
)
def test_the_sources_tell_whether_the_subject_has_changed(open_station, folder, asked, question):
    station = open_station()
    first = station.research("How long does the contract with Dunmore Marine last?", within=folder)
    assert station.research(asked, after=first.id).question == question


@pytest.mark.parametrize(
    ("before", "answer", "asked", "question"),
    [
        (
            "Who signed the Portlairg lease?",
            "Orla Keane",
            "And when does it end?",
            "When does the Portlairg lease end?",
        ),
        ("Who founded Dunmore Marine?", "Orla Keane", "And when does it close?", "When does Dunmore Marine close?"),
        ("Who founded Dunmore Marine?", "Orla Keane", "when?", "When was it that Orla Keane founded Dunmore Marine?"),
        ("Who may sign a lease?", "Orla Keane", "why?", "Why may Orla Keane sign a lease?"),
        ("How much was raised for a crane?", "£900", "who said that?", "Who said how much was raised for a crane?"),
        ("How much was raised for a crane?", "£900", "why?", "Why was £900 raised for a crane?"),
        ("How much was raised for a new crane?", "The lot", "when is it due?", "When is the new crane due?"),
        ("Who was elected chair?", "Orla Keane", "when?", "When was Orla Keane elected chair?"),
        ("Who can I ask?", "Orla Keane", "why?", "Why can I ask Orla Keane?"),
        ("Can I park in the yard?", "No", "why not?", "Why can't I park in the yard?"),
        ("Can I park in the yard?", "No", "who decided that?", "Who decided whether I can park in the yard?"),
        ("What is the late fee?", "£5", "When was that agreed?", "When was the late fee agreed?"),
        ("How much notice must I give?", "a month", "and in winter?", "How much notice must I give in winter?"),
        ("What was the rent in March 2024?", "£5", "and the month before?", "What was the rent in February 2024?"),
        ("What was the rent in March 2024?", "£5", "And in May?", "What was the rent in May 2024?"),
        ("What is the rent?", "£5", "what about the previous year?", "What is the rent in 2023?"),
        ("How many days of leave do I get?", "26", "Can I carry it over?", "Can I carry leave over?"),
        ("How long does the lease last?", "a year", "And when does it begin?", "When does the lease begin?"),
        ("What is the rent?", "£5", "Is it possible to park?", "Is it possible to park?"),
    ],
)
def test_a_follow_up_is_made_to_stand_alone(encoders, before, answer, asked, question):
    assert in_full(asked, [Turn(before, before, answer, from_iso("2024-03"))], encoders, goes_on=True) == question


@pytest.mark.parametrize(
    ("said", "is_used"),
    [
        ("How much leave did contractors get in 2024?", True),
        ("How much leave did contractors at Achill Yards get in 2024?", False),
        ("How much leave did contractors get?", False),
        (FIRST, False),
    ],
)
def test_the_models_rewriting_is_used_only_if_it_adds_and_loses_nothing(open_station, folder, said, is_used):
    first = open_station().research(FIRST, within=folder)
    run = open_station(ScriptedModel(chain=said, read="12 days")).research("and for contractors?", after=first.id)
    assert run.question == (said if is_used else "How many days of leave did contractors get in 2024?")


def test_a_batch_row_follows_up_an_earlier_one(folder, tmp_path):
    rows = [
        {"id": 1, "question": FIRST, "in": str(folder)},
        {"id": "b", "question": "and for contractors?", "after": 1},
        {"id": "c", "question": "why?", "after": "nobody"},
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = CliRunner().invoke(app, ["ask", "--no-llm", "--batch", str(tmp_path / "rows.jsonl")])
    _, second, third = map(json.loads, done.stdout.splitlines())
    assert "12" in second["answer"] and "no earlier row" in third["error"]
    assert "Taken as: How many days of leave did contractors" in CliRunner().invoke(app, ["show", second["run"]]).stdout


def test_a_subject_that_only_the_file_s_name_has_is_kept(open_station, tmp_path):
    (folder := tmp_path / "terms").mkdir()
    for name, days, owner in (("KSL-2", 30, "harbour board"), ("TQA-1", 90, "ferry trust")):
        text = f"The notice period is {days} days.\n\nThe {owner} may publish revised versions of these terms."
        (folder / f"{name}.txt").write_text(text)
    station = open_station()
    first = station.research("What is the notice period under the TQA?", within=folder)
    assert "TQA" in station.research("who may publish revised versions of it?", after=first.id).question


@pytest.mark.parametrize(("year", "is_used"), [("2023", True), ("2024", False)])
def test_the_models_rewriting_may_not_go_back_a_turn(open_station, folder, year, is_used):
    first = open_station().research(FIRST, within=folder)
    second = open_station().research("and in 2023?", after=first.id)
    said = f"Who decided the leave for 2023 and for {year}?"
    run = open_station(ScriptedModel(chain=said)).research("who decided that?", after=second.id)
    assert (run.question == said) is is_used
