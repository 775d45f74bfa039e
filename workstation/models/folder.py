"""The models folder: where each encoder's files lie, and the manifest that says they are complete."""

import dataclasses
import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from workstation.core.settings.models import ModelSettings
from workstation.models.profiles import EncoderSpec, Role, is_hub_name

FORMAT = 1
"""Of a converted encoder. `setup` converts again what is in another format."""

Runtime = Literal["torch", "onnx", "onnx-int8"]

_ACCELERATOR = "accelerator"


@dataclass(frozen=True)
class Manifest:
    source: str
    role: Role
    fingerprint: str
    """Of the source's files."""
    window: int
    labels: list[str]
    """The names of a classifier's outputs, in order."""
    sizes: dict[str, int]
    """Of the converted files, by name."""
    refused: dict[str, str]
    """The runtimes that could not reproduce the model, and why."""
    format: int = FORMAT


@dataclass(frozen=True)
class EncoderFiles:
    path: Path

    @property
    def source(self) -> Path:
        return self.path / "source"

    @property
    def tokenizer(self) -> Path:
        return self.path / "tokenizer.json"

    def graph(self, runtime: Runtime) -> Path:
        return self.path / ("int8.onnx" if runtime == "onnx-int8" else "float.onnx")

    @property
    def manifest(self) -> Path:
        return self.path / "encoder.json"

    def read(self) -> Manifest | None:
        """None unless the encoder is whole, and in today's format."""
        try:
            manifest = Manifest(**json.loads(self.manifest.read_bytes()))
            whole = all((self.path / name).stat().st_size == size for name, size in manifest.sizes.items())
        except (OSError, ValueError, TypeError):
            return None
        return manifest if whole and manifest.format == FORMAT else None

    def write(self, manifest: Manifest) -> None:
        partial = self.manifest.with_suffix(".partial")
        partial.write_text(json.dumps(dataclasses.asdict(manifest), indent=1), encoding="utf-8")
        partial.replace(self.manifest)

    def runtime(self, manifest: Manifest, wanted: Runtime) -> Runtime | None:
        """The nearest to `wanted` that reproduces this model. None if `setup` has yet to try."""
        if manifest.role == "generator":
            # It has one form, whatever runs the encoders.
            return wanted
        order: tuple[Runtime, ...] = ("onnx-int8", "onnx", "torch")
        runtime = next(runtime for runtime in order[order.index(wanted) :] if runtime not in manifest.refused)
        ready = self.source.is_dir() if runtime == "torch" else self.graph(runtime).name in manifest.sizes
        return runtime if ready else None


@dataclass(frozen=True)
class ModelsFolder:
    path: Path

    @classmethod
    def of(cls, settings: ModelSettings) -> "ModelsFolder":
        if settings.folder:
            return cls(Path(settings.folder).expanduser().absolute())
        from platformdirs import user_cache_path

        return cls(user_cache_path("workstation", appauthor=False) / "models")

    def encoder(self, role: Role, spec: EncoderSpec) -> EncoderFiles:
        return EncoderFiles(self.path / role / folder_name(spec.source))

    def packed_model(self, name: str) -> Path:
        """Where a bundle leaves a language model, for `setup` to import."""
        return self.path / "language_model" / re.sub(r"[^\w.-]", "_", name.lower())

    def wanted_runtime(self, settings: ModelSettings) -> Runtime:
        if settings.runtime != "auto":
            return settings.runtime
        return "torch" if (self.path / _ACCELERATOR).exists() else "onnx-int8"

    def record_accelerator(self, device: str | None) -> None:
        """Finding a GPU takes torch's import, so `setup` looks once and the other commands read this."""
        if device:
            (self.path / _ACCELERATOR).write_text(device, encoding="utf-8")
        else:
            (self.path / _ACCELERATOR).unlink(missing_ok=True)


def folder_name(source: str) -> str:
    if is_hub_name(source):
        return source.replace("/", "--")
    return f"{Path(source).name}-{hashlib.sha256(source.encode(errors='replace')).hexdigest()[:8]}"


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def visible_files(folder: Path) -> list[Path]:
    """Without what git, the Hub's client and file managers keep for themselves."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def fingerprint(folder: Path) -> str:
    listing = "".join(f"{file_digest(path)} {path.relative_to(folder).as_posix()}\n" for path in visible_files(folder))
    return hashlib.sha256(listing.encode(errors="replace")).hexdigest()[:16]
