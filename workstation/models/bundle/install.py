"""Installs the workstation from the bundle that holds this file, with no network: `python3 BUNDLE.tar`.

A bundle is a tar file with a small zip at its end, which Python runs. The zip holds this file and the checksums.
It uses the standard library only, and must parse on an old Python, so that it can say which one is needed.
"""

from __future__ import annotations

import argparse
import ast
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Any

FORMAT = 1
MANIFEST = "bundle.json"
MARKER = "installed.json"
OLDEST_SYSTEM = {"linux": (2, 28), "macos": (14, 0)}
"""The oldest glibc and macOS for which torch and ONNX Runtime have wheels."""

# Wheels unpack to about four times their size, and a model is copied at most twice: to its folder, and into Ollama.
_ROOM_FOR_WHEELS, _ROOM_FOR_MODELS = 5, 2
_SYSTEMS = {"darwin": "macos", "win32": "windows"}
_MACHINES = {"amd64": "x86_64", "aarch64": "arm64"}
_FIND_HOME = "from workstation.core.settings.load import find_home; print(ascii(str(find_home())))"


class Refusal(Exception):
    """What is wrong, and what to do."""


def this_platform() -> str:
    machine = platform.machine().lower()
    return f"{_SYSTEMS.get(sys.platform, sys.platform)}-{_MACHINES.get(machine, machine)}"


def this_python() -> str:
    return f"{sys.version_info[0]}.{sys.version_info[1]}"


def damaged(what: str) -> Refusal:
    return Refusal(f"The bundle is damaged: {what}. Nothing was changed. Copy it again.")


