import codecs
import re
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.document import Unreadable
from ingest.passages import PASSAGE_PIECES, estimate_pieces
from tests.ingest.makers import PROSE, read_one, rows, texts

MARKUP = ["\n", "\n\n", "  ", "# ", "- ", "| a |", "|-|", "```", "===", "== ==", ".. ", "::", "a: b", "é", ",", '"']
NOTE = "Café rota\n\nZoë’s shift costs £40 – payé à la journée.\n"


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + NOTE.encode(),
        NOTE.encode("utf-16"),
        NOTE.encode("utf-16-be"),
        NOTE.encode("utf-32"),
        NOTE.encode("cp1252"),
        NOTE.encode("mac_roman"),
        NOTE.replace("\n", "\r\n").encode(),
        NOTE.replace("\n", "\r").encode(),
        NOTE.replace("shift", "\x1b[32mshift\x1b[0m").encode(),
        unicodedata.normalize("NFD", NOTE).encode(),
        NOTE.replace("costs ", "co\u00adsts\u00a0").encode(),
    ],
)
def test_however_it_was_saved_it_reads_the_same(data):
    assert read_one(data, "rota.txt") == read_one(NOTE, "rota.txt")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Порт закрыт на ремонт до конца весны, суда идут в соседнюю гавань.", "cp1251"),
        ("港は春の終わりまで修理のため閉鎖されます。船は隣の港へ向かいます。", "cp932"),
        ("Port będzie zamknięty, a statki popłyną do sąsiedniej przystani.", "cp1250"),
    ],
)
def test_older_encodings_of_other_scripts(text, encoding):
    assert read_one(text.encode(encoding), "a.txt").text == text


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "is empty"), (b" \n\n", "no text"), (bytes(range(256)) * 9, "binary")]
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_one(data, "a.txt")


@pytest.mark.parametrize("text", ["The fee is £40.", "Dose: 50 µg a day", "Area 20 m²", "Price €5", "Größe: 5"])
def test_a_short_western_text_keeps_its_signs(text):
    document = read_one(text.encode("cp1252"), "a.txt")
    assert (document.text, document.warnings) == (text, ())


@pytest.mark.parametrize(
    ("data", "warning"),
    [(NOTE.encode().replace("£".encode(), b"\xa3"), "mixes UTF-8"), (b"na\xefve", "names no encoding")],
)
def test_a_doubtful_encoding_is_reported(data, warning):
    assert warning in read_one(data, "a.txt").warnings[0]


def test_wrapped_lines_are_joined_and_short_lines_are_not():
    document = read_one(f"{textwrap.fill(PROSE, 72)}\n\nAda Quill\n4 Pier Road\n\n- rope\n- tar", "a.txt")
    assert texts(document) == [f"{PROSE}\nAda Quill\n4 Pier Road\n- rope\n- tar"]


@pytest.mark.parametrize(
    ("number", "last_word", "goes_on", "joint"),
    [
        ("3.2.", "thirty", "(30) days of the notice.", " "),
        ("(a)", "thirty", "(30) days of the notice.", " "),
        ("(4)", "thirty", "(30) days of the notice.", " "),
        ("(1)", "reason", "(2) the key must be returned.", "\n"),
        ("(c)", "reason, or", "(2) the key must be returned.", "\n"),
        ("3.2.", "reason", "(1) the key must be returned.", "\n"),
    ],
)
def test_a_numeral_in_brackets_stays_in_its_wrapped_clause(number, last_word, goes_on, joint):
    first = f"{number} The tenant must leave the yard clean and empty within {last_word}"
    assert texts(read_one(f"{first}\n{goes_on}", "a.txt")) == [first + joint + goes_on]


def test_a_long_paragraph_is_cut_between_sentences():
    document = read_one(" ".join([PROSE] * 5), "a.txt")
    assert len(document.passages) == 3
    assert all(text[0].isupper() and text.endswith(".") for text in texts(document))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from([PROSE, "港口" * 150, "x" * 900, "12,345 " * 90, "\n", "\n\n", " ", "- item"]), max_size=12
    )
)
def test_passages_fit_point_into_the_text_and_lose_nothing(pieces):
    text = "Start. " + "".join(pieces)
    document = read_one(text, "a.txt")
    assert all(document.text[passage.start : passage.end] == passage.text for passage in document.passages)
    assert max(map(estimate_pieces, texts(document))) <= PASSAGE_PIECES
    assert re.sub(r"\s", "", "".join(texts(document))) == re.sub(r"\s", "", text)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(MARKUP)),
    st.sampled_from(["txt", "md", "rst", "csv", "html"]),
)
def test_no_mix_of_markup_breaks_a_reader(pieces, suffix):
    try:
        document = read_one("Start\n\n" + "".join(pieces), f"a.{suffix}")
    except Unreadable as error:
        assert "quotation mark" in str(error)
    else:
        assert "Start" in document.text


