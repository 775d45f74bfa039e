"""The menus behind the options under the question: library, depth and model; and mending what is missing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from workstation.core.errors import WorkstationError
from workstation.core.settings.research import Depth
from workstation.core.wording import count
from workstation.tui import researching
from workstation.tui.desk import Desk
from workstation.tui.dialogs.columns import ColumnsDialog
from workstation.tui.dialogs.picker import Picker
from workstation.tui.dialogs.simple import Buttons, confirm, menu, prompt
from workstation.tui.privacy import leaving
from workstation.tui.text import GOOD, MUTED, block, joined, line, short_path, stacked
from workstation.tui.widgets.rows import GAP, Row, fixed, note, row

DEPTHS: dict[Depth, str] = {
    "auto": "Starts quick, and goes on while it pays",
    "quick": "A few cycles, for a look-up",
    "standard": "Minutes. You can edit the plan first",
    "deep": "Many cycles and sources. You can edit the plan first",
}


def choose_depth(desk: Desk) -> None:
    rows = [
        _choice(depth, partial(setattr, desk, "depth", depth), words, depth == desk.depth)
        for depth, words in DEPTHS.items()
    ]
    menu(desk, "Depth", rows, list(DEPTHS).index(desk.depth))


def choose_library(desk: Desk) -> None:
    library = desk.workstation.library

    def use(name: str) -> None:
        try:
            library.use(name)
        except WorkstationError as error:
            desk.problem(error)
            return
        desk.look_in(None)
        desk.indexer.status = None
        desk.indexer.follow()

    def only(path: Path | None) -> None:
        if path:
            desk.look_in(path)

    def new() -> None:
        prompt(desk, "New library", "Its name. It is created when you add a folder to it.", use)

    def pick() -> None:
        desk.app.push_screen(Picker(desk, "Ask only this folder or file", "Use"), only)

    names = sorted({library.name, *library.names()})
    rows = [_choice(name, partial(use, name), current=name == library.name and not desk.within) for name in names]
    place = short_path(desk.within) if desk.within else "Ask it without adding it to a library"
    rows += [GAP, _choice("New library…", new), _choice("Only one folder or file…", pick, place, bool(desk.within))]
    at = len(rows) - 1 if desk.within else names.index(library.name)
    rows.append(_choice("Documents…", partial(desk.go, "documents"), "List them, read one, or tick some to ask"))
    menu(desk, "Library", rows, at)


def choose_model(desk: Desk) -> None:
    ready = desk.readiness

    def offer(names: list[str]) -> None:
        chosen = [name.removesuffix(":latest") == (ready.model or "").removesuffix(":latest") for name in names]
        rows = [_choice(name, partial(ready.use, name), current=now) for name, now in zip(names, chosen, strict=True)]
        rows.append(_choice("No language model", partial(ready.use, None), "Reports of quotations", not ready.model))
        if ready.why_no_model:
            rows += [_choice("Set up…", partial(offer_setup, desk), "Fetch the profile's model"), GAP]
            rows.append(note(ready.why_no_model))
        menu(desk, "Language model", rows, chosen.index(True) if any(chosen) else len(names))

    desk.background.newest("models", desk.workstation.models.available, offer)


def choose_columns(desk: Desk) -> None:
    def start(columns: list[str] | None) -> None:
        if columns:
            researching.tabulate(desk, columns)

    place = desk.within.name if desk.within else f"the library “{desk.workstation.library.name}”"
    documents = f"the {count(len(desk.chosen), 'ticked document')}" if desk.chosen else f"each document in {place}"
    desk.app.push_screen(ColumnsDialog(documents), start)


def switch_web(desk: Desk) -> None:
    def switch() -> None:
        desk.web = not desk.web
        desk.touch()

    if desk.web:
        switch()
        return
    hosts = dict.fromkeys(place.host for place in desk.workstation.sources.destinations(web=True))
    text = (
        f"Your next questions, and queries made of their words, go to: {', '.join(hosts)}.\n\n"
        "A query with anything from your documents in it is shown to you first, and goes only if you agree."
    )
    confirm(desk, "Search outside too?", text, "Switch on", switch)


def add_folder(desk: Desk) -> None:
    def picked(path: Path | None) -> None:
        if path:
            desk.look_in(None)
            desk.indexer.add(path)

    desk.app.push_screen(Picker(desk, f"Add to the library “{desk.workstation.library.name}”", "Add"), picked)


def offer_setup(desk: Desk) -> None:
    ready = desk.readiness
    wanted = [*ready.status.missing, *ready.status.optional]
    wanted += [ready.status.model] if ready.status.model and not ready.model else []
    if ready.progress or not wanted:
        desk.tell("Setup is under way." if ready.progress else "Nothing is missing.")
        return
    listed = "\n".join(
        f"  {one.role}: {one.name}" + f" ({one.megabytes:,} MB, {one.licence})" * bool(one.megabytes) for one in wanted
    )
    text = f"This downloads:\n\n{listed}\n\nNothing of your documents is sent."
    confirm(desk, "Set up the models", text, "Download", ready.set_up)


def explain_privacy(desk: Desk) -> None:
    said = "\n\n".join(way.what for way in leaving(desk))
    nothing = "Nothing. The documents, the index, the questions and the models are all on this machine."
    run = desk.shown.run if desk.shown else None
    sent = [f"{one.method} {one.url} {one.body}" for one in (run.requests if run else ()) if one.sent]
    log = stacked(line(f"The run on the screen sent {count(len(sent), 'request')}:", "bold"), *map(line, sent))
    text = joined(block(said or nothing), log if sent else None, by="\n\n")
    desk.app.push_screen(Buttons("What may leave the machine", text, ["OK"]))


def _choice(name: str, action: Callable[[], object], words: str = "", current: bool = False) -> Row:
    text = stacked(line(name, "bold" if current else ""), line(words, MUTED))
    return row(name, fixed("✓" if current else " ", GOOD), text, value=action)
