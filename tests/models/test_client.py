"""The language model's client: against a stand-in for broken replies, and against real Ollama."""

import threading
from typing import Literal

import pytest
from pydantic import BaseModel

from tests.models.stand_in import DIE, HANG, StandIn, says
from workstation.core.errors import Cancelled, ModelFailed, ModelMissing, ModelUnreachable, UsageError
from workstation.core.scorers import Prompt
from workstation.models.completions import PromptTooLong
from workstation.models.model_http import OutOfTime

PROMPT = Prompt('Reply as JSON: {"answer": "..."}', "What colour is grass? " * 5, 20)
GOOD = says('{"answer": ', '"green"}')


class Answer(BaseModel):
    answer: str


@pytest.fixture
def models(stand_in, open_models):
    stand_in.add("small:latest", model_info={"llama.context_length": 2048})
    return open_models(model="small")


@pytest.fixture
def model(models):
    return models.language_model()[0]


def test_a_call_is_constrained_capped_and_may_not_be_cut(stand_in, model):
    stand_in.replies.append(GOOD)
    reply = model.ask(PROMPT, Answer)
    assert (reply.value.answer, reply.prompt_tokens, reply.output_tokens) == ("green", 40, 2)
    [request] = stand_in.sent("/api/generate")
    assert request["format"] == Answer.model_json_schema()
    assert (request["system"], request["prompt"]) == (PROMPT.system, PROMPT.user)
    assert (request["truncate"], request["shift"], request["think"]) == (False, False, False)
    assert (request["options"]["num_predict"], request["options"]["num_ctx"]) == (20, 2048)


@pytest.mark.parametrize(
    ("pieces", "answer"),
    [
        (["<thi", 'nk>Is it {"answer": "red"}?</th', "ink>\n", '{"answer": "green"}'], "green"),
        (['Perhaps {"answer": "red"}.</think>{"answer": "green"}'], "green"),
        (['Sure!\n```json\n{"answer": "green"}\n```'], "green"),
        (['{"answer": "a, ]",\n}'], "a, ]"),
        (['{"answer": "two\nlines"}'], "two\nlines"),
        (['{"answer": "the tag </think> stays"}'], "the tag </think> stays"),
        (['{"answer": "next\u0085line"}'], "next\u0085line"),
    ],
)
def test_what_wraps_the_json_is_removed(stand_in, model, pieces, answer):
    stand_in.replies.append(says(*pieces))
    assert model.ask(PROMPT, Answer).value.answer == answer


def test_text_streams_without_the_thinking(stand_in, model):
    stand_in.replies.append(says("<", "think>secret", "</think>", '{"answer"', ': "green"}'))
    pieces = []
    model.ask(PROMPT, Answer, on_text=pieces.append)
    assert pieces == ['{"answer"', ': "green"}']


