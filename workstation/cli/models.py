"""The commands `setup`, `doctor` and `bundle`."""

import contextlib
import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from workstation.cli import output
from workstation.cli.options import Json, Model, NoLlm, Profile
from workstation.cli.progress import show_progress

if TYPE_CHECKING:
    from workstation.api.models import Models

Source = Annotated[
    Path | None, Option("--import", metavar="PATH", help="Import a GGUF file or a safetensors folder into Ollama.")
]


def setup(
    profile: Profile = None, model: Model = None, no_llm: NoLlm = False, source: Source = None, as_json: Json = False
) -> None:
    """Fetch or import the models. No other command downloads one."""
    with contextlib.closing(_open_models(profile, model, no_llm)) as models:
        status = models.status()
        if status.missing:
            output.note(f"Installing into {status.folder}:")
        for info in status.missing:
            size = f"{info.megabytes} MB from huggingface.co, " if info.megabytes else ""
            output.note(f"  {info.role}: {info.name} ({size}licence {info.licence})")
        with show_progress() as on_progress:
            result = models.setup(on_progress, source=source)
    if result.note:
        output.note(result.note)
    if as_json:
        output.result_json(dataclasses.asdict(result))
        return
    output.result(f"The encoders and {result.model} are ready." if result.model else "The encoders are ready.")
    if source and result.model:
        output.result(f"Use it with: --model {result.model}")


def _open_models(profile: str | None, model: str | None, no_llm: bool) -> "Models":
    from workstation.api.models import Models
    from workstation.core.settings.load import find_home, load_settings

    home = find_home()
    flags = {"models.profile": profile, "models.model": model, "models.llm": False if no_llm else None}
    return Models(load_settings(home, flags), home)
