"""A model behind the OpenAI-style API of llama.cpp, LM Studio or vLLM."""

import os
import time
from collections.abc import Iterator
from threading import Event

from workstation.core.errors import ModelFailed, ModelMissing, ModelUnreachable, SettingsError
from workstation.core.scorers import Prompt
from workstation.models.completions import TOP_TOKENS, End, Piece, Sampling, ServedModel
from workstation.models.language_model import refuse_cloud
from workstation.models.model_http import Json, ModelHttp, Refused
from workstation.models.ollama_host import OllamaHost, parse_server
from workstation.models.profiles import LanguageModelSpec

# No tokenizer makes fewer tokens of ordinary text. LM Studio would cut the middle out of a prompt that is too long.
MOST_CHARACTERS_A_TOKEN = 5
# In tokens. The prompts of a look-up need this much.
SMALLEST_WINDOW = 1024

_NO_ENTRY, _NOT_FOUND = (401, 403), 404


class ServerApi(ModelHttp):
    def __init__(self, host: OllamaHost, key_env: str) -> None:
        key = os.environ.get(key_env, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise SettingsError(f"The key in {key_env} has characters that no key has.", "Set it again.")
        super().__init__(host, "The model server", {"Authorization": f"Bearer {key}"} if key else {})
        self._key_env = key_env

    def models(self) -> list[Json]:
        try:
            rows = self._call("GET", "/models").get("data")
        except Refused as error:
            if error.status in _NO_ENTRY:
                raise self._no_entry() from error
            rows = None
        if not isinstance(rows, list):
            raise ModelUnreachable(f"{self.host.url} lists no models.", "Give the server's address, ending in /v1.")
        return [row for row in rows if isinstance(row, dict) and isinstance(row.get("id"), str)]

    def beside(self, path: str) -> Json:
        """What only one kind of server has, beside /v1. Empty from the others."""
        try:
            return self._call("GET", self.host.url.removesuffix("/v1") + path)
        except Refused as error:
            # llama.cpp lists its models to anyone, and wants the key only here.
            if error.status == _NO_ENTRY[0] and path == "/props":
                raise self._no_entry() from error
            return {}

    def _no_entry(self) -> ModelUnreachable:
        fix = f"Put its key in the variable {self._key_env}."
        return ModelUnreachable(f"The model server at {self.host.address} refused entry.", fix)

    def _payload(self, line: bytes) -> bytes | None:
        """Server-sent events. Older llama.cpp has a field of its own for an error."""
        field, _, value = line.partition(b":")
        if field == b"error":
            return b'{"error":%s}' % value
        return value if field == b"data" and value.strip() != b"[DONE]" else None

    def _unreachable(self, error: Exception) -> ModelUnreachable:
        return ModelUnreachable(
            f"The model server does not answer at {self.host.address}.", "Start it, or correct --server."
        )


class ServerModel(ServedModel):
    window_fix = "Start the server with a larger one."

    def __init__(self, api: ServerApi, name: str, context: int, timeout: float) -> None:
        super().__init__(name, context, timeout)
        self.api, self._is_warm, self._takes_system = api, False, True

    def warm(self, cancel: Event | None = None, seconds: float | None = None) -> None:
        if not self._is_warm:
            list(self._reply(Prompt("", "Hello", 2), Sampling(0, 1, 1), None, self._deadline(seconds), cancel))
            self._is_warm = True

    def _reply(
        self, prompt: Prompt, sampling: Sampling, schema: Json | None, deadline: float, cancel: Event | None
    ) -> Iterator[Piece | End]:
        size = len(prompt.system) + len(prompt.user)
        if size / MOST_CHARACTERS_A_TOKEN + prompt.max_tokens > self.context:
            raise self._too_long()
        began, first, reason, pieces, usage, is_thinking = time.monotonic(), None, None, 0, Json(), False
        for chunk in self._stream(self._request(prompt, sampling, schema), deadline, cancel):
            usage = chunk.get("usage") or usage
            for choice in (chunk.get("choices") or ())[:1]:
                reason = choice.get("finish_reason") or reason
                if text := (choice.get("delta") or {}).get("content"):
                    first, pieces = first or time.monotonic(), pieces + 1
                    chances = (choice.get("logprobs") or {}).get("content") or [{}]
                    yield Piece(text, chances[0].get("top_logprobs") or [])
                is_thinking |= any(map((choice.get("delta") or {}).get, ("reasoning", "reasoning_content")))
        if reason == "length" and is_thinking and not pieces:
            raise ModelFailed("The language model spent its tokens on thinking.", "Switch that off on the server.")
        if reason:
            now = time.monotonic()
            tokens = usage.get("prompt_tokens") or round(size / self.speed.characters_a_token)
            # The first token comes with the prompt, so the time after it is that of one fewer.
            writing = (now - first) * pieces / (pieces - 1) if first and pieces > 1 else 0.0
            yield End(
                reason != "length",
                (tokens, usage.get("completion_tokens") or pieces),
                ((first or now) - began, writing),
            )

    def _request(self, prompt: Prompt, sampling: Sampling, schema: Json | None) -> Json:
        apart = bool(prompt.system) and self._takes_system
        text = prompt.user if apart else "\n\n".join(filter(None, (prompt.system, prompt.user)))
        bound = {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}
        return {
            "model": self._name,
            "messages": [{"role": "system", "content": prompt.system}] * apart + [{"role": "user", "content": text}],
            "max_tokens": prompt.max_tokens,
            "temperature": sampling.temperature,
            "frequency_penalty": round(sampling.repeat_penalty - 1, 2),
            "seed": sampling.seed,
            "stream": True,
            "stream_options": {"include_usage": True},
            "chat_template_kwargs": {"enable_thinking": False},
            **({"stop": prompt.stop} if prompt.stop else {}),
            **(bound if schema else {"logprobs": True, "top_logprobs": TOP_TOKENS}),
        }

    def _stream(self, request: Json, deadline: float, cancel: Event | None) -> Iterator[Json]:
        try:
            yield from self.api.stream("/chat/completions", request, deadline, cancel)
        except Refused as error:
            if "context" in error.reason:
                raise self._too_long() from error
            if error.status in (*_NO_ENTRY, _NOT_FOUND):
                raise ModelUnreachable(error.message, "Check the model's name, and the key.") from error
            # Some models' templates refuse a system message. The retry then goes without.
            self._takes_system &= "role" not in error.reason.lower()
            raise


def connect(spec: LanguageModelSpec) -> ServerApi:
    return ServerApi(parse_server(str(spec.server)), spec.key_env)


def open_served(api: ServerApi, spec: LanguageModelSpec, timeout: float) -> ServerModel:
    rows = api.models()
    named = [row for row in rows if spec.name in (row["id"], *(row.get("aliases") or ()))]
    # llama.cpp serves one model, calls it by its file, and takes any name for it.
    is_only = len(rows) == 1 and (not spec.name or rows[0].get("owned_by") == "llamacpp")
    if not (row := next(iter(named or rows[:is_only]), None)):
        problem = f'has no model "{spec.name}"' if spec.name else "needs the name of a model"
        listed = ", ".join(row["id"] for row in rows[:10])
        raise ModelMissing(
            f"The model server {problem}.", f"Give --model one of: {listed}" if rows else "Load one there."
        )
    # Ollama has this API too, and passes some models' prompts on to its cloud.
    tags = api.beside("/api/tags").get("models") or ()
    refuse_cloud(row["id"], next((one for one in tags if one.get("name") == row["id"]), None))
    if (context := _window(api, row) or spec.context) < SMALLEST_WINDOW:
        problem = f"The model server's window is {context} tokens, and {SMALLEST_WINDOW} are needed."
        raise ModelMissing(problem, ServerModel.window_fix)
    return ServerModel(api, row["id"] if named else spec.name or row["id"], context, timeout)


def _window(api: ServerApi, row: Json) -> int | None:
    """As vLLM, llama.cpp and LM Studio each tell it."""
    told = row.get("max_model_len") or (api.beside("/props").get("default_generation_settings") or {}).get("n_ctx")
    loaded = () if told else api.beside("/api/v0/models").get("data") or ()
    told = told or next((one.get("loaded_context_length") for one in loaded if one.get("id") == row["id"]), None)
    return told if isinstance(told, int) else None
