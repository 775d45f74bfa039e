"""An Ollama model behind `core.scorers.LanguageModel`: a reply fits its schema, or the call fails."""

import contextlib
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Event

from workstation.core.errors import ModelFailed, ModelMissing, ModelUnreachable, UsageError
from workstation.core.scorers import Prompt, Reply, Said, Shape, Value
from workstation.core.settings.models import ModelSettings
from workstation.models.ollama_api import Json, OllamaApi, OutOfTime, Refused, is_cloud_name
from workstation.models.replies import parse_reply, without_thinking
from workstation.models.speed import Speed

# Longer than a person takes to read a report and ask again.
KEEP_ALIVE = "15m"
# The first try is repeatable, with no penalty, since replies copy names and figures from the prompt. What fails
# that way is mostly a loop, and would fail again, so the retry samples and penalises repeats.
_TRIES: tuple[Json, ...] = (
    {"temperature": 0, "repeat_penalty": 1.0, "seed": 1},
    {"temperature": 0.4, "repeat_penalty": 1.15, "seed": 2},
)
# Enough to find "Yes" and "No" in their several spellings.
TOP_TOKENS = 10
THINKING_TOKENS = 400
_BAD_REQUEST, _NOT_FOUND = 400, 404


class PromptTooLong(ModelFailed):
    """Ollama would have dropped part of the prompt."""


