import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.library.shelves import names, notes, write
from workstation.library import keyword
from workstation.library.words import fold

FILES = {
    "cafe.txt": unicodedata.normalize("NFD", "The café in Zürich serves crème brûlée."),
    "street.txt": "Die Hauptstraße führt nach Łódź und Tromsø.",
    "chinese.txt": "我们的北京办公室明年开业。",
    "other-chinese.txt": "北方的南京路很长。",
    "japanese.txt": "東京タワーは来年改装されます。",
    "korean.txt": "서울에서 회의가 열렸다.",
    "hindi.txt": "यह किताब बहुत अच्छी है।",
    "cpp.txt": "The driver is written in C++ throughout.",
    "c.txt": "The kernel is written in C throughout.",
    "csharp.txt": "The portal is written in C# throughout.",
    "virus.txt": "Absence rose during COVID-19 last winter.",
    "nineteen.txt": "Room 19 is closed, and covid is not the reason.",
    "part.txt": "Order part XJ-4410/B from the depot.",
    "other-part.txt": "Order part XJ-4411/B and 4410 washers.",
    "sum.txt": "It cost 1,577 pounds.",
    "mail.txt": "Send an email to the porter.",
    "it.txt": "IT opens at nine.",
}


@pytest.fixture
def view(libraries, docs):
    libraries.add([write(docs, FILES)], vectors=False)
    return libraries.view()


def test_words_are_found_however_they_are_written(view):
    wanted = {
        **dict.fromkeys(("cafe", "CAFÉ", "zurich", "creme brulee"), "cafe.txt"),
        **dict.fromkeys(("hauptstrasse", "lodz", "tromso"), "street.txt"),
        **dict.fromkeys(("北京", "办公室在哪里？"), "chinese.txt"),
        **dict.fromkeys(("東京", "タワー", "ﾀﾜｰ"), "japanese.txt"),
        **dict.fromkeys(("covid-19", "COVID19", "covid‑19?"), "virus.txt"),
        **dict.fromkeys(("XJ-4410/B", "xj4410b", "XJ-4410", '"xj 4410"'), "part.txt"),
        **dict.fromkeys(("1577", "1,577"), "sum.txt"),
        "서울": "korean.txt",
        "किताब": "hindi.txt",
        "written in C++": "cpp.txt",
        "written in C": "c.txt",
        "c#": "csharp.txt",
        "e-mail": "mail.txt",
        "drivers": "cpp.txt",
        "the depot's": "part.txt",
        "where is IT": "it.txt",
    }
    assert {query: names(view.search_keywords(query, limit=1)) for query in wanted} == {
        query: [name] for query, name in wanted.items()
    }


@settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.text(st.characters(), max_size=20)
    | st.lists(st.sampled_from([*"\"'*:^(){}-+\0 ", "AND", "NEAR", "OR", "body", "café", "\ud800"])).map("".join)
)
def test_no_query_is_syntax(view, text):
    assert len(view.search_keywords(text, prefix=True)) <= len(FILES)
    assert len(view.containing(text)) <= view.count(text) <= len(FILES)
    assert len(view.named(text)) <= len(FILES)


@settings(max_examples=200, derandomize=True)
@given(st.text(st.characters(max_codepoint=0x24F) | st.sampled_from("한국タワーガ")))
def test_composed_and_decomposed_text_fold_alike(text):
    assert fold(unicodedata.normalize("NFD", text)) == fold(unicodedata.normalize("NFC", text))


def test_the_last_word_may_be_unfinished(view, libraries):
    assert names(libraries.search("kern", keywords_only=True)) == ["c.txt"]
    assert view.search_keywords("kern") == []


def test_a_word_in_half_of_a_tiny_folder_still_outweighs_one_in_all(libraries, docs):
    files = {"a.txt": "Pumps, pumps, pumps and pumps.", "b.txt": "The pumps by the weir need a new coat of paint."}
    hits = libraries.view(within=write(docs, files), vectors=False).search_keywords("weir pumps")
    assert names(hits) == ["b.txt", "a.txt"]
    assert hits[0].score > 1.5 * hits[1].score


def test_rarity_is_measured_among_the_documents_searched(libraries, docs):
    parts = [f"## Part {n}\n\nQuillon reports on Quillon's week.\n\n" for n in range(6)]
    report = "# Report\n\n" + "".join(parts) + "## End\n\nThe budget is left as it was at the end of the year."
    others = {f"other{n}.txt": f"Budget number {n}." for n in range(60)}
    libraries.add([write(docs, {"report.md": report, **others})], vectors=False)
    assert "Quillon" in libraries.view().search_keywords("quillon budget")[0].passage.text
    assert "budget" in libraries.view(within=docs / "report.md").search_keywords("quillon budget")[0].passage.text


def test_common_words_still_rank_what_rare_ones_nominate(libraries, docs, monkeypatch):
    libraries.add([write(docs, notes(120))], vectors=False)
    exact = names(libraries.view().search_keywords("zq7 harbour otter", limit=3))
    monkeypatch.setattr(keyword, "NOMINATING_ROWS", 1)
    monkeypatch.setattr(keyword, "FINALISTS", 50)
    assert names(libraries.view().search_keywords("zq7 harbour otter", limit=3)) == exact


def test_phrases_are_exact_and_counts_include_names(libraries, docs):
    files = {
        "a.md": "# Notes\n\nThe Open University, they said. The OPEN-university again.",
        "b.md": "# Notes\n\nAn open universe is another matter.",
        "open_university2021.md": "# Fees\n\nNothing here.",
    }
    libraries.add([write(docs, files)], vectors=False)
    view = libraries.view()
    assert names(view.containing("open university")) == ["a.md"]
    assert view.containing("open university", documents=[view.named("b")[0].id]) == []
    assert (view.count("Open University"), view.count("university open"), view.count("?")) == (2, 0, 0)


def test_documents_are_named_by_title_file_name_or_author(libraries, docs):
    files = {
        "1.md": "# Mill Lane annual safety review\n\nText.",
        "2.md": "# Mill Lane\n\nText.",
        "NORTHGATE_FY2021.md": "# Accounts\n\nText.",
        "4.md": "---\nauthor: Inés Marlow\n---\n# Memo\n\nText about Mill Lane.",
    }
    libraries.add([write(docs, files)], vectors=False)
    view = libraries.view()
    assert names(view.named("mill lane")) == ["2.md", "1.md"]
    assert names(view.named("North Gate")) == names(view.named("northgate 2021")) == ["NORTHGATE_FY2021.md"]
    assert names(view.named("Marlow, Ines")) == ["4.md"]
