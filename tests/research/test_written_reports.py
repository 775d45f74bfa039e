"""A language model words a report, and each of its sentences is checked."""

import re

import pytest

from tests.scripted import ScriptedModel, task_of
from workstation.api.types import Outlined
from workstation.runs.result import citations

DAMP = "Give an overview of ways to reduce damp."
TRUE, FALSE = "A gravel trench around the building reduces damp.", "A gravel trench costs £4,000 and reduces damp."


def given(prompt):
    return re.findall(r"(?m)^\[(\d+)\] (.*)", prompt.user)


def writes(about_the_trench):
    """Begins each sentence in other words, and has its own for the one on the trench."""

    def reply(prompt):
        said = (
            about_the_trench if "gravel" in text else f"In short, {text[0].lower()}{text[1:]}"
            for _, text in given(prompt)
        )
        return " ".join(sorted(said, key=lambda one: "gravel" not in one))

    return reply


def lines(run):
    return [line for section in run.sections for line in section.lines]


def test_sections_are_paragraphs_whose_sentences_cite_what_bears_them_out(ask, hall):
    run, _ = ask(DAMP, within=hall, model=(model := ScriptedModel(write=writes(TRUE), rule="Yes")))
    (line,) = (one for one in lines(run) if one.text == TRUE)
    assert not line.quoted and line.evidence[0].passage.document.name == "drains.md"
    assert run.sections[0].style == run.sections[1].style == "prose" and "mend" not in model.tasks
    assert {"walls.md", "air.md", "drains.md", "heat.md"} <= {one.document.name for one in run.sources if one.cited}


def test_a_sentence_that_fails_is_mended(ask, hall):
    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=writes(FALSE), mend=TRUE, rule="Yes"))
    assert TRUE in run.report and "4,000" not in run.report


def test_a_sentence_that_fails_twice_gives_way_to_its_quotation(ask, hall):
    run, _ = ask(DAMP, within=hall, model=(model := ScriptedModel(write=writes(FALSE), mend=FALSE, rule="Yes")))
    assert "4,000" not in run.report and model.tasks.count("mend") == 1
    assert [one.quoted for one in lines(run) if "gravel" in one.text] == [True]


def test_a_sentence_that_is_padded_with_a_comment_gives_way_to_its_quotation(ask, hall):
    padded = "A gravel trench around the building reduces damp, making it a promising and valuable remedy overall."
    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=writes(padded), mend=padded, rule="Yes"))
    assert "promising" not in run.report and [one.quoted for one in lines(run) if "gravel" in one.text] == [True]


def test_a_sentence_with_a_quarter_of_its_words_new_gives_way_to_its_quotation(ask, hall):
    loose = "A gravel trench around the building lessens damp by guiding rainwater away."
    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=writes(loose), mend=loose, rule="Yes"))
    assert [one.quoted for one in lines(run) if "gravel" in one.text] == [True]


def test_no_title_breaks_into_a_paragraph(ask, hall):
    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=writes(TRUE), rule="Yes"))
    quoted = [line for one in run.sections if one.style == "prose" for line in one.lines if line.quoted]
    assert quoted and not any(one.label for one in quoted)


def test_nothing_stands_under_the_title_of_another_source(ask, hall):
    def reply(prompt):
        first, *rest = (text for _, text in given(prompt))
        return " ".join([f"The {first[0].lower()}{first[1:]}", *(f"So {one[0].lower()}{one[1:]}" for one in rest)])

    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=reply, rule="Yes"))
    under = []
    for section in run.sections:
        title = ""
        for line in (one for one in section.lines if one.evidence):
            title = line.label or title
            under += [(title, f"{line.evidence[0].passage.document.meta.title}:")] * bool(title)
    assert len(set(under)) > 1 and all(shown == own for shown, own in under)


def test_a_number_between_commas_leaves_one_comma(ask, hall):
    mended = "A gravel trench, [1], around the building reduces damp."
    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=writes(FALSE), mend=mended, rule="Yes"))
    assert "A gravel trench, around the building reduces damp." in run.report


