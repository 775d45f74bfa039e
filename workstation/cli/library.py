"""The commands that fill, inspect and search a library."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from workstation.cli import options, output
from workstation.cli.progress import Display, show_progress
from workstation.core.errors import UsageError
from workstation.core.plain import one_line
from workstation.core.wording import count

if TYPE_CHECKING:
    from workstation.api.library import Changes, Libraries, Note, Status
    from workstation.core.documents import Hit

Cores = Annotated[int | None, Option("--cores", min=1, metavar="N", help="Use no more cores than this.")]

LISTED = 5
"""Of the files that were skipped for one reason, so many are named: a folder may hold thousands of photos."""


def add(
    paths: Annotated[list[str], Argument(metavar="PATH", help="Files and folders.")],
    no_vectors: Annotated[bool, Option("--no-vectors", help="Stop at the keyword index.")] = False,
    reread: Annotated[bool, Option("--reread", help="Read unchanged files again, as after installing OCR.")] = False,
    cores: Cores = None,
    library: options.Library = None,
    profile: options.Profile = None,
    json: options.Json = False,
) -> None:
    """Index files and folders, or bring them up to date."""
    with _open(library, profile, cores) as libraries, show_progress() as on_progress:
        changes = libraries.add(paths, vectors=not no_vectors, reread=reread, on_progress=on_progress)
    _report(changes, json)


def sync(
    watch: Annotated[bool, Option("--watch", help="Keep following changes, until Ctrl-C.")] = False,
    vectors: Annotated[
        bool | None, Option("--vectors/--no-vectors", help="Embed everything, or nothing. Default: as it was added.")
    ] = None,
    cores: Cores = None,
    library: options.Library = None,
    profile: options.Profile = None,
    json: options.Json = False,
) -> None:
    """Follow the edits, renames and deletions in the library's folders."""
    display = Display()
    with _open(library, profile, cores) as libraries:
        try:
            if watch:
                output.note("Watching for changes. Ctrl-C stops.")
            rounds = libraries.watch(vectors=vectors, on_progress=display) if watch else None
            for changes in rounds or [libraries.sync(vectors=vectors, on_progress=display)]:
                display.clear()
                _report(changes, json)
        finally:
            display.clear()


def remove(
    paths: Annotated[list[str] | None, Argument(metavar="PATH", help="Files and folders.")] = None,
    purge_runs: Annotated[bool, Option("--purge-runs", help="Also delete the stored runs that quote them.")] = False,
    cache: Annotated[bool, Option("--cache", help="Clear all that --in has cached.")] = False,
    library: options.Library = None,
    json: options.Json = False,
) -> None:
    """Erase documents from the library and the cache. Your files are not touched."""
    if not paths and not cache:
        raise UsageError("There is nothing to remove.", "Give a file or folder, or --cache.")
    with _open(library) as libraries, show_progress() as on_progress:
        removal = libraries.remove(paths or (), purge_runs, cache=cache, on_progress=on_progress)
    if json:
        output.result_json(removal.to_json())
        return
    if paths:
        output.result(f"Removed {count(removal.removed, 'file')} from the library “{libraries.name}”.")
    if cache or removal.cache_cleared:
        output.result(f"Cleared the cache of {count(len(removal.cache_cleared), 'path')}.")
    if removal.runs and purge_runs:
        output.result(f"Deleted the runs that quoted them: {', '.join(removal.runs)}")
    elif removal.runs:
        output.result(f"These stored runs still quote them: {', '.join(removal.runs)}")
        output.result("To delete those too, repeat the command with --purge-runs.")
    if removal.other_libraries:
        output.result(f"These libraries also hold some of them: {', '.join(removal.other_libraries)}")


def status(
    every: Annotated[bool, Option("--all", help="List every skipped file and cached path.")] = False,
    library: options.Library = None,
    json: options.Json = False,
) -> None:
    """Show what the library holds, and what was skipped."""
    with _open(library) as libraries:
        found = libraries.status()
    if json:
        output.result_json(found.to_json())
    else:
        output.result("\n".join(_status_lines(found, None if every else LISTED)))


def search(
    query: Annotated[str, Argument(metavar="QUERY", help="Words, a question, or a phrase in quotes.")],
    limit: Annotated[int, Option("--limit", "-n", min=1, max=200, metavar="N", help="How many to show.")] = 10,
    keywords: Annotated[bool, Option("--keywords", help="Use keywords alone, which needs no model.")] = False,
    within: options.Within = None,
    path: options.Paths = None,
    type_: options.Types = None,
    author: options.Authors = None,
    since: options.Since = None,
    until: options.Until = None,
    library: options.Library = None,
    profile: options.Profile = None,
    json: options.Json = False,
) -> None:
    """Find passages by keyword and by meaning."""
    from workstation.api.filters import check_query, make_filters

    check_query(query)
    filters = make_filters(path, type_, author, since, until)
    with _open(library, profile) as libraries:
        with show_progress() as on_progress:
            view = libraries.view(within=within, filters=filters, on_progress=on_progress, vectors=not keywords)
        hits = view.search_keywords(query, limit=limit) if keywords else view.search_reranked(query, limit=limit)
        missing = 0 if keywords else view.missing_vectors()
    for line in (*_note_lines("Skipped", view.skipped), *_note_lines("Read in part", view.warnings)):
        output.note(line)
    if missing:
        output.note(_without_vectors(missing, f"add {within}" if within else "sync --vectors"))
    if json:
        output.result_json({"hits": [hit_json(hit) for hit in hits], "missing_vectors": missing})
    else:
        output.result("\n\n".join(_hit_text(number, hit) for number, hit in enumerate(hits, 1)) or "Nothing was found.")