def read_manifest(archive: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(archive) as tail:
            if tail.testzip():
                raise damaged("its installer does not match its checksum")
            manifest: dict[str, Any] = json.loads(tail.read(MANIFEST))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise damaged("it is cut short, or is not a bundle") from error
    return manifest


def check_machine(manifest: dict[str, Any]) -> None:
    remake = f"workstation bundle --platform {this_platform()} --python {this_python()}"
    if manifest["platform"] != this_platform():
        raise Refusal(f"This bundle is for {manifest['platform']}, and this is {this_platform()}. Make one: {remake}")
    if manifest["python"] != this_python():
        raise Refusal(
            f"This bundle is for Python {manifest['python']}, and this is {this_python()}. "
            f"Run it with python{manifest['python']}, or make another: {remake}"
        )
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED") or sys.maxsize < 2**32:
        raise Refusal("This bundle is for the usual 64-bit build of CPython. Run it with that one.")
    system = this_platform().partition("-")[0]
    if system in OLDEST_SYSTEM:
        name, version = ("macOS", platform.mac_ver()[0]) if system == "macos" else ("glibc", platform.libc_ver()[1])
        if tuple(int(part) for part in f"{version or 0}.0".split(".")[:2]) < OLDEST_SYSTEM[system]:
            oldest = ".".join(map(str, OLDEST_SYSTEM[system]))
            raise Refusal(f"This bundle needs {name} {oldest} or newer, and this machine has {version or 'none'}.")


def unpack(archive: Path, files: dict[str, Any], into: Path | None) -> None:
    """Checks every file against the manifest, and writes it if there is somewhere to."""
    left = dict(files)
    try:
        with tarfile.open(archive, "r:") as tar:
            for member in tar:
                expected, content = left.pop(member.name, None), tar.extractfile(member) if member.isreg() else None
                if expected is None or content is None:
                    raise damaged(f"{member.name!r} does not belong in it")
                digest = hashlib.sha256()
                target = into / member.name if into else Path(os.devnull)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    while block := content.read(1 << 20):
                        digest.update(block)
                        file.write(block)
                if digest.hexdigest() != expected["sha256"]:
                    raise damaged(f"{member.name} does not match its checksum")
                if into and member.mode & 0o100:
                    target.chmod(0o755)
    except tarfile.TarError as error:
        raise damaged(f"it cannot be unpacked ({error})") from error
    if left:
        raise damaged(f"{next(iter(left))} is missing")


def install(archive: Path, manifest: dict[str, Any], target: Path) -> Path:
    """Builds a new environment beside the one in use, and switches to it last. Returns the command's path."""
    is_new = not target.exists()
    if not is_new and not (target / MARKER).exists() and any(target.iterdir()):
        raise Refusal(f"{target} holds other files. Name an empty folder with --to.")
    say("Checking every file.")
    unpack(archive, manifest["files"], None)
    check_room(manifest["files"], target)
    target.mkdir(parents=True, exist_ok=True)
    (target / MARKER).touch()
    earlier = sorted([*target.glob("env-*"), *target.glob("unpacked-*")], key=lambda path: -path.stat().st_mtime)
    environment = Path(tempfile.mkdtemp(prefix="env-", dir=target))
    try:
        environment.chmod(0o755)
        with tempfile.TemporaryDirectory(prefix="unpacked-", dir=target) as unpacked:
            unpack(archive, manifest["files"], Path(unpacked))
            install_packages(Path(unpacked), environment)
            place_ollama([Path(unpacked), *earlier], environment)
            install_models(Path(unpacked), environment, manifest)
        command = switch(target, environment)
    except BaseException:
        shutil.rmtree(target if is_new else environment, ignore_errors=True)
        raise
    (target / MARKER).write_text(json.dumps({key: manifest[key] for key in ("format", "version", "made")}))
    for old in earlier:
        shutil.rmtree(old, ignore_errors=True)
    return command


def check_room(files: dict[str, Any], target: Path) -> None:
    needed = sum(
        entry["size"] * (_ROOM_FOR_WHEELS if name.endswith(".whl") else _ROOM_FOR_MODELS)
        for name, entry in files.items()
    )
    free = shutil.disk_usage(next(path for path in (target, *target.parents) if path.exists())).free
    if free < needed:
        raise Refusal(f"Installing needs {needed / 1e9:.1f} GB, and {target} has {free / 1e9:.1f} GB. Free some space.")


def install_packages(unpacked: Path, environment: Path) -> None:
    say("Installing the Python packages.")
    # The bundle brings its own pip: Debian's Python has none, and cannot fetch it here.
    run([sys.executable, "-I", "-m", "venv", "--without-pip", str(environment)], "Making the environment")
    wheels = sorted((unpacked / "wheels").glob("*.whl"))
    (unpacked / "wheels.txt").write_text("".join(f"wheels/{wheel.name}\n" for wheel in wheels))
    pip = next(wheel for wheel in wheels if wheel.name.startswith("pip-")) / "pip"
    offline = ["--isolated", "install", "--no-index", "--no-deps", "--no-cache-dir", "--disable-pip-version-check"]
    command = [str(program(environment, "python")), "-I", str(pip), *offline, "--quiet", "-r", "wheels.txt"]
    run(command, "Installing the packages", unpacked)


def place_ollama(places: list[Path], environment: Path) -> None:
    """A bundle that brings no Ollama keeps the one that an earlier bundle brought."""
    for place in places:
        if (place / "ollama").is_dir():
            shutil.copytree(place / "ollama", environment / "ollama")
            return


def install_models(unpacked: Path, environment: Path, manifest: dict[str, Any]) -> None:
    say("Installing the models.")
    printed = subprocess.check_output([program(environment, "python"), "-Ic", _FIND_HOME], text=True)
    home = Path(ast.literal_eval(printed))
    for own in sorted((unpacked / "home").glob("*.toml")):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (home / own.name).exists():
            shutil.copyfile(own, home / own.name)
        elif (home / own.name).read_bytes() != own.read_bytes():
            shutil.copyfile(own, home / f"{own.name}.bundled")
            say(f"Your {home / own.name} was kept. The bundle's is beside it, as {own.name}.bundled.")
    command = [str(program(environment, "workstation")), "setup", "--from", str(unpacked / "models")]
    run([*command, *manifest["setup_options"]], "Installing the models")


def switch(target: Path, environment: Path) -> Path:
    command, fresh = target / ("workstation.cmd" if os.name == "nt" else "workstation"), environment / "command"
    inner = program(environment, "workstation").relative_to(target)
    if os.name == "nt":
        fresh.write_text(f'@"%~dp0{inner}" %*\n')
    else:
        fresh.symlink_to(inner)
    fresh.replace(command)
    return command


def program(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def run(command: list[str], doing: str, folder: Path | None = None) -> None:
    # pip's own files could name an index, or somewhere else to install.
    variables = {**os.environ, "PIP_CONFIG_FILE": os.devnull}
    if subprocess.call(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL):
        raise Refusal(f"{doing} failed: the cause is above. An earlier installation still works.")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Installs the workstation from this bundle, with no network.")
    parser.add_argument("--to", type=Path, default=Path.home() / "workstation-app", help="default: %(default)s")
    parser.add_argument("--check", action="store_true", help="only check the files and this machine")
    options, archive = parser.parse_args(), Path(__file__).absolute().parent
    try:
        if not archive.is_file():
            raise Refusal("This is a copy to read. Run the bundle itself: python3 BUNDLE.tar")
        manifest = read_manifest(archive)
        check_machine(manifest)
        if options.check:
            unpack(archive, manifest["files"], None)
            print(f"All {len(manifest['files'])} files are sound, and the bundle fits this machine.")
            return
        command = install(archive, manifest, options.to.expanduser().absolute())
        print(f"Installed workstation {manifest['version']}. Run: {command} doctor")
    except (Refusal, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
