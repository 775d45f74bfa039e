"""Writes a bundle: a tar file, then the zip that makes Python run its installer.

One zip would be simpler, but before 3.13 Python cannot run a zip of over 4 GB.
"""

import hashlib
import io
import json
import os
import tarfile
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from workstation.core.progress import OnProgress, Progress
from workstation.models.bundle import install

# Python takes a bundle that has lost its end for source code, and quotes the start of it: the first file's name.
# The stray bracket stops it there. Before 3.11.4 it would read on, and quote some other line.
README = "1) If Python quotes this line the bundle is cut short - copy it again.txt"
_README_TEXT = b"""To install, with no network:  python3 THIS-BUNDLE.tar [--to FOLDER]
To check it and change nothing: python3 THIS-BUNDLE.tar --check
There is no need to unpack it. install.py is a copy of what runs, SHA256SUMS lists every file, and LICENCES.txt
gives the licence of every part.
"""
_PROGRAMS = ("ollama/ollama", "ollama/bin/ollama")
_BLOCK = 1 << 20


class _Hashing:
    """A file being read into the archive: what is summed is what was written."""

    def __init__(self, file: IO[bytes], done: int, total: int, name: str, on_progress: OnProgress) -> None:
        self.digest = hashlib.sha256()
        self._file, self._done, self._total, self._name, self._on_progress = file, done, total, name, on_progress

    def read(self, size: int = -1) -> bytes:
        block = self._file.read(size)
        self.digest.update(block)
        self._done += len(block)
        self._on_progress(Progress("Packing", min(self._done, self._total), self._total, "bytes", self._name))
        return block


def write_archive(
    path: Path, contents: Mapping[str, Path | bytes], facts: Mapping[str, Any], on_progress: OnProgress
) -> int:
    """`facts` go into the manifest. Returns the number of files."""
    installer = Path(install.__file__).read_bytes()
    members = {README: _README_TEXT, "install.py": installer, **contents}
    total = sum(map(_size, members.values()))
    files: dict[str, dict[str, Any]] = {}
    with path.open("wb") as file:
        with tarfile.TarFile(fileobj=file, mode="w", copybufsize=_BLOCK) as tar:

            def add(name: str, content: Path | bytes) -> None:
                member = tarfile.TarInfo(name)
                member.size, member.mtime = _size(content), int(time.time())
                runs = name in _PROGRAMS or (isinstance(content, Path) and content.stat().st_mode & 0o100)
                member.mode = 0o755 if runs else 0o644
                with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as source:
                    reader = _Hashing(source, file.tell(), total, name, on_progress)
                    tar.addfile(member, reader)
                files[name] = {"size": member.size, "sha256": reader.digest.hexdigest()}

            for name, content in members.items():
                add(name, content)
            add("SHA256SUMS", "".join(f"{entry['sha256']}  {name}\n" for name, entry in files.items()).encode())
        tail = io.BytesIO()
        with zipfile.ZipFile(tail, "w", zipfile.ZIP_DEFLATED) as runnable:
            runnable.writestr("__main__.py", installer)
            runnable.writestr(install.MANIFEST, json.dumps({"format": install.FORMAT, **facts, "files": files}))
        file.write(tail.getvalue())
        file.flush()
        # The next thing that happens to a memory stick is that it is pulled out.
        os.fsync(file.fileno())
    return len(files)


def _size(content: Path | bytes) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size
