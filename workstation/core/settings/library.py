"""The `[library]` section."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LibrarySettings:
    name: str = "default"
    """The library that commands use."""
