"""Slow work, in daemon threads. Textual's own thread workers would make quitting wait for the model."""

import os
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from textual.app import App

from workstation.core.errors import Cancelled, WorkstationError

Result = TypeVar("Result")
OnError = Callable[[WorkstationError], object]

ERROR_LOG = "tui-errors.log"


class Background:
    """Work runs in a thread; `done` and `failed` are called in the app's."""

    def __init__(self, app: App[None], home: Path, on_error: OnError) -> None:
        self._app, self._home, self._on_error = app, home, on_error
        self._newest: dict[str, object] = {}

    def deliver(self, callback: Callable[..., object], *arguments: object) -> None:
        # The app's event loop may have closed a moment ago.
        with suppress(RuntimeError):
            self._app.call_later(callback, *arguments)

    def start(
        self,
        name: str,
        work: Callable[[], Result],
        done: Callable[[Result], object] | None = None,
        failed: OnError | None = None,
    ) -> threading.Thread:
        def run() -> None:
            try:
                result = work()
            except WorkstationError as error:
                if failed or not isinstance(error, Cancelled):
                    self.deliver(failed or self._on_error, error)
            except Exception as error:  # noqa: BLE001 (shown and logged, and the rest of the app lives on)
                if self._app.is_running:
                    self.deliver(failed or self._on_error, self._as_bug(name, error))
            else:
                if done:
                    self.deliver(done, result)

        thread = threading.Thread(target=run, name=f"tui-{name}", daemon=True)
        thread.start()
        return thread

    def newest(
        self, name: str, work: Callable[[], Result], done: Callable[[Result], object], failed: OnError | None = None
    ) -> None:
        """Like `start`, but the outcome is dropped if other work of this name has been started since."""
        self._newest[name] = token = object()

        def if_newest(callback: Callable[..., object]) -> Callable[[object], object]:
            return lambda outcome: self._newest[name] is token and callback(outcome)

        self.start(name, work, if_newest(done), if_newest(failed or self._on_error))

    def _as_bug(self, name: str, error: Exception) -> WorkstationError:
        if isinstance(error, OSError) and error.strerror:
            place = f" ({error.filename})" if error.filename else ""
            return WorkstationError(f"{error.strerror}{place}.", "Check the path, its rights and the free space.")
        log = self._home / ERROR_LOG
        fix = f"Try again. If it goes on, report it with the details in {log}."
        try:
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(log, "a", encoding="utf-8", errors="replace", opener=lambda p, f: os.open(p, f, 0o600)) as file:
                file.write(f"{datetime.now():%F %T} {name}\n{''.join(traceback.format_exception(error))}\n")
        except OSError:
            fix = "Try again. If it goes on, report this message."
        return WorkstationError(f"A bug in the workstation: {type(error).__name__}: {error}", fix)
