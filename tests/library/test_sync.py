import os
import shutil
import sys
import threading
from types import SimpleNamespace

import pytest

from tests.library.shelves import contents, names, notes, query, write
from workstation.api.library import Control
from workstation.core.errors import Cancelled, ModelMissing, WorkstationError
from workstation.library import embedding, plan, walk
from workstation.library.ignore import IGNORE_FILE

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")

BIBTEX = """@article{orme2019, title = {%s}, author = {Orme, Beatrix}, year = {2019},
  doi = {10.1000/mills.7}, file = {docs/scan7.txt}}"""


@pytest.fixture
def file_by_file(monkeypatch):
    monkeypatch.setattr("workstation.library.reading.BATCH_FILES", 1)


def counts(changes):
    return changes.added, changes.updated, changes.unchanged, changes.removed


def held(libraries):
    return sorted(names(libraries.view().documents()))


def reasons(changes):
    return {os.path.basename(note.path): note.reason for note in changes.skipped}


def test_edits_additions_and_deletions_end_as_a_fresh_library(open_libraries, docs, home, tmp_path, watched):
    libraries = open_libraries()
    assert counts(libraries.add([write(docs, notes(5, sections=3))])) == (5, 0, 0, 0)
    edited = docs / "box0/note0.md"
    edited.write_text(edited.read_text() + "## Late\n\nA late remark.\n")
    (docs / "box1/note1.md").unlink()
    write(docs, {"new.txt": "Something new."})
    watched.embedded.clear()
    assert counts(libraries.sync()) == (1, 1, 3, 1)
    assert len(watched.embedded) == 2
    open_libraries(tmp_path / "fresh").add([docs])
    assert contents(home) == contents(tmp_path / "fresh")


