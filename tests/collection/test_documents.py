import json

import pytest
from typer.testing import CliRunner

from tests.ingest.makers import pdf, put
from workstation.cli.main import app
from workstation.roles.built_in.listings import find_listing
from workstation.text.questions import parse_question


def test_documents_are_listed_with_their_successors_and_filtered_by_words(leases):
    def listed(*words):
        return json.loads(CliRunner().invoke(app, ["documents", *words, "--in", str(leases), "--json"]).stdout)[
            "documents"
        ]

    assert len(listed()) == 7
    old, new = listed("lease", "BAR")
    assert (old["title"], old["superseded_by"], new["superseded_by"]) == ("Lease of the barn", new["path"], None)
    assert "Superseded by barn-v2.md" in CliRunner().invoke(app, ["documents", "--in", str(leases)]).stdout


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many documents are there?", "7 documents"),
        ("how many md files have i got", "7 documents"),
        ("Which files mention leeks?", "recipe.md"),
        ("Which documents contain the words “may not keep”?", "mill.md"),
        ("How many documents mention pets?", "6 documents"),
    ],
)
def test_the_catalogue_answers_for_the_documents_themselves(open_station, leases, question, answer):
    run = open_station().research(question, within=leases)
    assert run.answer == answer and run.claims[-1].evidence[0].quote in run.report


def test_a_page_is_named_for_each_mention(open_station, tmp_path):
    pages = ("The pump stands in the cellar.", "Valve KX-20 is blue.", "It runs for 30 hours.", "Shut KX-20 first.")
    (tmp_path / "pump.pdf").write_bytes(pdf(*([put(72, 300, text)] for text in pages)))
    station = open_station()
    assert station.research("On which page is KX-20 mentioned?", within=tmp_path).answer == "page 2; page 4"
    assert station.documents(within=tmp_path)[0].pages == 4


@pytest.mark.parametrize(
    "question",
    [
        "How many documents must a tenant show?",
        "Which documents do I need to open an account?",
        "What files were corrupted by the update?",
        "Does the contract mention a deposit?",
        "Which datasets are mentioned in the paper?",
        "What does page 7 say about rent?",
    ],
)
def test_a_question_about_what_they_say_is_left_to_the_search(encoders, question):
    assert find_listing(parse_question(question), encoders) is None
