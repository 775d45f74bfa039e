"""Asks where to export a run, and does it."""

import os
import re
from pathlib import Path

from workstation.api.types import Run
from workstation.tui.desk import Desk
from workstation.tui.dialogs.simple import confirm, prompt
from workstation.tui.text import short_path

_NAME_WORDS = 6


def offer_export(desk: Desk, run: Run, *, thread: bool = False) -> None:
    def write(path: Path) -> None:
        desk.background.start(
            "export",
            lambda: desk.workstation.export(run, path, thread=thread),
            lambda written: desk.tell(f"Saved {short_path(written)}"),
        )

    def named(text: str) -> None:
        path = Path(os.path.expanduser(text)).absolute()
        if os.path.isfile(path):
            confirm(desk, "Replace the file?", f"{path} exists.", "Replace", lambda: write(path))
        else:
            write(path)

    name = "-".join(re.findall(r"\w+", run.question.lower())[:_NAME_WORDS])[:60] + (".xlsx" if run.table else ".md")
    hint = f"The suffix chooses the format: {'xlsx, csv, ' * bool(run.table)}md, html, docx, json or bib."
    what = "table" if run.table else "whole thread" if thread else "report"
    prompt(desk, f"Export the {what}", hint, named, short_path(Path.cwd() / name))
