"""Questions as people ask them, of an invented handbook and invented minutes, with no language model."""

import zipfile
from pathlib import Path

import pytest

FILES = {
    "leave.md": "# Time off\n\n## Bereavement\n\nIf a close relative dies, you may take five days of paid leave.\n\n"
    "## Holidays\n\nEveryone has 26 days of holiday a year. Holidays must be booked two weeks ahead.\n",
    "training.md": "# Training budget\n\nEach employee has £900 a year for courses and books. The budget does not roll "
    "over to the next year. Courses of over £500 need your manager's approval.\n",
    "expenses.md": "# Expenses\n\nTo be paid back for an expense, do this:\n\n1. Photograph the receipt.\n"
    "2. Fill in the claim form.\n3. Send both to the purser.\n",
    "minutes/2024-03-05.md": "# Crew council 2024-03-05\n\n## Agenda\n\n- Travel fund questions #249\n\n"
    "Una: We need a written rule for the travel fund.\n\n- Election of a steward\n\n"
    "Piet: The vote is counted. Niamh Garvey was elected steward.\n",
    "minutes/2024-04-02.md": "# Crew council 2024-04-02\n\n## Agenda\n\n- Travel fund questions #249\n\n"
    "Una: Nothing new on the travel fund.\n\n- Election of a steward\n\n"
    "Piet: After the second vote, Callum Breck was elected steward.\n",
    "minutes/2024-05-07.md": "# Crew council 2024-05-07\n\n## Agenda\n\n- Summer party\n\n"
    "Una: The summer party will be held on the north pier.\n",
    "bids/bid-1.txt": "Offer from Moy Kitchens\n\nEach meal costs £2.80.\n",
    "bids/bid-2.txt": "Offer from Ardle Catering\n\nEach meal costs £3.15.\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handbook")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def asked(ask, folder):
    return lambda question: ask(question, within=folder)[0]


def cited(run):
    return {Path(source.document.path).name for source in run.sources if source.cited}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("my grandma just passed away, how long can I be off and still get paid?", "five days"),
        ("trainig budget per year", "£900"),
        ("How much does each meal cost according to bid-2?", "£3.15"),
        ("What does a meal cost in bid-1.txt?", "£2.80"),
        ("Who was elected steward in April?", "Callum Breck"),
        ("Who was elected steward at the 5 March meeting?", "Niamh Garvey"),
    ],
)
def test_the_answer_is_about_the_thing_asked(asked, question, answer):
    run = asked(question)
    assert answer in run.answer and not run.conflicts and len(run.topics) == 1


@pytest.mark.parametrize(
    "question",
    [
        "How many dollars were in the travel fund?",
        "Who was elected steward at the 7 May meeting?",
        "Who was elected steward at the 9 June meeting?",
        "What does a meal cost in bid-3.txt?",
    ],
)
def test_what_is_said_only_of_something_else_is_not_found(asked, question):
    run = asked(question)
    assert (run.status, run.answer) == ("not_found", None)


def test_with_no_sure_answer_the_nearest_passages_are_marked_as_that(asked):
    result = asked("How many dollars were in the travel fund?").to_json()
    assert "travel fund" in result["closest"][0]["quote"].lower()
    assert result["closest"][0]["source"] in {source["n"] for source in result["sources"]}
    assert "The nearest passages, which may not answer it" in result["report"] and not result["claims"]


@pytest.mark.parametrize(
    ("question", "answer", "quoted"),
    [
        ("Can I spend my training budget next year?", "No", "does not roll over"),
        ("Can I buy books with the training budget?", "Yes", "manager's approval"),
    ],
)
def test_a_closed_question_gets_yes_or_no_and_then_its_conditions(asked, question, answer, quoted):
    run = asked(question)
    assert run.answer == answer and run.report.startswith(f"## Answer\n\n**{answer}**") and quoted in run.report


