"""Calls the language model within the run's budget. Any failure leaves the built-in result standing."""

import threading
from dataclasses import dataclass
from typing import Literal

from workstation.core.claims import Stance
from workstation.core.errors import Cancelled, ModelFailed, ModelUnreachable
from workstation.core.plain import one_line
from workstation.core.scorers import LanguageModel, Prompt, Shape
from workstation.research import prompts
from workstation.research.events import ModelCalled
from workstation.research.inquiry import Inquiry

Task = Literal["plan", "review", "judge", "answer", "summary"]

# While searching, one call may take this share of the time that is left for it.
CALL_SHARE = 0.35
# Kept for checking the model's reply and composing the report.
CLOSING_SECONDS = 4.0
MOST_JUDGEMENTS = 2


@dataclass(frozen=True, slots=True)
class _Outcome:
    call: ModelCalled
    reply: str | None = None


class Advisor:
    def __init__(self, inquiry: Inquiry, model: LanguageModel | None) -> None:
        self._inquiry = inquiry
        self.model = model
        self.reviews = 0
        self.has_planned = False
        self._judgements: dict[tuple[str, str], Stance | None] = {}

    def warm(self) -> None:
        """Loading the model is not part of the run's time."""
        with self._inquiry.budget.stopped_clock():
            try:
                if self.model:
                    self.model.warm(self._inquiry.steering.stopping)
            except Cancelled:
                self.model = None
            except ModelFailed as error:
                self._go_on_without(error)

    def ask(self, task: Task, prompt: Prompt, shape: type[Shape]) -> Shape | None:
        if self.model is None:
            return None
        inquiry, key = self._inquiry, ("model", prompt)
        outcome = inquiry.journal.recall(key, _Outcome) or self._call(self.model, task, prompt, shape)
        inquiry.emit(outcome.call)
        if outcome.reply is None:
            return None
        inquiry.journal.record(key, _Outcome, outcome)
        budget = inquiry.budget
        budget.llm_calls += 1
        budget.prompt_tokens += outcome.call.prompt_tokens
        budget.output_tokens += outcome.call.output_tokens
        return shape.model_validate_json(outcome.reply)

    def judge(self, premise: str, hypothesis: str) -> Stance | None:
        """For the close calls of `evidence`."""
        pair = premise, hypothesis
        if pair not in self._judgements and len(self._judgements) < MOST_JUDGEMENTS:
            prompt = Prompt(prompts.JUDGE, f"Text: {one_line(premise, 400)}\nClaim: {one_line(hypothesis, 300)}", 16)
            reply = self.ask("judge", prompt, prompts.Judgement)
            self._judgements[pair] = reply.stance if reply else None
        return self._judgements.get(pair)

    def _go_on_without(self, error: ModelFailed) -> None:
        self.model = None
        self._inquiry.notice(f"{error} The run went on without the language model.")

    def _call(self, model: LanguageModel, task: Task, prompt: Prompt, shape: type[Shape]) -> _Outcome:
        inquiry, budget = self._inquiry, self._inquiry.budget
        closing = task in ("answer", "summary")
        seconds = budget.seconds_left - CLOSING_SECONDS if closing else CALL_SHARE * budget.search_seconds_left
        stopping: threading.Event = inquiry.steering.stopping
        if stopping.is_set():
            return _Outcome(ModelCalled(task, fallback="the run is wrapping up"))
        if model.estimate_seconds(prompt) > seconds:
            return _Outcome(ModelCalled(task, fallback="too little time is left"))
        if (len(prompt.system) + len(prompt.user)) / 3.5 + prompt.max_tokens > budget.tokens_left:
            return _Outcome(ModelCalled(task, fallback="too few tokens are left"))
        began = budget.seconds
        try:
            reply = model.ask(prompt, shape, seconds=seconds, cancel=stopping)
        except (ModelFailed, Cancelled) as error:
            if isinstance(error, ModelUnreachable):
                self._go_on_without(error)
            return _Outcome(ModelCalled(task, seconds=round(budget.seconds - began, 2), fallback=error.message))
        call = ModelCalled(task, reply.prompt_tokens, reply.output_tokens, round(reply.seconds, 2))
        return _Outcome(call, reply.value.model_dump_json())
