"""Compares the disk with the catalogue. It changes nothing, and opens only files whose stamp has changed."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from workstation.library.control import Job
from workstation.library.library import Library, read_state
from workstation.library.paths import UNDER, bounds, is_under, is_under_any
from workstation.library.records import damaged_under
from workstation.library.roots import Root, read_excluded, read_roots
from workstation.library.walk import UNSETTLED, Listing, explain, volume_of, walk
from workstation.store.database import transaction

UNPLUGGED = "is not there; if its drive is unplugged, nothing is lost (`workstation remove` forgets it)"

Retry = Literal["nothing", "skipped", "everything"]
"""Which files to read again although they have not changed."""


class Known(NamedTuple):
    size: int
    stamp: str
    device: str
    sha256: str
    reader: str
    kind: str
    note: str


@dataclass
class Plan:
    revision: int
    tops: Sequence[str]
    listing: Listing
    known: dict[str, Known]
    """What the catalogue holds under `tops`."""
    read: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    restamp: list[str] = field(default_factory=list)
    """Those of `unchanged` that were only touched."""
    renamed: dict[str, str] = field(default_factory=dict)
    """From the new path to the old. One whose name has changed is also in `read`: title and date may depend on it."""
    drop: list[str] = field(default_factory=list)
    volumes: dict[str, str] = field(default_factory=dict)
    """Roots that are now on another volume than the recorded one."""
    moved: list[str] = field(default_factory=list)
    """Roots that are gone, and most of whose files are now elsewhere."""
    damaged: set[str] = field(default_factory=set)
    """Files whose record cannot be read."""

    @property
    def is_current(self) -> bool:
        return not (self.read or self.renamed or self.drop)

    def is_outdated(self, path: str) -> bool:
        """Whether the catalogue holds the file as another version read it."""
        known = self.known.get(path)
        return known is not None and known.kind != "skipped" and known.reader not in ("", reader_version())


def reader_version() -> str:
    from ingest.version import VERSION

    return str(VERSION)


def file_hash(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def make_plan(library: Library, tops: Sequence[str], home: Path, retry: Retry, job: Job) -> Plan:
    """What it takes to bring the catalogue up to date at and under `tops`, each of which lies in a root."""
    with transaction(library.writer, write=False):
        roots, excluded = read_roots(library.writer), read_excluded(library.writer)
        known = {path: file for top in tops for path, file in _known(library, top).items()}
        plan = Plan(read_state(library.writer).revision, tops, Listing(), known)
        plan.damaged = {path for top in tops for path in damaged_under(library.writer, top)}
    # The workstation's own files are never documents, even if its home lies in a followed folder.
    leave_out = excluded | {os.path.realpath(home / name) for name in ("", "libraries", "cache")}
    _list(plan, roots, library.settings.ignore, leave_out)
    _compare(plan, retry, job)
    gone = _gone(plan)
    vanished = {root.path: _known(library, root.path) for root in roots if plan.read and _has_vanished(root, roots)}
    plan.known |= {path: file for files in vanished.values() for path, file in files.items()}
    _match_renames(plan, list(dict.fromkeys((*gone, *(path for files in vanished.values() for path in files)))), job)
    taken = set(plan.renamed.values())
    for root, files in vanished.items():
        if 2 * len(taken & files.keys()) >= max(sum(file.kind != "skipped" for file in files.values()), 1):
            plan.moved.append(root)
            plan.listing.unreachable.pop(root, None)
            gone += files
    plan.drop = [path for path in dict.fromkeys(gone) if path not in taken]
    return plan


def _has_vanished(root: Root, roots: Sequence[Root]) -> bool:
    """From a drive that is still there. Its files may turn up under another name."""
    if os.path.lexists(root.path) or any(one is not root and is_under(root.path, one.path) for one in roots):
        return False
    return _left_behind(root.path, root.volume.partition(" ")[0]) is None


def _known(library: Library, top: str) -> dict[str, Known]:
    with transaction(library.writer, write=False) as connection:
        rows = connection.execute(f"SELECT path, {', '.join(Known._fields)} FROM files WHERE {UNDER}", bounds(top))
        return {os.fsdecode(row[0]): Known._make(row[1:]) for row in rows}


def _list(plan: Plan, roots: Sequence[Root], patterns: Sequence[str], leave_out: set[str]) -> None:
    tops = set(plan.tops)
    for root in roots:
        inside = is_under_any(root.path, tops)
        if not inside:
            for top in _inner_tops(root, tops):
                walk(top, root.path, patterns, leave_out, plan.listing)
        elif root.is_folder and not os.path.isdir(root.path):
            # One that lay in another root's folder, which is still there, was deleted or renamed.
            if not any(is_under(root.path, other.path) and os.path.isdir(other.path) for other in roots):
                plan.listing.unreachable[root.path] = UNPLUGGED
        else:
            before = len(plan.listing.files)
            walk(root.path, root.path, patterns, leave_out, plan.listing)
            if root.is_folder and (volume := volume_of(root.path)) != root.volume:
                if len(plan.listing.files) > before:
                    plan.volumes[root.path] = volume
                elif not any(is_under(path, root.path) for path in plan.listing.files):
                    plan.listing.unreachable[root.path] = UNPLUGGED


def _inner_tops(root: Root, tops: set[str]) -> list[str]:
    return sorted(top for top in tops if is_under(top, root.path)) if root.is_folder else []


def _compare(plan: Plan, retry: Retry, job: Job) -> None:
    reader = reader_version()
    for path, seen in plan.listing.files.items():
        known = plan.known.get(path)
        if (
            known is None
            or path in plan.damaged
            or known.reader != reader
            or known.size != seen.size
            or retry == "everything"
            or (retry == "skipped" and known.kind == "skipped")
        ):
            plan.read.append(path)
        elif seen.stamp == known.stamp and not seen.stamp.startswith(UNSETTLED):
            plan.unchanged.append(path)
            if seen.device != known.device:
                plan.restamp.append(path)
        elif not known.sha256:
            plan.read.append(path)
        elif digest := _hash_or_note(plan, path, job):
            if digest != known.sha256:
                plan.read.append(path)
                continue
            plan.unchanged.append(path)
            if seen.stamp != known.stamp:
                plan.restamp.append(path)
    plan.read.sort()


def _hash_or_note(plan: Plan, path: str, job: Job) -> str | None:
    job.control.checkpoint()
    try:
        return file_hash(path)
    except OSError as error:
        plan.listing.unreachable[path] = explain(error)
        return None


def _gone(plan: Plan) -> list[str]:
    """Files that were deleted or are now ignored, as opposed to those on a drive that is not there."""
    files, unreachable = plan.listing.files, plan.listing.unreachable
    absent = [path for path in plan.known if path not in files and not is_under_any(path, unreachable)]
    if not absent:
        return []
    # Device numbers can change at a restart, so a drive is also known to be there by any file that is still on it.
    present = {known.device for path, known in plan.known.items() if path in files}
    gone = []
    for path in absent:
        if (device := plan.known[path].device) not in present and (mount := _left_behind(path, device)):
            unreachable[mount if is_under_any(mount, plan.tops) else path] = UNPLUGGED
        else:
            gone.append(path)
    return gone


def _left_behind(path: str, device: str) -> str | None:
    """The place where the file's drive was mounted, if what remains of its path is on another device."""
    folder = os.path.dirname(path)
    while not os.path.isdir(folder) and folder != path:
        path, folder = folder, os.path.dirname(folder)
    try:
        if str(os.stat(folder).st_dev) == device:
            return None
        return path if os.listdir(folder) else folder
    except OSError:
        return path


def _match_renames(plan: Plan, gone: Sequence[str], job: Job) -> None:
    by_content: dict[str, list[str]] = defaultdict(list)
    for path in gone:
        if plan.known[path].kind != "skipped":
            by_content[plan.known[path].sha256].append(path)
    sizes = {plan.known[path].size for paths in by_content.values() for path in paths}
    reader = reader_version()
    moved = set()
    for path in plan.read:
        if path in plan.known or plan.listing.files[path].size not in sizes:
            continue
        if twins := by_content.get(_hash_or_note(plan, path, job) or ""):
            name = os.path.basename(path)
            former = next((twin for twin in twins if os.path.basename(twin) == name), twins[0])
            twins.remove(former)
            plan.renamed[path] = former
            if os.path.basename(former) == name and plan.known[former].reader == reader and former not in plan.damaged:
                moved.add(path)
    plan.read = [path for path in plan.read if path not in moved and path not in plan.listing.unreachable]
