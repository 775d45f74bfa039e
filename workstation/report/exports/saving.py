"""Chooses the format by the suffix, and writes the file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ingest.document import Document as Draft
from workstation.core.errors import UsageError, WorkstationError
from workstation.report.markdown import short_name
from workstation.research.checking import Check
from workstation.runs.result import Line, Run, Section

# Each names a module here with `render(run) -> bytes`, which is imported only when it is used.
FORMATS = {
    ".md": "footnoted",
    ".markdown": "footnoted",
    ".html": "page",
    ".htm": "page",
    ".docx": "word",
    ".json": "data",
    ".bib": "bibtex",
}
# Likewise, for a table only.
SPREADSHEETS = {".xlsx": "workbook", ".csv": "comma_separated"}
# Likewise for a checked draft, with `render(path, draft, checks)`.
MARKED = {".docx": "marked_word", ".html": "marked_page", ".htm": "marked_page"}


def export(run: Run, path: Path, changed: Mapping[str, str]) -> Path:
    """`changed` says what has become of the cited files that are no longer as the run read them."""
    module = format_of(path, is_table=run.table is not None)
    documents = [one.document for one in run.sources]
    documents += [one for row in run.table.rows for one in (row.document, *row.copies)] if run.table else []
    if any(_is_same(path, one.path) for one in documents):
        raise UsageError(f"{path} is one of this run's sources.", "Choose another name.")
    if changed:
        lines = (
            Line(f"{short_name(file)} {what}. Its quotations are as they were then.") for file, what in changed.items()
        )
        run = replace(run, sections=(*run.sections, Section("Since this run", tuple(lines))))
    return _save(path, import_module(f"workstation.report.exports.{module}").render(run))


def format_of(path: Path, *, is_table: bool) -> str:
    suffix, formats = path.suffix.lower(), FORMATS | (SPREADSHEETS if is_table else {})
    if suffix in formats:
        return formats[suffix]
    problem = f"There is no export format {suffix}." if suffix else f"{path} has no suffix to tell the format by."
    problem = f"Only a table can be saved as {suffix}." if suffix in SPREADSHEETS else problem
    raise UsageError(problem, f"End the name with {'.xlsx, .csv, ' * is_table}.md, .html, .docx, .json or .bib.")


def require_place_for_findings(draft: Path, path: Path) -> None:
    if path.suffix.lower() not in MARKED:
        raise UsageError(f"The findings cannot be saved as {path.name}.", "End the name with .docx or .html.")
    if _is_same(path, str(draft)):
        raise UsageError(f"{path} is the draft itself.", "Choose another name.")
    _require_folder(path)


def require_place_for_table(path: Path) -> None:
    """A wrong name should not cost the wait for the table."""
    format_of(path, is_table=True)
    _require_folder(path)


def _require_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise WorkstationError(f"There is no folder {path.parent}.", "Create it, or choose another.")


def save_findings(source: Path, draft: Draft, checks: Sequence[Check], path: Path) -> Path:
    require_place_for_findings(source, path)
    if any(_is_same(path, one.document.path) for check in checks for one in check.sources):
        raise UsageError(f"{path} is one of the sources.", "Choose another name.")
    module = import_module(f"workstation.report.exports.{MARKED[path.suffix.lower()]}")
    return _save(path, module.render(source, draft, checks))


def _save(path: Path, content: bytes) -> Path:
    try:
        _write_whole(Path(os.path.realpath(path)), content)
    except FileNotFoundError as error:
        raise WorkstationError(f"There is no folder {path.parent}.", "Create it, or choose another.") from error
    except OSError as error:
        fix = "Nothing was changed. Choose another place, or close the program that has the file open."
        raise WorkstationError(f"Cannot write {path}: {error.strerror}.", fix) from error
    return path


def _is_same(path: Path, other: str | None) -> bool:
    try:
        return other is not None and path.samefile(other)
    except OSError:
        return False


def _write_whole(path: Path, content: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    partial = path.with_name(f".export-{secrets.token_hex(4)}.tmp")
    try:
        with partial.open("xb") as file:
            if path.is_file():
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    finally:
        with suppress(OSError):
            partial.unlink()
