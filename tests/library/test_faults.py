"""Kills, full disks and other processes, against the real command."""

import json
import os
import random
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress

import pytest

from tests.library.shelves import contents, folder_of, names, notes, query, run, start, unserved_by_chroma, write
from workstation.core.errors import WorkstationError
from workstation.library import embedding
from workstation.library.schema import MIGRATIONS

KILLS = int(os.environ.get("WORKSTATION_TEST_KILLS", "3"))
FILES, SECTIONS = 150, 2

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, encoders):
    """A folder, what an undisturbed `add` makes of it, and the home in which it did so."""
    folder = write(tmp_path_factory.mktemp("docs").resolve(), notes(FILES, SECTIONS))
    home = tmp_path_factory.mktemp("unbroken") / "home"
    home.mkdir(mode=0o755)
    assert json.loads(run(home, "add", folder, "--json").stdout)["added"] == FILES
    return folder, contents(home), home


def stored(home):
    """Files and vectors so far."""
    with suppress(sqlite3.OperationalError):
        if (folder_of(home) / "library.db").exists():
            return query(home, "SELECT (SELECT count(*) FROM files), (SELECT count(*) FROM vectors)")[0]
    return 0, 0


def stage_of(home):
    files, vectors = stored(home)
    if files < FILES:
        return "reading" if files else "starting"
    if vectors < FILES * SECTIONS:
        return "embedding"
    return "writing to Chroma" if list(folder_of(home).glob("chroma/*/chroma.sqlite3")) else "opening Chroma"


def assert_next_add_completes(libraries, home, unbroken):
    folder, wanted, _ = unbroken
    files, vectors = stored(home)
    changes = libraries.add([folder])
    assert (changes.unchanged, changes.added, changes.embedded) == (files, FILES - files, FILES * SECTIONS - vectors)
    assert contents(home) == wanted
    assert unserved_by_chroma(libraries) == set()


def test_add_survives_being_killed(unbroken, open_libraries, tmp_path):
    # Each stage gets its share of the kills, at a random moment within about the seconds that it lasts.
    stages = {"reading": 0.15, "writing to Chroma": 0.15, "embedding": 1.0, "starting": 0.3, "opening Chroma": 1.0}
    order = ["starting", "reading", "embedding", "opening Chroma", "writing to Chroma"]
    chance, hit = random.Random(9), Counter()
    for number in range(KILLS):
        home, stage = tmp_path / str(number), list(stages)[number % len(stages)]
        with start(home, "add", unbroken[0]) as process:
            while process.poll() is None and order.index(stage_of(home)) < order.index(stage):
                time.sleep(0.01)
            time.sleep(chance.uniform(0, stages[stage]))
            process.kill()
        hit[stage_of(home) if process.returncode else "too late"] += 1
        with closing(open_libraries(home)) as libraries:
            assert_next_add_completes(libraries, home, unbroken)
    print(dict(hit))
    assert hit["too late"] < KILLS


@posix_only
@pytest.mark.parametrize("kilobytes", [20, 600])
def test_add_survives_a_full_disk(unbroken, open_libraries, home, kilobytes):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024, kilobytes * 1024))

    failed = run(home, "add", unbroken[0], preexec_fn=limit_file_size)
    assert failed.returncode == 1
    assert "Free some space" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert_next_add_completes(open_libraries(), home, unbroken)


def test_two_processes_add_while_this_one_searches_and_another_asks(unbroken, open_libraries, home):
    folder, wanted, _ = unbroken
    libraries = open_libraries(exact_search_up_to=0)
    libraries.add([folder / "box0"])
    view = libraries.view()
    with (
        start(home, "add", folder, "--json") as first,
        start(home, "add", folder, "--json") as second,
        start(home, "ask", "What was filed as zq3?", "--no-llm", "--depth", "quick", "--json") as asking,
    ):
        while first.poll() is None or second.poll() is None:
            assert names(view.search("filed as zq3"))[0] == "note3.md"
            time.sleep(0.1)
        results = [json.loads(process.communicate()[0]) for process in (first, second, asking)]
    assert sum(result["added"] for result in results[:2]) == FILES * 2 // 3
    assert sum(result["embedded"] for result in results[:2]) == FILES * SECTIONS * 2 // 3
    assert results[2]["usage"]["queries"] > 0
    assert contents(home) == wanted
    assert (view.size(), unserved_by_chroma(libraries)) == (FILES, set())


def test_a_file_removed_while_it_is_embedded_leaves_no_vector(open_libraries, docs, home, watched, monkeypatch):
    libraries, embed = open_libraries(), watched.embed

    def remove_meanwhile(texts, **options):
        open_libraries().remove([docs / "box0"])
        return embed(texts, **options)

    monkeypatch.setattr(embedding, "BATCH", 10)
    watched.embed = remove_meanwhile
    libraries.add([write(docs, notes(3))])
    assert query(home, "SELECT count(*) FROM vectors") == [(2,)]


def test_a_library_from_a_newer_version_is_refused_untouched(open_libraries, docs, home):
    with closing(open_libraries()) as libraries:
        libraries.add([write(docs, notes(1))], vectors=False)
    query(home, f"PRAGMA user_version = {len(MIGRATIONS) + 1}")

    def files():
        return {path: path.read_bytes() for path in folder_of(home).rglob("*")}

    before, later = files(), open_libraries()
    for action in (later.status, later.sync, later.view, lambda: later.add([docs]), lambda: later.remove([docs])):
        with pytest.raises(WorkstationError, match="newer version"):
            action()
    assert files() == before
    assert open_libraries(name="another").view(within=docs, vectors=False).size() == 1


@posix_only
def test_the_home_is_its_owners_alone(unbroken):
    folder, _, home = unbroken
    assert run(home, "search", "filed", "--keywords", "--in", write(folder.parent / "loose", notes(1))).returncode == 0
    assert [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077] == []
