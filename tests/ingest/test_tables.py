import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from ingest.document import Unreadable
from ingest.rows import split_row, write_row
from tests.ingest.makers import read_one, rows, saved, texts

BERTHS = ["Berth: North, old | Boats: 12 | Fee: 4,50", "Berth: South | Boats: 7 | Fee: 3,25"]


@pytest.mark.parametrize(
    "text",
    [
        'Berth,Boats,Fee\n"North, old",12,"4,50"\nSouth,7,"3,25"\n',
        "Berth;Boats;Fee\nNorth, old;12;4,50\nSouth;7;3,25",
        "sep=|\nBerth|Boats|Fee\nNorth, old|12|4,50\nSouth|7|3,25\n",
        "Berth\tBoats\tFee\t\n\nNorth, old\t12\t4,50\t\n\nSouth\t7\t3,25\t\n\t\t\t\n",
        "Moorings;;\nExported:;2024-01-05;\n;;\nBerth;Boats;Fee\nNorth, old;12;4,50\nBerth;Boats;Fee\nSouth;7;3,25\n",
        'Berth, Boats, Fee\n"North,\nold", 12, "4,50"\nSouth, 7, "3,25"\n',
    ],
)
def test_every_way_to_export_gives_the_same_rows(text):
    assert rows(read_one(text, "berths.csv")) == BERTHS


def test_rows_keep_their_numbers_over_many_passages():
    document = read_one("Moorings\n\nBerth,Boats\n" + "".join(f"B{n},{n}\n" for n in range(4, 200)), "a.csv")
    tables = [passage for passage in document.passages if passage.role == "table"]
    assert len(tables) > 1
    assert {(passage.table, passage.caption) for passage in tables} == {(1, "Moorings")}
    assert all(split_row(passage.text.split("\n")[0])[1] == ("Boats", str(passage.place.row)) for passage in tables)


def test_figures_in_the_first_row_are_data():
    assert rows(read_one("North,12\nSouth,7\n", "a.csv")) == ["North | 12", "South | 7"]


def test_an_open_quotation_mark_is_refused_and_a_surplus_cell_reported():
    with pytest.raises(Unreadable, match="row 2"):
        read_one('Berth,Boats\n"North,12\nSouth,7\n', "a.csv")
    assert "row 3" in read_one("Berth,Boats\nNorth,12\nSouth,1,200\nEast,3\n", "a.csv").warnings[0]


def test_a_row_survives_its_own_separators():
    assert split_row(write_row(["a|b", "c"], ["x: y", "1 | 2"])) == [("a|b", "x: y"), ("c", "1 | 2")]


def workbook(*sheet_rows, merge=(), formats=None):
    book = openpyxl.Workbook()
    book.active.title = "Dues"
    for row in sheet_rows:
        book.active.append(row)
    for cells in merge:
        book.active.merge_cells(cells)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    return read_one(saved(book), "dues.xlsx")


def test_cells_read_as_they_are_shown():
    document = workbook(
        ["Day", "Share", "Fee", "Code", "Sum"],
        [datetime(2024, 3, 5), 0.07, -1200.5, 42, 0.1 + 0.2],
        formats={"B2": "0%", "C2": "[$€-407]#,##0", "D2": "00000"},
    )
    assert rows(document) == ["Day: 2024-03-05 | Share: 7% | Fee: -€1200.5 | Code: 00042 | Sum: 0.3"]
    assert str(document.passages[0].place) == "sheet Dues, row 2"


def test_merged_cells_and_two_rows_of_headers():
    document = workbook(
        ["Port", "Boats", None, "Fees", None],
        [None, 2023, 2024, 2023, 2024],
        ["Marl", 1, 2, 30, 40],
        [None, 5, 6, 70, 80],
        merge=["A1:A2", "B1:C1", "D1:E1", "A3:A4"],
    )
    assert rows(document)[1] == "Port: Marl | Boats 2023: 5 | Boats 2024: 6 | Fees 2023: 70 | Fees 2024: 80"


def test_a_second_table_gets_its_own_headers_and_a_total_does_not():
    document = workbook(["Port", "Boats"], ["Marl", 3], [], ["Total", 3], [], ["Staff"], ["Role", "Pay"], ["Pilot", 9])
    assert rows(document) == ["Port: Marl | Boats: 3", "Port: Total | Boats: 3", "Role: Pilot | Pay: 9"]
    assert [passage.caption for passage in document.passages if passage.table] == ["Dues", "Dues", "Staff"]


def test_a_formula_that_was_never_computed_is_reported():
    assert "B3" in workbook(["Port", "Boats"], ["Marl", 3], ["Total", "=SUM(B2)"]).warnings[0]


def test_json_records_are_a_table_and_prose_is_not():
    assert rows(read_one('[{"port": "Marl", "size": {"depth": 1.10}}]', "a.json")) == ["port: Marl | size depth: 1.10"]
    story = "The wall fell. " * 30
    lines = "\n".join(json.dumps({"title": title, "text": story}) for title in ("One", "Two"))
    document = read_one(f"{lines}\n{{broken", "a.jsonl")
    assert [(passage.place.line, passage.place.headings) for passage in document.passages] == [
        (1, ("One",)),
        (2, ("Two",)),
    ]
    assert "line 3" in document.warnings[0]
    assert texts(read_one('{"pier": {"lit": false}}', "a.json")) == ["pier lit: false"]
    with pytest.raises(Unreadable, match="line 2"):
        read_one('{"a":\n}', "a.json")


def test_a_row_of_units_joins_the_headers_and_a_missing_value_does_not():
    assert rows(read_one("Port,Catch,Fee\n,kg,£\nMarl,12,4\n", "a.csv")) == ["Port: Marl | Catch (kg): 12 | Fee (£): 4"]
    assert len(rows(read_one("Port,Catch\nOld,n/a\nMarl,12\n", "a.csv"))) == 2


def test_an_old_workbook():
    document = read_one((Path(__file__).parent / "files" / "dues.xls").read_bytes(), "dues.xls")
    assert rows(document) == [
        "Port: Café quay | Day: 2024-03-05 | Boats: 12 | Share: 7%",
        "Port: Café quay | Day: 2024-03-06 | Boats: 3 | Share: 50%",
    ]
