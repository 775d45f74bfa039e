"""The models, as a front end sees them."""

from functools import cached_property
from pathlib import Path

from workstation.core.scorers import LanguageModel
from workstation.core.settings.load import Settings
from workstation.models.encoders import Encoders
from workstation.models.profiles import load_profile


class Models:
    def __init__(self, settings: Settings, home: Path) -> None:
        self._settings = settings
        self._home = home

    @cached_property
    def encoders(self) -> Encoders:
        return Encoders(load_profile(self._settings.models.profile, self._home), self._settings.models)

    def language_model(self) -> tuple[LanguageModel | None, str | None]:
        return None, None

    def close(self) -> None:
        self.encoders.close()
