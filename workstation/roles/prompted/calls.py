"""Calls the language model within a run's budget. No reply means that the built-in role does the work."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from workstation.core.errors import Cancelled, ModelFailed, ModelUnreachable
from workstation.core.scorers import LanguageModel, Prompt, Reply, Said, Shape
from workstation.runs.budget import Budget, Usage
from workstation.runs.events import ModelCalled
from workstation.runs.journal import Journal
from workstation.runs.outbox import Outbox

Task = Literal["plan", "review", "judge", "answer", "summary"]

# One call may take this share of the time that is left, so that the built-in roles can finish if it hangs.
CALL_SHARE = 0.6
# What the built-in roles need for one reading and the report, on two cores.
CLOSING_SECONDS = 6.0
# After this many failures in a row, the model is given up for the run.
PATIENCE = 2
CHARACTERS_A_TOKEN = 3.5
_SAMPLE_WORDS = 200


@dataclass(frozen=True, slots=True)
class _Kept:
    call: ModelCalled
    said: Said


@dataclass(eq=False)
class Caller:
    model: LanguageModel | None
    budget: Budget
    journal: Journal
    outbox: Outbox
    stopping: threading.Event
    failures: int = 0
    _until: float = math.inf

    @property
    def seconds_a_call(self) -> float:
        return min(CALL_SHARE * self.budget.seconds_left, self.budget.seconds_left - CLOSING_SECONDS)

    @contextmanager
    def within(self, share: float) -> Iterator[None]:
        """No call is begun that would end after this share of the time left. One that is begun is not cut off."""
        self._until = self.budget.seconds + share * (self.budget.seconds_left - CLOSING_SECONDS)
        try:
            yield
        finally:
            self._until = math.inf

    def has_time_for(self, words: int) -> bool:
        """Whether the model could take in so many words within the present share of the time."""
        sample = Prompt("", "sample " * words, 0)
        return self.model is not None and self.model.estimate_seconds(sample) <= self._until - self.budget.seconds

    def words_in(self, seconds: float) -> int:
        """How many words the model takes in within this time, as far as the budget allows, by its measured rate."""
        if self.model is None:
            return 0
        rate = _SAMPLE_WORDS / max(self.model.estimate_seconds(Prompt("", "sample " * _SAMPLE_WORDS, 0)), 0.01)
        # In round steps, and journalled: a resumed run must make the same prompts, whatever the machine's load is now.
        words = int(min(rate * min(seconds, self.seconds_a_call), self.budget.tokens_left / 4)) // 200 * 200
        return self.journal.once(("words", self.budget.llm_calls), int, lambda: words)

    def warm(self, *, on_the_clock: bool) -> None:
        """Loading the model is no part of a run's time, unless the user has set that time."""
        if self.model is None:
            return
        try:
            if on_the_clock:
                self.model.warm(self.stopping, max(self.seconds_a_call, 0.1))
            else:
                with self.budget.stopped_clock():
                    self.model.warm(self.stopping)
        except Cancelled:
            self.model = None
        except ModelFailed as error:
            self._give_up(error)

    def say(self, task: Task, prompt: Prompt) -> Said | None:
        return self._once(task, prompt, lambda model, seconds: model.say(prompt, seconds=seconds, cancel=self.stopping))

    def ask(self, task: Task, prompt: Prompt, shape: type[Shape]) -> Shape | None:
        def call(model: LanguageModel, seconds: float) -> Reply[Said]:
            got = model.ask(prompt, shape, seconds=seconds, cancel=self.stopping)
            return Reply(Said(got.value.model_dump_json()), got.prompt_tokens, got.output_tokens, got.seconds)

        said = self._once(task, prompt, call)
        return shape.model_validate_json(said.text) if said else None

    def _once(self, task: Task, prompt: Prompt, call: Callable[[LanguageModel, float], Reply[Said]]) -> Said | None:
        if self.model is None:
            return None
        kept = self.journal.recall(("said", prompt), _Kept) or self._call(self.model, task, prompt, call)
        if kept is None:
            return None
        self.journal.record(("said", prompt), _Kept, kept)
        self.outbox.emit(kept.call)
        self.budget.add(Usage(0, 0, 1, kept.call.prompt_tokens, kept.call.output_tokens))
        return kept.said

    def _call(
        self, model: LanguageModel, task: Task, prompt: Prompt, call: Callable[[LanguageModel, float], Reply[Said]]
    ) -> _Kept | None:
        skipped, began = ModelCalled(task), self.budget.seconds
        if why := self._why_not(model, prompt):
            self.outbox.emit(replace(skipped, fallback=why))
            if not self.stopping.is_set():
                self.outbox.notice(f"The built-in roles did some of the work of {model.name}, as {why}.")
            return None
        try:
            reply = call(model, self.seconds_a_call)
        except (ModelFailed, Cancelled) as error:
            self.outbox.emit(replace(skipped, seconds=round(self.budget.seconds - began, 2), fallback=error.message))
            self.failures += 1
            if isinstance(error, ModelFailed) and (isinstance(error, ModelUnreachable) or self.failures >= PATIENCE):
                self._give_up(error)
            elif isinstance(error, ModelFailed):
                self.outbox.notice(f"The model {model.name} failed, and the built-in roles stood in. {error}")
            return None
        self.failures = 0
        return _Kept(ModelCalled(task, reply.prompt_tokens, reply.output_tokens, round(reply.seconds, 2)), reply.value)

    def _why_not(self, model: LanguageModel, prompt: Prompt) -> str | None:
        if self.stopping.is_set():
            return "the run is wrapping up"
        if model.estimate_seconds(prompt) > min(self.seconds_a_call, self._until - self.budget.seconds):
            return "too little time was left"
        tokens = (len(prompt.system) + len(prompt.user)) / CHARACTERS_A_TOKEN + prompt.max_tokens
        return "too few tokens were left" if tokens > self.budget.tokens_left else None

    def _give_up(self, error: ModelFailed) -> None:
        model, self.model = self.model, None
        if model:
            self.outbox.notice(f"The model {model.name} failed, and the built-in roles finished the run. {error}")
