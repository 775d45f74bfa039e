import csv
import json
from datetime import datetime

import openpyxl
import pytest
from typer.testing import CliRunner

from tests.collection.leases import MAY_NOT, PETS, START, TERM, lease
from tests.scripted import ScriptedModel
from workstation.api import Filters, WorkstationError
from workstation.api.types import Cell, RowDone, Steering, TablePlanned
from workstation.cli.main import app
from workstation.core.documents import Document
from workstation.core.errors import ModelUnreachable, UsageError
from workstation.evidence.tallies import tallied
from workstation.runs.table import Row


def by_name(run):
    return {row.name: row for row in run.table.rows}


def new_cells(events):
    return next(one.new_cells for one in events if isinstance(one, TablePlanned))


def test_each_document_has_a_row_with_typed_answers_and_their_quotations(open_station, leases):
    run = open_station().table([TERM, PETS, START], within=leases)
    rows, (term, pets, start) = by_name(run), run.table.columns
    assert list(rows) == ["=loft.md", "barn-v1.md", "barn-v2.md", "mill.md", "quay.md", "recipe.md"]
    assert [one.name for one in rows["quay.md"].copies] == ["quay copy.md"]
    assert rows["barn-v1.md"].superseded_by == str(leases / "barn-v2.md") and not rows["barn-v2.md"].superseded_by
    assert [cell.value for cell in rows["mill.md"].cells] == [1.5, False, "2025-01-15"]
    assert rows["mill.md"].cells[1].evidence[0].quote == MAY_NOT
    assert [cell.status for cell in rows["recipe.md"].cells] == ["not_found"] * 3
    assert (term.kind, term.unit, term.tally[0][1], term.not_stated) == ("amount", "year", 3, 1)
    assert pets.tally == (("Yes", 4), ("No", 1)) and pets.differing == (3,) and not start.differing
    assert [row.name for row in run.table.sorted_by(0, falling=True)[::5]] == ["barn-v2.md", "recipe.md"]
    assert "| Tally |" in run.report and "superseded by barn-v2.md" in run.report


def test_only_a_new_column_and_a_changed_file_are_asked(open_station, leases):
    station = open_station()
    first = station.table([TERM], within=leases)
    (leases / "mill.md").write_text(lease("the mill flat", "five years", "15 January 2025", MAY_NOT))
    (leases / "=loft.md").rename(leases / "attic.md")
    events = list(station.stream_table([PETS], after=first.id))
    rows = by_name(events[-1].run)
    assert new_cells(events) == 6 + 1 == events[-1].run.usage.cycles
    assert rows["mill.md"].cells[0].answer == "five years"
    assert rows["attic.md"].cells[0].evidence[0].passage.document.name == "attic.md"


def test_a_stopped_table_keeps_its_cells_and_resumes(open_station, leases):
    station, steering = open_station(), Steering()
    for event in station.stream_table([TERM, PETS], within=leases, steering=steering):
        if isinstance(event, RowDone) and event.done == 2:
            assert event.seconds_left > 0
            steering.wrap_up()
    stopped = event.run
    assert (stopped.status, stopped.stop_reason) == ("partial", "user")
    assert [row.cells[0].status for row in stopped.table.rows] == ["answered"] * 2 + ["not_asked"] * 4
    events = list(station.resume(stopped.id))
    assert new_cells(events) == 8 and events[-1].run.table == station.table([TERM, PETS], within=leases).table


def test_it_takes_the_filters_and_a_question_after_it_keeps_them(open_station, leases):
    station = open_station()
    run = station.table([TERM], within=leases, filters=Filters(paths=("mill.md",)))
    assert list(by_name(run)) == ["mill.md"]
    assert station.research(START, after=run.id).answer == "15 January 2025"


