"""The light and the dark theme, and remembering the user's choice."""

import json
from contextlib import suppress
from pathlib import Path

from textual.theme import Theme

DARK = Theme(
    "workstation-dark",
    primary="#6cb2d9",
    secondary="#8fa3b8",
    accent="#e8b665",
    warning="#e8b665",
    error="#ec7f78",
    success="#86c796",
    foreground="#dde2e8",
    background="#14181e",
    surface="#1b2129",
    panel="#262e39",
)
LIGHT = Theme(
    "workstation-light",
    primary="#1f6a96",
    secondary="#53667a",
    accent="#b06a00",
    warning="#b06a00",
    error="#c2372e",
    success="#2b7d42",
    foreground="#20262d",
    background="#fbfaf7",
    surface="#f1efe9",
    panel="#e3e0d7",
    dark=False,
)

FILE = "tui.json"
FORMAT = 1


def saved_theme(home: Path) -> str | None:
    """A file that cannot be read costs only the colours, so it is passed over."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = json.loads((home / FILE).read_bytes())
        if saved["format"] == FORMAT:
            return str(saved["theme"])
    return None


def save_theme(home: Path, name: str) -> None:
    with suppress(OSError):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / FILE).write_text(json.dumps({"format": FORMAT, "theme": name}), encoding="utf-8")
