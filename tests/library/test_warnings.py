"""What a library says of files that were read in part, and of files that an earlier version read."""

from tests.ingest.makers import mail, zipped
from tests.library.shelves import names, notes, write
from workstation.library import catalogue

TORN = b"%PDF-1.7 cut"


def warnings_by_word(libraries, *words):
    view = libraries.view()
    return [view.warnings_of(view.search(word)[0].passage.document.id) for word in words]


def with_attachment(body, subject):
    message = mail(body, subject)
    message.add_attachment(TORN, "application", "pdf", filename="figures.pdf")
    return message.as_bytes()


def test_a_document_has_the_warnings_of_its_file(libraries, docs):
    files = {"a.zip": zipped({"a.txt": "Rope.", "b.pdf": TORN, "c.dwg": bytes(99)}), "whole.txt": "Tar."}
    (note,) = libraries.add([write(docs, files)]).warnings
    (torn, unknown), none = warnings_by_word(libraries, "rope", "tar")
    assert torn.startswith("“b.pdf” is damaged") and unknown.startswith("“c.dwg”") and none == ()
    assert note.reason == f"{torn}; {unknown}"
    assert libraries.view().warnings_of("no such id") == ()


def test_a_message_has_only_its_own_warnings(libraries, docs):
    messages = (with_attachment("Rope.", "First"), mail("Tar.", "Second").as_bytes())
    libraries.add([write(docs, {"Mail.mbox/mbox": b"".join(b"From \n" + one + b"\n" for one in messages)})])
    (torn,), none = warnings_by_word(libraries, "rope", "tar")
    assert "figures.pdf" in torn and none == ()


def test_files_are_read_again_once_and_can_be_found_meanwhile(libraries, open_libraries, docs, watched, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("ingest.version.VERSION", 2)
        earlier.setattr("ingest.read.is_supported", lambda path: path.suffix == ".md")
        assert len(libraries.add([write(docs, notes(3) | {"README": "Rope."})]).skipped) == 1
    other, put_file, found = open_libraries(), catalogue.put_file, []

    def put_and_search(*arguments):
        put_file(*arguments)
        found.append([names(other.view().search(f"zq{number}"))[0] for number in range(3)])

    monkeypatch.setattr(catalogue, "put_file", put_and_search)
    changes = libraries.sync()
    assert (changes.added, changes.updated, changes.skipped, len(watched.embedded)) == (1, 3, [], 4)
    assert changes.notices == ["3 files were read again, because this version reads more of their formats."]
    assert found == [["note0.md", "note1.md", "note2.md"]] * 4
    assert libraries.sync().notices == []
