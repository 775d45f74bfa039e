"""The models, as a front end sees them. Nothing heavy is imported until it is used."""

from __future__ import annotations

import dataclasses
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from workstation.core.errors import ModelFailed, ModelMissing
from workstation.core.progress import OnProgress, ignore_progress
from workstation.core.settings.load import Settings
from workstation.core.settings.models import ModelSettings
from workstation.models.encoders import Encoders
from workstation.models.folder import ModelsFolder
from workstation.models.ollama_host import OllamaHost, parse_host, parse_server
from workstation.models.profiles import ROLES, LanguageModelSpec, Profile, is_hub_name, load_profile

if TYPE_CHECKING:
    from workstation.api.doctor import Checkup
    from workstation.models.completions import ServedModel
    from workstation.models.ollama_server import OllamaServer
    from workstation.models.server_model import ServerApi


@dataclass(frozen=True, slots=True)
class ModelInfo:
    role: str
    name: str
    megabytes: int
    """To download; 0 for a model from a folder."""
    licence: str


@dataclass(frozen=True, slots=True)
class ModelsStatus:
    profile: str
    missing: tuple[ModelInfo, ...]
    """The encoders that `setup` has yet to fetch."""
    model: ModelInfo | None
    """The language model that is chosen, whether or not Ollama has it. None when it is switched off."""
    ollama_host: str
    """Or the address of the server that is used in its place."""
    ollama_is_local: bool
    """False means that prompts go to another machine."""
    folder: Path
    optional: tuple[ModelInfo, ...] = ()
    """What `setup` would add, though runs do without it."""


@dataclass(frozen=True, slots=True)
class SetupResult:
    fetched: tuple[str, ...]
    """The models that this call installed."""
    model: str | None
    """The language model that is ready."""
    note: str | None
    """What is lacking, and how to mend that."""