class OllamaModel:
    def __init__(self, api: OllamaApi, name: str, details: Json, context: int, settings: ModelSettings) -> None:
        """`details` is Ollama's description of the model."""
        self.api = api
        # Ollama lowers a window that is too large without a word.
        limits = [size for key, size in (details.get("model_info") or {}).items() if key.endswith(".context_length")]
        self.context: int = min([context, *limits])
        # It also drops the system prompt if the model's template has no place for one.
        self._takes_system = bool(re.search(r"\.System|\.Messages", details.get("template", "")))
        # gpt-oss cannot be told not to think, and under a schema says nothing through /api/generate.
        self._must_think = (details.get("details") or {}).get("family") in ("gptoss", "gpt-oss")
        self.speed = Speed()
        self._name = name
        self._timeout = settings.timeout
        # Ollama loads the model anew whenever one of these changes.
        self._fixed = {"num_ctx": self.context} | ({"num_thread": settings.threads} if settings.threads else {})

    @property
    def name(self) -> str:
        return self._name

    def estimate_seconds(self, prompt: Prompt) -> float:
        return self.speed.estimate_seconds(prompt)

    def warm(self, cancel: Event | None = None, seconds: float | None = None) -> None:
        """Has Ollama load the model now, so that the first call is not charged for it. Raises as `ask` does."""
        deadline = time.monotonic() + min(seconds or self._timeout, self._timeout)
        for _ in self._generate(self._request({}), deadline, cancel):
            pass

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
        return self._call(
            prompt,
            {"format": shape.model_json_schema()},
            lambda said, last: self._value(said.text, last, prompt, shape),
            seconds,
            cancel,
            on_text,
        )

    def say(self, prompt: Prompt, *, seconds: float | None = None, cancel: Event | None = None) -> Reply[Said]:
        wanted = {"logprobs": True, "top_logprobs": TOP_TOKENS}
        return self._call(
            prompt, wanted, lambda said, _: replace(said, text=without_thinking(said.text).strip()), seconds, cancel
        )

    def _call(
        self,
        prompt: Prompt,
        wanted: Json,
        take: Callable[[Said, Json], Value],
        seconds: float | None,
        cancel: Event | None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply[Value]:
        started = time.monotonic()
        deadline = started + (self._timeout if seconds is None else min(seconds, self._timeout))
        prompt_tokens = output_tokens = 0
        for sampling in _TRIES:
            try:
                said, last = self._complete(self._worded(prompt, sampling) | wanted, deadline, cancel, on_text)
                counts = last.get("prompt_eval_count", 0), last.get("eval_count", 0)
                prompt_tokens, output_tokens = prompt_tokens + counts[0], output_tokens + counts[1]
                times = last.get("prompt_eval_duration", 0) / 1e9, last.get("eval_duration", 0) / 1e9
                self.speed.record(prompt, counts, times)
                # A server that is too old to know `truncate` cuts the prompt to the window, and counts what was left.
                if counts[0] >= self.context:
                    raise self._too_long()
                return Reply(take(said, last), prompt_tokens, output_tokens, time.monotonic() - started)
            except OutOfTime:
                self.speed.record_timeout(prompt, time.monotonic() - started)
                raise
            except (ModelUnreachable, PromptTooLong):
                raise
            except ModelFailed as error:
                failure = error
        raise failure

    def _worded(self, prompt: Prompt, sampling: Json) -> Json:
        # With no prompt at all, Ollama only loads the model.
        system, user = _encodable(prompt.system), _encodable(prompt.user) or " "
        if self._must_think:
            messages = [{"role": "system", "content": system}] * bool(system) + [{"role": "user", "content": user}]
            options = {**sampling, "num_predict": prompt.max_tokens + THINKING_TOKENS}
            return self._request(options) | {"think": "low", "messages": messages}
        if system and not self._takes_system:
            system, user = "", f"{system}\n\n{user}"
        options = {**sampling, "num_predict": prompt.max_tokens} | ({"stop": prompt.stop} if prompt.stop else {})
        return self._request(options) | {"system": system, "prompt": user}

    def _request(self, options: Json) -> Json:
        # /api/generate, since /api/chat ignores the schema when it is told not to think.
        return {
            "model": self._name,
            "think": False,
            "truncate": False,
            "shift": False,
            "keep_alive": KEEP_ALIVE,
            "options": self._fixed | options,
        }

    def _generate(self, request: Json, deadline: float, cancel: Event | None) -> Iterator[Json]:
        try:
            path = "/api/chat" if "messages" in request else "/api/generate"
            yield from self.api.stream(path, request, deadline, cancel)
        except Refused as error:
            if error.status == _BAD_REQUEST and "context" in error.reason:
                raise self._too_long() from error
            if error.status == _NOT_FOUND:
                gone = f'Ollama no longer has the model "{self._name}".'
                raise ModelUnreachable(gone, "Fetch it again with `workstation setup`.") from error
            raise

    def _complete(
        self, request: Json, deadline: float, cancel: Event | None, on_text: Callable[[str], None] | None
    ) -> tuple[Said, Json]:
        text, shown = "", 0
        first: dict[str, float] = {}
        for chunk in self._generate(request, deadline, cancel):
            piece = chunk.get("response") or (chunk.get("message") or {}).get("content") or ""
            if piece.strip() and not text.strip() and chunk.get("logprobs"):
                first = {one["token"]: one["logprob"] for one in chunk["logprobs"][0].get("top_logprobs") or ()}
            text += piece
            if on_text and len(visible := without_thinking(text)) > shown:
                on_text(visible[shown:])
                shown = len(visible)
            if chunk.get("done"):
                return Said(text, first, chunk.get("done_reason") != "length"), chunk
        raise ModelFailed("The language model's reply broke off.")

    def _value(self, text: str, last: Json, prompt: Prompt, shape: type[Shape]) -> Shape:
        if last.get("done_reason") != "length":
            return parse_reply(text, shape)
        # A model may close its JSON and then write blanks up to the cap.
        with contextlib.suppress(ModelFailed):
            return parse_reply(text, shape)
        if last.get("prompt_eval_count", 0) + prompt.max_tokens > self.context:
            raise self._too_long()
        raise ModelFailed(f"The language model's reply did not end within {prompt.max_tokens} tokens.")

    def _too_long(self) -> PromptTooLong:
        return PromptTooLong(
            f"The prompt and its reply do not fit the language model's window of {self.context} tokens.",
            "Raise its `context` in models.toml.",
        )


def refuse_cloud(name: str, details: Json | None = None) -> None:
    if is_cloud_name(name) or (details and is_remote(details)):
        raise UsageError(
            f'"{name}" is a cloud model: your documents would leave this machine.', "Choose a local one: ollama list"
        )


def is_remote(details: Json) -> bool:
    return bool(details.get("remote_host") or details.get("remote_model"))


def local_models(api: OllamaApi) -> list[str]:
    """The names of those that run on Ollama's own machine, and write text."""
    names = [str(row["name"]) for row in api.models() if not is_remote(row) and not is_cloud_name(str(row["name"]))]
    return sorted(name for name in names if _writes(api.show(name)))


def find_model(api: OllamaApi, name: str) -> Json | None:
    """Its row in Ollama's list. Asking Ollama about a cloud model by name could itself reach the cloud."""
    wanted = {name.lower(), f"{name.lower()}:latest"}
    return next((row for row in api.models() if str(row.get("name")).lower() in wanted), None)


def open_model(api: OllamaApi, name: str, context: int, settings: ModelSettings, fix: str) -> OllamaModel:
    if (row := find_model(api, name)) is None:
        raise ModelMissing(f'Ollama has no model "{name}".', fix)
    refuse_cloud(name, row)
    details = api.show(name)
    refuse_cloud(name, details)
    if not _writes(details):
        raise UsageError(f'"{name}" cannot write text.', "Choose an instruct model: ollama list")
    return OllamaModel(api, name, details, context, settings)


def _writes(details: Json) -> bool:
    return "completion" in details.get("capabilities", ["completion"])


def _encodable(text: str) -> str:
    """A file name can bring a lone surrogate."""
    return text.encode(errors="replace").decode()
