"""The four encoders and the generator, behind `core.scorers.Scorers`. Each loads when it is first needed."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from workstation.core.errors import ModelMissing
from workstation.core.scorers import Continuation, Entailment, Span
from workstation.core.settings.models import ModelSettings
from workstation.core.wording import abridged
from workstation.models.folder import EncoderFiles, Manifest, ModelsFolder, Runtime
from workstation.models.profiles import ROLES, Profile, Role, is_hub_name
from workstation.models.score_cache import ScoreCache, cache_key

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from workstation.core.scorers import Vectors
    from workstation.models.generator import Generator
    from workstation.models.network import Floats, Network

# Each thread holds its own activations, and past this many the memory bus is the limit on a laptop.
MAX_THREADS = 8
# The share of a question, and the overlap of windows, with which SQuAD readers are trained.
QUESTION_TOKENS = 64
WINDOW_OVERLAP = 128
# No text has longer tokens on average, so what lies past this is not worth tokenizing only to be cut.
_CHARACTERS_A_TOKEN = 40
REMEMBERED_REPLIES = 512
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Installed:
    files: EncoderFiles
    manifest: Manifest
    runtime: Runtime
    window: int

    @property
    def scoring(self) -> str:
        """All that a result depends on, apart from its input."""
        return f"{self.manifest.fingerprint} {self.manifest.format} {self.runtime} {self.window}"


@dataclass(frozen=True)
class _Loaded:
    tokenizer: Tokenizer
    network: Network


class Encoders:
    def __init__(self, profile: Profile, settings: ModelSettings) -> None:
        self._profile = profile
        self._settings = settings
        self._folder = ModelsFolder.of(settings)
        self._cache = ScoreCache(Path(settings.score_cache).expanduser() if settings.score_cache else None)
        self._installed: dict[Role, Installed] = {}
        self._loaded: dict[Role, _Loaded] = {}
        self._locks = {role: threading.Lock() for role in profile.encoders}
        self._generator: Generator | None = None
        # Not the score cache, which may be a file and holds no text.
        self._generated = lru_cache(REMEMBERED_REPLIES)(self._generate)
        self.limit_threads(None)

    @property
    def embedder_id(self) -> str:
        spec = self._profile.encoders["embedder"]
        # A folder's weights can change under the same name.
        model = spec.source if is_hub_name(spec.source) else self.installed("embedder").manifest.fingerprint
        precision = "int8" if self._folder.wanted_runtime(self._settings) == "onnx-int8" else "float"
        return "|".join((model, precision, str(spec.window), spec.query_prefix, spec.passage_prefix)).rstrip("|")

    @property
    def languages(self) -> frozenset[str]:
        specs = self._profile.encoders
        return frozenset(specs["reader"].languages) & frozenset(specs["entailment"].languages)

    def limit_threads(self, threads: int | None) -> None:
        """For every later call. None or 0 goes back to the settings."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._threads = min(cores, threads or self._settings.threads or MAX_THREADS)

    def warm(self, *roles: Role) -> None:
        """Loads these encoders now, or all that are installed if none is named."""
        for role in roles or ROLES:
            self._load(role) if role != "generator" else self._load_generator()
        if not roles and self.can_generate:
            self._load_generator()

    def installed(self, role: Role) -> Installed:
        """Raises `ModelMissing`. Loads nothing."""
        if role not in self._installed:
            spec = self._profile.encoders[role]
            files = self._folder.encoder(role, spec)
            manifest = files.read()
            runtime = manifest and files.runtime(manifest, self._folder.wanted_runtime(self._settings))
            if not manifest or not runtime:
                state = "is not ready" if files.path.exists() else "is not installed"
                raise ModelMissing(f"The {role} model ({spec.source}) {state}.", f"Run: {self._profile.setup_command}")
            self._installed[role] = Installed(files, manifest, runtime, min(spec.window, manifest.window))
        return self._installed[role]

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        import numpy as np

        spec = self._profile.encoders["embedder"]
        prefix = spec.query_prefix if query else spec.passage_prefix
        # With no texts, one is embedded all the same, for the width of the empty matrix.
        vectors = np.stack(self._score("embedder", [(prefix + text,) for text in texts or [""]], self._run))
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors[: len(texts)]

    def embed_examples(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        model = self.installed("embedder")
        key = cache_key(f"{model.scoring} {self.embedder_id}", texts)
        path = model.files.path / f".examples-{key.hex()}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path))
        vectors = self.embed(texts, query=True)
        partial = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.npy")
        # The folder may be read-only.
        with suppress(OSError):
            np.save(partial, vectors)
            partial.replace(path)
        return vectors

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        query = abridged(query)
        return [float(logits[0]) for logits in self._score("reranker", [(query, text) for text in texts], self._run)]

    def read(self, question: str, texts: Sequence[str]) -> list[list[Span]]:
        tables = self._score("reader", [(question, text) for text in texts], self._read)
        return [[Span(int(s), int(e), float(margin)) for s, e, margin in table.reshape(-1, 3)] for table in tables]

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        import numpy as np

        results = []
        for logits in self._score("entailment", pairs, self._run):
            weights = np.exp(logits.astype(float) - logits.max())
            labels = self.installed("entailment").manifest.labels
            share = dict(zip(labels, (weights / weights.sum()).tolist(), strict=True))
            results.append(Entailment(share["entailment"], share["neutral"], share["contradiction"]))
        return results

    @property
    def can_generate(self) -> bool:
        try:
            return "generator" in self._profile.encoders and bool(self.installed("generator"))
        except ModelMissing:
            return False

    def generate(self, prompt: str, *, ways: int = 1, max_tokens: int = 16) -> list[Continuation]:
        return list(self._generated(_LONE_SURROGATE.sub("\ufffd", prompt), ways, max_tokens))

    def _generate(self, prompt: str, ways: int, max_tokens: int) -> list[Continuation]:
        return self._load_generator().run(prompt, ways, max_tokens)

    def _load_generator(self) -> Generator:
        from workstation.models.generator import Generator

        model = self.installed("generator")
        with self._locks["generator"], _loading("generator", model, self._profile.setup_command):
            self._generator = self._generator or Generator(model.files, model.window, self._threads)
            return self._generator

    def forget(self) -> None:
        """Drops the results that are remembered in memory, so that what follows can be timed fairly."""
        self._cache.forget()
        self._generated.cache_clear()

    def close(self) -> None:
        self._cache.close()

    def _score(
        self, role: Role, inputs: Sequence[Texts], compute: Callable[[Role, list[Texts]], list[Floats]]
    ) -> list[Floats]:
        import numpy as np

        if not inputs:
            return []
        name = f"{role} {self.installed(role).scoring}"
        keys = [cache_key(name, texts) for texts in inputs]
        known = self._cache.get(keys)
        if missing := {key: texts for key, texts in zip(keys, inputs, strict=True) if key not in known}:
            clean = [tuple(_LONE_SURROGATE.sub("\ufffd", text) for text in texts) for texts in missing.values()]
            fresh = {key: output.tobytes() for key, output in zip(missing, compute(role, clean), strict=True)}
            self._cache.put(fresh)
            known |= fresh
        return [np.frombuffer(known[key], dtype=np.float32) for key in keys]

    def _run(self, role: Role, inputs: list[Texts]) -> list[Floats]:
        model = self._load(role)
        limit = self.installed(role).window * _CHARACTERS_A_TOKEN
        tokens = [model.tokenizer.encode(first[:limit], rest[0][:limit] if rest else None) for first, *rest in inputs]
        return model.network.run(tokens, self._threads)

    def _read(self, role: Role, inputs: list[Texts]) -> list[Floats]:
        import numpy as np

        from workstation.models.spans import best_spans

        model = self._load(role)
        question = self._shorten(model.tokenizer, inputs[0][0].strip())
        firsts = [model.tokenizer.encode(question, text) for _, text in inputs]
        windows = [[first, *first.overflowing] for first in firsts]
        logits = iter(model.network.run([window for some in windows for window in some], self._threads))
        found = [
            best_spans(text, [(window, next(logits)) for window in some])
            for (_, text), some in zip(inputs, windows, strict=True)
        ]
        return [np.array([(s.start, s.end, s.margin) for s in spans], dtype=np.float32).ravel() for spans in found]

    def _shorten(self, tokenizer: Tokenizer, question: str) -> str:
        """A question that would leave the text no room loses its start: what is asked tends to come last."""
        question = question[-QUESTION_TOKENS * _CHARACTERS_A_TOKEN :]
        room = min(QUESTION_TOKENS, self.installed("reader").window // 4)
        # It goes in as the second text, since only that may overflow the window.
        while len(tokenizer.encode("", question, add_special_tokens=False)) > room:
            question = question[len(question) // 8 + 1 :]
        return question

    def _load(self, role: Role) -> _Loaded:
        model = self.installed(role)
        with self._locks[role]:
            if role not in self._loaded:
                self._loaded[role] = _load(role, model, self._profile.setup_command)
            return self._loaded[role]


@contextmanager
def _loading(role: Role, model: Installed, setup_command: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # The libraries raise plain Exception for a damaged file.
        raise ModelMissing(
            f"The {role} model does not load: {str(error).partition(chr(10))[0].rstrip('.')}.",
            f"Delete {model.files.path} and run: {setup_command}",
        ) from error


def _load(role: Role, model: Installed, setup_command: str) -> _Loaded:
    from tokenizers import Tokenizer

    from workstation.models.network import OnnxNetwork

    network: Network
    with _loading(role, model, setup_command):
        # `tokenizers` keeps the interpreter lock while it loads, which stalls the TUI's keys.
        tokenizer = Tokenizer.from_file(str(model.files.tokenizer))
        if model.runtime == "torch":
            from workstation.models.torch_network import TorchNetwork

            network = TorchNetwork(model.files.source, role)
        else:
            network = OnnxNetwork(model.files.graph(model.runtime))
    # "[SEP]" or "</s>" in a document is text like any other.
    tokenizer.encode_special_tokens = True
    if role == "reader":
        overlap = min(WINDOW_OVERLAP, model.window // 3)
        tokenizer.enable_truncation(max_length=model.window, stride=overlap, strategy="only_second")
    else:
        tokenizer.enable_truncation(model.window)
    return _Loaded(tokenizer, network)
