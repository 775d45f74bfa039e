"""A spreadsheet's totals come from the same description as a database's."""

import pytest

from workstation.core.settings.load import Settings
from workstation.research.inquiry import Inquiry
from workstation.research.totals import find_total
from workstation.sources.held import Held
from workstation.sources.named import read_file_for_run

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
    inquiry = Inquiry(question, shelf, None, Settings())
    passages = [passage for document in shelf.documents() for passage in shelf.passages(document.id)]
    found = find_total(inquiry, inquiry.add(inquiry.parse(question), None), passages)
    assert (found and found.answer) == answer
