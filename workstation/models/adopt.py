"""Takes models from a folder instead of the network: another machine's models folder, or copies of repositories."""

from pathlib import Path

from workstation.core.errors import ModelMissing
from workstation.core.progress import OnProgress, Progress
from workstation.models.fetch import copy_folder, locked
from workstation.models.folder import ModelsFolder, folder_name
from workstation.models.profiles import Profile


def adopt_encoders(profile: Profile, given: Path, folder: ModelsFolder, on_progress: OnProgress) -> None:
    """Afterwards nothing is left to download, though a copied repository still has to be converted.

    A folder without the generator is accepted, since it may be from before there was one.
    """
    if not given.is_dir():
        raise ModelMissing(f"There is no folder {given}.", "Correct the path.")
    with locked(folder, on_progress):
        for role, spec in profile.encoders.items():
            theirs, ours = ModelsFolder(given).encoder(role, spec), folder.encoder(role, spec)
            if (manifest := theirs.read()) and (theirs.source.is_dir() or role == "generator"):
                if manifest != ours.read():
                    on_progress(Progress("Copying", detail=spec.source))
                    copy_folder(theirs.path, ours.path)
            elif ours.source.is_dir() or profile.own_folder(role):
                continue
            elif repository := find_repository(given, spec.source, theirs.source):
                on_progress(Progress("Copying", detail=spec.source))
                copy_folder(repository, ours.source)
            elif role != "generator":
                raise ModelMissing(
                    f"{given} does not hold the {role} model, {spec.source}.",
                    f"Put a copy of that repository there, as {Path(spec.source).name}.",
                )


def adopt_language_model(name: str, given: Path, folder: ModelsFolder, on_progress: OnProgress) -> bool:
    """Keeps a bundle's model, so that it can be imported whenever Ollama is there. False if there is none."""
    theirs, ours = ModelsFolder(given).packed_model(name), folder.packed_model(name)
    if theirs.is_dir() and theirs != ours:
        with locked(folder, on_progress):
            on_progress(Progress("Copying", detail=name))
            copy_folder(theirs, ours)
    return ours.is_dir()


def find_repository(given: Path, source: str, *also: Path) -> Path | None:
    places = (*also, given / source, given / folder_name(source), given / Path(source).name)
    return next((place for place in places if (place / "config.json").is_file()), None)
