"""Zip archives, and what a small file may unpack or parse to."""

import io
import zipfile

import pytest

from ingest.document import Unreadable
from ingest.limits import Limits
from ingest.read import read_bytes
from tests.ingest.makers import read_one, word, zipped
from tests.ingest.office_makers import opendocument, paragraph


def test_each_file_is_a_document_named_by_its_path():
    inner = zipped({"rota.docx": word(paragraph("Bo has the keys."))})
    files = {"notes/lamp.md": "It is lit.", "old.zip": inner, "__MACOSX/._lamp.md": "x", ".env": "KEY=1"}
    documents = read_bytes(zipped(files), "a.zip")
    assert [(one.part, one.text) for one in documents if one.text] == [
        ("notes/lamp.md", "It is lit."),
        ("old.zip › rota.docx", "Bo has the keys."),
    ]


def test_files_that_cannot_be_read_are_named_and_the_rest_is_read():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in ("locked.txt", "torn.txt", "whole.txt"):
            archive.writestr(name, f"In {name}")
        archive.getinfo("locked.txt").flag_bits |= 1
    main, whole = read_bytes(stream.getvalue().replace(b"In torn", b"No torn"), "a.zip")
    assert whole.text == "In whole.txt"
    assert [warning.partition(";")[0] for warning in main.warnings] == [
        "“locked.txt” needs a password",
        "“torn.txt” is damaged inside the archive",
    ]


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(Limits(archive_files=2), "limit of 2 files"), (Limits(archive_bytes=999), "over the limit of 999 bytes")],
)
def test_an_archive_over_a_limit_is_refused(limits, cause):
    with pytest.raises(Unreadable, match=cause):
        read_bytes(zipped({f"{number}.txt": "word " * 100 for number in range(3)}), "a.zip", limits=limits)


@pytest.mark.parametrize("limits", [Limits(archive_files=5), Limits(archive_bytes=15_000)], ids=["count", "size"])
def test_inner_archives_share_the_limits(limits):
    inner = zipped({"a.txt": "word " * 1000, "b.txt": "word " * 1000})
    main, *others = read_bytes(zipped({"1.zip": inner, "2.zip": inner}), "a.zip", limits=limits)
    assert [one.part for one in others if one.text] == ["1.zip › a.txt", "1.zip › b.txt"]
    assert main.warnings[0].startswith("“2.zip”") and "limit" in main.warnings[0]


def test_archives_go_three_deep():
    data = zipped({"a.zip": zipped({"b.zip": zipped({"a.txt": "Deep."})})})
    assert read_bytes(data, "a.zip")[-1].text == "Deep."
    with pytest.raises(Unreadable, match="more than 3 archives deep"):
        read_bytes(zipped({"c.zip": data}), "a.zip")


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.docx", lambda: word("<w:p/>" * 6_000_000)),
        ("a.odt", lambda: opendocument(f"<text>{'<p/>' * 6_000_000}</text>")),
    ],
)
def test_millions_of_paragraphs_are_refused_before_they_are_parsed(name, make):
    with pytest.raises(Unreadable, match="more than 5,000,000 XML elements"):
        read_bytes(make(), name)


def test_too_many_paragraphs_are_refused():
    with pytest.raises(Unreadable, match="more than 2 paragraphs"):
        read_bytes(word(paragraph("Dues") * 3), "a.docx", limits=Limits(paragraphs=2))


@pytest.mark.parametrize(("fence", "field"), [("---", "a: "), ("+++", "a = ")])
def test_front_matter_that_is_nested_too_deeply_stays_text(fence, field):
    document = read_one(f"{fence}\n{field}{'[' * 5000}\n{fence}\n\nIt is lit.", "a.md")
    assert document.text.endswith("It is lit.") and not document.meta.fields


def test_a_macro_that_grows_without_end_is_refused():
    with pytest.raises(Unreadable, match="expand without end"):
        read_one(r"\def\a{" + r"\a " * 2000 + r"}\a", "a.tex")
