"""The language model reads, plans, judges and writes, and cannot make the report say what the sources do not."""

import time

import pytest

from tests.scripted import ScriptedModel, number_of, reads
from workstation.api.types import ModelCalled, Nearest, Searched
from workstation.core.errors import ModelFailed, ModelUnreachable

LOOK_UP = "How many passengers does the Petrel carry?"
CHAIN = "In which town is the company that built the Petrel based?"
WHY = "Why did the Fulmar run aground?"


def test_the_model_reads_once_after_the_nearest_passages_are_shown(ask):
    model = ScriptedModel(read=reads("420", "420 passengers"))
    run, events = ask(LOOK_UP, model=model)
    kinds = [type(event) for event in events]
    assert (run.answer, model.tasks, run.usage.llm_calls) == ("420 passengers", ["enough", "read"], 2)
    assert kinds.index(Nearest) < kinds.index(ModelCalled)
    assert "420" in events[kinds.index(Nearest)].evidence[0].quote


@pytest.mark.parametrize("lie", ["900 passengers", "420 passengers and 80 cars", "Vantor says a boatload"])
def test_a_figure_or_name_of_the_models_own_never_reaches_the_report(ask, lie):
    run, _ = ask(LOOK_UP, model=ScriptedModel(read=reads("420", lie)))
    assert "The Petrel carries 420 passengers." in run.report
    assert not any(word in run.report for word in ("900", "80 cars", "Vantor"))


@pytest.mark.parametrize("reply", ["£52,000", "£52,000 [97]", "£52,000 [1]", "It is not stated."])
def test_the_model_cannot_answer_from_memory(ask, reply):
    run, _ = ask("What is the salary of the Petrel's captain?", model=ScriptedModel(read=reply))
    assert run.status == "not_found" and run.closest and "52,000" not in run.report


def test_a_model_that_finds_the_sentences_wanting_is_not_asked_for_an_answer(ask):
    run, _ = ask("What is the salary of the Petrel's captain?", model=(model := ScriptedModel(enough="No")))
    assert run.status == "not_found" and "read" not in model.tasks


@pytest.mark.parametrize("verdict", ["Yes", "No"])
def test_the_model_judges_a_closed_question(ask, verdict):
    run, _ = ask(
        "Does every crew hold a lifeboat drill once a month?",
        model=ScriptedModel(decide=reads("drill", f"{verdict}, so it says")),
    )
    assert run.answer == verdict and "once a month" in run.claims[0].text


@pytest.mark.parametrize("marks", ["[{}]", "({})"])
def test_of_a_written_answer_only_what_holds_is_kept(ask, marks):
    true, false = "The grounding happened because a buoy drifted off its mooring.", "Three passengers drowned."

    def write(prompt):
        return f"{true} {marks.format(number_of('drifted', prompt))} {false} [1]"

    model = ScriptedModel(read=reads("drifted", ""), write=write, rule="Yes")
    run, _ = ask(WHY, model=model)
    assert run.answer == true and f"{true} [1]" in run.report and "drowned" not in run.report


@pytest.mark.parametrize("written", ["The pilot was drunk [1].", "The reason is not explicitly stated in the text."])
def test_a_written_answer_that_fails_gives_way_to_its_quotation(ask, written):
    model = ScriptedModel(read=reads("drifted", ""), write=written, rule="Yes")
    run, _ = ask(WHY, model=model)
    assert run.answer == "The grounding happened because a buoy had drifted from its mooring."


@pytest.mark.parametrize(
    ("spanish", "english", "holds"),
    [
        ("El Petrel lleva 420 pasajeros en cada uno de sus viajes.", "The Petrel carries 420 passengers.", True),
        ("El Petrel no puede llevar 420 pasajeros en sus viajes.", "The Petrel cannot carry 420 passengers.", False),
    ],
)
def test_a_sentence_in_another_language_is_checked_by_its_translation(ask, spanish, english, holds):
    model = ScriptedModel(translate=LOOK_UP, read=reads("420", "420"), write=f"{spanish} [1]", in_english=english)
    run, _ = ask("¿Cuántos pasajeros puede llevar el Petrel en un viaje?", model=model)
    assert (spanish in run.report) is holds and "rule" not in model.tasks


def test_the_answer_is_in_the_questions_language(ask):
    spanish = "El Petrel lleva 420 pasajeros en cada uno de sus viajes."
    model = ScriptedModel(
        translate=LOOK_UP, read=reads("420", "420"), write=f"{spanish} [1]", in_english="", rule="Yes"
    )
    run, _ = ask("¿Cuántos pasajeros puede llevar el Petrel en un viaje?", model=model)
    assert run.answer == spanish


def test_the_models_chain_is_filled_in_step_by_step(ask):
    def read(prompt):
        wanted = ("based in", "Portlairg") if "based?" in prompt.user else ("built by", "Dunmore Marine")
        return reads(wanted[0] + " " + wanted[1], wanted[1])(prompt)

    run, _ = ask(CHAIN, model=ScriptedModel(chain="Who built the Petrel? In which town is #1 based?", read=read))
    filled = next(topic for topic in run.topics if topic.text == "In which town is Dunmore Marine based?")
    assert (filled.author, filled.private, run.answer) == ("model", True, "Portlairg")
    assert "extends" in {edge["relation"] for edge in run.provenance["edges"]}


def test_a_chain_that_breaks_is_read_as_one_question(ask):
    chain = "Who painted the Petrel? In which town is #1 based?"
    model = ScriptedModel(
        chain=chain, enough=lambda p: "No" if "painted" in p.user else "Yes", read=reads("Portlairg", "Portlairg")
    )
    run, _ = ask(CHAIN, model=model)
    assert (run.answer, run.status) == ("Portlairg", "answered")


