"""A language model drafts a short synthesis in one go, and only what can be traced and checked is kept."""

import pytest

from tests.research.test_written_reports import DAMP, FALSE, TRUE, lines, writes
from tests.scripted import ScriptedModel
from workstation.api.types import Outlined

LIME = "Lime plaster reduces damp in stone walls, since it lets moisture escape."
WINDOWS = "After each event, opening the windows reduces damp from condensation."
FAN = "In the kitchen, an extractor fan removes steam before it reaches the cold walls."
HEAT = "Steady low heating reduces damp better than short bursts do."


def draft(opening=LIME, air=f"{WINDOWS} {FAN}", drains=TRUE, more=""):
    return f"## Reducing damp\n\n{opening}\n\n## Windows and fans\n\n{air}\n\n## A gravel trench\n\n{drains}\n\n{more}"


@pytest.fixture
def report(ask, hall):
    def run(text, *, seconds_a_call=0.0, **replies):
        replies = {"compose": text, "rule": "Yes", "helps": "Yes", "mend": "", "write": writes(TRUE)} | replies
        model = ScriptedModel(seconds_a_call=seconds_a_call, **replies)
        return *ask(DAMP, within=hall, model=model, seconds=1000), model

    return run


def outline(run):
    return {one.title: [line.text for line in one.lines] for one in run.sections if one.title != "Confidence"}


def cited(run):
    return {one.document.name for one in run.sources if one.cited}


def test_the_draft_gives_the_outline_and_each_sentence_cites_its_origin(report):
    run, events, model = report(draft(), helps="No")
    assert outline(run) == {"Answer": [LIME], "Windows and fans": [WINDOWS, FAN], "A gravel trench": [TRUE]}
    assert [one.headings for one in events if isinstance(one, Outlined)] == [tuple(outline(run))]
    origins = {one.text: one.evidence[0].quote for one in lines(run) if one.evidence}
    assert origins[TRUE] == "A gravel trench around the building reduces damp by leading rainwater away."
    assert run.answer == LIME and "write" not in model.tasks
    assert cited(run) == {one.evidence[0].passage.document.name for one in run.claims}
    assert "draws on 3 of" in run.report


def test_a_source_that_the_draft_passed_over_is_quoted_if_it_helps(report):
    run, *_ = report(draft())
    (line,) = next(one for one in run.sections if one.title == "Other sources").lines
    assert line.quoted and line.label == "Heating and damp:"


def test_a_section_that_no_source_has_is_left_out(report):
    run, *_ = report(draft(more="## Chemical injection\n\nInjecting silicone cream forms a lasting barrier."))
    assert "inject" not in run.report.lower() and "A gravel trench" in outline(run)


@pytest.mark.parametrize(("mended", "is_quoted"), [(TRUE, False), (FALSE, True)])
def test_a_false_sentence_is_mended_or_quoted(report, mended, is_quoted):
    run, *_ = report(draft(drains=FALSE.replace("trench", "trench around the building")), mend=mended)
    assert "4,000" not in run.report and [one.quoted for one in lines(run) if "gravel" in one.text] == [is_quoted]


@pytest.mark.parametrize("start", ["The best remedies include", "It is cured by reducing damp, through"])
def test_a_list_in_the_answer_keeps_the_items_that_a_source_names(report, start):
    listing = f"{start} lime plaster, silicone cream, an extractor fan, and a gravel trench."
    run, *_ = report(draft(opening=listing))
    (line,) = run.sections[0].lines
    assert line.text == "In brief, the sources name: lime plaster; an extractor fan; a gravel trench."
    assert [one.passage.document.name for one in line.evidence] == ["walls.md", "air.md", "drains.md"]


def test_a_sentence_that_points_back_is_not_traced_to_another_source(report):
    run, *_ = report(draft(air=f"{WINDOWS} This dehumidifier dries a damp room within a week."), helps="No")
    assert outline(run)["Windows and fans"] == [WINDOWS] and "dehumidifier" not in run.report


def test_a_point_is_made_once_and_a_sentence_that_was_cut_off_not_at_all(report):
    run, *_ = report(draft(more=f"## Lime plaster\n\n{LIME} {HEAT.removesuffix(' do.')}"), helps="No")
    assert list(outline(run)) == ["Answer", "Windows and fans", "A gravel trench"]


@pytest.mark.parametrize("layout", ["**{}**\n- {}", "### {}:\n1. **Digging**: {}", "## {}\n{} [3]"])
def test_the_draft_s_own_markup_does_not_reach_the_report(report, layout):
    run, *_ = report(f"{LIME} {WINDOWS}\n\n{layout.format('A gravel trench', TRUE)}", helps="No")
    assert outline(run) == {"Answer": [LIME, WINDOWS], "A gravel trench": [TRUE]}


def test_a_heading_that_its_section_does_not_bear_out_is_replaced(report):
    run, *_ = report(draft().replace("## A gravel trench", "## Quantum banking regulations"))
    assert "Quantum" not in run.report and [TRUE] in outline(run).values()


def test_a_draft_that_is_mostly_invented_gives_way_to_one_section_at_a_time(report):
    run, _, model = report(f"{LIME}\n\n## Injection\n\nInjecting silicone cream forms a lasting barrier.")
    assert {"compose", "write"} <= set(model.tasks) and len(cited(run)) >= 4


def test_a_slow_model_is_not_asked_for_a_draft(report):
    *_, model = report(draft(), seconds_a_call=560)
    assert "compose" not in model.tasks and "write" in model.tasks
