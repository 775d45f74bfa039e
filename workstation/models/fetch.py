"""Brings the encoders into the models folder. Only `setup` and `bundle` come here."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from workstation.core.errors import ModelMissing
from workstation.core.progress import OnProgress, Progress
from workstation.core.settings.models import ModelSettings
from workstation.models.folder import EncoderFiles, ModelsFolder, Runtime, fingerprint, visible_files
from workstation.models.profiles import EncoderSpec, Profile, Role

MEGABYTE = 1_000_000
_POLL_SECONDS = 0.25


@contextlib.contextmanager
def locked(folder: ModelsFolder, on_progress: OnProgress) -> Iterator[None]:
    """Keeps a second `setup` out, and turns a full or read-only disk into an error with its fix."""
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.path / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            on_progress(Progress("Waiting", detail="for another setup to finish"))
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise ModelMissing(
            f"Cannot put the models into {folder.path}: {error.strerror or error}.",
            "Free some space, or name another folder in WORKSTATION_MODELS.",
        ) from error


def fetch_encoders(
    profile: Profile, folder: ModelsFolder, settings: ModelSettings, on_progress: OnProgress, roles: Sequence[Role]
) -> list[Role]:
    """Fetches and converts those that are missing, damaged or changed, and returns their roles."""
    # `auto` converts on a machine with a GPU too, so that the folder also serves one that has none.
    runtime: Runtime = "onnx-int8" if settings.runtime == "auto" else settings.runtime
    wanted = {role: profile.encoders[role] for role in roles if not _current(profile, role, folder, runtime)}
    if not wanted:
        return []
    with locked(folder, on_progress):
        wanted = {role: spec for role, spec in wanted.items() if not _current(profile, role, folder, runtime)}
        for role, spec in wanted.items():
            _fetch_source(folder.encoder(role, spec), spec, profile.own_folder(role), on_progress)
        _convert(wanted, folder, runtime, on_progress)
    return list(wanted)


def download(name: str, target: Path, megabytes: int, on_progress: OnProgress) -> None:
    """`target` appears only when it is whole. A broken download goes on from the files that it had finished."""
    partial = target.with_name(f".{target.name}.partial")
    partial.mkdir(parents=True, exist_ok=True)
    started, at_start = time.monotonic(), _megabytes(partial)
    with _worker("download", name, str(partial)) as process:
        while True:
            done = _megabytes(partial)
            rate = (done - at_start) / max(time.monotonic() - started, _POLL_SECONDS)
            on_progress(Progress("Downloading", done, max(megabytes, done) if megabytes else None, "MB", name, rate))
            with contextlib.suppress(subprocess.TimeoutExpired):
                problem, _ = process.communicate(timeout=_POLL_SECONDS)
                break
    if process.returncode:
        raise ModelMissing(
            f"Could not download {name} from Hugging Face: {problem.strip().rstrip('.') or 'it was stopped'}.",
            "Check the name and the connection, and run setup again. With no network, use `workstation bundle`.",
        )
    shutil.rmtree(partial / ".cache", ignore_errors=True)
    partial.replace(target)


def copy_folder(source: Path, target: Path) -> None:
    """What was at `target` stays until the copy is whole."""
    partial = target.with_name(f".{target.name}.copy")
    shutil.rmtree(partial, ignore_errors=True)
    for path in visible_files(source):
        (partial / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, partial / path.relative_to(source))
    shutil.rmtree(target, ignore_errors=True)
    partial.replace(target)


def _current(profile: Profile, role: Role, folder: ModelsFolder, runtime: Runtime) -> bool:
    files = folder.encoder(role, profile.encoders[role])
    manifest = files.read()
    if manifest is None or files.runtime(manifest, runtime) is None:
        return False
    # The folder that a model came from may be gone, as a memory stick would be.
    own = profile.own_folder(role)
    return own is None or not own.is_dir() or fingerprint(own) == manifest.fingerprint


def _fetch_source(files: EncoderFiles, spec: EncoderSpec, own: Path | None, on_progress: OnProgress) -> None:
    for leftover in files.path.glob(".converting*"):
        shutil.rmtree(leftover)
    if own is None:
        if not files.source.is_dir():
            download(spec.source, files.source, spec.megabytes, on_progress)
    elif (own / "config.json").is_file():
        on_progress(Progress("Copying", detail=spec.source))
        copy_folder(own, files.source)
    elif not files.source.is_dir():
        problem = "holds no config.json, so it is not a model" if own.is_dir() else "is not a folder"
        raise ModelMissing(f"{own} {problem}.", "Correct the source in models.toml.")


def _convert(wanted: dict[Role, EncoderSpec], folder: ModelsFolder, runtime: Runtime, on_progress: OnProgress) -> None:
    with _worker("convert", str(folder.path)) as process:
        assert process.stdin and process.stdout
        for done, (role, spec) in enumerate(wanted.items()):
            on_progress(Progress("Converting", done, len(wanted), "encoders", spec.source))
            files = folder.encoder(role, spec)
            job = {"path": str(files.path), "source": spec.source, "role": role, "runtime": runtime}
            print(json.dumps(job), file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                raise ModelMissing(
                    f"Converting {spec.source} ended with status {process.wait()}.",
                    "It needs 6 GB of free memory and a working torch: check with `python -c 'import torch'`.",
                )
            if problem := json.loads(answer):
                raise ModelMissing(
                    f"{spec.source} cannot be the {role}: {problem.rstrip('.')}.",
                    f"Name another in models.toml; or, if it is damaged, delete {files.path} and run setup again.",
                )


@contextlib.contextmanager
def _worker(module: str, *arguments: str) -> Iterator[subprocess.Popen[str]]:
    # -P keeps a file in the working folder from being imported in place of a library.
    command = [sys.executable, "-P", "-m", f"workstation.models.{module}", *arguments]
    environment = os.environ | {"PYTHONUTF8": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, encoding="utf-8", env=environment
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _megabytes(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        # A file is renamed when its download ends.
        with contextlib.suppress(FileNotFoundError):
            total += path.stat().st_size
    return total // MEGABYTE