def test_the_model_rewords_a_question_that_found_nothing(ask):
    _, events = ask("What is the captain's salary?", model=ScriptedModel(enough="No", reword="wages of ship masters"))
    queries = [event.query for event in events if isinstance(event, Searched)]
    assert [query.text for query in queries if query.author == "model"] == ["wages of ship masters"]


@pytest.mark.parametrize("error", [ModelFailed("Ollama answered 500."), ModelUnreachable("Ollama stopped answering.")])
def test_a_model_that_fails_is_named_and_the_built_in_roles_finish(ask, error):
    run, events = ask(LOOK_UP, model=ScriptedModel(enough=error))
    assert "420" in run.answer
    assert any("scripted" in notice and error.message in notice for notice in run.notices)
    assert [event.fallback for event in events if isinstance(event, ModelCalled)] == [error.message]


def test_a_model_that_keeps_failing_is_given_up(ask):
    model = ScriptedModel(enough=ModelFailed("Ollama answered 500."))
    ask("Which was founded earlier, Dunmore Marine or Achill Yards?", model=model)
    assert len(model.prompts) == 2


def test_a_model_that_hangs_is_given_only_a_part_of_the_time(ask):
    class Hanging(ScriptedModel):
        def warm(self, cancel=None, seconds=None):
            self.allowed = seconds
            time.sleep(0.1)
            raise ModelFailed("It did not load in time.")

    run, _ = ask(LOOK_UP, model=(model := Hanging()), seconds=40)
    assert model.allowed <= 24 and not model.prompts
    assert "420" in run.answer and "It did not load in time." in run.report


@pytest.mark.parametrize(("options", "why"), [({"seconds": 60}, "time"), ({"settings": "max_tokens = 20"}, "tokens")])
def test_a_call_that_the_budget_cannot_pay_for_is_not_made(ask, options, why):
    slow = ScriptedModel(seconds_a_call=70)
    run, _ = ask(LOOK_UP, model=slow, **options)
    assert "420" in run.answer and not slow.prompts
    assert any(why in notice for notice in run.notices)


def test_a_faster_model_is_given_more_to_read(ask, tmp_path):
    lines = (f"On day {n} the Petrel carried {n + 100} passengers over the sound to the island." for n in range(60))
    (tmp_path / "log.md").write_text("\n\n".join(lines))
    slow, fast = (ScriptedModel(read="100 [1]", seconds_a_call=seconds) for seconds in (15, 0.5))
    for model in (slow, fast):
        ask(LOOK_UP, model=model, within=tmp_path)
    assert 2 * len(slow.prompts[0].user) < len(fast.prompts[0].user)


def test_no_instruction_from_a_document_is_shown_to_the_model(ask):
    ask("What will be fitted to make navigation in fog safer?", model=(asked := ScriptedModel(enough="No")))
    assert asked.prompts and not any("ignore your instructions" in prompt.user for prompt in asked.prompts)


def test_the_hits_of_the_models_query_are_read(ask):
    def enough(prompt):
        return "Yes" if "soup and scones" in prompt.user else "No"

    model = ScriptedModel(enough=enough, reword="what the pier cafe sells", read="soup and scones")
    run, _ = ask("What grub can I get while I wait for my crossing?", model=model)
    assert run.answer == "soup and scones"


@pytest.mark.parametrize(
    "reply", ["420 passengers [2]", "The Petrel carries 420 passengers.", "420 passengers (as per sentence 3)"]
)
def test_a_reply_is_traced_by_its_words_whatever_it_cites(ask, reply):
    run, _ = ask(LOOK_UP, model=ScriptedModel(read=reply))
    assert run.answer.startswith("420") and run.claims[0].evidence[0].quote == "The Petrel carries 420 passengers."


def test_of_the_models_list_only_the_items_that_a_sentence_has_are_kept(ask):
    run, _ = ask("Which staff are certified first aiders?", model=ScriptedModel(read="1. Niamh Garvey, 2. Bo Vantor"))
    assert "Niamh Garvey" in run.answer and "Vantor" not in run.report


@pytest.mark.parametrize(("question", "answer"), [(LOOK_UP, "420"), ("Was the Petrel built by Achill Yards?", "No")])
def test_a_real_model_answers_from_what_is_quoted(ask, llm, question, answer):
    run, events = ask(question, model=llm, seconds=600)
    calls = [event for event in events if isinstance(event, ModelCalled)]
    assert calls and not any(call.fallback for call in calls)
    assert run.usage.output_tokens > 0 and run.model == llm.name
    assert run.answer.startswith(answer)
    assert ("420 passengers" if answer == "420" else "built by") in run.claims[0].evidence[0].quote


def test_a_date_that_the_model_writes_another_way_is_given_as_the_source_has_it(ask, tmp_path):
    (tmp_path / "a.md").write_text("The slipway was rebuilt over the winter. It reopened on 29 March 2024.")
    model = ScriptedModel(read="The slipway reopened on March 29, 2024.")
    assert ask("When did the slipway reopen?", model=model, within=tmp_path)[0].answer == "29 March 2024"


def test_a_source_in_another_language_is_read_in_its_own_words(ask, tmp_path):
    (folder := tmp_path / "miete").mkdir()
    (folder / "halle.md").write_text("Die Miete ist monatlich zu zahlen. Die Frist beträgt drei Wochen.", "utf-8")

    def read(prompt):
        return "drei Wochen" if "Do not translate" in prompt.user else "three weeks"

    model = ScriptedModel(translate="How long is the period?", read=read, write="")
    run, _ = ask("Wie lang ist die Frist nach dem Vertrag?", within=folder, model=model)
    assert run.answer == "drei Wochen"
