"""Markdown, Word and BibTeX, as other programs read them."""

import json
import random
import subprocess

import bibtexparser
import docx
import pytest
from lxml import html

from tests.exports.runs import ELEVEN, SEVEN, document, full_of, markup, power_cut, quoted, run_of, side_by_side
from workstation.core.errors import WorkstationError
from workstation.runs.result import Line, Section

MARKUP = markup("https://example.test")
ALIVE = {"Image", "RawInline", "RawBlock", "Math", "Cite", "Code", "CodeBlock", "Span", "Div", "OrderedList"}


@pytest.fixture
def pandoc(program):
    def convert(path, reader, writer):
        command = [program("pandoc"), "--from", reader, "--to", writer, "--wrap=none", "--fail-if-warnings", path]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    return convert


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
        yield from nodes(tree.get("c"))
    elif isinstance(tree, list):
        for one in tree:
            yield from nodes(one)


def texts(page, path):
    return [one.text_content().strip() for one in page.xpath(path)]


@pytest.mark.parametrize(("suffix", "reader"), [("md", "markdown-smart"), ("docx", "docx")])
def test_pandoc_finds_headings_a_table_and_footnotes(saved, pandoc, suffix, reader):
    page = html.fromstring(pandoc(saved(power_cut(), suffix), reader, "html"))
    assert texts(page, "//h1|//h2")[-4:] == ["Answer", "Findings", "Losses", "References"]
    assert texts(page, "//th") == ["Day", "Loss"] and texts(page, "//td[1]") == ["Sunday", "Monday"]
    assert "12" not in texts(page, "//p[strong]")[0]
    notes = texts(page, "//li[starts-with(@id, 'fn')]")
    assert SEVEN in notes[0] and "power cut.pdf, page 3" in notes[0] and ELEVEN in notes[1]
    assert "losses.csv, row 2" in notes[-2] and "losses.csv, row 3" in notes[-1]
    assert page.xpath("//li[@id='fn1']//a/@href")[0].endswith("/power%20cut.pdf#page=3")


@pytest.mark.parametrize(("suffix", "reader"), [("md", "markdown-smart"), ("docx", "docx")])
def test_a_comparison_keeps_its_columns_and_prose_is_one_paragraph(saved, pandoc, suffix, reader):
    page = html.fromstring(pandoc(saved(side_by_side(), suffix), reader, "html"))
    assert texts(page, "//th") == ["", "Report", "Logger"]
    assert [one.rstrip("0123456789") for one in texts(page, "//td[3]")] == ["eleven", "Not stated"]
    assert f"{SEVEN}1 {ELEVEN}2" in texts(page, "//p")


@pytest.mark.parametrize(("suffix", "reader"), [("md", "markdown-smart"), ("docx", "docx")])
def test_markup_in_documents_stays_text(saved, pandoc, suffix, reader):
    path = saved(full_of(MARKUP), suffix)
    found = list(nodes(json.loads(pandoc(path, reader, "json"))["blocks"]))
    assert not ALIVE & {node["t"] for node in found}
    links = [node["c"][2][0] for node in found if node["t"] == "Link"]
    assert links and all(link.startswith("https://example.test/") for link in links)
    assert texts(html.fromstring(pandoc(path, reader, "html")), "//td[1]") == MARKUP


def test_any_punctuation_survives_markdown(saved, pandoc):
    pieces, chance = [*"\\`*_{}[]()<>#+-.!|~^$%=@&:;", " ", "a", "i", "1", "---", ":::"], random.Random(1)
    made = (" ".join("".join(chance.choices(pieces, k=chance.randint(1, 6))).split()) for _ in range(600))
    written = list(filter(None, made))
    lines = [line for text in written for line in (Line(text), Line(text, label=text, note=text))]
    path = saved(run_of([Section("Answer", tuple(lines), "paragraphs")]), "md")
    read = texts(html.fromstring(pandoc(path, "markdown-smart", "html")), "//p")[1:]
    assert read == [one for text in written for one in (text, f"{text} {text} ({text})")]


def test_libreoffice_opens_the_word_file(saved, program, tmp_path):
    path = saved(power_cut(), "docx")
    styles = {paragraph.text: paragraph.style.name for paragraph in docx.Document(path).paragraphs}
    assert (styles["Findings"], styles[f"“{SEVEN}”"]) == ("Heading 1", "List Bullet")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "html", "--outdir", tmp_path, path]
    subprocess.run(command, capture_output=True, check=True)
    page = html.parse(str(tmp_path / "report.html"))
    notes = [" ".join(text.split()) for text in texts(page, "//div[starts-with(@id, 'sdfootnote')]")]
    assert len(notes) == 6 and SEVEN in notes[0]


def test_bibtex_keeps_the_users_key(saved, pandoc):
    own, logger, _ = json.loads(pandoc(saved(power_cut(), "bib"), "biblatex", "csljson"))
    assert (own["id"], own["issued"], logger["id"]) == ("Mueller:2025", {"date-parts": [[2025, 2, 9]]}, "sundaylogger")
    assert own["author"] == [{"family": "Müller", "given": "Jörg"}, {"literal": "Smith and Sons"}]
    assert "R&D at 50%: the cut" in own["title"] and own["note"] == "Cited: page 3."


def test_documents_with_one_title_get_keys_of_their_own(saved):
    evidence = tuple(quoted(document(f"{number}.txt", "Minutes"), SEVEN) for number in range(3))
    entries = bibtexparser.parse_file(str(saved(run_of([Section("Answer", (Line("", evidence),))]), "bib"))).entries
    assert [entry.key for entry in entries] == ["minutes", "minutes-2", "minutes-3"]


def test_tex_in_documents_stays_text_in_bibtex(saved):
    path = saved(full_of(MARKUP), "bib")
    library = bibtexparser.parse_string(written := path.read_text("utf-8"))
    assert len(library.entries) == len(library.blocks) == len(MARKUP)
    assert "\\input" not in written and "\\alpha" not in written and "^^" not in written
    assert library.entries[4]["title"].startswith(r"{{\textbackslash}input{\textbraceleft}secret")
    assert all("$" not in entry.key for entry in library.entries)


def test_a_run_that_cites_nothing_has_no_bibliography(saved):
    with pytest.raises(WorkstationError, match="cites no document"):
        saved(run_of([Section("Answer", (Line("Not found."),))]), "bib")
