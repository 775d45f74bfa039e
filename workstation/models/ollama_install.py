"""Puts a language model into Ollama: pulled from its library, or imported from Hugging Face, a folder or a file."""

import contextlib
import json
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import httpx

from workstation.core.errors import ModelMissing
from workstation.core.progress import OnProgress, Progress
from workstation.models.environment import variables
from workstation.models.fetch import MEGABYTE, download, locked
from workstation.models.folder import ModelsFolder, folder_name
from workstation.models.language_model import find_model, refuse_cloud
from workstation.models.model_http import CONNECT_SECONDS, Json, Refused, client_options
from workstation.models.ollama_api import OllamaApi, unreachable
from workstation.models.profiles import LanguageModelSpec, is_hub_name

# Ollama's client builds a connection pool as it is imported, and fails there on a SOCKS proxy or an odd host.
with variables(no_proxy="*", OLLAMA_HOST=""):
    import ollama

# Converting a large model is silent for minutes.
SILENCE_SECONDS = 1800
# From this release on, Ollama imports safetensors only through MLX, and does not quantise to GGUF's types.
NO_CONVERTER = (0, 34, 1)

_TEMPLATE_FILE = "chat_template.jinja"
_CHATML = "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
_CHATML_IN_TEMPLATE = re.compile(rb"<\|im_start\|>assistant")
# A GGUF file starts with its vocabulary and its template, which take a few megabytes.
_HEADER_BYTES = 32_000_000
_CHATML_STOPS = ("<|im_start|>", "<|im_end|>")


def install_model(api: OllamaApi, spec: LanguageModelSpec, folder: ModelsFolder, on_progress: OnProgress) -> None:
    """Raises `ModelMissing`, or `ModelUnreachable` if Ollama goes away."""
    refuse_cloud(spec.name)
    packed = folder.packed_model(spec.name)
    if (packed / "recipe.json").is_file() and (spec.source is None or not Path(spec.source).exists()):
        recipe = json.loads((packed / "recipe.json").read_bytes())
        _create(api, spec.name, sorted(packed.glob("*.gguf")), recipe, on_progress)
    elif spec.source is None:
        _pull(api, spec.name, spec.name, on_progress)
    elif is_hub_name(spec.source) and spec.tag and api.release() >= NO_CONVERTER:
        _pull(api, spec.tag, spec.name, on_progress)
    elif is_hub_name(spec.source):
        with locked(folder, on_progress):
            if find_model(api, spec.name):
                return
            source = folder.path / "downloads" / folder_name(spec.source)
            if not source.is_dir():
                download(spec.source, source, spec.megabytes, on_progress)
            _import(api, spec, source, on_progress)
            # Ollama now has its own copy.
            shutil.rmtree(source)
    else:
        _import(api, spec, Path(spec.source), on_progress)
    if not find_model(api, spec.name):
        raise ModelMissing(f'Ollama stopped before it had all of "{spec.name}".', "Run setup again.")


def _pull(api: OllamaApi, tag: str, name: str, on_progress: OnProgress) -> None:
    refuse_cloud(tag)
    with _client(api, f'pull "{tag}"') as client:
        _follow((update.model_dump() for update in client.pull(tag, stream=True)), "Pulling", tag, on_progress)
        if tag != name:
            client.copy(tag, name)


def _model_files(source: Path) -> list[Path]:
    if not source.exists():
        raise ModelMissing(f"There is no {source}.", "Correct the path.")
    if source.is_dir() and (weights := sorted(source.glob("*.safetensors"))):
        return [*weights, *sorted(source.glob("*.json")), *source.glob("tokenizer.model"), *source.glob("*.jinja")]
    files = sorted(source.glob("*.gguf")) if source.is_dir() else [source]
    if len(files) != 1 or not _is_gguf(files[0]):
        raise ModelMissing(f"{source} is not a language model.", "Name one GGUF file, or a folder of safetensors.")
    return files


def _is_gguf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == b"GGUF"
    except OSError as error:
        raise ModelMissing(f"Cannot read {path}: {error.strerror}.", "Check its permissions.") from error


def _import(api: OllamaApi, spec: LanguageModelSpec, source: Path, on_progress: OnProgress) -> None:
    files, template, stop = _model_files(source), spec.template, spec.stop
    if template == "chatml" or (template is None and any(map(_speaks_chatml, files))):
        template, stop = _CHATML, stop or _CHATML_STOPS
    if template is None and any(path.name == _TEMPLATE_FILE for path in files):
        raise ModelMissing(
            f"{source} has its chat template in {_TEMPLATE_FILE}, which Ollama does not read.",
            "Give the model a `template` in models.toml, or import a GGUF file of it.",
        )
    quantize = spec.quantize if api.release() < NO_CONVERTER else None
    recipe = {"template": template, "parameters": stop and {"stop": stop}, "quantize": quantize}
    _create(api, spec.name, files, {key: value for key, value in recipe.items() if value}, on_progress)


def _speaks_chatml(path: Path) -> bool:
    """Ollama knows only some wordings of this template, and gives a model with another wording no template at all."""
    if path.name not in ("tokenizer_config.json", _TEMPLATE_FILE) and not _is_gguf(path):
        return False
    with path.open("rb") as file:
        return bool(_CHATML_IN_TEMPLATE.search(file.read(_HEADER_BYTES)))


def _create(api: OllamaApi, name: str, files: list[Path], recipe: Json, on_progress: OnProgress) -> None:
    """The files go over HTTP, so this also works for an Ollama that runs as another user or on another machine."""
    with _client(api, f'import "{name}"') as client:
        digests = {}
        for done, path in enumerate(files):
            on_progress(Progress("Importing", done, len(files), "files", name))
            digests[path.name] = client.create_blob(path)
        # The client has no field for a recipe's renderer, without which some models misread their prompts.
        request = {"model": name, "files": digests, **recipe}
        _follow(api.stream("/api/create", request, time.monotonic() + SILENCE_SECONDS), "Converting", name, on_progress)


def _follow(updates: Iterable[Json], stage: str, name: str, on_progress: OnProgress) -> None:
    on_progress(Progress(stage, detail=name))
    layers: dict[str, tuple[int, int]] = {}
    started, at_start = time.monotonic(), None
    for update in updates:
        if update.get("total"):
            layers[update.get("digest") or ""] = (update.get("completed") or 0, update["total"])
            done, total = (sum(sizes) // MEGABYTE for sizes in zip(*layers.values(), strict=True))
            # A pull goes on from where it once stopped.
            at_start = done if at_start is None else at_start
            rate = (done - at_start) / max(time.monotonic() - started, 1)
            on_progress(Progress(stage, done, total, "MB", name, rate))


@contextlib.contextmanager
def _client(api: OllamaApi, action: str) -> Iterator[ollama.Client]:
    # The client would send OLLAMA_API_KEY, which is for ollama.com, to any host.
    hooks = {"request": [lambda request: request.headers.pop("authorization", None)]}
    timeout = httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS)
    try:
        with ollama.Client(api.host.url, timeout=timeout, event_hooks=hooks, **client_options(api.host)) as client:
            yield client
    except (ollama.ResponseError, Refused) as error:
        reason = error.reason if isinstance(error, Refused) else str(error.error)
        raise ModelMissing(
            f"Ollama could not {action}: {' '.join(reason.split()).rstrip('.')}.",
            "Mend that and run setup again, or choose another model with --model or --profile.",
        ) from error
    except (httpx.RequestError, ConnectionError) as error:
        raise unreachable(api.host, error) from error
