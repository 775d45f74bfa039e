"""Checks the installation, names the fix for each finding, and lists the hosts that could be contacted."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import httpx

from ingest import ocr
from ingest.document import Unreadable
from ingest.formats.legacy import find_libreoffice
from workstation.api.hosts import Host, list_hosts
from workstation.core.certificates import certificates
from workstation.core.errors import ModelFailed, SettingsError, WorkstationError
from workstation.core.progress import OnProgress, Progress
from workstation.core.scorers import LanguageModel
from workstation.core.settings.load import Settings
from workstation.library import status
from workstation.library.library import FILE, Library
from workstation.models.diagnosis import (
    Diagnosis,
    check_encoders,
    check_generator,
    check_host,
    check_model,
    check_ollama,
)
from workstation.roles.prompted.trials import try_roles

if TYPE_CHECKING:
    from workstation.api.models import Models

# Enough for a library of about 200,000 passages.
LOW_DISK_GIGABYTES = 2
# The share of the trials that a model must pass.
GOOD_ENOUGH = 0.75
_SERVER_SECONDS = 5
_OCR_WORDS = "Legible words"


@dataclass(frozen=True, slots=True)
class Checkup:
    findings: tuple[Diagnosis, ...]
    hosts: tuple[Host, ...]

    @property
    def ok(self) -> bool:
        return all(finding.state != "problem" for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}


def examine(models: Models, settings: Settings, home: Path, measure: bool, on_progress: OnProgress) -> Checkup:
    parts = {
        "the encoders": check_encoders(models.encoders, measure),
        "the generator": _generator(models, measure),
        "the language model": _language_model(models, measure),
        "OCR": _readers(),
        "the disk": _disk(home),
        "the libraries": _libraries(models, settings, home),
    }
    findings: list[Diagnosis] = []
    for name, part in parts.items():
        on_progress(Progress("Checking", detail=name))
        findings += part
    return Checkup(tuple(findings), tuple(list_hosts(models, settings)))


def _generator(models: Models, measure: bool) -> Iterator[Diagnosis]:
    try:
        yield from check_generator(models.encoders, models.what_setup_adds(), measure)
    except WorkstationError as error:
        yield Diagnosis("generator", "problem", error.message, error.fix)


def _language_model(models: Models, measure: bool) -> Iterator[Diagnosis]:
    if not models.settings.llm:
        yield Diagnosis("language model", "ok", "switched off")
        return
    subject = "Ollama"
    try:
        if models.chosen().server:
            yield from check_host(models.host, subject := "model server", "--server")
        else:
            yield from check_ollama(models.ollama.connect(), models.ollama.started_here)
        subject = "language model"
        model, why = models.language_model()
        if model:
            yield check_model(model, measure)
            yield from [_roles(model)] if measure else ()
        else:
            fix = f"Run: {models.profile.setup_command}"
            yield Diagnosis(subject, "warning", str(why).removesuffix(fix).strip(), fix)
    except WorkstationError as error:
        # A run goes on without Ollama, unless a model was named.
        bearable = isinstance(error, ModelFailed) and not models.settings.model
        fix = error.fix or "Try another model with --model, and see its server's log."
        yield Diagnosis(subject, "warning" if bearable else "problem", error.message, fix)


def _roles(model: LanguageModel) -> Diagnosis:
    scores = list(try_roles(model))
    detail = ", ".join(f"{one.role} {one.right} of {one.cases}" for one in scores)
    if sum(one.right for one in scores) >= GOOD_ENOUGH * sum(one.cases for one in scores):
        return Diagnosis("its roles", "ok", f"{detail}. It is good enough.")
    fix = "Choose an instruct model of 2 billion parameters or more, or use --no-llm."
    return Diagnosis("its roles", "warning", f"{detail}. It is likely to do worse than the built-in roles.", fix)


def _readers() -> Iterator[Diagnosis]:
    yield _ocr()
    if program := find_libreoffice():
        yield Diagnosis("LibreOffice", "ok", program)
    else:
        detail = "It is not installed, so old .doc and .ppt files are skipped."
        yield Diagnosis("LibreOffice", "warning", detail, "If you have such files, install LibreOffice.")


def _ocr() -> Diagnosis:
    fix = "In the workstation's folder, run: pip install '.[ocr]'"
    if not ocr.is_installed():
        return Diagnosis("OCR", "warning", "It is not installed, so scans and pictures are skipped.", fix)
    from PIL import Image, ImageDraw

    picture = Image.new("RGB", (480, 240), "white")
    ImageDraw.Draw(picture).text((60, 90), _OCR_WORDS, fill="black", font_size=48)
    try:
        read = " ".join(span.text for span in ocr.read_picture(picture, 120))
    except Unreadable as error:
        return Diagnosis("OCR", "problem", f"A scan {error}.", fix)
    if read.replace(" ", "") != _OCR_WORDS.replace(" ", ""):
        return Diagnosis("OCR", "problem", f'It read "{_OCR_WORDS}" as "{read}".', fix)
    return Diagnosis("OCR", "ok", "read a test picture")


def _disk(home: Path) -> Iterator[Diagnosis]:
    nearest = next(path for path in (home, *home.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        yield Diagnosis("disk", "problem", f"Cannot write in {nearest}.", "Name another folder in WORKSTATION_HOME.")
        return
    free = shutil.disk_usage(nearest).free / 1e9
    detail = f"{free:.1f} GB free for {home}"
    if free < LOW_DISK_GIGABYTES:
        yield Diagnosis("disk", "warning", f"Only {detail}.", "Free some space, or set WORKSTATION_HOME.")
    else:
        yield Diagnosis("disk", "ok", detail)


def _libraries(models: Models, settings: Settings, home: Path) -> Iterator[Diagnosis]:
    if url := settings.library.chroma_url:
        yield _chroma_server(url, settings.network.ca_file)
    folders = sorted(path.parent for path in (home / "libraries").glob(f"*/{FILE}"))
    if not folders:
        yield Diagnosis("libraries", "ok", "none yet")
    for folder in folders:
        subject = f"library {folder.name}"
        try:
            with closing(Library(folder, settings.library)) as library:
                if (verdict := library.reader.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(" ".join(verdict.split()))
                held = status.describe(library)
            yield from _library(subject, held, models.encoders.embedder_id, folder.name)
        except sqlite3.DatabaseError as error:
            fix = f"Restore {folder} from a backup; or delete it, and add your folders again."
            yield Diagnosis(subject, "problem", f"Its file is damaged: {error}.", fix)
        except WorkstationError as error:
            yield Diagnosis(subject, "problem", error.message, error.fix)


def _library(subject: str, held: dict[str, Any], embedder: str, name: str) -> Iterator[Diagnosis]:
    flag = "" if name == "default" else f' --library "{name}"'
    yield Diagnosis(subject, "ok", f"documents: {held['documents']:,}; passages: {held['passages']:,}")
    for folder in held["folders"]:
        if not folder.present:
            fix = f'Connect its drive, or run: workstation remove{flag} "{folder.path}"'
            yield Diagnosis(subject, "warning", f"{folder.path} is not there.", fix)
    sync = f"Run: workstation sync{flag}"
    if held["embedder"] not in (None, embedder):
        yield Diagnosis(subject, "warning", "Its vectors were made with another embedder.", sync)
    elif held["missing_vectors"]:
        yield Diagnosis(subject, "warning", f"{held['missing_vectors']:,} passages lack vectors.", f"{sync} --vectors")
    elif not held["index_current"]:
        yield Diagnosis(subject, "warning", "Chroma's index is behind or damaged, so searches are slower.", sync)
    if held["skipped"]:
        fix = f"See which, and why: workstation status{flag}"
        yield Diagnosis(subject, "warning", f"Files skipped: {len(held['skipped']):,}.", fix)


def _chroma_server(url: str, ca_file: str) -> Diagnosis:
    try:
        address = f"{url.rstrip('/')}/api/v2/heartbeat"
        httpx.get(address, timeout=_SERVER_SECONDS, trust_env=False, verify=certificates(ca_file)).raise_for_status()
    except SettingsError as error:
        return Diagnosis("Chroma server", "problem", error.message, error.fix)
    except (httpx.HTTPError, httpx.InvalidURL):
        return Diagnosis("Chroma server", "problem", "It does not answer.", "Start it, or correct library.chroma_url.")
    return Diagnosis("Chroma server", "ok", "answers")
