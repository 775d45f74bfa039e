"""What the layers above `models` may ask of the encoders and of the language model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from pydantic import BaseModel

    Vectors = NDArray[np.float32]

Shape = TypeVar("Shape", bound="BaseModel")
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Span:
    """A possible answer: `text[start:end]`."""

    start: int
    end: int
    margin: float
    """Its logit less that of "no answer". Above 0, the reader prefers it to abstaining."""


@dataclass(frozen=True, slots=True)
class Entailment:
    """Probabilities that sum to 1."""

    entails: float
    neutral: float
    contradicts: float


@dataclass(frozen=True, slots=True)
class Continuation:
    text: str
    log_probability: float
    whole: bool
    """False if the cap on tokens cut it off."""


class Scorers(Protocol):
    """The encoders. Each loads on first use, and all are safe to call from several threads."""

    @property
    def embedder_id(self) -> str:
        """Changes whenever vectors stop being comparable: another model, prefix or precision."""

    @property
    def languages(self) -> frozenset[str]:
        """ISO 639-1 codes of the languages that the span reader and the entailment model know."""

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """One unit vector a text."""

    def embed_examples(self, texts: Sequence[str]) -> Vectors:
        """As queries. They are kept on disk for the next process, so they must never be the user's texts."""

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """One logit a text: above 0 is likely relevant, below -8 hardly ever."""

    def read(self, question: str, texts: Sequence[str]) -> list[list[Span]]:
        """For each text, up to three spans that do not overlap, the best first."""

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Whether each (premise, hypothesis) pair holds."""

    @property
    def can_generate(self) -> bool:
        """Whether the generator is installed. The built-in roles do without it, less well."""

    def generate(self, prompt: str, *, ways: int = 1, max_tokens: int = 16) -> list[Continuation]:
        """The generator's likeliest replies, up to `ways` that begin differently."""


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    """Fixed text, so that Ollama can reuse it from call to call. It must describe the reply's shape."""
    user: str
    max_tokens: int
    stop: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reply(Generic[Value]):
    value: Value
    prompt_tokens: int
    output_tokens: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Said:
    """A reply in plain text."""

    text: str
    first: dict[str, float] = field(default_factory=dict, hash=False)
    """The likeliest first tokens, with their log-probabilities. Empty if the server gives none."""
    whole: bool = True
    """False if the cap on tokens cut it off."""


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    def warm(self, cancel: Event | None = None, seconds: float | None = None) -> None:
        """Loads the model, so that the first call is not charged for it. Raises as `ask` does."""

    def estimate_seconds(self, prompt: Prompt) -> float:
        """How long a call would take, by the rates measured so far."""

    def ask(
        self,
        prompt: Prompt,
        shape: type[Shape],
        *,
        seconds: float | None = None,
        cancel: Event | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply[Shape]:
        """A validated reply, within `seconds` in all. Raises `ModelFailed` after one retry, or `Cancelled`."""

    def say(self, prompt: Prompt, *, seconds: float | None = None, cancel: Event | None = None) -> Reply[Said]:
        """A reply that no schema binds. Raises as `ask` does."""
