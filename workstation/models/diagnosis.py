"""What `doctor` finds out about the encoders, Ollama and the language model."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from workstation.core.errors import WorkstationError
from workstation.core.scorers import Prompt
from workstation.models.completions import ServedModel
from workstation.models.encoders import Encoders
from workstation.models.ollama_api import OllamaApi
from workstation.models.ollama_host import OllamaHost
from workstation.models.profiles import ROLES, Role

# The oldest that the tests run against.
TESTED_OLLAMA = (0, 24)
# Below this a 400-token prompt takes 40 seconds, and a standard run has time for only a few.
SLOW_PROMPT_RATE = 10.0
# The tokens that a look-up has the model read anew, and write.
A_LOOK_UP = 500, 25

_PASSAGE = (
    "The harbour office opens at seven on weekdays and at nine on Saturdays. Boats of over twelve metres must book a "
    "berth two days ahead, and pay the dues on arrival. Fuel is sold at the east quay until dusk. The crane lifts up "
    "to twenty tonnes, and is not used in winds above force five. Visitors may stay for fourteen nights in a season."
)
_QUESTION = "How many tonnes can the crane lift?"
_SAMPLES = 8


@dataclass(frozen=True, slots=True)
class Diagnosis:
    subject: str
    state: Literal["ok", "warning", "problem"]
    """With a warning the workstation still works, with less."""
    detail: str
    fix: str = ""


class _Answer(BaseModel):
    answer: str = Field(max_length=100)


def check_encoders(encoders: Encoders, measure: bool) -> Iterator[Diagnosis]:
    for role in ROLES:
        try:
            encoders.warm(role)
            model = encoders.installed(role)
            detail = f"{model.manifest.source}, on {model.runtime}"
            if measure:
                detail += f", {_passages_a_second(encoders, role):.0f} passages a second"
        except WorkstationError as error:
            yield Diagnosis(role, "problem", error.message, error.fix)
            continue
        if model.runtime != "onnx-int8" and (why := model.manifest.refused.get("onnx-int8")):
            fix = "For more speed, name another model in models.toml."
            yield Diagnosis(role, "warning", f"{detail}. int8 is not used: {why}.", fix)
        else:
            yield Diagnosis(role, "ok", detail)


def check_generator(encoders: Encoders, lacking: str | None, measure: bool) -> Iterator[Diagnosis]:
    if lacking:
        yield Diagnosis("generator", "warning", lacking)
    elif encoders.can_generate:
        detail = f"{encoders.installed('generator').manifest.source}, in int8"
        encoders.warm("generator")
        if measure:
            started = time.perf_counter()
            encoders.generate(f"{_PASSAGE} Notice {time.time_ns() % 10**8}. {_QUESTION}")
            detail += f", {time.perf_counter() - started:.1f} s for a passage"
        yield Diagnosis("generator", "ok", detail)


def _passages_a_second(encoders: Encoders, role: Role) -> float:
    # Each text is new, or the score cache would be measured.
    texts = [f"{_PASSAGE} Notice {time.time_ns() % 10**8 + number}." for number in range(_SAMPLES)]
    started = time.perf_counter()
    if role == "embedder":
        encoders.embed(texts)
    elif role == "entailment":
        encoders.entail([(text, "The harbour sells fuel.") for text in texts])
    else:
        (encoders.rerank if role == "reranker" else encoders.read)(_QUESTION, texts)
    return _SAMPLES / (time.perf_counter() - started)


def check_ollama(api: OllamaApi, started_here: bool) -> Iterator[Diagnosis]:
    version, host = api.version(), api.host
    where = "started by the workstation when needed" if started_here else f"at {host.address}"
    if api.release() < TESTED_OLLAMA:
        tested = ".".join(map(str, TESTED_OLLAMA))
        detail = f"version {version}, {where}. The workstation is tested with {tested}."
        yield Diagnosis("Ollama", "warning", detail, "Upgrade Ollama.")
    else:
        yield Diagnosis("Ollama", "ok", f"version {version}, {where}")
    yield from check_host(host, "Ollama host", "OLLAMA_HOST or ollama_host")
    disabled = api.cloud_disabled()
    if disabled:
        yield Diagnosis("Ollama cloud", "ok", "switched off")
    else:
        state = "This Ollama does not say whether it is on" if disabled is None else "It is on"
        detail = f"{state}. If on, Ollama itself contacts ollama.com; the workstation refuses cloud models either way."
        yield Diagnosis("Ollama cloud", "warning", detail, "Restart Ollama with OLLAMA_NO_CLOUD=1.")


def check_host(host: OllamaHost, subject: str, setting: str) -> Iterator[Diagnosis]:
    if not host.is_loopback:
        how = "encrypted" if host.scheme == "https" else "unencrypted"
        detail = f"Passages of your documents go to another machine, {host.name}, {how}."
        yield Diagnosis(subject, "warning", detail, f"If that is not meant, unset {setting}.")


def check_model(model: ServedModel, measure: bool) -> Diagnosis:
    detail = f"{model.name}, with a window of {model.context} tokens"
    if not measure:
        return Diagnosis("language model", "ok", detail)
    model.warm()
    # The number comes first, so that the server has none of the prompt in its cache.
    system = f'Check {time.time_ns() % 10**6}. Answer from the text in one sentence, as JSON: {{"answer": "..."}}'
    model.ask(Prompt(system, f"{_PASSAGE}\n\n{_QUESTION}", 80), _Answer)
    speed = model.speed
    detail += f"; reads {speed.prompt_rate:.0f} and writes {speed.output_rate:.1f} tokens a second"
    look_up = A_LOOK_UP[0] / speed.prompt_rate + A_LOOK_UP[1] / speed.output_rate
    detail += f", so a look-up waits about {max(look_up, 1):.0f} s for it"
    if speed.prompt_rate < SLOW_PROMPT_RATE:
        fix = "Close other programs, choose a smaller model, or use --no-llm."
        return Diagnosis("language model", "warning", f"{detail}. That is slow.", fix)
    return Diagnosis("language model", "ok", detail)