class Models:
    def __init__(self, settings: Settings, home: Path) -> None:
        self._all_settings = settings
        self._settings = settings.models
        self._home = home
        self._server: OllamaServer | None = None
        self._model: ServedModel | None = None
        self._served: ServerApi | None = None
        self._lock = threading.Lock()

    @cached_property
    def profile(self) -> Profile:
        return load_profile(self._settings.profile, self._home)

    @cached_property
    def encoders(self) -> Encoders:
        return Encoders(self.profile, self._settings)

    def language_model(self) -> tuple[ServedModel | None, str | None]:
        """The model; or None, with one line on why and how to mend it. Starts Ollama if need be.

        Raises `ModelMissing` for a model that was asked for by name.
        """
        if not self._settings.llm:
            return None, None
        try:
            return self._open(self.chosen()), None
        except (ModelMissing, ModelFailed) as error:
            return None, self._excuse(error)

    def status(self) -> ModelsStatus:
        """Reads a few small files; starts and contacts nothing."""
        missing = []
        for role, encoder in self.profile.encoders.items():
            try:
                self.encoders.installed(role)
            except ModelMissing:
                size = encoder.megabytes if is_hub_name(encoder.source) else 0
                missing.append(ModelInfo(role, encoder.source, size, encoder.licence))
        spec, host = self.chosen(), self.host
        model = ModelInfo("language model", spec.name, spec.megabytes, spec.licence) if self._settings.llm else None
        needed, optional = (tuple(one for one in missing if (one.role in ROLES) is side) for side in (True, False))
        place = host.address, host.is_loopback, self.folder.path
        return ModelsStatus(self.profile.name, needed, model, *place, optional)

    def what_setup_adds(self) -> str | None:
        """One line for an installation that lacks the generator."""
        for info in self.status().optional:
            size = f" ({info.megabytes:,} MB to download)" if info.megabytes else ""
            return (
                f"The built-in reader is working without {info.name}, and so misses more answers. "
                f"`{self.profile.setup_command}` adds it{size}."
            )
        return None

    def available(self) -> list[str]:
        """The names of the server's local models; none if it does not answer."""
        from workstation.models.language_model import local_models

        try:
            if (spec := self.chosen()).server:
                return sorted(row["id"] for row in self._connect(spec).models())
            return local_models(self.ollama.connect())
        except ModelFailed:
            return []

    def use(self, name: str | None) -> None:
        """Later runs use this model, or none. If it cannot be used, this raises and nothing changes."""
        if name is not None:
            self._open(self.chosen(name))
        self._settings = dataclasses.replace(self._settings, model=name, llm=name is not None)

    def setup(
        self,
        on_progress: OnProgress = ignore_progress,
        *,
        source: str | Path | None = None,
        from_folder: str | Path | None = None,
    ) -> SetupResult:
        """Fetches what is missing; with `from_folder`, from there and never from the network.

        `source` is a GGUF file or a safetensors folder to import as the language model.
        """
        given = None if from_folder is None else Path(from_folder).expanduser().absolute()
        fetched, lacking = self._set_up_encoders(given, on_progress)
        result = self._set_up_model(fetched, given, source, on_progress)
        return dataclasses.replace(result, note=" ".join(filter(None, (result.note, lacking))) or None)

    def _set_up_encoders(self, given: Path | None, on_progress: OnProgress) -> tuple[list[str], str | None]:
        """What was installed, and why the generator was not."""
        from workstation.models.adopt import adopt_encoders
        from workstation.models.fetch import fetch_encoders

        before, profile, why = self.status(), self.profile, None
        if given:
            adopt_encoders(profile, given, self.folder, on_progress)
        roles = fetch_encoders(profile, self.folder, self._settings, on_progress, ROLES)
        if generator := profile.encoders.get("generator"):
            at_hand = self.folder.encoder("generator", generator).source.is_dir() or profile.own_folder("generator")
            try:
                if at_hand or not given:
                    roles += fetch_encoders(profile, self.folder, self._settings, on_progress, ["generator"])
            except ModelMissing as error:
                why = error.message
        missed = [info.name for info in (*before.missing, *before.optional) if info not in self.status().optional]
        fetched = list(dict.fromkeys([*missed, *(profile.encoders[role].source for role in roles)]))
        return fetched, " ".join(filter(None, (why, self.what_setup_adds()))) or None

    def _set_up_model(
        self, fetched: list[str], given: Path | None, source: str | Path | None, on_progress: OnProgress
    ) -> SetupResult:
        if not self._settings.llm:
            return SetupResult(tuple(fetched), None, None)
        spec = self.chosen()
        if source is not None:
            path = Path(source).expanduser().absolute()
            spec = LanguageModelSpec(self._settings.model or _name_for(path), str(path))
        try:
            if not spec.server and self._install(spec, given, source is not None, on_progress):
                fetched.append(spec.name)
            return SetupResult(tuple(fetched), self._open(spec).name, None)
        except (ModelMissing, ModelFailed) as error:
            if source is not None:
                raise
            # A bundle may arrive before Ollama does. Its model is kept, and a later `setup` imports it.
            waits = given and isinstance(error, ModelFailed)
            if self.profile.has_own_model and isinstance(error, ModelMissing) and not self._settings.model:
                raise
            return SetupResult(tuple(fetched), None, _without_model(error) if waits else self._excuse(error))

    def doctor(self, on_progress: OnProgress = ignore_progress, *, measure: bool = True) -> Checkup:
        """Checks the installation, and downloads nothing. `measure` also times the models."""
        from workstation.api.doctor import examine

        return examine(self, self._all_settings, self._home, measure, on_progress)

    def close(self) -> None:
        """Stops the Ollama that was started here. A generation in progress ends with `Cancelled`."""
        with self._lock:
            server, self._server, self._model = self._server, None, None
            served, self._served = self._served, None
        if server:
            server.close()
        if served:
            served.close()
        if "encoders" in vars(self):
            self.encoders.close()

    @property
    def ollama(self) -> OllamaServer:
        from workstation.models.ollama_server import OllamaServer

        with self._lock:
            self._server = self._server or OllamaServer(self._settings.ollama_host)
            return self._server

    @property
    def host(self) -> OllamaHost:
        """Where the prompts go."""
        server = self.chosen().server
        return parse_server(server) if server else parse_host(self._settings.ollama_host)

    @property
    def settings(self) -> ModelSettings:
        return self._settings

    @property
    def folder(self) -> ModelsFolder:
        return ModelsFolder.of(self._settings)

    def chosen(self, name: str | None = None) -> LanguageModelSpec:
        """The language model of that name, or else the one in use."""
        own, name = self.profile.language_model, name or self._settings.model
        if server := self._settings.server:
            return LanguageModelSpec(name or "", context=own.context, server=server, key_env=own.key_env)
        if name in (None, own.name):
            return own
        return LanguageModelSpec(str(name), context=own.context, server=own.server, key_env=own.key_env)

    def _install(self, spec: LanguageModelSpec, given: Path | None, again: bool, on_progress: OnProgress) -> bool:
        from workstation.models.adopt import adopt_language_model, find_repository
        from workstation.models.language_model import find_model, refuse_cloud

        refuse_cloud(spec.name)
        at_hand = not given or adopt_language_model(spec.name, given, self.folder, on_progress)
        api = self.ollama.connect()
        if find_model(api, spec.name) and not again:
            return False
        if given and not at_hand and (spec.source is None or is_hub_name(spec.source)):
            if not (repository := spec.source and find_repository(given, spec.source)):
                raise ModelMissing(f'{given} does not hold "{spec.name}".', "Import a model with: setup --import FILE")
            spec = dataclasses.replace(spec, source=str(repository))
        from workstation.models.ollama_install import install_model

        install_model(api, spec, self.folder, on_progress)
        return True

    def _open(self, spec: LanguageModelSpec) -> ServedModel:
        from workstation.models.language_model import open_model, refuse_cloud
        from workstation.models.server_model import open_served

        refuse_cloud(spec.name)
        fix = f"Run: {self.profile.setup_command}"
        if spec.name != self.profile.language_model.name:
            fix = f"Choose one from `ollama list`, or run: workstation setup --model {spec.name}"
        model: ServedModel
        if spec.server:
            model = open_served(self._connect(spec), spec, self._settings.timeout)
        else:
            model = open_model(self.ollama.connect(), spec.name, spec.context, self._settings, fix)
        if self._model and self._model.name == model.name:
            model.speed = self._model.speed
        self._model = model
        return model

    def _connect(self, spec: LanguageModelSpec) -> ServerApi:
        from workstation.models.server_model import connect

        with self._lock:
            self._served = self._served or connect(spec)
            return self._served

    def _excuse(self, error: ModelMissing | ModelFailed) -> str:
        """The line for running without the language model, unless the user has asked for that very one."""
        if name := self._settings.model:
            lead = "" if name in error.message else f'The model "{name}" cannot be used. '
            raise ModelMissing(lead + error.message, error.fix) from error
        if self._settings.server:
            raise ModelMissing(error.message, error.fix) from error
        return _without_model(error)


def _without_model(error: Exception) -> str:
    return f"Running without a language model. {error}"


def _name_for(path: Path) -> str:
    name = path.name.lower().removesuffix(".gguf")
    return "".join(c if c.isascii() and (c.isalnum() or c in "._") else "-" for c in name).strip("-._") or "imported"