def test_a_procedure_keeps_its_steps_in_order(asked):
    report = asked("how do i get paid back for an expense").report
    assert 0 < report.find("Photograph") < report.find("Fill in") < report.find("Send both")


def test_two_questions_in_one_are_both_answered(asked):
    run = asked("how many days of holiday do we get and how far ahead must they be booked")
    assert run.status == "answered" and "26" in run.answer and "two weeks" in run.answer


def test_a_quotation_from_minutes_has_its_speaker_date_and_item(asked):
    assert "Piet, 5 March 2024, under “Election of a steward”" in asked("Who was elected steward in March?").report


def test_a_meeting_is_summarised_from_its_own_minutes(asked):
    run = asked("recap of the April 2 meeting please")
    assert cited(run) == {"2024-04-02.md"} and "Callum Breck" in run.report


def test_an_installation_without_the_generator_answers_and_says_what_setup_adds(asked, encoders, home, monkeypatch):
    from workstation.core.errors import ModelMissing

    installed = encoders.installed

    def lacking(role):
        if role == "generator":
            raise ModelMissing("It is not installed.")
        return installed(role)

    monkeypatch.setattr(encoders, "installed", lacking)
    run = asked("How many days of holiday does everyone have?")
    assert "26" in run.answer and any("workstation setup" in notice for notice in run.notices)


def test_an_answer_from_a_file_that_was_read_in_part_shows_its_warning(ask, tmp_path):
    with zipfile.ZipFile(tmp_path / "papers.zip", "w") as archive:
        archive.writestr("petrel.md", "# The Petrel\n\nThe Petrel carries 420 passengers.")
        archive.writestr("plans.pdf", b"%PDF-1.7 cut off")
    run, _ = ask("How many passengers does the Petrel carry?", within=tmp_path)
    (section,) = [one for one in run.sections if one.title == "What could not be read"]
    assert "420" in run.answer and "plans.pdf" in section.lines[0].text


def test_a_box_that_is_not_ticked_is_no_answer(ask, tmp_path):
    (tmp_path / "form.html").write_text("<h1>Boiler inspection</h1><p>Result: ☐ Passed ☒ Failed</p>", "utf-8")
    run, _ = ask("What was the result of the inspection?", within=tmp_path)
    assert "Failed" in run.answer and "Passed" not in run.answer


def test_a_file_is_summarised_by_its_name(ask, tmp_path):
    (tmp_path / "memo-1.txt").write_text("The north pier will be closed for repairs in March.")
    (tmp_path / "memo-2.txt").write_text("The cafe will open on Sundays from June, with two new assistants.")
    run, _ = ask("Summarise memo-2.txt", within=tmp_path)
    assert "cafe" in run.answer and "north pier" not in run.report


ABOUT_TWL = "".join(
    f"Part {n} of the TWL was drawn up by the harbour office, for the sake of all.\n\n" for n in range(90)
)


def test_a_name_that_only_one_long_file_has_chooses_that_file_and_no_sentence_in_it(ask, tmp_path):
    (tmp_path / "TWL-2.txt").write_text(f"{ABOUT_TWL}Fees.\n\nYou may charge any price for each copy of the charts.\n")
    (tmp_path / "other.txt").write_text("Copies of the charts must be given away free of charge.\n")
    run, _ = ask("Can I charge money for copies of TWL charts?", within=tmp_path)
    assert run.claims[0].evidence[0].quote == "You may charge any price for each copy of the charts."
    assert "other.txt" not in run.report and "“Fees.”" not in run.report


def test_what_replaces_the_one_file_that_has_a_name_is_read_too(ask, tmp_path):
    (tmp_path / "TWL.md").write_text(f"# TWL\n\nSuperseded by terms.md.\n\n{ABOUT_TWL}A copy of the charts costs £4.\n")
    (tmp_path / "terms.md").write_text("# Terms\n\nA copy of the charts costs £9.\n")
    run, _ = ask("What does a copy of the TWL charts cost?", within=tmp_path)
    assert "£9" in run.report
