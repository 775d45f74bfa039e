"""Each kind of report, without a language model."""

import re

import pytest

from tests.research.hall import CHAPTERS, FILES
from workstation.api import WorkstationError
from workstation.api.types import Outlined, Searched, SectionWritten
from workstation.research.survey.points import leans_back

DAMP = "What are some ways to reduce damp?"
CLOSING = {"Answer", "Confidence", "What is outdated"}


def section(run, title):
    return next(one for one in run.sections if one.title == title)


def texts(run, title):
    return " ".join(line.text for line in section(run, title).lines)


def cited(run):
    return {one.document.name for one in run.sources if one.cited}


def quotations(run):
    return [line.text for one in run.sections for line in one.lines if line.quoted]


def table(run):
    found = next(one for one in run.sections if one.style == "table")
    return found.columns[1:], {row[0].label: [line.text for line in row] for row in found.rows}


def test_a_question_that_many_sources_bear_on_gets_a_synthesis_that_makes_each_point_once(ask, hall):
    run, _ = ask(DAMP, within=hall)
    assert run.topics[0].operation == "survey"
    assert {"walls.md", "air.md", "drains.md", "heat.md"} <= cited(run) and "2024-05-13.md" not in cited(run)
    assert len(quotations(run)) == len(set(quotations(run))) >= 6
    assert f"draws on {len(cited(run))} of {len(FILES)} documents" in run.report
    material = " ".join(FILES.values()).lower()
    headings = [part for one in run.sections if one.title not in CLOSING for part in one.title.split("; ")]
    assert headings and all(one.lower() in material for one in headings)


def test_a_sentence_comes_with_the_one_that_it_leans_on(ask, hall):
    run, _ = ask("Give an overview of cement render and damp.", within=hall)
    assert "Cement render traps moisture inside the wall. It should therefore be stripped" in run.report


@pytest.mark.parametrize(
    ("text", "leans"),
    [
        ("Nevertheless, this render cracks.", True),
        ("Due to their weight, slates slip.", True),
        ("Nevertheless, render cracks.", False),
        ("In this report we cost the roof.", False),
    ],
)
def test_a_sentence_may_point_back_after_its_first_word(text, leans):
    assert leans_back(text) is leans


def test_a_sources_own_citation_does_not_look_like_ours(ask, hall):
    run, _ = ask(DAMP, within=hall)
    assert "escape ⟦5⟧" in run.report and r"\[5\]" not in run.report
    assert any("escape [5]" in one.quote for claim in run.claims for one in claim.evidence)


def test_the_outline_comes_first_and_the_sections_add_up_to_the_report(ask, hall):
    run, events = ask(DAMP, within=hall)
    first, *written = [one for one in events if isinstance(one, Outlined | SectionWritten)]
    assert list(first.headings) == [one.title for one in run.sections[: len(first.headings)]]
    assert "".join(one.markdown for one in written).strip() == run.report.strip()


def test_the_length_can_be_set_by_an_option_or_in_the_question(ask, hall):
    def size(question, **options):
        return len(" ".join(quotations(ask(question, within=hall, **options)[0])).split())

    asked = "Give an overview of ways to reduce damp"
    assert 30 <= size(asked, words=40) <= 50 < 100 < size(asked)
    assert 30 <= size(f"{asked} in 40 words") <= 50
    with pytest.raises(WorkstationError, match="from 20 to 5,000 words, not 3"):
        size(asked, words=3)


def test_a_named_file_is_summarised_from_that_file_alone(ask, hall):
    run, _ = ask("Summarise memo-19.txt", within=hall)
    assert cited(run) == {"memo-19.txt"} and "moths" in run.report and "£900" in run.report


def test_a_summary_takes_every_part_of_the_document_in_its_order(ask, hall):
    run, _ = ask("Summarise the caretaker's manual", within=hall)
    assert cited(run) == {"manual.md"}
    assert [one.title for one in run.sections if one.title not in CLOSING] == list(CHAPTERS)


def test_a_meeting_is_summarised_as_decisions_actions_and_open_points(ask, hall):
    run, _ = ask("What happened at the 13 May meeting?", within=hall)
    assert cited(run) == {"2024-05-13.md"} and "Present:" not in run.report
    assert "£2 a day" in texts(run, "Decisions") and "cooker" in texts(run, "Open points")
    assert "Una Pike" in texts(run, "Who is to do what") and "£3,100" in texts(run, "Also discussed")


def test_a_meeting_that_was_not_held_is_not_made_up_from_others(ask, hall):
    run, _ = ask("What happened at the 14 June meeting?", within=hall)
    assert (run.status, run.claims) == ("not_found", ())


