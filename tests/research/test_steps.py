"""Each kind of plan, with the real encoders and no language model."""

import re
from pathlib import Path

import pytest

from workstation.api.types import CycleEnded, Searched


def cited(run):
    return {Path(source.document.path).name for source in run.sources if source.cited}


def moves(events):
    return [event.query.move for event in events if isinstance(event, Searched)]


def test_a_look_up_is_cited_corroborated_and_brief(ask):
    run, events = ask("How many passengers does the Petrel carry?")
    assert (run.status, cited(run), run.conflicts) == ("answered", {"petrel.md"}, ())
    assert "420" in run.answer
    assert "corroborate" in moves(events) and run.usage.cycles <= 3
    assert run.metrics.coverage == 1 and run.metrics.consensus == 0
    assert "AI assistant" not in run.report


def test_a_chain_is_followed_hop_by_hop(ask):
    run, _ = ask("Where was the founder of the shipyard that built the Petrel born?")
    assert run.answer == "Carrowmore"
    assert cited(run) == {"petrel.md", "dunmore.md", "keane.md"}
    assert "Orla Keane" in run.claims[0].steps[-1]
    assert "How this was worked out" in run.report
    assert {edge["relation"] for edge in run.provenance["edges"]} >= {"supports", "extends"}


def test_what_private_evidence_shaped_is_marked(ask):
    run, events = ask("Where was the founder of Dunmore Marine born?")
    queries = [event.query for event in events if isinstance(event, Searched)]
    shaped = [one for one in (*run.topics, *queries) if "Keane" in one.text]
    assert shaped and all(one.private for one in shaped)
    assert not run.topics[0].private and not queries[0].private


def test_leads_can_be_switched_off(ask):
    run, events = ask("Where was the founder of Dunmore Marine born?", settings="follow_leads = false")
    assert len(run.topics) == 1 and "follow" not in moves(events)


@pytest.mark.parametrize(
    ("question", "answer", "working"),
    [
        ("Which was founded earlier, Dunmore Marine or Achill Yards?", "Achill Yards", "1950 is earlier than 1971"),
        ("By what percentage did revenue grow from 2022 to 2023?", "25.0%", "(£5 million - £4 million) / £4 million"),
        ("Did revenue fall between 2022 and 2023?", "No", "£5 million < £4 million"),
        ("How many more passengers does the Petrel carry than the Fulmar?", "270", "420"),
        ("How many litres did the Petrel use in 2023 in total?", "2,300", "1,200 + 1,100"),
    ],
)
def test_code_compares_and_calculates_and_shows_its_working(ask, question, answer, working):
    run, _ = ask(question)
    assert run.answer.startswith(answer)
    assert working in run.claims[0].steps[-1]


def test_a_list_is_not_capped_by_the_results_of_one_query(ask):
    run, _ = ask("Which staff are certified first aiders?", settings="results_per_query = 1")
    assert (
        {"Niamh Garvey", "Callum Breck"} <= set(run.answer.split("; ")) <= {"Niamh Garvey", "Callum Breck", "Una Tolan"}
    )
    assert "| Item | Evidence | Source |" in run.report


def test_a_list_of_documents_by_an_author_comes_from_the_catalogue(ask, tmp_path):
    for n in range(40):
        author = "Orla Keane" if n % 2 else "Tomas Rudd"
        (tmp_path / f"{n}.md").write_text(f"---\ntitle: Survey {n}\nauthor: {author}\n---\nOrla Keane saw hull {n}.\n")
    run, _ = ask("List every report written by Orla Keane.", within=tmp_path)
    assert cited(run) == {f"{n}.md" for n in range(1, 40, 2)}


def test_a_survey_is_covered_along_dimensions_and_stays_on_its_subject(ask):
    run, events = ask("Give an overview of passenger safety on the ferries.")
    assert {"grounding.md", "drills.md", "radar.md"} <= cited(run)
    assert "scones" not in run.report and "AI assistant" not in run.report
    assert re.search(r"lifeboat drill.*2 December 2023", run.report)
    assert 0 < run.metrics.comprehensiveness <= 1
    assert any(event.gap for event in events if isinstance(event, CycleEnded))


def test_one_document_is_summarised(ask, ferry):
    run, _ = ask("Summarise this document.", within=ferry / "safety" / "grounding.md")
    assert run.status == "answered" and "ran aground" in run.report and "buoy" in run.report


def test_a_disagreement_gets_a_search_of_its_own_and_both_sides(ask):
    run, events = ask("How many passengers were evacuated from the Fulmar?")
    assert {re.search(r"\d+", side.statement)[0] for side in run.conflicts[0].sides} == {"61", "74"}
    assert "reconcile" in moves(events) and "Where the sources disagree" in run.report