@contextmanager
def _open(library: str | None, profile: str | None = None, cores: int | None = None) -> Iterator[Libraries]:
    with options.open_workstation(library, profile) as workstation:
        if cores:
            workstation.library.limit_cores(cores)
        yield workstation.library


def _report(changes: Changes, json: bool) -> None:
    notes = [*_note_lines("Skipped", changes.skipped), *_note_lines("Read in part", changes.warnings), *changes.notices]
    if changes.missing_vectors:
        notes.append(_without_vectors(changes.missing_vectors))
    for line in notes:
        output.note(line)
    if json:
        output.result_json(changes.to_json())
        return
    renamed = f" ({changes.renamed:,} only renamed or moved)" if changes.renamed else ""
    output.result(
        f"{count(changes.added, 'file')} added, {changes.updated:,} updated{renamed}, "
        f"{changes.unchanged:,} unchanged, {changes.removed:,} removed, {len(changes.skipped):,} skipped."
    )


def _without_vectors(passages: int, command: str = "sync --vectors") -> str:
    return f"{count(passages, 'passage')} can be found by keyword only. For vectors, run: workstation {command}"


def _note_lines(heading: str, notes: Sequence[Note], most: int | None = LISTED) -> Iterator[str]:
    by_reason = defaultdict(list)
    for note in notes:
        by_reason[note.reason].append(note.path)
    for reason, paths in by_reason.items():
        for path in paths[:most]:
            yield f"{heading}: {_path(path)}: {one_line(reason)}"
        if most and len(paths) > most:
            yield f"  and {len(paths) - most:,} more for the same reason (`workstation status --all` lists them)"


def _status_lines(found: Status, most: int | None) -> Iterator[str]:
    if not found.folders:
        yield f"The library “{found.library}” is empty. Fill it with: workstation add FOLDER"
    else:
        yield f"Library “{found.library}”, {_size(found.bytes)} in {found.location}"
        formats = ", ".join(f"{number:,} {name}" for name, number in found.formats)
        yield (
            f"{count(found.files, 'file')}, {count(found.documents, 'document')}"
            f"{f' ({formats})' if formats else ''}, {count(found.passages, 'passage')}"
        )
    for folder in found.folders:
        remarks = ", keywords only" * (not folder.vectors) + ", not there now" * (not folder.present)
        yield f"  {_path(folder.path)}: {count(folder.files, 'file')}{remarks}"
    if found.embedder:
        yield f"Vectors by {found.embedder}"
    if found.missing_vectors:
        yield _without_vectors(found.missing_vectors)
    if not found.index_current:
        yield "The Chroma index is behind, so searches use the stored vectors. To mend it, run: workstation sync"
    yield from _note_lines("Skipped", found.skipped, most)
    yield from _note_lines("Read in part", found.warnings, most)
    if others := [name for name in found.libraries if name != found.library]:
        yield f"Other libraries: {', '.join(others)}"
    if found.cache:
        size = _size(sum(entry.bytes for entry in found.cache))
        yield f"Cached for --in: {count(len(found.cache), 'path')}, {size} (`workstation remove --cache` clears it)"
        yield from (f"  {_path(entry.path)}" for entry in found.cache[:most])
        if most and len(found.cache) > most:
            yield f"  and {len(found.cache) - most:,} more"


def hit_json(hit: Hit) -> dict[str, object]:
    passage, document = hit.passage, hit.passage.document
    return {
        "path": document.path,
        "page": passage.place.page,
        "text": passage.text,
        "score": hit.score,
        "title": document.meta.title,
        "date": document.meta.date,
        "place": str(passage.place),
    }


def _hit_text(number: int, hit: Hit) -> str:
    from textwrap import fill

    passage = hit.passage
    where = ", ".join(filter(None, (_path(passage.document.location), one_line(str(passage.place)))))
    lines = passage.text.splitlines() if passage.role in ("table", "code", "header") else [one_line(passage.text)]
    body = "\n".join(fill(line, 100, initial_indent="   ", subsequent_indent="   ") for line in lines)
    return f"{number}. {one_line(passage.document.meta.title)} ({hit.score:.2f})\n   {where}\n{body}"


def _path(path: str) -> str:
    return path.replace("\n", "\\n")


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
