"""The commands `setup`, `doctor` and `bundle`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from workstation.cli import output
from workstation.cli.options import Json, Model, NoLlm, Profile, Server, open_workstation
from workstation.cli.progress import show_progress
from workstation.core.errors import UsageError

if TYPE_CHECKING:
    from workstation.api.doctor import Checkup
    from workstation.api.models import ModelsStatus


def setup(
    source: Annotated[
        Path | None, Option("--import", metavar="PATH", help="Import a GGUF file or a safetensors folder into Ollama.")
    ] = None,
    from_folder: Annotated[
        Path | None, Option("--from", metavar="FOLDER", help="Take the models from this folder, not the network.")
    ] = None,
    profile: Profile = None,
    model: Model = None,
    server: Server = None,
    no_llm: NoLlm = False,
    json: Json = False,
) -> None:
    """Fetch or import the models."""
    if source and no_llm:
        raise UsageError("--import brings a language model, and --no-llm wants none.", "Leave one out.")
    with open_workstation(None, profile, model, no_llm, server) as workstation:
        _announce(workstation.models.status(), downloads=from_folder is None)
        with show_progress() as on_progress:
            result = workstation.models.setup(on_progress, source=source, from_folder=from_folder)
    if result.note:
        output.note(result.note)
    if json:
        output.result_json(asdict(result))
        return
    output.result(f"The encoders and {result.model} are ready." if result.model else "The encoders are ready.")
    if source:
        output.result(f"Use it with: --model {result.model}")


def doctor(
    quick: Annotated[
        bool, Option("--quick", help="Do not time the models, nor try the language model's roles.")
    ] = False,
    profile: Profile = None,
    model: Model = None,
    server: Server = None,
    no_llm: NoLlm = False,
    json: Json = False,
) -> None:
    """Check the installation, and list the hosts that could be contacted."""
    with open_workstation(None, profile, model, no_llm, server) as workstation, show_progress() as on_progress:
        checkup = workstation.models.doctor(on_progress, measure=not quick)
    if json:
        output.result_json(checkup.to_json())
    else:
        output.result(_describe(checkup))
    if not checkup.ok:
        raise Exit(1)


def bundle(
    path: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Where to write the bundle.")] = None,
    platform: Annotated[
        str | None, Option(metavar="NAME", help="linux-x86_64, linux-arm64, macos-arm64 or windows-x86_64.")
    ] = None,
    python: Annotated[str | None, Option(metavar="VERSION", help="The far machine's Python, such as 3.12.")] = None,
    ollama: Annotated[Path | None, Option(metavar="PATH", help="An Ollama build for the far machine.")] = None,
    install: Annotated[Path | None, Option(metavar="FILE", help="Install this bundle, instead of making one.")] = None,
    to: Annotated[Path | None, Option(metavar="FOLDER", help="Where --install puts it.")] = None,
    profile: Profile = None,
    model: Model = None,
    no_llm: NoLlm = False,
    json: Json = False,
) -> None:
    """Pack the workstation and its models for a machine with no network, or install such a bundle."""
    from workstation.api.bundle import install_bundle, make_bundle

    if any((path, platform, python, ollama, profile, model, no_llm, json)) if install else to:
        raise UsageError("--install goes with --to and nothing else, and --to with --install.")
    if install:
        raise Exit(install_bundle(install, to))
    with open_workstation(None, profile, model, no_llm) as workstation, show_progress() as on_progress:
        _announce(workstation.models.status(), downloads=True)
        made = make_bundle(
            workstation.models, path, platform=platform, python=python, ollama=ollama, on_progress=on_progress
        )
    if json:
        output.result_json(asdict(made))
        return
    output.result(
        f"Wrote {made.path}: {made.size / 1e9:.1f} GB, for {made.platform} with Python {made.python}.\n"
        f"SHA-256: {made.sha256}\n"
        f"On the far machine, run: python{made.python} {Path(made.path).name}"
    )


def _announce(status: ModelsStatus, *, downloads: bool) -> None:
    if not status.missing and not status.optional:
        return
    output.note(f"Installing into {status.folder}:")
    for info in (*status.missing, *status.optional):
        size = f"{info.megabytes} MB from Hugging Face, " if info.megabytes and downloads else ""
        output.note(f"  {info.role}: {info.name} ({size}licence {info.licence})")
    if downloads and (model := status.model) and model.megabytes:
        output.note(f"and into Ollama, if it is there: {model.name} ({model.megabytes} MB, licence {model.licence})")


def _describe(checkup: Checkup) -> str:
    width = max(len(finding.subject) for finding in checkup.findings)
    lines = []
    for finding in checkup.findings:
        lines.append(f"{finding.state:8} {finding.subject:{width}}  {finding.detail}")
        if finding.fix:
            lines.append(f"{'':8} {'':{width}}  {finding.fix}")
    lines += ["", "Hosts that these settings could contact:" + ("" if checkup.hosts else " none")]
    lines += [f"  {host.name}{' (this machine)' if host.is_local else ''}: {host.purpose}" for host in checkup.hosts]
    return "\n".join(lines)
