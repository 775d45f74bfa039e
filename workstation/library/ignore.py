"""Which files are left out: the built-in names, then the settings, then each folder's own ignore file."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from workstation.core.errors import SettingsError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IGNORE_FILE = ".workstationignore"

# Names that begin with a dot cover .git, LibreOffice's lock files, and files of secrets such as .env.
DEFAULT_IGNORE = (
    *(".*", "node_modules", "__pycache__", "site-packages", "__MACOSX", "$RECYCLE.BIN", "System Volume Information"),
    *("lost+found", "~$*", "*~", "*.tmp", "*.swp", "*.part", "*.crdownload", "Thumbs.db", "desktop.ini"),
)
_IGNORED_NAME = re.compile("|".join(map(fnmatch.translate, DEFAULT_IGNORE)), re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Rules:
    specs: tuple[tuple[int, GitIgnoreSpec], ...] = ()
    """The innermost first, each with the length of its folder's path."""

    def ignore(self, path: str, name: str, is_folder: bool) -> bool:
        for start, spec in self.specs:
            if (verdict := spec.check_file(normalize("NFC", path[start:]) + "/" * is_folder).include) is not None:
                return verdict
        return _IGNORED_NAME.match(name) is not None

    def entering(self, folder: str) -> Rules:
        """With the folder's ignore file, if it has one."""
        path = Path(folder, IGNORE_FILE)
        try:
            raw = path.read_bytes() if os.path.isfile(path) else b""
        except OSError as error:
            # Going on without it would index what the user meant to keep out.
            raise SettingsError(f"Cannot read {path}: {error.strerror}.", "Check its permissions.") from error
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
        return self.adding(text.splitlines(), folder, str(path))

    def adding(self, patterns: Sequence[str], folder: str, origin: str) -> Rules:
        if not patterns:
            return self
        from pathspec import GitIgnoreSpec

        try:
            spec = GitIgnoreSpec.from_lines(normalize("NFC", pattern) for pattern in patterns)
        except (ValueError, re.error) as error:
            raise SettingsError(f"An ignore pattern is not valid: {error}.", f"Correct it in {origin}.") from error
        return Rules(((len(os.path.join(folder, "")), spec), *self.specs))


def rules_above(place: str, root: str, patterns: Sequence[str]) -> Rules:
    """The rules that hold for `place` itself, which is `root` or lies under it."""
    rules, folder = Rules().adding(patterns, root, "library.ignore of config.toml"), root
    for name in Path(place).relative_to(root).parts:
        rules, folder = rules.entering(folder), os.path.join(folder, name)
    return rules


def is_ignored(path: str, root: str, patterns: Sequence[str]) -> bool:
    """Whether a walk from `root` would pass over the path, or over a folder on the way to it."""
    rules, place = rules_above(root, root, patterns), root
    for name in Path(path).relative_to(root).parts:
        rules, place = rules.entering(place), os.path.join(place, name)
        if rules.ignore(place, name, os.path.isdir(place)):
            return True
    return False
