"""Reads the settings. A flag beats the environment, which beats `config.toml`."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workstation.core.errors import SettingsError
from workstation.core.settings.evidence import EvidenceSettings
from workstation.core.settings.fields import BadValue, build
from workstation.core.settings.library import LibrarySettings
from workstation.core.settings.models import ModelSettings
from workstation.core.settings.research import ResearchSettings
from workstation.core.settings.sources import NetworkSettings, SourceSettings, check_sources

FORMAT = 1

ENVIRONMENT = {
    "OLLAMA_HOST": "models.ollama_host",
    "WORKSTATION_PROFILE": "models.profile",
    "WORKSTATION_MODEL": "models.model",
    "WORKSTATION_SERVER": "models.server",
    "WORKSTATION_MODELS": "models.folder",
    "WORKSTATION_SCORE_CACHE": "models.score_cache",
    "WORKSTATION_LIBRARY": "library.name",
}


@dataclass(frozen=True)
class Settings:
    format: int = FORMAT
    """The version of the file's layout."""
    models: ModelSettings = field(default_factory=ModelSettings)
    library: LibrarySettings = field(default_factory=LibrarySettings)
    evidence: EvidenceSettings = field(default_factory=EvidenceSettings)
    research: ResearchSettings = field(default_factory=ResearchSettings)
    sources: dict[str, SourceSettings] = field(default_factory=dict)
    network: NetworkSettings = field(default_factory=NetworkSettings)

    def __post_init__(self) -> None:
        check_sources(self.sources)


def find_home(given: str | Path | None = None) -> Path:
    """The folder of libraries, runs and `config.toml`. It may not exist yet."""
    if chosen := given or os.environ.get("WORKSTATION_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("workstation", appauthor=False)


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file as people save it, byte-order mark included. A missing file is empty."""
    try:
        raw = path.read_bytes()
        return tomllib.loads(raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.", "Check its permissions.") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.", "Correct that line, or delete it.") from error


def load_settings(home: Path, flags: Mapping[str, object] | None = None) -> Settings:
    """`flags` maps names such as `models.profile` to values; None means "not given"."""
    path = home / "config.toml"
    table = read_toml(path)
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise SettingsError(f"{path} is from a newer version of the workstation.", "Upgrade the workstation.")
    try:
        build(Settings, table)
    except BadValue as error:
        raise SettingsError(f"In {path}, {error}.", "Correct that line, or delete it.") from error
    variables = {name: os.environ.get(variable) or None for variable, name in ENVIRONMENT.items()}
    for name, value in (*variables.items(), *(flags or {}).items()):
        if value is not None:
            section, _, key = name.partition(".")
            table.setdefault(section, {})[key] = value
    try:
        return build(Settings, table)
    except BadValue as error:
        raise SettingsError(f"A setting was given wrongly: {error}.") from error
