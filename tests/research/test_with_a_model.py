"""The language model adds to the loop, and cannot make the report say what the sources do not."""

import pytest

from tests.scripted import ScriptedModel
from workstation.api.types import ModelCalled, Searched
from workstation.core.errors import ModelFailed, ModelUnreachable

LOOK_UP = "How many passengers does the Petrel carry?"


def model(**replies):
    """Replies by the name of the shape asked for. Other calls fail."""
    return ScriptedModel([lambda prompt, shape: replies.get(shape.__name__, ModelFailed("Not JSON."))] * 20)


def test_a_sentence_that_its_source_bears_out_is_used(ask):
    run, _ = ask(LOOK_UP, model=model(Answer={"sentence": "The Petrel can carry 420 passengers.", "answer": "420"}))
    assert "The Petrel can carry 420 passengers. [1]" in run.report
    assert run.usage.llm_calls == 1 and run.usage.prompt_tokens > 0


@pytest.mark.parametrize(
    "lie",
    [
        "The Petrel carries 900 passengers.",
        "The Petrel carries 420 passengers and 80 cars.",
        "The Petrel, built by Vantor, carries 420 passengers.",
    ],
)
def test_a_lie_never_reaches_the_report(ask, lie):
    run, _ = ask(LOOK_UP, model=model(Answer={"sentence": lie, "answer": "900"}))
    assert "420" in run.answer
    assert not any(word in run.report for word in ("900", "80 cars", "Vantor"))


def test_the_model_cannot_answer_from_memory(ask):
    reply = {"sentence": "The salary of the Petrel's captain is 420.", "answer": "420"}
    run, _ = ask("What is the salary of the Petrel's captain?", model=model(Answer=reply))
    assert run.status == "not_found"


def test_a_summary_keeps_only_the_points_that_hold(ask):
    true, false = "Each crew holds a lifeboat drill once a month.", "Three passengers drowned in the grounding."
    points = [{"sentence": sentence, "notes": [1]} for sentence in (true, false)]
    run, _ = ask("Give an overview of the lifeboat drills.", model=model(Summary={"points": points}))
    assert run.answer == true and "drowned" not in run.report


def test_the_models_chain_fills_the_same_plan(ask):
    plan = {"operation": "follow", "steps": ["Who built the Petrel?", "In which town is # based?"]}
    run, _ = ask("Built the Petrel: based in which town?", model=model(Plan=plan))
    filled = next(topic for topic in run.topics if topic.text == "In which town is Dunmore Marine based?")
    assert (filled.author, filled.private, run.answer) == ("model", True, "Portlairg")


def test_the_models_queries_are_added_to_the_built_in_ones(ask):
    review = {"topics": [{"state": "irrelevant", "query": "wages of masters"}], "new": ["crew pay scales"]}
    run, events = ask("What is the captain's salary?", model=model(Review=review))
    queries = [event.query for event in events if isinstance(event, Searched)]
    assert {query.text for query in queries if query.author == "model"} == {"wages of masters", "crew pay scales"}
    assert queries[0].author == "planner" and run.topics[0].status == "no_sources"


def test_a_slow_model_plans_only_when_the_built_in_plan_has_failed(ask):
    def tasks(question):
        events = ask(question, model=ScriptedModel(seconds_a_call=10))[1]
        return [event.task for event in events if isinstance(event, ModelCalled)]

    assert tasks(LOOK_UP) == ["answer"]
    assert tasks("What is the captain's salary?") == ["plan", "answer"]


def test_a_failed_call_falls_back_and_is_traced(ask):
    run, events = ask(LOOK_UP, model=model())
    assert "420" in run.answer
    assert {(event.task, event.fallback) for event in events if isinstance(event, ModelCalled)} == {
        ("plan", "Not JSON."),
        ("answer", "Not JSON."),
    }


def test_when_ollama_dies_the_run_goes_on_and_says_so(ask):
    dying = ScriptedModel([ModelUnreachable("Ollama stopped answering.", "Start it again.")])
    run, _ = ask(LOOK_UP, model=dying)
    assert "420" in run.answer and len(dying.prompts) == 1
    assert "Ollama stopped answering. Start it again." in run.report


@pytest.mark.parametrize(("options", "why"), [({"seconds": 60}, "time"), ({"settings": "max_tokens = 20"}, "tokens")])
def test_a_call_that_the_budget_cannot_pay_for_is_not_made(ask, options, why):
    slow = ScriptedModel(seconds_a_call=70)
    run, events = ask(LOOK_UP, model=slow, **options)
    assert "420" in run.answer and not slow.prompts
    assert all(why in event.fallback for event in events if isinstance(event, ModelCalled))


def test_no_instruction_from_a_document_is_shown_to_the_model(ask):
    asked = model()
    ask("What will be fitted to make navigation in fog safer?", model=asked)
    assert asked.prompts and not any("ignore your instructions" in prompt.user for prompt in asked.prompts)


def test_a_real_model_plans_and_answers(ask, llm):
    run, events = ask("Where was the founder of Dunmore Marine born?", model=llm, depth="standard")
    answered = {event.task for event in events if isinstance(event, ModelCalled) and not event.fallback}
    assert run.answer == "Carrowmore" and answered >= {"plan", "answer"}
    assert run.usage.output_tokens > 0 and run.model == llm.name
