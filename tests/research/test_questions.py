from types import SimpleNamespace

import pytest

from workstation.research.amounts import write_amount
from workstation.research.comparisons import find_comparison
from workstation.research.descriptions import ask_for, find_description
from workstation.research.follow_up import in_full
from workstation.research.formulas import Figure, evaluate, figures_in, find_formula, show
from workstation.research.question import parse_question
from workstation.research.vocabulary import abbreviates, spell_out_chains, synonyms_in


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Where was the founder of Dunmore Marine born?", "Who is the founder of Dunmore Marine?", "Where was X born?"),
        ("When did Orla Keane's father die?", "Who is Orla Keane's father?", "When did X die?"),
        (
            "Where did the person who led the audit work before?",
            "Who is the person who led the audit?",
            "Where did X work before?",
        ),
        (
            "In which town is the yard that built the Petrel based?",
            "What is the yard that built the Petrel?",
            "In which town is X based?",
        ),
        (
            "What is the place of birth of the author of Tidewrack?",
            "Who is the author of Tidewrack?",
            "What is the place of birth of X?",
        ),
    ],
)
def test_a_description_splits_a_question_in_two(text, first, second):
    question = parse_question(text)
    description = find_description(question)
    assert description.firm
    assert ask_for(question, description).text == first
    assert question.replace(description.start, description.end, "X").text == second


@pytest.mark.parametrize("text", ["Who is the founder of Dunmore Marine?", "What is the place of birth of Orla Keane?"])
def test_a_description_that_is_the_whole_question_is_no_chain(text):
    description = find_description(parse_question(text))
    assert description is None or not description.firm


@pytest.mark.parametrize(
    ("text", "relation", "questions"),
    [
        (
            "Who is older, Orla Keane or Tomas Rudd?",
            "least",
            ("When was Orla Keane born?", "When was Tomas Rudd born?"),
        ),
        (
            "Which yard has more staff, Dunmore or Achill?",
            "most",
            ("How many staff does Dunmore have?", "How many staff does Achill have?"),
        ),
        (
            "Are the founders of Dunmore and Achill from the same town?",
            "same",
            ("What town is the founder of Dunmore from?", "What town is the founder of Achill from?"),
        ),
    ],
)
def test_a_comparison_asks_one_question_of_each_option(text, relation, questions):
    comparison = find_comparison(parse_question(text))
    assert (comparison.relation, comparison.questions) == (relation, questions)


@pytest.mark.parametrize(
    ("text", "values", "result"),
    [
        ("By what percentage did revenue grow from 2022 to 2023?", {("revenue", 2022): 4, ("revenue", 2023): 5}, 0.25),
        ("What was the revenue CAGR from 2021 to 2023?", {("revenue", 2021): 100, ("revenue", 2023): 121}, 0.1),
        ("What was fuel as a percentage of revenue in 2023?", {("fuel", 2023): 1, ("revenue", 2023): 5}, 0.2),
        (
            "What is the stock turn for 2023? Stock turn is defined as: sales / (average stock between 2022 and 2023).",
            {("sales", 2023): 60, ("stock", 2022): 10, ("stock", 2023): 20},
            4,
        ),
        (
            "What is the 2023 surplus? Define surplus as income less wages less fuel.",
            {("income", 2023): 9, ("wages", 2023): 4, ("fuel", 2023): 2},
            3,
        ),
    ],
)
def test_a_formula_names_its_figures_and_is_worked_out(text, values, result):
    term = find_formula(parse_question(text)).term
    figures = {Figure(*key): value for key, value in values.items()}
    assert set(figures_in(term)) == set(figures)
    assert evaluate(term, figures) == pytest.approx(result)


def test_the_working_keeps_its_brackets():
    term = find_formula(parse_question("By what percentage did revenue grow from 2022 to 2023?")).term
    assert show(term, {Figure("revenue", 2022): "4", Figure("revenue", 2023): "5"}) == "(5 - 4) / 4"


@pytest.mark.parametrize("formula", ["(sales / stock", "sales / ", "/ /", "sales ) - stock"])
def test_a_broken_formula_is_no_formula(formula):
    assert find_formula(parse_question(f"What is the turn? Turn is defined as: {formula}.")) is None


def test_instructions_are_set_aside():
    question = parse_question("Act as an analyst. What was Skerrow's FY23 revenue? Answer in millions.")
    assert (question.text, question.named, question.years) == ("What was Skerrow's FY23 revenue?", ["Skerrow"], [2023])
    assert "Answer in millions" in question.aside


def test_a_title_that_the_sources_know_is_one_name():
    text = "Who wrote Letter from the north Pier And After?"
    assert parse_question(text, lambda name: name == "Letter from the north Pier And After").named == [text[10:-1]]


def test_an_orders_verb_is_not_a_name():
    assert parse_question("Summarise the work at Portlairg.").named == ["Portlairg"]


def test_vocabulary():
    assert abbreviates("SkFe", "Skerrow Ferries Ltd") and abbreviates("RnK", "Rudd & Keane")
    assert not abbreviates("SKD", "Skerrow Ferries Ltd")
    assert synonyms_in("How much holiday?", [["holiday", "annual leave"]]) == {"holiday": ["annual leave"]}
    assert spell_out_chains("Who is Orla's maternal grandfather?") == "Who is Orla's mother's father?"


def test_an_amount_is_written_like_its_figures_unless_the_question_says_otherwise():
    assert write_amount(1_250_000, "£4.0 million") == "£1.25 million"
    assert write_amount(-1_250_000_000, "$900 million", "Answer in billions.") == "-$1.25 billion"
    assert write_amount(270, "420 passengers") == "270 passengers"


@pytest.mark.parametrize(
    ("earlier", "whole"),
    [
        ("Who signed the Portlairg lease?", "When does the Portlairg lease end?"),
        ("Who founded Dunmore Marine?", "When does Dunmore Marine end?"),
    ],
)
def test_it_stands_for_the_whole_thing_that_was_asked_about(earlier, whole):
    assert in_full("And when does it end?", SimpleNamespace(question=earlier, answer="Orla Keane")) == whole


def test_either_or_is_not_answered_with_yes_or_no():
    comparison = find_comparison(parse_question("Is Dunmore Marine or Achill Yards family-owned?"))
    assert comparison.relation == "which"
    assert comparison.questions == ("Dunmore Marine is family-owned.", "Achill Yards is family-owned.")
