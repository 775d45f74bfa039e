"""What `--in` has read outside any library: one small library for each path, so that none colours another's ranks."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from workstation.core.settings.library import LibrarySettings
from workstation.library.library import Library
from workstation.library.paths import is_under
from workstation.store.database import DamagedFile, StorageError, close_to_others, private_folder, storage_errors

_LABEL = "path"
"""A file that names what was cached. Its time is that of the last use."""


class Cache:
    def __init__(self, folder: Path, settings: LibrarySettings) -> None:
        self.folder = folder
        self._settings = settings
        self._open: WeakValueDictionary[Path, Library] = WeakValueDictionary()
        self._expired = False

    def above(self, path: str) -> Iterator[Library]:
        """The caches of the folders above this path, the nearest first."""
        for place in map(str, Path(path).parents):
            if self._place(place).is_dir():
                yield self.open(place)

    def open(self, path: str) -> Library:
        place = self._place(path)
        with storage_errors(place):
            if not (place / _LABEL).exists():
                self._open.pop(place, None)
            close_to_others(self.folder.parent)
            private_folder(place)
            (place / _LABEL).touch(0o600)
            if not (place / _LABEL).stat().st_size:
                (place / _LABEL).write_bytes(os.fsencode(path))
        if (library := self._open.get(place)) is None:
            try:
                library = self._open[place] = Library(place, self._settings, is_cache=True)
            except DamagedFile:
                self._delete(place)
                return self.open(path)
        if not self._expired:
            self._expired = True
            self.expire()
        return library

    def entries(self) -> dict[Path, str]:
        """Each cache's folder, with the path that it is for."""
        found = {}
        for place in sorted(self.folder.glob("*/")):
            try:
                found[place] = os.fsdecode((place / _LABEL).read_bytes())
            except OSError:
                found[place] = ""
        return found

    def overlapping(self, top: str) -> list[str]:
        return [path for path in self.entries().values() if path and (is_under(path, top) or is_under(top, path))]

    def delete(self, path: str) -> None:
        self._delete(self._place(path))

    def clear(self) -> None:
        for place in self.entries():
            self._delete(place)

    def expire(self) -> None:
        oldest = time.time() - self._settings.cache_days * 86_400
        for label in self.folder.glob(f"*/{_LABEL}"):
            with suppress(OSError, StorageError):
                if label.stat().st_mtime < oldest:
                    self._delete(label.parent)

    def close(self) -> None:
        for library in list(self._open.values()):
            library.close()
        self._open.clear()

    def _place(self, path: str) -> Path:
        return self.folder / hashlib.sha256(os.fsencode(path)).hexdigest()[:24]

    def _delete(self, place: Path) -> None:
        library = self._open.pop(place, None)
        if library and os.name == "nt":
            # Elsewhere a run that is reading this cache can finish with the deleted file.
            library.close()
        try:
            shutil.rmtree(place)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise StorageError(f"Cannot delete {place}: {error.strerror}.", "Close what is using it.") from error
