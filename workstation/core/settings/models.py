"""The `[models]` section."""

from dataclasses import dataclass
from typing import Literal

from workstation.core.settings.fields import within


@dataclass(frozen=True)
class ModelSettings:
    profile: str = "default"
    """A profile of `models.toml`."""
    model: str | None = None
    """An Ollama model to use in place of the profile's."""
    llm: bool = True
    """False runs without a language model."""
    ollama_host: str | None = None
    """Written as for `OLLAMA_HOST`."""
    server: str | None = None
    """An OpenAI-style server to use in place of Ollama. `model` is then one of its models."""
    parallel: int = within(1, 1, 64)
    """How many requests the language model's server is sent at once."""
    timeout: float = within(300.0, 1)
    """The most seconds that one call to the language model may take, loading it included."""
    folder: str | None = None
    """Where the encoders are kept. The default is the platform's cache folder."""
    runtime: Literal["auto", "torch", "onnx", "onnx-int8"] = "auto"
    """`auto` is torch where `setup` found a GPU or Apple silicon, else onnx-int8. `onnx` needs another `setup`."""
    threads: int = within(0, 0)
    """Cores for the encoders and the language model. 0 gives the encoders up to 8, and lets Ollama choose."""
    score_cache: str | None = None
    """A file that keeps the encoders' results from one process to the next. It holds no text."""
