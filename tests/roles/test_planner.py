import threading

import pytest

from tests.scripted import ScriptedModel
from workstation.roles.built_in.chains import find_chain
from workstation.roles.built_in.comparisons import find_comparison
from workstation.roles.built_in.formulas import find_calculation, find_definition
from workstation.roles.prompted.calls import Caller
from workstation.roles.team import team_for
from workstation.runs.budget import Budget, Limits
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox
from workstation.text.questions import parse_question

CHAIN = "Where was the founder of Dunmore Marine born?"


@pytest.fixture
def plan(encoders):
    def make(text, model=None):
        caller = Caller(model, Budget(Limits(1, 300, 9000, 1, 1)), Journal(), Outbox(), threading.Event())
        return team_for(encoders, caller).planner.plan(parse_question(text))

    return make


@pytest.mark.parametrize(
    "text", ["Am I allowed to work from Spain?", "coworking budget", "What is the policy on Working Remotely?"]
)
def test_most_questions_are_one_step_in_the_persons_own_words(plan, text):
    step = plan(text)
    assert (step.text, step.parts) == (text, ())


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (CHAIN, ["Who or what is the founder of Dunmore Marine?", "Where was #1 born?"]),
        (
            "Where is the yard that built the Petrel based?",
            ["Who or what is the yard that built the Petrel?", "Where is #1 based?"],
        ),
        (
            "In what county is the town where Orla Keane was born?",
            ["Who or what is the town where Orla Keane was born?", "In what county is #1?"],
        ),
        (
            "When did the husband of the founder of Achill Yards die?",
            ["Who or what is the founder of Achill Yards?", "Who or what is the husband of #1?", "When did #2 die?"],
        ),
        ("Who is the founder of Dunmore Marine?", []),
        ("What is the Petrel's draught?", []),
        ("What is the depth of the Orlock well?", []),
        (
            "Where was the captain of the Petrel born?",
            ["Who or what is the captain of the Petrel?", "Where was #1 born?"],
        ),
    ],
)
def test_a_description_becomes_a_step_unless_it_is_the_question(text, steps):
    chain = find_chain(parse_question(text))
    assert [part.text for part in (chain.parts if chain else ())] == steps


def test_two_questions_in_one_are_two_steps_with_one_subject(plan):
    step = plan("when is the regatta and how big can a crew be")
    assert [(part.text, part.setting) for part in step.parts] == [
        ("when is the regatta?", ""),
        ("how big can a crew be", "regatta"),
    ]


@pytest.mark.parametrize(
    ("text", "join", "questions"),
    [
        (
            "Who is older, Orla Keane or Tomas Rudd?",
            "earliest",
            ["When was Orla Keane born?", "When was Tomas Rudd born?"],
        ),
        (
            "Which yard has more staff, Dunmore or Achill?",
            "most",
            ["How many staff does Dunmore have?", "How many staff does Achill have?"],
        ),
    ],
)
def test_a_comparison_asks_one_question_of_each_option(text, join, questions):
    step = find_comparison(parse_question(text))
    assert (step.join, [part.text for part in step.parts]) == (join, questions)


@pytest.mark.parametrize(
    ("text", "labels", "formula"),
    [
        (
            "By what percentage did revenue grow from 2022 to 2023?",
            ["revenue (2022)", "revenue (2023)"],
            "percent((s2 - s1) / s1)",
        ),
        ("What was fuel as a percentage of revenue in 2023?", ["fuel (2023)", "revenue (2023)"], "percent(s1 / s2)"),
        (
            "What is the stock turn for 2023? Stock turn is defined as: sales / (average stock between 2022 and 2023).",
            ["sales (2023)", "stock (2022)", "stock (2023)"],
            "s1 / (((s2 + s3) / 2))",
        ),
        (
            "What is the 2023 surplus? Define surplus as income less wages less fuel.",
            ["income (2023)", "wages (2023)", "fuel (2023)"],
            "s1 - s2 - s3",
        ),
    ],
)
def test_a_formula_names_its_figures(text, labels, formula):
    question = parse_question(text)
    step = find_definition(question) or find_calculation(question)
    assert ([part.label for part in step.parts], step.formula) == (labels, formula)


def test_the_models_comparison_is_labelled_with_the_options(plan):
    steps = ["Who built the Petrel?", "When was #1 founded?", "Who built the Fulmar?", "When was #3 founded?"]
    model = ScriptedModel(plan={"steps": steps, "join": "earliest", "formula": ""})
    step = plan("Which ship has the builder that was founded earlier, Petrel or Fulmar?", model)
    assert [part.label for part in step.parts] == ["", "Petrel", "", "Fulmar"]


@pytest.mark.parametrize(
    "reply",
    [
        "Who founded Vantor Lines? Where was #1 born?",
        "What is the weather like? Where was #1 born?",
        "Where was #2 born? Who founded Dunmore Marine?",
        "Who founded Dunmore Marine?",
        "Where was the founder born? How old is #1?",
        "I cannot tell.",
    ],
)
def test_a_chain_that_strays_from_the_question_or_cannot_be_carried_out_is_not_used(plan, reply):
    model = ScriptedModel(chain=reply)
    assert plan(CHAIN, model) == plan(CHAIN) and model.tasks == ["chain"]


@pytest.mark.parametrize("formula", ["__import__('os')", "s1 + s4", "s1"])
def test_a_formula_that_is_no_arithmetic_over_the_steps_is_not_used(plan, formula):
    text, steps = "How many more seats has Petrel than Fulmar?", ["Seats of Petrel?", "Seats of Fulmar?"]
    model = ScriptedModel(plan={"steps": steps, "join": "formula", "formula": formula})
    assert plan(text, model) == plan(text) and model.tasks == ["plan"]


def test_a_chain_may_be_told_in_two_sentences_and_point_back_in_words(plan):
    model = ScriptedModel(chain="Who refitted the ferry? What is the yard's address?")
    step = plan("A yard refitted the ferry last winter. What's their address?", model)
    assert [part.text for part in step.parts] == ["Who refitted the ferry?", "What is the yard's address (#1)?"]


@pytest.mark.parametrize("text", ["Ardle's new crane - is it insured?", "Who coached Eire's first Olympic rower?"])
def test_half_of_a_description_is_not_made_a_step(text):
    assert find_chain(parse_question(text)) is None


@pytest.mark.parametrize(
    ("question", "shape"),
    [
        ("What staffing and funding problems has the clinic had, and how did it respond?", "synthesis"),
        ("How do the north route and the south route differ?", "comparison"),
        ("Compare renting vs buying", "comparison"),
        ("What happened with the roof over the year?", "history"),
    ],
)
def test_a_subject_with_an_and_in_it_is_no_comparison(plan, question, shape):
    assert plan(question).shape == shape


def test_a_list_that_describes_its_items_is_no_chain(plan):
    assert plan("List all the sites that Tarn Ltd is a supplier of.").form == "list"
    assert plan("List the boards that Ann Lee is a member of.").form == "list"
    assert plan("List all the leaflets that Ann Lee is the writer of.").form == "documents"
