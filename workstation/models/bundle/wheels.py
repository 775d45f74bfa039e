"""Collects the wheels that the far machine needs.

pip can fetch another platform's wheels, but decides what they depend on by this machine. So it is asked for one layer
at a time, without dependencies, and the next layer is read from the wheels here.
"""

import email
import importlib.metadata
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from email.message import Message
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from workstation.core.errors import WorkstationError
from workstation.core.progress import OnProgress, Progress
from workstation.models.bundle.target import Target
from workstation.models.profiles import shipped_file
from workstation.models.torch_index import CPU_INDEX, pip_has_own_sources

_INSTALL_RECORDS = ("INSTALLER", "REQUESTED", "direct_url.json")


def collect_wheels(target: Target, folder: Path, on_progress: OnProgress) -> list[Path]:
    if find_spec("pip") is None:
        raise WorkstationError("A bundle is made with pip, which is not installed.", "Run: python -m ensurepip")
    folder.mkdir()
    on_progress(Progress("Building", detail="the workstation's wheel"))
    build_own_wheel(folder)
    repack("pip", folder)
    gather([Requirement("workstation[ocr]")], target, folder, on_progress)
    return sorted(folder.glob("*.whl"))


def build_own_wheel(folder: Path) -> None:
    if (project := shipped_file("constraints.txt").with_name("pyproject.toml")).exists():
        if problem := _pip("wheel", "--no-deps", f"--wheel-dir={folder}", str(project.parent)):
            raise WorkstationError(f"Could not build the workstation's wheel: {problem}.", "Check the connection.")
    else:
        repack("workstation", folder)


def repack(name: str, folder: Path) -> None:
    """Makes a wheel again of an installed package that is pure Python."""
    package = importlib.metadata.distribution(name)
    with zipfile.ZipFile(folder / f"{name}-{package.version}-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        for file in package.files or ():
            if file.parts[0] != ".." and file.suffix != ".pyc" and file.name not in _INSTALL_RECORDS:
                wheel.write(str(file.locate()), file.as_posix())


def gather(requirements: Sequence[Requirement], target: Target, folder: Path, on_progress: OnProgress) -> None:
    """Adds to `folder` a wheel for each requirement, and for all that those need on the target."""
    followed: set[tuple[str, str]] = set()
    while requirements:
        have = _by_name(folder)
        if wanted := [one for one in requirements if canonicalize_name(one.name) not in have]:
            total = len(have) + len({canonicalize_name(one.name) for one in wanted})
            on_progress(Progress("Fetching", len(have), total, "wheels", f"for {target.platform}"))
            _fetch(wanted, target, folder)
            have = _by_name(folder)
        layer: list[Requirement] = []
        for requirement in requirements:
            name = canonicalize_name(requirement.name)
            version = parse_wheel_filename(have[name].name)[1]
            if not requirement.specifier.contains(version, prereleases=True):
                message = f"On {target.platform}, {requirement.name}{requirement.specifier} is needed, not {version}."
                raise WorkstationError(message, "Pin a version that fits in constraints.txt.")
            for extra in ("", *requirement.extras):
                if (name, extra) not in followed:
                    followed.add((name, extra))
                    layer += _needs(have[name], extra, target)
        requirements = layer


def read_metadata(wheel: Path) -> Message:
    with zipfile.ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        return email.message_from_string(archive.read(name).decode(errors="replace"))


def licence_of(metadata: Message) -> str:
    """Packages state it in one of three fields, and some put its whole text in the oldest."""
    classifiers = metadata.get_all("Classifier", [])
    classified = [line.rpartition(" :: ")[2] for line in classifiers if line.startswith("License")]
    written = str(metadata.get("License", "")).strip()
    short = written if "\n" not in written else ""
    return str(metadata.get("License-Expression") or short or "; ".join(classified) or "see the file in the wheel")


def _needs(wheel: Path, extra: str, target: Target) -> Iterator[Requirement]:
    for line in read_metadata(wheel).get_all("Requires-Dist", []):
        requirement = Requirement(line)
        if requirement.marker is None or requirement.marker.evaluate(target.markers() | {"extra": extra}):
            yield requirement


def _fetch(requirements: Iterable[Requirement], target: Target, folder: Path) -> None:
    # Given as constraints, the pins would turn "no wheel for this package" into a conflict that names none.
    lines = shipped_file("constraints.txt").read_text(encoding="utf-8").splitlines()
    pins: dict[str, str] = {canonicalize_name(line.partition("==")[0]): line for line in lines if "==" in line}
    named: dict[str, Requirement] = {canonicalize_name(one.name): one for one in requirements}
    specs = {name: pins.get(name, f"{name}{one.specifier}") for name, one in named.items()}
    download = ["download", "--no-deps", "--only-binary=:all:", f"--dest={folder}", *target.pip_options()]
    from_cpu_index = "torch" in specs and target.system == "linux" and not pip_has_own_sources(sys.executable)
    if from_cpu_index and (problem := _pip(*download, f"--index-url={CPU_INDEX}", specs.pop("torch"))):
        raise WorkstationError(f"Could not fetch PyTorch's CPU build: {problem}.", "Check the connection.")
    while specs and (problem := _pip(*download, *specs.values())):
        unmatched = re.search(r"No matching distribution found for ([\w-]+)", problem)
        if not (unmatched and unmatched[1] in specs and _build_pure(unmatched[1], specs.pop(unmatched[1]), folder)):
            raise WorkstationError(
                f"Could not fetch the packages for {target.platform} with Python {target.python}: {problem}.",
                "Check the connection and pip's settings, or try another --python.",
            )


def _build_pure(name: str, spec: str, folder: Path) -> bool:
    """A few packages publish only their source. One in pure Python can be built here for any machine."""
    failed = _pip("wheel", "--no-deps", f"--wheel-dir={folder}", spec)
    return not failed and _by_name(folder)[name].name.endswith("-none-any.whl")


def _by_name(folder: Path) -> dict[str, Path]:
    return {parse_wheel_filename(wheel.name)[0]: wheel for wheel in folder.glob("*.whl")}


def _pip(*arguments: str) -> str | None:
    """None, or pip's last complaint."""
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return None
    return done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ").rstrip(".") or "pip failed"