def test_a_slow_model_writes_what_there_is_time_for_and_the_rest_is_quoted(ask, hall):
    quoted, _ = ask(DAMP, within=hall)
    model = ScriptedModel(write=writes(TRUE), rule="Yes", seconds_a_call=550)
    run, _ = ask(DAMP, within=hall, model=model, seconds=1000)
    assert [one.title for one in run.sections] == [one.title for one in quoted.sections]
    assert {all(line.quoted for line in one.lines) for one in run.sections[:-1]} == {True, False}
    assert all(one.lines for one in run.sections)
    assert any("too little time" in one for one in run.notices)


@pytest.mark.parametrize(
    "said",
    [
        "A gravel trench around the building reduces damp, as shown in [1].",
        "According to [1], [2], a gravel trench around the building reduces damp.",
    ],
)
def test_a_clause_that_only_points_at_a_number_goes_with_it(ask, hall, said):
    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=writes(said), rule="Yes"))
    assert [one.text for one in lines(run) if "gravel" in one.text] == [TRUE]


def test_the_model_heads_a_section_and_the_outline_shows_that_heading(ask, hall):
    model = ScriptedModel(write=writes(TRUE), rule="Yes", head=lambda prompt: " ".join(given(prompt)[0][1].split()[:4]))
    run, events = ask(DAMP, within=hall, model=model)
    (outline,) = (one.headings for one in events if isinstance(one, Outlined))
    wanted = [" ".join(given(one)[0][1].split()[:4]) for one in model.prompts if task_of(one) == "head"]
    assert wanted and list(outline[1:]) == wanted == [one.title for one in run.sections[1 : len(outline)]]


@pytest.mark.parametrize("said", ["Quantum banking regulations", "Damp reduced by 93%", "Damp and " * 5 + "damp"])
def test_a_heading_that_is_not_drawn_from_its_section_is_not_used(ask, hall, said):
    quoted, _ = ask(DAMP, within=hall)
    run, _ = ask(DAMP, within=hall, model=(model := ScriptedModel(write=writes(TRUE), rule="Yes", head=said)))
    assert "head" in model.tasks and [one.title for one in run.sections] == [one.title for one in quoted.sections]


def test_the_opening_is_written_with_the_sections_in_view(ask, hall):
    ask(DAMP, within=hall, model=(model := ScriptedModel(write=writes(TRUE), rule="Yes")))
    opening, *sections = ({text for _, text in given(one)} for one in model.prompts if task_of(one) == "write")
    assert sections and all(one < opening for one in sections)


def test_a_slow_model_spends_its_time_on_paragraphs_and_not_on_headings(ask, hall):
    model = ScriptedModel(write=writes(TRUE), rule="Yes", seconds_a_call=200)
    ask(DAMP, within=hall, model=model, seconds=1000)
    assert "write" in model.tasks and "head" not in model.tasks


def test_a_sentence_s_citations_are_in_rising_order(ask, hall):
    run, _ = ask(DAMP, within=hall)
    cited = [one.evidence[0] for one in lines(run) if one.evidence]
    numbers = citations(run.sources, tuple(reversed(cited)))
    assert len(numbers) > 1 and numbers == sorted(numbers)


@pytest.mark.parametrize("word", ["This", "The"])
def test_a_sentence_that_points_back_at_another_source_gives_way_to_its_quotation(ask, hall, word):
    leaning = f"{word} gravel trench around the building reduces damp."

    def reply(prompt):
        other = next(text for _, text in given(prompt) if "gravel" not in text)
        return f"In short, {other[0].lower()}{other[1:]} {leaning}"

    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=reply, mend=leaning, rule="Yes"))
    assert any(one.text.startswith("In short") for one in lines(run))
    assert {one.quoted for one in lines(run) if "gravel" in one.text} == {True}


@pytest.mark.parametrize("said", [FALSE, f"{FALSE} {TRUE}"])
def test_what_is_quoted_in_the_place_of_a_sentence_is_not_said_again(ask, hall, said):
    run, _ = ask(DAMP, within=hall, model=ScriptedModel(write=writes(said), mend=FALSE, rule="Yes"))
    assert [one.quoted for one in lines(run) if "gravel" in one.text] == [True]
