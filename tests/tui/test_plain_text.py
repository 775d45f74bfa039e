"""Text from documents, file names and models is shown or stripped, never obeyed; and a file is never run."""

import os

import pytest

from tests.tui.story import Story
from workstation.api import types as t
from workstation.core.errors import WorkstationError
from workstation.tui import opener

MARKUP = "[S1] [/etc] [@click=app.quit]x[/]"
HOSTILE = f" {MARKUP}\x1b[31m\x1b]0;title\x07\x9b\u202e"


def check(user):
    parts = [part for strip in user.app.screen._compositor.render_strips() for part in strip]
    assert not set("".join(part.text for part in parts)) & set("\x1b\x07\x9b\u202e")
    assert not any("app.quit" in str(part.style.meta) for part in parts if part.style)
    below_the_bars = " ".join(user.lines[5:])
    assert all(word in below_the_bars for word in MARKUP.split()), user.screen


async def test_on_every_screen_of_a_run(open_app):
    story = Story(HOSTILE)
    async with open_app((160, 50)) as user:
        await user.ask("Why?", story.opening + story.cycles)
        for keys in (["v"], ["v", "down", "e"], ["escape", "tab", "space"], ["enter"]):
            await user.press(*keys)
            check(user)
        await user.press("escape")
        await user.feed(t.ApprovalNeeded(HOSTILE, "t1", (HOSTILE,)))
        check(user)
        await user.press("escape")
        await user.feed(*story.ending)
        for keys in (["down", "space"], ["enter"], ["c", "escape", "space", "down", "enter"], ["escape", "y", "f"]):
            await user.press(*keys)
            check(user)
            assert "\x1b" not in user.app.clipboard
        await user.ask("Why?", [WorkstationError(HOSTILE, HOSTILE)])
        check(user)
        user.desk.tell(HOSTILE)
        await user.until(lambda: MARKUP in user.toasts)
        assert not any(toast.markup for toast in user.app._notifications)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file names")
async def test_in_file_names_search_hits_and_history(open_app, tmp_path, monkeypatch):
    name = "[b]x[S1]\x1b[31m[@click=app.quit]"
    folder = tmp_path / name
    folder.mkdir()
    (folder / f"{name}.txt").write_text(f"The heron {HOSTILE} stood still.")
    (folder / f"{name}.pdf").write_bytes(b"%PDF-1.7 and no more")
    monkeypatch.chdir(tmp_path)
    async with open_app((160, 50), scripted=False) as user:
        await user.press("ctrl+o")
        await user.click("[b]x[S1][@click=app.quit]/")
        await user.sees("[b]x[S1][@click=app.quit].txt")
        await user.press("enter", "f4")
        await user.sees("1 document", "Skipped", "[b]x[S1][@click=app.quit].pdf")
        await user.press("s", *"her")
        await user.sees("stood still")
        check(user)
        await user.ask(f"Where did the heron {MARKUP} stand?")
        await user.report()
        await user.press("f5")
        await user.sees("1 run")
        check(user)


@pytest.mark.parametrize(
    ("name", "content", "opens"),
    [
        ("a.PDF", b"%PDF-1.7", True),
        ("-rf notes.md", b"# Notes", True),
        ("a.sh", b"echo", False),
        ("a.py", b"print()", False),
        ("a.pdf.exe", b"%PDF-1.7", False),
        ("a.desktop", b"[Desktop Entry]", False),
        ("a.html", b"Hello", False),
        ("a.docm", b"PK", False),
        ("README", b"Hello", False),
        ("a.txt", b"#!/bin/sh", False),
        ("a.pdf", b"\x7fELF", False),
        ("a.md", b"\xef\xbb\xbf\n[Desktop Entry]", False),
        ("a.txt", b"<script>", False),
    ],
)
def test_only_a_file_that_cannot_run_goes_to_the_viewer(tmp_path, launched, name, content, opens):
    (path := tmp_path / name).write_bytes(content)
    assert opener.open_file(path) is opens
    assert launched == [str(path.resolve())] * opens


@pytest.mark.skipif(os.name == "nt", reason="links need rights on Windows")
def test_a_link_or_a_folder_is_judged_by_what_it_is(tmp_path, launched):
    (tmp_path / "tool.command").write_text("echo")
    (tmp_path / "link.pdf").symlink_to(tmp_path / "tool.command")
    (tmp_path / "folder.pdf").mkdir()
    assert not opener.open_file(tmp_path / "link.pdf") and not opener.open_file(tmp_path / "folder.pdf")
    assert launched == []
