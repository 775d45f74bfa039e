import os

import pytest

from tests.library.shelves import folder_of, names, notes, write
from workstation.core.errors import WorkstationError
from workstation.library.control import try_lock
from workstation.library.sync import CATALOGUE_LOCK


def test_a_folder_is_cached_once_and_joins_no_library(libraries, docs, home, watched):
    first = libraries.view(within=write(docs, notes(3)))
    assert (first.missing_vectors(), len(watched.embedded)) == (0, 3)
    assert libraries.view(within=docs).documents() == first.documents()
    assert names(libraries.view(within=docs / "box1").search("filed")) == ["note1.md"]
    assert len(watched.embedded) == 3
    status = libraries.status()
    assert (status.libraries, [entry.path for entry in status.cache]) == ((), [str(docs)])
    assert not list(home.rglob("chroma*"))


def test_a_cited_text_is_looked_up_without_caching_it_again(libraries, docs):
    (document,) = libraries.view(within=write(docs, {"a.txt": "Cited words."}), vectors=False).documents()
    assert libraries.text(document).strip() == "Cited words."
    libraries.remove([docs])
    assert (libraries.text(document), libraries.status().cache) == (None, ())


def test_the_cache_follows_edits(libraries, docs):
    (docs / "a.txt").write_text("The fee is 10.")
    libraries.view(within=docs / "a.txt")
    (docs / "a.txt").write_text("The fee is 20.")
    assert [hit.passage.text for hit in libraries.search("fee", within=docs / "a.txt")] == ["The fee is 20."]


def test_a_large_folder_is_searched_without_waiting_for_vectors(open_libraries, docs, watched):
    view = open_libraries(embed_within_up_to=5).view(within=write(docs, notes(6)))
    assert (view.missing_vectors(), watched.embedded) == (6, [])


def test_any_library_that_holds_the_path_serves_and_is_kept_current(open_libraries, docs):
    holder, libraries = open_libraries(name="other"), open_libraries()
    holder.add([write(docs, notes(6))], vectors=False)
    write(docs, {"box1/late.txt": "Filed late."})
    assert names(libraries.view(within=docs / "box1").documents()) == ["late.txt", "note1.md", "note4.md"]
    assert (libraries.status().cache, holder.status().files) == ((), 7)


def test_a_busy_library_is_not_waited_for(libraries, docs, home):
    libraries.add([write(docs, notes(1))], vectors=False)
    write(docs, {"late.txt": "Filed late."})
    with try_lock(folder_of(home) / CATALOGUE_LOCK, 0):
        assert libraries.view(within=docs).size() == 2
    assert libraries.status().files == 1


def test_what_a_library_leaves_out_does_not_join_it(libraries, docs):
    libraries.add([write(docs, {"a.txt": "Kept.", "b.txt": "Removed.", ".private/c.txt": "Hidden."})], vectors=False)
    libraries.remove([docs / "b.txt"])
    assert names(libraries.view(within=docs / ".private").documents()) == ["c.txt"]
    assert names(libraries.view(within=docs / "b.txt").documents()) == ["b.txt"]
    assert names(libraries.view().documents()) == ["a.txt"]


def test_errors_name_the_cause(libraries, docs):
    with pytest.raises(WorkstationError, match="no file or folder"):
        libraries.view(within=docs / "typo")
    with pytest.raises(WorkstationError, match="no documents in"):
        libraries.view(within=docs)
    with pytest.raises(WorkstationError, match=r"could be read: blank\.txt is empty"):
        libraries.view(within=write(docs, {"blank.txt": ""}))
    with pytest.raises(WorkstationError, match="workstation add"):
        libraries.view()
    assert libraries.status().cache == ()
    view = libraries.view(within=write(docs, {"a.txt": "Words."}))
    assert [note.path for note in view.skipped] == [str(docs / "blank.txt")]


def test_a_damaged_cache_is_made_again_and_an_old_one_expires(open_libraries, docs, home):
    libraries = open_libraries()
    libraries.view(within=write(docs, notes(2)) / "box0", vectors=False)
    libraries.close()
    (database,) = home.glob("cache/*/library.db")
    database.write_bytes(b"junk" * 2000)
    assert libraries.view(within=docs / "box0", vectors=False).size() == 1
    os.utime(database.parent / "path", (1e9, 1e9))
    open_libraries().view(within=docs / "box1", vectors=False)
    assert [entry.path for entry in libraries.status().cache] == [str(docs / "box1")]
