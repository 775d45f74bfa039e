"""A draft that is saved with its findings."""

import docx
import pytest

from workstation.api import Workstation
from workstation.core.errors import WorkstationError

SOURCE = "# Tilverne\n\nTilverne employs 48 people. Odile Marsh bought the orchard in March 2011 for £1.2 million."
SENTENCES = (
    "Let us now turn to the figures.",
    "Tilverne employs 84 people.",
    "Odile Marsh bought the orchard in 2011.",
    "Tilverne sells <script>plums</script> to Norway.",
)


@pytest.fixture
def save(tmp_path, encoders):
    (tmp_path / "source.md").write_text(SOURCE, "utf-8")
    with Workstation(llm=False) as station:
        station.models.encoders = encoders

        def run(draft, name):
            checks = station.check_draft(draft, within=tmp_path / "source.md")
            return station.save_findings(draft, checks, tmp_path / name)

        yield run
        del station.models.encoders


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "draft.txt").write_text(" ".join(SENTENCES), "utf-8")
    return tmp_path / "draft.txt"


def commented(document):
    """The text between each comment's two marks."""
    within = ".//w:t[preceding::w:commentRangeStart[@w:id={0}] and following::w:commentRangeEnd[@w:id={0}]]/text()"
    return ["".join(document.element.xpath(within.format(one.comment_id))).rstrip(".") for one in document.comments]


def test_a_text_becomes_word_with_a_comment_on_each_statement(save, draft):
    document = docx.Document(save(draft, "out.docx"))
    assert [one.text for one in document.paragraphs] == [" ".join(SENTENCES)]
    assert commented(document) == [one.rstrip(".") for one in SENTENCES[1:]]
    wrong, right, unstated = (one.text for one in document.comments)
    assert wrong.startswith("Contradicted") and "The source has “48”, not “84”." in wrong
    assert right.startswith("Supported") and "March 2011" in right and "source.md" in right
    assert unstated.startswith("Not found")
    assert str(draft.parent) not in wrong + right + unstated


def test_a_word_draft_keeps_its_formatting(save, tmp_path):
    written = docx.Document()
    paragraph = written.add_paragraph("Let us now turn to the figures. Tilverne employs ")
    paragraph.add_run("84").bold = True
    paragraph.add_run(" people. Odile Marsh bought the orchard in 2011.")
    written.save(tmp_path / "draft.docx")
    document = docx.Document(save(tmp_path / "draft.docx", "out.docx"))
    assert document.paragraphs[0].text == paragraph.text
    assert [run.text for run in document.paragraphs[0].runs if run.bold] == ["84"]
    assert commented(document) == [one.rstrip(".") for one in SENTENCES[1:3]]


def test_the_page_keeps_text_as_text(save, draft):
    page = save(draft, "out.html").read_text("utf-8")
    assert '<mark class="contradicted">Tilverne employs 84 people.</mark>' in page
    assert SENTENCES[0] in page and page.count("<mark") == 3
    assert "<script" not in page and "&lt;script&gt;plums" in page


def test_the_draft_is_never_overwritten(save, tmp_path):
    written = docx.Document()
    written.add_paragraph(SENTENCES[1])
    written.save(tmp_path / "draft.docx")
    before = (tmp_path / "draft.docx").read_bytes()
    with pytest.raises(WorkstationError, match="draft"):
        save(tmp_path / "draft.docx", "draft.docx")
    assert (tmp_path / "draft.docx").read_bytes() == before