def test_an_edit_that_keeps_size_and_time_is_noticed(libraries, docs):
    libraries.add([write(docs, {"a.txt": "The limit is 100."})], vectors=False)
    before = (docs / "a.txt").stat()
    threading.Event().wait(0.02)
    (docs / "a.txt").write_text("The limit is 900.")
    os.utime(docs / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert libraries.sync().updated == 1
    assert libraries.view().count("900") == 1


def test_unchanged_files_are_not_opened_and_touched_ones_not_read(libraries, docs, monkeypatch):
    libraries.add([write(docs, notes(3))], vectors=False)
    ids = [document.id for document in libraries.view().documents()]
    os.utime(docs / "box0/note0.md", (5e8, 5e8))
    assert counts(libraries.sync()) == (0, 0, 3, 0)
    monkeypatch.setattr(plan, "file_hash", lambda path: pytest.fail(f"{path} was opened"))
    assert counts(libraries.sync()) == (0, 0, 3, 0)
    assert [document.id for document in libraries.view().documents()] == ids


def test_renames_moves_and_copies_embed_nothing(libraries, docs, watched):
    text = "the gate sticks when it rains, and nobody has looked at it since the spring, so bring a crowbar."
    libraries.add([write(docs, {"draft.txt": text, "old/b.md": "# B\n\nMoved text."})])
    moved_id = libraries.view().named("b")[0].id
    (docs / "draft.txt").rename(docs / "gatehouse.txt")
    (docs / "old").rename(docs / "new")
    watched.embedded.clear()
    changes = libraries.sync()
    assert (counts(changes), changes.renamed) == ((0, 2, 0, 0), 2)
    shutil.copy(docs / "gatehouse.txt", docs / "twin.txt")
    assert libraries.sync().added == 1
    view = libraries.view()
    assert (watched.embedded, view.missing_vectors()) == ([], 0)
    assert view.document(moved_id).path == str(docs / "new/b.md")
    assert (names(view.named("gatehouse")), view.named("draft")) == (["gatehouse.txt"], [])
    assert sorted(names(view.search("crowbar", limit=2))) == ["gatehouse.txt", "twin.txt"]


def test_an_unplugged_drive_deletes_nothing(libraries, docs, tmp_path):
    libraries.add([write(docs, notes(3))], vectors=False)
    docs.rename(tmp_path / "away")
    assert "unplugged" in reasons(libraries.sync())["docs"]
    docs.mkdir()  # the mount point that it leaves behind
    assert "unplugged" in reasons(libraries.sync())["docs"]
    assert len(held(libraries)) == 3
    assert len(libraries.status().skipped) == 1
    docs.rmdir()
    (tmp_path / "away").rename(docs)
    assert counts(libraries.sync()) == (0, 0, 3, 0)
    assert libraries.status().skipped == ()


def test_a_drive_inside_a_folder_is_told_from_a_deleted_folder(libraries, docs):
    libraries.add(
        [write(docs, {"usb/a.txt": "On a stick.", "gone/b.txt": "Deleted.", "c.txt": "Stays."})], vectors=False
    )
    libraries._library("default").writer.execute("UPDATE files SET device = 'other' WHERE instr(path, 'usb/a.txt')")
    (docs / "usb/a.txt").unlink()
    shutil.rmtree(docs / "gone")
    assert list(reasons(libraries.sync())) == ["usb"]
    assert held(libraries) == ["a.txt", "c.txt"]


def test_emptying_a_folder_does_delete(libraries, docs):
    libraries.add([write(docs, {"a.txt": "The only file."})], vectors=False)
    (docs / "a.txt").unlink()
    assert counts(libraries.sync()) == (0, 0, 0, 1)


def test_a_placeholder_is_reported_and_its_text_kept(libraries, docs):
    libraries.add([write(docs, {"plan.txt": "Evicted later."})], vectors=False)
    (docs / "plan.txt").rename(docs / ".plan.txt.icloud")
    assert reasons(libraries.sync()) == {"plan.txt": walk.PLACEHOLDER}
    assert held(libraries) == ["plan.txt"]


@pytest.mark.parametrize(
    ("file", "folder_blocks", "wanted"),
    [
        ({"st_file_attributes": 0x400020}, 0, True),
        ({"st_file_attributes": 0x20}, 0, False),
        ({"st_flags": 0x40000000}, 0, True),
        ({"st_flags": 0}, 0, False),
        ({"st_blocks": 0, "st_size": 90_000}, 8, True),
        ({"st_blocks": 0, "st_size": 90_000}, 0, False),
        ({"st_blocks": 0, "st_size": 60}, 8, False),
    ],
)
def test_each_systems_placeholders(file, folder_blocks, wanted):
    assert walk.is_placeholder(SimpleNamespace(**file), SimpleNamespace(st_blocks=folder_blocks)) is wanted


def test_ignore_patterns(open_libraries, docs):
    ignored = (".git/a.txt", "app/node_modules/b.md", "~$c.docx", ".~lock.d.odt#", "drafts/e.txt", "x/f.log.txt")
    write(docs, dict.fromkeys((*ignored, "keep.txt", ".plans/g.txt"), "Some words."))
    write(docs, {IGNORE_FILE: "\ufeff*.log.txt\r\n!.plans/\r\n"})
    libraries = open_libraries(ignore=("drafts/",))
    assert libraries.add([docs], vectors=False).skipped == []
    assert held(libraries) == ["g.txt", "keep.txt"]
    write(docs, {IGNORE_FILE: "*.log.txt"})
    assert libraries.sync().removed == 1
    write(docs, {f"x/{IGNORE_FILE}": "!/f.log.txt", "x/y/h.log.txt": "Some words."})
    assert names(libraries.view(within=docs).documents()) == ["keep.txt", "f.log.txt"]
    assert names(libraries.view(within=docs / "x").documents()) == ["f.log.txt"]


@posix_only
def test_links_loops_and_pipes(libraries, docs, tmp_path):
    write(docs, {"z/a.txt": "Inside."})
    write(tmp_path, {"elsewhere/b.txt": "Linked in.", "c.txt": "Beside the folder."})
    for name, target in {"z/up": "..", "above": "..", "alias": "z", "self": "self", "out": "../elsewhere"}.items():
        (docs / name).symlink_to(target)
    (tmp_path / "elsewhere/back").symlink_to(docs)
    os.mkfifo(docs / "pipe.txt")
    assert sorted(reasons(libraries.add([docs], vectors=False))) == ["pipe.txt", "self"]
    assert [document.path for document in libraries.view().documents()] == [f"{docs}/out/b.txt", f"{docs}/z/a.txt"]
    (tmp_path / "elsewhere").rename(tmp_path / "unplugged")
    assert libraries.sync().removed == 0
    assert libraries.remove([docs / "out/b.txt"]).removed == 1


def test_odd_file_names(libraries, docs):
    odd = ["a b'c%_.txt", "[x]*.txt", "報告.txt", *(["new\nline.txt", "latin\udce9.txt"] * (sys.platform == "linux"))]
    assert libraries.add([write(docs, dict.fromkeys(odd, "some words"))], vectors=False).added == len(odd)
    assert held(libraries) == sorted(odd)
    assert libraries.sync().unchanged == len(odd)


def test_skipped_files_are_reported_each_time_until_mended(libraries, docs):
    write(docs, {"bad.pdf": b"%PDF-1.7 and no more", "song.mp3": b"\0\1", "good.txt": "Fine."})
    assert sorted(reasons(libraries.add([docs], vectors=False))) == ["bad.pdf", "song.mp3"]
    assert reasons(libraries.sync()) == reasons(libraries.status())
    (docs / "bad.pdf").unlink()
    write(docs, {"good.txt": ""})
    changes = libraries.sync()
    assert (sorted(reasons(changes)), changes.removed) == (["good.txt", "song.mp3"], 1)
    write(docs, {"good.txt": "Mended."})
    assert libraries.sync().added == 1


def test_what_could_not_be_read_in_a_file_is_reported(libraries, docs):
    from email.message import EmailMessage

    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Figures", "a@example.org"
    mail.set_content("The figures are attached.")
    mail.add_attachment(b"%PDF-1.7 cut", maintype="application", subtype="pdf", filename="figures.pdf")
    (warning,) = libraries.add([write(docs, {"m.eml": mail.as_bytes()})], vectors=False).warnings
    assert "figures.pdf" in warning.reason
    assert libraries.status().warnings == (warning,)


def test_a_new_reader_reads_again_and_keeps_the_vectors(libraries, docs, watched, monkeypatch):
    libraries.add([write(docs, notes(2))])
    monkeypatch.setattr("ingest.version.VERSION", "later")
    assert (libraries.sync().updated, libraries.sync().updated, len(watched.embedded)) == (2, 0, 2)


def test_overlapping_roots_and_a_home_inside_one(open_libraries, docs):
    libraries = open_libraries(docs / "home")
    write(docs, {"sub/a.txt": "One.", "b.txt": "Two.", "home/config.toml": "format = 1"})
    assert counts(libraries.add([docs / "sub", docs / "sub/a.txt"], vectors=False)) == (1, 0, 0, 0)
    assert counts(libraries.add([docs], vectors=False)) == (1, 0, 1, 0)
    assert counts(libraries.sync()) == (0, 0, 2, 0)


def test_a_missing_path_adds_nothing(libraries, docs):
    with pytest.raises(WorkstationError, match=r"no file or folder .*typo"):
        libraries.add([write(docs, notes(1)), docs / "typo"])
    assert libraries.names() == []


def test_references_are_applied_changed_and_taken_back(libraries, docs):
    libraries.add([write(docs, {"scan7.txt": "Water is held behind a dam."})], vectors=False)
    own = libraries.view().documents()[0].meta
    write(docs, {"zotero.bib": BIBTEX % "Tidal mills"})
    assert counts(libraries.sync()) == (1, 1, 0, 0)
    (document,) = libraries.view().named("Orme tidal")
    assert (document.meta.date, document.meta.citation_key, document.meta.doi) == (
        "2019",
        "orme2019",
        "10.1000/mills.7",
    )
    write(docs, {"zotero.bib": BIBTEX % "Sea mills", "scan7.txt": "Water is held behind a wall."})
    libraries.sync()
    assert [hit.passage.document.meta.title for hit in libraries.view().search_keywords("sea")] == ["Sea mills"]
    assert counts(libraries.sync()) == (0, 0, 2, 0)
    (docs / "zotero.bib").unlink()
    libraries.sync()
    assert libraries.view().documents()[0].meta.authors == own.authors == ()


def test_sync_leaves_a_folder_without_vectors_until_asked(libraries, docs, watched):
    assert libraries.add([write(docs, notes(3))], vectors=False).missing_vectors == 3
    assert (libraries.sync().missing_vectors, watched.embedded) == (3, [])
    assert libraries.sync(vectors=True).embedded == 3


def test_a_changed_embedder_of_the_same_width(libraries, docs, home, watched, tmp_path):
    libraries.add([write(docs, notes(3))])
    old, embed = query(home, "SELECT float16 FROM vectors"), watched.embed
    docs.rename(tmp_path / "away")

    def missing(texts, *, query=False):
        raise ModelMissing("The embedder is not installed.")

    watched.embedder_id, watched.embed = "another", missing
    with pytest.raises(ModelMissing):
        libraries.sync()
    assert query(home, "SELECT float16 FROM vectors") == old
    watched.embed = lambda texts, query=False: embed(texts, query=query)[:, ::-1]
    assert libraries.view().missing_vectors() == 3
    assert libraries.view().search("nowhere") == []
    changes = libraries.sync()
    assert (changes.embedded, changes.missing_vectors) == (3, 0)
    assert "embedder has changed" in changes.notices[0]
    assert set(query(home, "SELECT float16 FROM vectors")).isdisjoint(old)


def test_prose_is_embedded_before_a_huge_table(libraries, docs, watched, monkeypatch):
    monkeypatch.setattr(embedding, "BATCH", 1)
    table = "Item,Place\n" + "".join(f"crate {n},bay {n % 9}\n" for n in range(300))
    libraries.add([write(docs, {"a.csv": table, "z.txt": "Prose comes first."})])
    assert len(watched.embedded) > 5
    assert "Prose comes first." in watched.embedded[0]


def test_progress_and_the_limit_on_cores(open_libraries, docs, watched, file_by_file):
    seen = []
    open_libraries(cores=1).add([write(docs, notes(4))], on_progress=seen.append)
    reading = [progress for progress in seen if progress.stage == "Reading"]
    assert [(progress.done, progress.total) for progress in reading] == [(n, 4) for n in range(5)]
    assert reading[2].detail.endswith(".md")
    assert reading[2].seconds_left > 0
    assert "Embedding" in {progress.stage for progress in seen}
    assert watched.thread_limits == [1, None]


def test_pause_search_cancel_and_go_on(libraries, docs, file_by_file):
    control, paused, ended = Control(), threading.Event(), []

    def pause_at_two(progress):
        if progress.done == 2:
            control.pause()
            paused.set()

    def index():
        with pytest.raises(Cancelled):
            libraries.add([write(docs, notes(6))], on_progress=pause_at_two, control=control)
        ended.append(True)

    thread = threading.Thread(target=index)
    thread.start()
    assert paused.wait(60)
    thread.join(0.2)
    assert (thread.is_alive(), len(libraries.search("filed", keywords_only=True))) == (True, 2)
    control.cancel()
    thread.join(60)
    assert ended
    assert "not been read to the end" in reasons(libraries.view())["docs"] == reasons(libraries.status())["docs"]
    assert counts(libraries.add([docs], vectors=False)) == (4, 0, 2, 0)
    assert libraries.view().skipped == ()


def test_watch_follows_changes_until_cancelled(libraries, docs):
    libraries.add([write(docs, {"a.txt": "First."})], vectors=False)
    control = Control()
    give_up = threading.Timer(45, control.cancel)
    give_up.start()
    rounds = libraries.watch(control=control)
    assert counts(next(rounds)) == (0, 0, 1, 0)
    (docs / "b.txt").write_text("Second.")
    assert next(rounds).added == 1
    (docs / "a.txt").unlink()
    assert next(rounds).removed == 1
    docs.rename(docs.with_name("unplugged"))
    assert "unplugged" in reasons(next(rounds))["docs"]
    write(docs.with_name("unplugged"), {"c.txt": "Third."}).rename(docs)
    assert counts(next(rounds)) == (1, 0, 1, 0)
    give_up.cancel()
    control.cancel()
    assert list(rounds) == []
