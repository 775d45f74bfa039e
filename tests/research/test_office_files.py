"""Questions that join prose to tables, on more files of the invented Skerrow Ferries."""

import pytest

from tests.scripted import ScriptedModel, reads

FILES = {
    "scrape.md": "# Scrape at the slipway\n\nWritten 3 June 2024\n\nOn 2 June 2024 a tender, fleet "
    "number 7114, hit the "
    "slipway. Nobody was hurt.\n",
    "storm.md": "# Storm damage\n\nWritten 20 July 2024\n\nThe storm happened on 14 July 2024, and "
    "took the cafe's roof.\n",
    "tenders.csv": "Fleet no,Berth,Owner\n7112,North,Skerrow Ferries\n7114,South,Ardle "
    "Leasing\n7120,North,Moy Capital\n",
    "faults.csv": "month,Petrel faults,Fulmar faults\n2024-01,4,9\n2024-02,3,7\n2024-03,5,8\n2025-01,6,1\n",
    "diesel-litres.csv": "Depot,2023,2024\nPortlairg,21000,20500\nInverbeg,9000,8200\n",
    "grants.csv": "Funder,Year,Amount (£)\nIsles Trust,2024,120000\nPier Fund,2024,8000\nIsles Trust,2023,500\n",
    "capital.csv": "Scheme,Sponsor,Budget\nCormorant,U. Tolan,4000\nSamphire,P. Osk,9000\n",
    "piers.md": "# Our piers: Portlairg and Inverbeg\n\n## Portlairg\n\nThe pier has a crane and a "
    "heated waiting room for "
    "passengers.\n\n## Inverbeg\n\nOur smallest pier dries out at low water on most days.\n",
}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who owns the tender that hit the slipway?", "Ardle Leasing"),
        ("How many faults did the Fulmar have over the whole of 2024?", "24"),
        ("How many litres of diesel did the two depots use between them in 2024?", "28,700"),
        ("What is the total amount of the grants in 2024?", "£128,000"),
        ("How many days after the scrape at the slipway did the storm happen?", "42 days"),
    ],
)
def test_prose_and_tables_answer_together(ask, office, question, answer):
    run, _ = ask(question, within=office)
    assert run.answer.startswith(answer)


def test_a_row_of_an_unrelated_table_is_no_answer(ask, office):
    assert "Inverbeg" not in (ask("List all the projects.", within=office)[0].answer or "")


def test_a_survey_of_one_site_leaves_out_the_section_on_another(ask, office):
    run, _ = ask("Brief me on Portlairg.", within=office)
    assert "crane" in run.report
    assert "smallest pier" not in run.report


def test_a_quoted_row_is_cited_by_its_own_number(ask, office):
    run, _ = ask("Who is the owner of 7120?", within=office)
    assert run.answer == "Moy Capital"
    assert "row 4" in run.to_json()["claims"][0]["evidence"][0]["place"]
    assert "row 4" in run.sources[0].place


def test_a_long_report_gives_the_very_row_that_is_asked_for(ask, tmp_path):
    prose = "\n\n".join(
        f"In week {n} the ferries sailed as the timetable says, whatever the weather." for n in range(800)
    )
    (tmp_path / "Skerrow annual report 2024.md").write_text(
        "# Skerrow annual report 2024\n\n## Highlights\n\n(in millions, except per share amounts)\n\n"
        "| | 2024 | 2023 |\n|---|---|---|\n| Net income | 3.81 | 2.56 |\n\n## Accounts\n\n(in millions)\n\n"
        "| | 2024 | 2023 |\n|---|---|---|\n| Other current assets | 12 | 11 |\n| Total current assets | 340 | 310 |\n"
        f"| Net earnings | 76 | 51 |\n\n## Diary\n\n{prose}\n"
    )
    assert ask("What were Skerrow's total current assets in 2024?", within=tmp_path)[0].answer.startswith("340")
    assert ask("What were Skerrow's net earnings in 2023?", within=tmp_path)[0].answer.startswith("51")


