"""Makes a bundle for a machine with no network, and installs one."""

import importlib.metadata
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from workstation.api.models import Models
from workstation.core.errors import ModelMissing, UsageError, WorkstationError
from workstation.core.progress import OnProgress, Progress, ignore_progress
from workstation.models.bundle import contents, install
from workstation.models.bundle.archive import write_archive
from workstation.models.bundle.target import Target, make_target
from workstation.models.bundle.wheels import collect_wheels
from workstation.models.folder import file_digest


@dataclass(frozen=True, slots=True)
class Bundle:
    path: str
    platform: str
    python: str
    model: str | None
    files: int
    size: int
    sha256: str


def make_bundle(
    models: Models,
    path: Path | None = None,
    *,
    platform: str | None = None,
    python: str | None = None,
    ollama: Path | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Bundle:
    """Packs the wheels and the chosen models, fetching what is not here. `path` is a file, or a folder to put it in."""
    target, version = make_target(platform, python), importlib.metadata.version("workstation")
    path = (path or Path()).expanduser().absolute()
    if path.is_dir():
        path /= f"workstation-{version}-{target.platform}-py{target.python}.tar"
    if not path.parent.is_dir():
        raise UsageError(f"There is no folder {path.parent}.", "Make it, or give another with --output.")
    try:
        # Beside the bundle, so that a half-written one never has its name.
        with tempfile.TemporaryDirectory(prefix=".bundle-", dir=path.parent) as scratch:
            packed = _collect(models, target, ollama, Path(scratch), on_progress)
            facts = {
                "version": version,
                "made": datetime.now(UTC).isoformat(timespec="seconds"),
                "platform": target.platform,
                "python": target.python,
                "setup_options": _setup_options(models),
            }
            files = write_archive(Path(scratch, "bundle"), packed, facts, on_progress)
            Path(scratch, "bundle").replace(path)
    except OSError as error:
        fix = "Give another place with --output. A FAT32 stick holds no file of over 4 GB."
        raise WorkstationError(f"Cannot write {path}: {error.strerror or error}.", fix) from error
    on_progress(Progress("Summing", detail=path.name))
    model = models.chosen().name if models.settings.llm else None
    return Bundle(str(path), target.platform, target.python, model, files, path.stat().st_size, file_digest(path))


def install_bundle(path: Path, to: Path | None = None) -> int:
    """Runs the bundle's own installer, which reports for itself. Returns its exit status."""
    try:
        install.read_manifest(path)
    except install.Refusal as error:
        raise WorkstationError(str(error)) from error
    except OSError as error:
        raise WorkstationError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error
    return subprocess.call([sys.executable, str(path.absolute()), *(["--to", str(to)] if to else [])])


def _collect(
    models: Models, target: Target, ollama: Path | None, scratch: Path, on_progress: OnProgress
) -> contents.Contents:
    programs = contents.ollama_files(ollama.expanduser(), target, scratch / "ollama") if ollama else {}
    result = models.setup(on_progress)
    if result.note:
        why = result.note.partition(". ")[2]
        raise ModelMissing(f"The language model cannot be packed. {why}", "(--no-llm makes a bundle without it.)")
    packed = contents.encoder_files(models.profile, models.folder)
    if result.model:
        packed |= contents.language_model_files(models.ollama.connect(), result.model)
    wheels = collect_wheels(target, scratch / "wheels", on_progress)
    licences = contents.licence_list(wheels, models.profile, models.chosen() if result.model else None, bool(programs))
    return {
        "LICENCES.txt": licences,
        **contents.home_files(models.profile, models.settings.model if result.model else None),
        **{f"wheels/{wheel.name}": wheel for wheel in wheels},
        **packed,
        **programs,
    }


def _setup_options(models: Models) -> list[str]:
    model = ["--model", models.settings.model] if models.settings.model else []
    return ["--profile", models.profile.name, *(model if models.settings.llm else ["--no-llm"])]
