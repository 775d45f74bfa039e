"""The `[models]` section."""

from dataclasses import dataclass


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
    folder: str | None = None
    """Where the encoders are kept. The default is the platform's cache folder."""
    score_cache: str | None = None
    """A file that keeps the encoders' results from one process to the next. It holds no text."""
