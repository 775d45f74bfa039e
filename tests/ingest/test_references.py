import json
from pathlib import Path

import pytest

from ingest.document import Metadata, Unreadable
from ingest.references import Reference, References, apply_reference, is_reference_file, read_references

BIBTEX = r"""
@article{quill_walls_2019,
  title = {Sea {Walls} \& the Tides of {M{\"u}nster}},
  author = {Quill, Ada and Lind, B{\o} and {Ports and Piers, Ltd}},
  year = {2019}, month = mar, doi = {10.1000/wall\_7},
  file = {Full Text PDF:files/12/Full Text.pdf:application/pdf},
}
@book{lind2020, title = {A History of Harbour Lamps and Bells}, date = {2020-05-04},
  file = {PDF:C\:\\Zotero\\files\\13\\Full Text.pdf:application/pdf}}
@misc{broken, title = {never closed
"""
SCAN = Metadata("scan", "pdf", date="2024-01-01", date_source="file")


@pytest.fixture
def references(tmp_path):
    (tmp_path / "a.bib").write_text(BIBTEX)
    return References(read_references(tmp_path / "a.bib"))


def test_bibtex_gives_its_pdf_the_real_values(references):
    meta = apply_reference(SCAN, Path("files/12/Full Text.pdf"), references)
    assert (meta.title, meta.authors) == (
        "Sea Walls & the Tides of Münster",
        ("Ada Quill", "Bø Lind", "Ports and Piers, Ltd"),
    )
    assert (meta.date, meta.date_source, meta.doi, meta.citation_key) == (
        "2019-03",
        "reference",
        "10.1000/wall_7",
        "quill_walls_2019",
    )


@pytest.mark.parametrize(
    ("meta", "path", "key"),
    [
        (SCAN, "moved/13/Full Text.pdf", "lind2020"),
        (SCAN, "elsewhere/Full Text.pdf", None),
        (SCAN, "lind2020.pdf", "lind2020"),
        (SCAN, "Lind - 2020 - A History of Harbour Lamps.pdf", "lind2020"),
        (Metadata("x", "pdf", doi="10.1000/WALL_7"), "x.pdf", "quill_walls_2019"),
        (Metadata("A history of harbour lamps and bells", "pdf"), "x.pdf", "lind2020"),
        (Metadata("A history of harbour lamps and bells", "markdown"), "lind2020.md", None),
    ],
)
def test_matching(references, meta, path, key):
    assert apply_reference(meta, Path(path), references).citation_key == key


def test_csl_json_is_told_from_other_json(tmp_path):
    item = {"id": "q19", "type": "book", "title": "Sea <i>Walls</i>", "issued": {"date-parts": [["2019", 3]]}}
    (tmp_path / "a.json").write_text(json.dumps([item | {"author": [{"given": "Ada", "family": "Quill"}]}]))
    (tmp_path / "b.json").write_text('[{"id": 1, "type": "book", "title": "Stock"}]')
    assert [is_reference_file(tmp_path / name) for name in ("a.json", "b.json", "c.bib")] == [True, False, True]
    assert read_references(tmp_path / "a.json") == [Reference("q19", "Sea Walls", ("Ada Quill",), "2019-03")]


def test_a_broken_export_is_refused(tmp_path):
    (tmp_path / "a.bib").write_text("@misc{broken, title = {never closed")
    with pytest.raises(Unreadable, match="BibTeX"):
        read_references(tmp_path / "a.bib")


@pytest.mark.parametrize(
    "title",
    [
        r"On {\textless}i{\textgreater}Sterna{\textless}/i{\textgreater} nests",
        r"On \texttt{Sterna} \textsf{nests}",
        r"On \mbox{Sterna} nests",
        r"On \href{https://example.org}{Sterna} nests",
    ],
)
def test_a_title_keeps_its_words_and_loses_its_markup(tmp_path, title):
    (tmp_path / "a.bib").write_text(f"@article{{a, title = {{{title}}}}}")
    assert [one.title for one in read_references(tmp_path / "a.bib")] == ["On Sterna nests"]
