import pytest

from tests.library.shelves import files_holding, names, notes, unserved_by_chroma, write
from workstation.core.errors import WorkstationError
from workstation.library import forget

SECRET = "# Xylophrax deal\n\n" + "".join(f"## Term {n}\n\nThe xylophrax pays {n} pounds.\n\n" for n in range(20))


def test_no_text_remains_even_while_others_have_the_library_open(open_libraries, docs, home):
    libraries, other = open_libraries(), open_libraries(exact_search_up_to=0)
    libraries.view(within=write(docs, {**notes(20), "deal.md": SECRET}))
    libraries.add([docs])
    write(docs, {"deal.md": SECRET.replace("pays", "owes")})
    libraries.sync()
    assert names(other.search("xylophrax"))[0] == "deal.md"
    assert files_holding(home, "xylophrax")
    removal = libraries.remove([docs / "deal.md"])
    assert (removal.removed, removal.cache_cleared) == (1, (str(docs),))
    # The keyword index stores a word without the start that it shares with the one before.
    assert files_holding(home, "lophrax") == []
    assert "deal.md" not in names(other.search("xylophrax"))
    assert unserved_by_chroma(libraries) == set()
    assert (docs / "deal.md").exists()


def test_removing_everything_leaves_no_index(libraries, docs, home):
    libraries.add([write(docs, {"deal.md": SECRET})])
    libraries.remove([docs])
    assert (libraries.status().folders, files_holding(home, "lophrax")) == ((), [])
    assert not list(home.glob("libraries/*/chroma/*"))


def test_a_file_that_sync_already_dropped_can_be_erased(libraries, docs, home):
    libraries.add([write(docs, {**notes(3), "deal.md": SECRET})], vectors=False)
    (docs / "deal.md").unlink()
    libraries.sync()
    assert libraries.remove([docs / "deal.md"]).removed == 0
    assert (files_holding(home, "lophrax"), libraries.status().skipped) == ([], ())


def test_an_interrupted_removal_is_finished_by_the_next_sync(libraries, docs, home, monkeypatch):
    libraries.add([write(docs, {**notes(3), "deal.md": SECRET})], vectors=False)
    with monkeypatch.context() as patch:
        patch.setattr(forget, "scrub", lambda library, job: None)
        libraries.remove([docs / "deal.md"])
    assert files_holding(home, "lophrax")
    libraries.sync()
    assert files_holding(home, "lophrax") == []


def test_a_removed_file_stays_out_until_it_is_added_by_name(libraries, docs):
    libraries.add([write(docs, notes(3))], vectors=False)
    libraries.remove([docs / "box1"])
    changes = libraries.add([docs], vectors=False)
    assert (changes.added, libraries.sync().added) == (0, 0)
    assert "removed on request" in changes.skipped[0].reason
    assert libraries.add([docs / "box1"], vectors=False).added == 1


def test_runs_that_quote_it_are_named_and_purged_on_request(open_libraries, docs, runs):
    libraries = open_libraries()
    libraries.add([write(docs, notes(2))], vectors=False)
    open_libraries(name="copy").add([docs], vectors=False)
    quoting, other = (runs.create("a question", "{}").id for _ in range(2))
    runs.remember(quoting, "search", b"text", [str(docs / "box0/note0.md")])
    runs.remember(other, "search", b"text", [str(docs / "box1/note1.md")])
    removal = libraries.remove([docs / "box0"])
    assert (removal.runs, removal.other_libraries, len(runs.summaries())) == ((quoting,), ("copy",), 2)
    assert libraries.remove([docs / "box0"], purge_runs=True).runs == (quoting,)
    assert [run.id for run in runs.summaries()] == [other]


def test_one_unknown_path_removes_nothing(libraries, docs, tmp_path):
    libraries.add([write(docs, notes(1))], vectors=False)
    with pytest.raises(WorkstationError, match=r"hold nothing at .*elsewhere"):
        libraries.remove([docs, tmp_path / "elsewhere"])
    assert libraries.status().files == 1


def test_the_whole_cache_can_be_cleared(libraries, docs, home):
    libraries.view(within=write(docs, {"deal.md": SECRET}), vectors=False)
    assert libraries.remove([], cache=True).cache_cleared == (str(docs),)
    assert files_holding(home, "lophrax") == []
