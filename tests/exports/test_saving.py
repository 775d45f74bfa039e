"""`export` on a stored run."""

import json

import pytest
from typer.testing import CliRunner

from tests.exports.runs import full_of, markup
from workstation.api import Workstation, WorkstationError
from workstation.cli.main import app

TEXT = "The ferry to Varra leaves at 7:40 from the north pier."


@pytest.fixture
def station(encoders, tmp_path):
    (tmp_path / "ferry.md").write_text(f"# Timetable\n\n{TEXT}\n")
    with Workstation(llm=False) as opened:
        opened.models.encoders = encoders
        opened.research("When does the ferry to Varra leave?", within=tmp_path / "ferry.md", depth="quick")
        yield opened
        del opened.models.encoders


def test_json_leads_from_each_line_to_the_passage_in_the_graph(station, tmp_path):
    done = CliRunner().invoke(app, ["export", "last", "-o", str(tmp_path / "run.JSON"), "--json"])
    with open(json.loads(done.stdout)["path"]) as file:
        whole = json.load(file)
    (evidence,) = whole["sections"][0]["lines"][0]["evidence"]
    assert (evidence["quote"], whole["sources"][evidence["source"] - 1]["title"]) == (TEXT, "Timetable")
    assert evidence["passage"] in json.dumps(whole["provenance"])


def test_a_source_that_has_changed_is_named(station, tmp_path):
    (tmp_path / "ferry.md").write_text("No ferry today.")
    written = station.export("last", tmp_path / "report.md").read_text("utf-8")
    assert TEXT in written and "ferry.md has changed since this run" in written


def test_a_bad_target_names_its_cause_and_changes_nothing(station, tmp_path):
    (tmp_path / "folder.md").mkdir()
    causes = {
        "report.pdf": "no export format .pdf",
        "report": "no suffix",
        "ferry.md": "one of this run's sources",
        "nowhere/report.md": "no folder",
        "folder.md": "Cannot write",
    }
    for name, cause in causes.items():
        with pytest.raises(WorkstationError, match=cause):
            station.export("last", tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ferry.md", "folder.md"]
    assert TEXT in (tmp_path / "ferry.md").read_text()


@pytest.mark.parametrize("suffix", ["md", "html", "docx", "json", "bib"])
def test_control_characters_and_broken_names_reach_no_file(saved, suffix):
    written = saved(full_of([*markup("https://example.test"), "a\x00b\x1b[2J\udce9\uffff"]), suffix).read_bytes()
    assert written.startswith(b"PK") if suffix == "docx" else not set(written.decode()) & {"\x00", "\x1b"}
