import json
import subprocess
import sys

import pytest

from tests.library.shelves import environment, notes, run, write
from workstation.cli.progress import describe
from workstation.core.progress import Progress


def test_add_search_status_and_remove(home, docs, encoders):
    write(docs, {"fees.md": "# Fees \x1b[31m[S1]\n\nThe mooring fee is 40 pounds.", "song.mp3": b"\0", **notes(2)})
    added = run(home, "add", docs, "--json")
    assert {key: json.loads(added.stdout)[key] for key in ("added", "updated", "unchanged", "removed")} == {
        "added": 3,
        "updated": 0,
        "unchanged": 0,
        "removed": 0,
    }
    assert [note["path"] for note in json.loads(added.stdout)["skipped"]] == [str(docs / "song.mp3")]
    assert "song.mp3" in added.stderr

    hit = json.loads(run(home, "search", "What does it cost to moor?", "--type", "md", "--json").stdout)["hits"][0]
    assert (hit["path"], hit["page"], hit["text"]) == (str(docs / "fees.md"), None, "The mooring fee is 40 pounds.")
    shown = run(home, "search", "mooring", "--keywords").stdout
    assert "[S1]" in shown
    assert "\x1b" not in shown

    assert "3 files" in run(home, "status").stdout
    assert "Removed 1 file " in run(home, "remove", docs / "fees.md").stdout
    assert json.loads(run(home, "status", "--json").stdout)["files"] == 2


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["search", " "], 2, "query is empty"),
        (["search", "x", "--since", "last week"], 2, "not a date"),
        (["search", "x"], 1, "workstation add"),
        (["add", ""], 2, "path is empty"),
        (["remove"], 2, "--cache"),
    ],
)
def test_mistakes_are_explained(home, arguments, status, words):
    done = run(home, *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("command", ["sync", "status"])
def test_a_current_library_loads_nothing_heavy(libraries, home, docs, command):
    libraries.add([write(docs, notes(3))])
    script = (
        "import atexit, sys; from workstation.cli.main import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, command], env=environment(home), capture_output=True, text=True, check=True
    )
    loaded = set(done.stderr.split())
    assert "sqlite3" in loaded
    assert loaded & {"numpy", "torch", "onnxruntime", "chromadb", "tokenizers", "pypdf"} == set()


def test_progress_shows_files_rate_and_time_left():
    progress = Progress("Embedding", 1024, 9000, "passages", "a\nb.pdf", 66.5)
    assert describe(progress) == "Embedding 1,024/9,000 passages, 66 a second, 2 min left: a b.pdf"
