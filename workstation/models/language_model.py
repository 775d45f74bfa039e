"""A model that Ollama runs."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from threading import Event

from workstation.core.errors import ModelMissing, ModelUnreachable, UsageError
from workstation.core.scorers import Prompt
from workstation.core.settings.models import ModelSettings
from workstation.models.completions import TOP_TOKENS, End, Piece, Sampling, ServedModel
from workstation.models.model_http import Json, Refused
from workstation.models.ollama_api import OllamaApi, is_cloud_name

# Longer than a person takes to read a report and ask again.
KEEP_ALIVE = "15m"
THINKING_TOKENS = 400
_BAD_REQUEST, _NOT_FOUND = 400, 404


class OllamaModel(ServedModel):
    window_fix = "Raise its `context` in models.toml."

    def __init__(self, api: OllamaApi, name: str, details: Json, context: int, settings: ModelSettings) -> None:
        """`details` is Ollama's description of the model."""
        # Ollama lowers a window that is too large without a word.
        limits = [size for key, size in (details.get("model_info") or {}).items() if key.endswith(".context_length")]
        super().__init__(name, min([context, *limits]), settings.timeout)
        self.api = api
        # It also drops the system prompt if the model's template has no place for one.
        self._takes_system = bool(re.search(r"\.System|\.Messages", details.get("template", "")))
        # gpt-oss cannot be told not to think, and under a schema says nothing through /api/generate.
        self._must_think = (details.get("details") or {}).get("family") in ("gptoss", "gpt-oss")
        # Ollama loads the model anew whenever one of these changes.
        self._fixed = {"num_ctx": self.context} | ({"num_thread": settings.threads} if settings.threads else {})

    def warm(self, cancel: Event | None = None, seconds: float | None = None) -> None:
        for _ in self._generate(self._request({}), self._deadline(seconds), cancel):
            pass

    def _reply(
        self, prompt: Prompt, sampling: Sampling, schema: Json | None, deadline: float, cancel: Event | None
    ) -> Iterator[Piece | End]:
        wanted = {"format": schema} if schema else {"logprobs": True, "top_logprobs": TOP_TOKENS}
        for chunk in self._generate(self._worded(prompt, asdict(sampling)) | wanted, deadline, cancel):
            text = chunk.get("response") or (chunk.get("message") or {}).get("content") or ""
            yield Piece(text, (chunk.get("logprobs") or [{}])[0].get("top_logprobs") or [])
            if chunk.get("done"):
                read, written, reading, writing = (
                    chunk.get(name) or 0
                    for name in ("prompt_eval_count", "eval_count", "prompt_eval_duration", "eval_duration")
                )
                yield End(chunk.get("done_reason") != "length", (read, written), (reading / 1e9, writing / 1e9))

    def _worded(self, prompt: Prompt, sampling: Json) -> Json:
        # With no prompt at all, Ollama only loads the model.
        system, user = prompt.system, prompt.user or " "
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
