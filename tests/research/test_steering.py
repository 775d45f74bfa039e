"""Steering a running loop, and stored runs."""

import shutil

import pytest

from tests.scripted import ScriptedModel, reads
from workstation.api.types import (
    ClaimFound,
    CycleEnded,
    CycleStarted,
    PlanChanged,
    PlanProposed,
    Searched,
    Started,
    Steered,
    Steering,
)
from workstation.core.errors import Cancelled, WorkstationError
from workstation.library.view import View

CHAIN = "Where was the founder of Dunmore Marine born?"
COMPARISON = "Which was founded earlier, Dunmore Marine or Achill Yards?"
SURVEY = "Give an overview of passenger safety on the ferries."


def once(kind, action):
    done = []

    def on_event(event):
        if isinstance(event, kind) and not done:
            done.append(action(event))

    return on_event


def test_the_plan_can_be_edited_before_anything_is_searched(ask):
    steering = Steering(review_plan=True)

    def review(event):
        assert steering.paused
        steering.edit_topic("t1", "When was Achill Yards founded?")
        steering.edit_topic("t2", "When did the Petrel enter service?")
        steering.add_topic("How many passengers does the Fulmar carry?")
        steering.go_on()

    run, events = ask(COMPARISON, steering=steering, on_event=once(PlanProposed, review))
    kinds = [type(event) for event in events]
    assert kinds.index(PlanProposed) < kinds.index(Steered) < kinds.index(Searched)
    assert "1950 is earlier than 12 May 2009" in run.report
    assert "150" in run.report


def test_a_dropped_topic_is_not_searched_and_a_favoured_one_goes_first(ask):
    steering, ids = Steering(), {}

    def steer(event):
        if isinstance(event, PlanChanged) and len(event.topics) > 1 and not ids:
            ids.update({topic.label: topic.id for topic in event.topics})
            steering.drop_topic(ids["Why"])
            steering.favour_topic(ids["Examples"])

    _, events = ask(SURVEY, steering=steering, on_event=steer)
    assert [event for event in events if isinstance(event, CycleStarted)][1].topics[0] == ids["Examples"]
    assert ids["Why"] not in {event.query.topic for event in events if isinstance(event, Searched)}


def test_an_excluded_source_leaves_the_report(ask):
    steering = Steering()

    def exclude(event):
        if isinstance(event, ClaimFound) and event.claim.evidence[0].passage.document.name == "insurer.md":
            steering.exclude_source(event.claim.evidence[0].passage.document.id)

    run, _ = ask("How many passengers were evacuated from the Fulmar?", steering=steering, on_event=exclude)
    assert "61" in run.answer and not run.conflicts
    assert "insurer.md" not in {source.document.name for source in run.sources}


def test_a_liked_source_moves_up(ask):
    question = "Which shipyard is based in a town?"
    plain, _ = ask(question, settings="max_cycles = 1")
    second = next(source for source in plain.sources[1:] if source.document.name in ("achill.md", "dunmore.md"))
    steering = Steering()
    steering.like_source(second.document.id)
    _, events = ask(question, steering=steering, settings="max_cycles = 1")
    assert next(event for event in events if isinstance(event, Searched)).documents[0] == second.document


def test_wrapping_up_reports_what_there_is(ask):
    steering = Steering()
    run, _ = ask(SURVEY, steering=steering, on_event=once(CycleEnded, lambda event: steering.wrap_up()))
    assert (run.stop_reason, run.usage.cycles, run.status) == ("user", 1, "answered")


def test_wrapping_up_before_the_first_search_claims_nothing(ask):
    steering = Steering()
    steering.wrap_up()
    run, _ = ask(CHAIN, steering=steering)
    assert (run.stop_reason, run.status) == ("user", "not_found")
    assert "It was not searched for" in run.report


def test_going_deeper_raises_the_limits(ask):
    steering = Steering()
    _, events = ask(
        SURVEY, depth="quick", steering=steering, on_event=once(CycleEnded, lambda event: steering.go_deeper())
    )
    assert [event.limits.cycles for event in events if isinstance(event, CycleEnded)][:2] == [3, 10]


def test_the_question_itself_cannot_be_dropped(ask):
    steering = Steering()
    steering.drop_topic("t0")
    steering.drop_topic("t99")
    run, events = ask(CHAIN, steering=steering)
    assert run.answer == "Carrowmore"
    assert "There is no topic t99." in [event.text for event in events if isinstance(event, Steered)]


def test_a_resumed_run_repeats_no_search_and_no_model_call(ask, open_station, monkeypatch):
    searches, search = [], View.search
    monkeypatch.setattr(
        View, "search", lambda view, query, **more: searches.append(query) or search(view, query, **more)
    )
    chain = "Who founded Dunmore Marine? Where was #1 born?"

    def read(prompt):
        return reads(*["Carrowmore" if "born?" in prompt.user else "Orla Keane"] * 2)(prompt)

    whole, _ = ask(CHAIN, model=ScriptedModel(chain=chain, read=read))
    in_one_go = len(searches)
    searches.clear()
    steering = Steering()
    with pytest.raises(Cancelled, match="workstation resume"):
        ask(
            CHAIN,
            model=ScriptedModel(chain=chain, read=read),
            steering=steering,
            on_event=once(CycleEnded, lambda event: steering.abandon()),
        )
    assert 0 < len(searches) < in_one_go
    model = ScriptedModel(read=read)
    station = open_station(model)
    with pytest.raises(WorkstationError, match="did not finish"):
        station.runs.load("last")
    *_, finished = station.resume("last")
    assert len(searches) == in_one_go
    assert model.tasks == ["enough", "read"]
    assert (finished.run.answer, finished.run.usage.queries) == (whole.answer, whole.usage.queries)
    assert sum(isinstance(event, Started) for event in station.runs.trace("last")) == 1


def test_a_stored_run_keeps_its_quotations_and_says_that_the_file_changed(ask, open_station, ferry, tmp_path):
    folder = shutil.copytree(ferry, tmp_path / "files")
    run, events = ask(CHAIN, within=folder)
    (folder / "people" / "keane.md").write_text("# Orla Keane\n\nNothing is known.\n")
    (folder / "suppliers" / "dunmore.md").unlink()
    runs = open_station().runs
    assert runs.load(run.id) == run
    assert runs.trace(run.id) == events[: len(runs.trace(run.id))]
    assert list(runs.changed_sources(run).values()) == [
        "has changed since this run",
        "has been moved or deleted since this run",
    ]
    assert runs.quoting([str(folder)]) == [run.id] and [one.id for one in runs.find("carrowmore")] == [run.id]
    runs.delete(run.id)
    assert runs.find() == [] and b"Carrowmore" not in b"".join(
        path.read_bytes() for path in open_station().home.glob("runs.*")
    )


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        ("Who founded Dunmore Marine?", "Where was she born?", "Carrowmore"),
        ("What was revenue in 2022?", "And in 2023?", "£5.0 million"),
        ("Who founded Dunmore Marine?", "What about Achill Yards?", "Tomas Rudd"),
    ],
)
def test_a_follow_up_knows_the_earlier_question(ask, first, second, answer):
    earlier, _ = ask(first)
    run, _ = ask(second, after=earlier.id, within=None)
    assert run.answer == answer
    assert run.topics[0].private