def test_a_history_tells_proposal_decision_and_reversal_apart_and_ends_with_where_it_stands(ask, hall):
    run, _ = ask("What happened with the car park over the year?", within=hall)
    timeline = [(line.label, line.note.partition(";")[0]) for line in section(run, "Timeline").lines]
    assert timeline == [("5 February 2024", "proposal"), ("13 May 2024", "decision"), ("2 September 2024", "reversal")]
    assert run.sections[-2].title == "Where the matter stands" and "cancelled" in texts(run, run.sections[-2].title)
    assert "cancelled" in run.answer


@pytest.mark.parametrize(
    "question",
    [
        "Compare Askew Roofing, Birkett Slate and Crane Builders.",
        "Compare askew.md, birkett.md and crane.md",
        "Compare the three quotes.",
        "Compare Askew, Birkett and Crane on price, guarantee and waste.",
    ],
)
def test_a_comparison_has_every_option_and_shows_what_is_not_stated(ask, hall, question):
    run, _ = ask(question, within=hall)
    options, rows = table(run)
    assert [one[:5].lower() for one in options] == ["askew", "birke", "crane"]
    assert [re.search(r"£[\d,]+", one)[0] for one in rows["Price"]] == ["£41,000", "£36,500", "£52,000"]
    assert "five years" in rows["Guarantee"][1] and rows["Guarantee"][2] == "Not stated"
    assert "Price (£41,000 against £36,500 against £52,000)" in run.answer
    assert re.search(r"differ on: [^.]*Price", run.answer) and re.search(r"agree on: [^.]*Waste", run.answer)


def test_the_least_of_three_is_taken_from_all_three(ask, tmp_path):
    for name, year in (("Askew Mill", 1790), ("Birkett Mill", 1840), ("Crane Mill", 1815)):
        (tmp_path / f"{year}.md").write_text(f"# {name}\n\n{name} was built in {year}.")
    run, _ = ask("Which was built first, Askew Mill, Birkett Mill or Crane Mill?", within=tmp_path)
    assert run.answer == "Askew Mill" and len(cited(run)) == 3


@pytest.mark.parametrize(
    "question", ["What changed between hire-v2.md and hire-v1.md?", "What changed in the new hire rules?"]
)
def test_two_versions_are_compared_by_what_changed(ask, hall, question):
    run, _ = ask(question, within=hall)
    found = section(run, "What changed")
    pairs = [tuple(line.text for line in row) for row in found.rows]
    assert found.columns[1:] == ("hire-v1.md", "hire-v2.md")
    assert ("The main room costs £12 an hour.", "The main room costs £15 an hour.") in pairs
    assert ("Dogs may be brought into the lobby.", "Not there") in pairs
    assert ("Not there", "Candles and smoke machines are forbidden everywhere.") in pairs
    assert "Music" not in run.report


def test_an_overview_puts_every_document_under_a_theme(ask, hall):
    run, _ = ask("What is in this folder?", within=hall)
    themes = [
        " ".join(f"{line.label} {line.text}" for line in one.lines)
        for one in run.sections[1:]
        if one.title not in CLOSING
    ]
    assert all(sum(name.rpartition("/")[2] in theme for theme in themes) == 1 for name in FILES)
    assert any("askew.md" in theme and "crane.md" in theme and "air.md" not in theme for theme in themes)
    assert f"draws on {len(FILES)} of {len(FILES)} documents" in run.answer and run.metrics.comprehensiveness == 1


def test_an_overview_that_cannot_read_all_says_so(ask, hall, monkeypatch):
    monkeypatch.setattr("workstation.research.survey.overview.MOST_DOCUMENTS", 2)
    run, _ = ask("Give an overview of the damp folder", within=hall)
    assert "draws on 2 of 4 documents" in run.answer and run.metrics.comprehensiveness == 0.5


def test_a_follow_up_gets_it_shorter_without_a_search(ask, hall):
    long, _ = ask(DAMP, within=hall)
    short, events = ask("That's too long, can you shorten it?", within=None, after=long.id)
    assert short.question == DAMP and not any(isinstance(one, Searched) for one in events)
    assert 0 < len(quotations(short)) <= 0.6 * len(quotations(long)) and cited(short) <= cited(long)


def test_a_follow_up_gets_more_on_one_section_and_nothing_twice(ask, hall):
    first, _ = ask("Summarise the caretaker's manual", within=hall)
    more, _ = ask("More on fire safety", within=None, after=first.id)
    assert "extinguisher" in quotations(more)[0] and cited(more) == {"manual.md"}
    assert not set(quotations(more)) & set(quotations(first))