BROKEN = {
    "was not JSON": says("green"),
    "wrong shape .answer": says('{"answer": 3}'),
    "did not end within 20 tokens": says('{"answer": "gr', reason="length"),
    "broke off": [{"response": "{"}],
    "runner has stopped": [{"response": "{"}, {"error": "the runner has stopped"}],
    "more memory": (500, {"error": "the model needs more memory"}),
    "HTTP 502": (502, "<html>Bad gateway</html>"),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_reply_is_tried_once_more_and_then_named(stand_in, model, cause):
    stand_in.replies.extend([BROKEN[cause], GOOD, BROKEN[cause], BROKEN[cause]])
    assert model.ask(PROMPT, Answer).value.answer == "green"
    with pytest.raises(ModelFailed, match=cause):
        model.ask(PROMPT, Answer)
    first, second, _, _ = stand_in.sent("/api/generate")
    assert first["options"]["temperature"] == 0 < second["options"]["temperature"]


def test_the_tokens_of_both_tries_are_counted(stand_in, model):
    stand_in.replies.extend([says("no"), GOOD])
    reply = model.ask(PROMPT, Answer)
    assert (reply.prompt_tokens, reply.output_tokens) == (80, 3)


def test_a_prompt_that_an_old_server_cut_is_not_trusted(stand_in, model):
    stand_in.replies.append(says('{"answer": "green"}', prompt_tokens=2048))
    with pytest.raises(PromptTooLong):
        model.ask(PROMPT, Answer)


def test_a_template_without_a_system_prompt_still_gets_its_words(stand_in, open_models):
    stand_in.add("bare", template="{{ .Prompt }}")
    stand_in.replies.append(GOOD)
    open_models(model="bare").language_model()[0].ask(PROMPT, Answer)
    assert stand_in.sent("/api/generate")[0]["prompt"].startswith(PROMPT.system)


def test_ollama_dying_in_mid_reply_names_the_fix(stand_in, model):
    stand_in.replies.append([{"response": "{"}, DIE])
    with pytest.raises(ModelUnreachable, match=r"stopped answering.*ollama serve"):
        model.ask(PROMPT, Answer)


def test_a_model_deleted_in_mid_run_is_not_a_parse_error(stand_in, model):
    stand_in.replies.append((404, {"error": "model 'small' not found"}))
    with pytest.raises(ModelUnreachable, match='no longer has the model "small"'):
        model.ask(PROMPT, Answer)


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_stopping_does_not_wait_for_a_silent_model_and_hangs_up(stand_in, models, model, how):
    stand_in.replies.append([HANG])
    cancel = threading.Event()
    stop = cancel.set if how == "cancel" else models.close
    threading.Thread(target=lambda: stand_in.hanging.wait(30) and stop()).start()
    with pytest.raises(Cancelled):
        model.ask(PROMPT, Answer, cancel=cancel)
    assert stand_in.hung_up.wait(30)


def test_a_call_ends_when_its_time_is_up(stand_in, model):
    stand_in.replies.append([HANG])
    with pytest.raises(OutOfTime):
        model.ask(PROMPT, Answer, seconds=0.2)


def test_estimates_follow_the_measured_rates_and_the_cached_prefix(stand_in, model):
    stand_in.replies.append(says('{"answer": "green"}', *[" "] * 19))
    model.ask(PROMPT, Answer)
    assert (model.speed.prompt_rate, model.speed.output_rate) == pytest.approx((20, 5))
    unseen = Prompt(PROMPT.system.lower(), PROMPT.user, PROMPT.max_tokens)
    assert model.estimate_seconds(unseen) - model.estimate_seconds(PROMPT) == pytest.approx(40 / 20)


def test_proxy_variables_are_ignored(stand_in, models, monkeypatch):
    proxy = StandIn()
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://{proxy.address}")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    stand_in.replies.append(GOOD)
    assert models.language_model()[0].ask(PROMPT, Answer).value.answer == "green"
    proxy.close()
    assert proxy.requests == []


@pytest.mark.parametrize("name", ["big:cloud", "big:120b-cloud", "renamed"])
def test_cloud_models_are_refused_before_ollama_is_asked_about_them(stand_in, open_models, name):
    stand_in.add("renamed", remote_host="https://cloud.example")
    with pytest.raises(UsageError, match="would leave this machine"):
        open_models(model=name).language_model()
    assert stand_in.sent("/api/show") == []


def test_the_picker_offers_local_writers_and_keeps_its_choice_on_a_bad_one(stand_in, models):
    stand_in.add("other")
    stand_in.add("far", remote_host="https://cloud.example")
    stand_in.add("vectors", capabilities=["embedding"])
    assert models.available() == ["other", "small:latest"]
    models.use("other")
    for name, error in (("absent", ModelMissing), ("vectors", UsageError)):
        with pytest.raises(error):
            models.use(name)
    assert models.language_model()[0].name == "other"
    models.use(None)
    assert models.language_model() == (None, None)


class Colour(BaseModel):
    colour: Literal["vermilion", "ultramarine"]


def test_real_ollama_keeps_to_the_schema_and_streams(llm):
    pieces = []
    reply = llm.ask(Prompt("Name a colour, as JSON.", "Any will do.", 30), Colour, on_text=pieces.append)
    assert len(pieces) > 1
    assert Colour.model_validate_json("".join(pieces)) == reply.value
    assert reply.prompt_tokens > 10 and 0 < reply.output_tokens <= 30


def test_real_ollama_refuses_a_prompt_that_it_would_have_to_cut(llm):
    with pytest.raises(PromptTooLong, match="window of 4096"):
        llm.ask(Prompt("Name a colour.", "word " * 5000, 10), Colour)


def test_a_plain_reply_comes_with_the_odds_of_its_first_token(stand_in, model):
    odds = [{"token": "No", "logprob": -0.1}, {"token": "Yes", "logprob": -2.4}]
    first = {"response": "No", "logprobs": [{"token": "No", "top_logprobs": odds}]}
    stand_in.replies.append([{"response": None}, first, *says(", not yet.", reason="length")])
    said = model.say(PROMPT).value
    assert (said.text, said.first, said.whole) == ("No, not yet.", {"No": -0.1, "Yes": -2.4}, False)
    assert "format" not in stand_in.sent("/api/generate")[0]


def test_a_model_that_must_think_is_asked_through_chat_with_room_for_it(stand_in, open_models):
    stand_in.add("thinker:latest", details={"family": "gptoss"})
    chunks = [{"message": {"thinking": "Grass..."}}, {"message": {"content": '{"answer": "green"}'}}, *says()]
    stand_in.replies.append(chunks)
    assert open_models(model="thinker").language_model()[0].ask(PROMPT, Answer).value.answer == "green"
    [request] = stand_in.sent("/api/chat")
    assert request["think"] == "low" and request["options"]["num_predict"] > PROMPT.max_tokens
