"""Renames, rights, damage and disks that cannot be written to."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from tests.airgap.namespace import require_namespaces
from tests.library.shelves import folder_of, write
from tests.research.conftest import open_station
from workstation.core.errors import WorkstationError
from workstation.store.database import read_only_uri

__all__ = ["open_station"]

FILES = {"pier.md": "The north pier was built in 1911.", "deep/ferry.md": "The ferry leaves at noon."}
COMMAND = [sys.executable, "-m", "workstation"]


def paths(libraries):
    return [one.path for one in libraries.view().documents()]


def test_a_run_is_purged_by_any_later_name_of_its_file(open_station, docs):
    station = open_station()
    station.add(write(docs, FILES), vectors=False)
    run = station.research("When was the north pier built?")
    for old, new in (("pier.md", "quay.md"), ("quay.md", "deep/quay.md")):
        (docs / old).rename(docs / new)
        station.library.sync()
    (docs / new).write_text("Something else.")
    station.library.sync()
    assert station.library.remove([docs / new], purge_runs=True).runs == (run.id,) and not station.runs.find()


@pytest.mark.parametrize("added", ["papers/new", "papers"])
def test_a_folder_that_is_renamed_and_added_again_is_there_once(libraries, docs, added):
    libraries.add([write(docs, FILES | {"old.md": "This one is deleted."})], vectors=False)
    (docs.parent / "papers").mkdir()
    new = docs.rename(docs.parent / "papers" / "new")
    (new / "old.md").unlink()
    changes = libraries.add([docs.parent / added], vectors=False)
    assert (changes.added, changes.renamed, changes.removed) == (0, 2, 1) and str(docs) in changes.notices[0]
    assert paths(libraries) == [str(new / "deep/ferry.md"), str(new / "pier.md")]
    assert [one.path for one in libraries.status().folders] == [
        str(docs.parent / added)
    ] and not libraries.sync().skipped


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_a_folder_that_can_be_listed_but_not_entered_keeps_its_documents(libraries, docs, mode):
    require_namespaces()
    libraries.add([write(docs, FILES)], vectors=False)
    (docs / "deep").chmod(mode)
    # In a namespace of its own, the superuser is bound by rights too.
    done = subprocess.run(["unshare", "--map-user=1000", *COMMAND, "sync", "--json"], capture_output=True, check=True)
    (docs / "deep").chmod(0o755)
    changes = json.loads(done.stdout)
    assert changes["removed"] == 0 and "permission denied" in changes["skipped"][0]["reason"]
    assert len(paths(libraries)) == 2


@pytest.mark.parametrize(("table", "column"), [("documents", "meta"), ("passages", "place")])
def test_a_damaged_record_is_named_and_read_again(libraries, docs, home, table, column):
    libraries.add([write(docs, FILES)], vectors=False)
    with closing(sqlite3.connect(folder_of(home) / "library.db")) as connection, connection:
        connection.execute(
            f"UPDATE {table} SET {column} = substr({column}, 1, 4) WHERE id = (SELECT max(id) FROM {table})"
        )
    assert [one.path for one in libraries.status().skipped] == [str(docs / "pier.md")]
    with pytest.raises(WorkstationError, match=r"pier\.md has a damaged record"):
        libraries.search("pier", keywords_only=True)
    assert "pier.md was damaged" in libraries.sync().notices[0]
    assert libraries.search("pier", keywords_only=True)[0].passage.text == FILES["pier.md"]


def test_a_library_on_a_read_only_disk_is_searched_and_asked(open_station, docs, home):
    require_namespaces()
    station = open_station()
    station.add(write(docs, FILES))
    station.research("When does the ferry leave?")
    station.library.close()
    (home / "config.toml").write_text("[library]\nexact_search_up_to = 0")
    shutil.copytree(home, archive := home.with_name(f"{home.name} #1"))

    def on_it(*words):
        mounted = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
        command = ["unshare", "--mount", "--map-root-user", "sh", "-c", mounted, archive, *COMMAND, *words]
        return subprocess.run(
            command, capture_output=True, text=True, env=os.environ | {"WORKSTATION_HOME": str(archive)}
        )

    assert "1911" in json.loads(on_it("search", "north jetty", "--json").stdout)["hits"][0]["text"]
    asked = on_it("ask", "When was the north pier built?", "--no-llm", "--json")
    assert json.loads(asked.stdout)["answer"] == "1911" and "not stored" in asked.stderr
    assert json.loads(on_it("status", "--json").stdout)["documents"] == 2 and "noon" in on_it("show", "last").stdout
    refused = on_it("add", str(docs))
    assert refused.returncode == 1 and refused.stderr.startswith("Error: Cannot use")


def test_a_database_on_a_windows_share_has_an_address_without_a_host():
    assert read_only_uri(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db?mode=ro"
    assert read_only_uri(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db?mode=ro"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_bytes_that_are_no_text_and_an_early_interrupt_give_no_traceback():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "status"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.splitlines() == [
        "Error: Cannot write the output: the disk is full. Free some space."
    ]
    for words in (["ask", b"K\xfcndigung?"], ["runs", b"\xff"], ["search", "x", b"--library=\xff"]):
        done = subprocess.run([*COMMAND, *words], capture_output=True, text=True)
        assert done.returncode == 2 and "is not UTF-8" in done.stderr
    interrupting = (
        "import signal, sys; from workstation.__main__ import main\n"
        "signal.signal(2, signal.default_int_handler)  # A job in the background starts with it ignored.\n"
        "sys.addaudithook(lambda event, given: event == 'import' and given[0] == 'typer' and signal.raise_signal(2))\n"
        "main()"
    )
    done = subprocess.run([sys.executable, "-c", interrupting, "--help"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")
