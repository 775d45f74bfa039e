"""`models.toml`: which model plays each role."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from workstation.core.errors import SettingsError
from workstation.core.settings.fields import BadValue, build, within
from workstation.core.settings.load import read_toml

FORMAT = 1

Role = Literal["embedder", "reranker", "reader", "entailment", "generator"]
ROLES: tuple[Role, ...] = ("embedder", "reranker", "reader", "entailment")
"""Those without which nothing runs."""

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_Entry = TypeVar("_Entry")


@dataclass(frozen=True)
class EncoderSpec:
    source: str
    """A Hugging Face name, or a folder."""
    megabytes: int = within(0, 0)
    licence: str = "not stated"
    window: int = within(512, 128)
    """The most tokens that it reads at once. A lower limit of the model's own wins."""
    languages: tuple[str, ...] = ("en",)
    """ISO 639-1 codes. Evidence is checked in those that both the reader and the entailment model list."""
    query_prefix: str = ""
    """This and the next are put before each text, for an embedder that expects it."""
    passage_prefix: str = ""


@dataclass(frozen=True)
class LanguageModelSpec:
    name: str
    """What its server calls it."""
    source: str | None = None
    """A Hugging Face name, a safetensors folder or a GGUF file. With none, Ollama pulls `name`."""
    megabytes: int = within(0, 0)
    licence: str = "not stated"
    context: int = within(4096, 256)
    """Tokens of prompt and reply together."""
    quantize: str | None = None
    """The type that Ollama gives an import, such as `q8_0`."""
    template: str | None = None
    """`chatml`, or a template in Ollama's syntax, for a source that brings none."""
    stop: tuple[str, ...] = ()
    tag: str | None = None
    """The same model in Ollama's library, for an Ollama that cannot import `source` from Hugging Face."""
    server: str | None = None
    """The address of an OpenAI-style server that runs it, in place of Ollama."""
    key_env: str = "WORKSTATION_API_KEY"
    """The variable that holds that server's key."""


@dataclass(frozen=True)
class _Choice:
    embedder: str
    reranker: str
    reader: str
    entailment: str
    generator: str
    """Empty for none."""
    language_model: str


@dataclass(frozen=True)
class _File:
    format: int = FORMAT
    profiles: dict[str, _Choice] = field(default_factory=dict)
    encoders: dict[str, EncoderSpec] = field(default_factory=dict)
    language_models: dict[str, LanguageModelSpec] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    name: str
    encoders: Mapping[Role, EncoderSpec]
    language_model: LanguageModelSpec
    has_own_model: bool
    """Its language model is not that of `default`, so to choose the profile is to ask for that model."""
    home: Path

    def own_folder(self, role: Role) -> Path | None:
        """The folder that this encoder comes from, unless it comes from Hugging Face."""
        source = self.encoders[role].source
        return None if is_hub_name(source) else self.home / Path(source).expanduser()

    @property
    def setup_command(self) -> str:
        return "workstation setup" + ("" if self.name == "default" else f" --profile {self.name}")


def is_hub_name(source: str) -> bool:
    """Whether a source reads `owner/name`. A relative folder is written `./owner/name`."""
    return bool(_HUB_NAME.fullmatch(source)) and not source.lower().endswith(".gguf")


def shipped_file(name: str) -> Path:
    """In a wheel it lies beside this module, and in a checkout at the root."""
    here = Path(__file__).parent
    return here / name if (here / name).exists() else here.parent.parent / name


def load_profile(name: str, home: Path) -> Profile:
    path = home / "models.toml"
    own = read_toml(path)
    if isinstance(own.get("format"), int) and own["format"] > FORMAT:
        raise SettingsError(f"{path} is from a newer version of the workstation.", "Upgrade the workstation.")
    try:
        file = build(_File, _inherit(_merge(read_toml(shipped_file("models.toml")), own)))
        if name not in file.profiles:
            raise SettingsError(f'There is no profile "{name}".', f"Choose one of: {', '.join(file.profiles)}.")
        choice = file.profiles[name]
        encoders = {role: _entry(file.encoders, "encoders", getattr(choice, role)) for role in ROLES}
        if choice.generator:
            encoders["generator"] = _entry(file.encoders, "encoders", choice.generator)
        model = _entry(file.language_models, "language_models", choice.language_model)
    except BadValue as error:
        raise SettingsError(f"In {path}, {error}.", "Correct that line, or delete it.") from error
    if model.source and not is_hub_name(model.source):
        model = dataclasses.replace(model, source=str(home / Path(model.source).expanduser()))
    return Profile(name, encoders, model, choice.language_model != file.profiles["default"].language_model, home)


def _merge(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = _merge(under[key], value) if both_tables else value
    return merged


def _inherit(table: dict[str, Any]) -> dict[str, Any]:
    profiles = table["profiles"]
    if not isinstance(profiles, dict) or not all(isinstance(choice, dict) for choice in profiles.values()):
        raise BadValue("each profile must be a table, written [profiles.NAME]")
    return {**table, "profiles": {name: profiles["default"] | choice for name, choice in profiles.items()}}


def _entry(entries: Mapping[str, _Entry], table: str, name: str) -> _Entry:
    if name not in entries:
        raise BadValue(f'a profile names "{name}", but there is no table [{table}.{name}]')
    return entries[name]
