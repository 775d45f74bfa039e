"""A spreadsheet's totals come from the same description as a database's."""

from contextlib import closing

import pytest

from workstation.evidence.tables import find_total
from workstation.sources.held import Held
from workstation.sources.named import read_file_for_run
from workstation.text.questions import parse_question
from workstation.text.words import content_words

REPAIRS = """Date,Team,Fault,Cost (£)
3 March 2024,IT,Water damage to roof,1200
19 March 2024,Estates,Water damage to floor,300
2 May 2024,IT,Broken lock,50
7 January 2025,Estates,Broken lock,70
Total,,,1620
"""
VISITS = "Site,Quarter,Late visits\nCork,2024 Q1,4\nCork,2024 Q2,6\nCork,2023 Q4,9\nBray,2024 Q1,1\n"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder, held = tmp_path_factory.mktemp("sheets"), Held(None)
    for name, text in (("repairs.csv", REPAIRS), ("visits 2024.csv", VISITS)):
        (folder / name).write_text(text, "utf-8")
        held.add(read_file_for_run(folder / name))
    yield held
    held.close()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What was the total cost of the repairs?", "£1,620"),
        ("What was the total cost of repairs in March 2024?", "£1,500"),
        ("What was the average cost of repairs for IT?", "£625"),
        ("What was the highest cost of a repair in 2024?", "£1,200"),
        ("What was the total cost of water damage?", "£1,500"),
        ("How many repairs cost over £100?", "2"),
        ("How many late visits did Cork have in 2024 altogether?", "10"),
        ("How many late visits did Cork have in March 2024 altogether?", None),
        ("What was the total cost of repairs that were not for Estates?", None),
        ("What was the total cost of repairs last year?", None),
    ],
)
def test_totals(shelf, question, answer):
    assert total(shelf, question) == answer


def total(shelf, question):
    passages = [passage for document in shelf.documents() for passage in shelf.passages(document.id)]
    found = find_total(
        parse_question(question), passages, shelf.passages, lambda text: dict.fromkeys(content_words(text), 1)
    )
    return found and found.answer


@pytest.mark.parametrize(
    ("sheet", "answer"),
    [
        ("part;price\nRope;1 040,25\nOar;60,50\n", "1,100.75"),
        ("part;price\nRope;1.040,25\nOar;60\n", "1,100.25"),
        ("part;price\nHull;14.200\nMast;3.050\nOar;750\n", "18,000"),
        ("part,price\nRope,1.125\nOar,2.125\n", "3.25"),
        ("part,price\nHull,1'200\nOar,50\n", "1,250"),
        ("part,price\nRope,90.00\nCredit,15.00-\nRebate,(5.00)\nReturn,-10.00\n", "60"),
        (
            "deck,part,price\nFore,Rope,10\nFore,Oar,20\nFore total,,30\nAft,Flag,5\nSubtotal,,5\nGrand total,,35\n",
            "35",
        ),
        ("part,price\nRope,£10\nOar,€20\nFlag,£5\n", "£15 and €20"),
        ("part,price,currency\nRope,10,SEK\nOar,20,NOK\nFlag,5,SEK\n", "15 SEK and 20 NOK"),
    ],
)
def test_a_sum_reads_figures_as_the_sheet_writes_them(tmp_path, sheet, answer):
    (tmp_path / "parts.csv").write_text(sheet, "utf-8")
    with closing(Held(None)) as held:
        held.add(read_file_for_run(tmp_path / "parts.csv"))
        assert total(held, "What is the total price?") == answer


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Which fault had the highest cost?", "Water damage to roof"), ("Which team had the lowest cost?", "IT")],
)
def test_the_highest_row_is_named(shelf, question, answer):
    assert total(shelf, question) == answer
