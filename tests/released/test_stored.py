"""A home that release 54bbd22 wrote opens whole: its settings, its library and its runs."""

import json
import tarfile
from pathlib import Path

import pytest

from workstation.api import Workstation, WorkstationError, types

DISPUTED = "How many passengers were evacuated from the Fulmar?"
SURVEY = "Give an overview of passenger safety on the ferries."
CUT_OFF = "Where was the founder of Dunmore Marine born?"
WITH_A_FILE = "Who painted the ticket kiosk?"
STEERED = "Where was the founder of Achill Yards born?"
EVENTS = (
    "Started Notice PlanChanged PlanProposed CycleStarted Searched ApprovalNeeded ApprovalAnswered ClaimFound "
    "ConflictFound ModelCalled Steered CycleEnded Stopped SectionWritten Finished"
)
KEYS = (
    "run question status answer report stop_reason metrics topics claims conflicts sources usage started model "
    "notices provenance requests"
)


@pytest.fixture
def station(home, encoders):
    with tarfile.open(Path(__file__).with_name("home-54bbd22.tar.gz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(home)
    with Workstation(llm=False) as opened:
        opened.models.encoders = encoders
        yield opened
        del opened.models.encoders


def run_id(station, question):
    return next(one.id for one in station.runs.find() if one.question == question)


def test_the_library_is_searched_by_words_and_by_meaning(station):
    assert station.library.view().size() == 14 and station.library.view().missing_vectors() == 0
    assert station.search("where can I get something to eat")[0].passage.document.name == "cafe.md"
    assert "420" in station.research("How many passengers does the Petrel carry?").answer


def test_a_finished_run_is_shown_as_it_was(station):
    run = station.runs.load(run_id(station, DISPUTED))
    assert {side.statement for side in run.conflicts[0].sides} == {"61", "74"}
    assert "## Where the sources disagree" in run.report
    assert set(KEYS.split()) <= run.to_json().keys()
    assert all(evidence.quote for claim in run.claims for evidence in claim.evidence)


@pytest.mark.parametrize("question", [DISPUTED, SURVEY, CUT_OFF, WITH_A_FILE, STEERED])
def test_every_trace_is_read(station, question):
    trace = station.runs.trace(run_id(station, question))
    assert trace[0].question == question
    assert {types.PlanChanged, types.Searched, types.CycleEnded} <= set(map(type, trace))


@pytest.mark.parametrize("suffix", ["md", "html", "json", "bib", "docx"])
def test_a_run_is_exported(station, tmp_path, suffix):
    saved = station.export(run_id(station, DISPUTED), tmp_path / f"run.{suffix}")
    if suffix == "docx":
        from docx import Document

        assert any("74 passengers" in paragraph.text for paragraph in Document(saved).paragraphs)
    else:
        assert "Loss adjuster" in saved.read_text("utf-8")
    if suffix == "json":
        assert json.loads(saved.read_bytes())["question"] == DISPUTED


@pytest.mark.parametrize(("question", "answer"), [(CUT_OFF, "Carrowmore"), (WITH_A_FILE, "Mara Quill")])
def test_an_unfinished_run_resumes(station, question, answer):
    name = run_id(station, question)
    with pytest.raises(WorkstationError, match="did not finish"):
        station.runs.load(name)
    *_, finished = station.resume(name)
    assert finished.run.answer == answer and station.runs.load(name) == finished.run


def test_a_steered_run_is_steered_again_when_it_is_taken_deeper(station):
    *events, finished = station.resume(run_id(station, STEERED), depth="standard")
    assert sum(isinstance(event, types.Steered) for event in events) == 2
    assert "Glenveigh" in finished.run.answer and "150" in finished.run.report


def test_a_stored_run_is_followed_up(station):
    assert "150" in station.research("How many does it carry?", after=run_id(station, DISPUTED)).answer


def test_the_events_keep_their_names():
    assert all(issubclass(getattr(types, name), types.Event) for name in EVENTS.split())