def test_a_model_that_is_gone_is_named_once_and_not_tried_for_each_cell(open_station, leases):
    model = ScriptedModel(enough=ModelUnreachable("It is not there."))
    run = open_station(model).table([TERM], within=leases)
    assert len(model.prompts) == 1 == sum("scripted failed" in one for one in run.notices)
    assert by_name(run)["mill.md"].cells[0].answer == "18 months"


def test_the_real_model_fills_a_cell(open_station, leases, llm):
    run = open_station(llm).table([TERM], within=leases / "mill.md")
    assert "18 months" in run.table.rows[0].cells[0].answer and run.usage.llm_calls


def test_purging_a_file_that_no_cell_quotes_purges_the_table(open_station, leases):
    station = open_station()
    station.add(leases, vectors=False)
    run = station.table([TERM], filters=Filters(paths=("recipe.md",)))
    assert station.library.remove([leases / "recipe.md"], purge_runs=True).runs == (run.id,)


def test_the_spreadsheets_have_typed_cells_and_keep_text_as_text(open_station, leases, tmp_path):
    station = open_station()
    run = station.table([TERM, START, "=1+1, may the tenant keep pets?"], within=leases)
    sheet = openpyxl.load_workbook(station.export(run.id, tmp_path / "t.xlsx")).active
    name, term, start, *_ = sheet[2]
    assert len({(one.font.name, one.font.size) for row in sheet for one in row}) == 1
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert sheet.freeze_panes == "B2" and {one.data_type for one in (*sheet[1], name)} == {"s"}
    assert (name.value, name.hyperlink.target) == ("=loft.md", (leases / "=loft.md").as_uri())
    assert (term.value, term.number_format, start.value) == (2, '#,##0" years"', datetime(2023, 6, 3))
    assert "The lease lasts 24 months." in term.comment.text and sheet["A9"].value == "Tally"
    with station.export(run, tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        head, loft, *_ = csv.reader(file)
    assert head[3].startswith("'=1+1") and loft[:3] == ["'=loft.md", "2", "2023-06-03"]
    for suffix in ("md", "html", "json"):
        assert "The lease lasts 18 months." in station.export(run, tmp_path / f"t.{suffix}").read_text()
    with pytest.raises(UsageError, match="one of this run's sources"):
        station.export(run, leases / "recipe.md")
    with pytest.raises(UsageError, match="Only a table"):
        station.export(station.research(TERM, within=leases), tmp_path / "run.xlsx")


@pytest.mark.parametrize(
    ("answers", "values"),
    [
        (["£1.2m", "£900", "€5"], [1_200_000, 900, None]),
        (["March 2024", "2 May 2023", "on signing"], ["2024-03", "2023-05-02", None]),
        (["5 days or 6 weeks", "Leeds", "Lyon"], [None] * 3),
    ],
)
def test_only_values_that_can_be_set_in_order_are_typed(answers, values):
    rows = [Row(Document("a", "", None), (Cell("answered", one),)) for one in answers]
    assert [row.cells[0].value for row in tallied(["?"], rows).rows] == values


def test_the_command_reads_its_columns_from_a_file_and_saves_the_table(leases, tmp_path):
    (tmp_path / "columns.txt").write_bytes(f"{PETS}\r\n\r\n".encode("utf-8-sig"))
    words = ["table", "--column", TERM, "--columns", str(tmp_path / "columns.txt"), "--in", str(leases), "--no-llm"]
    done = CliRunner().invoke(app, [*words, "--json", "-o", str(tmp_path / "t.xlsx")])
    result = json.loads(done.stdout)
    assert result["columns"] == [TERM, PETS] and (tmp_path / "t.xlsx").is_file()
    assert result["rows"][3]["cells"][0]["evidence"][0]["quote"] == "The lease lasts 18 months."
    assert "mill.md: 18 months | No" in done.stderr
    for wrong, said in ((["table"], "from 1 to 50 columns"), ([*words, "-o", "t.pdf"], "no export format .pdf")):
        error = CliRunner().invoke(app, wrong).exception
        assert isinstance(error, WorkstationError) and said in str(error)
