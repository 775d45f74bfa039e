"""What every language model does alike, whichever server runs it: a reply fits its schema, or the call fails."""

import contextlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from threading import Event

from workstation.core.errors import ModelFailed, ModelUnreachable
from workstation.core.scorers import Prompt, Reply, Said, Shape, Value
from workstation.models.model_http import Json, OutOfTime
from workstation.models.replies import parse_reply, without_thinking
from workstation.models.speed import Speed

# Enough to find "Yes" and "No" in their several spellings.
TOP_TOKENS = 10


class PromptTooLong(ModelFailed):
    """The server would have dropped part of the prompt."""


@dataclass(frozen=True, slots=True)
class Sampling:
    temperature: float
    repeat_penalty: float
    seed: int


# The first try is repeatable, with no penalty, since replies copy names and figures from the prompt. What fails
# that way is mostly a loop, and would fail again, so the retry samples and penalises repeats.
_TRIES = Sampling(0, 1.0, 1), Sampling(0.4, 1.15, 2)


@dataclass(frozen=True, slots=True)
class Piece:
    """A part of a reply, as it arrives."""

    text: str = ""
    likeliest: list[Json] = field(default_factory=list, hash=False)
    """For its first token: each `token` with its `logprob`."""


@dataclass(frozen=True, slots=True)
class End:
    """Each pair is for the prompt and for the output."""

    is_whole: bool
    tokens: tuple[int, int]
    seconds: tuple[float, float]


class ServedModel(ABC):
    window_fix: str
    """How the user gets a larger window."""

    def __init__(self, name: str, context: int, timeout: float) -> None:
        self.context, self.speed = context, Speed()
        self._name, self._timeout = name, timeout

    @property
    def name(self) -> str:
        return self._name

    def estimate_seconds(self, prompt: Prompt) -> float:
        return self.speed.estimate_seconds(prompt)

    @abstractmethod
    def warm(self, cancel: Event | None = None, seconds: float | None = None) -> None:
        """Has the server load the model now, so that the first call is not charged for it. Raises as `ask` does."""

    @abstractmethod
    def _reply(
        self, prompt: Prompt, sampling: Sampling, schema: Json | None, deadline: float, cancel: Event | None
    ) -> Iterator[Piece | End]:
        """With no schema, it asks for log-probabilities."""

    def ask(
        self,
        prompt: Prompt,
        shape: type[Shape],
        *,
        seconds: float | None = None,
        cancel: Event | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply[Shape]:
        """`on_text` gets the raw reply as it arrives, and after it that of a retry. The token counts cover both."""

        def take(said: Said, end: End) -> Shape:
            if said.whole:
                return parse_reply(said.text, shape)
            # A model may close its JSON and then write blanks up to the cap.
            with contextlib.suppress(ModelFailed):
                return parse_reply(said.text, shape)
            if end.tokens[0] + prompt.max_tokens > self.context:
                raise self._too_long()
            raise ModelFailed(f"The language model's reply did not end within {prompt.max_tokens} tokens.")

        return self._call(prompt, shape.model_json_schema(), take, seconds, cancel, on_text)

    def say(self, prompt: Prompt, *, seconds: float | None = None, cancel: Event | None = None) -> Reply[Said]:
        def take(said: Said, end: End) -> Said:
            if not said.text and not end.tokens[1]:
                raise ModelFailed("The language model's reply was empty.")
            return replace(said, text=without_thinking(said.text).strip())

        return self._call(prompt, None, take, seconds, cancel)

    def _deadline(self, seconds: float | None) -> float:
        return time.monotonic() + (self._timeout if seconds is None else min(seconds, self._timeout))

    def _call(
        self,
        prompt: Prompt,
        schema: Json | None,
        take: Callable[[Said, End], Value],
        seconds: float | None,
        cancel: Event | None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply[Value]:
        started, deadline = time.monotonic(), self._deadline(seconds)
        # A file name can bring a lone surrogate.
        system, user = (one.encode(errors="replace").decode() for one in (prompt.system, prompt.user))
        prompt_tokens = output_tokens = 0
        for sampling in _TRIES:
            try:
                pieces = self._reply(replace(prompt, system=system, user=user), sampling, schema, deadline, cancel)
                said, end = _gathered(pieces, on_text)
                prompt_tokens, output_tokens = prompt_tokens + end.tokens[0], output_tokens + end.tokens[1]
                self.speed.record(prompt, end.tokens, end.seconds)
                # Some servers cut the prompt to the window without a word, and count what was left.
                if end.tokens[0] >= self.context:
                    raise self._too_long()
                return Reply(take(said, end), prompt_tokens, output_tokens, time.monotonic() - started)
            except OutOfTime:
                self.speed.record_timeout(prompt, time.monotonic() - started)
                raise
            except (ModelUnreachable, PromptTooLong):
                raise
            except ModelFailed as error:
                failure = error
        raise failure

    def _too_long(self) -> PromptTooLong:
        problem = f"The prompt and its reply do not fit the language model's window of {self.context} tokens."
        return PromptTooLong(problem, self.window_fix)


def _gathered(pieces: Iterator[Piece | End], on_text: Callable[[str], None] | None) -> tuple[Said, End]:
    text, shown, first = "", 0, dict[str, float]()
    for piece in pieces:
        if isinstance(piece, End):
            return Said(text, first, piece.is_whole), piece
        if piece.text.strip() and not text.strip():
            first = {one["token"]: one["logprob"] for one in piece.likeliest if one.get("logprob") is not None}
        text += piece.text
        if on_text and len(visible := without_thinking(text)) > shown:
            on_text(visible[shown:])
            shown = len(visible)
    raise ModelFailed("The language model's reply broke off.")