def test_a_new_question_after_a_report_is_a_new_question(ask, hall):
    first, _ = ask(DAMP, within=hall)
    assert "£900" in ask("How much would a new stage curtain cost?", within=None, after=first.id)[0].answer


def test_two_sources_are_enough_for_a_synthesis_where_no_short_list_answers(ask, tmp_path):
    for name in ("walls.md", "air.md"):
        (tmp_path / name).write_text(FILES[f"damp/{name}"])
    run, _ = ask(DAMP, within=tmp_path)
    assert (run.topics[0].operation, cited(run)) == ("survey", {"walls.md", "air.md"})


def test_a_list_on_which_the_sources_are_silent_has_no_items_and_is_not_made_a_synthesis(ask, hall):
    run, _ = ask("What are some ways to keep pigeons off the bell tower?", within=hall)
    assert (run.status, run.topics[0].operation) == ("not_found", "collect")


def test_two_works_on_one_subject_are_no_conflict(ask, tmp_path):
    (folder := tmp_path / "works").mkdir()
    works = {
        "a.txt": "We built a timber footbridge over the river, giving walkers a cheap and quickly assembled crossing.",
        "b.txt": "We built a steel footbridge over the canal, offering cyclists a durable and wide crossing.",
    }
    for name, text in works.items():
        (folder / name).write_text(text)
    run, _ = ask("Give an overview of the footbridges that have been built.", within=folder)
    assert len(run.claims) == 2 and not run.conflicts


TALK = {
    "boiler flue": (
        "is cracked at the top",
        "leaks fumes into the cellar",
        "needs a steel liner",
        "fails its test",
    ),
    "raffle tickets": (
        "sold out within a week",
        "are on pink card",
        "cost a pound each",
        "paid for new chairs",
    ),
    "piano stool": (
        "has lost a wheel",
        "wants fresh green velvet",
        "wobbles on the stage",
        "came from a chapel",
    ),
}


@pytest.fixture
def talk(tmp_path):
    turns = [
        f"{who}: Well um the {subject} {remark}, as {witness} told the U.K. office {day}."
        for subject, remarks in TALK.items()
        for witness, day in (("our caretaker", "yesterday"), ("a hirer", "today"), ("the vicar", "recently"))
        for who, remark in zip(("Ida", "Tom") * 2, remarks, strict=True)
    ]
    (tmp_path / "talk.txt").write_text("\n".join(turns))
    return tmp_path


def test_a_transcript_is_summarised_under_what_each_stretch_is_about(ask, talk):
    run, _ = ask("Summarise talk.txt in 240 words.", within=talk)
    parts = [one for one in run.sections if one.title not in CLOSING]
    assert [one.title.lower().split("; ")[0] for one in parts] == list(TALK)
    assert all(subject in line.text for subject, one in zip(TALK, parts, strict=True) for line in one.lines)
    assert "boiler flue, raffle tickets and piano stool" in run.answer


def test_a_reason_is_gathered_from_the_turns_of_a_talk(ask, talk):
    run, _ = ask("Why must the boiler flue be repaired?", within=talk)
    assert run.topics[0].operation == "survey" and sum("boiler flue" in one for one in quotations(run)) > 1


@pytest.mark.parametrize(("name", "status"), [("UK", "answered"), ("NZ", "not_found")])
def test_an_abbreviation_is_known_with_stops_in_it(ask, talk, name, status):
    assert ask(f"What was said to the {name} about the piano stool?", within=talk)[0].status == status


def test_two_broad_questions_in_one_do_not_repeat_each_other(ask, hall):
    run, _ = ask("What are some ways to reduce damp? How can damp in the walls be prevented?", within=hall, words=120)
    assert [one.operation for one in run.topics if one.author == "user"][1:] == ["survey", "survey"]
    assert len(quotations(run)) == len(set(quotations(run))) > 3
    assert sum(len(one.split()) for one in quotations(run)) < 150


def test_a_quotation_in_a_synthesis_is_credited_to_its_source_once(ask, hall):
    run, _ = ask(DAMP, within=hall)
    for part in (one for one in run.sections if one.lines[0].quoted):
        titles = [line.evidence[0].passage.document.meta.title for line in part.lines]
        wanted = [f"{title}:" for title in dict.fromkeys(titles) if title != part.title]
        assert [line.label for line in part.lines if line.label] == wanted
    assert run.sections[0].lines[0].label


def test_a_sentence_that_needs_its_figure_does_not_open_a_report(ask, tmp_path):
    for name, text in FILES.items():
        if name.startswith("damp/"):
            (tmp_path / name[5:]).write_text(f"{text} Figure 2 shows some ways to reduce damp in {name[5:-3]} trials.")
    assert "Figure 2" not in texts(ask(DAMP, within=tmp_path)[0], "Answer")