def test_a_header_block_gives_fields_and_keeps_content_out():
    document = read_one(
        "To: Wardens\nFrom: Ada Quill,\n  Bo Lind\nDate: 3 May 2021\nSubject: Lamp\n\n"
        "Warning: the lamp at the end of the pier is out, and will stay out until the part arrives.",
        "memo.txt",
    )
    assert document.meta.fields == {
        "to": "Wardens",
        "from": "Ada Quill, Bo Lind",
        "date": "3 May 2021",
        "subject": "Lamp",
    }
    assert (document.meta.title, document.meta.authors, document.meta.date) == (
        "Lamp",
        ("Ada Quill", "Bo Lind"),
        "2021-05-03",
    )
    assert [passage.role for passage in document.passages] == ["header", "body"]


def test_a_dialogue_is_no_header():
    assert read_one("Ada: Is it lit?\nBo: Not yet.", "talk.txt").meta.fields == {}


def test_markdown():
    document = read_one(
        "---\ntitle: Pier\nauthor: [Ada Quill, Bo Lind]\ndate: 2021-05-03\nversion: 1.10\n---\n"
        "# Works\n\n## Lamp\n\nSee **the** [plan](http://example.org/a_(b)), "
        "[[Tides#Spring|the tides]] and `a*b*c`.\n\n"
        "3. Fit it\n\n| Part | Cost |\n|---|---|\n| Lens | £40 |\n\n```sh\n# not a heading\n```\n\n## Unfinished\n",
        "pier.md",
    )
    assert (document.meta.title, document.meta.date, document.meta.links) == ("Pier", "2021-05-03", ("Tides",))
    assert (document.meta.authors, document.meta.fields["version"]) == (("Ada Quill", "Bo Lind"), "1.10")
    assert [(p.text, p.role, p.place.headings, p.place.line) for p in document.passages[1:]] == [
        ("See the plan, the tides and a*b*c.\n3. Fit it", "body", ("Works", "Lamp"), 11),
        ("Part: Lens | Cost: £40", "table", ("Works", "Lamp"), 17),
        ("# not a heading", "code", ("Works", "Lamp"), 20),
        ("Unfinished", "body", ("Works",), 23),
    ]


def test_text_between_two_rules_is_not_front_matter():
    assert "Just a remark" in read_one("---\nJust a remark\n\n---\nMore.", "a.md").text


def test_restructured_text():
    document = read_one(
        "Title: Tide tables\nStatus: Draft\nAuthor: Ada Quill <a@example.org>,\n        Bo Lind\n\n"
        "Scope\n=====\n\nThis follows :rfc:`3339` and the ``tide`` `manual\n<http://example.org>`_ [1]_. "
        "For example::\n\n"
        "    tide --high\n\n.. a comment\n\n.. note::\n   Mind the *ebb*.\n\n"
        "====  ======\nPort  Height\n====  ======\nMarl  4.2\n====  ======\n\n"
        "+------+-------+\n| Port | Depth |\n+======+=======+\n| Old  | 9     |\n| Quay |       |\n+------+-------+\n",
        "tides.rst",
    )
    assert document.meta.authors == ("Ada Quill", "Bo Lind")
    assert texts(document, "body") == [
        "This follows RFC 3339 and the tide manual. For example:\ntide --high\nMind the ebb."
    ]
    assert rows(document) == ["Port: Marl | Height: 4.2", "Port: Old Quay | Depth: 9"]


def test_contents_bibliography_and_boilerplate_are_marked():
    document = read_one(
        f"# Survey\n\n## Contents\n\n- Walls\n- [Lamp](#lamp)\n\n## Walls\n\n{PROSE}\n\n"
        "© 2021 Marl Harbour Trust. All rights reserved.\n\n"
        "## References\n\nQuill, A. (2019). Sea walls. Marl Press.\n",
        "a.md",
    )
    assert [passage.role for passage in document.passages] == ["contents", "body", "boilerplate", "bibliography"]


def test_a_section_about_job_references_stays_evidence():
    document = read_one("## References\n\nWe ask for two.\n\n## Contents\n\nThe box holds flares.", "a.md")
    assert {passage.role for passage in document.passages} == {"body"}


def test_code_keeps_its_indentation_and_lines():
    passage = read_one("\n\ndef tide():\n    return 4\n", "tide.py").passages[0]
    assert (passage.text, passage.role, passage.place.line) == ("def tide():\n    return 4", "code", 3)