@pytest.mark.parametrize(
    "question", ["What is the salary of the Petrel's captain?", "Give an overview of volcanoes on Mars."]
)
def test_what_the_files_lack_is_not_found(ask, question):
    run, _ = ask(question)
    assert (run.status, run.answer, run.claims, run.stop_reason) == ("not_found", None, (), "no_evidence")
    assert (run.metrics.coverage, run.metrics.confidence) == (0, 0)
    assert "Searched 14 documents" in run.report


def test_an_unanswered_question_is_tried_in_other_ways(ask):
    _, events = ask("How many employees does Niamh Garvey have at Dunmore Marine?", depth="standard")
    assert {"expand", "narrow"} <= set(moves(events))
    _, events = ask("What is the Petrel's draught?", depth="standard", settings="min_cycles = 5")
    assert "pivot" in moves(events)


def test_one_answered_question_of_two_is_partial(ask):
    run, _ = ask("How many passengers does the Petrel carry, and what is the captain's salary?")
    assert run.status == "partial" and "420" in run.answer and "What was not found" in run.report


@pytest.mark.parametrize(
    "question", ["Where was the founder of Achill Yards born?", "Give an overview of passenger safety on the ferries."]
)
def test_every_citation_leads_to_an_exact_quotation(ask, question):
    result = ask(question)[0].to_json()
    evidence = [one for claim in result["claims"] for one in claim["evidence"]]
    paths = {source["n"]: Path(source["path"]) for source in result["sources"]}
    assert evidence
    for one in evidence:
        text = " ".join(paths[one["source"]].read_text("utf-8").split())
        # A table's row is stored with its headers.
        pieces = re.split(r" \| |: ", one["quote"]) if " | " in one["quote"] else [one["quote"]]
        assert all(" ".join(piece.split()) in text for piece in pieces)
    marks = {int(n) for n in re.findall(r"(?<!\\)\[(\d+)\]", result["report"])}
    assert (
        marks == {source["n"] for source in result["sources"] if source["cited"]} <= {one["source"] for one in evidence}
    )


@pytest.mark.parametrize(
    ("settings", "reason"),
    [("max_cycles = 1", "max_cycles"), ("max_queries = 1", "budget"), ("max_sources = 1", "budget")],
)
def test_a_limit_ends_the_run_with_a_report(ask, settings, reason):
    run, _ = ask("Give an overview of passenger safety on the ferries.", settings=settings)
    assert (run.stop_reason, run.usage.cycles) == (reason, 1)
    assert "## References" in run.report


def test_the_relevance_filter_decides_what_is_read(ask):
    def read(settings):
        return next(
            e for e in ask("Who manages the pier cafe?", settings=settings)[1] if isinstance(e, Searched)
        ).useful

    assert read("") < read("relevance_filter = false") == 8
    assert read("relevance_filter = false\nuseful_per_query = 3") == 3


def test_a_named_company_and_year_choose_the_document_before_the_row(ask, tmp_path):
    filler = "\n\n".join(
        f"Route {n} was sailed to the timetable in all but the worst weather of the season." for n in range(800)
    )
    for company, year, cost in (("Skerrow", 2022, 310), ("Skerrow", 2023, 345), ("Tarbet", 2023, 990)):
        table = (
            f"| | {year} | {year - 1} |\n|---|---|---|\n| Revenue | 2,000 | 1,900 |\n| Cost of sales | {cost} | 300 |"
        )
        text = f"# {company} annual report {year}\n\n{filler}\n\n## Income statement\n\n{table}\n"
        (tmp_path / f"{company}_{year}.md").write_text(text)
    run, _ = ask("What was Skerrow's FY2023 cost of sales?", within=tmp_path)
    assert (run.answer, cited(run)) == ("345", {"Skerrow_2023.md"})


@pytest.mark.parametrize(
    "question",
    [
        "Which staff of Quorrel Lines are first aiders?",
        "Give an overview of safety at Quorrel Lines.",
        "Does Quorrel hold a lifeboat drill once a month?",
    ],
)
def test_nothing_is_said_of_a_company_that_no_file_names(ask, question):
    run, _ = ask(question)
    assert run.status == "not_found"
    assert "No document mentions Quorrel" in run.report


def test_the_models_get_only_the_start_and_the_end_of_a_very_long_question(ask, ferry, encoders, monkeypatch):
    given, generate, text = [], encoders.generate, ["The ferry leaves at noon."]
    long, longer = (encoders.rerank("When " + "1 " * times + "does the ferry leave?", text) for times in (130, 980))
    assert long == longer
    monkeypatch.setattr(encoders, "generate", lambda text, **options: given.append(text) or generate(text, **options))
    ask("When " + "1 " * 980 + "does the ferry leave?", within=ferry)
    assert given and max(one.split().count("1") for one in given) < 150
    assert any("does the ferry leave" in one for one in given)
