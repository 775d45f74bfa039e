"""Whether the encoders and the language model are there, and fetching them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workstation.api.models import ModelsStatus, SetupResult
from workstation.core.errors import WorkstationError
from workstation.core.progress import Progress

if TYPE_CHECKING:
    from workstation.tui.desk import Desk


class Readiness:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._models = desk, desk.workstation.models
        self.status: ModelsStatus = self._models.status()
        self.checked = False
        """Whether Ollama has been asked yet."""
        self.model: str | None = None
        self.why_no_model: str | None = None
        self.progress: Progress | None = None

    def check(self) -> None:
        def found(outcome: tuple[str | None, str | None]) -> None:
            self.status, self.checked = self._models.status(), True
            self.model, self.why_no_model = outcome
            self._desk.touch()

        def ask_ollama() -> tuple[str | None, str | None]:
            model, why = self._models.language_model()
            return model.name if model else None, why and why.removeprefix("Running without a language model. ")

        self._desk.background.newest("model", ask_ollama, found, lambda error: found((None, str(error))))

    def use(self, name: str | None) -> None:
        self._desk.background.start("use model", lambda: self._models.use(name), lambda _: self.check())

    def set_up(self) -> None:
        def report(progress: Progress) -> None:
            self.progress = progress

        def ended() -> None:
            self.progress, self.status = None, self._models.status()
            self.check()
            if not self._desk.within:
                self._desk.indexer.follow()

        def done(result: SetupResult) -> None:
            ended()
            self._desk.tell(result.note or "The models are ready.", warning=bool(result.note))

        def failed(error: WorkstationError) -> None:
            ended()
            self._desk.problem(error, "What has been fetched so far is kept.")

        if not self.progress:
            self.progress = Progress("Setting up")
            self._desk.background.start("setup", lambda: self._models.setup(report), done, failed)
            self._desk.touch()
