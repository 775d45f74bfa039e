"""What goes into a bundle besides wheels: each function maps names in the archive to files or bytes."""

import json
import re
import shutil
import tarfile
from collections.abc import Iterable
from pathlib import Path

import zstandard

from workstation.core.errors import UsageError, WorkstationError
from workstation.models.bundle.target import Target
from workstation.models.bundle.wheels import licence_of, read_metadata
from workstation.models.folder import ModelsFolder, visible_files
from workstation.models.model_http import Json
from workstation.models.ollama_api import OllamaApi
from workstation.models.profiles import LanguageModelSpec, Profile

Contents = dict[str, Path | bytes]

_PROGRAM_STARTS = {"linux": (b"\x7fELF",), "windows": (b"MZ",), "macos": (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")}
_ELF_MACHINES = {"linux-x86_64": 62, "linux-arm64": 183}


def encoder_files(profile: Profile, folder: ModelsFolder) -> Contents:
    return {
        f"models/{path.relative_to(folder.path).as_posix()}": path
        for role, spec in profile.encoders.items()
        for path in visible_files(folder.encoder(role, spec).path)
    }


def language_model_files(api: OllamaApi, name: str) -> Contents:
    """The weights as Ollama keeps them, and the recipe from which the far Ollama makes the same model."""
    details = api.show(name)
    modelfile = details.get("modelfile", "")
    weights = [Path(path.strip()) for path in re.findall(r"^FROM (.*sha256-[0-9a-f]{64})\s*$", modelfile, re.MULTILINE)]
    try:
        if not weights or re.search(r"^ADAPTER .*sha256-", modelfile, re.MULTILINE):
            raise FileNotFoundError(0, "it is not plain GGUF")
        for path in weights:
            path.open("rb").close()
    except OSError as error:
        raise WorkstationError(
            f'Cannot read the weights of "{name}" from Ollama\'s store: {error.strerror}.',
            "Make the bundle where Ollama runs, as a user who may read its models; or leave it out with --no-llm.",
        ) from error
    recipe = {key: details.get(key) for key in ("template", "system", "license", "renderer", "parser")}
    recipe |= {key.lower(): value for key, value in re.findall(r"^(RENDERER|PARSER) (\S+)$", modelfile, re.MULTILINE)}
    if "{%" in (recipe["template"] or ""):
        # This is the Jinja template inside the weights, which travels with them. A recipe's is read as Go's.
        del recipe["template"]
    recipe["parameters"] = _parameters(details.get("parameters", ""))
    place = ModelsFolder(Path("models")).packed_model(name).as_posix()
    files: Contents = {f"{place}/model-{number}.gguf": path for number, path in enumerate(weights, 1)}
    return files | {f"{place}/recipe.json": json.dumps({k: v for k, v in recipe.items() if v}, indent=1).encode()}


def _parameters(listing: str) -> Json:
    parameters: Json = {}
    for key, written in re.findall(r"^(\w+)\s+(.+)$", listing, re.MULTILINE):
        value = json.loads(written)
        parameters[key] = [*parameters.get(key, []), value] if key == "stop" else value
    return parameters


def ollama_files(given: Path, target: Target, scratch: Path) -> Contents:
    """`given` is a release archive, or the folder that it unpacks to."""
    program = "ollama.exe" if target.system == "windows" else "ollama"
    fix = "Give --ollama the folder that one of Ollama's release archives unpacks to."
    if not given.exists():
        raise UsageError(f"There is no {given}.", fix)
    if given.name.endswith((".zip", ".tgz", ".tar.gz", ".tar", ".tar.zst")):
        if given.suffix != ".zip" and not hasattr(tarfile, "data_filter"):
            raise UsageError(f"Before 3.11.4, Python cannot unpack {given} safely.", fix)
        try:
            _unpack(given, scratch)
        except (shutil.ReadError, EOFError, tarfile.TarError, zstandard.ZstdError) as error:
            raise UsageError(f"{given} cannot be unpacked.", fix) from error
        given = scratch
    found = {p.relative_to(given).as_posix(): p for p in _own_files(given)} if given.is_dir() else {program: given}
    path = found.get(f"bin/{program}") or found.get(program)
    if path is None or not _runs_on(path, target):
        raise UsageError(f"{given} is not an Ollama for {target.platform}.", fix)
    # The release for macOS keeps its libraries beside the program.
    if len(found) == 1 or (target.system != "macos" and not any(name.startswith("lib/ollama/") for name in found)):
        raise UsageError(f"{given} lacks Ollama's libraries, without which it runs no model.", fix)
    return {f"ollama/{name}": path for name, path in found.items()}


def _unpack(archive: Path, target: Path) -> None:
    if archive.suffix == ".zst":
        with zstandard.open(archive, "rb") as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            tar.extractall(target, filter="data")
    elif archive.suffix == ".zip":
        shutil.unpack_archive(archive, target)
    else:
        shutil.unpack_archive(archive, target, filter="data")


def _own_files(folder: Path) -> list[Path]:
    """In a prefix such as /usr/local, only Ollama's."""
    if any(path.stem != "ollama" for path in folder.glob("bin/*")):
        return [*folder.glob("bin/ollama"), *visible_files(folder / "lib" / "ollama")]
    return visible_files(folder)


def _runs_on(program: Path, target: Target) -> bool:
    with program.open("rb") as file:
        start = file.read(20)
    machine = int.from_bytes(start[18:], "little")
    return start.startswith(_PROGRAM_STARTS[target.system]) and _ELF_MACHINES.get(target.platform, machine) == machine


def home_files(profile: Profile, model: str | None) -> Contents:
    """What makes the bundle's models the far side's choice. The rest of `config.toml` stays here: it may hold keys."""
    files: Contents = {}
    chosen = {"profile": profile.name if profile.name != "default" else None, "model": model}
    if lines := [f"{key} = {json.dumps(value)}\n" for key, value in chosen.items() if value]:
        files["home/config.toml"] = "".join(["[models]\n", *lines]).encode()
    if (profile.home / "models.toml").is_file():
        files["home/models.toml"] = profile.home / "models.toml"
    return files


def licence_list(wheels: Iterable[Path], profile: Profile, model: LanguageModelSpec | None, has_ollama: bool) -> bytes:
    lines = ["The licence of each part of this bundle, as that part states it.", "", "Models"]
    lines += [f"  {spec.source}: {spec.licence}" for spec in profile.encoders.values()]
    if model:
        lines.append(f"  {model.name}: {model.licence} (recipe.json has the text, if Ollama holds one)")
    if has_ollama:
        lines += ["", "Programs", "  Ollama, as supplied by whoever made the bundle: MIT; its libraries have their own"]
    lines += ["", "Python packages (each wheel holds its full text, and that of the libraries inside it)"]
    for metadata in sorted(map(read_metadata, wheels), key=lambda metadata: str(metadata["Name"]).lower()):
        lines.append(f"  {metadata['Name']} {metadata['Version']}: {licence_of(metadata)}")
    return "\n".join([*lines, ""]).encode()