def test_the_model_cannot_give_one_years_cell_for_anothers(ask, office):
    model = ScriptedModel(read=reads("20500", "20500"))
    run, _ = ask("How much diesel did Portlairg use in 2023?", within=office, model=model)
    assert "read" in model.tasks and run.answer.startswith("21000")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What was Brindle's revenue in 2021?", "$9,400 million"),
        ("What is the year end FY2021 net PP&E for Brindle?", "$2,150 million"),
        ("What was Brindle's net income in 2021?", None),
    ],
)
def test_a_row_is_found_by_what_its_label_means_and_not_by_its_words(ask, tmp_path, question, answer):
    rows = {
        "Net sales": "9,400",
        "Unearned revenue": "310",
        "Other income, net": "12",
        "Property, plant and equipment, net": "2,150",
    }
    table = "".join(f"| {label} | {value} | 100 |\n" for label, value in rows.items())
    prose = "".join(f"Depot {n} was repainted in the spring, and its yard was swept each week.\n\n" for n in range(750))
    (tmp_path / "Brindle 2021.md").write_text(
        f"# Brindle annual report 2021\n\n{prose}## Accounts ($ in millions)\n\n| | 2021 | 2020 |\n|-|-|-|\n{table}"
    )
    assert ask(question, within=tmp_path)[0].answer == answer


@pytest.mark.parametrize(
    ("measure", "answer"), [("total revenue", "9,650"), ("revenue", "9,650"), ("net sales", "9,400")]
)
def test_a_synonym_is_another_measure_where_a_table_has_both(ask, tmp_path, measure, answer):
    head = "| | 2021 | 2020 |\n|-|-|-|\n| Net sales | 9,400 | 100 |\n"
    accounts = head.replace("Net sales", "Goods") + "| Membership fees | 250 | 20 |\n| Total revenue | 9,650 | 120 |\n"
    prose = "".join(f"Depot {n} was repainted in the spring, and its yard was swept each week.\n\n" for n in range(750))
    notes = "".join(f"## Revenue, note {n}\n\n{head}| Depots | {n} | {n} |\n\n" for n in range(1, 4))
    (tmp_path / "Brindle 2021.md").write_text(
        f"# Brindle annual report 2021\n\n{prose}## Accounts\n\n{accounts}\n{notes}"
    )
    assert ask(f"What was Brindle's {measure} in 2021?", within=tmp_path)[0].answer == answer


@pytest.mark.parametrize(
    "question", ["What was the mileage rate in May 2023?", "I drove to a client in May 2023. What did I get per mile?"]
)
def test_a_rule_is_read_in_the_version_that_held_at_the_time(ask, tmp_path, question):
    for version, year, pence in ((1, 2023, 40), (2, 2024, 45)):
        (tmp_path / f"travel-v{version}.md").write_text(
            f"# Travel policy\n\nVersion {version}. Effective 1 February {year}.\n\n"
            f"## Driving\n\nIf you drive your own car for work, you may claim {pence}p per mile.\n"
        )
    (tmp_path / "results.md").write_text("# Results\n\nRevenue for May 2023 was £3.0 million.\n")
    assert "40p" in ask(question, within=tmp_path)[0].answer


def test_an_abbreviation_is_known_by_its_plural(ask, tmp_path):
    (tmp_path / "goals.md").write_text("# Goals\n\nWe set our KPIs in March.\n")
    assert ask("When is a KPI set?", within=tmp_path)[0].answer.endswith("March")


def test_an_abbreviation_that_the_files_spell_out_is_no_stranger(ask, tmp_path):
    (tmp_path / "office.md").write_text("# Office life\n\nOffice staff may work from home on two days a week.\n")
    assert "two" in ask("How many days a week may office staff WFH?", within=tmp_path)[0].answer
    assert ask("How many days a week may office staff of KLM work?", within=tmp_path)[0].status == "not_found"
